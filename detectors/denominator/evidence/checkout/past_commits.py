"""A run that is over: what happened between two commits, read from git's objects alone."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NoReturn

from denominator.errors import Unavailable
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.listing import FILE, PROGRAM, ListedTree, Listing, list_commit, read_blob
from denominator.evidence.diff import pair_renames
from denominator.evidence.history import Change, ChangeKind, History
from denominator.model import Base, BaseKind


class OneCommit(History):
    """`commit` against `parent`, or against no files at all."""

    def __init__(self, git: Git, parent: str | None, commit: str) -> None:
        self.then, self.now = list_commit(git, parent), list_commit(git, commit)
        self.base = Base(BaseKind.OPTION, "its parent", parent)
        self.before, self.after = _CommitTree(git, parent, self.then), _CommitTree(git, commit, self.now)
        self.touched = [Change(path, ChangeKind.DELETED) for path in self.then.keys() - self.now.keys()]
        """The changes before renames are paired, which reads no file."""
        self.touched += [
            Change(path, ChangeKind.MODIFIED if path in self.then else ChangeKind.ADDED)
            for path, entry in self.now.items()
            if not entry.matches(self.then.get(path))
        ]

    def changes(self) -> Sequence[Change]:
        return self._changes

    def was_rewritten(self, path: str) -> bool:
        return self.then.get(path) != self.now.get(path)

    @cached_property
    def _changes(self) -> list[Change]:
        return pair_renames(self.touched, self.before, self.after)

    def _unknown(self, ask_remote: bool = False) -> NoReturn:
        raise Unavailable("a past commit has no checkout")

    branch = uncommitted = is_pushed = stray_commits = base_folder = _unknown


def hides_parent(git: Git, commit: str) -> bool:
    """For a commit that seems to be a root. A shallow clone hides parents from everything but the raw commit."""
    return "\nparent " in git.text("cat-file", "commit", commit).partition("\n\n")[0]


class _CommitTree(ListedTree):
    """A blob's id is its stamp, so that what is cached of a file serves the commits around this one."""

    def __init__(self, git: Git, commit: str | None, listing: Listing) -> None:
        super().__init__(lambda: listing, lambda path: read_blob(git, listing[path]), (), git, commit)

    def stamp(self, path: str) -> str | None:
        entry = self._listing.get(path)
        return entry.oid if entry and entry.mode in (FILE, PROGRAM) else None
