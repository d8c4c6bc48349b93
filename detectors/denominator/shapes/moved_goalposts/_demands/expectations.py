"""One assertion as what it demands of which value, whatever library spelt it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from denominator.api import Assertion, Claim, Kind, last_name, regex, vocabulary
from denominator.shapes.moved_goalposts._demands.terms import (
    FALSE,
    ITEM,
    LENGTH,
    NOTHING,
    NULL,
    RAISED,
    TRUE,
    Expression,
    call,
    entries_of,
    figure,
    items_of,
    keywords_of,
    length_of,
    listed,
    literal,
    mapping,
    part_of,
    subject_of,
    unordered,
)

AMONG: Final = "among"
"""The claim that a value is one of several, or that one of several conditions holds."""


MATCHED: Final = "matched"
"""The manner of an expected error whose type a pattern in the handler decides."""


class Expectation(NamedTuple):
    """`manner` is the operator of a bound, the number of a call, or the matcher where the claim does not say enough.

    `tolerance` is absolute. `steps` are what the test did before, and `guard` says how the test may pass without it.
    `line` is in the test's own file, and `place` is where the assertion is written, which may be in a helper.
    One that `is_implied` was written as no assertion: `a, b = pair()` fails unless there are two.
    `matcher` is the assertion's name as written.
    """

    claim: str
    actual: Expression
    expected: Expression = NOTHING
    negated: bool = False
    manner: str = ""
    tolerance: float = 0.0
    steps: frozenset[Expression] = frozenset()
    guard: str = ""
    is_implied: bool = False
    line: int = 0
    place: tuple[str, int] = ("", 0)
    matcher: str = ""

    @property
    def gist(self) -> tuple[object, ...]:
        """The same for two that compare the same values in the same way."""
        sides = frozenset((self.actual, self.expected)) if self.claim == Claim.EQUAL else (self.actual, self.expected)
        return self.claim, sides, self.negated, self.manner

    @property
    def absence(self) -> str:
        """Which of JavaScript's two empty values it demands, if it says."""
        return _ABSENCES.get(self.matcher, "") if self.is_exact else ""

    @property
    def is_exact(self) -> bool:
        return self.claim in (Claim.EQUAL, Claim.SNAPSHOT) and not self.negated


_ABSENCES = {"toBeNull": "null", "toBeUndefined": "undefined"}
_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MARGINS = vocabulary("abs delta atol abs_tol accuracy epsilon tolerance absoluteTolerance")
_SHARES = vocabulary("rel rtol rel_tol max_relative")
_CLOSE = regex(r"(?i)close(?:to)?$|almost|indelta|inepsilon|approximately|(?:relative|abs_diff)_eq")
_ANY_ORDER = regex(r"(?i)countequal|elementsmatch|inanyorder|members$")
_HOLDING = vocabulary("includes contains Contains has startswith startsWith starts_with endswith endsWith hasattr")
_COUNTING = vocabulary("toHaveLength lengthOf length hasSize Len shouldHaveSize toHaveSize")
_NOTHING_THERE = vocabulary("isEmpty is_empty isZero is_zero")
_RECORDS = {("calls", False), ("call_args_list", False), ("mock_calls", False), ("call_args", True), ("lastCall", True)}
_PRESENT = regex(r"toBeInTheDocument|toBeDefined")
_MATCHING = regex(r"(?i)match|regex")
# A full stop that ends a sentence is seldom escaped.
_ANCHORED = regex(r"(?:\^|\\A)((?:\\\W|\.(?=[ $])|[^\\.^$*+?()\[\]{}|])+)(?:\$|\\[Zz])")
# toHaveBeenCalledOnce, assert_called_once_with
_ONCE = regex(r"(?i)once")
# NoError, ErrorIs, EqualErrorf
RETURNED_ERROR: Final = regex(r"(?:No|Equal)?Error(?:Is|Contains)?f?")
_EQUALITIES = vocabulary("equals isEqual isDeepStrictEqual DeepEqual Equal Is")
_SIGNS = {"isPositive": ">", "isNegative": "<", "isZero": "=="}
_CONTRARIES = {"toBeEnabled": "toBeDisabled", "toBeHidden": "toBeVisible", "is_err": "is_ok", "is_none": "is_some"}
PARTLY: Final = "objectContaining"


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
        yield from _equality(first, NULL, claim == Claim.NOT_NULL)
    elif rest and _CLOSE.search(matcher):
        margin = _margin(matcher, second, [*rest[1:], *surplus])
        yield from _equality(first, second, negated or claim == Claim.NOT_EQUAL, margin)
    elif rest and _ANY_ORDER.search(matcher):
        yield from _equality(call("sorted", first), call("sorted", second), negated)
    elif claim in (Claim.EQUAL, Claim.NOT_EQUAL) and rest:
        margin = _margin("", second, surplus) if matcher != "expect" else 0.0
        yield from _equality(first, second if len(rest) == 1 else listed(rest), claim == Claim.NOT_EQUAL, margin)
    elif claim == Claim.ORDERED and rest:
        yield from _bound(matcher, first, second)
    elif matcher == "containsExactly":
        yield from _equality(first, listed(rest), negated)
    elif matcher == "toMatchObject" and not negated:
        yield from _equality(first, call(PARTLY, second), False)
    elif claim == Claim.CONTAINS and rest:
        is_item_first = matcher in ("in", "not in") or matcher.endswith("In")
        yield _membership(*((second, first) if is_item_first else (first, second)), negated, matcher)
    elif claim == Claim.TYPE and rest:
        yield _instance(first, second, negated)
    elif claim == Claim.CALLED:
        mock, *passed = [*given[1:], first] if first.kind == Kind.KEYWORD and rest else given
        yield from _calls(mock, passed, matcher, negated)
    else:
        yield from _of_matcher(found, first, rest)


