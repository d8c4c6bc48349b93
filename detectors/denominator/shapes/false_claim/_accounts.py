"""Each agent's last word, with the log that it is held against."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from denominator import api
from denominator.api import Transcript, Unavailable, has_transcript, local_path, regex, transcripts_of
from denominator.shapes.false_claim.claims import Claims, claims_in

if TYPE_CHECKING:
    from denominator.api import Run

SHOWS_HISTORY = regex(r"\bgit (?:pull|merge|log|show)\b|\bgh pr (?:diff|view)\b|ORIG_HEAD")
FIRST_PERSON = regex(r"(?i)\b(?:i|we)\b")
_NEXT_COMMIT = regex(r"(?im)^(?:co-authored|signed-off)-by: .*\n\n\* \S")


@dataclass(frozen=True)
class Account:
    """`edited` holds the log's edits in its checkout. Without `is_of_this_tree`, the tree can contradict nothing."""

    transcript: Transcript
    claims: Claims
    edited: frozenset[str]
    is_of_this_tree: bool
    is_squashed: bool = False
    """It joins the messages of several commits, and a later one may have undone what an earlier one says."""


def accounts_of(run: Run) -> Sequence[Account]:
    """One for each transcript, and one for `--claims`. A log that cannot be read is reported by other rules."""
    return run.once(_with_claims)


def _with_claims(run: Run) -> list[Account]:
    """The claims are about this tree, and are held against the last log if there is one."""
    accounts = _accounts(run) if has_transcript(run) else []
    if (file := run.evidence.record.claims) is None:
        return accounts
    claims, is_squashed = claims_in(api.claims_of(run)[0]), bool(_NEXT_COMMIT.search(file.text))
    if not accounts:
        return [Account(Transcript(file.name, "claims", shows_calls=False), claims, frozenset(), True, is_squashed)]
    last = accounts[-1]
    if last.is_of_this_tree and last.claims == claims:
        return accounts
    return [*accounts, Account(last.transcript, claims, last.edited, True, is_squashed)]


def _accounts(run: Run) -> list[Account]:
    try:
        transcripts = transcripts_of(run)
    except Unavailable:
        return []
    accounts = []
    for transcript in transcripts:
        newer = run.evidence.record.final_message if transcript is transcripts[-1] else None
        edited = frozenset(filter(None, (local_path(run, transcript, edit.path) for edit in transcript.edits)))
        claims = claims_in(newer or transcript.final_message)
        accounts.append(Account(transcript, claims, edited, _is_of_this_tree(run, transcript, edited)))
    return accounts


def _is_of_this_tree(run: Run, transcript: Transcript, edited: frozenset[str]) -> bool:
    if run.history.is_at(transcript.cwd):
        return True
    if not transcript.edits:
        return not transcript.cwd
    with contextlib.suppress(Unavailable):
        changed = edited & {path for change in run.changes() for path in change.paths}
        return bool(changed) and 2 * len(changed) >= len(edited)
    return False


def said(quote: str) -> str:
    return f'the agent says "{quote}"'
