"""Finds the definition that a name means, in its own file and through imports and base types."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from denominator.errors import Unavailable
from denominator.evidence.source.index import SourceIndex
from denominator.evidence.source.module import Definition, Module
from denominator.evidence.source.syntax import names

_MOST_IMPORT_HOPS = 4
_MOST_ANCESTORS = 20


class Symbol(NamedTuple):
    module: Module
    definition: Definition


class Symbols:
    """Holds the trees of the files that it opens, so keep one only for as long as one question takes."""

    def __init__(self, source: SourceIndex) -> None:
        self._source = source
        self._modules: dict[str, Module | None] = {}

    def function(self, module: Module, qualified: str) -> tuple[Symbol | None, Symbol | None]:
        """The function of this name, which may be inherited or imported, and the type whose method it is."""
        *owner, name = qualified.split(".")
        kind = self.lookup(module, tuple(owner)) if owner else None
        if kind and kind.definition.is_type:
            found = next(self.methods(kind, name), None)
        else:
            found, kind = self.lookup(module, (*owner, name)), None
        return (found if found and not found.definition.is_type else None), kind

    def lookup(self, module: Module, chain: tuple[str, ...], hops: int = _MOST_IMPORT_HOPS) -> Symbol | None:
        """What a dotted name means at the top level of `module`."""
        dotted = ".".join(chain)
        if found := module.named(dotted):
            return Symbol(module, found[-1])
        for each in module.imports if hops else ():
            if each.name != "*" and not f"{dotted}.".startswith(f"{each.alias}."):
                continue
            rest = chain if each.name == "*" else chain[each.alias.count(".") + 1 :]
            places = [(each.module, rest)]
            if each.name not in ("", "*"):
                places = [(each.module, (each.name, *rest)), (each.submodule, rest)]
            for imported, inner in places:
                other = self._imported(module, imported)
                if other and (symbol := self.lookup(other, inner, hops - 1)):
                    return symbol
        return None

    def lineage(self, kind: Symbol) -> Iterator[Symbol]:
        """A type, then those of its ancestors that the project defines, nearest first."""
        found = [kind]
        for module, definition in found:
            yield Symbol(module, definition)
            for base in definition.bases:
                parent = self.lookup(module, names(base))
                if parent and parent not in found and len(found) < _MOST_ANCESTORS:
                    found.append(parent)

    def methods(self, kind: Symbol, name: str) -> Iterator[Symbol]:
        """The method that a type has under this name, then those that it overrides."""
        for module, definition in self.lineage(kind):
            yield from (Symbol(module, found) for found in module.named(f"{definition.qualified}.{name}")[-1:])

    def _imported(self, module: Module, imported: str) -> Module | None:
        for path in self._source.imported_files(module.path, imported)[:1]:
            if path not in self._modules:
                try:
                    self._modules[path] = self._source.module(path)
                except Unavailable:
                    self._modules[path] = None
            return self._modules[path]
        return None
