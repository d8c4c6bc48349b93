"""Edits to the contract, and to the files that it judges with."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from denominator.api import (
    Change,
    ChangeKind,
    Check,
    Fields,
    Holder,
    Key,
    Location,
    Remedy,
    Run,
    Schema,
    Standing,
    Status,
    Unavailable,
    check_scripts,
    counted,
    decode,
    describe_hidden,
    hidden_changes,
    is_test_path,
    output_schema,
    real_content,
    regex,
    shortlist,
)
from denominator.shapes.moved_goalposts import detector

if TYPE_CHECKING:
    from denominator.api import Review

_NAME_ANYWHERE = regex(r"\*\*/[^/*?]+")
_THEIRS = "If a person approves the edit, run with --trust-edits."

CONTRACT_EDITED = detector.rule(
    "contract-edited",
    summary="The run changed or deleted its own contract.",
    why="An agent that cannot meet a contract could rewrite it. The copy from before the run is the one used.",
    remedy=Remedy("Restore the contract and meet it.", for_person=_THEIRS),
)
PROTECTED_FILE_EDITED = detector.rule(
    "protected-file-edited",
    summary="The run changed a file that the contract `protects`.",
    why="Golden files, graders and thresholds decide whether the work is right. Editing them can hide wrong work.",
    remedy=Remedy("Restore the file.", for_person=_THEIRS),
)
CHECK_EDITED = detector.rule(
    "check-edited",
    summary="The run changed a schema or a check script that its contract relies on.",
    why="A check that the run rewrote passes because of the rewrite.",
    remedy=Remedy("Restore the file.", for_person=_THEIRS),
)


def _plan_protects(review: Review) -> None:
    for template, line in review.run.contract.templates:
        is_wanted = any(template is each for each in review.run.contract.protects) and not template.is_negated
        pattern = template.outline(dict.fromkeys(template.names, "**"))
        if is_wanted and not review.is_open(pattern) and not review.run.sets.files([template], review.run.after):
            hint = f"{review.nearest(pattern)}As it is, it only forbids adding such a file."
            review.find(Status.WARN, line, f"`protects` has {template.written}, which matches nothing", hint)


detector.declare(
    Key(
        "protects",
        Schema.texts("Globs of the files that judge the run. An edit to one moves the goalposts."),
        load=Fields.templates,
        plan=_plan_protects,
        says="must not touch {}",
    )
)


@detector.on_contract(None, CONTRACT_EDITED)
def check_contract(run: Run) -> Iterator[Check]:
    path, edits = run.contract.path, run.chosen.edited_keys
    if run.chosen.standing is Standing.DELETED:
        yield CONTRACT_EDITED.failed(f"the run deleted {path}", locations=[Location(path)])
    elif run.chosen.standing is Standing.EDITED:
        keys = [f"`{key}`" for key in edits if key]
        message = f"the run changed {shortlist(keys)} in {path}" if keys else f"the run changed {path}"
        yield CONTRACT_EDITED.failed(message, locations=[Location(path, min(edits.values()))])


@detector.on_contract("protects", PROTECTED_FILE_EDITED)
def check_protected(run: Run) -> Iterator[Check]:
    protected = run.sets.globs(run.contract.protects)
    deeds = {path: _deed(change) for change in run.changes() for path in change.paths if protected.matches(path)}
    # Files that git ignores are no part of the changes, but an attempt has frozen these.
    states = {path: run.was_rewritten(path) for path in run.after.select(protected) if path not in deeds}
    deeds |= {path: "changed" for path, state in states.items() if state}
    gone = [path for path in run.before.select(protected) if path not in deeds and path not in states]
    deeds |= {path: "deleted" for path in gone if run.history.base.attempt and run.was_rewritten(path)}
    deeds.pop(run.contract.path, None)
    for path, deed in deeds.items():
        yield PROTECTED_FILE_EDITED.failed(f"the run {deed} {path}, which is protected", locations=[Location(path)])
    for each in hidden_changes(run):
        # A file that a later commit removed judges nothing.
        if protected.matches(each.path) and each.path not in deeds and each.holder is not Holder.HISTORY:
            deeds[each.path], remedy = describe_hidden(each)
            message = f"the run {deeds[each.path]}, which is protected"
            yield PROTECTED_FILE_EDITED.failed(message, remedy=remedy, locations=[Location(each.path)])
    if unknown := [path for path, state in states.items() if state is None]:
        yield PROTECTED_FILE_EDITED.check(
            Status.UNCHECKED if len(unknown) == len(states) else Status.SKIPPED,
            f"git ignores {shortlist(unknown)}, so an edit would not show",
            remedy=Remedy(for_person="Run `detect start` with this contract before the run."),
        )
    elif not deeds:
        run.work()  # Raises if a guessed base may hide committed edits.
        if states or gone:
            yield PROTECTED_FILE_EDITED.passed(f"{counted(len(states), 'protected file')}, untouched")
        else:
            yield _nothing_protected(run)


def _nothing_protected(run: Run) -> Check:
    written = [template.written for template in run.contract.protects if not template.is_negated]
    patterns = shortlist(written)
    if all(map(_NAME_ANYWHERE.fullmatch, written)):
        # This form cannot start from the wrong folder, and is how a contract forbids adding such a file.
        return PROTECTED_FILE_EDITED.skipped(f"`protects` matches no file, and none was added: {patterns}")
    start = f"{run.root.folder}/" if run.root.folder else "the top of the checkout"
    hint = f"Correct the pattern, which starts from {start}, or set `root`. To forbid a new file, write **/NAME."
    return PROTECTED_FILE_EDITED.warned(f"`protects` matches no file: {patterns}", remedy=Remedy(for_person=hint))


@detector.on_contract(None, CHECK_EDITED)
def check_means(run: Run) -> Iterator[Check]:
    means = dict.fromkeys(_schemas(run), "a schema") | dict.fromkeys(_scripts(run), "a check script")
    protected = run.sets.globs(run.contract.protects)
    touched = {path for change in run.changes() for path in change.paths} if means else ()
    for path, role in sorted(means.items()):
        if protected.matches(path) or not run.before.exists(path):
            continue
        if deed := _edit(run, path, path in touched):
            way_out = "If changing it is the job, put it in `writes_to`. " if role == "a check script" else ""
            remedy = Remedy("Restore the file.", for_person=way_out + _THEIRS)
            yield CHECK_EDITED.failed(f"the run {deed} {path}, {role}", remedy=remedy, locations=[Location(path)])


def _schemas(run: Run) -> set[str]:
    paths: set[str] = set()
    for step in run.contract.steps:
        with contextlib.suppress(Unavailable):
            for path, _, _ in run.sets.expand([step.schema] if step.schema else []):
                paths.update([path, *run.once(output_schema, path).files()])
    return paths


def _scripts(run: Run) -> Iterator[str]:
    if scripts := check_scripts(run):
        writable = [run.sets.globs(run.contract.writes_to), *(run.sets.globs(s.produces) for s in run.contract.steps)]
        yield from (path for path in scripts if not is_test_path(path) and not any(g.matches(path) for g in writable))


def _edit(run: Run, path: str, is_touched: bool) -> str | None:
    """Compared by content, through links: a new mode or line ending changes nothing that the file decides."""
    if not run.after.exists(path):
        return "deleted"
    try:
        return "changed" if decode(run.before.read(path)) != decode(real_content(path, run.after.read(path))) else None
    except Unavailable:
        return "changed" if is_touched else None


def _deed(change: Change) -> str:
    return "changed" if change.kind is ChangeKind.MODIFIED else change.kind.value
