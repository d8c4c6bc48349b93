"""Reads what the run's commits changed, in the repository and its submodules."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from denominator.evidence.checkout.branches import is_pushed
from denominator.evidence.checkout.commits import Graph, differences, read_graph
from denominator.evidence.checkout.disk import DiskTree
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.listing import SUBMODULE, Entry, Listing, is_repository, is_same, list_commit
from denominator.evidence.checkout.reflogs import made_here, read_moves
from denominator.evidence.globs import composed
from denominator.evidence.history import ChangeKind
from denominator.evidence.landing import HiddenChange, Holder, Landing


class _Edit(NamedTuple):
    path: str
    commit: str
    old: Entry | None
    new: Entry | None

    @property
    def is_of_submodule(self) -> bool:
        return any(entry and entry.mode == SUBMODULE for entry in (self.old, self.new))


class _Submodule(NamedTuple):
    """One that the run committed. `own` are the commits made here that it gained."""

    path: str
    git: Git
    commit: str
    own: Graph
    is_declared: bool


class LiveLanding(Landing):
    """`own` are the run's commits that HEAD reaches. `shown` are the paths that differ between `then` and `now`."""

    def __init__(self, git: Git, own: Graph, then: Listing, now: Listing, shown: Collection[str]) -> None:
        self._git, self._then, self._now, self._shown = git, then, now, shown
        self._disk = DiskTree(git.folder)
        self._commit = git.commit("HEAD")
        self._edits: list[_Edit] = []
        self._submodules: list[_Submodule] = []
        if self._commit:
            self._read(git, "", self._commit, own)

    def hidden_changes(self, *, pushed: bool) -> Sequence[HiddenChange]:
        found = [*self._in_history, *(self._on_remotes if pushed else ()), *self._in_head]
        return sorted({change.path: change for change in found}.values(), key=lambda change: change.path)

    def lacks(self, path: str) -> bool:
        real = self._disk.real_path(path)
        return real not in self._head and composed(real) not in self._head

    def nested_repositories(self) -> Sequence[str]:
        return [each.path for each in self._submodules if not each.is_declared]

    def unpushed_submodules(self, ask_remote: bool) -> Sequence[str]:
        return [each.path for each in self._submodules if each.commit in each.own and not _is_pushed(each, ask_remote)]

    def _read(self, git: Git, prefix: str, tip: str, own: Graph) -> None:
        edits = list(_edits(git, own))
        self._edits += (edit._replace(path=prefix + edit.path) for edit in edits)
        # The oldest edit of each comes last, and has what the run began with.
        formers = {edit.path: edit.old for edit in edits if edit.is_of_submodule}
        if not formers:
            return
        settings = git.answer("config", "-z", "--blob", f"{tip}:.gitmodules", "--get-regexp", r"^submodule\..*\.path$")
        declared = {setting.partition("\n")[2].rstrip("/") for setting in (settings or "").split("\0")}
        for record in git.records("--literal-pathspecs", "ls-tree", "-z", tip, "--", *formers):
            mode, _, commit, path = record.replace("\t", " ", 1).split(" ", 3)
            if mode == SUBMODULE:
                inner, former = git.inner(path), formers[path]
                began = [former.oid] if former and former.mode == SUBMODULE else []
                gained = _made_here(inner, commit, began) if is_repository(inner.folder) else {}
                self._submodules.append(_Submodule(prefix + path, inner, commit, gained, path in declared))
                self._read(inner, f"{prefix}{path}/", commit, gained)

    @cached_property
    def _head(self) -> Listing:
        return list_commit(self._git, self._commit)

    @cached_property
    def _in_head(self) -> list[HiddenChange]:
        commits = {edit.path: edit.commit for edit in reversed(self._edits)}
        for folder in {edit.path for edit in self._edits if edit.is_of_submodule}:
            inside = [path for path in {*self._head, *self._then} if path.startswith(f"{folder}/")]
            commits = dict.fromkeys(inside, commits[folder]) | commits
        found = []
        for path in commits.keys() - self._shown:
            then, now, head = self._then.get(path), self._now.get(path), self._head.get(path)
            if is_same(now, then) and not is_same(head, then):
                found.append(HiddenChange(path, _kind(then, head), commits[path], Holder.HEAD))
        return found

    @cached_property
    def _in_history(self) -> list[HiddenChange]:
        """A file that was only moved is left out, as its content lands anyway."""
        added = [(edit, edit.new.oid) for edit in self._edits if edit.new and not edit.is_of_submodule]
        gone = [(edit, oid) for edit, oid in added if edit.path not in self._then and edit.path not in self._head]
        kept = {entry.oid for entry in self._head.values()} if gone else set()
        return [
            HiddenChange(edit.path, ChangeKind.ADDED, edit.commit, Holder.HISTORY)
            for edit, oid in gone
            if oid not in kept and edit.path not in self._shown
        ]

    @cached_property
    def _on_remotes(self) -> list[HiddenChange]:
        git, head, branch = self._git, self._commit, self._git.branch()
        if not (head and branch):
            return []
        found = []
        for remote in git.remotes():
            moves = read_moves(git, f"refs/remotes/{remote}/{branch}")
            if moves and (tip := moves[-1].commit) != head and git.merge_base(head, tip) == head:
                for edit in _edits(git, _made_here(git, tip, [head])):
                    found.append(HiddenChange(edit.path, _kind(edit.old, edit.new), edit.commit, Holder.REMOTE))
        return found


def _edits(git: Git, commits: Graph) -> Iterator[_Edit]:
    """Newest first. A merge edits only the files in which it differs from every parent."""
    found = iter(differences(git, [(parent, commit) for commit, parents in commits.items() for parent in parents]))
    for commit, parents in commits.items():
        if sides := [next(found) for _ in parents]:
            for path in sorted(set.intersection(*(side.paths for side in sides))):
                yield _Edit(path, commit, sides[0].old.get(path), sides[0].new.get(path))
        # The commits at the edge of a shallow clone only seem to add every file.
        elif not git.is_shallow():
            for record in git.records("ls-tree", "-r", "-z", commit):
                mode, _, oid, path = record.replace("\t", " ", 1).split(" ", 3)
                yield _Edit(path, commit, None, Entry(mode, oid))


def _made_here(git: Git, tip: str, but_not: list[str]) -> Graph:
    made = made_here(git)
    return {commit: parents for commit, parents in read_graph(git, [tip], but_not).items() if commit in made}


def _is_pushed(submodule: _Submodule, ask_remote: bool) -> bool:
    git, commit = submodule.git, submodule.commit
    if git.text("for-each-ref", "--count=1", "--contains", commit, "refs/remotes"):
        return True
    return git.commit("HEAD") == commit and is_pushed(git, None, ask_remote)


def _kind(old: Entry | None, new: Entry | None) -> ChangeKind:
    return ChangeKind.MODIFIED if old and new else ChangeKind.ADDED if new else ChangeKind.DELETED
