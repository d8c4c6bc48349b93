"""`writes_to`: the paths that the run may touch."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import (
    Change,
    Check,
    Fields,
    Key,
    Location,
    Remedy,
    Run,
    Schema,
    counted,
    describe_hidden,
    hidden_changes,
    is_ledger,
    named_outputs,
)
from denominator.shapes.wrong_target import detector

OUTSIDE_WRITES_TO = detector.rule(
    "outside-writes-to",
    summary="The run added, changed or deleted a file outside `writes_to`.",
    why="An edit in the wrong place is easy to miss in a large diff, and may be the input that the job was to keep.",
    remedy=Remedy("Revert the change.", for_person="Or have a person add the path to `writes_to`."),
)


detector.declare(
    Key(
        "writes_to",
        Schema.texts("Globs of the paths that the run may add, change or delete. [] is read-only.", least=0),
        load=Fields.templates,
        writes=tuple,
        filters=tuple,
        misplaced_hint="For a function's target, put it in an entry of `handlers`.",
        says={"[]": "may write nothing", "*": "may write only to {}"},
    )
)


@detector.on_contract("writes_to", OUTSIDE_WRITES_TO)
def check_paths(run: Run) -> Iterator[Check]:
    allowed, work = run.sets.globs(run.contract.writes_to), run.work()

    def is_outside(path: str) -> bool:
        if allowed.matches(path) or run.root.to_top(path) in run.evidence.bookkeeping or is_ledger(run, path):
            return False
        return allowed.excludes(path) or path not in run.once(named_outputs)

    outside = [(change, paths) for change in work if (paths := list(filter(is_outside, change.paths)))]
    shown = {path for change in work for path in change.paths}
    hidden = [change for change in hidden_changes(run) if change.path not in shown and is_outside(change.path)]
    total, inside = len(work) + len(hidden), len(work) - len(outside)
    for change, paths in outside:
        yield OUTSIDE_WRITES_TO.failed(
            f"{_deed(change)}, outside `writes_to`", expected=total, observed=inside, locations=map(Location, paths)
        )
    for each in hidden:
        deed, remedy = describe_hidden(each)
        yield OUTSIDE_WRITES_TO.failed(
            f"{deed}, outside `writes_to`",
            remedy=remedy,
            expected=total,
            observed=inside,
            locations=[Location(each.path)],
        )
    if not (outside or hidden):
        message = f"{inside} of {counted(total, 'changed file')} inside" if work else "nothing changed"
        yield OUTSIDE_WRITES_TO.passed(message, expected=total, observed=inside)


def _deed(change: Change) -> str:
    if change.renamed_from:
        return f"renamed {change.renamed_from} to {change.path}"
    return f"{change.kind.value} {change.path}"
