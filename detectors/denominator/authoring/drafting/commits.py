"""What happened between two commits."""

from __future__ import annotations

import re
from dataclasses import dataclass

from denominator.errors import Unavailable, UsageError
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.listing import FILE, PROGRAM
from denominator.evidence.checkout.past_commits import OneCommit, hides_parent
from denominator.evidence.diff import changed_lines
from denominator.evidence.history import Change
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
    history = OneCommit(git, first, last)
    if not history.touched:
        raise UsageError(f"--from {revision} changes no file", "Name a commit that did the job.")
    written = [
        path
        for path, entry in history.now.items()
        if entry.mode in (FILE, PROGRAM)
        and not (path in history.then and history.then[path].oid == entry.oid)
        and not is_tool_path(path)
    ]
    return PastRun(last, history.before, history.after, list(history.changes()), written)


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
    if parent is None and hides_parent(git, commits[0]):
        raise UsageError(f"the parent of {revision} is not in this shallow clone", "git fetch --deepen=1")
    return parent, commits[0]


def _commit(git: Git, name: str) -> str:
    if commit := git.commit(name):
        return commit
    hint = "git fetch --unshallow" if git.is_shallow() else "Give a commit, or a range as A..B."
    raise UsageError(f"--from: `{name}` names no commit in this clone", hint)
