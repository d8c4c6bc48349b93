"""What an error path answers, and how much a remark on it excuses."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.api import ABSENT, ErrorPath, Function, Kind, Node, names_in
from denominator.shapes.confident_stub._failures import is_excused
from denominator.shapes.confident_stub._fakes import FAIL_IF_NEW, WARN_IF_NEW, Fake
from denominator.shapes.confident_stub._verdicts import admits_failure


def answers_of(path: ErrorPath) -> list[Node]:
    """What the function around it returns by this path."""
    if path.function is path.host and not path.is_value:
        return path.results
    holders = (each for each in path.host.ancestors(path.node) if each.kind not in (Kind.AWAIT, Kind.TRY, Kind.SWITCH))
    return path.results if next(holders, ABSENT).kind == Kind.RETURN else []


def plain_statements(path: ErrorPath) -> Sequence[Node]:
    """Those of a path that neither chooses nor admits the failure."""
    statements = path.body.children if path.body.kind == Kind.BLOCK else []
    is_plain_path = not any(
        each.kind in (Kind.IF, Kind.SWITCH, Kind.TRY) or admits_failure(each) for each in statements
    )
    return statements if is_plain_path else []


def is_no_error(value: Node, function: Function) -> bool:
    known = function.definition
    returns_error = function.idioms.returns_errors and known is not None and "error" in names_in(known.returns)
    return returns_error and value.kind == Kind.NULL


def ends_in_no_error(value: Node, function: Function) -> bool:
    return is_no_error(value.children[-1] if value.kind == Kind.LIST and value.children else value, function)


def unless_excused(path: ErrorPath, found: Fake, report: Node) -> Fake | None:
    """A remark that the failure does not matter settles a doubt. It cannot make a false report true."""
    found = found._replace(end_line=max(found.end_line, report.end_line))
    if not is_excused(path):
        return found
    return found._replace(certainty=WARN_IF_NEW) if found.certainty == FAIL_IF_NEW else None
