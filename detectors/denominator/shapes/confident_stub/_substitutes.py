"""What the code under a comment gives in place of the real thing."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from denominator.api import (
    ABSENT,
    ELEMENT,
    Function,
    Kind,
    Node,
    Origin,
    Role,
    activities_of,
    error_paths_of,
    fields_of,
    is_blank,
    last_name,
    names,
    origins_of,
    role_of,
    unwrapped,
    vocabulary,
)
from denominator.shapes.confident_stub._fakes import (
    pretends,
)
from denominator.shapes.confident_stub._records import count_records
from denominator.shapes.confident_stub._verdicts import admits_failure, says_success

IDLE = frozenset({Role.LOG, Role.WAIT, Role.DEFER, Role.VIEW, Role.CLOCK})
REPORTS = frozenset({Role.NOTICE, Role.REPLY})
REAL = frozenset({Role.READ, Role.WORK})
NOTHING, ONLY_LOGS, UNDONE, SUCCESS = "does nothing", "only logs", "writes nothing", "reports success"
MADE_UP, NO_VALUE, NOW = "uses made-up data", "uses an empty value", "uses the present time"
FIXED, RANDOM, WAITS = "uses a fixed value", "uses a random value", "only waits"
DISCARDS = "discards an input"
_CONTAINERS = vocabulary("Vec HashMap HashSet String Collections Optional Enumerable Array")
MOST_VALUES = 3
_NODES_IN_A_SAMPLE = 200
_EMPTY = Node(Kind.NULL, "", 0, 0)


class Substitute(NamedTuple):
    """What stands where the real code should. `is_blatant` means that it would mislead even as a known gap."""

    node: Node
    what: str
    is_blatant: bool
    sources: tuple[int, ...] = ()


def substitute_in(parts: Sequence[Node], function: Function, is_pointed_at: bool) -> Substitute | None:
    """What the code under a confession gives in place of the real thing, or None if it is real."""
    if parts and parts[0].kind == Kind.TRY:
        parts = parts[0].children[0].children
    if discards_an_input(parts, function):
        return Substitute(parts[0], DISCARDS, False)
    idle: set[str] = set()
    values: list[Substitute | None] = []
    for part in parts:
        roles = {each.role for each in activities_of(function, [part])}
        value = value_of(part, function)
        if part.kind == Kind.IMPORT or (value is None and roles and roles <= IDLE | {Role.CHANCE}):
            idle |= roles
            continue
        if value is not None:
            values.append(_made_up(part, value, function, is_pointed_at))
        elif roles & REPORTS and roles <= IDLE | REPORTS:
            values.append(Substitute(part, "only reports", Role.WAIT in idle or Role.NOTICE in roles))
        elif part.kind not in (Kind.RETURN, Kind.JUMP):
            values.append(None)
        if (found := values[-1] if values else None) and found.is_blatant:
            return found
        if value is None or not roles.isdisjoint(REAL) or len(values) == MOST_VALUES:
            break
    # A pause before real work paces it, and to add latency may be the very job.
    if Role.WAIT in idle and not calls_for_work(function, parts) and "latency" not in function.name.lower():
        return Substitute(parts[0], WAITS, True)
    if values:
        return values[0]
    return Substitute(parts[0], ONLY_LOGS, False) if Role.LOG in idle else Substitute(ABSENT, NOTHING, False)


def discards_an_input(parts: Sequence[Node], function: Function) -> bool:
    """`_ = reason` only keeps the compiler from saying that it is unused."""
    first = parts[0] if parts else ABSENT
    if first.kind not in (Kind.ASSIGN, Kind.DECLARE) or first.children[0].text != "_":
        return False
    return first.children[-1].kind == Kind.NAME and first.children[-1].text in function.parameters


def calls_for_work(function: Function, parts: Sequence[Node] | None = None) -> bool:
    """Whether it calls something that may do work. An assignment alone keeps nothing beyond the program."""
    return any(each.role == Role.WORK and each.node.kind != Kind.ASSIGN for each in activities_of(function, parts))


def value_of(part: Node, function: Function) -> Node | None:
    """The value that a statement, a field or an argument gives."""
    if part.kind in (Kind.ASSIGN, Kind.DECLARE):
        target = part.children[0]
        name = target.children[0] if target.kind == Kind.LIST and target.children else target
        home = function.declaring(name.text) if name.kind == Kind.NAME else None
        # A local that starts out empty may be filled in later.
        is_a_start = home is not None and (is_blank(_held(part.children[-1])) or part.children[-1] is ABSENT)
        return name if is_a_start else part.children[-1]
    if part.kind in (Kind.RETURN, Kind.PAIR, Kind.KEYWORD, Kind.YIELD):
        value = part.children[-1]
        is_call = value.kind == Kind.CALL and role_of(value, function) in (IDLE - {Role.CLOCK}) | REPORTS
        return value_of(value, function) if is_call else None if value is ABSENT else value
    call = unwrapped(part)
    if call.kind == Kind.CALL and role_of(call, function) in (Role.STATE, Role.REPLY):
        return call.children[-1] if call.children[1:] else None
    is_statement = function.above(part).kind == Kind.BLOCK and part.text != "value"
    return None if is_statement or call.text == ELEMENT or call.kind == Kind.CALL else part


def _held(value: Node) -> Node:
    """What `useState([])` or `Vec::new()` starts out with."""
    return value if value.kind != Kind.CALL else value.children[-1] if value.children[1:] else _EMPTY


def _made_up(part: Node, value: Node, function: Function, is_pointed_at: bool) -> Substitute | None:
    if makes_nothing(value):
        return Substitute(part, NO_VALUE, part.kind == Kind.RETURN)
    traced = origins_of(value, function)
    if any(each.text == ELEMENT for each in traced.literals) or value.kind == Kind.LAMBDA:
        return None
    if Origin.CHANCE in traced.origins:
        # What only a helper draws may be a step of a real algorithm.
        is_here = any(function.line <= each.line <= function.end_line for each in traced.chances)
        return Substitute(part, RANDOM, is_here or Origin.STATE not in traced.origins)
    is_now = Origin.CLOCK in traced.origins or names(value)[0] == "Date"
    if is_now and is_pointed_at and traced.is_made_up and value.kind == Kind.CALL:
        return Substitute(part, NOW, False)
    nodes = (each for literal in traced.literals for each in islice(literal.walk(), _NODES_IN_A_SAMPLE))
    is_record = any(_is_made_up_record(each, function) for each in nodes) or (
        traced.is_made_up and count_records(traced) > 1
    )
    if is_record and (Origin.STATE not in traced.origins or value.kind in (Kind.MAP, Kind.CALL, Kind.LIST)):
        return Substitute(part, MADE_UP, True, tuple(each.line for each in traced.literals if each.children)[:1])
    is_answer = part.kind in (Kind.RETURN, Kind.CALL)
    if is_answer and Origin.STATE not in traced.origins and says_success(value) and value.kind != Kind.BOOLEAN:
        return Substitute(part, SUCCESS, True)
    if is_a_fixed_share(value):
        return Substitute(part, "takes a fixed share of another figure", False)
    if not is_answer and (pretends(last_name(part.children[0]) if part.children else "") or value.kind == Kind.CALL):
        return None
    # `supports_search=False` under "not implemented yet" says just that.
    if part.kind in (Kind.PAIR, Kind.KEYWORD) and value.kind == Kind.BOOLEAN and is_blank(value):
        return None
    if traced.is_made_up and traced.literals:
        is_figure = any(each.kind == Kind.NUMBER and not is_blank(each) for each in traced.literals)
        is_series = any(each.kind == Kind.LIST and each.text != "tuple" and each.children for each in traced.literals)
        what = NO_VALUE if all(map(_says_nothing, traced.literals)) else FIXED
        return Substitute(part, what, is_answer or is_series or (is_figure and is_pointed_at))
    if part.kind == Kind.RETURN and Origin.STATE not in traced.origins:
        if value.kind == Kind.NAME and value.text in function.parameters:
            return Substitute(part, "returns its input unchanged", False)
        if traced.literals and value.kind in (Kind.MAP, Kind.CALL, Kind.LIST, Kind.TEMPLATE):
            return Substitute(part, "only echoes its input", False)
    return None


def is_a_fixed_share(value: Node) -> bool:
    """`total * 0.8`, `Math.floor(views * 0.1)`"""
    product = value.children[-1] if value.kind == Kind.CALL else value
    factors = product.children if (product.kind, product.text) == (Kind.BINARY, "*") else ()
    return any(each.kind == Kind.NUMBER and each.text.startswith("0.") for each in factors)


def makes_nothing(value: Node) -> bool:
    """`Vec::new()`, `Collections.emptyList()`, `emptyMap()`"""
    chain = names(value) if value.kind == Kind.CALL and len(value.children) == 1 else ("",)
    return chain[0] in ("emptyList", "emptyMap", "emptySet") or (
        chain[0] in _CONTAINERS and chain[-1].lower().startswith(("new", "empty"))
    )


def _says_nothing(literal: Node) -> bool:
    return is_blank(literal) or (literal.kind == Kind.CALL and all(map(is_blank, literal.children[1:])))


def _is_made_up_record(node: Node, function: Function) -> bool:
    """Whether most of a record's fields, and at least two, are written out."""
    fields = [value for _, value in fields_of(node)]
    written = [each for each in fields if not is_blank(each) and origins_of(each, function).is_made_up]
    return len(written) > 1 and 2 * len(written) > len(fields)


def is_on_error_path(node: Node, function: Function) -> bool:
    return any(path.body.line <= node.line <= path.body.end_line for path in error_paths_of(function))


def fails_loudly(parts: Sequence[Node], function: Function) -> bool:
    said = (each for each in parts if {found.role for found in activities_of(function, [each])} != {Role.LOG})
    return (first := next(said, ABSENT)).kind not in (Kind.IF, Kind.TRY) and admits_failure(first)
