"""Refused tool calls, as the likely cause of whatever failed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.errors import Unavailable
from denominator.evidence.secrets import Redactor
from denominator.model import Check, Status, counted, shortlist
from denominator.plugin.run import Run
from denominator.plugin.transcripts import has_transcript, transcripts_of

_SUBJECT_CHARACTERS = 80


def denial_notes(run: Run, checks: Sequence[Check]) -> Iterator[str]:
    """One note, if the agent was refused anything."""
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