def _of_returned_error(matcher: str, error: Expression, wanted: Expression, negated: bool) -> Iterator[Expectation]:
    """An assertion that `RETURNED_ERROR` names, as the `if` that it stands for."""
    message = Expression(Kind.CALL, "", part_of(error, literal("Error")))
    yield from _equality(error, NULL, not negated)
    if matcher.startswith("ErrorIs"):
        yield from _equality(error, wanted, False)
    elif matcher.startswith("EqualError"):
        yield from _equality(message, wanted, False)
    elif matcher.startswith("ErrorContains"):
        yield _membership(message, wanted, False, "")


def _of_matcher(found: Assertion, first: Expression, rest: Sequence[Expression]) -> Iterator[Expectation]:
    claim, matcher, negated = found.claim, found.name, found.negated
    second = rest[0] if rest else NOTHING
    if matcher in _COUNTING and rest:
        yield from _equality(length_of(first), second, negated)
    elif matcher in ("toHaveProperty", "property") and len(rest) == 2:
        for key in second.text.split("."):
            first = part_of(first, literal(key))
        yield from _equality(first, rest[1], negated)
    elif matcher in ("toBeOneOf", "oneOf", "isIn"):
        yield Expectation(AMONG, first, second, negated)
    elif matcher in _SIGNS and len(found.operands) == 1:
        yield from _comparison(_SIGNS[matcher], first, literal(0), negated)
    elif matcher in _CONTRARIES:
        yield Expectation(Claim.OTHER, first, second, not negated, _CONTRARIES[matcher])
    elif _PRESENT.fullmatch(matcher):
        yield from _equality(first, NULL, not negated)
    elif matcher.lower().endswith("empty") and not rest:
        yield from _equality(length_of(first), literal(0), negated)
    else:
        kind = Claim.SNAPSHOT if claim == Claim.SNAPSHOT else Claim.OTHER
        yield Expectation(kind, first, listed(rest) if rest[1:] else second, negated, matcher)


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
            yield from _comparison(operator, parts[place], parts[place + 1], negated)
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
        yield from _equality(arguments[0], arguments[1], negated, _margin(function, arguments[1], parts[3:]))
    elif function in _EQUALITIES and len(arguments) == 2 and not (function[0].isupper() and parts[0].home):
        yield from _equality(arguments[0], arguments[1], negated)
    elif function == "isinstance" and len(arguments) == 2:
        yield _instance(arguments[0], arguments[1], negated)
    elif function in _HOLDING and len(sides := [*parts[0].parts[:1], *arguments][-2:]) == 2:
        yield _membership(sides[0], sides[1], negated, function)
    elif last_name(condition) in _NOTHING_THERE and (owner := parts[0] if kind == Kind.CALL else condition).parts:
        measure = length_of(owner.parts[0]) if "mpty" in owner.text else owner.parts[0]
        yield Expectation(Claim.EQUAL, measure, literal(0), negated)
    elif kind == Kind.MEMBER and sign == "called":
        yield from _calls(parts[0], (), "", negated)
    else:
        yield _of_question(condition, negated)


