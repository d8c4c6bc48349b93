"""Git waits for ever on a named pipe in place of a file of rules, in any folder that it comes to."""

from __future__ import annotations

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from denominator.errors import UsageError

_RULE_FILES = frozenset({".gitattributes", ".gitignore"})
_PATIENT_SECONDS = 1.0
_POLL_SECONDS = 0.1


@contextlib.contextmanager
def refusing_pipes(git: subprocess.Popen[bytes], top: Path) -> Iterator[None]:
    """Ends a git that waits on such a pipe, and raises `UsageError`. Only a slow git costs a search of the tree."""
    is_over = threading.Event()
    awaited: list[Path] = []

    def watch() -> None:
        pipes = [] if is_over.wait(_PATIENT_SECONDS) else list(_pipes_below(top, is_over))
        while pipes and not is_over.wait(_POLL_SECONDS):
            for pipe in pipes:
                if _end_if_read(pipe, git):
                    awaited.append(pipe)
                    return

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        is_over.set()
        watcher.join()
    if awaited:
        raise UsageError(f"{awaited[0]} is a pipe, which git cannot read", "Remove it, or make it a file.")


def _pipes_below(top: Path, is_over: threading.Event) -> Iterator[Path]:
    # `os.walk` recurses before Python 3.12, and folders may nest deeper.
    pending = [os.fspath(top)]
    while pending and not is_over.is_set():
        with contextlib.suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
                elif entry.name in _RULE_FILES and Path(entry).is_fifo():
                    yield Path(entry)


def _end_if_read(pipe: Path, git: subprocess.Popen[bytes]) -> bool:
    """A pipe opens for writing only while it has a reader, so a git that is merely slow is left alone."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError), open(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK), "wb"):
            git.kill()
            return True
    return False
