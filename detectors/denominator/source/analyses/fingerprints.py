"""A hash of each definition that its name, place, layout, comments and doc string do not affect."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from denominator.source.analysis import Analysis
from denominator.source.module import Module
from denominator.source.syntax import Node


class Fingerprint(NamedTuple):
    qualified: str
    line: int
    digest: str


def digest(*roots: Node) -> str:
    """Equal for code that differs only in layout and comments."""
    shape = [(node.kind, node.text, len(node.children)) for root in roots for node in root.walk()]
    return hashlib.sha256(ascii(shape).encode()).hexdigest()[:20]


def _find(module: Module) -> Iterator[Fingerprint]:
    for definition in module.definitions:
        parameters = [Node("parameter", each.name, 0, 0, (each.value,)) for each in definition.parameters]
        found = digest(*definition.decorators, *definition.bases, *parameters, definition.body)
        yield Fingerprint(definition.qualified, definition.line, found)


FINGERPRINTS = Analysis(Fingerprint, _find, eager=False)
