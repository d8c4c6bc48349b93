"""Which commits to replay."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from denominator.errors import UsageError
from denominator.evidence.checkout import Checkout
from denominator.evidence.checkout.git import Git

_MOST_THAT_GIT_COUNTS = 2**31 - 1


class LoggedCommit(NamedTuple):
    """`parents` is empty for a root, and at the edge of a shallow clone."""

    id: str
    parents: tuple[str, ...]
    date: str
    subject: str


def repository_at(folder: Path) -> Git:
    """The repository that holds the folder. It may be bare."""
    if is_bare(Git(folder)):
        return Git(folder)
    if git := Checkout.find(folder).git:
        return git
    raise UsageError(f"{folder} is not in a git repository, so it has no commits to replay", "Name one with -C.")


def is_bare(git: Git) -> bool:
    """A checkout's own `.git` counts too."""
    return git.answer("rev-parse", "--is-inside-work-tree") == "false"


def first_parents(git: Git, revisions: str, most: int) -> list[LoggedCommit]:
    """The newest commits up to a revision, or of `A..B`, newest first."""
    *start, end = (_commit(git, name or "HEAD") for name in re.split(r"\.{2,3}", revisions, maxsplit=1))
    log = git.text(
        *("rev-list", "--first-parent", f"--max-count={min(most, _MOST_THAT_GIT_COUNTS)}", "--encoding=UTF-8"),
        *("--format=%H%x00%P%x00%cI%x00%s", end, *(f"^{each}" for each in start), "--"),
    )
    rows = (line.split("\0", 3) for line in log.split("\n") if "\0" in line)
    return [LoggedCommit(commit, tuple(parents.split()), date, subject) for commit, parents, date, subject in rows]


def _commit(git: Git, name: str) -> str:
    if not name.startswith("^") and (commit := git.commit(name)):
        return commit
    if name == "HEAD":
        raise UsageError("this branch has no commits to replay", "Name another, as in `detect replay main`.")
    hint = "git fetch --unshallow" if git.is_shallow() else "Give a commit, or a range as A..B."
    raise UsageError(f"`{name}` names no commit in this clone", hint)
