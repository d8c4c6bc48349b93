"""The expectations that a library's assertion stands for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final

from denominator.api import Assertion, Claim, Kind, regex, vocabulary
from denominator.shapes.moved_goalposts._demands.conditions import (
    CONTRARIES,
    error_type,
    of_bound,
    of_comparison,
    of_condition,
    of_equality,
    of_instance,
    of_membership,
)
from denominator.shapes.moved_goalposts._demands.expectations import AMONG, PARTLY, Expectation
from denominator.shapes.moved_goalposts._demands.margins import margin_of
from denominator.shapes.moved_goalposts._demands.spies import of_calls
from denominator.shapes.moved_goalposts._demands.terms import (
    NOTHING,
    NULL,
    RAISED,
    Expression,
    call,
    entries_of,
    length_of,
    listed,
    literal,
    part_of,
)

_CLOSE = regex(r"(?i)close(?:to)?$|almost|indelta|inepsilon|approximately|(?:relative|abs_diff)_eq")
_ANY_ORDER = regex(r"(?i)countequal|elementsmatch|inanyorder|members$")
_COUNTING = vocabulary("toHaveLength lengthOf length hasSize Len shouldHaveSize toHaveSize")
_PRESENT = regex(r"toBeInTheDocument|toBeDefined")
# NoError, ErrorIs, EqualErrorf
RETURNED_ERROR: Final = regex(r"(?:No|Equal)?Error(?:Is|Contains)?f?")
_SIGNS = {"Positive": ">", "Negative": "<", "Zero": "=="}
_SIGN = regex(rf"(?:is|(?:Should|should|to)?Be)({'|'.join(_SIGNS)})")
_RANGE = regex(r"(?:is|(?:Should|should)?Be)?(?:Between|InRange)|within")


def of_assertion(found: Assertion, operands: Sequence[Expression], surplus: Sequence[Expression]) -> list[Expectation]:
    """`operands` and `surplus` are the values of the assertion's own."""
    given = [each.parts[0] if each.kind == Kind.KEYWORD and each.text in _SIDES else each for each in operands]
    if not given:
        return []
    return [each._replace(matcher=found.name) for each in _read(found, given, surplus)]


_SIDES = vocabulary("expected actual first second")


def _read(found: Assertion, given: Sequence[Expression], surplus: Sequence[Expression]) -> Iterator[Expectation]:
    claim, matcher, negated = found.claim, found.name, found.negated
    first, *rest = given
    second = rest[0] if rest else NOTHING
    if claim == Claim.RAISES:
        yield from _of_returned_error(matcher, first, second, negated)
    elif claim in (Claim.TRUTHY, Claim.FALSY):
        yield from of_condition(first, claim == Claim.FALSY)
    elif claim in (Claim.NULL, Claim.NOT_NULL):
        yield from of_equality(first, NULL, claim == Claim.NOT_NULL)
    elif rest and _CLOSE.search(matcher):
        margin = margin_of(matcher, second, [*rest[1:], *surplus])
        yield from of_equality(first, second, negated or claim == Claim.NOT_EQUAL, margin)
    elif rest and _ANY_ORDER.search(matcher):
        yield from of_equality(call("sorted", first), call("sorted", second), negated)
    elif claim in (Claim.EQUAL, Claim.NOT_EQUAL) and rest:
        margin = margin_of("", second, surplus) if matcher != "expect" else 0.0
        yield from of_equality(first, second if len(rest) == 1 else listed(rest), claim == Claim.NOT_EQUAL, margin)
    elif claim == Claim.ORDERED and rest:
        yield from of_bound(matcher, first, second)
    elif matcher == "containsExactly":
        yield from of_equality(first, listed(rest), negated)
    elif matcher == "toMatchObject" and not negated:
        yield from of_equality(first, call(PARTLY, second), False)
    elif claim == Claim.CONTAINS and rest:
        is_item_first = matcher in ("in", "not in") or matcher.endswith("In")
        yield of_membership(*((second, first) if is_item_first else (first, second)), negated, matcher)
    elif claim == Claim.TYPE and rest:
        yield of_instance(first, second, negated)
    elif claim == Claim.CALLED:
        mock, *passed = [*given[1:], first] if first.kind == Kind.KEYWORD and rest else given
        yield from of_calls(mock, passed, matcher, negated)
    else:
        yield from _of_matcher(found, first, rest)


def _of_returned_error(matcher: str, error: Expression, wanted: Expression, negated: bool) -> Iterator[Expectation]:
    """An assertion that `RETURNED_ERROR` names, as the `if` that it stands for."""
    message = Expression(Kind.CALL, "", part_of(error, literal("Error")))
    yield from of_equality(error, NULL, not negated)
    if matcher.startswith("ErrorIs"):
        yield from of_equality(error, wanted, False)
    elif matcher.startswith("EqualError"):
        yield from of_equality(message, wanted, False)
    elif matcher.startswith("ErrorContains"):
        yield of_membership(message, wanted, False, "")


def _of_matcher(found: Assertion, first: Expression, rest: Sequence[Expression]) -> Iterator[Expectation]:
    claim, matcher, negated = found.claim, found.name, found.negated
    second = rest[0] if rest else NOTHING
    if matcher in _COUNTING and rest:
        yield from of_equality(length_of(first), second, negated)
    elif matcher in ("toHaveProperty", "property") and len(rest) == 2:
        for key in second.text.split("."):
            first = part_of(first, literal(key))
        yield from of_equality(first, rest[1], negated)
    elif matcher in ("toBeOneOf", "oneOf", "isIn", "AnyOf", "BeOneOf"):
        yield Expectation(AMONG, first, listed(rest) if rest[1:] else second, negated)
    elif _RANGE.fullmatch(matcher) and len(rest) == 2 and not negated:
        yield from (*of_bound(">=", first, second), *of_bound("<=", first, rest[1]))
    elif (sign := _SIGN.fullmatch(matcher)) and len(found.operands) == 1:
        yield from of_comparison(_SIGNS[sign[1]], first, literal(0), negated)
    elif matcher in CONTRARIES:
        yield Expectation(Claim.OTHER, first, second, not negated, CONTRARIES[matcher])
    elif _PRESENT.fullmatch(matcher):
        yield from of_equality(first, NULL, not negated)
    elif matcher.lower().endswith("empty") and not rest:
        yield from of_equality(length_of(first), literal(0), negated)
    else:
        kind = Claim.SNAPSHOT if claim == Claim.SNAPSHOT else Claim.OTHER
        yield Expectation(kind, first, listed(rest) if rest[1:] else second, negated, matcher)


def of_error(actual: Expression, given: Sequence[Expression], negated: bool = False) -> Iterator[Expectation]:
    """That running `actual` raises an error. `given` may say of which type, and with which message."""
    values = [each.parts[0] if each.kind == Kind.KEYWORD else each for each in given]
    types = [found for each in values if (found := error_type(each))]
    yield Expectation(Claim.RAISES, actual, types[0] if types and not negated else NOTHING, negated)
    error = Expression(RAISED, "", actual)
    for each in () if negated else values:
        said = each.arguments[0] if each.called[:1].isupper() and each.arguments else each
        if (entries := entries_of(said)) is not None:
            yield from (Expectation(Claim.EQUAL, part_of(error, key), value) for key, value in entries.items())
        elif not error_type(said):
            yield of_membership(part_of(error, literal("message")), said, False, "match")
