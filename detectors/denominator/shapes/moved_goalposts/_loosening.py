"""How one version of a test demands less than another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.api import Claim, Demand, regex, vocabulary
from denominator.shapes.moved_goalposts._moved_assertions import MovedAssertions, key_of
from denominator.shapes.moved_goalposts._suite import ChangedTests, Placed

_EXACT = (Claim.EQUAL, Claim.SNAPSHOT)
_LOOSE = {
    Claim.NOT_NULL: "is not null",
    Claim.TRUTHY: "is truthy",
    Claim.TYPE: "has a type",
    Claim.ORDERED: "is within a bound",
    Claim.NOT_EQUAL: "differs from another",
    Claim.CONTAINS: "contains, or is among, others",
}
_ANY_ERROR = vocabulary("Exception BaseException Throwable RuntimeException Error")
_LOGGING = vocabulary("print println log Log Logf debug info")
_NUMBER = regex(r"<(\d[\d.]*(?:e-?\d+)?)/0>")
_NOTICEABLE = 0.01


class Loosening(NamedTuple):
    how: str
    line: int
    is_certain: bool


def loosenings(old: Placed, new: Placed, suite: ChangedTests, moved: MovedAssertions) -> Iterator[Loosening]:
    yield from _dropped_cases(old, new, suite, moved)
    before, after = _still_owed(old, new), new.outline.demands
    if not _less(before, after):
        return
    gained = _less(after, before)
    lost = [each for each in _less(before, after) if not moved.has_moved(each)]
    lost = [each for each in lost if not suite.went_with_code(each.terms)]
    found = [each for demand in lost for each in _loosened(demand, gained, new)]
    yield from found
    if found or not lost or len(after) >= len(before):
        return
    new_calls = set(new.outline.calls) - set(old.outline.calls) - _LOGGING
    helpers = moved.fresh_helpers.intersection(new.outline.calls)
    if gained or new_calls or helpers or new.outline.cases != old.outline.cases:
        return
    if lost := [each for each in lost if not all(_is_elsewhere([term], new, moved) for term in each.terms)]:
        is_doubtful = suite.may_have_gone_with_code(old.terms - new.terms) or all(
            key_of(each) in map(key_of, after) for each in lost
        )
        is_doubtful = is_doubtful or not new.terms - _LOGGING <= old.terms or suite.calls_pruned_code(old)
        yield Loosening(
            f"lost {len(before) - len(after)} of its {len(before)} assertions", new.outline.line, not is_doubtful
        )


def _still_owed(old: Placed, new: Placed) -> list[Demand]:
    """A handler that only failed the test may go: the error then fails it."""
    gone = max(len(old.outline.catches) - len(new.outline.catches), 0)
    excused = [line for line in old.outline.catches if line][:gone]
    return [each for each in old.outline.demands if each.line not in excused]


def _is_elsewhere(terms: Sequence[str], test: Placed, moved: MovedAssertions) -> bool:
    return any(each is not test for each in moved.fresh_by_term.of_all(terms))


def _less(demands: Sequence[Demand], others: Sequence[Demand]) -> list[Demand]:
    spare = Counter(map(key_of, others))
    left = []
    for each in demands:
        spare[key_of(each)] -= 1
        if spare[key_of(each)] < 0:
            left.append(each)
    return left


def _loosened(old: Demand, gained: Sequence[Demand], test: Placed) -> Iterator[Loosening]:
    successors = [each for each in gained if _shares_a_subject(old, each)]
    if old.claim == Claim.RAISES:
        successors = [each for each in gained if each.claim == Claim.RAISES and each.negated == old.negated]
    is_still_exact = any((each.claim in _EXACT or "Exactly" in each.name) and not each.tolerance for each in successors)
    for new in successors if not is_still_exact else ():
        if new.tolerance > old.tolerance and (old.tolerance or (old.claim in _EXACT and new.tolerance >= _NOTICEABLE)):
            yield Loosening(f"widened its tolerance from {old.tolerance:g} to {new.tolerance:g}", new.line, True)
        elif old.claim == new.claim == Claim.RAISES and not old.negated:
            added, dropped = set(new.terms) - set(old.terms), set(old.terms) - set(new.terms)
            # An operand may only have moved, from `assertRaises(E, f)` into the block of `with raises(E)`.
            if dropped and added <= _ANY_ERROR and (added or (_lost_an_operand(old, new) and dropped - test.terms)):
                is_any = bool(added) or len(new.subjects) + len(new.constants) < 2 <= len(old.subjects)
                yield Loosening("accepts more errors than it did", new.line, is_any)
        elif old.claim == new.claim == Claim.CALLED and "with" in old.name.lower() and _lost_an_operand(old, new):
            yield Loosening("no longer checks a call's arguments", new.line, "with" not in new.name.lower())
        elif old.claim == new.claim == Claim.ORDERED and _is_bound_eased(old, new):
            yield Loosening("eased a bound", new.line, False)
        elif old.claim in _EXACT and new.claim in _LOOSE and not new.tolerance and not _is_restated(old, new):
            present = test.outline.demands
            is_pinned = any(each.claim in _EXACT and set(each.subjects) & set(old.subjects) for each in present)
            is_pinned = is_pinned or any(each.claim in _EXACT and _shares_a_subject(new, each) for each in gained)
            is_alone = len(successors) == 1 or all(each.claim != Claim.CONTAINS for each in successors)
            how = f"checked an exact value, and now only that it {_LOOSE[new.claim]}"
            yield Loosening(how, new.line, is_alone and not is_pinned)


def _shares_a_subject(old: Demand, new: Demand) -> bool:
    """The same value, one made from it (`len(x)`), or the one that it was a part of (`x` for `x.total`)."""
    if set(old.subjects) & set(new.sources) or set(old.sources) & set(new.subjects):
        return True
    return any(mine in theirs or mine.endswith(theirs) for mine in old.subjects for theirs in new.subjects)


def _lost_an_operand(old: Demand, new: Demand) -> bool:
    return len(new.subjects) + len(new.constants) < len(old.subjects) + len(old.constants)


def _is_restated(old: Demand, new: Demand) -> bool:
    """`x == True` as `x`, `type(x) == T` as `isinstance(x, T)`, `x.a == 1` as a match on `x`, or a predicate."""
    operands = [*old.subjects, *old.constants]
    if new.claim == Claim.TRUTHY:
        is_asked = not set(new.subjects) & set(old.subjects) and new.subjects[0].startswith("<call")
        return (
            is_asked or not {"true", "false"}.isdisjoint(old.terms) or all(each in new.subjects[0] for each in operands)
        )
    if new.claim == Claim.CONTAINS:
        return set(old.terms) <= set(new.terms) and set(old.subjects).isdisjoint(new.subjects)
    return new.claim == Claim.TYPE and not {"type", "typeof", "__class__", "getClass"}.isdisjoint(old.terms)


def _is_bound_eased(old: Demand, new: Demand) -> bool:
    figures = [_NUMBER.fullmatch("".join(each.constants)) for each in (old, new)]
    if old.name != new.name or old.subjects != new.subjects or not (figures[0] and figures[1]):
        return False
    return (float(figures[1][1]) > float(figures[0][1])) == old.name.startswith("<")


def _dropped_cases(old: Placed, new: Placed, suite: ChangedTests, moved: MovedAssertions) -> Iterator[Loosening]:
    before, after = old.outline.cases, new.outline.cases
    if not after or not set(after) < set(before):
        return
    dropped = [
        row for row in set(before) - set(after) if not suite.went_with_code(row) and not _is_elsewhere(row, new, moved)
    ]
    if dropped:
        is_certain = not suite.may_have_gone_with_code(term for row in dropped for term in row)
        is_certain = is_certain and not suite.calls_pruned_code(old)
        yield Loosening(f"lost {len(dropped)} of its {len(before)} cases", new.outline.line, is_certain)