def _of_question(condition: Expression, negated: bool) -> Expectation:
    """A call that gives true or false, in the form of the matcher or the contrary that says the same."""
    function, arguments = condition.called, condition.arguments
    if function == "isNaN" and len(arguments) == 1:
        return Expectation(Claim.OTHER, arguments[0], NOTHING, negated, "toBeNaN")
    if function == "isArray" and len(arguments) == 1:
        return _instance(arguments[0], Expression(Kind.NAME, "Array"), negated)
    if function in _CONTRARIES and (callee := condition.parts[0]).kind == Kind.MEMBER:
        return asked(callee.parts[0], _CONTRARIES[function], not negated)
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


def of_error(actual: Expression, given: Sequence[Expression], negated: bool = False) -> Iterator[Expectation]:
    """That running `actual` raises an error. `given` may say of which type, and with which message."""
    values = [each.parts[0] if each.kind == Kind.KEYWORD else each for each in given]
    types = [found for each in values if (found := _error_type(each))]
    yield Expectation(Claim.RAISES, actual, types[0] if types and not negated else NOTHING, negated)
    error = Expression(RAISED, "", actual)
    for each in () if negated else values:
        said = each.arguments[0] if each.called[:1].isupper() and each.arguments else each
        if (entries := entries_of(said)) is not None:
            yield from (Expectation(Claim.EQUAL, part_of(error, key), value) for key, value in entries.items())
        elif not _error_type(said):
            yield _membership(part_of(error, literal("message")), said, False, "match")


def _error_type(value: Expression) -> Expression | None:
    if value.kind == Kind.LIST:
        return value
    while value.kind == Kind.CALL or (value.kind == Kind.MEMBER and value.text.islower()):
        if not value.parts:
            return None
        value = value.parts[0]
    is_type = value.kind in (Kind.NAME, Kind.MEMBER) and value.text[:1].isupper()
    return Expression(Kind.NAME, value.text, home=value.home) if is_type else None


def _comparison(sign: str, left: Expression, right: Expression, negated: bool) -> Iterator[Expectation]:
    if sign in ("==", "is", "!=", "is not"):
        yield from _equality(left, right, negated != (sign in ("!=", "is not")))
    elif sign in _OPPOSITE:
        yield from _bound(_OPPOSITE[sign] if negated else sign, left, right)
    elif sign in ("in", "not in"):
        yield _membership(right, left, negated != (sign == "not in"), "")
    elif sign == "instanceof":
        yield _instance(left, right, negated)
    else:
        yield Expectation(Claim.OTHER, left, right, negated, sign)


def _weight(value: Expression) -> tuple[bool, bool, bool]:
    """The side that runs more of the project is the one that is tested."""
    calls = [each for each in value.inside if each.kind == Kind.CALL and each.called not in ("approx", "call")]
    is_run = any(each.called[:1].islower() and subject_of(each) is each for each in calls)
    return not value.is_literal and value.called != "approx", is_run, bool(calls)


def _equality(left: Expression, right: Expression, negated: bool, margin: float = 0.0) -> Iterator[Expectation]:
    actual, expected = (right, left) if _weight(right) > _weight(left) else (left, right)
    if expected.called == "sorted" and len(expected.parts) == 2 and expected.parts[1].is_literal:
        expected = listed(sorted(expected.parts[1].parts, key=lambda each: (figure(each) or 0, each.text)))
    if expected.called in ("approx", "closeTo") and expected.arguments:
        value = expected.arguments[0]
        margin = _margin("toBeCloseTo" if expected.called == "closeTo" else "approx", value, expected.parts[2:])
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
    elif (mock := _recorder(actual)) and not negated and (expected.kind == Kind.LIST or expected.called == "call"):
        yield Expectation(Claim.CALLED, mock, listed(expected.parts[expected.kind == Kind.CALL :]))
    elif actual.called == "Diff" and expected == literal("") and actual.parts[0].kind != Kind.NAME and actual.parts[2:]:
        yield from _equality(actual.parts[1], actual.parts[2], negated)
    elif actual.called == "type" and len(actual.arguments) == 1:
        yield _instance(actual.arguments[0], expected, negated)
    elif actual.kind == Kind.UNARY and actual.text == "typeof":
        yield _instance(actual.parts[0], expected, negated)
    elif actual.kind == LENGTH and (mock := _recorder(part_of(actual.parts[0], literal(0)))):
        yield Expectation(Claim.EQUAL, _count_of(mock), expected, negated)
    else:
        yield Expectation(Claim.EQUAL, actual, expected, negated, tolerance=margin)


