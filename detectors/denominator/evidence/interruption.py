"""Unwinds on SIGTERM and SIGHUP as on Ctrl-C, so that no command or scratch copy is left behind."""

from __future__ import annotations

import contextlib
import signal
import threading
from collections.abc import Iterator

_ENDINGS = ("SIGTERM", "SIGHUP")


@contextlib.contextmanager
def interruptible() -> Iterator[None]:
    """A signal that is ignored, as under `nohup`, or that the host program handles, is left alone."""
    is_stopping = False

    def stop(number: int, _: object) -> None:
        nonlocal is_stopping
        # A closing terminal sends two, and the second would cut the tidying short.
        if not is_stopping:
            is_stopping = True
            raise KeyboardInterrupt

    with contextlib.ExitStack() as stack:
        for name in _ENDINGS if threading.current_thread() is threading.main_thread() else ():
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) is signal.SIG_DFL:
                stack.callback(signal.signal, number, signal.signal(number, stop))
        yield
