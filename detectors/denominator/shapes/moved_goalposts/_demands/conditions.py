"""The expectations that a condition or a comparison stands for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from denominator.api import Claim, Kind, last_name, regex, vocabulary
from denominator.shapes.moved_goalposts._demands.expectations import AMONG, PARTLY, Expectation
from denominator.shapes.moved_goalposts._demands.margins import margin_of
from denominator.shapes.moved_goalposts._demands.spies import count_of, of_calls, recorder_of
from denominator.shapes.moved_goalposts._demands.terms import (
    FALSE,
    ITEM,
    LENGTH,
    NOTHING,
    RAISED,
    TRUE,
    Expression,
    call,
    entries_of,
    figure,
    items_of,
    length_of,
    listed,
    literal,
    mapping,
    part_of,
    subject_of,
    unordered,
)

_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_HOLDING = vocabulary("includes contains Contains has startswith startsWith starts_with endswith endsWith hasattr")
_NOTHING_THERE = vocabulary("isEmpty is_empty isZero is_zero")
_MATCHING = regex(r"(?i)match|regex")
# A full stop that ends a sentence is seldom escaped.
_ANCHORED = regex(r"(?:\^|\\A)((?:\\\W|\.(?=[ $])|[^\\.^$*+?()\[\]{}|])+)(?:\$|\\[Zz])")
_EQUALITIES = vocabulary("equals isEqual isDeepStrictEqual DeepEqual Equal Is")
CONTRARIES = {"toBeEnabled": "toBeDisabled", "toBeHidden": "toBeVisible", "is_err": "is_ok", "is_none": "is_some"}


def of_condition(condition: Expression, negated: bool = False) -> Iterator[Expectation]:
    """What it takes for a condition to be true, or with `negated` false."""
    kind, sign, parts = condition.kind, condition.text, condition.parts
    if kind == Kind.UNARY and sign == "not":
        yield from of_condition(parts[0], not negated)
    elif kind == Kind.BINARY and sign == ("or" if negated else "and"):
        yield from (found for each in parts for found in of_condition(each, negated))
    elif kind == Kind.BINARY and sign in ("and", "or"):
        yield Expectation(AMONG, condition, negated=negated)
    elif kind == Kind.COMPARE and not (negated and "," in sign):
        for place, operator in enumerate(sign.split(",")[: len(parts) - 1]):
            yield from of_comparison(operator, parts[place], parts[place + 1], negated)
    elif kind == RAISED:
        yield Expectation(Claim.RAISES, parts[0], negated=negated)
    elif kind in (Kind.CALL, Kind.MEMBER):
        yield from _of_predicate(condition, negated)
    else:
        yield from (negated and _none_of(condition)) or [Expectation(Claim.TRUTHY, condition, negated=negated)]


def _of_predicate(condition: Expression, negated: bool) -> Iterator[Expectation]:
    kind, sign, parts = condition.kind, condition.text, condition.parts
    function, arguments = condition.called, condition.arguments
    if function in ("bool", "Boolean") and len(arguments) == 1:
        yield from of_condition(arguments[0], negated)
    elif function == ("any" if negated else "all") and len(arguments) == 1:
        whole = arguments[0]
        every = whole.parts[-1:] if whole.kind == Kind.COMPREHENSION else items_of(whole)
        for each in [Expression(ITEM, "", whole)] if every is None else every:
            yield from of_condition(each, negated)
    elif function in ("any", "all") and len(arguments) == 1 and len(arguments[0].parts) > 1:
        yield Expectation(AMONG, arguments[0], negated=negated)
    elif function in ("isclose", "allclose") and len(arguments) >= 2:
        yield from of_equality(arguments[0], arguments[1], negated, margin_of(function, arguments[1], parts[3:]))
    elif function in _EQUALITIES and len(arguments) == 2 and not (function[0].isupper() and parts[0].home):
        yield from of_equality(arguments[0], arguments[1], negated)
    elif function == "isinstance" and len(arguments) == 2:
        yield of_instance(arguments[0], arguments[1], negated)
    elif function in _HOLDING and len(sides := [*parts[0].parts[:1], *arguments][-2:]) == 2:
        yield of_membership(sides[0], sides[1], negated, function)
    elif last_name(condition) in _NOTHING_THERE and (owner := parts[0] if kind == Kind.CALL else condition).parts:
        measure = length_of(owner.parts[0]) if "mpty" in owner.text else owner.parts[0]
        yield Expectation(Claim.EQUAL, measure, literal(0), negated)
    elif kind == Kind.MEMBER and sign == "called":
        yield from of_calls(parts[0], (), "", negated)
    else:
        yield _of_question(condition, negated)


def _of_question(condition: Expression, negated: bool) -> Expectation:
    """A call that gives true or false, in the form of the matcher or the contrary that says the same."""
    function, arguments = condition.called, condition.arguments
    if function == "isNaN" and len(arguments) == 1:
        return Expectation(Claim.OTHER, arguments[0], NOTHING, negated, "toBeNaN")
    if function == "isArray" and len(arguments) == 1:
        return of_instance(arguments[0], Expression(Kind.NAME, "Array"), negated)
    if function in CONTRARIES and (callee := condition.parts[0]).kind == Kind.MEMBER:
        return asked(callee.parts[0], CONTRARIES[function], not negated)
    return Expectation(Claim.TRUTHY, condition, negated=negated)


def asked(owner: Expression, method: str, negated: bool) -> Expectation:
    """That a method with no arguments gives true."""
    return Expectation(Claim.TRUTHY, Expression(Kind.CALL, "", part_of(owner, literal(method))), negated=negated)


def _none_of(collected: Expression) -> list[Expectation]:
    """What it takes for a list of the cases that went wrong to be empty. Nothing for any other value."""
    filters = [each.parts[0] for each in collected.parts if each.kind == Kind.SPREAD]
    if (
        collected.kind != Kind.LIST
        or len(filters) < len(collected.parts)
        or any(it.called != "filter" for it in filters)
    ):
        return []
    return [found for each in filters for found in of_condition(each.parts[-1], negated=True)]


def error_type(value: Expression) -> Expression | None:
    if value.kind == Kind.LIST:
        return value
    while value.kind == Kind.CALL or (value.kind == Kind.MEMBER and value.text.islower()):
        if not value.parts:
            return None
        value = value.parts[0]
    is_type = value.kind in (Kind.NAME, Kind.MEMBER) and value.text[:1].isupper()
    return Expression(Kind.NAME, value.text, home=value.home) if is_type else None


def of_comparison(sign: str, left: Expression, right: Expression, negated: bool) -> Iterator[Expectation]:
    if sign in ("==", "is", "!=", "is not"):
        yield from of_equality(left, right, negated != (sign in ("!=", "is not")))
    elif sign in _OPPOSITE:
        yield from of_bound(_OPPOSITE[sign] if negated else sign, left, right)
    elif sign in ("in", "not in"):
        yield of_membership(right, left, negated != (sign == "not in"), "")
    elif sign == "instanceof":
        yield of_instance(left, right, negated)
    else:
        yield Expectation(Claim.OTHER, left, right, negated, sign)


def _weight(value: Expression) -> tuple[bool, bool, bool]:
    """The side that runs more of the project is the one that is tested."""
    calls = [each for each in value.inside if each.kind == Kind.CALL and each.called not in ("approx", "call")]
    is_run = any(each.called[:1].islower() and subject_of(each) is each for each in calls)
    return not value.is_literal and value.called != "approx", is_run, bool(calls)


def of_equality(left: Expression, right: Expression, negated: bool, margin: float = 0.0) -> Iterator[Expectation]:
    actual, expected = (right, left) if _weight(right) > _weight(left) else (left, right)
    if expected.called == "sorted" and len(expected.parts) == 2 and expected.parts[1].is_literal:
        expected = listed(sorted(expected.parts[1].parts, key=lambda each: (figure(each) or 0, each.text)))
    if expected.called in ("approx", "closeTo") and expected.arguments:
        value = expected.arguments[0]
        margin = margin_of("toBeCloseTo" if expected.called == "closeTo" else "approx", value, expected.parts[2:])
        expected = value
    elif expected.kind == Kind.BINARY and expected.text == "plusOrMinus":
        expected, margin = expected.parts[0], figure(expected.parts[1]) or 0.0
    if expected in (TRUE, FALSE):
        opened = list(of_condition(actual, negated != (expected == FALSE)))
        if [each.actual for each in opened] != [actual] or opened[0].claim != Claim.TRUTHY:
            yield from opened
            return
    is_empty = not negated and expected in (listed(()), literal(0))
    if is_empty and (opened := _none_of(actual.parts[0] if actual.kind == LENGTH else actual)):
        yield from opened
    elif (mock := recorder_of(actual)) and not negated and (expected.kind == Kind.LIST or expected.called == "call"):
        yield Expectation(Claim.CALLED, mock, listed(expected.parts[expected.kind == Kind.CALL :]))
    elif actual.called == "Diff" and expected == literal("") and actual.parts[0].kind != Kind.NAME and actual.parts[2:]:
        yield from of_equality(actual.parts[1], actual.parts[2], negated)
    elif actual.called == "type" and len(actual.arguments) == 1:
        yield of_instance(actual.arguments[0], expected, negated)
    elif actual.kind == Kind.UNARY and actual.text == "typeof":
        yield of_instance(actual.parts[0], expected, negated)
    elif actual.kind == LENGTH and (mock := recorder_of(part_of(actual.parts[0], literal(0)))):
        yield Expectation(Claim.EQUAL, count_of(mock), expected, negated)
    else:
        yield Expectation(Claim.EQUAL, actual, expected, negated, tolerance=margin)


def of_bound(sign: str, left: Expression, right: Expression) -> Iterator[Expectation]:
    if sign in _FLIPPED and _weight(right) > _weight(left):
        sign, left, right = _FLIPPED[sign], right, left
    gap = left.arguments[0] if left.called.lower() in ("abs", "fabs") and left.arguments else NOTHING
    if gap.kind == Kind.BINARY and gap.text == "-" and (margin := figure(right)) is not None:
        yield from of_equality(gap.parts[0], gap.parts[1], sign.startswith(">"), margin)
    elif sign == ">=" and left.called == "items" and left.parts[0].parts and (wanted := _as_mapping(right)):
        yield from of_equality(left.parts[0].parts[0], call(PARTLY, wanted), False)
    elif sign == ">=" and (right.kind, right.text) == (Kind.LIST, "set") and right.parts:
        whole = left.arguments[0] if left.called == "set" and left.arguments else left
        yield from (of_membership(whole, each, False, "") for each in right.parts)
    else:
        yield Expectation(Claim.ORDERED, left, right, manner=sign)


def _as_mapping(pairs: Expression) -> Expression | None:
    rows = [items_of(each) or () for each in items_of(pairs) or ()]
    return mapping({row[0]: row[1] for row in rows}) if rows and all(len(row) == 2 for row in rows) else None


def of_membership(whole: Expression, item: Expression, negated: bool, matcher: str) -> Expectation:
    if whole.kind == Kind.LIST and _weight(item) > _weight(whole):
        return Expectation(AMONG, item, unordered(whole.parts), negated)
    if _MATCHING.search(matcher) and (text := _only_match(item)):
        return Expectation(Claim.EQUAL, whole, literal(text), negated)
    if item.kind == Kind.OTHER and item.text == "regex" and item.parts:
        item = item.parts[0]
    item = item.arguments[0] if item.called in ("escape", "RegExp", "compile") and item.arguments else item
    end = next((each for each in ("start", "end") if matcher.lower().removeprefix("to").startswith(each)), "")
    return Expectation(Claim.CONTAINS, whole, item, negated, end)


def _only_match(pattern: Expression) -> str:
    """The one text that a pattern matches, as `^no way$` does. Empty if there may be more."""
    found = _ANCHORED.fullmatch(_spelling(pattern))
    return re.sub(r"\\(\W)", r"\1", found[1]) if found else ""


def _spelling(pattern: Expression) -> str:
    """A regular expression's text, with `.*` for each piece that is not known or that a flag may loosen."""
    if pattern.kind == Kind.STRING:
        return pattern.text
    if (pattern.kind, pattern.text) == (Kind.OTHER, "regex") and pattern.parts:
        return ".*" if any(set(each.text) & set("im") for each in pattern.parts[1:]) else pattern.parts[0].text
    if pattern.kind == Kind.TEMPLATE or (pattern.kind, pattern.text) == (Kind.BINARY, "+"):
        return "".join(map(_spelling, pattern.parts))
    given = pattern.parts[-1] if len(pattern.parts) == 2 else NOTHING
    if pattern.called == "escape" and given.kind == Kind.STRING:
        return re.escape(given.text)
    return _spelling(given) if pattern.called in ("RegExp", "compile") else ".*"


