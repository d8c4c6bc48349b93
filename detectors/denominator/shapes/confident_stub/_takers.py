"""The functions that receive a record, and whether it leaves them whole."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import Analysis, Function, Kind, Module, Node, functions_of, last_name, regex
from denominator.shapes.confident_stub._inputs import RECORD_NAME

# Decode(&request), ShouldBindJSON(&request), request.validate()
_FILLS = regex(r"(?i)decode|unmarshal|bind|bodyparser|(?:read|parse)json|^validate$")
_MOST_TEXT = 4000


class Taker(NamedTuple):
    """`function` holds a `record` in a variable that is declared on `line`.

    `called` are the methods that it calls on it, and `passed_to` the functions that it hands it to: an empty name
    stands for any other way out.
    """

    record: str
    function: str
    line: int
    called: tuple[str, ...]
    passed_to: tuple[str, ...]


def _find(module: Module) -> Iterator[Taker]:
    for function in functions_of(
        module, (at for at, line in enumerate(module.lines, 1) if RECORD_NAME.search(line[:_MOST_TEXT]))
    ):
        for name, record, line in _held(function):
            nodes = [(inner, node) for inner in function.walk() for node in inner.uses.get(name, ())]
            uses = [(inner, node) for inner, node in nodes if node.kind == Kind.NAME and node.line != line]
            if uses:
                called = {inner.above(node).text for inner, node in uses if _is_called_on(inner, node)}
                exits = {way for inner, node in uses if (way := _way_out(inner, node)) is not None}
                called, exits = ({each for each in found if not _FILLS.search(each)} for found in (called, exits))
                yield Taker(record, function.name, line, tuple(sorted(called)), tuple(sorted(exits)))


TAKERS = Analysis(Taker, _find, eager=False)


def _held(function: Function) -> Iterator[tuple[str, str, int]]:
    """The variable, the type and the line of each record that is a parameter, or is declared in order to be filled."""
    lines = function.module.lines
    for each in function.definition.parameters if function.definition else ():
        # `Json(body): Json<Order>` binds `body`.
        name = each.name.rstrip(")").rpartition("(")[2].removeprefix("mut ")
        typed = re.compile(rf"\b{re.escape(name)}\)?\??:? [&*]?(?:\w+[.<\[])?(\w+)|(\w+) {re.escape(name)}\b")
        for line in range(function.definition.line, function.body.line + 1) if function.definition else ():
            said = (word for found in typed.findall(lines[line - 1][:_MOST_TEXT]) for word in found)
            yield from ((name, word, line) for word in said if RECORD_NAME.fullmatch(word))
    for node in function.nodes:
        if node.kind == Kind.DECLARE and RECORD_NAME.fullmatch(record := last_name(node.children[1])):
            yield node.children[0].text, record, node.line


def _is_called_on(function: Function, node: Node) -> bool:
    member = function.above(node)
    call = function.above(member)
    return member.kind == Kind.MEMBER and call.kind == Kind.CALL and call.children[0] is member


def _way_out(function: Function, node: Node) -> str | None:
    """None where only a part of the record is taken."""
    holder = function.above(node)
    if holder.kind == Kind.MEMBER:
        return "" if holder.text.startswith("_") else None
    if holder.kind == Kind.DECLARE and holder.children[0].kind == Kind.LIST:
        return "" if "..." in "".join(function.module.lines[holder.line - 1 : holder.end_line]) else None
    holder = function.above(holder) if holder.kind == Kind.KEYWORD else holder
    return last_name(holder) if holder.kind == Kind.CALL else ""
