"""Replays a stretch of history, and says what that leaves out."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from denominator import limits
from denominator.contract.settings import SETTINGS_FILE
from denominator.engine.replay.judge import CommitJudge, ReplayedCommit, ReplayOrder
from denominator.engine.replay.log import LoggedCommit, first_parents, is_bare, repository_at
from denominator.engine.replay.workers import replay_apart, workers_for
from denominator.engine.run.contracts import kept_folder
from denominator.engine.run.options import Options
from denominator.errors import Unavailable, UsageError
from denominator.evidence.checkout import Checkout
from denominator.evidence.checkout.git import Git

_ACTIVITY = "Replaying commits"


class Replay(NamedTuple):
    """The commits, newest first."""

    commits: Sequence[ReplayedCommit]
    notes: Sequence[str]


def replay(options: Options, revisions: str, most: int, *, any_size: bool = False) -> Replay:
    """Raises `UsageError`."""
    git, progress = repository_at(options.folder), options.progress
    within = kept_folder(options, Checkout(git.folder, Path()))
    order = ReplayOrder(git.folder, options.select, options.ignore, any_size, _todays_settings(git), within)
    judge = CommitJudge(order)
    logged = first_parents(git, revisions, most + 1)
    commits = logged[:most]
    count = workers_for(len(commits))
    outcomes = replay_apart(order, commits, count) if count > 1 else (judge.replay(each) for each in commits)
    done: dict[LoggedCommit, ReplayedCommit] = {}
    progress(_ACTIVITY, 0, len(commits))
    with contextlib.closing(outcomes):
        for outcome in outcomes:
            done[outcome.commit] = outcome
            progress(_ACTIVITY, len(done), len(commits))
    notes = list(_notes(order, commits))
    if ".." in revisions and len(logged) > most:
        notes.append(f"{revisions} has more commits than these. Raise -n to replay them.")
    return Replay([done[commit] for commit in commits], notes)


def _todays_settings(git: Git) -> bytes | None:
    """From the disk, so that an edit can be tried before it is committed."""
    if is_bare(git):
        shown = git.attempt("cat-file", "blob", f"HEAD:{SETTINGS_FILE}")
        return None if shown.returncode else shown.stdout
    disk = Checkout(git.folder, Path(), git).disk()
    try:
        return disk.read(SETTINGS_FILE, limits.CONTRACT_BYTES) if disk.exists(SETTINGS_FILE) else None
    except Unavailable as error:
        raise UsageError(error.message) from None


def _notes(order: ReplayOrder, commits: Sequence[LoggedCommit]) -> Iterator[str]:
    yield "Nothing was run. Not judged: contracts with their commands and waivers, tasks, claims and agents' logs."
    if order.settings is not None:
        yield f"Today's {SETTINGS_FILE} gave every commit its `exclude` and `severity`. Edits to it were not judged."
    if order.within:
        yield f"Only the source in {order.within} was judged."
    if any(len(commit.parents) > 1 for commit in commits):
        yield "A merge was judged as one change, against its first parent. Lines that it dropped were not looked for."
    if order.select:
        yield f"Only these rules were used: {', '.join(order.select)}."
    if order.ignore:
        yield f"These rules were left out: {', '.join(order.ignore)}."
