"""Identifiers as words, whatever the language's style."""

from __future__ import annotations

from functools import lru_cache

from denominator.patterns import regex

_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")


@lru_cache(maxsize=8192)
def words(identifier: str) -> tuple[str, ...]:
    """`saveHTTPOrder` and `save_http_order` both give save, http, order."""
    return tuple(word.lower() for word in _WORD.findall(identifier))


def vocabulary(text: str) -> frozenset[str]:
    """A set of words, written as running text."""
    return frozenset(text.split())
