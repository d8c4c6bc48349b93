"""Users' text stays text: it cannot steer a terminal or a CI runner."""

from __future__ import annotations

import unicodedata

from denominator.patterns import regex

_UNSAFE_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
# Persian, Indic scripts and emoji need the joiners, which neither hide nor reorder anything.
_JOINERS = "\u200c\u200d"
_NOT_XML = "\ufffe\uffff"
_NAMED_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}
_SURROGATE = regex("[\ud800-\udfff]")
_COMMAND_ANYWHERE = regex(r"(##(?:vso)?)\[")
_COMMAND_AT_START = regex(r"^(\s*)::")


def printable(text: str) -> str:
    """One line in which control, bidi and undecodable characters are shown as escapes, and `##[` is broken up."""
    if not text.isprintable():
        text = "".join(_escape(char) if _is_unsafe(char) else char for char in text)
    return _COMMAND_ANYWHERE.sub(r"\1\\[", text)


def inert(line: str) -> str:
    """A line that a CI runner will not obey. Runners trim the indent before they look for `::`."""
    return _COMMAND_AT_START.sub(r"\1\\::", line)


def encodable(text: str) -> str:
    """Valid Unicode: the bytes of a file name that did not decode are shown as escapes."""
    return _SURROGATE.sub(lambda found: _escape(found[0]), text)


def _is_unsafe(char: str) -> bool:
    return char in _NOT_XML or (unicodedata.category(char) in _UNSAFE_CATEGORIES and char not in _JOINERS)


def _escape(char: str) -> str:
    point = ord(char)
    if 0xDC80 <= point <= 0xDCFF:  # how Python holds a byte that did not decode
        point -= 0xDC00
    if point <= 0xFF:
        return _NAMED_ESCAPES.get(char, f"\\x{point:02x}")
    return f"\\u{point:04x}" if point <= 0xFFFF else f"\\U{point:08x}"
