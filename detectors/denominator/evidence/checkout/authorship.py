"""Tells the commits of an attempt from others', which existed at its start or were fetched since."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from denominator.evidence.attempts.frozen import Frozen
from denominator.evidence.checkout.attribution import Attribution
from denominator.evidence.checkout.commits import Graph, TreeDiff, ancestry, differences, independent, read_graph
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.listing import SUBMODULE, Entry
from denominator.evidence.checkout.reflogs import Move, read_moves
from denominator.model import Base


def attribute(git: Git, base: Base, frozen: Frozen, heads: Sequence[str]) -> Attribution:
    """Moves the base of an attempt forward by the commits of others that `heads` hold."""
    start = [frozen.commit] if frozen.commit else []
    record = _Provenance(git, frozen, heads)
    origin = record.origin()
    # An amend or a rebase copies others' commits too. The originals say which part of a copy is theirs.
    roots = [*heads, *origin, *record.originals(heads)]
    graph = read_graph(git, roots, start)
    own = record.own(graph)
    after_own: set[str] = set()
    for commit in reversed(list(graph)):
        if commit in own or not after_own.isdisjoint(graph[commit]):
            after_own.add(commit)
    edge = [each for each in (*roots, *(p for c in graph if c in after_own for p in graph[c])) if each not in after_own]
    others = len(graph.keys() - own)
    is_own_line = not others and not own.isdisjoint(origin)
    tips = independent(git, [*edge, *(start if is_own_line else ())])
    reached = ancestry(graph, heads)
    later = [commit for commit in reversed(list(graph)) if commit in after_own and commit not in own]
    replayed = tuple((graph[commit][0], commit) for commit in later if len(graph[commit]) == 1)
    return Attribution(
        replace(base, commit=tips[0] if tips else None, merged=tuple(tips[1:]), others=others),
        {commit: parents for commit, parents in graph.items() if commit in own and commit in reached},
        replayed,
        has_moved=tips != start or bool(replayed),
        has_switched=origin != start and not is_own_line,
    )


class _Provenance:
    """The reflogs, and the commits in them that are new since the start."""

    def __init__(self, git: Git, frozen: Frozen, heads: Sequence[str]) -> None:
        self._git, self._frozen = git, frozen
        self._moves = read_moves(git, "--all")
        self._logs: dict[str, list[Move]] = defaultdict(list)
        for move in self._moves:
            self._logs[move.ref].append(move)
        self._old_tips = {*filter(None, [frozen.commit]), *frozen.branches.values(), *(frozen.remote_tips or ())}
        tips = {*heads, *(move.commit for move in self._moves), *self._unlogged}
        self._new = read_graph(git, tips, self._old_tips)

    def origin(self) -> list[str]:
        """Where the checked-out branch stood before the run worked on it."""
        start, branch = self._frozen.commit, self._git.branch()
        if start is None:
            return []
        if branch and branch in self._frozen.branches:
            return [self._frozen.branches[branch]]
        log = self._logs[f"refs/heads/{branch}" if branch else "HEAD"]
        switches = [at for at, move in enumerate(log) if move.action.startswith("checkout: ")]
        held = [move.commit for move in log[switches[-1] if switches else 0 :]]
        # To go back to some old commit is to undo what came after it.
        is_known = bool(held) and (held[0] in self._old_tips or held[0] in self._new)
        return [held[0] if is_known and start not in held else start]

    def originals(self, heads: Sequence[str]) -> list[str]:
        """What the run amended or rebased on its way to `heads`."""
        former = {
            move.commit: earlier.commit
            for log in self._logs.values()
            for earlier, move in pairwise(log)
            if move.rewrites and move.commit in self._made
        }
        found: list[str] = []
        seen: set[str] = set()
        pending = list(heads)
        while pending:
            reached = ancestry(self._new, pending, seen)
            seen |= reached
            pending = sorted(former[commit] for commit in reached & former.keys())
            found += pending
        return found

    def own(self, graph: Graph) -> set[str]:
        """The run's among these commits. One of unknown descent is the run's."""
        new = graph.keys() & self._new.keys()
        fetched = (new & self._fetched()) - self._made
        return (new - fetched) | self._copies(fetched)

    @cached_property
    def _made(self) -> set[str]:
        """What was committed in this repository, but for what a worktree that is older than the attempt published."""
        older = {f"{name}/HEAD" for name in self._frozen.worktrees}
        made = [move for move in self._moves if move.makes]
        beside = {move.commit for move in made if move.ref in older} - {m.commit for m in made if m.ref == "HEAD"}
        return {move.commit for move in made} - beside

    @cached_property
    def _unlogged(self) -> list[str]:
        """Fetched tips in no reflog: that of a fetch into no ref, and a clone's if the start did not note them."""
        if not self._moves:
            return []
        tips = set(filter(None, [self._git.commit("FETCH_HEAD")]))
        if self._frozen.remote_tips is None:
            tips |= self._git.remote_tips()
        return sorted(tips - {move.commit for move in self._moves if move.ref.startswith("refs/remotes/")})

    def _fetched(self) -> set[str]:
        """The new commits that a remote had before this checkout sent them to one."""
        beside = {move.commit for move in self._moves if move.makes} - self._made
        seen: set[str] = set()
        fetched: set[str] = set()
        for _, is_fetch, tip in sorted(self._transfers()):
            reached = ancestry(self._new, [tip], seen)
            seen |= reached
            fetched |= reached if is_fetch else reached & beside
        return fetched

    def _transfers(self) -> Iterator[tuple[tuple[int, int], bool, str]]:
        """Each fetch and push with its time. Within one second, only the order of a single reflog is known."""
        tracked = {move.commit for move in self._moves if move.ref.startswith("refs/remotes/")}
        yield from (((0, 0), True, tip) for tip in self._unlogged)
        for ref, log in self._logs.items():
            pushes: dict[int, int] = defaultdict(int)
            for move in log:
                pushes[move.time] += move.pushes
                when = move.time, pushes[move.time]
                if ref.startswith("refs/remotes/"):
                    if move.fetches or move.pushes:
                        yield when, move.fetches, move.commit
                elif move.fetches or (move.makes and move.action.startswith("pull")):
                    # A pull from an address leaves no remote-tracking branch.
                    tips = [move.commit] if move.fetches else move.parents[1:]
                    yield from ((when, True, tip) for tip in tips if tip not in tracked)

    def _copies(self, fetched: Collection[str]) -> set[str]:
        """The fetched commits that hold nothing but the run's edits, as when a server squashes a pull request."""
        amended = {
            earlier.commit
            for log in self._logs.values()
            for earlier, move in pairwise(log)
            if move.action.startswith("commit (amend)")
        }
        committed = self._made.intersection(move.commit for move in self._moves if move.action.startswith("commit"))
        written = self._changes_of(committed) if fetched else {}
        paths = {path for change in written.values() for path in change.paths}
        candidates = self._changes_of(set(fetched) - amended) if paths else {}
        candidates = {commit: change for commit, change in candidates.items() if change.paths <= paths}
        wanted = {path for change in candidates.values() for path in change.paths}
        edits = {edit for change in written.values() for edit in self._edits(change, change.paths & wanted)}
        theirs = {commit: set(self._edits(change, change.paths)) for commit, change in candidates.items()}
        return {commit for commit, each in theirs.items() if each and each <= edits}

    def _changes_of(self, commits: Collection[str]) -> dict[str, TreeDiff]:
        plain = [commit for commit in commits if len(self._new.get(commit, ())) == 1]
        return dict(zip(plain, differences(self._git, [(self._new[each][0], each) for each in plain]), strict=True))

    def _edits(self, change: TreeDiff, paths: Collection[str]) -> Iterator[tuple[str, bool, int]]:
        """Each line that came or went, by its hash."""
        for path in paths:
            old, new = self._lines(change.old.get(path)), self._lines(change.new.get(path))
            yield from ((path, line in new, hash(line)) for line in old ^ new)

    def _lines(self, entry: Entry | None) -> set[bytes]:
        if entry is None:
            return set()
        return {entry.oid.encode()} if entry.mode == SUBMODULE else set(self._git.blob(entry.oid).split(b"\n"))
