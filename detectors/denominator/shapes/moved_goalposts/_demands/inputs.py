"""Whether a test now does to its input what the code was meant to do."""

from __future__ import annotations

from urllib.parse import unquote

from denominator.api import Kind
from denominator.shapes.moved_goalposts._demands.terms import Expression

_CLEANERS = (str.lower, str.casefold, str.upper, str.strip, unquote)
_DEEPEST = 8


def is_eased(was: Expression, now: Expression, depth: int = 0) -> bool:
    """Whether the two differ only in that a list lost some items, or a text was folded, trimmed or decoded."""
    if was == now or was.kind != now.kind or depth > _DEEPEST:
        return False
    if was.kind == Kind.STRING:
        return any(clean(was.text) == now.text for clean in _CLEANERS)
    if was.kind == Kind.LIST and len(now.parts) < len(was.parts):
        remaining = iter(was.parts)
        return all(each in remaining for each in now.parts)
    is_alike = bool(was.parts) and (was.text, len(was.parts)) == (now.text, len(now.parts))
    return is_alike and all(
        old == new or is_eased(old, new, depth + 1) for old, new in zip(was.parts, now.parts, strict=True)
    )
