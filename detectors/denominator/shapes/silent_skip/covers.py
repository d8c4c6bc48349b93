"""`covers`: every member of a set is accounted for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from denominator.api import (
    Check,
    Location,
    Readings,
    Remedy,
    Run,
    Step,
    calls_left_out,
    has_transcript,
    mentioned_in,
    shortlist,
)
from denominator.shapes.silent_skip import detector

NOT_COVERED = detector.rule(
    "not-covered",
    summary="A step accounts for only some members of its set.",
    why="An audit of the first hundred files reads just like an audit of all of them.",
    remedy=Remedy(
        "Do the missing members and name each one.", for_person="If a sample is enough, declare it with `cardinality`."
    ),
)
_READ_THE_REST = Remedy(
    "Read each missing member whole.", for_person="If a sample is enough, declare it with `cardinality`."
)


@detector.on_step("covers", NOT_COVERED)
def count_members(run: Run, step: Step) -> Iterator[Check]:
    if step.covers is None:
        return
    name, members = step.covers.set_name, run.sets.members(step.covers.set_name)
    files = run.sets.files(step.covers.files, run.after)
    named = {member for path in files for member in mentioned_in(run, path, members)}
    sample = step.sample("covers")
    needed = sample.count if sample else len(members)
    message = f"{shortlist(files)} {'names' if len(files) == 1 else 'name'} {len(named)} of {len(members)} in `{name}`"
    bounds: list[str] = []
    # Files that cover the set by themselves need no transcript.
    if step.covers.in_transcript and (has_transcript(run) or not files or len(named) < needed):
        readings = run.once(Readings)
        named |= {member for member in members if readings.has_member(name, member)}
        if len(named) < needed and (gap := calls_left_out(run)):
            raise gap
        bounds = readings.bounds(
            path for each in members if each not in named for path in readings.paths_of(name, each)
        )
        message = f"the agent read {len(named)} of {len(members)} in `{name}`"
        if files:
            message = f"{len(named)} of {len(members)} in `{name}` were read, or are named in {shortlist(files)}"
        if bounds and len(named) < needed:
            message += f"; {bounds[0]}"
        files += [transcript.path for transcript in readings.transcripts]
    elif not files:
        absent = shortlist(template.written for template in step.covers.files)
        message = f"{absent} is missing, so 0 of {len(members)} in `{name}` are covered"
    if sample:
        message += f"; a sample of {sample.count} is declared: {sample.sample_reason}"
    check = (NOT_COVERED.passed if len(named) >= needed else NOT_COVERED.failed)(
        message,
        expected=len(members),
        observed=len(named),
        missing=[member for member in members if member not in named],
        locations=map(Location, files),
        listed=bool(sample),
    )
    if step.covers.in_transcript and len(named) < needed:
        check = replace(check, remedy=_READ_THE_REST, detail="\n".join(bounds[1:]))
    yield check
