"""Commits, their parents and what each changed."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.listing import Entry, Listing

Graph = Mapping[str, tuple[str, ...]]
"""Commits with their parents. Children come first."""

HEADS = ("HEAD", "MERGE_HEAD")
"""What the files on disk stem from: a merge may be unfinished."""


class TreeDiff(NamedTuple):
    """The files that differ between two commits, as each has them."""

    old: Listing
    new: Listing

    @property
    def paths(self) -> set[str]:
        return {*self.old, *self.new}


def resolve(git: Git, *names: str) -> list[str | None]:
    """The commit that each name stands for."""
    asked = "".join(f"{name}^{{commit}}\n" for name in names).encode(errors="surrogateescape")
    lines = git.text("cat-file", "--batch-check=%(objectname)", stdin=asked).split("\n")[:-1]
    return [None if " " in line else line for line in lines]


def read_graph(git: Git, tips: Iterable[str], but_not: Iterable[str]) -> Graph:
    revisions = "".join([*(f"{tip}\n" for tip in tips), *(f"^{commit}\n" for commit in but_not)])
    listed = git.text("rev-list", "--topo-order", "--parents", "--ignore-missing", "--stdin", stdin=revisions.encode())
    return {commit: tuple(parents) for commit, *parents in map(str.split, listed.splitlines())}


def ancestry(graph: Graph, tips: Iterable[str], but_not: Container[str] = ()) -> set[str]:
    """The commits of the graph that the tips reach, themselves included."""
    found, pending = set(), list(tips)
    while pending:
        commit = pending.pop()
        if commit in graph and commit not in found and commit not in but_not:
            found.add(commit)
            pending += graph[commit]
    return found


def merge_bases(git: Git, one: str, *others: str) -> list[str]:
    """The newest commits that `one` shares with any of the others."""
    return (git.answer("merge-base", "--all", one, *others) or "").split()


def independent(git: Git, commits: Sequence[str]) -> list[str]:
    """Those that no other of them contains, in the order given."""
    distinct = list(dict.fromkeys(commits))
    kept = git.text("merge-base", "--independent", *distinct).split() if len(distinct) > 1 else distinct
    return [commit for commit in distinct if commit in kept]


def differences(git: Git, pairs: Sequence[tuple[str, str]]) -> list[TreeDiff]:
    """One for each pair of an older and a newer commit."""
    asked = "".join(f"{new} {old}\n" for old, new in pairs).encode()
    options = ("--stdin", "--always", "-r", "-z", "--no-renames", "--ignore-submodules=none")
    fields = iter(git.text("diff-tree", *options, stdin=asked).split("\0")[:-1] if pairs else ())
    found: list[TreeDiff] = []
    for field in fields:
        if not field.startswith(":"):
            found.append(TreeDiff({}, {}))
            continue
        old_mode, new_mode, old_oid, new_oid, status = field[1:].split()
        path = next(fields)
        if status != "A":
            found[-1].old[path] = Entry(old_mode, old_oid)
        if status != "D":
            found[-1].new[path] = Entry(new_mode, new_oid)
    return found
