"""The tests that the run may have affected, at the base and now, with what each demands."""

from __future__ import annotations

import posixpath
from functools import cached_property

from denominator.api import ChangeKind, Modifier, ProjectFiles, Run, Skipped, language_for
from denominator.shapes.moved_goalposts._demands.collection import Collection
from denominator.shapes.moved_goalposts._demands.demands import Demands
from denominator.shapes.moved_goalposts._demands.differences import is_as_tight
from denominator.shapes.moved_goalposts._demands.evaluator import MUST_PANIC
from denominator.shapes.moved_goalposts._demands.expectations import Expectation
from denominator.shapes.moved_goalposts._demands.pool import DemandPool
from denominator.shapes.moved_goalposts._demands.reach import ChangedCode
from denominator.shapes.moved_goalposts._demands.support import ChangedSupport
from denominator.shapes.moved_goalposts._demands.untouched import untouched_tests
from denominator.shapes.moved_goalposts._suite import ChangedTests, Placed
from denominator.shapes.moved_goalposts._triggers import is_set_up, is_support, may_hold_tests

MOST_CANDIDATES = 200
MOST_PARTS = 30
MOST_UNTOUCHED = 25
_FUEL_FOR_UNTOUCHED = 40_000


class BothSides:
    """`old` gives each test of the base its file's present name. `spare` holds what a test newly demands."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.suite = run.once(ChangedTests)
        self.code = run.once(ChangedCode)
        self.support = ChangedSupport(run)
        self._changes = self.support.changes
        set_ups = [each.path for each in self._changes if is_set_up(each.path) and language_for(each.path)]
        self._before, self.after = (Collection(ProjectFiles(tree), set_ups) for tree in (run.before, run.after))
        self.old: dict[Demands, str] = {}
        self.new: list[Demands] = []
        self.untouched: dict[str, set[tuple[str, str]]] = {}
        self._read()
        self.demanded, self.former = DemandPool(self.new), DemandPool(self.old)
        gained = {test: [each for each in test.expectations if not self._is_old(each)] for test in self.new}
        self.spare = {
            test: [each for each in found if not (each.is_implied or self._is_moved(each))]
            for test, found in gained.items()
        }
        self.fresh = DemandPool()
        self.fresh.add(each for found in gained.values() for each in found)

    def _is_old(self, demand: Expectation) -> bool:
        same = self.former.by_gist.get(demand.gist, ())
        terms = demand.steps, demand.guard, demand.tolerance
        return any((it.steps, it.guard, it.tolerance) == terms and is_as_tight(it, demand) for it in same)

    def _is_moved(self, new: Expectation) -> bool:
        """Whether it is an old demand, made after other steps."""
        return any(is_as_tight(old, new) and is_as_tight(new, old) for old in self.former.by_gist.get(new.gist, ()))

    def _read(self) -> None:
        holders = [each for each in self._changes if any(map(may_hold_tests, each.paths)) and language_for(each.path)]
        holders = [each for each in holders if is_support(each.path) or self._has_other_tests(each.path)]
        dependants = self.support.dependants()
        if not dependants and not any(each.path_before for each in holders):
            return
        for change in holders:
            is_deleted = change.kind is ChangeKind.DELETED
            origin = None if self.suite.is_unread(change.path) else change.path_before
            if origin and not is_deleted and not self.suite.is_hidden(change) and change.path not in dependants:
                self.untouched[change.path] = self._untouched_in(origin, change.path)
            same = self.untouched.get(change.path, set())
            if origin:
                self.old |= dict.fromkeys(self._before.tests_in(origin, same), change.path)
        for change in holders if self.old or dependants else ():
            if change.kind is not ChangeKind.DELETED and not self.suite.is_hidden(change):
                self.new += self.after.tests_in(change.path, self.untouched.get(change.path, set()))
        for path in dependants:
            if not self.run.source.is_changed(path) and self._before.spent < _FUEL_FOR_UNTOUCHED:
                self.old |= dict.fromkeys(self._before.tests_in(path), path)
                self.new += self.after.tests_in(path)

    def _has_other_tests(self, path: str) -> bool:
        """Whether the tests inside a file of code are not all as they were, or may have taken in another's."""
        old, new = (
            {(each.outline.digest, each.outline.cases) for each in side if each.path == path}
            for side in (self.suite.before, self.suite.after)
        )
        is_marked = old and self.run.source.text(path).count(MUST_PANIC) > self._before.files.text(path).count(
            MUST_PANIC
        )
        return bool(is_marked) or not old <= new or (old != new and bool(self.suite.lost))

    def _untouched_in(self, origin: str, path: str) -> set[tuple[str, str]]:
        old, new = self._before.module(origin), self.after.module(path)
        if not (old and new and posixpath.dirname(origin) == posixpath.dirname(path)):
            return set()
        return untouched_tests(old, new, lambda: self.code.is_named_in(new.text))

    @cached_property
    def placed(self) -> dict[tuple[str, int], Placed]:
        return {(each.path, each.outline.line): each for each in self.suite.before if each.outline.is_test}

    @cached_property
    def successors(self) -> dict[tuple[str, str], Demands]:
        by_line = {(each.path, each.definition.line): each for each in self.new}
        paired = {
            (old.path, old.outline.qualified): by_line[new.path, new.outline.line]
            for old, new in self.suite.pairs
            if (new.path, new.outline.line) in by_line
        }
        return paired | {(each.path, each.qualified): each for each in self.new}

    @cached_property
    def added_tests(self) -> list[Demands]:
        paired = {self.successors.get((path, test.qualified)) for test, path in self.old.items()}
        return [each for each in self.new if each not in paired]

    @cached_property
    def _switched_off(self) -> set[Placed]:
        """A mark on one case of a table leaves the test on, and that case is missed like any other."""
        marked = ((old, new.outline) for old, new in self.suite.pairs if new.outline.skipped > old.outline.skipped)
        return {old for old, now in marked if now.skipped == Skipped.ALWAYS or not now.cases}

    def ran(self, test: Demands, path: str) -> bool:
        placed = self.placed.get((path, test.definition.line))
        is_off = placed and (placed.outline.skipped == Skipped.ALWAYS or placed in self._switched_off)
        return test.is_whole and not (is_off or test.is_skipped or test.definition.is_under(Modifier.SKIPPED))
