"""Replays a stretch of history, and says what that leaves out."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.engine.replay.judge import CommitJudge, ReplayedCommit, ReplayOrder
from denominator.engine.replay.log import LoggedCommit, first_parents, repository_at
from denominator.engine.replay.workers import replay_apart, workers_for
from denominator.model import Progress, no_progress

_ACTIVITY = "Replaying commits"


class Replay(NamedTuple):
    """The commits, newest first."""

    commits: Sequence[ReplayedCommit]
    notes: Sequence[str]


def replay(order: ReplayOrder, revisions: str, most: int, progress: Progress = no_progress) -> Replay:
    """`order.folder` may be any folder of the repository. Raises `UsageError`."""
    git = repository_at(order.folder)
    order = order._replace(folder=git.folder)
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


def _notes(order: ReplayOrder, commits: Sequence[LoggedCommit]) -> Iterator[str]:
    yield "Nothing was run. Not judged: contracts with their commands and waivers, tasks, claims and agents' logs."
    if any(len(commit.parents) > 1 for commit in commits):
        yield "A merge was judged as one change, against its first parent. Lines that it dropped were not looked for."
    if order.select:
        yield f"Only these rules were used: {', '.join(order.select)}."
    if order.ignore:
        yield f"These rules were left out: {', '.join(order.ignore)}."
