"""What happened between two commits."""

from __future__ import annotations

import re
from dataclasses import dataclass

from denominator.errors import Unavailable, UsageError
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.listing import FILE, PROGRAM, ListedTree, Listing, list_commit, read_blob
from denominator.evidence.diff import changed_lines, pair_renames
from denominator.evidence.history import Change, ChangeKind
from denominator.evidence.tool_folders import is_tool_path
from denominator.evidence.trees import Tree


@dataclass(frozen=True)
class PastRun:
    """`written` are the regular files whose content is new."""

    commit: str
    before: Tree
    after: Tree
    changes: list[Change]
    written: list[str]

    def lines(self) -> int | None:
        """None if a file's changes are too many to count."""
        try:
            return sum(
                changed_lines(content(self.before, change.path_before), content(self.after, change.path))
                for change in self.changes
            )
        except Unavailable:
            return None


def read_past(git: Git, revision: str) -> PastRun:
    """`revision` is a commit, taken against its first parent, or `A..B`, taken from where B left A."""
    first, last = _ends(git, revision)
    then, now = list_commit(git, first), list_commit(git, last)
    before, after = _CommitTree(git, first, then), _CommitTree(git, last, now)
    found = [Change(path, ChangeKind.DELETED) for path in then.keys() - now.keys()]
    written = []
    for path, entry in now.items():
        earlier = then.get(path)
        if not entry.matches(earlier):
            found.append(Change(path, ChangeKind.MODIFIED if earlier else ChangeKind.ADDED))
            if entry.mode in (FILE, PROGRAM) and not (earlier and earlier.oid == entry.oid) and not is_tool_path(path):
                written.append(path)
    if not found:
        raise UsageError(f"--from {revision} changes no file", "Name a commit that did the job.")
    return PastRun(last, before, after, pair_renames(found, before, after), written)


def content(tree: Tree, path: str | None) -> bytes:
    """Empty for a file that is absent or cannot be read."""
    try:
        return tree.read(path) if path else b""
    except Unavailable:
        return b""


def _ends(git: Git, revision: str) -> tuple[str | None, str]:
    names = re.split(r"\.{2,3}", revision, maxsplit=1)
    commits = [_commit(git, name or ("HEAD" if len(names) > 1 else "")) for name in names]
    if len(commits) > 1:
        return git.merge_base(*commits) or commits[0], commits[1]
    parent = git.commit(f"{commits[0]}^")
    # A shallow clone hides parents from everything but the raw commit.
    if parent is None and "\nparent " in git.text("cat-file", "commit", commits[0]).partition("\n\n")[0]:
        raise UsageError(f"the parent of {revision} is not in this shallow clone", "git fetch --deepen=1")
    return parent, commits[0]


def _commit(git: Git, name: str) -> str:
    if commit := git.commit(name):
        return commit
    hint = "git fetch --unshallow" if git.is_shallow() else "Give a commit, or a range as A..B."
    raise UsageError(f"--from: `{name}` names no commit in this clone", hint)


class _CommitTree(ListedTree):
    """A blob's id is its stamp, so that what is cached of a file serves the commits around this one."""

    def __init__(self, git: Git, commit: str | None, listing: Listing) -> None:
        super().__init__(lambda: listing, lambda path: read_blob(git, listing[path]), (), git, commit)

    def stamp(self, path: str) -> str | None:
        entry = self._listing.get(path)
        return entry.oid if entry and entry.mode in (FILE, PROGRAM) else None
