"""JSON Schema's patterns are JavaScript's. Those that `re` refuses are put into its dialect."""

from __future__ import annotations

import functools
import itertools
import re
import sys
import unicodedata

from denominator.patterns import regex

_ESCAPE = r"\\[pPu]\{[^{}]*+\}|\\k<\w++>|\\(?s:.)"
_PART = regex(rf"{_ESCAPE}|\(\?<(?=\w)|\[(?:\\(?s:.)|[^\]\\])*+\]")
_CLASS_PART = regex(rf"{_ESCAPE}|(?s:.)")
_MANY_CHARACTERS = regex(r"\\[dDsSwWpP]")
_EMPTY_CLASSES = {"[]": "(?!)", "[^]": r"[\s\S]"}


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
    return _ranges(part[3:-1], is_wanted=part[1] == "p") if part.startswith(("\\p{", "\\P{")) else part


@functools.cache
def _ranges(category: str, is_wanted: bool) -> str:
    """The inside of a character class."""
    if not category or not any(name.startswith(category) for name, _, _ in _categories()):
        raise re.error(rf"\p{{{category}}} is not one of the general categories, such as \p{{L}} or \p{{Nd}}")
    spans = (span for span in _categories() if span[0].startswith(category) is is_wanted)
    return "".join(rf"\U{first:08x}-\U{last:08x}" for _, first, last in spans)


@functools.cache
def _categories() -> list[tuple[str, int, int]]:
    """Each stretch of code points that share a general category."""
    spans, first = [], 0
    for name, stretch in itertools.groupby(map(unicodedata.category, map(chr, range(sys.maxunicode + 1)))):
        last = first + len(list(stretch)) - 1
        spans.append((name, first, last))
        first = last + 1
    return spans
