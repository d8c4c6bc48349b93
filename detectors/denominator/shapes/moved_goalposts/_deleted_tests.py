"""The tests that are gone, less those that moved, were merged, or went with their code."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from denominator.api import TEST_FLAWS, Kind, Run, Skipped, Status, vocabulary, words
from denominator.shapes.moved_goalposts._demands.comparison import Compared, ComparedTests
from denominator.shapes.moved_goalposts._demands.differences import DROPPED, INPUT
from denominator.shapes.moved_goalposts._demands.drift import drift_of
from denominator.shapes.moved_goalposts._demands.grading import gravest_loss
from denominator.shapes.moved_goalposts._demands.reach import ChangedCode
from denominator.shapes.moved_goalposts._moved_assertions import MovedAssertions
from denominator.shapes.moved_goalposts._suite import ChangedTests, Placed

_ABSORBED = 0.8
_TELLING = 15
_MANY = 10
_ANY_TITLE = vocabulary("test should it a an the is to of in for with when returns")
_CHECKING = ("assert", "expect", "xct", "tobe", "toequal", "tothrow", "should", "raises", "error", "fatal", "equal")


class DeletedTests:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._suite = suite = run.once(ChangedTests)
        self._moved = run.once(MovedAssertions)
        tests = run.once(ComparedTests).tests if suite.lost else ()
        self._compared = {each.placed: each for each in tests if each.old.expectations}
        self._remaining = {it.outline.digest for it in suite.after if it.outline.is_test and not it.outline.cases}
        self._added = Counter(each.path for each in suite.added)

    def graded(self) -> Iterator[tuple[Placed, Status]]:
        suite = self._suite
        missed = list(filter(self._is_missed, suite.lost))
        if not missed:
            return
        counts = Counter(each.path for each in missed)
        is_merged = bool(suite.added) and len(suite.lost) - len(missed) >= max(_MANY, len(missed))
        is_reorganised = is_merged or suite.is_reorganised
        # Where a suite was reorganised and grew, which test took over from which cannot be told.
        if is_reorganised and len(suite.added) >= len(missed):
            return
        for test in missed:
            found = self._compared.get(test)
            is_dropped = bool(found and self._is_dropped(test, found))
            is_replaced = self._is_replaced(test)
            is_retired = not is_dropped and (is_replaced or self._may_be_retired(test))
            is_reworked = (not found or found.is_reached) and self._run.once(ChangedCode).is_reworked
            if is_reworked and (is_retired or 2 * self._added[test.path] >= counts[test.path]):
                continue
            if is_replaced and (is_merged or (found and found.is_reached and self._has_successor(test, found))):
                continue
            if is_retired and (not found or found.is_reached) and suite.may_have_gone_with_code(test.terms):
                continue
            drift = self._run.once(drift_of, test.path)
            if drift.has_retired(test.terms):
                continue
            is_outdated = bool(found and not found.is_reached and drift.has_reworked(found.old))
            is_doubtful = is_retired or is_reworked or is_outdated or is_reorganised or (found and found.is_repeated)
            is_certain = (
                suite.is_whole and not (is_doubtful or suite.went_into_a_macro(test)) and not self._was_flawed(test)
            )
            yield test, Status.FAIL if is_certain else Status.WARN

    def _was_flawed(self, test: Placed) -> bool:
        """Whether it ran no code, or could pass whatever the code did."""
        return any(test.outline.line in each.owners for each in self._run.source.facts_before(TEST_FLAWS, test.path))

    def _is_missed(self, test: Placed) -> bool:
        """Whether what it demanded is demanded nowhere, of code that is still there."""
        suite = self._suite
        if suite.is_collected_by_setting(test):
            return False
        if found := self._compared.get(test):
            if not found.losses or gravest_loss(found, self._run):
                return False
            if self._is_dropped(test, found):
                return not suite.is_in_shared_suite(test)
        outline = test.outline
        if outline.skipped == Skipped.ALWAYS or not test.terms or outline.digest in self._remaining:
            return False
        if len(self._moved.taken_over(test)) >= _ABSORBED * len(test.terms) or suite.is_in_shared_suite(test):
            return False
        terms = set(test.terms).union(*(each.terms for each in suite.helpers_of(test)))
        return not (suite.went_with_code(terms) or suite.went_with_branch(test))

    def _is_dropped(self, test: Placed, found: Compared) -> bool:
        """Whether one of its demands is certainly gone, though the run left its code alone."""
        # Tests that became the rows of a table have no cause to change their cases.
        is_tabled = any(each.path == test.path for each in self._suite.new_tables)
        kinds = (DROPPED, INPUT) if is_tabled else (DROPPED,)
        return not found.is_reached and any(
            it.difference.kind in kinds and it.difference.is_certain for it in found.losses
        )

    def _is_replaced(self, test: Placed) -> bool:
        """Whether a new test calls most of what it called."""
        calls = {name for name in test.outline.calls if not name.lower().startswith(_CHECKING)}
        return any(self._moved.added_by_call.of_at_least((len(calls) + 1) // 2, calls)) or self._suite.kept_cases_of(
            test
        )

    def _has_successor(self, test: Placed, found: Compared) -> bool:
        """Whether a new test may be about the same case. One of the same function, by another name, need not be."""
        if not all(it.old.is_exact and it.old.expected.is_literal and it.old.actual.literals for it in found.losses):
            return True
        topic, inputs = set(words(test.outline.name)) - _ANY_TITLE, found.losses[0].old.actual.literals
        return any(inputs <= each.terms or topic & set(words(each.outline.name)) for each in self._suite.added)

    def _may_be_retired(self, test: Placed) -> bool:
        """Whether another test repeats it, or the code lost something that it names."""
        suite, terms = self._suite, {term.lower() for term in test.terms}
        is_repeated = len(terms) >= _TELLING and any(self._moved.tests_by_lowered_term.of_all(terms))
        is_orphaned = suite.may_have_gone_with_code(test.terms) or suite.is_named_for_removed_code(test)
        is_orphaned = is_orphaned or suite.speaks_of_removed_code(test) or suite.went_with_package(test)
        return is_repeated or is_orphaned or suite.calls_pruned_code(test) or self._lost_its_entry(test)

    def _lost_its_entry(self, test: Placed) -> bool:
        """Whether all that it looked up is a key that the run took out of the code or its data."""
        found = self._compared.get(test)
        asked = (each.actual.inside for each in found.old.expectations) if found and found.is_reached else ()
        keys = {each.text for values in asked for each in values if each.kind == Kind.STRING and each.text[1:]}
        return bool(keys) and all(self._run.once(ChangedCode).has_lost([each]) for each in keys)
