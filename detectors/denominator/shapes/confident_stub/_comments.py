"""A file's comments, each with the code that it speaks of."""

from __future__ import annotations

import bisect
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from denominator.api import ABSENT, Function, Kind, Module, Node, top_level

_CONTAINERS = (Kind.BLOCK, Kind.MAP, Kind.CALL, Kind.LIST)


class Remark(NamedTuple):
    """A run of comment lines, or one comment at the end of a line of code."""

    text: str
    line: int
    end_line: int
    own_line: bool


class Topic(NamedTuple):
    """`parts` are the statements or fields from a remark to the end of their block. `anchor` is a node at its place."""

    function: Function
    parts: Sequence[Node]
    anchor: Node


def remarks_of(module: Module) -> list[Remark]:
    found: list[Remark] = []
    for text, line, end_line, own_line, _ in module.comments:
        if found and own_line and found[-1].own_line and line == found[-1].end_line + 1:
            found[-1] = Remark(f"{found[-1].text}\n{text}", found[-1].line, end_line, True)
        else:
            found.append(Remark(text, line, end_line, own_line))
    return found


def docstrings_at(lines: Collection[int], module: Module) -> Iterator[tuple[Remark, Topic]]:
    """The doc strings that hold one of these lines and stand inside their functions, where they are no comments."""
    for known in module.definitions:
        if known.is_type or not known.doc or not known.body.children:
            continue
        end = known.body.children[0].line - 1
        if any(known.line < line <= end for line in lines) and (function := top_level(module).defined(known)):
            yield Remark(known.doc, known.line + 1, end, True), Topic(function, function.body.children, function.body)


def topic_of(remark: Remark, module: Module) -> Topic | None:
    top = top_level(module)
    if not remark.own_line:
        function = top.at(remark.line)
        topics = (_from_line(remark.line, each) for each in (function, function.parent) if each)
        return next((each._replace(parts=each.parts[:1]) for each in topics if each), None)
    above, below = _code_line(module, remark.line, -1), _code_line(module, remark.end_line, 1)
    is_filled = below > 0 and module.lines[below - 1].strip() in ("pass", "...")
    if is_filled or _indent(module, below) < _indent(module, remark.line):
        # Where indentation makes blocks, a comment after the last statement lies beyond its function's end.
        function = top.at(above if _indent(module, above) == _indent(module, remark.line) else remark.line)
        before = [each for each in function.nodes if 0 < each.line <= remark.line]
        is_inside = function.callable and _indent(module, remark.line) > _indent(module, function.line)
        return Topic(function, (), before[-1] if before else function.body) if is_inside else None
    function = top.at(remark.line)
    if described := next(_starting_at(below, remark, function), None):
        return Topic(described, described.body.children, described.body) if described.callable else None
    return _from_line(below, function)


def _starting_at(line: int, remark: Remark, function: Function) -> Iterator[Function]:
    """The declared functions and types that a remark stands above."""
    return (each for each in function.inner.values() if each.definition and remark.end_line < each.line <= line)


def _from_line(line: int, function: Function) -> Topic | None:
    for node in function.nodes:
        holder = function.above(node)
        if node.line != line or holder.kind not in _CONTAINERS or node.kind == Kind.BLOCK or node is ABSENT:
            continue
        at = list(holder.children).index(node)
        if holder.kind != Kind.CALL or at:
            return Topic(function, holder.children[at:] if holder.kind in (Kind.BLOCK, Kind.MAP) else [node], node)
    return None


def _code_line(module: Module, line: int, step: int) -> int:
    """The nearest line in that direction that is neither blank nor a comment, or 0."""
    while 0 < (line := line + step) <= len(module.lines):
        at = bisect.bisect(module.comments, line, key=lambda comment: comment.line) - 1
        is_comment = at >= 0 and module.comments[at].own_line and line <= module.comments[at].end_line
        if module.lines[line - 1].strip() and not is_comment:
            return line
    return 0


def _indent(module: Module, line: int) -> int:
    text = module.lines[line - 1] if line else ""
    return len(text) - len(text.lstrip())
