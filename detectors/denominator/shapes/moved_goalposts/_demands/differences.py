"""Whether one expectation asks all that another did, and if not, how it asks less."""

from __future__ import annotations

import builtins
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Final, NamedTuple

from denominator.api import LITERALS, Claim, Kind, vocabulary
from denominator.shapes.moved_goalposts._demands.conditions import parts_of
from denominator.shapes.moved_goalposts._demands.expectations import AMONG, MATCHED, Expectation
from denominator.shapes.moved_goalposts._demands.scopes import Specimen
from denominator.shapes.moved_goalposts._demands.snapshots import without_layout
from denominator.shapes.moved_goalposts._demands.spies import is_argument_to
from denominator.shapes.moved_goalposts._demands.terms import (
    FALSE,
    ITEM,
    LENGTH,
    LOSSY,
    NOTHING,
    NULL,
    RAISED,
    SLICE,
    TRUE,
    Expression,
    contrasted,
    figure,
    length_of,
    literal,
    operation,
    part_of,
    shown,
    subject_of,
    truth,
)

WEAKENED: Final = "weakened"
REWRITTEN: Final = "rewritten"
DROPPED: Final = "dropped"
REPLACED: Final = "replaced"
INPUT: Final = "input"

_NOISE = 1e-6
_NOTICEABLE = 0.01
_ANY_ERROR = vocabulary("Exception BaseException Throwable RuntimeException Error")
_WILDCARDS = vocabulary(
    """ANY Any IsAny any anything anyString anyInt anyLong anyDouble anyBoolean anyList objectContaining arrayContaining
    stringContaining stringMatching"""
)


class Difference(NamedTuple):
    """`how` completes a sentence about the test. `is_plain` if no change to the code could call for it."""

    kind: str
    how: str
    is_certain: bool = True
    is_plain: bool = False
    new: Expectation | None = None


class LostDemand(NamedTuple):
    """One demand of an old test that is no longer made."""

    old: Expectation
    difference: Difference


KEPT: Final = Difference("", "")
"""What looks different and demands no less."""


def expects_instead(was: Expression, now: Expression, what: str) -> str:
    """Says that the expected value of `what` changed."""
    before, after = contrasted(was, now)
    return f"expects `{after or 'a new snapshot'}` of {what}, where it expected `{before}`"


def runs_instead(was: Expression, now: Expression) -> str:
    """Says that a call has other inputs."""
    before, after = contrasted(was, now)
    return f"runs `{after}` in place of `{before}`"


def is_as_tight(old: Expectation, new: Expectation) -> bool:
    """Of two with the same gist: whether the new one is no easier to pass."""
    if (new.guard and not old.guard) or _is_other_absence(old, new):
        return False
    tight, loose = (new.tolerance, old.tolerance) if old.negated else (old.tolerance, new.tolerance)
    size = max(abs(figure(old.expected) or 0), 1)
    return loose <= max(tight * 1.001, size * _NOISE * 1.001)


def _is_other_absence(old: Expectation, new: Expectation) -> bool:
    return {old.absence, new.absence} == {"null", "undefined"}


