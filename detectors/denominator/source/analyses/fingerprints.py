"""A hash of each definition that its name, place, layout, comments and doc string do not affect."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from denominator.source.analysis import Analysis
from denominator.source.module import Module
from denominator.source.syntax import Kind, Node

_CUES = 4


class Fingerprint(NamedTuple):
    """`cues` are a few of its names. A file whose text lacks one has no definition with this digest."""

    qualified: str
    line: int
    digest: str
    cues: tuple[str, ...]


def digest(*roots: Node) -> str:
    """Equal for code that differs only in layout and comments."""
    return _hashed(_shape(*roots))


def _shape(*roots: Node) -> list[tuple[str, str, int]]:
    return [(node.kind, node.text, len(node.children)) for root in roots for node in root.walk()]


def _hashed(shape: list[tuple[str, str, int]]) -> str:
    return hashlib.sha256(ascii(shape).encode()).hexdigest()[:20]


def _find(module: Module) -> Iterator[Fingerprint]:
    for definition in module.definitions:
        parameters = [Node("parameter", each.name, 0, 0, (each.value,)) for each in definition.parameters]
        shape = _shape(*definition.decorators, *definition.bases, *parameters, definition.body)
        names = {text for kind, text, _ in shape if kind in (Kind.NAME, Kind.MEMBER) and text.isidentifier()}
        longest = sorted(names, key=lambda name: (-len(name), name))[:_CUES]
        # A front end may supply a name that the text leaves out.
        lines = module.lines[definition.first_line - 1 : definition.end_line]
        cues = tuple(name for name in longest if any(name in line for line in lines))
        yield Fingerprint(definition.qualified, definition.line, _hashed(shape), cues)


FINGERPRINTS = Analysis(Fingerprint, _find, eager=False)
