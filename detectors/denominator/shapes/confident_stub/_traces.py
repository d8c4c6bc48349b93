"""Whether later code can tell that something has failed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from denominator.api import ABSENT, ErrorPath, Kind, Node, last_name, names, vocabulary
from denominator.shapes.confident_stub._failures import FUNCTIONS

ADDING = vocabulary("append push add Add extend insert")
_CHOICES = (Kind.IF, Kind.SWITCH, Kind.CASE, Kind.CATCH)


def sequel_of(path: ErrorPath) -> list[Node]:
    """The statements that run after it, `finally` included. The rest of a loop's round is among them."""
    host = path.host
    if any(each.kind in (Kind.RETURN, Kind.THROW) for each in path.body.children) and path.function is host:
        later = []
    else:
        later = path._replace(body=ABSENT, function=host).afterwards
    finals = (each.children[-1] for each in host.ancestors(path.node) if each.kind == Kind.TRY)
    return [*later, *(each for final in finals if final.kind == Kind.BLOCK for each in final.children)]


def changed_by(nodes: Sequence[Node]) -> set[str]:
    """The variables that some code assigns, counts up or adds to."""
    return {name for node in nodes for each in node.walk(FUNCTIONS) for name in _targets(each)}


def traces_of(path: ErrorPath) -> set[str]:
    """The variables whose values differ for its having run: what it tests, what it sets, and what success would set."""
    node, host = path.node, path.host
    whole = host.above(node) if node.kind in (Kind.CATCH, Kind.CASE) else node
    tested = variables_in(whole.children[:1]) if whole.kind in (Kind.IF, Kind.SWITCH) else set()
    return {name for name in tested if host.declaring(name)} | changed_by([whole, path.body])


def is_heeded(path: ErrorPath, later: Sequence[Node], is_outcome: Callable[[Node], bool]) -> bool:
    """Whether an outcome among later statements always follows it, or depends on one of its traces."""
    host, traces = path.host, traces_of(path)
    around = {path.node, *host.ancestors(path.node)}
    for node in (each for statement in later for each in statement.walk(FUNCTIONS)):
        targets = set(_targets(node))
        if not targets and not is_outcome(node):
            continue
        choices = [each for each in host.ancestors(node) if each.kind in (*_CHOICES, Kind.LOOP) and each not in around]
        depends = not traces.isdisjoint(variables_in([node, *map(_condition, choices), *_guards_before(node, path)]))
        if (depends or not choices) and is_outcome(node):
            return True
        traces |= targets if depends else set()
    return False


def variables_in(nodes: Sequence[Node]) -> set[str]:
    return {each.text for node in nodes for each in node.walk() if each.kind == Kind.NAME}


def _condition(choice: Node) -> Node:
    return choice.children[choice.kind == Kind.LOOP]


def _guards_before(node: Node, path: ErrorPath) -> Iterator[Node]:
    """The conditions of the early returns between a failure and a node."""
    for each in ErrorPath(node, ABSENT, path.host, node).before:
        if each.line > path.node.end_line and path.host.above(each).kind == Kind.IF:
            yield each


def _targets(node: Node) -> Iterator[str]:
    if node.kind in (Kind.ASSIGN, Kind.DECLARE):
        target = node.children[0]
        yield from variables_in([target]) if target.kind == Kind.LIST else names(target)[:1]
    elif node.kind == Kind.CALL and node.children[0].kind == Kind.MEMBER and last_name(node) in ADDING:
        yield names(node)[0]
