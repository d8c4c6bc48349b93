"""What a flaw is, and the small questions that every kind of it asks."""

from __future__ import annotations

from itertools import zip_longest
from typing import Final, NamedTuple

from denominator.patterns import regex
from denominator.source.assertions import assertions_in
from denominator.source.module import Definition, Module
from denominator.source.syntax import Kind, Node
from denominator.source.words import words

LITERALS: Final = frozenset({Kind.STRING, Kind.NUMBER, Kind.BOOLEAN, Kind.NULL})


class FlawKind:
    NEVER_ASSERTED: Final = "never-asserted"
    ALWAYS_TRUE: Final = "always-true"
    SELF_COMPARISON: Final = "self-comparison"
    SWALLOWED: Final = "swallowed"
    UNREACHABLE: Final = "unreachable"
    MISSPELT: Final = "misspelt"
    OWN_MOCK: Final = "own-mock"
    RETURNS_EARLY: Final = "returns-early"
    SKIPS_ON_ERROR: Final = "skips-on-error"
    SHADOWED: Final = "shadowed"
    FOCUSED: Final = "focused"


class Flaw(NamedTuple):
    """`detail` completes a sentence that starts with the test's name. `owners` are the lines of the tests at fault."""

    kind: str
    line: int
    detail: str
    is_certain: bool = True
    test: str = ""
    owners: tuple[int, ...] = ()


def says_nothing_is_raised(text: str) -> bool:
    return bool(_NOTHING_RAISED.search(" ".join(words(text))))


def opening_of(node: Node, module: Module) -> str:
    """The first two lines of a statement, as one."""
    lines, line = module.lines, node.line
    return lines[line - 1] + lines[line] if node.end_line > line else lines[line - 1]


def source_of(definition: Definition, module: Module) -> str:
    return "\n".join(module.lines[definition.first_line - 1 : definition.end_line])


def is_alike(first: Node, second: Node) -> bool:
    return all(
        one and other and one.kind == other.kind and one.text == other.text and len(one.children) == len(other.children)
        for one, other in zip_longest(first.walk(), second.walk())
    )


def asserts(module: Module, *nodes: Node) -> bool:
    return any(next(assertions_in(node, module), None) for node in nodes)


def mentioned(*nodes: Node) -> set[str]:
    return {inner.text for node in nodes for inner in node.walk() if inner.kind in (Kind.NAME, Kind.MEMBER)}


def unwrapped(node: Node) -> Node:
    while node.kind == Kind.AWAIT:
        node = node.children[0]
    return node


_TROUBLE = r"(?:rais|throw|crash|error|exception|fail|warn|panic|blow|hang|break|explod|segfault|deadlock|recurs|race)"
_NOTHING_RAISED = regex(
    rf"\b(?:not|no|never|nothing|without|\w+n ?t|cannot)(?: \w+){{0,3}} {_TROUBLE}"
    rf"|\b(?:no{_TROUBLE}|smoke\b|importable\b|compiles\b|type ?checks\b)"
)
