"""Identifiers as words, whatever the language's style."""

from __future__ import annotations

from functools import lru_cache

from denominator.patterns import regex

_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_ONLY_WORDS = bytes(code if code < 128 and (chr(code).isalnum() or chr(code) == "_") else 32 for code in range(256))


@lru_cache(maxsize=8192)
def words(identifier: str) -> tuple[str, ...]:
    """`saveHTTPOrder` and `save_http_order` both give save, http, order."""
    return tuple(word.lower() for word in _WORD.findall(identifier))


def vocabulary(text: str) -> frozenset[str]:
    """A set of words, written as running text."""
    return frozenset(text.split())


def ascii_words(data: bytes) -> list[bytes]:
    """The runs of ASCII letters, digits and underscores. They are the same in any encoding that extends ASCII."""
    return data.translate(_ONLY_WORDS).split()
