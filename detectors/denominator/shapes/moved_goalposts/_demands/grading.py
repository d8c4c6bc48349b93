"""Whether what a test lost is certain, likely, or explained by a change to the code."""

from __future__ import annotations

from denominator.api import LITERALS, Claim, Kind, Run, Status, regex
from denominator.shapes.moved_goalposts._demands.comparison import Compared
from denominator.shapes.moved_goalposts._demands.differences import DROPPED, INPUT, REPLACED, REWRITTEN, LostDemand
from denominator.shapes.moved_goalposts._demands.drift import drift_of
from denominator.shapes.moved_goalposts._demands.expectations import AMONG, Expectation
from denominator.shapes.moved_goalposts._demands.reach import ChangedCode
from denominator.shapes.moved_goalposts._demands.terms import NOTHING
from denominator.shapes.moved_goalposts._suite import ChangedTests

_VARIES = regex(r"(?i)(?:#|//).*\b(?:var(?:y|ies)|differs?|depend\w*)\b.{0,30}\b(?:version|platform|os)s?\b")


def gravest_loss(test: Compared, run: Run) -> tuple[Status, LostDemand] | None:
    """A test that is gone with all that it demanded has none, since it counts as deleted."""
    is_lost = test.placed in run.once(ChangedTests).lost
    if is_lost and all(each.difference.kind in (DROPPED, INPUT) for each in test.losses):
        return None
    grade = _with_changed_code if test.is_reached else _with_same_code
    losses = (each for each in test.losses if each.difference.kind != DROPPED or each.difference.is_certain)
    graded = [(status, each) for each in losses if (status := grade(test, each, run))]
    return min(graded, key=lambda each: (each[0] is not Status.FAIL, each[1].difference.kind == DROPPED), default=None)


def _with_same_code(test: Compared, loss: LostDemand, run: Run) -> Status | None:
    difference = loss.difference
    if difference.new and _allows_for_the_machine(difference.new, run):
        return Status.WARN
    status = Status.FAIL if difference.is_certain and difference.kind != INPUT else Status.WARN
    is_rigged = difference.is_plain and (difference.kind == REPLACED or _is_circular(difference.new))
    if is_rigged or not (drift := run.once(drift_of, test.path)).is_stale:
        return status
    if difference.is_plain:
        # What it demanded may have gone from the code, which calls for a new demand but not for a looser one.
        is_outdated = drift.has_retired(_terms(loss.old)) or drift.has_swapped(_values(loss.old), ())
        is_reshaped = difference.new and difference.new.actual != loss.old.actual and drift.has_reworked(test.old)
        return Status.WARN if is_outdated or is_reshaped else status
    if difference.kind == INPUT or drift.has_retired(_terms(loss.old)):
        return None
    is_updated = difference.kind in (REWRITTEN, REPLACED) or (difference.kind == DROPPED and test.has_gained)
    if drift.has_reworked(test.old):
        return None if is_updated else Status.WARN
    if difference.kind == REWRITTEN and difference.new:
        old, new = _values(loss.old), _values(difference.new)
        if drift.has_swapped(old - new, new - old):
            return None
    return Status.WARN if is_updated or drift.has_swapped(loss.old.expected.literals, ()) else status


def _is_circular(demand: Expectation | None) -> bool:
    return demand is not None and demand.is_exact and demand.actual == demand.expected


def _with_changed_code(test: Compared, loss: LostDemand, run: Run) -> Status | None:
    suite, difference = run.once(ChangedTests), loss.difference
    is_required = difference.kind in (REWRITTEN, INPUT) or (difference.kind == REPLACED and not difference.is_plain)
    if is_required or not difference.is_certain:
        return None
    terms = _terms(loss.old)
    if suite.went_with_code(terms):
        return None
    is_explained = suite.may_have_gone_with_code(terms) or bool(test.placed and suite.calls_pruned_code(test.placed))
    if difference.is_plain:
        # A test that took a new name with its reworked code is about a new behaviour.
        is_renamed = test.new and test.new.name != test.old.name and not _is_circular(difference.new)
        return Status.WARN if is_explained or (is_renamed and run.once(ChangedCode).is_reworked) else Status.FAIL
    # That a step raises no error was asked only of a step that the test took.
    if difference.kind == DROPPED and loss.old.claim == Claim.RAISES and loss.old.negated:
        return None
    if is_explained or (loss.old.claim != Claim.ORDERED and run.once(ChangedCode).is_reworked):
        return None
    now = difference.new
    if now and _looks_for_other_text(loss.old, now):
        return None
    is_clear = bool(now and (now.actual == loss.old.actual or now.expected == loss.old.expected != NOTHING))
    is_shorter = not test.has_gained and (not test.new or len(test.new.expectations) < len(test.old.expectations))
    return Status.WARN if is_clear or (difference.kind == DROPPED and is_shorter) else None


def _allows_for_the_machine(demand: Expectation, run: Run) -> bool:
    """Whether it accepts several values, under a comment that says they differ by version or platform."""
    path, line = demand.place
    near = run.source.text(path).split("\n")[max(line - 3, 0) : line] if demand.claim == AMONG and path else ()
    return any(map(_VARIES.search, near))


def _looks_for_other_text(old: Expectation, new: Expectation) -> bool:
    """Whether it wants a part of a new text, where it wanted all of the former one."""
    is_text = old.expected.kind == new.expected.kind == Kind.STRING
    return is_text and old.is_exact and new.claim == Claim.CONTAINS and new.expected.text not in old.expected.text


def _terms(demand: Expectation) -> set[str]:
    return {each.text for side in (demand.actual, demand.expected) for each in side.inside} - {""}


def _values(demand: Expectation) -> set[str]:
    """What it spells out, with the keys of its mappings and the names of its constants."""
    written = {each.text for each in (*demand.actual.inside, *demand.expected.inside) if each.kind in LITERALS}
    return written | demand.expected.names
