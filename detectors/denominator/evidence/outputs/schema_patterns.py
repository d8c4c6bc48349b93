"""Puts a schema's JavaScript patterns into the dialect of `re`, and stops a check that would never end.

regress says which characters a Unicode property stands for. `re` does the matching, since only it can be interrupted.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import re
import signal
import sys
import threading
from collections.abc import Iterator
from types import FrameType

from denominator import limits
from denominator.patterns import regex

_ESCAPE = r"\\[pPu]\{[^{}]*+\}|\\k<\w++>|\\(?s:.)"
_PART = regex(rf"{_ESCAPE}|\(\?<(?=\w)|\[(?:\\(?s:.)|[^\]\\])*+\]")
_CLASS_PART = regex(rf"{_ESCAPE}|(?s:.)")
_MANY_CHARACTERS = regex(r"\\[dDsSwWpP]")
_EMPTY_CLASSES = {"[]": "(?!)", "[^]": r"[\s\S]"}
_TICK_SECONDS = 0.5


class _Translated(str):
    """Messages quote the author's spelling."""

    written: str

    def __repr__(self) -> str:
        return repr(self.written)


def usable(pattern: str) -> str:
    """The same pattern as `re` reads it. Raises `re.error`."""
    try:
        re.compile(pattern)
    except re.error:
        translated = _Translated(_PART.sub(lambda part: _translated(part[0]), pattern))
        translated.written = pattern
        re.compile(translated)
        return translated
    return pattern


def _translated(part: str) -> str:
    if part.startswith("["):
        return _EMPTY_CLASSES.get(part) or _character_class(part)
    if part.startswith("\\k<"):
        return f"(?P={part[3:-1]})"
    if part.startswith(("\\p{", "\\P{")):
        return f"[{_escape(part)}]"
    return "(?P<" if part == "(?<" else _escape(part)


def _character_class(written: str) -> str:
    parts = _CLASS_PART.findall(written)
    for index, part in enumerate(parts):
        # Beside `\w` a dash makes no range.
        if part == "-" and any(map(_MANY_CHARACTERS.match, (parts[index - 1], parts[index + 1]))):
            parts[index] = r"\-"
    return "".join(map(_escape, parts))


def _escape(part: str) -> str:
    if part.startswith("\\u{"):
        return rf"\U{part[3:-1]:0>8}"
    return _ranges(part) if part.startswith(("\\p{", "\\P{")) else part


@functools.cache
def _ranges(escape: str) -> str:
    """The inside of a character class for a property, such as `\\p{Script=Greek}`."""
    import regress

    try:
        stretches = regress.Regex(f"{escape}+", "u")
    except regress.RegressError:
        raise re.error(rf"{escape} is not a Unicode property, such as \p{{L}} or \p{{Script=Greek}}") from None
    text = "".join(map(chr, itertools.chain(range(0xD800), range(0xE000, sys.maxunicode + 1))))
    encoded = text.encode()
    found = (encoded[match.range()].decode() for match in stretches.find_iter(text) or ())
    return "".join(rf"\U{ord(each[0]):08x}-\U{ord(each[-1]):08x}" for each in found)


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
