"""The functions that are worth emptying, and which of them the run added or changed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from denominator.languages import BY_NAME
from denominator.source.analyses.fingerprints import digest
from denominator.source.analyses.marks import STUB_MARKS
from denominator.source.analysis import Analysis
from denominator.source.index import SourceIndex
from denominator.source.module import Definition, Modifier, Module
from denominator.source.syntax import Kind, Node, last_name

_NEVER_RUN_IN_PRODUCTION = frozenset({Modifier.TEST, Modifier.TEST_ONLY, Modifier.SUITE, Modifier.FIXTURE})


class Target(NamedTuple):
    """A function to empty, from its first decorator on. `own_digest` leaves out the definitions nested in it."""

    name: str
    qualified: str
    first_line: int
    line: int
    end_line: int
    own_digest: str


def changed_functions(source: SourceIndex, path: str) -> Iterator[Target]:
    """In source order. One that changed only in a function nested in it is left out."""
    stubs = source.facts(STUB_MARKS, path)
    before = {(each.qualified, each.own_digest) for each in source.facts_before(FUNCTIONS, path)}
    for each in source.facts(FUNCTIONS, path):
        is_announced = any(stub.line <= each.line <= stub.end_line for stub in stubs)
        if source.is_new(path, each.line) and not is_announced and (each.qualified, each.own_digest) not in before:
            yield each


def _find(module: Module) -> Iterator[Target]:
    mutation = BY_NAME[module.language].mutation
    for each in module.definitions:
        if each.is_type or Modifier.ABSTRACT in each.modifiers or each.is_under(*_NEVER_RUN_IN_PRODUCTION):
            continue
        if not (_does_nothing(each) or mutation.is_debugging_aid(each, module)):
            yield Target(
                each.name, each.qualified, each.first_line, each.line, each.end_line, _own_digest(module, each)
            )


FUNCTIONS = Analysis(Target, _find, eager=False)


def _own_digest(module: Module, function: Definition) -> str:
    nested = {each.end_line for each in module.members(function)}
    shape, pending = [], [function.body, *function.decorators, *(each.value for each in function.parameters)]
    while pending:
        node = pending.pop()
        if not (node.kind in (Kind.DEFINITION, Kind.LAMBDA) and node.end_line in nested):
            shape.append(Node(node.kind, f"{node.text}/{len(node.children)}", 0, 0))
            pending += node.children
    return digest(*shape, *(Node(Kind.NAME, each.name, 0, 0) for each in function.parameters))


def _does_nothing(function: Definition) -> bool:
    statements = function.body.children
    if len(statements) != 1:
        return not statements
    only = statements[0]
    if only.kind == Kind.THROW:
        return any(last_name(each) in ("NotImplementedError", "NotImplementedException") for each in only.children)
    return only.kind == Kind.RETURN and all(each.kind in (Kind.ABSENT, Kind.NULL) for each in only.children)
