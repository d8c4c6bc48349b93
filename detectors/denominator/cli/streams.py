"""Writing to a reader that may go away, or to a disk that may be full."""

from __future__ import annotations

import contextlib
import errno
import os
import sys
from collections.abc import Iterator
from typing import TextIO

from denominator.errors import UsageError
from denominator.render.safe import printable

_READER_LEFT = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


@contextlib.contextmanager
def tolerating_closed_pipe() -> Iterator[None]:
    """`detect | head` keeps its verdict as the exit code. Output that is lost in any other way is a `UsageError`."""
    if sys.stdout is None:
        raise UsageError("standard output is closed", "Send it to a file, or to the null device.")
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if error.filename:
            raise
        _discard(sys.stdout)
        if error.errno not in _READER_LEFT:
            raise UsageError(f"standard output cannot be written: {error.strerror}") from None


@contextlib.contextmanager
def tolerating_lost_errors() -> Iterator[None]:
    """With nowhere to say what went wrong, the exit code must still say it."""
    try:
        yield
        if sys.stderr:
            sys.stderr.flush()
    except OSError:
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Python flushes the stream again as it exits, and a failure there would replace the exit code."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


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
    with tolerating_closed_pipe():
        encoding = sys.stdout.encoding or "utf-8"
        print(printable(line).encode(encoding, "backslashreplace").decode(encoding))
