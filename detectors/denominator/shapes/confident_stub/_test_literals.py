"""The literals that each test spells out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from denominator.api import ABSENT, Analysis, Kind, Modifier, Module, Node, last_name

SCALARS = frozenset({Kind.STRING, Kind.NUMBER, Kind.BOOLEAN})


class LiteralsOfTest(NamedTuple):
    """The names that a test calls, and the scalars in it."""

    qualified: str
    line: int
    calls: tuple[str, ...]
    scalars: tuple[str, ...]


def _literals_of_tests(module: Module) -> Iterator[LiteralsOfTest]:
    shared = dict(_test_support(module))
    for test in module.definitions:
        if Modifier.TEST in test.modifiers:
            marks = [mark for each in test.outwards() for mark in each.decorators]
            nodes = _with_what_they_name(
                [*marks, test.body, *(shared.get(each.name, ABSENT) for each in test.parameters)], shared
            )
            calls = {last_name(node) for node in nodes if node.kind == Kind.CALL}
            scalars = {scalar_text(node) for node in nodes if node.kind in SCALARS}
            yield LiteralsOfTest(test.qualified, test.line, tuple(sorted(calls)), tuple(sorted(scalars)))


def _test_support(module: Module) -> Iterator[tuple[str, Node]]:
    """The constants, fields, fixtures and helpers of a file's test code, by name."""
    yield from ((each.name, each.value) for each in module.variables if module.is_test)
    for each in module.definitions:
        if Modifier.TEST not in each.modifiers and (module.is_test or each.is_under(Modifier.TEST_ONLY)):
            yield from ((field.name, field.value) for field in each.fields)
            yield each.name, ABSENT if each.is_type else each.body


def _with_what_they_name(roots: Sequence[Node], shared: Mapping[str, Node]) -> list[Node]:
    """The nodes of a test, and of the file's constants, fixtures and helpers that it uses."""
    nodes: list[Node] = []
    pending, seen = list(roots), set()
    while pending:
        for node in pending.pop().walk():
            nodes.append(node)
            if node.kind in (Kind.NAME, Kind.MEMBER) and node.text in shared and node.text not in seen:
                seen.add(node.text)
                pending.append(shared[node.text])
    return nodes


def scalar_text(node: Node) -> str:
    """Strings are quoted, so that `"1"` is not `1`."""
    if node.kind == Kind.STRING:
        return f'"{node.text}"'
    return number_text(node.text) if node.kind == Kind.NUMBER else node.text


def number_text(text: str) -> str:
    try:
        return repr(float(text.rstrip("fFL"))).removesuffix(".0")
    except ValueError:
        return text


LITERALS_OF_TESTS = Analysis(LiteralsOfTest, _literals_of_tests, eager=False)
