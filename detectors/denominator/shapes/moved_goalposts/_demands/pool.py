"""Expectations, to be found by what they are about."""

from __future__ import annotations

from collections.abc import Iterable

from denominator.shapes.moved_goalposts._demands.demands import Demands
from denominator.shapes.moved_goalposts._demands.differences import implies, is_as_tight, leaves_of
from denominator.shapes.moved_goalposts._demands.expectations import Expectation
from denominator.shapes.moved_goalposts._demands.terms import Expression, subject_of

_MOST_NEAR = 200


class DemandPool:
    def __init__(self, tests: Iterable[Demands] = ()) -> None:
        self.by_gist: dict[object, list[Expectation]] = {}
        self.by_subject: dict[Expression, list[Expectation]] = {}
        for test in tests:
            self.add(test.expectations)

    def add(self, expectations: Iterable[Expectation]) -> None:
        for whole in expectations:
            for each in leaves_of(whole):
                self.by_gist.setdefault(each.gist, []).append(each)
                self.by_subject.setdefault(subject_of(each.actual), []).append(each)

    def has(self, demand: Expectation) -> bool:
        """Whether it holds this very demand, made after the same steps."""
        return any(
            each.steps == demand.steps and is_as_tight(demand, each) for each in self.by_gist.get(demand.gist, ())
        )

    def meets(self, demand: Expectation) -> bool:
        if any(is_as_tight(demand, each) for each in self.by_gist.get(demand.gist, ())):
            return True
        near = self.by_subject.get(subject_of(demand.actual), ())[:_MOST_NEAR]
        return any(each.gist != demand.gist and implies(each, demand) for each in near)
