"""What a `conftest.py` keeps from pytest."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.source.analysis import parse
from denominator.source.syntax import Kind, Node, last_name, names
from denominator.source.words import vocabulary

_LISTS = ("collect_ignore", "collect_ignore_glob")
_HOOKS = ("pytest_collection_modifyitems", "pytest_ignore_collect", "pytest_runtest_setup")
_DROPPING = frozenset({"remove", "pop", "clear", "pytest_deselected", "skip", "xfail"})
_CONDITIONS = vocabulary(
    "getoption option getini environ getenv sys platform find_spec keywords get_closest_marker iter_markers"
)


def conftest_settings(path: str, data: bytes) -> Iterator[tuple[tuple[str, ...], str, int]]:
    """The keys, value and line of each. What depends on a condition lies under the key `if`."""
    if b"collect_ignore" not in data and b"def pytest_" not in data:
        return
    module = parse(path, data)
    for statement in module.body.children:
        context = ("if",) if statement.kind in (Kind.IF, Kind.TRY) else ()
        for node in statement.walk(closed=(Kind.DEFINITION,)):
            if node.kind in (Kind.ASSIGN, Kind.DECLARE, Kind.CALL) and names(node.children[0])[0] in _LISTS:
                strings = [each for each in node.children[-1].walk() if each.kind == Kind.STRING]
                yield from (((*context, "collect_ignore"), each.text, each.line) for each in strings)
    for hook in module.definitions:
        nodes = list(hook.body.walk()) if hook.name in _HOOKS else []
        if nodes and (hook.name == "pytest_ignore_collect" or any(map(_drops, nodes))):
            named = [node for node in nodes if node.kind == Kind.STRING and "test_" in node.text]
            context = ("if",) if any(node.text in _CONDITIONS for node in nodes) else ()
            for node in named:
                yield (*context, hook.name), node.text, node.line
            if not named:
                yield (*context, hook.name), hook.name, hook.line


def _drops(node: Node) -> bool:
    if node.kind == Kind.ASSIGN and node.children[0].kind == Kind.INDEX and last_name(node.children[0]) == "items":
        return last_name(node.children[-1]) not in ("sorted", "reversed") and node.children[-1].kind != Kind.BINARY
    return node.kind == Kind.DELETE or (node.kind == Kind.MEMBER and node.text in _DROPPING)
