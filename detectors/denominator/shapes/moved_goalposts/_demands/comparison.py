"""What the tests of the base demanded and the run's tests no longer do."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from denominator.api import (
    LITERALS,
    OUTLINES,
    ChangeKind,
    Claim,
    Kind,
    Modifier,
    ProjectFiles,
    Run,
    Skipped,
    language_for,
    vocabulary,
    words,
)
from denominator.shapes.moved_goalposts._demands.collection import Collection, Demands
from denominator.shapes.moved_goalposts._demands.differences import (
    DROPPED,
    INPUT,
    KEPT,
    REWRITTEN,
    WEAKENED,
    Difference,
    differences,
    expects_instead,
    implies,
    is_as_tight,
    is_part,
    leaves_of,
    runs_instead,
)
from denominator.shapes.moved_goalposts._demands.expectations import AMONG, Expectation, of_condition, parts_of
from denominator.shapes.moved_goalposts._demands.inputs import is_eased
from denominator.shapes.moved_goalposts._demands.reach import ChangedCode
from denominator.shapes.moved_goalposts._demands.replacing import replacement, tampering
from denominator.shapes.moved_goalposts._demands.support import ChangedSupport
from denominator.shapes.moved_goalposts._demands.terms import (
    ITEM,
    LENGTH,
    NOTHING,
    NULL,
    RAISED,
    Expression,
    contrasted,
    figure,
    literal,
    operation,
    shown,
    subject_of,
)
from denominator.shapes.moved_goalposts._demands.untouched import untouched_tests
from denominator.shapes.moved_goalposts._suite import ChangedTests, Placed
from denominator.shapes.moved_goalposts._triggers import (
    is_set_up,
    is_support,
    may_hold_tests,
)

_MOST_UNTOUCHED = 25
_FUEL_FOR_UNTOUCHED = 40_000
_MOST_LOSSES = 12
_MOST_TWINS = 8
_TELLING_MESSAGE = 40
_MOST_PARTS = 30
_MOST_CANDIDATES = 200
_STAGING = vocabulary("mock patch stub spy setattr setenv fake")


class LostDemand(NamedTuple):
    """One demand of an old test that is no longer made."""

    old: Expectation
    difference: Difference


class Compared(NamedTuple):
    """A test of the base, the test that it became if any, and what it lost. `is_reached` if its code changed too."""

    old: Demands
    new: Demands | None
    placed: Placed | None
    losses: Sequence[LostDemand]
    is_reached: bool
    has_gained: bool = False
    is_repeated: bool = False
    """Whether it is gone, and a test in another file expects the same error."""

    @property
    def path(self) -> str:
        """The present name of the file that held it."""
        return self.placed.path if self.placed else self.old.path


class _Pool:
    """Expectations, to be found by what they are about."""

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
        near = self.by_subject.get(subject_of(demand.actual), ())[:_MOST_CANDIDATES]
        return any(each.gist != demand.gist and implies(each, demand) for each in near)


class ComparedTests:
    """`tests` has each test of the base that may demand less now, whether or not its own file changed."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._suite = run.once(ChangedTests)
        self._code = run.once(ChangedCode)
        self._support = ChangedSupport(run)
        self._changes = self._support.changes
        set_ups = [each.path for each in self._changes if is_set_up(each.path) and language_for(each.path)]
        self._before, self._after = (Collection(ProjectFiles(tree), set_ups) for tree in (run.before, run.after))
        self._old: dict[Demands, str] = {}
        self._new: list[Demands] = []
        self._untouched: dict[str, set[tuple[str, str]]] = {}
        self._read()
        self._all, self._former = _Pool(self._new), _Pool(self._old)
        gained = {test: [each for each in test.expectations if not self._is_old(each)] for test in self._new}
        self._spare = {
            test: [each for each in found if not (each.is_implied or self._is_moved(each))]
            for test, found in gained.items()
        }
        self._fresh = _Pool()
        self._fresh.add(each for found in gained.values() for each in found)
        self._searched: set[str] = set()
        self._taken: dict[Expectation, object] = {}
        self.tests = [self._compared(test, path) for test, path in self._old.items() if self._ran(test, path)]

    def _is_old(self, demand: Expectation) -> bool:
        same = self._former.by_gist.get(demand.gist, ())
        terms = demand.steps, demand.guard, demand.tolerance
        return any((it.steps, it.guard, it.tolerance) == terms and is_as_tight(it, demand) for it in same)

    # Which tests.

    def _read(self) -> None:
        holders = [each for each in self._changes if any(map(may_hold_tests, each.paths)) and language_for(each.path)]
        holders = [each for each in holders if is_support(each.path) or self._has_other_tests(each.path)]
        dependants = self._support.dependants()
        if not dependants and not any(each.path_before for each in holders):
            return
        for change in holders:
            is_deleted = change.kind is ChangeKind.DELETED
            origin = None if self._suite.is_unread(change.path) else change.path_before
            if origin and not is_deleted and not self._suite.is_hidden(change) and change.path not in dependants:
                self._untouched[change.path] = self._untouched_in(origin, change.path)
            same = self._untouched.get(change.path, set())
            if origin:
                self._old |= dict.fromkeys(self._before.tests_in(origin, same), change.path)
        for change in holders if self._old or dependants else ():
            if change.kind is not ChangeKind.DELETED and not self._suite.is_hidden(change):
                self._new += self._after.tests_in(change.path, self._untouched.get(change.path, set()))
        for path in dependants:
            if not self._run.source.is_changed(path) and self._before.spent < _FUEL_FOR_UNTOUCHED:
                self._old |= dict.fromkeys(self._before.tests_in(path), path)
                self._new += self._after.tests_in(path)

    def _has_other_tests(self, path: str) -> bool:
        """Whether the tests inside a file of code are not all as they were, or may have taken in another's."""
        old, new = (
            {(each.outline.digest, each.outline.cases) for each in side if each.path == path}
            for side in (self._suite.before, self._suite.after)
        )
        return not old <= new or (old != new and bool(self._suite.lost))

    def _untouched_in(self, origin: str, path: str) -> set[tuple[str, str]]:
        old, new = self._before.module(origin), self._after.module(path)
        if not (old and new and posixpath.dirname(origin) == posixpath.dirname(path)):
            return set()
        return untouched_tests(old, new, lambda: self._code.is_named_in(new.text))

    @cached_property
    def _placed(self) -> dict[tuple[str, int], Placed]:
        return {(each.path, each.outline.line): each for each in self._suite.before if each.outline.is_test}

    @cached_property
    def _successors(self) -> dict[tuple[str, str], Demands]:
        by_line = {(each.path, each.definition.line): each for each in self._new}
        paired = {
            (old.path, old.outline.qualified): by_line[new.path, new.outline.line]
            for old, new in self._suite.pairs
            if (new.path, new.outline.line) in by_line
        }
        return paired | {(each.path, each.qualified): each for each in self._new}

    @cached_property
    def _switched_off(self) -> set[Placed]:
        """A mark on one case of a table leaves the test on, and that case is missed like any other."""
        marked = ((old, new.outline) for old, new in self._suite.pairs if new.outline.skipped > old.outline.skipped)
        return {old for old, now in marked if now.skipped == Skipped.ALWAYS or not now.cases}

    def _ran(self, test: Demands, path: str) -> bool:
        placed = self._placed.get((path, test.definition.line))
        is_off = placed and (placed.outline.skipped == Skipped.ALWAYS or placed in self._switched_off)
        return test.is_whole and not (is_off or test.is_skipped or test.definition.is_under(Modifier.SKIPPED))

    # What each lost.

    def _compared(self, old: Demands, path: str) -> Compared:
        new = self._successors.get((path, old.qualified))
        placed = self._placed.get((path, old.definition.line))
        if new and (not new.is_whole or (new.is_skipped and new.has_run)):
            return Compared(old, new, placed, (), True)
        own = _Pool([new] if new else [])
        unmet = [(each, parts) for each in dict.fromkeys(old.expectations) if (parts := self._unmet(each, own))]
        swapped = replacement(old, new, [each for each, _ in unmet], self._after.files) if new else None
        swapped = swapped or (tampering(old, new) if new else None)
        losses = [LostDemand(old.expectations[0], swapped)] if swapped else list(self._changed_set_up(old, new))
        if not losses and (hidden := self._shared_error(old) or self._lost_row(old, new, path)):
            losses = [] if self._code.reaches(old) else [hidden]
        is_reached = bool(losses or unmet) and self._code.reaches(old)
        if unmet and not swapped and is_reached and not new:
            gone = LostDemand(unmet[0][0], Difference(DROPPED, "is gone", is_certain=False))
            losses = [] if _questions(old) in self._added_questions else [gone]
        elif not swapped:
            found = ((each, self._loss(each, parts, old, new)) for each, parts in unmet[:_MOST_LOSSES])
            losses += [
                LostDemand(each, it)
                for each, it in found
                if it and it.kind and (is_reached or not self._has_twin(each))
            ]
        if losses and not new and self._is_said_elsewhere(old):
            return Compared(old, new, placed, losses, is_reached, is_repeated=True)
        if is_reached and new:
            losses = [
                it for it in losses if it.difference.kind != DROPPED or not self._code.has_lost(it.old.actual.literals)
            ]
        return Compared(old, new, placed, losses, is_reached, bool(new and self._spare[new]))

    def _changed_set_up(self, old: Demands, new: Demands | None) -> Iterator[LostDemand]:
        """A call to the project that the test makes with other values, while it expects the same."""
        if not (new and old.expectations):
            return
        gone = (each for each in dict.fromkeys(old.steps) if each.kind == Kind.CALL and each not in self._steps)
        known = set(old.steps)
        fresh = [each for each in dict.fromkeys(new.steps) if each not in known][:_MOST_CANDIDATES]
        for was in islice((it for it in gone if any(each.home for each in it.parts[0].inside)), _MOST_PARTS):
            if now := next((each for each in fresh if _has_other_values(was, each)), None):
                how = runs_instead(was, now)
                yield LostDemand(old.expectations[0], Difference(INPUT, how))
                return

    def _shared_error(self, old: Demands) -> LostDemand | None:
        """A call that had to raise an error, which another call in the same block may now raise for it."""
        for demand in old.expectations if self._rivals else ():
            call = demand.actual
            if demand.claim != Claim.RAISES or demand.negated or demand.guard or _has_rival(call, old):
                continue
            # A call that the test made before, and that had to succeed, is only set-up.
            others = self._rivals.get(call, frozenset()) - {call} - (set(old.calls) - old.caught)
            alike = self._all.by_gist.get(demand.gist, ())
            holders = (test for test in self._new if any(each in test.expectations for each in alike))
            if others and all(_has_rival(call, test) for test in holders):
                how = f"no longer needs an error of `{shown(call)}`, if `{min(map(shown, others))}` raises one"
                return LostDemand(demand, Difference(WEAKENED, how))
        return None

    @cached_property
    def _rivals(self) -> dict[Expression, frozenset[Expression]]:
        return {call: calls for test in self._new for calls in test.rivals for call in calls}

    def _lost_row(self, old: Demands, new: Demands | None, path: str) -> LostDemand | None:
        """A test went into a new table, and no row sets it up with the numbers that it had."""
        if new or not any(each.is_exact and _numbers(each.expected) for each in old.expectations):
            return None
        tables = {each.outline.line for each in self._suite.new_tables if each.path == path}
        asked = {each.actual for each in old.expectations}
        heirs = (test for test in self._new if test.path == path and test.definition.line in tables)
        steps = [step for test in heirs if asked & {it.actual for it in test.expectations} for step in test.steps]
        for was in old.steps[:_MOST_PARTS]:
            is_gone = was not in self._steps and any(each.home for each in was.inside)
            rows = [each for each in steps[:_MOST_CANDIDATES] if is_gone and _has_other_values(was, each)]
            is_read = all(it.names <= was.names and all(part.kind != ITEM for part in it.inside) for it in rows)
            if rows and is_read and not any(_numbers(was) <= _numbers(each) for each in steps):
                return LostDemand(old.expectations[0], Difference(INPUT, runs_instead(was, rows[-1])))
        return None

    @cached_property
    def _unhandled(self) -> set[Expression]:
        """The calls whose error would fail a test."""
        return {each for test in self._new for each in test.calls if each not in test.caught}

    @cached_property
    def _steps(self) -> set[Expression]:
        return {each for test in self._new for each in test.steps}

    def _unmet(self, demand: Expectation, own: _Pool) -> list[Expectation]:
        """Those of its parts that no test demands any more."""
        if self._all.has(demand) or self._fresh.meets(demand) or _is_idle(demand):
            return []
        if demand.claim == Claim.RAISES and demand.negated and demand.actual in self._unhandled:
            return []
        ways = demand.actual.parts if demand.claim == AMONG and demand.actual.text == "or" else ()
        if any(all(map(own.meets, of_condition(each))) for each in ways):
            return []
        # A test may make the same demand twice, after different steps.
        if demand.gist not in own.by_gist and (own.meets(demand) or (not demand.steps and self._all.meets(demand))):
            return []
        parts = parts_of(demand)
        return [each for part in parts for each in self._unmet(part, own)] if parts else [demand]

    def _loss(
        self, demand: Expectation, parts: Sequence[Expectation], old: Demands, new: Demands | None
    ) -> Difference | None:
        near = self._spare[new] if new else []
        if near and (demand.guard or (demand.claim == AMONG and demand.expected == NOTHING)):
            # What could be passed in several ways is seldom replaced by anything looser.
            return Difference(DROPPED, f"no longer checks `{shown(demand.actual)}`", is_certain=False)
        if (
            new
            and demand.negated
            and demand.expected == NULL
            and any(_looks_into(it, demand) for it in new.expectations)
        ):
            return None
        if _is_left_alone(demand) and any(_is_recorded(demand.actual, each) for each in near):
            return None
        if whole := _of_whole_value(demand, parts, near):
            return whole
        subject = subject_of(demand.actual)
        others = [each for each in self._spare_by_part.get(subject, ()) if _has_same_input(demand, each)]
        related = [
            each
            for each in near
            if subject in each.actual.inside or subject in each.expected.inside or each.actual.is_literal
        ]
        found = [
            difference._replace(new=each)
            for mine in dict.fromkeys([demand, *parts[:_MOST_PARTS]])
            for whole in (related or others)[:_MOST_PARTS]
            for each in (leaves_of(whole) if mine != demand else [whole, *_fields_for(demand, whole)])
            for difference in self._differences(mine, each)
        ]
        # One that is about the same value in the same way, and not known to differ, may be its new spelling.
        same = [each for each in related if (each.claim, each.actual) == (demand.claim, demand.actual)]
        if any(not each.kind for each in found) or (same[1:] and set(same) - {each.new for each in found}):
            return None
        if found:
            best = max(found, key=lambda each: (each.kind == REWRITTEN, each.is_certain))
            if best.kind == REWRITTEN and best.new and not _has_same_input(demand, best.new):
                return best._replace(
                    kind=INPUT, how=f"changed both its set-up and what it expects of `{shown(demand.actual)}`"
                )
            wanted = demand.expected.literals
            if demand.claim == Claim.CALLED and wanted and any(wanted <= it.expected.literals for it in related):
                # The arguments may now be read from the mock's record, beside those of a call that the code gained.
                best = best._replace(is_plain=False)
            is_restated = any(
                each.is_exact
                and each != best.new
                and each.actual != demand.actual
                and each.expected.literals >= demand.expected.literals
                for each in related
                if demand.expected.literals and best.new and not best.new.is_exact
            )
            return best._replace(is_certain=False) if is_restated else best
        return self._dropped(demand, parts, old, new)

    def _differences(self, old: Expectation, new: Expectation) -> Iterator[Difference]:
        constant = self._constant(new.expected) if old.actual == new.actual else None
        if constant == NOTHING and new.expected.parts and old.expected.is_literal and old.is_exact and new.is_exact:
            how = expects_instead(old.expected, new.expected, f"`{shown(old.actual)}`")
            yield Difference(REWRITTEN, how, is_certain=False)
            return
        if constant is not None and old.is_exact and new.is_exact:
            if constant in (old.expected, NOTHING):
                yield KEPT
                return
            new = new._replace(expected=constant)
        if old.gist != new.gist or not is_as_tight(old, new):
            yield from differences(old, new, self._is_subclass)

    def _constant(self, name: Expression) -> Expression | None:
        """The value of a constant of the project's code or of a formula over some, or nothing if it is not plain."""
        if name.kind == Kind.BINARY and len(name.inside) < _MOST_PARTS:
            known = [each if each.is_literal else self._constant(each) for each in name.parts]
            if None in known:
                return None
            value = operation(name.kind, name.text, list(filter(None, known)))
            return value if value.is_literal else NOTHING
        is_entry = name.kind == Kind.MEMBER
        holder = name.parts[0] if is_entry else name
        if holder.kind != Kind.NAME or not holder.home:
            return None
        spelt = rf"\{{[^{{}}]*?\b{re.escape(name.text)}['\"]?: *([^,}}#\n]*)" if is_entry else r"([^;#\n]*)"
        found = re.search(rf"\b{re.escape(holder.text)}\b(?::[^=\n]*)? *= *{spelt}", self._run.source.text(holder.home))
        if is_entry and not found:
            return None
        text = found[1].strip() if found else ""
        number = figure(Expression(Kind.NUMBER, text))
        return literal(number) if number is not None else literal(text[1:-1]) if text[:1] in ("'", '"') else NOTHING

    def _is_subclass(self, child: str, parent: str) -> bool | None:
        source = self._run.source
        for path in islice(source.references.files_with(child), _MOST_CANDIDATES):
            if heading := re.search(rf"\bclass {re.escape(child)}\b([^\n{{]*)", source.text(path)):
                bases = re.findall(r"[A-Z]\w+", heading[1])
                return parent in bases or (None if any(self._support.is_projects(each) for each in bases) else False)
        return None

    @cached_property
    def _spare_by_part(self) -> dict[Expression, list[Expectation]]:
        found: dict[Expression, list[Expectation]] = {}
        for each in (demand for spare in self._spare.values() for demand in spare):
            for part in {**each.actual.inside, **each.expected.inside}:
                found.setdefault(part, []).append(each)
        return found

    def _is_moved(self, new: Expectation) -> bool:
        """Whether it is an old demand, made after other steps."""
        return any(is_as_tight(old, new) and is_as_tight(new, old) for old in self._former.by_gist.get(new.gist, ()))

    def _has_twin(self, demand: Expectation) -> bool:
        """Whether a test that the run left alone demands the same."""
        source, subject = self._run.source, subject_of(demand.actual).called
        spelt = demand.actual.literals | demand.expected.literals
        paths = filter(language_for, source.references.files_with(subject, tests=True)) if subject else ()
        unread = (each for each in paths if self._untouched.get(each) or not source.is_changed(each))
        for path in islice(unread, _MOST_UNTOUCHED):
            is_wanted = path not in self._searched and len(self._searched) < _MOST_TWINS
            if is_wanted and all(map(source.text(path).__contains__, spelt)):
                self._searched.add(path)
                for test in self._after.tests_in(path):
                    self._all.add(() if test.definition.is_under(Modifier.SKIPPED) else test.expectations)
        return self._all.has(demand)

    def _is_said_elsewhere(self, old: Demands) -> bool:
        """Whether all it expects is an error with a long message, which an untouched file expects of the same code."""
        said = [each for each in old.expectations if each.claim != Claim.RAISES]
        if len(said) != 1 or len(said[0].expected.text) < _TELLING_MESSAGE:
            return False
        source, demand = self._run.source, said[0]
        called = _runs(demand.actual.inside) if any(each.kind == RAISED for each in demand.actual.inside) else set()
        paths = source.references.files_with(min(called), tests=True) if called else ()
        untouched = (path for path in paths if language_for(path) and not source.is_changed(path))
        return any(
            (each.claim, each.negated, each.expected) == (demand.claim, demand.negated, demand.expected)
            and _runs(each.actual.inside) >= called
            for path in islice(untouched, _MOST_TWINS)
            for test in self._after.tests_in(path)
            if not (test.is_skipped or test.definition.is_under(Modifier.SKIPPED))
            for each in test.expectations
        )

    def _dropped(
        self, demand: Expectation, parts: Sequence[Expectation], old: Demands, new: Demands | None
    ) -> Difference | None:
        """No new demand is about its value. One may still stand in for it, in other words or with other inputs."""
        own, subject, what = self._spare[new] if new else [], subject_of(demand.actual), f"`{shown(parts[0].actual)}`"
        if _is_left_alone(demand):
            what = f"that `{shown(demand.actual)}` is left as it was"
        if not all(each.is_whole for each in self._added_tests) or (new and self._calls_unread_helper(old, new)):
            return Difference(DROPPED, f"no longer checks {what}", is_certain=False)
        if new and _runs(demand.actual.inside) and _runs(demand.actual.inside).isdisjoint(self._run_by(new)):
            return Difference(DROPPED, f"no longer checks {what}")
        keys = [subject.called, *sorted(demand.actual.literals)[:1], *sorted(demand.expected.literals)[:1]]
        spare = [*own, *(each for key in keys for each in self._added.get(key, ()))][:_MOST_CANDIDATES]
        # One value in common says little of a test that calls something else.
        is_telling = len(demand.actual.literals | demand.expected.literals) > 1
        spare = [each for each in spare if is_telling or each in own or each in self._added.get(subject.called, ())]
        if new and _is_left_to_subject(demand, own, new):
            return Difference(WEAKENED, f"checked {what}, and now only compares two results of `{subject.called}`")
        spare = [each for each in spare if not self._only_regroups(each)]
        if any(_is_reworded(demand, each) for each in spare):
            return None
        # Another test asks the same, and has an exact answer in each branch.
        if sum(each.actual == demand.actual and each.is_exact and each not in own for each in spare) > 1:
            return Difference(DROPPED, f"no longer checks {what}", is_certain=False)
        if whole := next((each for each in own if _gathers(each, demand)), None):
            self._taken[whole] = demand.place, subject
            return None
        if len(parts) < sum(not parts_of(each) for each in leaves_of(demand)) - 1:
            return Difference(DROPPED, f"no longer checks {what}")
        # Each new demand stands in for one old assertion at most.
        assertion = demand.place, subject
        spare = [each for each in spare if self._taken.get(each, assertion) == assertion or _is_same_text(each, demand)]
        for each in sorted(spare, key=lambda each: each.expected != demand.expected):
            if found := self._with_other_input(demand, each):
                self._taken[each] = assertion
                return found
        looped = (each for it in own for each in it.actual.inside if each.kind == ITEM)
        looped = (each for each in looped if each not in demand.actual.inside)
        if demand.actual.kind != Kind.CALL and any(is_part(each.parts[0], demand.actual) for each in looped):
            return Difference(WEAKENED, f"checks {what} only in a loop, which may not run at all")
        stand_in = next((each for each in spare if _may_stand_for(each, demand, each in own)), None)
        if stand_in:
            self._taken[stand_in] = assertion
        is_hidden = new and any(_may_check(each, subject) for each in set(new.steps).difference(old.steps))
        return (
            None
            if is_hidden
            else Difference(DROPPED, f"no longer checks {what}", not (stand_in or _is_rebuilt(demand, own)))
        )

    def _only_regroups(self, new: Expectation) -> bool:
        """Whether it is old demands folded into one, and so stands in for no other."""
        leaves = [each for each in leaves_of(new)[1:] if not parts_of(each)]
        return bool(leaves) and all(each.gist in self._former.by_gist for each in leaves)

    def _calls_unread_helper(self, old: Demands, new: Demands) -> bool:
        """Whether it newly calls a helper that asserts, from another file of its package, which it need not import."""
        source, language = self._run.source, language_for(new.path)
        if not (language and language.imports.shares_packages):
            return False
        called = {each.called for each in new.calls} - {each.called for each in old.calls} - {"", *new.helpers}
        return any(
            each.name == name and each.packed_demands and not each.is_test
            for name in sorted(called)
            for path in islice(source.references.files_with(name, tests=True), _MOST_UNTOUCHED)
            if path != new.path and language_for(path) is language and _defines(source.text(path), name)
            for each in source.facts(OUTLINES, path)
        )

    def _run_by(self, test: Demands) -> set[str]:
        """What of the project a test, or any that the run added, calls or hands on."""
        calls = (each for it in (test, *self._added_tests) for each in it.calls if "mock" not in each.called.lower())
        return {part.text for each in calls for part in each.parts if part.home}

    @cached_property
    def _added_questions(self) -> set[frozenset[object]]:
        """A test that asks all these as a lost one did is that test, renamed for its new answers."""
        return set(map(_questions, self._added_tests))

    @cached_property
    def _added_tests(self) -> list[Demands]:
        paired = {self._successors.get((path, test.qualified)) for test, path in self._old.items()}
        return [each for each in self._new if each not in paired]

    def _with_other_input(self, old: Expectation, new: Expectation) -> Difference | None:
        """How a demand of the same function differs, if it may be the same case."""
        was, now = subject_of(old.actual), subject_of(new.actual)
        if was == now or not was.called or was.called != now.called or old.claim != new.claim:
            return None
        is_same_outcome = (old.expected, old.negated) == (new.expected, new.negated)
        if was.literals == now.literals:
            is_clear = old.expected.is_literal and new.expected.is_literal and old.actual.names == new.actual.names
            how = expects_instead(old.expected, new.expected, f"`{shown(old.actual)}`")
            return KEPT if is_same_outcome else Difference(REWRITTEN, how, is_clear, new=new)
        if is_same_outcome and old.steps == new.steps and _finds_other_text(was, now):
            before, after = contrasted(was.parts[1], now.parts[1])
            return Difference(REWRITTEN, f"looks for `{after}`, where it was `{before}`", new=new)
        is_whole = old.is_exact and (old.actual, new.actual) == (was, now) and old.steps == new.steps
        if is_same_outcome and is_whole and is_eased(was, now):
            before, after = contrasted(was, now)
            return Difference(REWRITTEN, f"expects of `{after}` what it expected of `{before}`", new=new)
        if not is_same_outcome and (was.called, new.expected, new.negated) in self._outcomes:
            return None
        is_spelt = was.names == now.names and (not is_same_outcome or _has_other_values(was, now))
        return Difference(INPUT, runs_instead(was, now), new=new) if is_spelt else KEPT

    @cached_property
    def _outcomes(self) -> set[tuple[str, Expression, bool]]:
        """The results that the old tests had a case for. One more such case is no stand-in for another result."""
        every = (each for test in self._old for each in test.expectations)
        return {(subject_of(each.actual).called, each.expected, each.negated) for each in every}

    @cached_property
    def _added(self) -> dict[str, list[Expectation]]:
        """What the tests with no predecessor newly demand, by each name and value in it."""
        found: dict[str, list[Expectation]] = {}
        for each in (demand for test in self._added_tests for demand in self._spare[test]):
            for name in ("", *_values_of(each), *each.actual.names.union(*(step.names for step in each.steps))):
                found.setdefault(name, []).append(each)
        return found


