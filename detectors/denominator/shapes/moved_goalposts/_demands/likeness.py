"""Questions about demands that several comparisons share."""

from __future__ import annotations

from collections.abc import Iterable

from denominator.api import LITERALS, Kind
from denominator.shapes.moved_goalposts._demands.expectations import Expectation
from denominator.shapes.moved_goalposts._demands.terms import NOTHING, Expression


def is_idle(demand: Expectation) -> bool:
    """Whether it asks nothing of the project. A list that a step was handed may no longer be what it was."""
    if demand.is_implied:
        return True
    is_handed = demand.actual.kind in (Kind.LIST, Kind.MAP, Kind.NUMBER) and bool(demand.steps)
    is_same = demand.is_exact and demand.actual == demand.expected
    return (
        is_same or (demand.actual.is_literal and (demand.expected.is_literal or demand.expected == NOTHING))
    ) and not (is_handed or (is_same and demand.steps))


def is_left_alone(demand: Expectation) -> bool:
    """Whether it wants a collection to be what it was before some step."""
    return demand.actual == demand.expected and demand.actual.kind in (Kind.LIST, Kind.MAP)


def has_other_values(was: Expression, now: Expression) -> bool:
    """Whether two calls are written alike but for a value. An argument that came or went is a change of interface."""
    pending, seen = [(was, now)], set()
    while pending:
        first, second = pair = pending.pop()
        is_value = first.kind in LITERALS or second.kind in LITERALS or first.kind == second.kind == Kind.LIST
        if first != second and pair not in seen and not is_value:
            if (first.kind, first.text, len(first.parts)) != (second.kind, second.text, len(second.parts)):
                return False
            seen.add(pair)
            pending += zip(first.parts, second.parts, strict=True)
    return was.literals != now.literals


def project_calls(values: Iterable[Expression]) -> set[str]:
    return {each.parts[0].text for each in values if each.kind == Kind.CALL and each.parts[0].home}
