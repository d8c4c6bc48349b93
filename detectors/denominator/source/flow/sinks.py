"""The values that leave a function: returned, sent, shown or stored."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from denominator.source.flow.calls import Role, role_of
from denominator.source.flow.functions import Function
from denominator.source.flow.liveness import live_nodes
from denominator.source.syntax import ABSENT, ELEMENT, Kind, Node


class Destination:
    """Where a value goes."""

    RETURNED: Final = "returned"
    SENT: Final = "sent"  # in a response, or to a callback
    SHOWN: Final = "shown"  # in a toast or in markup
    LOGGED: Final = "logged"
    STORED: Final = "stored"  # in a field, a global or a component's state
    PASSED: Final = "passed"  # to a call that does work


class Sink(NamedTuple):
    """`value` goes to its `destination` by `node`: a return, a call or an assignment."""

    destination: str
    value: Node
    node: Node


_BY_ROLE = {
    Role.REPLY: Destination.SENT,
    Role.NOTICE: Destination.SHOWN,
    Role.LOG: Destination.LOGGED,
    Role.STATE: Destination.STORED,
    Role.VIEW: Destination.STORED,
    Role.WORK: Destination.PASSED,
}


def sinks_of(function: Function, within: Node | None = None) -> Iterator[Sink]:
    """The sinks of a function's own body, or of one node in it. Give each value to `origins_of` to trace it."""
    for node in live_nodes(within or function.body):
        if node.kind in (Kind.RETURN, Kind.YIELD):
            yield from (Sink(Destination.RETURNED, each, node) for each in node.children if each is not ABSENT)
        elif node.kind == Kind.ASSIGN and not _is_local(node.children[0], function):
            yield Sink(Destination.STORED, node.children[-1], node)
        elif node.kind == Kind.CALL:
            destination = Destination.SHOWN if node.text == ELEMENT else _BY_ROLE.get(role_of(node, function))
            for each in node.children[1:] if destination else ():
                value = each.children[0] if each.kind in (Kind.KEYWORD, Kind.SPREAD) else each
                if destination and value.kind != Kind.LAMBDA and value.text != ELEMENT:
                    yield Sink(destination, value, node)


def _is_local(target: Node, function: Function) -> bool:
    home = function.declaring(target.text) if target.kind == Kind.NAME else None
    return target.kind == Kind.LIST or target.text == "_" or bool(home and home.callable)