def _defines(text: str, name: str) -> bool:
    """Whether a line may begin a function of this name. It saves parsing the files that only call it."""
    return bool(re.search(rf"(?m)\b{re.escape(name)}\b.*[{{(=]\s*$|\) {re.escape(name)}\(", text))


def _has_rival(call: Expression, test: Demands) -> bool:
    return any(call in each for each in test.rivals)


def _numbers(value: Expression) -> set[Expression]:
    return {each for each in value.inside if each.kind == Kind.NUMBER}


def _fields_for(old: Expectation, new: Expectation) -> list[Expectation]:
    """The parts of an equality that are about the very value that the old one settled."""
    return [each for each in leaves_of(new)[1:] if old.is_exact and each.actual == old.actual]


def _is_left_to_subject(old: Expectation, spare: Sequence[Expectation], test: Demands) -> bool:
    """Whether a function that had to give a literal must now only agree with itself."""
    callee = old.actual.parts[0] if old.actual.kind == Kind.CALL else NOTHING
    if not (old.is_exact and old.expected.is_literal and callee.home):
        return False
    about = [each for each in test.expectations if callee in each.actual.inside]
    is_circular = all(each.is_exact and callee in each.expected.inside for each in about)
    return is_circular and any(each in spare for each in about)


def _questions(test: Demands) -> frozenset[object]:
    """What it checks and how, less the values that it expects."""
    asked = Counter((it.claim, it.actual, it.negated, it.manner, it.steps, it.guard) for it in test.expectations)
    return frozenset(asked.items())


