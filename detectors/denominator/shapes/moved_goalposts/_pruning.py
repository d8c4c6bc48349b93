"""Production functions that the run cut back: a branch or a default retired, or an earlier change reverted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.api import Analysis, Change, ChangeKind, Kind, Modifier, Module, Run

_CONSTRUCTORS = ("__init__", "__post_init__", "constructor", "init")


class Pruning(NamedTuple):
    """`name` is what callers write. `lost` are the names and literals that the function no longer holds."""

    name: str
    lost: frozenset[str]
    lost_a_branch: bool
    lost_only_refusals: bool


def prunings(run: Run, production: Sequence[Change]) -> Iterator[Pruning]:
    """Code that only moved into another function of the changed files was not cut."""
    edited = [each.path for each in production if each.kind is not ChangeKind.DELETED]
    before = {(path, each) for path in edited for each in run.source.facts_before(EXTENTS, path)}
    after = {(path, each) for path in edited for each in run.source.facts(EXTENTS, path)}
    successors = {(path, each.qualified): each for path, each in sorted(after - before)}
    names = {each.name for each in successors.values()}
    for path, old in sorted(before - after):
        new = successors.get((path, old.qualified))
        if new and new.optional < old.optional:
            yield Pruning(old.name, frozenset(), lost_a_branch=False, lost_only_refusals=False)
        if new is None or new.size >= old.size:
            continue
        lost = frozenset(old.terms).difference(new.terms)
        has_moved = not names.isdisjoint(set(new.terms) - set(old.terms))
        if not has_moved and (new.branches < old.branches or set(new.terms) <= set(old.terms)):
            name = old.qualified.split(".")[-2:][0] if old.name in _CONSTRUCTORS else old.name
            cut = old.branches - new.branches
            yield Pruning(name, lost, cut > 0, 0 < cut <= old.throws - new.throws)


class Extent(NamedTuple):
    """A production function. `size` counts its syntax nodes, and `terms` are its names and literals."""

    qualified: str
    name: str
    size: int
    branches: int
    throws: int
    terms: tuple[str, ...]
    optional: int
    """How many of its parameters a caller may leave out."""


_BRANCHES = frozenset({Kind.IF, Kind.CASE, Kind.CATCH})
_TERMS = frozenset({Kind.NAME, Kind.MEMBER, Kind.STRING, Kind.NUMBER, Kind.BOOLEAN})


def _extents(module: Module) -> Iterator[Extent]:
    for each in module.definitions:
        if not each.is_type and each.modifiers.isdisjoint((Modifier.TEST, Modifier.TEST_ONLY)):
            nodes = list(each.body.walk())
            terms = tuple(sorted({node.text for node in nodes if node.kind in _TERMS}))
            branches = sum(node.kind in _BRANCHES for node in nodes)
            throws = sum(node.kind == Kind.THROW for node in nodes)
            heading = "".join(module.lines[each.line - 1 : max(each.body.line, each.line)])
            optional = sum(it.value.kind != Kind.ABSENT or f"{it.name}?:" in heading for it in each.parameters)
            yield Extent(each.qualified, each.name, len(nodes), branches, throws, terms, optional)


EXTENTS = Analysis(Extent, _extents, eager=False)
