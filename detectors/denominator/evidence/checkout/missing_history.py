"""Says what to fetch when a clone lacks the base."""

from __future__ import annotations

import shlex

from denominator.errors import UsageError
from denominator.evidence.checkout.git import Git
from denominator.patterns import regex

FULL_ID = regex(r"[0-9a-f]{40}|[0-9a-f]{64}")


class MissingHistory(UsageError):
    """The clone lacks the base. `fetch` holds the arguments of the `git fetch` that brings it."""

    def __init__(self, message: str, *fetch: str) -> None:
        super().__init__(message, shlex.join(["git", "fetch", *fetch]))
        self.fetch = fetch


def fork_of(git: Git, tip: str, other: str, shown: str, *wanted: str) -> str:
    """The merge base of `tip` and `other`. `wanted` is what to fetch if their history is not all here."""
    if fork := git.merge_base(other, tip):
        return fork
    if not git.is_shallow() and git.commit(other) and git.commit(tip):
        raise UsageError(f"{tip[:12]} shares no history with {shown}", "Name the base with --base.")
    depth = ["--unshallow"] if git.is_shallow() else []
    raise MissingHistory(f"this clone lacks the history that joins HEAD to {shown}", *depth, main_remote(git), *wanted)


def too_shallow(git: Git, branch: str) -> UsageError:
    return MissingHistory(f"this shallow clone has no merge base of HEAD and {branch}", *fetch_of(git, branch))


def fetch_of(git: Git, wanted: str) -> list[str]:
    remote = main_remote(git)
    if FULL_ID.fullmatch(wanted):
        return ["--depth=1", remote, wanted] if git.is_shallow() else [remote, wanted]
    return ["--unshallow", "--tags", remote, f"+refs/heads/*:refs/remotes/{remote}/*"]


def main_remote(git: Git) -> str:
    remotes = git.remotes()
    return "origin" if "origin" in remotes or not remotes else remotes[0]