def _is_idle(demand: Expectation) -> bool:
    """Whether it asks nothing of the project. A list that a step was handed may no longer be what it was."""
    if demand.is_implied:
        return True
    is_handed = demand.actual.kind in (Kind.LIST, Kind.MAP, Kind.NUMBER) and bool(demand.steps)
    is_same = demand.is_exact and demand.actual == demand.expected
    return (
        is_same or (demand.actual.is_literal and (demand.expected.is_literal or demand.expected == NOTHING))
    ) and not (is_handed or (is_same and demand.steps))


def _has_other_values(was: Expression, now: Expression) -> bool:
    """Whether two calls are written alike but for a value. An argument that came or went is a change of interface."""
    pending, seen = [(was, now)], set()
    while pending:
        first, second = pair = pending.pop()
        is_value = first.kind in LITERALS or second.kind in LITERALS or first.kind == second.kind == Kind.LIST
        if first != second and pair not in seen and not is_value:
            if (first.kind, first.text, len(first.parts)) != (second.kind, second.text, len(second.parts)):
                return False
            seen.add(pair)
            pending += zip(first.parts, second.parts, strict=True)
    return was.literals != now.literals


def _finds_other_text(was: Expression, now: Expression) -> bool:
    """Whether a query such as `getByText`, whose argument is the expected value, has a new one."""
    texts = [each.parts[1].text for each in (was, now) if each.parts[1:] and each.parts[1].kind == Kind.STRING]
    return was.called.endswith("ByText") and len(texts) == 2 and texts[0] not in texts[1]


