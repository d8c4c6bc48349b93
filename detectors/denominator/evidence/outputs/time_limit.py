"""Stops a schema's check that would never end. Its patterns and references are the user's, and can take any time."""

from __future__ import annotations

import contextlib
import re
import signal
import sys
import threading
from collections.abc import Iterator
from types import FrameType

from denominator import limits

_TICK_SECONDS = 0.5


class OutOfTime(Exception):
    """The message completes "the check ..."."""


@contextlib.contextmanager
def within(seconds: float) -> Iterator[None]:
    """Limits processor time, so a busy machine changes nothing. Only the main thread on POSIX can be stopped."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    spent, matching_since, last_frame = 0.0, 0.0, None

    def tick(number: int, frame: FrameType | None) -> None:
        nonlocal spent, matching_since, last_frame
        spent += _TICK_SECONDS
        if frame is None or frame is not last_frame or frame.f_code is not re.search.__code__:
            matching_since, last_frame = spent, frame
        elif spent - matching_since >= limits.PATTERN_SECONDS:
            pattern = frame.f_locals["pattern"]
            raise OutOfTime(f"passed the limit of {limits.PATTERN_SECONDS} s for one match of the pattern {pattern!r}")
        if spent >= seconds:
            raise OutOfTime(f"passed the limit of {seconds:g} s")

    previous = signal.signal(signal.SIGVTALRM, tick)
    signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS, _TICK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
