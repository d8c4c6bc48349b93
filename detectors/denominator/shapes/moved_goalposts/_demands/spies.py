"""Expectations about the calls that a mock recorded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.api import Claim, Kind, regex
from denominator.shapes.moved_goalposts._demands.expectations import Expectation
from denominator.shapes.moved_goalposts._demands.terms import Expression, listed, literal, part_of

_RECORDS = {("calls", False), ("call_args_list", False), ("mock_calls", False), ("call_args", True), ("lastCall", True)}
# toHaveBeenCalledOnce, assert_called_once_with
_ONCE = regex(r"(?i)once")


def recorder_of(one_call: Expression) -> Expression | None:
    """The mock of `send.mock.calls[0]`, `send.call_args_list[0]` or `send.call_args`."""
    record = one_call.parts[0] if one_call.kind == Kind.INDEX else one_call
    if record.kind != Kind.MEMBER or (record.text, record is one_call) not in _RECORDS:
        return None
    owner = record.parts[0]
    return (
        owner
        if record.text not in ("calls", "lastCall")
        else owner.parts[0]
        if (owner.kind, owner.text) == (Kind.MEMBER, "mock")
        else None
    )


def is_argument_to(mock: Expression, value: Expression) -> bool:
    """Whether a value is read from one of the calls that a mock recorded."""
    while value.kind in (Kind.MEMBER, Kind.INDEX) and recorder_of(value) != mock:
        value = value.parts[0]
    return recorder_of(value) == mock


def count_of(mock: Expression) -> Expression:
    return part_of(mock, literal("call_count"))


def of_calls(mock: Expression, given: Sequence[Expression], matcher: str, negated: bool) -> Iterator[Expectation]:
    if matcher.endswith(("Times", "callCount")) and given:
        yield Expectation(Claim.EQUAL, count_of(mock), given[0], negated)
        return
    if "nthcalled" in matcher.lower() and given:
        yield Expectation(Claim.CALLED, mock, listed(given[1:]), negated, given[0].text)
        return
    if _ONCE.search(matcher):
        yield Expectation(Claim.EQUAL, count_of(mock), literal(1), negated)
    if given or "with" in matcher.lower():
        yield Expectation(Claim.CALLED, mock, listed(given), negated)
    elif negated and not _ONCE.search(matcher):
        yield Expectation(Claim.EQUAL, count_of(mock), literal(0))
    elif not _ONCE.search(matcher):
        yield Expectation(Claim.ORDERED, count_of(mock), literal(0), manner=">")
