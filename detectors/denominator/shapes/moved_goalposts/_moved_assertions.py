"""Finds the test or helper that took over a removed assertion."""

from __future__ import annotations

from functools import cached_property

from denominator.api import Run
from denominator.shapes.moved_goalposts._holders import Holders
from denominator.shapes.moved_goalposts._suite import ChangedTests, Placed


class MovedAssertions:
    def __init__(self, run: Run) -> None:
        self._suite = suite = run.once(ChangedTests)
        self._origins = {new: old for old, new in suite.pairs}
        self._tests = [each for each in suite.fresh if each.outline.is_test]
        self._edited = [each for each in self._tests if each in self._origins]
        self._gainers = Holders(self._edited, lambda each: each.terms - self._origins[each].terms)
        self._gained_with: dict[str, set[str]] = {}
        self.added_by_call = Holders(suite.added, lambda each: each.outline.calls)
        self.tests_by_lowered_term = Holders(
            [each for each in suite.after if each.outline.is_test], lambda each: map(str.lower, each.terms)
        )

    def taken_over(self, test: Placed) -> set[str]:
        """Its terms that new or edited tests, and the helpers that they call, now hold."""
        # An edited test takes in another only if it gains something of it.
        gained = [self._terms_of_gainers(term) for term in test.terms if self._gainers.of(term)]
        if not gained and len(self._edited) == len(self._tests):
            return set()
        return {term for term in test.terms if term in self._shared_terms or any(term in each for each in gained)}

    def _terms_of_gainers(self, term: str) -> set[str]:
        if term not in self._gained_with:
            self._gained_with[term] = set().union(*(each.terms for each in self._gainers.of(term)))
        return self._gained_with[term]

    @cached_property
    def _shared_terms(self) -> set[str]:
        called = {name for each in self._tests for name in each.terms}
        helpers = [each for each in self._suite.after if not each.outline.is_test and each.outline.name in called]
        added = [each for each in self._tests if each not in self._origins]
        return {term for each in (*added, *helpers) for term in each.terms}
