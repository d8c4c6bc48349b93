"""`covers`: every member of a set is accounted for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from denominator.api import (
    Check,
    Fields,
    Key,
    Location,
    Remedy,
    Run,
    Schema,
    Step,
    Template,
    calls_left_out,
    has_transcript,
    shortlist,
    suggestion,
)
from denominator.shapes.silent_skip import detector
from denominator.shapes.silent_skip._readings import Readings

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


@dataclass(frozen=True)
class Covers:
    set_name: str
    files: tuple[Template, ...]
    in_transcript: bool = False


def _load(step: Fields, key: str) -> Covers:
    fields = step.child(key)
    name, known = fields.get("set"), fields.set_names
    if name is not None and name not in known:
        fields.complain("set", f"`{name}` is not a declared set", suggestion(name, known) or "Declare it under `sets`.")
    files = tuple(each for each in fields.templates("in") if each.written != "transcript")
    return Covers(name or "", files, "transcript" in fields.texts("in"))


def _say(value: Any, show: Callable[[Any], str]) -> list[str]:
    places = value["in"] if isinstance(value["in"], list) else [value["in"]]
    ways = ["read by the agent"] if "transcript" in places else []
    if files := [each for each in places if each != "transcript"]:
        ways.append(f"named in {show(files)}")
    return [f"every member of {value['set']} must be {' or '.join(ways)}"]


detector.declare(
    Key(
        "covers",
        Schema.mapping(
            "Every member of a set must be named in a file, or have been read.",
            {
                "set": Schema.text("The name of a declared set."),
                "in": Schema.texts("The files that name them, as paths or globs; or `transcript`."),
            },
            "set",
            "in",
        ),
        within="step",
        load=_load,
        records=lambda covers: covers.files,
        says=_say,
    )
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


def mentioned_in(run: Run, path: str, members: Sequence[str]) -> set[str]:
    """The members that a file names as whole tokens."""
    from denominator.api import mentioned  # Its readers are slow to import.

    top = run.evidence.top
    return mentioned(members, path, run.after.read(path), (top / run.root.folder).as_posix() if top else "")
