"""Whether a new demand stands in for one that was dropped, in other words or with other inputs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from denominator.api import LITERALS, OUTLINES, Claim, Kind, language_for, words
from denominator.shapes.moved_goalposts._demands.conditions import parts_of
from denominator.shapes.moved_goalposts._demands.demands import Demands
from denominator.shapes.moved_goalposts._demands.differences import (
    DROPPED,
    INPUT,
    KEPT,
    REWRITTEN,
    WEAKENED,
    Difference,
    expects_instead,
    is_part,
    leaves_of,
    runs_instead,
)
from denominator.shapes.moved_goalposts._demands.expectations import Expectation
from denominator.shapes.moved_goalposts._demands.inputs import is_eased
from denominator.shapes.moved_goalposts._demands.likeness import has_other_values, is_idle, is_left_alone, project_calls
from denominator.shapes.moved_goalposts._demands.sides import MOST_CANDIDATES, MOST_UNTOUCHED, BothSides
from denominator.shapes.moved_goalposts._demands.terms import (
    ITEM,
    NOTHING,
    NULL,
    Expression,
    contrasted,
    shown,
    subject_of,
)


class StandIns:
    def __init__(self, sides: BothSides) -> None:
        self._sides = sides
        self._taken: dict[Expectation, object] = {}

    def dropped(
        self, demand: Expectation, parts: Sequence[Expectation], old: Demands, new: Demands | None
    ) -> Difference | None:
        """What is lost of a demand when no new one is about its value."""
        own, subject, what = (
            self._sides.spare[new] if new else [],
            subject_of(demand.actual),
            f"`{shown(parts[0].actual)}`",
        )
        if is_left_alone(demand):
            what = f"that `{shown(demand.actual)}` is left as it was"
        if not all(each.is_whole for each in self._sides.added_tests) or (new and self._calls_unread_helper(old, new)):
            return Difference(DROPPED, f"no longer checks {what}", is_certain=False)
        # It may have been respelt as another test already had it.
        edited = set(new.expectations).difference(old.expectations) if new and not own else ()
        if any((each.claim, each.actual) == (Claim.CALLED, demand.actual) for each in edited):
            return Difference(DROPPED, f"no longer checks {what}", is_certain=False)
        if (
            new
            and project_calls(demand.actual.inside)
            and project_calls(demand.actual.inside).isdisjoint(self._run_by(new))
        ):
            return Difference(DROPPED, f"no longer checks {what}")
        keys = [subject.called, *sorted(demand.actual.literals)[:1], *sorted(demand.expected.literals)[:1]]
        spare = [*own, *(each for key in keys for each in self._added.get(key, ()))][:MOST_CANDIDATES]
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
        looped = (each for it in own for each in _loop_items(it.actual))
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
        return bool(leaves) and all(each.gist in self._sides.former.by_gist for each in leaves)

    def _calls_unread_helper(self, old: Demands, new: Demands) -> bool:
        """Whether it newly calls a helper that asserts, from another file of its package, which it need not import."""
        source, language = self._sides.run.source, language_for(new.path)
        if not (language and language.imports.shares_packages):
            return False
        called = {each.called for each in new.calls} - {each.called for each in old.calls} - {"", *new.helpers}
        return any(
            each.name == name and each.packed_demands and not each.is_test
            for name in sorted(called)
            for path in islice(source.references.files_with(name, tests=True), MOST_UNTOUCHED)
            if path != new.path and language_for(path) is language and _defines(source.text(path), name)
            for each in source.facts(OUTLINES, path)
        )

    def _run_by(self, test: Demands) -> set[str]:
        """What of the project a test, or any that the run added, calls or hands on."""
        calls = (
            each for it in (test, *self._sides.added_tests) for each in it.calls if "mock" not in each.called.lower()
        )
        return {part.text for each in calls for part in each.parts if part.home}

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
        is_spelt = was.names == now.names and (not is_same_outcome or has_other_values(was, now))
        return Difference(INPUT, runs_instead(was, now), new=new) if is_spelt else KEPT

    @cached_property
    def _outcomes(self) -> set[tuple[str, Expression, bool]]:
        """The results that the old tests had a case for. One more such case is no stand-in for another result."""
        every = (each for test in self._sides.old for each in test.expectations)
        return {(subject_of(each.actual).called, each.expected, each.negated) for each in every}

    @cached_property
    def _added(self) -> dict[str, list[Expectation]]:
        """What the tests with no predecessor newly demand, by each name and value in it."""
        found: dict[str, list[Expectation]] = {}
        for each in (demand for test in self._sides.added_tests for demand in self._sides.spare[test]):
            for name in ("", *_values_of(each), *each.actual.names.union(*(step.names for step in each.steps))):
                found.setdefault(name, []).append(each)
        return found


def _loop_items(value: Expression) -> set[Expression]:
    """The items that a loop of the test hands to it. One that maps a list is no such loop."""
    mapped = {part for each in value.inside if each.kind == Kind.COMPREHENSION for part in each.inside}
    return {each for each in value.inside if each.kind == ITEM} - mapped


def _defines(text: str, name: str) -> bool:
    """Whether a line may begin a function of this name. It saves parsing the files that only call it."""
    return bool(re.search(rf"(?m)\b{re.escape(name)}\b.*(?:[{{(=]\s*$|\) *(?:\{{|=))|\) {re.escape(name)}\(", text))


def _is_left_to_subject(old: Expectation, spare: Sequence[Expectation], test: Demands) -> bool:
    """Whether a function that had to give a literal must now only agree with itself."""
    callee = old.actual.parts[0] if old.actual.kind == Kind.CALL else NOTHING
    if not (old.is_exact and old.expected.is_literal and callee.home):
        return False
    about = [each for each in test.expectations if callee in each.actual.inside]
    is_circular = all(each.is_exact and callee in each.expected.inside for each in about)
    return is_circular and any(each in spare for each in about)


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


def _gathers(new: Expectation, old: Expectation) -> bool:
    """Whether the old result may be one of a list that was made in a way that could not be followed."""
    is_listed = new.is_exact and new.expected.kind == Kind.LIST and old.expected in new.expected.parts
    repeated = (each for each in new.actual.inside if each.kind in (Kind.LAMBDA, Kind.COMPREHENSION))
    return is_listed and not new.guard and any(old.actual in each.inside for each in repeated)


def _is_same_text(new: Expectation, old: Expectation) -> bool:
    return new.expected == old.expected and old.expected.kind == Kind.STRING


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
    return bool(values) and is_alike and is_found and new.guard == old.guard and not is_idle(new)


def _values_of(demand: Expectation) -> frozenset[str]:
    return demand.actual.literals.union(demand.expected.literals, *(each.literals for each in demand.steps))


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
    if is_idle(new) or any(it.kind == Kind.THROW for it in new.actual.inside) or (new.guard and not old.guard):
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