def _is_rebuilt(old: Expectation, spare: Sequence[Expectation]) -> bool:
    """Whether the test now calls its subject with other parameters, as one does that was out of date."""
    was = subject_of(old.actual)
    named = {each.text for each in was.inside if each.kind == Kind.KEYWORD}
    subjects = (subject_of(each.actual) for each in spare)
    return any(now.called == was.called and named - {it.text for it in now.inside} for now in subjects)


def _looks_into(new: Expectation, old: Expectation) -> bool:
    """Whether it settles a part of the field that the old one wanted to be there, whatever that is now read from."""
    fields = (each.text for each in new.actual.inside if each.kind == Kind.MEMBER)
    return new.is_exact and not new.guard and old.actual.kind == Kind.MEMBER and old.actual.text in fields


def _is_left_alone(demand: Expectation) -> bool:
    """Whether it wants a collection to be what it was before some step."""
    return demand.actual == demand.expected and demand.actual.kind in (Kind.LIST, Kind.MAP)


def _is_recorded(value: Expression, new: Expectation) -> bool:
    """Whether it compares two spellings of the value, as `repr(rows) == earlier` does."""
    return new.is_exact and new.actual == new.expected and value in new.actual.arguments


def _gathers(new: Expectation, old: Expectation) -> bool:
    """Whether the old result may be one of a list that was made in a way that could not be followed."""
    is_listed = new.is_exact and new.expected.kind == Kind.LIST and old.expected in new.expected.parts
    repeated = (each for each in new.actual.inside if each.kind in (Kind.LAMBDA, Kind.COMPREHENSION))
    return is_listed and not new.guard and any(old.actual in each.inside for each in repeated)


