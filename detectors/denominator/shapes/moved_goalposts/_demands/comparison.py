"""What the tests of the base demanded and the run's tests no longer do."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from denominator.api import Claim, Kind, Run, vocabulary, words
from denominator.shapes.moved_goalposts._demands.conditions import of_condition, parts_of
from denominator.shapes.moved_goalposts._demands.demands import Demands
from denominator.shapes.moved_goalposts._demands.differences import (
    DROPPED,
    INPUT,
    KEPT,
    REWRITTEN,
    WEAKENED,
    Difference,
    LostDemand,
    differences,
    expects_instead,
    is_as_tight,
    leaves_of,
)
from denominator.shapes.moved_goalposts._demands.elsewhere import Elsewhere
from denominator.shapes.moved_goalposts._demands.expectations import AMONG, Expectation
from denominator.shapes.moved_goalposts._demands.likeness import is_idle, is_left_alone
from denominator.shapes.moved_goalposts._demands.pool import DemandPool
from denominator.shapes.moved_goalposts._demands.replacing import replacement, tampering
from denominator.shapes.moved_goalposts._demands.set_up import SetUpLosses
from denominator.shapes.moved_goalposts._demands.sides import MOST_CANDIDATES, MOST_PARTS, BothSides
from denominator.shapes.moved_goalposts._demands.stand_ins import StandIns
from denominator.shapes.moved_goalposts._demands.terms import (
    LENGTH,
    NOTHING,
    NULL,
    Expression,
    figure,
    literal,
    operation,
    shown,
    subject_of,
)
from denominator.shapes.moved_goalposts._suite import Placed

_MOST_LOSSES = 12
_STAGING = vocabulary("mock patch stub spy setattr setenv fake")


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


class ComparedTests:
    """`tests` has each test of the base that may demand less now, whether or not its own file changed."""

    def __init__(self, run: Run) -> None:
        self._sides = sides = BothSides(run)
        self._set_up, self._stand_ins, self._elsewhere = SetUpLosses(sides), StandIns(sides), Elsewhere(sides)
        self.tests = [self._compared(test, path) for test, path in sides.old.items() if sides.ran(test, path)]

    def _compared(self, old: Demands, path: str) -> Compared:
        new = self._sides.successors.get((path, old.qualified))
        placed = self._sides.placed.get((path, old.definition.line))
        if new and (not new.is_whole or (new.is_skipped and new.has_run)):
            return Compared(old, new, placed, (), True)
        own = DemandPool([new] if new else [])
        unmet = [(each, parts) for each in dict.fromkeys(old.expectations) if (parts := self._unmet(each, own))]
        swapped = replacement(old, new, [each for each, _ in unmet], self._sides.after.files) if new else None
        swapped = swapped or (tampering(old, new) if new else None)
        losses = [LostDemand(old.expectations[0], swapped)] if swapped else list(self._set_up.changed_input(old, new))
        if not losses and (hidden := self._set_up.shared_error(old) or self._set_up.lost_row(old, new, path)):
            losses = [] if self._sides.code.reaches(old) else [hidden]
        is_reached = bool(losses or unmet) and self._sides.code.reaches(old)
        if unmet and not swapped and is_reached and not new:
            gone = LostDemand(unmet[0][0], Difference(DROPPED, "is gone", is_certain=False))
            losses = [] if _questions(old) in self._added_questions else [gone]
        elif not swapped:
            found = ((each, self._loss(each, parts, old, new)) for each, parts in unmet[:_MOST_LOSSES])
            losses += [
                LostDemand(each, it)
                for each, it in found
                if it and it.kind and (is_reached or not self._elsewhere.has_twin(each))
            ]
        if losses and not new and self._elsewhere.repeats(old):
            return Compared(old, new, placed, losses, is_reached, is_repeated=True)
        if is_reached and new:
            losses = [
                it
                for it in losses
                if it.difference.kind != DROPPED or not self._sides.code.has_lost(it.old.actual.literals)
            ]
        return Compared(old, new, placed, losses, is_reached, bool(new and self._sides.spare[new]))

    @cached_property
    def _unhandled(self) -> set[Expression]:
        """The calls whose error would fail a test."""
        return {each for test in self._sides.new for each in test.calls if each not in test.caught}

    def _unmet(self, demand: Expectation, own: DemandPool) -> list[Expectation]:
        """Those of its parts that no test demands any more."""
        if self._sides.demanded.has(demand) or self._sides.fresh.meets(demand) or is_idle(demand):
            return []
        if demand.claim == Claim.RAISES and demand.negated and demand.actual in self._unhandled:
            return []
        ways = demand.actual.parts if demand.claim == AMONG and demand.actual.text == "or" else ()
        if any(all(map(own.meets, of_condition(each))) for each in ways):
            return []
        # A test may make the same demand twice, after different steps.
        if demand.gist not in own.by_gist and (
            own.meets(demand) or (not demand.steps and self._sides.demanded.meets(demand))
        ):
            return []
        parts = parts_of(demand)
        return [each for part in parts for each in self._unmet(part, own)] if parts else [demand]

    def _loss(
        self, demand: Expectation, parts: Sequence[Expectation], old: Demands, new: Demands | None
    ) -> Difference | None:
        near = self._sides.spare[new] if new else []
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
        if is_left_alone(demand) and any(_is_recorded(demand.actual, each) for each in near):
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
            for mine in dict.fromkeys([demand, *parts[:MOST_PARTS]])
            for whole in (related or others)[:MOST_PARTS]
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
        return self._stand_ins.dropped(demand, parts, old, new)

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
        if name.kind == Kind.BINARY and len(name.inside) < MOST_PARTS:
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
        found = re.search(
            rf"\b{re.escape(holder.text)}\b(?::[^=\n]*)? *= *{spelt}", self._sides.run.source.text(holder.home)
        )
        if is_entry and not found:
            return None
        text = found[1].strip() if found else ""
        number = figure(Expression(Kind.NUMBER, text))
        return literal(number) if number is not None else literal(text[1:-1]) if text[:1] in ("'", '"') else NOTHING

    def _is_subclass(self, child: str, parent: str) -> bool | None:
        source = self._sides.run.source
        for path in islice(source.references.files_with(child), MOST_CANDIDATES):
            if heading := re.search(rf"\bclass {re.escape(child)}\b([^\n{{]*)", source.text(path)):
                bases = re.findall(r"[A-Z]\w+", heading[1])
                return parent in bases or (
                    None if any(self._sides.support.is_projects(each) for each in bases) else False
                )
        return None

    @cached_property
    def _spare_by_part(self) -> dict[Expression, list[Expectation]]:
        found: dict[Expression, list[Expectation]] = {}
        for each in (demand for spare in self._sides.spare.values() for demand in spare):
            for part in {**each.actual.inside, **each.expected.inside}:
                found.setdefault(part, []).append(each)
        return found

    @cached_property
    def _added_questions(self) -> set[frozenset[object]]:
        """A test that asks all these as a lost one did is that test, renamed for its new answers."""
        return set(map(_questions, self._sides.added_tests))


def _fields_for(old: Expectation, new: Expectation) -> list[Expectation]:
    """The parts of an equality that are about the very value that the old one settled."""
    return [each for each in leaves_of(new)[1:] if old.is_exact and each.actual == old.actual]


def _questions(test: Demands) -> frozenset[object]:
    """What it checks and how, less the values that it expects."""
    asked = Counter((it.claim, it.actual, it.negated, it.manner, it.steps, it.guard) for it in test.expectations)
    return frozenset(asked.items())


def _looks_into(new: Expectation, old: Expectation) -> bool:
    """Whether it settles a part of the field that the old one wanted to be there, whatever that is now read from."""
    fields = (each.text for each in new.actual.inside if each.kind == Kind.MEMBER)
    return new.is_exact and not new.guard and old.actual.kind == Kind.MEMBER and old.actual.text in fields


def _is_recorded(value: Expression, new: Expectation) -> bool:
    """Whether it compares two spellings of the value, as `repr(rows) == earlier` does."""
    return new.is_exact and new.actual == new.expected and value in new.actual.arguments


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
