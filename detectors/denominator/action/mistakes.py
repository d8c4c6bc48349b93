"""Bad usage and bad contracts as a step's ending: no verdict, and each mistake at its line."""

from __future__ import annotations

import contextlib
import io
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from denominator.action.runner import Ending
from denominator.engine.run.contracts import path_from_top
from denominator.errors import BadInput, UsageError
from denominator.evidence.checkout import Checkout
from denominator.evidence.secrets import Redactor
from denominator.render import render_error
from denominator.render.errors import show_error
from denominator.render.wording import shorten

_BAD_USAGE = 2
_BRIEF_CHARACTERS = 20_000


def mistaken(error: UsageError, environ: Mapping[str, str], folder: Path | None = None) -> Ending:
    """Also writes the whole error to the log."""
    error, stream = _publishable(error, Redactor(environ), folder), io.StringIO()
    show_error(error, stream)
    print(stream.getvalue(), end="", flush=True)
    brief = shorten(stream.getvalue().rstrip("\n"), _BRIEF_CHARACTERS)
    return Ending(_BAD_USAGE, "error", render_error(error, "markdown"), render_error(error, "github"), brief=brief)


def _publishable(error: UsageError, redact: Redactor, folder: Path | None) -> UsageError:
    if not isinstance(error, BadInput):
        return UsageError(redact(error.message), redact(error.hint))
    paths = {path: _in_repository(path, folder) for path in {problem.path for problem in error.problems}}
    return BadInput(
        replace(problem, path=paths[problem.path], message=redact(problem.message), hint=redact(problem.hint))
        for problem in error.problems
    )


def _in_repository(path: str, folder: Path | None) -> str:
    """A named contract is shown as it was written, but GitHub wants its path from the top."""
    with contextlib.suppress(UsageError, OSError):
        if folder and (folder / path).exists():
            return path_from_top(Checkout.find(folder), folder / path)
    return path