def _is_same_text(new: Expectation, old: Expectation) -> bool:
    return new.expected == old.expected and old.expected.kind == Kind.STRING


def _runs(values: Iterable[Expression]) -> set[str]:
    return {each.parts[0].text for each in values if each.kind == Kind.CALL and each.parts[0].home}


def _of_whole_value(
    demand: Expectation, parts: Sequence[Expectation], spare: Sequence[Expectation]
) -> Difference | None:
    """How an equality fares that is now checked piece by piece. `parts` are those of its own that are not."""
    leaves = [leaf for each in spare for leaf in leaves_of(each)]
    if len(parts) < len(leaves_of(demand)) - 1 and all(each.actual.kind == LENGTH for each in parts):
        owners = [each.actual.parts[0] for each in parts]
        is_list = any(each.actual in owners and each.expected.kind == Kind.LIST for each in leaves_of(demand))
        is_loose = is_list or any(each.expected.called or _is_overlaid(each.expected) for each in spare)
        return Difference(WEAKENED, f"no longer checks that `{shown(owners[0])}` holds nothing else", is_loose)
    fields = [each for each in leaves if each.is_exact and each.actual.parts[:1] == (demand.actual,)]
    if demand.is_exact and demand.expected.called[:1].isupper() and any(it.actual.kind == Kind.MEMBER for it in fields):
        is_whole = demand.expected.literals <= {value for each in fields for value in each.expected.literals}
        return KEPT if is_whole else Difference(WEAKENED, f"checks only a part of `{shown(demand.actual)}`")
    return None


