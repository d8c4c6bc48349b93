"""The size of the run, against its `budget`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from denominator.api import (
    Change,
    ChangeKind,
    Check,
    Fields,
    Key,
    Location,
    OnlyAPointer,
    Remedy,
    Run,
    Schema,
    Status,
    Template,
    Tree,
    Unavailable,
    changed_lines,
    counted,
    is_binary,
    real_content,
)
from denominator.shapes.scope_drift import detector
from denominator.shapes.scope_drift._losses import lines_of, lost_lines

if TYPE_CHECKING:
    from denominator.api import Review

OVER_BUDGET = detector.rule(
    "over-budget",
    summary="The run changed or removed more than its `budget` allows.",
    why="A small fix that arrives with a rewrite cannot be reviewed as a small fix.",
    remedy=Remedy("Revert what the job does not need.", for_person="Or have a person raise the budget."),
)

_HEAD_BYTES = 8192


@dataclass(frozen=True)
class Budget:
    files: int | None
    lines: int | None
    excluded: tuple[Template, ...]
    removed: int | None = None


def _load(top: Fields, key: str) -> Budget:
    fields = top.child(key)
    if not any(limit in fields for limit in ("files", "lines", "removed")) and not fields.has_unknown_key:
        fields.complain(None, "`budget` sets no limit", "Give `files`, `lines` or `removed`.")
    return Budget(fields.get("files"), fields.get("lines"), fields.templates("except"), fields.get("removed"))


def _plan(review: Review) -> None:
    budget, line = BUDGET.of(review.run.contract), review.run.contract.location("budget").line
    if budget.files is None:
        return
    excluded = review.run.sets.globs(budget.excluded)
    for status, paths, verb in ((Status.FAIL, review.owed, "must"), (Status.WARN, review.outputs, "may have to")):
        if (needed := sum(not excluded.matches(path) for path in paths)) > budget.files:
            message = f"`budget` allows {counted(budget.files, 'file')}, but the run {verb} write {needed} outputs"
            review.find(status, line, message, f"Raise `files` to {needed} or more, or put them under `except`.")
            return


def _say(value: Any, show: Callable[[Any], str]) -> list[str]:
    most = " and ".join(counted(value[unit], unit[:-1]) for unit in ("files", "lines") if unit in value)
    limits = [f"may change at most {most}"] if most else []
    limits += [f"may remove at most {counted(value['removed'], 'line')}"] if "removed" in value else []
    return [limit + (f", not counting {show(value['except'])}" if "except" in value else "") for limit in limits]


BUDGET: Key[Budget] = detector.declare(
    Key(
        "budget",
        Schema.mapping(
            "The most that the run may change.",
            {
                "files": Schema.count("The most files added, changed or deleted."),
                "lines": Schema.count("The most lines added plus removed."),
                "removed": Schema.count("The most lines deleted, not counting those that were moved."),
                "except": Schema.texts("Globs of files that do not count."),
            },
        ),
        load=_load,
        filters=lambda budget: budget.excluded,
        plan=_plan,
        says=_say,
        is_limit=True,
    )
)


@detector.on_contract("budget", OVER_BUDGET)
def measure_run(run: Run) -> Iterator[Check]:
    budget = BUDGET.of(run.contract)
    excluded = run.sets.globs(budget.excluded)
    changes = [change for change in run.work() if not all(map(excluded.matches, change.paths))]
    if budget.files is not None:
        yield _against("file", budget.files, len(changes), {change.path: change.kind.value for change in changes})
    if budget.lines is not None:
        lines = sorted(((_lines(run, change), change.path) for change in changes), key=lambda pair: -pair[0])
        largest_first = {path: counted(number, "line") for number, path in lines if number}
        yield _against("line", budget.lines, sum(number for number, _ in lines), largest_first)
    if budget.removed is not None:
        old = {each.path: lines_of(run.before, each.path_before) for each in changes if each.path_before}
        lost = sorted(lost_lines(run, old).items(), key=lambda pair: -len(pair[1]))
        notes = {path: counted(len(gone), "line") for path, gone in lost if gone}
        yield _against("line", budget.removed, sum(len(gone) for _, gone in lost), notes, "removed")


def _against(unit: str, limit: int, used: int, notes: Mapping[str, str], verb: str = "changed") -> Check:
    message = f"{verb} {counted(used, unit)}; the budget is {limit}"
    if used <= limit:
        return OVER_BUDGET.passed(message, expected=limit, observed=used)
    locations = [Location(path, note=note) for path, note in notes.items()]
    return OVER_BUDGET.failed(message, expected=limit, observed=used, locations=locations)


def _lines(run: Run, change: Change) -> int:
    try:
        after = _text(run.after, None if change.kind is ChangeKind.DELETED else change.path)
        before = None if after is None else _text(run.before, change.path_before)
    except OnlyAPointer:
        from denominator.api import has_binary_suffix  # The file formats are slow to import.

        if has_binary_suffix(change.path):
            return 0
        raise
    try:
        return 0 if before is None or after is None else changed_lines(before, after)
    except Unavailable as error:
        raise Unavailable(f"{change.path}: {error.message}", error.remedy) from None


def _text(tree: Tree, path: str | None) -> bytes | None:
    """A file's content, or None for one that has no lines: a binary, a link to nowhere, a nested repository."""
    if path is None:
        return b""
    try:
        with tree.open(path) as stream:
            if is_binary(stream.read(_HEAD_BYTES)):
                return None
    except OnlyAPointer:
        raise
    except Unavailable:
        return None
    return real_content(path, tree.read(path))
