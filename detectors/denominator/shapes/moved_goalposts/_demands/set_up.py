"""Tests that expect what they did, and ask less because of how they are set up."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from denominator.api import Claim, Kind
from denominator.shapes.moved_goalposts._demands.demands import Demands
from denominator.shapes.moved_goalposts._demands.differences import (
    INPUT,
    WEAKENED,
    Difference,
    LostDemand,
    runs_instead,
)
from denominator.shapes.moved_goalposts._demands.likeness import has_other_values
from denominator.shapes.moved_goalposts._demands.sides import MOST_CANDIDATES, MOST_PARTS, BothSides
from denominator.shapes.moved_goalposts._demands.terms import ITEM, Expression, shown


class SetUpLosses:
    def __init__(self, sides: BothSides) -> None:
        self._sides = sides

    def changed_input(self, old: Demands, new: Demands | None) -> Iterator[LostDemand]:
        """A call to the project that the test makes with other values, while it expects the same."""
        if not (new and old.expectations):
            return
        gone = (each for each in dict.fromkeys(old.steps) if each.kind == Kind.CALL and each not in self._steps)
        known = set(old.steps)
        fresh = [each for each in dict.fromkeys(new.steps) if each not in known][:MOST_CANDIDATES]
        for was in islice((it for it in gone if any(each.home for each in it.parts[0].inside)), MOST_PARTS):
            if now := next((each for each in fresh if has_other_values(was, each)), None):
                how = runs_instead(was, now)
                yield LostDemand(old.expectations[0], Difference(INPUT, how))
                return

    def shared_error(self, old: Demands) -> LostDemand | None:
        """A call that had to raise an error, which another call in the same block may now raise for it."""
        for demand in old.expectations if self._rivals else ():
            call = demand.actual
            if demand.claim != Claim.RAISES or demand.negated or demand.guard or _has_rival(call, old):
                continue
            # A call that the test made before, and that had to succeed, is only set-up.
            others = self._rivals.get(call, frozenset()) - {call} - (set(old.calls) - old.caught)
            alike = self._sides.demanded.by_gist.get(demand.gist, ())
            holders = (test for test in self._sides.new if any(each in test.expectations for each in alike))
            if others and all(_has_rival(call, test) for test in holders):
                how = f"no longer needs an error of `{shown(call)}`, if `{min(map(shown, others))}` raises one"
                return LostDemand(demand, Difference(WEAKENED, how))
        return None

    def lost_row(self, old: Demands, new: Demands | None, path: str) -> LostDemand | None:
        """A test went into a new table, and no row sets it up with the numbers that it had."""
        if new or not any(each.is_exact and _numbers(each.expected) for each in old.expectations):
            return None
        tables = {each.outline.line for each in self._sides.suite.new_tables if each.path == path}
        asked = {each.actual for each in old.expectations}
        folded = (test for test in self._sides.new if test.path == path and test.definition.line in tables)
        steps = [step for test in folded if asked & {it.actual for it in test.expectations} for step in test.steps]
        for was in old.steps[:MOST_PARTS]:
            is_gone = was not in self._steps and any(each.home for each in was.inside)
            rows = [each for each in steps[:MOST_CANDIDATES] if is_gone and has_other_values(was, each)]
            is_read = all(it.names <= was.names and all(part.kind != ITEM for part in it.inside) for it in rows)
            if rows and is_read and not any(_numbers(was) <= _numbers(each) for each in steps):
                return LostDemand(old.expectations[0], Difference(INPUT, runs_instead(was, rows[-1])))
        return None

    @cached_property
    def _rivals(self) -> dict[Expression, frozenset[Expression]]:
        return {call: calls for test in self._sides.new for calls in test.rivals for call in calls}

    @cached_property
    def _steps(self) -> set[Expression]:
        return {each for test in self._sides.new for each in test.steps}


def _has_rival(call: Expression, test: Demands) -> bool:
    return any(call in each for each in test.rivals)


def _numbers(value: Expression) -> set[Expression]:
    return {each for each in value.inside if each.kind == Kind.NUMBER}