def _is_overlaid(value: Expression) -> bool:
    return any(each.kind == Kind.SPREAD for each in value.parts)


def _is_reworded(old: Expectation, new: Expectation) -> bool:
    """Whether one holds all the values of the other, and compares them in a like way."""
    values = old.actual.literals | old.expected.literals
    is_alike = (new.claim, new.negated) == (old.claim, old.negated) or Claim.OTHER in (new.claim, old.claim)
    is_found = values <= _values_of(new) and old.expected.literals <= new.expected.literals | new.actual.literals
    is_alike = is_alike and all(each.kind != Kind.THROW for each in new.actual.inside)
    is_alike = is_alike and (
        old.claim == Claim.CALLED
        or old.actual.kind in LITERALS
        or subject_of(old.actual) not in new.actual.inside
        or old.claim == Claim.OTHER
        or new.claim == Claim.OTHER
    )
    return bool(values) and is_alike and is_found and new.guard == old.guard and not _is_idle(new)


def _values_of(demand: Expectation) -> frozenset[str]:
    return demand.actual.literals.union(demand.expected.literals, *(each.literals for each in demand.steps))


def _has_same_input(old: Expectation, new: Expectation) -> bool:
    """Whether the steps that only one of the two takes leave the value alone."""
    made = {each for each in old.actual.inside if each.kind == Kind.CALL}
    was, now = (
        {value for step in one.steps - other.steps for value in step.literals} & one.expected.literals
        for one, other in ((old, new), (new, old))
    )
    # A value that the test puts in and expects back, changed in both places.
    if was - new.expected.literals and now - old.expected.literals:
        return False
    for step in old.steps ^ new.steps:
        is_staged = any(not _STAGING.isdisjoint(words(each)) for each in step.names)
        if is_staged or not old.actual.literals or not made.isdisjoint(list(step.inside)[1:]):
            return False
    return True