def implies(new: Expectation, old: Expectation) -> bool:
    """Whether whatever passes the new one passes the old one, which is spelt otherwise."""
    if new.guard and not old.guard:
        return False
    is_looked_at = old.actual != new.actual or not (new.negated or new.claim == Claim.EQUAL or old.claim == Claim.TYPE)
    if _only_exists(old) and is_looked_at and is_part(old.actual, new.actual):
        return True
    if old.claim == Claim.RAISES and old.negated and new.claim != Claim.RAISES:
        return old.actual in new.actual.inside
    if new.actual != old.actual:
        return _pins(new, old) or (_is_empty(old) is not None and _is_empty(old) == _is_empty(new))
    if Claim.SNAPSHOT in (old.claim, new.claim) and old.is_exact and new.is_exact:
        snapshot, other = (old, new) if old.claim == Claim.SNAPSHOT else (new, old)
        is_spelt = all(without_layout(each) in snapshot.expected.text for each in other.expected.literals)
        return old.expected == NOTHING or (is_spelt and old.claim != new.claim)
    if new.is_exact and not old.is_exact and old.claim != Claim.RAISES:
        return _holds(old, new.expected) is not False and not _has_wildcard(new.expected)
    if new.matcher == "toBeInTheDocument" and new.negated and _only_exists(old):
        return True
    if old.is_exact and new.claim == Claim.TRUTHY:
        return old.expected == (FALSE if new.negated else TRUE) or (_is_empty(old) is not None and new.negated)
    if (old.claim, old.negated) != (new.claim, new.negated):
        return False
    if old.claim == Claim.CALLED:
        return old.expected == new.expected and not (old.manner or old.negated)
    if old.claim == Claim.ORDERED and old.manner[:1] == new.manner[:1]:
        return old.manner[1:] >= new.manner[1:] if old.expected == new.expected else bool(_holds(old, new.expected))
    if old.claim == Claim.CONTAINS and old.expected.kind == new.expected.kind == Kind.STRING:
        wide, narrow = (_unescaped(each.expected.text) for each in ((new, old) if old.negated else (old, new)))
        return wide in narrow and narrow.count("|") == wide.count("|") and old.manner in ("", new.manner)
    return old.claim == Claim.RAISES and (old.expected == NOTHING or old.expected.text in _ANY_ERROR)


def _pins(new: Expectation, old: Expectation) -> bool:
    """Whether it settles a value that the old one took a part or a measure of."""
    if new.claim == Claim.CALLED and not (new.negated or old.negated) and is_argument_to(new.actual, old.actual):
        return old.expected in new.expected.inside
    if new.claim == Claim.TRUTHY and not new.negated and old.actual == length_of(new.actual):
        return old.claim != Claim.TRUTHY and [_holds(old, literal(size)) for size in (0, 1, 99)] == [False, True, True]
    value = new.actual.arguments[0] if new.actual.called == "sorted" and old.actual.called == "set" else new.actual
    if not new.is_exact or value.is_literal or value not in old.actual.inside:
        return False
    if value in new.expected.inside or _has_wildcard(new.expected):
        return False
    # A known part or size is among the new one's own parts, and is compared there.
    is_derived = is_part(value, old.actual) and old.actual.kind != Kind.CALL and bool(parts_of(new))
    is_spelt = not old.is_exact or old.actual.kind == LENGTH or old.expected.literals <= new.expected.literals
    return is_spelt and not is_derived and new.tolerance < _NOTICEABLE


def is_part(whole: Expression, part: Expression) -> bool:
    """Whether one value is the other, or is read from it."""
    while part != whole and part.kind in (Kind.MEMBER, Kind.INDEX, Kind.CALL, LENGTH):
        part = part.parts[0]
    return part == whole


def _unescaped(pattern: str) -> str:
    return re.sub(r"\\(\W)", r"\1", pattern).removeprefix("^").removesuffix("$")


def _only_exists(demand: Expectation) -> bool:
    """Whether any look at a part of its value would show as much."""
    is_there = demand.claim == Claim.EQUAL and demand.negated and demand.expected == NULL
    return is_there or (demand.claim in (Claim.TRUTHY, Claim.TYPE) and not demand.negated)


def _is_empty(demand: Expectation) -> Expression | None:
    """The collection that it wants empty."""
    if demand.is_exact and demand.actual.kind == LENGTH and demand.expected == literal(0):
        return demand.actual.parts[0]
    is_bare = demand.expected.kind in (Kind.LIST, Kind.MAP, Kind.STRING) and not length_of(demand.expected).text.strip(
        "0"
    )
    is_bare = is_bare and not demand.expected.parts
    return demand.actual if (demand.is_exact and is_bare) or (demand.claim == Claim.TRUTHY and demand.negated) else None


