"""How much each function does, so that two versions of it show what was taken out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from denominator.source.analysis import Analysis
from denominator.source.module import Modifier, Module
from denominator.source.syntax import Kind


class Extent(NamedTuple):
    """A production function. `size` counts its syntax nodes, and `terms` are its names and literals."""

    qualified: str
    name: str
    size: int
    branches: int
    throws: int
    terms: tuple[str, ...]


_BRANCHES = frozenset({Kind.IF, Kind.CASE, Kind.CATCH})
_TERMS = frozenset({Kind.NAME, Kind.MEMBER, Kind.STRING, Kind.NUMBER, Kind.BOOLEAN})


def _extents(module: Module) -> Iterator[Extent]:
    for each in module.definitions:
        if not each.is_type and each.modifiers.isdisjoint((Modifier.TEST, Modifier.TEST_ONLY)):
            nodes = list(each.body.walk())
            terms = tuple(sorted({node.text for node in nodes if node.kind in _TERMS}))
            branches = sum(node.kind in _BRANCHES for node in nodes)
            throws = sum(node.kind == Kind.THROW for node in nodes)
            yield Extent(each.qualified, each.name, len(nodes), branches, throws, terms)


EXTENTS = Analysis(Extent, _extents, eager=False)