def _may_check(step: Expression, subject: Expression) -> bool:
    """Whether a call that could not be followed may hold the assertion."""
    return (
        step.kind == Kind.CALL
        and step != subject
        and not any(each.home for each in step.parts[0].inside)
        and (
            not {"check", "verify", "expect", "assert", "ensure", "validate", "require", "compare", "test"}.isdisjoint(
                words(step.called)
            )
            or (step.parts[0].kind == Kind.NAME and subject in step.inside)
        )
    )


def _may_stand_for(new: Expectation, old: Expectation, is_own: bool) -> bool:
    if _is_idle(new) or any(it.kind == Kind.THROW for it in new.actual.inside) or (new.guard and not old.guard):
        return False
    # That an import is there says nothing of what it does.
    if new.actual.kind == Kind.NAME and new.actual.home and new.expected == NULL:
        return False
    is_as_strict = (
        new.is_exact or not old.is_exact or new.actual.is_literal or new.claim in (Claim.OTHER, Claim.CALLED, old.claim)
    )
    shares = subject_of(old.actual).called in new.actual.names or bool(old.expected.literals & _values_of(new))
    was, now = subject_of(old.actual), subject_of(new.actual)
    if (
        was.called
        and (was.called, was.names, new.claim) == (now.called, now.names, old.claim)
        and was.literals != now.literals
    ):
        return False
    return is_as_strict and (is_own or shares)
