"""Bad usage and bad input, in the `file:line: message` form that editors follow."""

from __future__ import annotations

from typing import TextIO

from denominator.errors import BadInput, UsageError
from denominator.model import counted
from denominator.render.page import Page


def show_error(error: UsageError, stream: TextIO) -> None:
    """Plain and unwrapped, so that a command in a hint can be copied."""
    page = Page(stream)
    if isinstance(error, BadInput):
        for problem in error.problems:
            page.add(lead=[str(problem)])
            _add_hint(page, problem.hint)
        page.add(f"{counted(len(error.problems), 'problem')} found; nothing was checked")
    else:
        for line in f"error: {error.message}".rstrip().split("\n"):
            page.add(lead=[line])
        _add_hint(page, error.hint)
    stream.write(page.plain())
    stream.flush()


def _add_hint(page: Page, hint: str) -> None:
    for line in hint.splitlines():
        page.add(lead=["  ", line])
