"""Tells the rare file that could crash or stall a native parser from those that are safe to parse in this process."""

from __future__ import annotations

from denominator import limits
from denominator.evidence.formats.text import is_binary
from denominator.languages import language_for

_HARMLESS_BYTES = 2_000
_LARGE_BYTES = 200_000
_LONG_LINE = 5_000
_MOST_UNCLOSED_ANGLES = 2_000
_SNIFFED_BYTES = 8192
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\f\r"))
_AS_BRACKETS = bytes.maketrans(b"[{]}", b"(())")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"()[]{}"))


def is_risky(path: str, data: bytes) -> bool:
    """Whether a file is large, binary, deeply nested or on long lines."""
    if len(data) < _HARMLESS_BYTES or not (language := language_for(path)) or language.has_official_parser:
        return False
    return (
        len(data) > _LARGE_BYTES
        or b"\0" in data
        or max(map(len, data.split(b"\n"))) > _LONG_LINE
        or data.count(b"<") - data.count(b">") > _MOST_UNCLOSED_ANGLES
        or _is_deep(data)
    )


def is_noise(data: bytes) -> bool:
    """Whether this is no text at all, on which a parser would spend seconds. Source may hold a few control bytes."""
    head = data[:_SNIFFED_BYTES]
    return is_binary(head) and len(head) - len(head.translate(None, _CONTROL_BYTES)) > max(len(head) // 16, 32)


def _is_deep(data: bytes) -> bool:
    """An estimate, which also counts the brackets in strings and comments."""
    brackets = data.translate(_AS_BRACKETS, _NOT_BRACKETS).replace(b"()", b"").replace(b"()", b"")
    depth = 0
    for bracket in brackets:
        depth = depth + 1 if bracket == ord("(") else max(depth - 1, 0)
        if depth > limits.NESTING:
            return True
    return False