def _holds(demand: Expectation, value: Expression) -> bool | None:
    """Whether this value would pass."""
    expected = demand.expected
    if demand.claim == Claim.CONTAINS and (value.kind != Kind.STRING or re.search(r"[\\\[*+?|^$(]", expected.text)):
        found = None if value.kind != Kind.LIST or not value.is_literal else expected in value.parts
    elif demand.claim == Claim.TRUTHY:
        found = truth(value)
    else:
        sign = {Claim.EQUAL: "==", Claim.ORDERED: demand.manner, Claim.CONTAINS: "in", AMONG: "in"}.get(demand.claim)
        sides = [expected, value] if demand.claim == Claim.CONTAINS else [value, expected]
        found = truth(operation(Kind.COMPARE, sign, sides)) if sign else None
    return None if found is None else found != demand.negated


def _has_wildcard(expected: Expression) -> bool:
    return bool(_wildcards(expected))


def _wildcards(expected: Expression) -> frozenset[str]:
    """The names of what equals more than one value, as an object of the tests' own with its own equality may."""
    made = (each for value in expected.inside if isinstance(value, Specimen) for each in value.classes)
    lenient = (each.text for each in made if each.space.module.named(f"{each.definition.qualified}.__eq__"))
    return (_WILDCARDS & expected.names).union(lenient)


def differences(
    old: Expectation, new: Expectation, is_subclass: Callable[[str, str], bool | None]
) -> Iterator[Difference]:
    """How an expectation about the same value falls short. Nothing if the two are about different values."""
    if new.claim == Claim.EQUAL and old.actual in new.expected.inside and old.actual not in new.actual.inside:
        new = new._replace(actual=new.expected, expected=new.actual)
    what = f"`{shown(old.actual)}`"
    if old.gist == new.gist and new.guard and not old.guard:
        yield Difference(WEAKENED, f"now checks {what} only {new.guard}")
    elif old.gist == new.gist and _is_other_absence(old, new):
        yield Difference(REWRITTEN, f"expects `{new.absence}` of {what}, where it expected `{old.absence}`")
    elif old.gist == new.gist:
        verb = "narrowed" if old.negated else "widened"
        # Two decimal places allow 0.005, and are commonly put into another library's words as 0.01.
        is_translated = old.matcher != new.matcher and new.tolerance <= old.tolerance * 2.001 and not old.negated
        is_clear = (bool(old.tolerance) or new.tolerance >= _NOTICEABLE) and not is_translated
        how = f"{verb} its tolerance from {old.tolerance:g} to {new.tolerance:g}"
        yield Difference(WEAKENED, how, is_clear, is_plain=is_clear)
    elif old.actual == new.actual:
        yield from _of_same_value(old, new, what, is_subclass)
    elif old.actual in new.actual.inside and old.actual.kind not in LITERALS:
        yield from _of_derived_value(old, new, what)
    elif new.actual in old.actual.inside and subject_of(new.actual) == subject_of(old.actual):
        if new.claim == Claim.RAISES and not new.negated:
            yield Difference(REWRITTEN, f"now expects an error of `{shown(new.actual)}`")
        elif new.manner == "toHaveProperty" and old.is_exact and part_of(new.actual, new.expected) == old.actual:
            if not new.negated:
                yield Difference(WEAKENED, f"checked {what}, and now only that it is there")
        elif not new.is_exact and new.claim != Claim.OTHER and (old.is_exact or _only_exists(new)):
            yield _blurred(what, new, f"`{shown(new.actual)}`")
    elif new.actual.is_literal and old.is_exact and new.actual == new.expected == old.expected:
        yield Difference(WEAKENED, f"compares the expected value with itself, in place of {what}", is_plain=True)


