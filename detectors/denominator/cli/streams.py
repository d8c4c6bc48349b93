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


@contextlib.contextmanager
def stdout_reserved() -> Iterator[None]:
    """Send whatever a plugin or its child process writes to stderr, so that stdout holds the report alone."""
    try:
        saved = os.dup(1)
    except OSError:
        yield
        return
    try:
        os.dup2(2, 1)
        yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)


def redirected_files() -> list[os.stat_result]:
    """The files behind `detect > report.txt 2> log.txt`."""
    return [os.fstat(descriptor) for descriptor in (1, 2) if os.path.isfile(descriptor)]


def say(line: str) -> None:
    """Print one line that may hold users' text."""
    encoding = sys.stdout.encoding or "utf-8"
    with tolerating_closed_pipe():
        print(printable(line).encode(encoding, "backslashreplace").decode(encoding))
