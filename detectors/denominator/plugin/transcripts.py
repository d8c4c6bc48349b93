"""The transcripts of a run: which were named, and what they hold."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from denominator.errors import MissingFile, Unavailable
from denominator.evidence import globs
from denominator.evidence.checkout.disk import DiskTree
from denominator.evidence.secrets import Redactor
from denominator.evidence.transcripts.event_folder import events_at
from denominator.evidence.transcripts.locating import from_checkout, places_of
from denominator.evidence.transcripts.model import Ending, Transcript
from denominator.evidence.transcripts.reader import Log, OutputKeeper
from denominator.model import Check, Remedy, Status, counted, shortlist
from denominator.plugin.records import has_transcript

if TYPE_CHECKING:
    from denominator.plugin.evidence import Evidence
    from denominator.plugin.run import Run

_READ: WeakKeyDictionary[Evidence, Sequence[Transcript] | Unavailable] = WeakKeyDictionary()
_SUBJECT_CHARACTERS = 80
_NEVER_WRITTEN = Remedy(for_person="Check that the agent started, and that its log is written to this path.")


def transcripts_of(run: Run) -> Sequence[Transcript]:
    """Those of every contract and of the options, read once.

    Raises `Unavailable` if there is none or one cannot be read, and `MissingFile` if a contract's is absent.
    """
    if run.evidence not in _READ:
        try:
            _READ[run.evidence] = _read(run)
        except Unavailable as error:
            _READ[run.evidence] = error
    found = _READ[run.evidence]
    if isinstance(found, Unavailable):
        raise found
    return found


def calls_left_out(run: Run) -> Unavailable | None:
    """Why the transcripts cannot show that something was never done, if one of them lists no calls."""
    for each in transcripts_of(run) if has_transcript(run) else ():
        if not each.shows_calls:
            message = f"{each.path} holds only the result, not what the agent ran or read"
            return Unavailable(
                message, Remedy(for_person="Save the whole log: `--output-format stream-json --verbose`."), each.path
            )
    return None


def local_path(run: Run, transcript: Transcript, path: str) -> str | None:
    """A path as the log spells it, from the contract's root. None if it lies outside the agent's checkout."""
    known = run.once(_known_places)
    if id(transcript) not in known:
        known[id(transcript)] = transcript, places_of(transcript, run.history.after, run.evidence.top)
    from_top = from_checkout(path, transcript.cwd, known[id(transcript)][1])
    return None if from_top is None else run.root.from_top(from_top)


def denial_notes(run: Run, checks: Sequence[Check]) -> Iterator[str]:
    """One note, if the agent was refused a tool call: the likely cause of whatever failed."""
    try:
        denials = [each for log in transcripts_of(run) for each in log.denials] if has_transcript(run) else []
    except Unavailable:
        return
    if not denials:
        return
    redact = Redactor(run.evidence.environ)
    subjects = [" ".join(redact(denial.subject).split())[:_SUBJECT_CHARACTERS] for denial in denials]
    calls = [
        f"{each.tool} `{subject}`" if subject else each.tool for each, subject in zip(denials, subjects, strict=True)
    ]
    refused = f"was denied permission for {counted(len(denials), 'tool call')}: {shortlist(dict.fromkeys(calls))}."
    has_failed = any(check.status is Status.FAIL for check in checks)
    yield f"The likely cause: the agent {refused}" if has_failed else f"The agent {refused}"


def _known_places(run: Run) -> dict[int, tuple[Transcript, Sequence[str]]]:
    """By identity. Holding the transcript keeps its identity from being reused."""
    return {}


def _read(run: Run) -> Sequence[Transcript]:
    from denominator.evidence.transcripts.reading import read_log

    evidence, outputs = run.evidence, OutputKeeper()
    logs: dict[str, Log] = {}
    for place, log in (*_of_contracts(run, outputs), *_of_options(run, outputs)):
        logs.setdefault(place, log)
    # A glob may match a session and its sub-agents, which are read with the session.
    sessions = tuple(os.path.join(os.path.splitext(place)[0], "subagents", "") for place in logs)
    wanted = [log for place, log in logs.items() if not place.startswith(sessions)]
    if not wanted:
        raise Unavailable(
            "no transcript was given", Remedy(for_person="Pass --transcript, or name one under `transcript`.")
        )
    transcripts = [
        each for log in run.tracked("Reading transcripts", wanted) for each in read_log(log, evidence.readers)
    ]
    if evidence.record.is_live:
        for each in transcripts:
            each.ending, each.ending_detail = Ending.UNKNOWN, ""
    if evidence.record.final_message is not None:
        transcripts[-1].final_message = evidence.record.final_message
    return transcripts


def _of_options(run: Run, outputs: OutputKeeper) -> Iterator[tuple[str, Log]]:
    for path in run.evidence.record.transcripts:
        if not os.path.exists(path) and run.evidence.record.is_live:
            continue
        found = [path] if os.path.exists(path) or "*" not in path else _matches(path)
        if not found or not os.path.exists(found[0]):
            raise Unavailable(f"the transcript {_name(run, path)} does not exist", _NEVER_WRITTEN)
        yield from (_on_disk(run, each, outputs) for each in found)


def _of_contracts(run: Run, outputs: OutputKeeper) -> Iterator[tuple[str, Log]]:
    top, tree = run.evidence.top, run.history.after
    for chosen in run.evidence.contracts:
        templates = chosen.contract.transcripts
        sets = run.sets if chosen is run.chosen else run.evidence.sets_of(chosen)
        excluded = sets.globs(each for each in templates if each.is_negated)
        for name, template, binding in sets.expand(templates):
            pattern = template.pattern(binding)
            if not template.is_absolute:
                pattern = chosen.root.to_top(pattern)
            if top is None:
                logs = [(path, Log(path, tree, path, outputs)) for path in tree.glob(globs.Glob(pattern))]
            else:
                paths = _matches(os.path.join(globs.escape(str(top)), pattern))
                logs = [_on_disk(run, path, outputs) for path in paths]
            # While the agent runs, whatever saves its log may not have written it yet.
            if not logs and not run.evidence.record.is_live:
                problem = "matches no file" if template.is_glob else "does not exist"
                raise MissingFile(f"the transcript {name} {problem}", _NEVER_WRITTEN, name)
            yield from (each for each in logs if not excluded.excludes(each[1].name))


def _matches(pattern: str) -> list[str]:
    """Oldest first, since a later run's results replace an earlier one's."""
    if "*" not in pattern:
        return [path] if os.path.exists(path := globs.unescape(pattern)) else []
    spelled = "*".join(glob.escape(globs.unescape(part)) for part in pattern.split("*"))
    found = glob.glob(spelled, recursive=True, include_hidden=True)
    return sorted(filter(os.path.isfile, found), key=lambda path: (os.path.getmtime(path), path))


def _on_disk(run: Run, path: str, outputs: OutputKeeper) -> tuple[str, Log]:
    name, real = _name(run, path), Path(os.path.realpath(path))
    folder, events = events_at(real)
    if events:
        return str(folder), Log(
            name if real.is_dir() else _name(run, str(folder)), DiskTree(folder), "", outputs, events
        )
    if not os.path.isfile(path):
        kind = "a folder" if os.path.isdir(path) else "not a regular file"
        raise Unavailable(
            f"the transcript {name} is {kind}",
            Remedy(for_person="Save the agent's log to a file, and name that."),
            name,
        )
    return str(real), Log(name, DiskTree(real.parent), real.name, outputs)


def _name(run: Run, path: str) -> str:
    place, top = Path(os.path.normpath(path)), run.evidence.top
    if top and place.is_relative_to(top):
        return run.root.from_top(place.relative_to(top).as_posix())
    return place.as_posix()
