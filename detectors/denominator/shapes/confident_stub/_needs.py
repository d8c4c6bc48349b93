"""What a condition needs to be set."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Kind, Node

_SET_IF = {True: ("is not", "!=", "!==", ">"), False: ("is", "==", "===", "<=")}


def needed(condition: Node, truth: bool) -> Iterator[Node]:
    """The values that must be set for a condition to have this truth."""
    kind, text, parts = condition.kind, condition.text, condition.children
    if kind in (Kind.NAME, Kind.MEMBER) and truth:
        yield condition
    elif (kind, text) in ((Kind.UNARY, "not"), (Kind.BINARY, "and" if truth else "or")):
        yield from (value for part in parts for value in needed(part, truth != (text == "not")))
    elif kind == Kind.COMPARE and text in _SET_IF[truth] and is_off(parts[-1]):
        yield from needed(parts[0], True)


def is_off(value: Node) -> bool:
    """Whether it is missing, null, empty, zero or false."""
    return value.kind in (Kind.ABSENT, Kind.NULL) or (not value.children and value.text in ("", "0", "false"))
