"""What a test records while the code runs, and never looks at."""

from __future__ import annotations

import re
from collections.abc import Iterator

from denominator.api import (
    ABSENT,
    TEST_LANGUAGES,
    Check,
    Definition,
    Flaw,
    FlawFinder,
    Kind,
    Module,
    Node,
    Run,
    TestStatement,
    Walk,
    asserts,
    is_blank,
    last_name,
    regex,
    unwrapped,
    vocabulary,
    walk_tests,
    words,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._triggers import changes_tests

UNREAD = detector.rule(
    "unread-record",
    summary="A test keeps a result, or a callback's record of what happens, and never looks at it.",
    why="It was kept to be checked. Without that check, the test passes whatever happened.",
    remedy="Assert on it, or remove it.",
    languages=TEST_LANGUAGES,
)

_ADDING = vocabulary("append push add Add extend")
# `calls.append(`, `calls.push(`, `calls = append(calls,`
_RECORDING = regex(r"\.(?:append|push|[aA]dd|extend)\(| append\(")
# Output is often collected only to keep it off the screen.
_SINKS = vocabulary("log logs output stdout stderr lines")
_LOOPS = vocabulary("repeat forEach times")
_BINDINGS = (Kind.ASSIGN, Kind.DECLARE)
_FUNCTIONS = (Kind.LAMBDA, Kind.DEFINITION)


def _find(module: Module) -> Iterator[Flaw]:
    walk = walk_tests(module)
    for test in walk.tests if walk.tests and _RECORDING.search(module.text) else ():
        if _RECORDING.search(text := module.source_of(test)):
            bindings = (each for each in walk.statements_of(test) if each.node.kind in _BINDINGS)
            yield from (flaw.of(test) for each in bindings if (flaw := _unread(each, text)))
    for test in walk.tests if "_ = " in module.text else ():
        if flaw := _discarded(test, walk):
            yield flaw.of(test)


FLAWS = FlawFinder(_find, gives_way=True, only_new=True)


@detector.on_run(UNREAD, reads_tests=True, only_if=changes_tests, reads_changed=[FLAWS])
def judge_unread(run: Run) -> Iterator[Check]:
    return FLAWS.checks(run.source, {UNREAD.code: UNREAD})


def _discarded(test: Definition, walk: Walk) -> Flaw | None:
    """`_ = result` at a test's end, which only quiets the compiler. With no assertion at all, that is the flaw."""
    last = next(iter(test.body.children[-1:]), ABSENT)
    if last.kind not in _BINDINGS or last.children[0].text != "_" or last.children[-1].kind != Kind.NAME:
        return None
    name = last.children[-1].text
    *_, (_, values) = walk.with_values(test)
    uses = sum((each.kind, each.text) == (Kind.NAME, name) for each in test.body.walk())
    if uses != 2 or unwrapped(values.get(name, ABSENT)).kind != Kind.CALL or not asserts(walk.module, test.body):
        return None
    return Flaw(UNREAD.code, last.line, f"discards {name} and never looks at it", is_certain=False)


def _unread(binding: TestStatement, text: str) -> Flaw | None:
    target, value = binding.node.children[0], binding.node.children[-1]
    is_empty = value.kind == Kind.ABSENT or is_blank(value) or (value.kind == Kind.CALL and len(value.children) == 1)
    if target.kind != Kind.NAME or not is_empty or (value.kind == Kind.CALL and not _is_collection(value)):
        return None
    name = target.text
    callbacks = [each for node in binding.following for each in node.walk(_FUNCTIONS) if each.kind in _FUNCTIONS]
    if not _SINKS.isdisjoint(words(name)) or any(last_name(each) in _LOOPS for each in binding.following):
        return None
    writes = sum(_writes(each, name) for callback in callbacks for each in callback.walk())
    # The text is counted, as a macro or a template may read the name where the tree does not show it.
    if not writes or len(re.findall(rf"(?<![\w.]){re.escape(name)}\b|\.\.\.{re.escape(name)}\b", text)) != writes + 1:
        return None
    return Flaw(UNREAD.code, binding.node.line, f"records {name} and never looks at it", is_certain=False)


def _is_collection(call: Node) -> bool:
    return last_name(call).endswith(("List", "Set", "list", "set")) or (
        call.children[0].kind == Kind.MEMBER and call.children[0].children[0].text == "Vec"
    )


def _writes(node: Node, name: str) -> int:
    """How often a node spells the name in order to add to it."""
    if node.kind != Kind.CALL or last_name(node) not in _ADDING:
        return 0
    callee = node.children[0]
    if callee.kind == Kind.MEMBER:
        return int((callee.children[0].kind, callee.children[0].text) == (Kind.NAME, name))
    return 2 * any((each.kind, each.text) == (Kind.NAME, name) for each in node.children[1:2])
