"""A progress bar for long work, which quick runs and pipes never see or pay for."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from denominator.model import Progress, no_progress
from denominator.render.safe import printable

_QUIET_SECONDS = 0.5
_FRAME_SECONDS = 0.1


@contextmanager
def terminal_progress(stream: TextIO) -> Iterator[Progress]:
    """A `Progress` that any thread may call. The bar appears after half a second, and is erased at the end."""
    if not stream.isatty() or os.environ.get("TERM") == "dumb" or os.environ.get("NO_COLOR"):
        yield no_progress
        return
    bar = _Bar(stream)
    bar.start()
    try:
        yield bar.record
    finally:
        bar.finished.set()
        bar.join()


class _Bar(threading.Thread):
    """Callers only leave their latest figures. Drawing happens here, so one long silent command shows too."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__(name="progress", daemon=True)
        self.finished = threading.Event()
        self._stream = stream
        self._latest = ("checking", 0, 0)

    def record(self, activity: str, done: int, total: int) -> None:
        self._latest = (activity, done, total)

    def run(self) -> None:
        if self.finished.wait(_QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        console = Console(file=self._stream, force_terminal=True)
        with Live(
            console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        ) as live:
            while not self.finished.is_set():
                activity, done, total = self._latest
                label = printable(activity).encode(console.encoding, "backslashreplace").decode(console.encoding)
                row = Table.grid(padding=(0, 1))
                row.add_row(
                    ProgressBar(total=total or None, completed=done, width=24),
                    Text(f"{done} of {total}" if total else "", no_wrap=True),
                    Text(label[: max(console.width - 48, 8)], style="dim", no_wrap=True, overflow="crop"),
                )
                live.update(row, refresh=True)
                self.finished.wait(_FRAME_SECONDS)