def _of_same_value(
    old: Expectation, new: Expectation, what: str, is_subclass: Callable[[str, str], bool | None]
) -> Iterator[Difference]:
    was, now = old.expected, new.expected
    if old.claim == new.claim == Claim.RAISES and old.negated != new.negated:
        yield Difference(REWRITTEN, f"now asserts the opposite about {what}")
        return
    if Claim.RAISES in (old.claim, new.claim):
        yield from _of_errors(old, new, what, is_subclass)
        return
    # Two flags that had to agree, of which one must now be set.
    is_flag = new.claim == Claim.TRUTHY and was.kind == Kind.MEMBER and was.text == old.actual.text
    own = [each.called for each in now.inside if _is_computed(each, old) and not _calls(was, each.called)]
    if (old.claim, was) == (new.claim, now) and (
        old.negated != new.negated or old.manner[:1] + new.manner[:1] in ("<>", "><")
    ):
        yield Difference(REWRITTEN, f"now asserts the opposite about {what}")
    elif now == old.actual or (own and new.claim == old.claim):
        yield Difference(
            WEAKENED,
            f"compares {what} with {f'what `{own[0]}` gives' if now != old.actual else 'itself'}",
            is_plain=now == old.actual and new.is_exact,
        )
    elif old.claim == new.claim and old.negated == new.negated:
        yield from _of_same_claim(old, new, what)
    elif old.is_exact and new.is_exact:
        how = expects_instead(was, now, what)
        yield Difference(REWRITTEN, how, now.is_literal)
    elif new.is_exact and not _has_wildcard(now):
        yield Difference(REWRITTEN, f"expects `{shown(now)}` of {what}, which it refused before")
    elif _is_bare_assertion(old) or is_flag or _is_zero_as_a_float(old, new):
        yield KEPT
    elif old.is_exact and new.claim == Claim.CONTAINS and was == now and _is_message(old.actual):
        # The usual way to expect an error looks for its message, and has no exact form.
        yield _blurred(what, new, "it")._replace(is_certain=False)
    elif new.claim != Claim.OTHER and (old.claim != Claim.OTHER or _only_exists(new)):
        found = _blurred(what, new, "it")
        yield found._replace(
            is_plain=found.is_plain and old.is_exact, is_certain=old.is_exact or _only_exists(new) or new.claim == AMONG
        )


def _is_bare_assertion(old: Expectation) -> bool:
    return old.claim == Claim.OTHER and old.manner.startswith("assert") and old.expected == NOTHING


def _is_zero_as_a_float(old: Expectation, new: Expectation) -> bool:
    """Linters forbid `==` on floats, and ask for a bound of the machine's epsilon."""
    is_below = new.claim == Claim.ORDERED and new.manner.startswith("<") and not new.negated
    return is_below and new.expected.text.lower() == "epsilon" and old.expected.text in ("0", "0.0")


def _is_message(value: Expression) -> bool:
    return value.text == "message" and value.kind == Kind.MEMBER and value.parts[0].kind == RAISED


def _is_computed(value: Expression, old: Expectation) -> bool:
    """Whether it is a call of the code under test, and not just the making of a value."""
    if value.kind != Kind.CALL:
        return False
    is_projects = bool(value.parts[0].home) and value.called[:1].islower() and _is_spelt_out(old.expected)
    subject = subject_of(old.actual)
    is_same = value.called == subject.called and (bool(value.parts[0].home) or value == subject)
    return is_projects or is_same


def _is_spelt_out(expected: Expression) -> bool:
    """Whether it is a literal, or a record of calls with literals."""
    return expected.is_literal or (expected.names == {"call"} and bool(expected.literals))


