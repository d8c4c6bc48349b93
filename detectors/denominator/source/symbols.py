"""Finds the definition that a name means: in its own file, in its package, and through imports and base types."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.errors import Unavailable
from denominator.languages import language_of
from denominator.patterns import regex
from denominator.source.imports import imports_of
from denominator.source.index import SourceIndex
from denominator.source.module import Definition, Modifier, Module, Variable
from denominator.source.roles import is_test_path
from denominator.source.syntax import ABSENT, Kind, names

_MOST_IMPORT_HOPS = 4
_MOST_ANCESTORS = 20
# func (s *Store) Save(
_DECLARED = regex(
    r"\b(?:class|struct|record(?: class| struct)?|object|interface|enum|protocol|actor|type|func?|fn)\s+"
    r"(?:\([^()\n]*\)\s*|<[^\n(]*?>\s*)?(?:\w+\.)*(\w+)"
)


class Symbol(NamedTuple):
    """A definition, with the file that holds it."""

    module: Module
    definition: Definition


class Symbols:
    """Holds the trees of the files that it opens, so keep one only for as long as one question takes."""

    def __init__(self, source: SourceIndex) -> None:
        self._source = source
        self._modules: dict[str, Module | None] = {}
        self._packages: dict[tuple[str, str], dict[str, list[str]]] = {}
        self._lineages: dict[Definition, list[Symbol]] = {}

    def function(self, module: Module, qualified: str) -> tuple[Symbol | None, Symbol | None]:
        """The function of this name, which may be inherited or imported, and the type whose method it is."""
        self._modules[module.path] = module
        qualified = re.sub(r"[(*)]", "", qualified).replace("::", ".")
        nested = {each.qualified for each in module.definitions if each.qualified.endswith(f".{qualified}")}
        if len(nested) == 1 and not module.named(qualified):
            [qualified] = nested
        *owner, name = qualified.split(".")
        kind = self.lookup(module, tuple(owner)) if owner else None
        if owner and not kind and module.named(qualified):
            # The type is out of sight, but its methods here still belong together.
            kind = Symbol(module, Definition(owner[-1], ".".join(owner), True, None, 0, 0, 0, ABSENT))
        found = [Symbol(module, each) for each in module.named(qualified)[-1:]]
        if kind and kind.definition.is_type:
            found += [each for each in self.methods(kind, name) if each.definition.body.children or not found]
        else:
            found += filter(None, [self.lookup(module, (*owner, name), package=False)])
            kind = None
        return next((each for each in found if not each.definition.is_type), None), kind

    def lookup(
        self, module: Module, chain: tuple[str, ...], hops: int = _MOST_IMPORT_HOPS, *, package: bool = True
    ) -> Symbol | None:
        """What a dotted name means at the top level of `module`, or in its `package`."""
        if found := module.named(".".join(chain)):
            return Symbol(module, found[-1])
        shares_packages = imports_of(module.path).shares_packages
        for imported, inner in _origins(module, chain) if hops else ():
            paths = self._source.imported_files(module.path, imported)
            for other in self._opened(paths if shares_packages else paths[:1]):
                # A static method is imported by its class's name, which is the file's.
                stem = posixpath.splitext(posixpath.basename(other.path))[0]
                symbol = self.lookup(other, inner, hops - 1, package=False)
                if symbol := symbol or self.lookup(other, (stem, *inner), 0, package=False):
                    return symbol
        for other in self._neighbours(module, chain[0]) if package and shares_packages else ():
            if found := other.named(".".join(chain)):
                return Symbol(other, found[-1])
        return None

    def overloads(self, function: Symbol) -> list[Symbol]:
        """The functions that share this one's name, last first, where the language has overloading."""
        module, definition = function
        found = module.named(definition.qualified)[::-1] if imports_of(module.path).overloads else [definition]
        return [Symbol(module, each) for each in found]

    def lineage(self, kind: Symbol) -> Sequence[Symbol]:
        """A type, then those of its ancestors that the project defines, nearest first."""
        if kind.definition not in self._lineages:
            found = self._lineages[kind.definition] = self.overloads(kind) or [kind]
            if Modifier.PARTIAL in kind.definition.modifiers:
                others = self._neighbours(kind.module, kind.definition.name)
                found += [Symbol(each, part) for each in others for part in each.named(kind.definition.qualified)]
            for module, definition in found:
                for base in definition.bases:
                    parent = self.lookup(module, names(base))
                    if parent and parent not in found and len(found) < _MOST_ANCESTORS:
                        found.append(parent)
        return self._lineages[kind.definition]

    def methods(self, kind: Symbol, name: str) -> Iterator[Symbol]:
        """The methods that a type has under this name, then those that they override."""
        for module, definition in self.lineage(kind):
            companion = imports_of(module.path).companion
            owners = [definition.qualified, *([f"{definition.qualified}.{companion}"] if companion else ())]
            for home in (module, *self._neighbours(module, name)):
                for owner in owners:
                    for found in home.named(f"{owner}.{name}")[-1:]:
                        yield from self.overloads(Symbol(home, found))

    def fields(self, kind: Symbol) -> list[Variable]:
        """A type's fields, inherited ones too. One that is set from a constructor's parameter has its type."""
        found = []
        for module, definition in self.lineage(kind):
            constructors = [each for each in module.members(definition) if Modifier.CONSTRUCTOR in each.modifiers]
            types = {parameter.name: parameter.type for each in constructors for parameter in each.parameters}
            for each in definition.fields:
                is_injected = each.type.kind == Kind.ABSENT and each.value.kind == Kind.NAME
                found.append(each._replace(type=types.get(each.value.text, each.type)) if is_injected else each)
        return found

    def _neighbours(self, module: Module, name: str) -> Iterator[Module]:
        """The other files of a package that seem to declare a name."""
        package_of = imports_of(module.path).package_of
        if (package := package_of(module.path)) is None:
            return
        if (module.language, package) not in self._packages:
            declaring = self._packages[module.language, package] = {}
            for path in self._source.all_paths():
                if language_of(path) == module.language and package_of(path) == package and not is_test_path(path):
                    for declared in set(_DECLARED.findall(self._source.text(path))):
                        declaring.setdefault(declared, []).append(path)
        paths = self._packages[module.language, package].get(name, ())
        yield from self._opened([path for path in paths if path != module.path])

    def _opened(self, paths: Sequence[str]) -> Iterator[Module]:
        for path in paths:
            if path not in self._modules:
                try:
                    self._modules[path] = self._source.module(path)
                except Unavailable:
                    self._modules[path] = None
            if module := self._modules[path]:
                yield module


def _origins(module: Module, chain: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The modules that a dotted name may come from, each with the name that it has there."""
    dotted, language = ".".join(chain), imports_of(module.path)
    for each in module.imports:
        if each.name == "*":
            yield each.module, chain
        elif f"{dotted}.".startswith(f"{each.alias}."):
            rest = chain[each.alias.count(".") + 1 :]
            if each.name in ("", "default"):
                yield each.module, rest or chain
            else:
                yield each.module, (each.name, *rest)
                if submodule := language.submodule(each.module, each.name):
                    yield submodule, rest or (each.name,)
    if len(chain) > 1 and (holder := language.module_of(chain)):
        yield holder, chain[-1:]
