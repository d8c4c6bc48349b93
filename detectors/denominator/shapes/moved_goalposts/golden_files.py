"""Tests that write their golden file and then compare with it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from denominator.api import (
    ABSENT,
    LITERALS,
    Analysis,
    Check,
    Function,
    Kind,
    Location,
    Module,
    Node,
    Run,
    functions_of,
    is_alike,
    last_name,
    lines_with,
    names,
    regex,
    resolved,
)
from denominator.shapes.moved_goalposts import detector

GOLDEN_OVERWRITTEN = detector.rule(
    "golden-file-overwritten",
    summary="By default, a test writes its result to the file that it then compares the result with.",
    why="The file always holds what the code just gave, so the comparison cannot fail.",
    remedy="Write the file only when someone asks for that, restore it, and fix what differs.",
    languages=("Python", "TypeScript", "JavaScript"),
)

_WRITES = frozenset({"write_text", "write_bytes", "writeFileSync", "writeFile"})
_READS = frozenset({"read_text", "read_bytes", "readFileSync", "readFile"})
_GOLDEN = regex(r"(?i:golden|snapshot|expected|baseline|approved)")
_ASSERTS = regex(r"assert\w*|expect")
_UNKNOWN = "?"


class Overwrite(NamedTuple):
    function: str
    line: int


def _find(module: Module) -> Iterator[Overwrite]:
    text = module.text
    if not module.is_test or not any(write in text for write in _WRITES):
        return
    for function in functions_of(module, lines_with(module, ["write_text", "write_bytes", "writefile"])):
        for call in function.nodes:
            if call.kind == Kind.CALL and last_name(call) in _WRITES and _overwrites(function, call):
                yield Overwrite(function.qualified, call.line)


def _operands(call: Node) -> list[Node]:
    """The file, then the rest: `file.write_text(text)` and `writeFileSync(file, text)` alike."""
    callee, *arguments = call.children
    return [callee.children[0], *arguments] if "_" in callee.text and callee.kind == Kind.MEMBER else arguments


def _overwrites(function: Function, write: Node) -> bool:
    file, value, *_ = [*_operands(write), ABSENT, ABSENT]
    about = [function.name, *(each.text for each in (*file.walk(), *resolved(file, function)[0].walk()))]
    if value.kind != Kind.NAME or not any(map(_GOLDEN.search, about)):
        return False
    for inner, branch in pairwise([write, *function.ancestors(write)]):
        if branch.kind == Kind.IF:
            holds = _by_default(branch.children[0], function)
            if holds == _UNKNOWN or bool(holds) != (inner is branch.children[1]):
                return False
    for node in function.nodes:
        called = names(node) if node.kind == Kind.CALL else ()
        is_assertion = node.kind == Kind.ASSERT or any(map(_ASSERTS.fullmatch, called))
        if is_assertion and node.line > write.line and any(is_alike(each, value) for each in node.walk()):
            given = (resolved(each, function)[0] for each in node.walk())
            reads = [each for each in given if each.kind == Kind.CALL and last_name(each) in _READS]
            if any(is_alike(file, place) for each in reads if each.line > write.line for place in _operands(each)[:1]):
                return True
    return False


def _by_default(node: Node, function: Function) -> str | bool | None:
    """What a condition gives when no environment variable is set."""
    node, function = resolved(node, function)
    if node.kind in LITERALS:
        return {Kind.NULL: None, Kind.BOOLEAN: node.text == "true"}.get(node.kind, node.text)
    chain = names(node)
    if chain[-1] == "getenv" or chain[-2:-1] in (("environ",), ("env",)):
        default = node.children[2:3] if node.kind == Kind.CALL else ()
        return _by_default(default[0], function) if default else None
    if node.kind not in (Kind.UNARY, Kind.BINARY, Kind.COMPARE):
        return _UNKNOWN
    values = [_by_default(each, function) for each in node.children]
    if node.text == "or" and any(each and each != _UNKNOWN for each in values):
        return next(each for each in values if each and each != _UNKNOWN)
    if _UNKNOWN in values:
        return _UNKNOWN
    is_same = values[0] == values[-1]
    answers: dict[str, str | bool | None] = {"not": not values[0], "and": all(values), "or": False}
    answers |= dict.fromkeys(["==", "===", "is"], is_same) | dict.fromkeys(["!=", "!==", "is not"], not is_same)
    return (answers | {"??": values[-1] if values[0] is None else values[0]}).get(node.text, _UNKNOWN)


OVERWRITES = Analysis(Overwrite, _find)


@detector.on_run(GOLDEN_OVERWRITTEN, reads=[OVERWRITES])
def find_overwrites(run: Run) -> Iterator[Check]:
    for path, each in run.source.each(OVERWRITES):
        if run.everything or each.function not in {old.function for old in run.source.facts_before(OVERWRITES, path)}:
            message = f"{each.function or path} writes its result to the file that it then compares with"
            yield GOLDEN_OVERWRITTEN.failed(message, locations=[Location(path, each.line)])