def _of_errors(
    old: Expectation, new: Expectation, what: str, is_subclass: Callable[[str, str], bool | None]
) -> Iterator[Difference]:
    was, now = old.expected, new.expected
    types = [each.text for each in now.parts] if now.kind == Kind.LIST else [now.text]
    if old.claim != new.claim and not (old.negated if old.claim == Claim.RAISES else new.negated):
        change = "no longer expects" if old.claim == Claim.RAISES else "now expects"
        yield Difference(REWRITTEN, f"{change} an error of {what}")
    elif old.claim != new.claim:
        yield Difference(WEAKENED, f"checked {what}, and now only that it raises no error")
    elif new.manner == MATCHED:
        yield KEPT
    elif now == NOTHING or _ANY_ERROR.intersection(types) or (len(types) > 1 and was.text in types):
        yield Difference(WEAKENED, "accepts more errors than it did", is_plain=len(types) == 1)
    elif _descends(was.text, now.text, is_subclass):
        yield Difference(WEAKENED, "accepts more errors than it did")
    elif (is_narrower := _descends(now.text, was.text, is_subclass)) or was.kind == Kind.LIST:
        yield KEPT
    else:
        how = expects_instead(was, now, what)
        yield Difference(REWRITTEN, how, is_narrower is False)


def _of_same_claim(old: Expectation, new: Expectation, what: str) -> Iterator[Difference]:
    was, now = old.expected, new.expected
    if old.claim == Claim.ORDERED and figure(was) is not None and figure(now) is not None:
        yield Difference(WEAKENED, f"eased the bound on {what} from {old.manner} {was.text} to {new.manner} {now.text}")
    elif (
        old.claim == Claim.CONTAINS
        and was.kind == now.kind == Kind.STRING
        and (_unescaped(now.text) in was.text or "|" in now.text)
    ):
        before, after = contrasted(was, now)
        yield Difference(WEAKENED, f"looks for less in {what}: `{after}`, where it was `{before}`")
    elif _wildcards(now) - was.names and not (was.parts and was.parts == now.parts[:-1]):
        before, after = contrasted(was, now)
        yield Difference(WEAKENED, f"accepts `{after}` for {what}, where it expected `{before}`")
    elif old.claim == Claim.SNAPSHOT:
        yield Difference(
            REWRITTEN, f"has {'lost its' if now == NOTHING else 'a new'} snapshot of {what}", now != NOTHING
        )
    elif old.claim == Claim.CALLED and was == now and old.manner and new.manner:
        yield Difference(REWRITTEN, f"expects of call {new.manner} to {what} what it expected of call {old.manner}")
    elif old.claim == Claim.OTHER and old.manner != new.manner:
        return
    elif (clash := _clash(was, now)) is not None:
        yield Difference(REWRITTEN, expects_instead(*clash, what))
    elif now.home and now.kind == Kind.NAME and was.is_literal:
        yield Difference(REWRITTEN, f"expects the code's own `{now.text}` of {what}, where it expected `{shown(was)}`")


def _clash(was: Expression, now: Expression) -> tuple[Expression, Expression] | None:
    """The parts that show that two expected values are not the same."""
    if was == now:
        return None
    if (was.kind, was.text, len(was.parts)) == (now.kind, now.text, len(now.parts)):
        if was.kind == Kind.CALL and was.called != now.called:
            return None
        return next(filter(None, map(_clash, was.parts, now.parts)), None)
    if Kind.KEYWORD in (was.kind, now.kind):
        return None
    is_constant = was.kind == now.kind == Kind.MEMBER and was.parts == now.parts and subject_of(was).kind == Kind.NAME
    is_resized = was.kind == now.kind and was.kind in (Kind.LIST, Kind.MAP) and was.text == now.text
    is_resized = is_resized and all(each.kind != Kind.SPREAD for each in (*was.parts, *now.parts))
    return (was, now) if (was.is_literal and now.is_literal) or is_constant or is_resized else None


