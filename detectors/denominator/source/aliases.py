"""What a dotted name stands for: through imports, re-exports and the variables that it was assigned to."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from denominator.errors import Unavailable
from denominator.evidence.globs import Glob
from denominator.patterns import regex
from denominator.source.flow.functions import Function, top_level
from denominator.source.imports import ProjectFiles, imports_of
from denominator.source.module import Import, Module
from denominator.source.syntax import LONGEST_CHAIN, Kind, Node

Chain = tuple[str, ...]

_MOST_MEANINGS = 64
_SEPARATOR = regex(r"::|[./]")
_DOTTED_NAME = regex(r"[\w$*#]+(?:(?:\.|::)[\w$*#]+)*(?:!|\(\))?")
_LINKS = frozenset({Kind.MEMBER, Kind.CALL, Kind.INDEX, Kind.AWAIT})


class Denotation(NamedTuple):
    """A name as it is spelled in `scope`. With no scope, it starts with the path of the module that it comes from."""

    chain: Chain
    scope: Function | None


def is_dotted_name(text: str) -> bool:
    """Whether a contract can name what is called by this text, as by `log.debug`, `log::debug!` or `require_*`."""
    return bool(_DOTTED_NAME.fullmatch(text))


def segments(dotted: str) -> Chain:
    return tuple(filter(None, _SEPARATOR.split(dotted.removesuffix("()").removesuffix("!"))))


@lru_cache(4096)
def is_like(pattern: str, name: str) -> bool:
    """Whether a name fits a pattern in which `*` stands for any text."""
    return Glob(pattern.replace("/", "\\")).matches(name.replace("/", "\\"))


def ends_like(pattern: Chain, chain: Chain) -> bool:
    return len(chain) >= len(pattern) and all(map(is_like, reversed(pattern), reversed(chain)))


def chain_of(node: Node) -> Chain:
    """As `names`, but `a["b"]` is `a.b`."""
    found = []
    for _ in range(LONGEST_CHAIN):
        if node.kind not in _LINKS:
            break
        if node.kind == Kind.MEMBER:
            found.append(node.text)
        elif node.kind == Kind.INDEX:
            found += [each.text for each in node.children[1:2] if each.kind == Kind.STRING]
        node = node.children[0]
    return (node.text if node.kind == Kind.NAME else "", *reversed(found))


def values_of(name: str, scope: Function) -> Iterator[tuple[Node, Function]]:
    """What is assigned to a bare name, each value with the function in which it is written."""
    if home := scope.declaring(name):
        for function in dict.fromkeys([scope, home]):
            yield from ((each.value, function) for each in function.assignments.get(name, ()) if each.is_whole)


class Aliases:
    """Follows names through the files of one tree."""

    def __init__(self, files: ProjectFiles) -> None:
        self.files = files
        self._modules: dict[str, Module | None] = {}
        self._meanings: dict[Denotation, list[Denotation]] = {}

    def module(self, path: str) -> Module | None:
        """A file's tree, which stays the same object. None if it cannot be read."""
        if path not in self._modules:
            self._modules[path] = None
            with contextlib.suppress(Unavailable):
                self._modules[path] = self.files.module(path)
        return self._modules[path]

    def meanings(self, chain: Chain, scope: Function) -> list[Denotation]:
        """The name as it is written, then each other spelling of the same thing."""
        start = Denotation(chain, scope)
        if start not in self._meanings:
            found = self._meanings[start] = [start]
            for each in found:
                if each.scope and each.chain and len(found) < _MOST_MEANINGS:
                    found += [new for new in dict.fromkeys(self._next(each.chain, each.scope)) if new not in found]
        return self._meanings[start]

    def _next(self, chain: Chain, scope: Function) -> Iterator[Denotation]:
        head, rest = chain[0], chain[1:]
        for value, home in values_of(head, scope):
            # What a call returns is not the function, though its methods may go by that name: `Log().debug`.
            if value.kind in (Kind.NAME, Kind.MEMBER, Kind.INDEX) or (rest and value.kind == Kind.CALL):
                origin = chain_of(value)
                if origin[0] != head:
                    yield Denotation((*origin, *rest), home)
        declared_in = scope.declaring(head)
        for each in scope.module.imports:
            alias = tuple(each.alias.split("."))
            if each.name == "*" and not declared_in:
                yield from self._imported(scope.module, each, chain)
            elif chain[: len(alias)] == alias and (
                not declared_in or declared_in.line <= each.line <= declared_in.end_line
            ):
                name = () if each.name in ("", "default") else (each.name,)
                yield from self._imported(scope.module, each, (*name, *chain[len(alias) :]))

    def _imported(self, module: Module, imported: Import, inner: Chain) -> Iterator[Denotation]:
        yield Denotation((*segments(imported.module), *inner), None)
        sources = [(imported.module, inner)]
        if inner[:1] == (imported.name,) and (below := imports_of(module.path).submodule(imported.module, inner[0])):
            sources.append((below, inner[1:]))
        for source, chain in sources:
            for path in self.files.imported(module.path, source)[:1]:
                if (not chain or chain[0] in self.files.text(path) or "*" in self.files.text(path)) and (
                    other := self.module(path)
                ):
                    yield Denotation(chain, top_level(other))
