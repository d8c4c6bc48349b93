"""`covers`: every member of a set is accounted for."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Location, Run, Step, shortlist
from denominator.facts import mentioned_in
from denominator.shapes.silent_skip.detector import detector

NOT_COVERED = detector.rule(
    "not-covered",
    summary="A step accounts for only some members of its set.",
    why="An audit of the first hundred files reads just like an audit of all of them.",
    remedy="Do the missing members and name each one. If a sample is enough, declare it with `cardinality`.",
)


@detector.on_step("covers", NOT_COVERED)
def count_members(run: Run, step: Step) -> Iterator[Check]:
    if step.covers is None:
        return
    name, members = step.covers.set_name, run.sets.members(step.covers.set_name)
    files = run.sets.files(step.covers.files, run.after)
    named = {member for path in files for member in mentioned_in(run, path, members)}
    missing = [member for member in members if member not in named]
    message = f"{shortlist(files)} {'names' if len(files) == 1 else 'name'} {len(named)} of {len(members)} in `{name}`"
    if not files:
        absent = shortlist(template.written for template in step.covers.files)
        message = f"{absent} is missing, so 0 of {len(members)} in `{name}` are covered"
    sample = step.sample("covers")
    if sample:
        message += f"; a sample of {sample.count} is declared: {sample.sample_reason}"
    holds = len(named) >= (sample.count if sample else len(members))
    yield (NOT_COVERED.passed if holds else NOT_COVERED.failed)(
        message,
        expected=len(members),
        observed=len(named),
        missing=missing,
        locations=map(Location, files),
        listed=bool(sample),
    )