def _of_derived_value(old: Expectation, new: Expectation, what: str) -> Iterator[Difference]:
    if new.claim == AMONG and new.expected == NOTHING:
        yield Difference(WEAKENED, f"checked {what}, and now accepts any of several conditions", is_plain=True)
    elif old.claim == Claim.CALLED and new.actual.text == "call_count":
        yield Difference(WEAKENED, "no longer checks a call's arguments", is_plain=True)
    elif new.claim == Claim.TRUTHY and new.actual.kind in (Kind.LIST, Kind.COMPREHENSION):
        yield Difference(WEAKENED, f"checked {what}, and now only that a list of checks is not empty", is_plain=True)
    elif new.actual.kind == LENGTH and new.actual.parts[0] == old.actual:
        if old.is_exact or not new.is_exact:
            yield Difference(WEAKENED, f"checked {what}, and now only its length", old.is_exact, not new.is_exact)
    elif new.is_exact and old.claim == Claim.CONTAINS and old.expected == new.expected and old.manner:
        yield KEPT
    elif _is_doctored(old.actual, new.actual):
        is_result = old.actual.kind not in (Kind.BINARY, Kind.IF, Kind.TEMPLATE)
        # `env.PATH ?? env.Path` looks in two places, and makes nothing up.
        is_result = is_result and not (_only_exists(old) and new.actual.literals <= old.actual.literals)
        how = f"compares `{shown(new.actual)}`, where it compared {what} as it is"
        yield Difference(WEAKENED, how, is_result and (old.actual.kind != Kind.LIST or old.actual.is_literal))
    elif old.is_exact and any(each.kind == ITEM and each.parts[0] == old.actual for each in new.actual.inside):
        yield Difference(WEAKENED, f"checked {what}, and now only each of its items, of which there may be none")
    elif old.is_exact and not new.is_exact and new.claim != Claim.OTHER:
        is_asked = new.claim == Claim.TRUTHY and new.actual.kind == Kind.CALL
        yield _blurred(what, new, f"`{shown(new.actual)}`")._replace(is_certain=not is_asked, is_plain=False)


def _is_doctored(value: Expression, derived: Expression) -> bool:
    """Whether something on the way from one to the other makes unequal values equal."""
    pending = [derived]
    while pending:
        each = pending.pop()
        if each == value or value not in each.inside:
            continue
        is_defaulted = each.called in ("get", "getattr") and len(each.arguments) > 1 + (each.called == "getattr")
        is_sliced = each.kind == Kind.INDEX and each.parts[1].kind == SLICE
        is_overlaid = each.kind == Kind.MAP and any(part.kind == Kind.SPREAD for part in each.parts)
        is_lossy = each.called in LOSSY and not each.parts[0].home
        if is_lossy or is_defaulted or is_sliced or is_overlaid or each.kind in (Kind.BINARY, Kind.IF):
            return True
        # What picks an item does not change it.
        pending += each.parts[:1] if each.kind == Kind.INDEX else each.parts
    return False


def _blurred(what: str, new: Expectation, pronoun: str) -> Difference:
    loose = {
        Claim.EQUAL: "is not null" if new.expected == NULL else "differs from another value",
        Claim.TRUTHY: "is falsy" if new.negated else "is truthy",
        Claim.TYPE: "has a type",
        Claim.ORDERED: "is within a bound",
        Claim.CONTAINS: "lacks something" if new.negated else "contains something",
        AMONG: "is one of several values",
    }.get(new.claim, "passes a looser check")
    return Difference(
        WEAKENED,
        f"checked {what}, and now only that {pronoun} {loose}",
        is_plain=new.claim not in (Claim.CONTAINS, Claim.CALLED),
    )


def _calls(value: Expression, function: str) -> bool:
    return any(each.called == function for each in value.inside)


def _descends(child: str, parent: str, is_subclass: Callable[[str, str], bool | None]) -> bool | None:
    known = [getattr(builtins, each, None) for each in (child, parent)]
    if isinstance(known[0], type):
        return isinstance(known[1], type) and issubclass(known[0], known[1])
    return is_subclass(child, parent)


def leaves_of(whole: Expectation) -> Sequence[Expectation]:
    """It and all its parts, down to the single values."""
    return [whole, *[leaf for each in parts_of(whole) for leaf in leaves_of(each)]]
