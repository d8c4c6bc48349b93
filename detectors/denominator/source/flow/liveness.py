"""Which code can run at all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.source.syntax import ABSENT, Kind, Node

_ENDINGS = frozenset({Kind.RETURN, Kind.THROW, Kind.JUMP})


def live_children(node: Node) -> Sequence[Node]:
    """The children, less the branches that a constant rules out and the statements after a `return` or the like."""
    children = node.children
    if node.kind == Kind.IF and (truth := _truth(children[0])) is not None:
        return children[1:2] if truth else children[2:]
    if node.kind == Kind.LOOP and node.text == "while" and _truth(children[1]) is False:
        return ()
    if node.kind != Kind.BLOCK:
        return children
    endings = (at for at, child in enumerate(children, 1) if ends(child))
    return children[: next(endings, None)]


def live_nodes(body: Node) -> Iterator[Node]:
    """The nodes that can run, in source order. A function among them is listed and not entered."""
    pending = [body]
    while pending:
        yield (node := pending.pop())
        if node.kind not in (Kind.LAMBDA, Kind.DEFINITION):
            pending += reversed(live_children(node))


def ends(statement: Node) -> bool:
    """Whether nothing after a statement runs."""
    if statement.kind == Kind.IF:
        return all(map(ends, live_children(statement)[-2:] or [ABSENT]))
    return statement.kind in _ENDINGS or (statement.kind == Kind.BLOCK and any(map(ends, statement.children)))


def _truth(condition: Node) -> bool | None:
    if condition.kind in (Kind.BOOLEAN, Kind.NUMBER):
        return condition.text not in ("false", "0")
    if condition.kind == Kind.BINARY and condition.text == "and" and False in map(_truth, condition.children):
        return False
    return None
