"""Finds a function's node in a tree-sitter tree."""

from __future__ import annotations

from collections.abc import Container, Iterator

from denominator.languages._tree_sitter import Raw, line_of, text_of
from denominator.source.mutation.edits import Obstacle
from denominator.source.mutation.functions import Target

NOT_FOUND = "its grammar does not find its body"


def locate(root: Raw, types: Container[str], function: Target) -> Raw:
    """The node that bears the function's name, or else the largest on its lines."""
    found = [
        raw
        for raw in _overlapping(root, function)
        if raw.type in types and line_of(raw) >= function.first_line and raw.end_point[0] < function.end_line
    ]
    if not found:
        raise Obstacle(NOT_FOUND)
    return max(found, key=lambda raw: (_is_named(raw, function), raw.end_byte - raw.start_byte))


def field(raw: Raw, name: str) -> Raw:
    child = raw.child_by_field_name(name)
    if child is None:
        raise Obstacle(NOT_FOUND)
    return child


def written(raw: Raw, name: str) -> str:
    return text_of(raw.child_by_field_name(name))


def below(raw: Raw, closed: Container[str] = ()) -> Iterator[Raw]:
    """Every named node under this one. Those of a `closed` type are not entered."""
    pending = list(raw.named_children)
    while pending:
        yield (each := pending.pop())
        if each.type not in closed:
            pending += each.named_children


def _overlapping(root: Raw, function: Target) -> Iterator[Raw]:
    pending = [root]
    while pending:
        raw = pending.pop()
        if line_of(raw) <= function.end_line and raw.end_point[0] + 1 >= function.first_line:
            yield raw
            pending += raw.named_children


def _is_named(raw: Raw, function: Target) -> bool:
    holders = (raw, raw.parent or raw)
    titles = (each.child_by_field_name(name) for each in holders for name in ("name", "key", "left", "property"))
    return any(
        line_of(title) == function.line and text_of(title).rpartition(".")[2] == function.name
        for title in titles
        if title is not None
    )
