"""Writing to a reader that may go away."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator

from denominator.render.safe import printable


@contextlib.contextmanager
def tolerating_closed_pipe() -> Iterator[None]:
    """`detect | head` keeps its verdict as the exit code."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say(line: str) -> None:
    """Print one line that may hold users' text."""
    encoding = sys.stdout.encoding or "utf-8"
    with tolerating_closed_pipe():
        print(printable(line).encode(encoding, "backslashreplace").decode(encoding))
