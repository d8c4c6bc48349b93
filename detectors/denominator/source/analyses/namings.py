"""What each test that can run names, in its titles and in its code."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from denominator.source.analysis import Analysis
from denominator.source.module import Definition, Modifier, Module
from denominator.source.skips import Skipped, skip_by_directive, skip_of, skips_in
from denominator.source.syntax import LITERALS, Kind, Node, last_name, names, unwrapped
from denominator.source.walk import is_false, walk_tests
from denominator.source.words import vocabulary

_TITLE_MARKS = vocabulary("DisplayName Test Suite")
_PLACEHOLDERS = vocabulary("todo unimplemented TODO fail Fail XCTFail panic print println log Log")


class Naming(NamedTuple):
    """`suites` are the titles around the test. `names` has each identifier, and each member with its object."""

    titles: tuple[str, ...]
    suites: tuple[str, ...]
    names: tuple[str, ...]
    strings: tuple[str, ...]
    line: int = 0


def _find(module: Module) -> Iterator[Naming]:
    constants = {each.name: each.value for each in module.variables}
    for test in _tests_that_run(module):
        marks = [mark for each in test.outwards() for mark in each.decorators]
        nodes = list(_live([*marks, test.body]))
        # A table of cases often stands at the top of the file.
        used = {node.text for node in nodes if node.kind == Kind.NAME}
        nodes += _live([constants[name] for name in used & constants.keys() if constants[name].kind == Kind.LIST])
        found = {node.text for node in nodes if node.kind in (Kind.NAME, Kind.MEMBER, Kind.KEYWORD)}
        found |= {".".join(names(node)[-2:]) for node in nodes if node.kind == Kind.MEMBER}
        yield Naming(
            tuple(_titles(test)),
            tuple(title for each in test.outwards() if each is not test for title in _titles(each)),
            tuple(sorted(found)),
            tuple(sorted({node.text for node in nodes if node.kind == Kind.STRING})),
            test.line,
        )


def _tests_that_run(module: Module) -> list[Definition]:
    walk = walk_tests(module)
    tests = walk.tests
    if walk.focused:
        tests = [each for each in module.definitions if Modifier.TEST in each.modifiers]
        tests = [each for each in tests if each.is_under(Modifier.FOCUSED)]
    if not tests or any(skip.when == Skipped.ALWAYS for skip in skips_in(module.body, module)):
        return []
    off = {hidden for hidden, _ in walk.shadowed} | {
        each
        for each in {each for test in tests for each in test.outwards()}
        if Skipped.ALWAYS in (skip_of(each, module).when, skip_by_directive(each, module).when)
    }
    return [test for test in tests if off.isdisjoint(test.outwards()) and not _is_empty(test.body)]


def _titles(definition: Definition) -> Iterator[str]:
    yield definition.name
    for mark in definition.decorators:
        if last_name(mark) in _TITLE_MARKS:
            yield from (each.text for each in mark.children[1:] if each.kind == Kind.STRING)


def _reached(block: Node) -> Sequence[Node]:
    """Its statements up to the first that leaves it, less strings that stand as comments."""
    before = len(list(takewhile(lambda each: each.kind not in (Kind.RETURN, Kind.THROW), block.children)))
    return [each for each in block.children[: before + 1] if each.kind != Kind.STRING]


def _live(roots: Sequence[Node]) -> Iterator[Node]:
    pending = list(roots)
    while pending:
        node = pending.pop()
        yield node
        if node.kind == Kind.IF and is_false(node.children[0]):
            pending += node.children[2:]
        else:
            pending += _reached(node) if node.kind == Kind.BLOCK else node.children


def _is_empty(block: Node) -> bool:
    """Whether it has no statement, or only such as hold the place of a test."""
    for statement in _reached(block):
        node = unwrapped(statement.children[0] if statement.kind in (Kind.RETURN, Kind.ASSERT) else statement)
        if node.kind == Kind.CALL:
            is_wrapper = len(node.children) == 2 and node.children[0].kind == Kind.NAME
            wraps_nothing = is_wrapper and node.children[1].kind == Kind.LAMBDA
            if not (last_name(node) in _PLACEHOLDERS or (wraps_nothing and _is_empty(node.children[1].children[1]))):
                return False
        elif node.kind not in (Kind.ABSENT, Kind.THROW, *LITERALS):
            return False
    return True


NAMINGS = Analysis(Naming, _find, eager=False)
"""A `Naming` for each test that is neither switched off nor empty."""