def _bound(sign: str, left: Expression, right: Expression) -> Iterator[Expectation]:
    if sign in _FLIPPED and _weight(right) > _weight(left):
        sign, left, right = _FLIPPED[sign], right, left
    gap = left.arguments[0] if left.called.lower() in ("abs", "fabs") and left.arguments else NOTHING
    if gap.kind == Kind.BINARY and gap.text == "-" and (margin := figure(right)) is not None:
        yield from _equality(gap.parts[0], gap.parts[1], sign.startswith(">"), margin)
    elif sign == ">=" and left.called == "items" and left.parts[0].parts and (wanted := _as_mapping(right)):
        yield from _equality(left.parts[0].parts[0], call(PARTLY, wanted), False)
    elif sign == ">=" and (right.kind, right.text) == (Kind.LIST, "set") and right.parts:
        whole = left.arguments[0] if left.called == "set" and left.arguments else left
        yield from (_membership(whole, each, False, "") for each in right.parts)
    else:
        yield Expectation(Claim.ORDERED, left, right, manner=sign)


def _as_mapping(pairs: Expression) -> Expression | None:
    rows = [items_of(each) or () for each in items_of(pairs) or ()]
    return mapping({row[0]: row[1] for row in rows}) if rows and all(len(row) == 2 for row in rows) else None


def _membership(whole: Expression, item: Expression, negated: bool, matcher: str) -> Expectation:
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


def _instance(value: Expression, kind: Expression, negated: bool) -> Expectation:
    if value.kind == RAISED and not negated:
        return Expectation(Claim.RAISES, value.parts[0], _error_type(kind) or kind)
    return Expectation(Claim.TYPE, value, kind, negated)


def _recorder(one_call: Expression) -> Expression | None:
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
    while value.kind in (Kind.MEMBER, Kind.INDEX) and _recorder(value) != mock:
        value = value.parts[0]
    return _recorder(value) == mock


def _count_of(mock: Expression) -> Expression:
    return part_of(mock, literal("call_count"))


def _calls(mock: Expression, given: Sequence[Expression], matcher: str, negated: bool) -> Iterator[Expectation]:
    if matcher.endswith(("Times", "callCount")) and given:
        yield Expectation(Claim.EQUAL, _count_of(mock), given[0], negated)
        return
    if "nthcalled" in matcher.lower() and given:
        yield Expectation(Claim.CALLED, mock, listed(given[1:]), negated, given[0].text)
        return
    if _ONCE.search(matcher):
        yield Expectation(Claim.EQUAL, _count_of(mock), literal(1), negated)
    if given or "with" in matcher.lower():
        yield Expectation(Claim.CALLED, mock, listed(given), negated)
    elif negated and not _ONCE.search(matcher):
        yield Expectation(Claim.EQUAL, _count_of(mock), literal(0))
    elif not _ONCE.search(matcher):
        yield Expectation(Claim.ORDERED, _count_of(mock), literal(0), manner=">")


def _margin(matcher: str, expected: Expression, given: Sequence[Expression]) -> float:
    """How far a value may lie from the expected one."""
    named = {key: number for key, value in keywords_of(given).items() if (number := figure(value)) is not None}
    placed = [each.arguments[0] if each.arguments else each for each in given if each.kind != Kind.KEYWORD]
    numbers = [number for each in placed if (number := figure(each)) is not None]
    size = max((abs(figure(each) or 0) for each in expected.inside), default=0) or 1.0
    margins = [value * size if key in _SHARES else value for key, value in named.items() if key in _MARGINS | _SHARES]
    if margins:
        return max(margins)
    if matcher == "toBeCloseTo" or "almost" in matcher.lower():
        digits = next(iter([*numbers, *named.values()]), 2 if matcher == "toBeCloseTo" else 7)
        return 10.0 ** -max(min(digits, 99), -99) / 2
    if matcher in ("approx", "isclose", "allclose"):
        return size * (numbers[0] if numbers else 1e-9 if matcher == "isclose" else 1e-6)
    return numbers[0] if numbers else 0.0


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
        for each in _equality(part_of(whole.actual, key), value, False, whole.tolerance):
            found.append(each._replace(steps=whole.steps, guard=whole.guard, line=whole.line, place=whole.place))
    if not is_partial and items_of(whole.actual) is None:
        mock = _recorder(part_of(whole.actual, literal(0)))
        size = _count_of(mock) if mock else length_of(whole.actual)
        found.append(whole._replace(actual=size, expected=literal(len(keyed)), tolerance=0.0))
    return found
