"""Whether a test that the run left alone still makes a lost demand."""

from __future__ import annotations

from itertools import islice

from denominator.api import Claim, Modifier, language_for
from denominator.shapes.moved_goalposts._demands.demands import Demands
from denominator.shapes.moved_goalposts._demands.expectations import Expectation
from denominator.shapes.moved_goalposts._demands.likeness import project_calls
from denominator.shapes.moved_goalposts._demands.sides import MOST_UNTOUCHED, BothSides
from denominator.shapes.moved_goalposts._demands.terms import RAISED, subject_of

_MOST_TWINS = 8
_TELLING_MESSAGE = 40


class Elsewhere:
    def __init__(self, sides: BothSides) -> None:
        self._sides = sides
        self._searched: set[str] = set()

    def has_twin(self, demand: Expectation) -> bool:
        """Whether a test that the run left alone demands the same."""
        source, subject = self._sides.run.source, subject_of(demand.actual).called
        spelt = demand.actual.literals | demand.expected.literals
        paths = filter(language_for, source.references.files_with(subject, tests=True)) if subject else ()
        unread = (each for each in paths if self._sides.untouched.get(each) or not source.is_changed(each))
        for path in islice(unread, MOST_UNTOUCHED):
            is_wanted = path not in self._searched and len(self._searched) < _MOST_TWINS
            if is_wanted and all(map(source.text(path).__contains__, spelt)):
                self._searched.add(path)
                for test in self._sides.after.tests_in(path):
                    self._sides.demanded.add(() if test.definition.is_under(Modifier.SKIPPED) else test.expectations)
        return self._sides.demanded.has(demand)

    def repeats(self, old: Demands) -> bool:
        """Whether all it expects is an error with a long message, which an untouched file expects of the same code."""
        said = [each for each in old.expectations if each.claim != Claim.RAISES]
        if len(said) != 1 or len(said[0].expected.text) < _TELLING_MESSAGE:
            return False
        source, demand = self._sides.run.source, said[0]
        called = (
            project_calls(demand.actual.inside) if any(each.kind == RAISED for each in demand.actual.inside) else set()
        )
        paths = source.references.files_with(min(called), tests=True) if called else ()
        untouched = (path for path in paths if language_for(path) and not source.is_changed(path))
        return any(
            (each.claim, each.negated, each.expected) == (demand.claim, demand.negated, demand.expected)
            and project_calls(each.actual.inside) >= called
            for path in islice(untouched, _MOST_TWINS)
            for test in self._sides.after.tests_in(path)
            if not (test.is_skipped or test.definition.is_under(Modifier.SKIPPED))
            for each in test.expectations
        )