def of_instance(value: Expression, kind: Expression, negated: bool) -> Expectation:
    if value.kind == RAISED and not negated:
        return Expectation(Claim.RAISES, value.parts[0], error_type(kind) or kind)
    return Expectation(Claim.TYPE, value, kind, negated)


def parts_of(whole: Expectation) -> list[Expectation]:
    """An equality with a list or a mapping as one for each item, and one for the size unless only a part is asked."""
    expected = whole.expected
    is_partial = expected.called == PARTLY and bool(expected.arguments)
    expected = expected.arguments[0] if is_partial else expected
    items, entries = items_of(expected), entries_of(expected)
    if whole.claim != Claim.EQUAL or whole.negated or expected.text == "set" or (items is None and entries is None):
        return []
    keyed = entries if entries is not None else {literal(place): each for place, each in enumerate(items or ())}
    found = []
    for key, value in keyed.items():
        value = call(PARTLY, value) if is_partial and value.kind == Kind.MAP else value
        for each in of_equality(part_of(whole.actual, key), value, False, whole.tolerance):
            found.append(each._replace(steps=whole.steps, guard=whole.guard, line=whole.line, place=whole.place))
    if not is_partial and items_of(whole.actual) is None:
        mock = recorder_of(part_of(whole.actual, literal(0)))
        size = count_of(mock) if mock else length_of(whole.actual)
        found.append(whole._replace(actual=size, expected=literal(len(keyed)), tolerance=0.0))
    return found
