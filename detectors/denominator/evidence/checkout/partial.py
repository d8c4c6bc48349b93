"""Fetches in batches the files that a partial clone lacks. Left alone, git makes one fetch for each."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from denominator.errors import Unavailable

if TYPE_CHECKING:
    from denominator.evidence.checkout.git import Git

# What git itself runs for one missing object, less the housekeeping.
_FETCH = (
    *("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head"),
    *("--recurse-submodules=no", "--no-auto-gc", "--filter=blob:none", "--stdin", "--"),
)
_SMALL_BATCHES = 3


class PartialClone:
    """A sparse checkout may omit most of a huge tree, so a whole commit is fetched only when small batches miss."""

    def __init__(self, git: Git, remote: str) -> None:
        self._git = git
        self._remote = remote
        self._missing: dict[str, set[str]] = {}
        self._batches = 0
        self._has_failed = False

    def provide(self, blob: str) -> None:
        """Fetches a file of a commit that was listed, if it is missing, and the others that are likely to be read."""
        for commit in self._git.listed:
            if blob in (missing := self._missing_in(commit)):
                self._batches += 1
                self._fetch(missing & {blob, *self._likely(commit)} if self._batches <= _SMALL_BATCHES else missing)
                return

    def provide_all(self, commit: str) -> None:
        if missing := self._missing_in(commit):
            self._fetch(missing)

    def _missing_in(self, commit: str) -> set[str]:
        if commit not in self._missing:
            listed = self._git.text(
                "rev-list", "--objects", "--no-object-names", "--no-walk", "--missing=print", commit
            )
            self._missing[commit] = {line[1:] for line in listed.split() if line.startswith("?")}
        return self._missing[commit]

    def _likely(self, commit: str) -> set[str]:
        """The files that have changed since, and the ignore rules."""
        changed = self._git.answer("diff-tree", "-r", "--no-renames", commit, "HEAD", "--") or ""
        files = self._git.records("ls-tree", "-r", "-z", commit)
        records = [*changed.split("\n"), *(each for each in files if each.endswith(".gitignore"))]
        return {record.split()[2] for record in records if record}

    def _fetch(self, blobs: set[str]) -> None:
        if not self._has_failed and os.environ.get("GIT_NO_LAZY_FETCH", "0") in ("0", "false"):
            self._has_failed = bool(
                self._git.attempt(*_FETCH, self._remote, stdin="\n".join(blobs).encode()).returncode
            )
            if not self._has_failed:
                self._missing = {commit: missing - blobs for commit, missing in self._missing.items()}
                return
        message = f"this partial clone lacks files of the base, and could not fetch them from {self._remote}"
        raise Unavailable(message, f"Make `git fetch {self._remote}` work, or clone without `--filter`.")
