"""Tests that look like any other, and that the runner never runs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.api import (
    ABSENT,
    OUTLINES,
    Check,
    Definition,
    Flaw,
    FlawFinder,
    Kind,
    Modifier,
    Module,
    Node,
    Run,
    assertions_in,
    constant_of,
    fixtures_named_by,
    is_configuration,
    last_name,
    regex,
    vocabulary,
    walk_tests,
)
from denominator.shapes.silent_skip import detector
from denominator.shapes.silent_skip._triggers import changes_tests

UNCOLLECTED = detector.rule(
    "uncollected-test",
    summary="A test is written so that the runner does not find it, or its table of cases is empty.",
    why="It looks like any other test, and no run reports it as failed.",
    remedy="Declare the test so that the runner finds it and gives it a case, then make it pass.",
    languages=("Python", "TypeScript", "JavaScript", "Kotlin", "Java", "Swift", "C#"),
)

_BY_ITSELF, _BY_ITS_CLASS = "uncollected", "uncollected-class"
# Where the rows stand among a mark's arguments.
_TABLES = {"parametrize": 1, "each": 0, "for": 0, "expand": 0, "ValueSource": 0, "CsvSource": 0}
_TABLE_KEYS = vocabulary("argvalues arguments params")
_CONVERSIONS = vocabulary("list tuple set sorted range")
# Comments may stand between the brackets.
_NOTHING_IN_BRACKETS = regex(r"(?:\[|[\w}]\{)\s*(?:(?://|#).*\n\s*)*+[\]}]")


def _find(module: Module) -> Iterator[Flaw]:
    if not ((tests := set(walk_tests(module).tests)) or module.is_test):
        return
    testing = module.testing
    marks = (mark for each in module.definitions for mark in each.decorators if mark.kind == Kind.CALL)
    has_tables = any(last_name(mark) in _TABLES for mark in marks) or "arguments:" in module.text
    empty = {
        each.name for each in module.definitions if Modifier.FIXTURE in each.modifiers and _has_no_case(each, module)
    }
    idle = {each for each in tests if empty and empty & fixtures_named_by(each)}
    for each in module.definitions:
        if each.is_type or (Modifier.TEST in each.modifiers and each not in tests):
            continue
        kind, why = _BY_ITSELF, testing.why_never_run(each, module) if testing.why_never_run else ""
        if not why and each in tests and (each in idle or (has_tables and _has_no_case(each, module))):
            why = "its table of cases is empty"
        if not why and each in tests and testing.is_uncollected and testing.is_uncollected(each, module):
            kind, why = _BY_ITS_CLASS, "the runner ignores a class of that name, and nothing inherits from it"
        if why:
            yield Flaw(kind, each.line, f"never runs: {why}", is_in_name=True).of(each)


FLAWS = FlawFinder(_find)


@detector.on_run(UNCOLLECTED, reads_tests=True, reads=[FLAWS])
def judge_uncollected(run: Run) -> Iterator[Check]:
    def stands(path: str, flaw: Flaw) -> bool:
        *_, owner, name = f".{flaw.test}".split(".")
        source = run.source
        if flaw.kind == _BY_ITS_CLASS and any(_may_collect(run, path, owner)):
            return False
        # A test of the base that is none now is reported as deleted.
        was, now = (
            any(each.is_test and each.name == name for each in outlines)
            for outlines in (source.facts_before(OUTLINES, path), source.facts(OUTLINES, path))
        )
        return now or not was

    return FLAWS.checks(run.source, {_BY_ITSELF: UNCOLLECTED, _BY_ITS_CLASS: UNCOLLECTED}, stands)


def _may_collect(run: Run, path: str, owner: str) -> Iterator[bool]:
    """Whether another file names a class, or the runner's settings widen the names that it looks for."""
    yield any(
        owner in run.source.text(each) for each in run.source.all_paths() if each != path and run.source.is_test(each)
    )
    yield any("python_classes" in run.source.text(each) for each in run.after.project_files() if is_configuration(each))


def _has_no_case(test: Definition, module: Module) -> bool:
    for mark in (mark for each in test.outwards() for mark in each.decorators if mark.kind == Kind.CALL):
        given = mark.children[1:]
        tables = [each.children[0] for each in given if each.kind == Kind.KEYWORD and each.text in _TABLE_KEYS]
        if (place := _TABLES.get(last_name(mark))) is not None:
            tables += [each.children[0] if each.kind == Kind.KEYWORD else each for each in given[place : place + 1]]
        if any(_is_empty(each, module) for each in tables):
            return True
    return False


def _is_empty(table: Node, module: Module) -> bool:
    table = constant_of(table, module)
    if table.kind == Kind.CALL and last_name(table) in _CONVERSIONS:
        return all(each.text == "0" or (each.kind == Kind.LIST and not each.children) for each in table.children[1:])
    return _has_no_items(table)


def _find_idle(module: Module) -> Iterator[Flaw]:
    tests = walk_tests(module).tests
    if not tests or not _NOTHING_IN_BRACKETS.search(module.text):
        return
    nodes = list(module.body.walk())
    empty = {each.children[0].text for each in nodes if _declares_empty(each)}
    if not any(_may_be_empty(_table_of(each), empty) for each in nodes):
        return
    spans = [range(each.line + 1, each.end_line + 1) for each in _idle_loops([module.body], empty)]
    for test in tests:
        skipped = {node for loop in _idle_loops([test.body, module.body], empty) for node in loop.walk()}
        steps = (*test.body.children[-1:], *(each.node for each in assertions_in(test.body, module)))
        if any(test.line in each for each in spans) or (skipped and skipped.issuperset(steps)):
            # A table outside the test may be a list of known faults, which is meant to run dry.
            is_certain = any(_idle_loops([test.body], empty))
            yield Flaw(UNCOLLECTED.code, test.line, "never runs: its table of cases is empty", is_certain).of(test)


IDLE = FlawFinder(_find_idle, gives_way=True, only_new=True)


@detector.on_run(UNCOLLECTED, reads_tests=True, only_if=changes_tests, reads_changed=[IDLE])
def judge_empty_loops(run: Run) -> Iterator[Check]:
    return IDLE.checks(run.source, {UNCOLLECTED.code: UNCOLLECTED})


def _idle_loops(scopes: Sequence[Node], empty: set[str]) -> Iterator[Node]:
    """Those in the first of the scopes. `empty` are the names that the file declares as empty somewhere."""
    for loop in scopes[0].walk():
        table = _table_of(loop)
        if _may_be_empty(table, empty) and (_has_no_items(table) or any(_stays_empty(table.text, at) for at in scopes)):
            yield loop


def _may_be_empty(table: Node, empty: set[str]) -> bool:
    return _has_no_items(table) or (table.kind == Kind.NAME and table.text in empty)


def _table_of(loop: Node) -> Node:
    if (loop.kind, loop.text) == (Kind.LOOP, "for"):
        return loop.children[1]
    is_each = loop.kind == Kind.CALL and loop.children[0].kind == Kind.MEMBER and last_name(loop) == "forEach"
    return loop.children[0].children[0] if is_each else ABSENT


def _has_no_items(table: Node) -> bool:
    return table.kind in (Kind.LIST, Kind.MAP) and not table.children


def _declares_empty(node: Node) -> bool:
    return node.kind in (Kind.ASSIGN, Kind.DECLARE) and _has_no_items(node.children[-1])


def _stays_empty(name: str, scope: Node) -> bool:
    """Whether a scope declares the name as empty, and otherwise only loops over it."""
    nodes = list(scope.walk())
    declared = {each.children[0] for each in nodes if _declares_empty(each)}
    uses = {each for each in nodes if each.text == name and each.kind in (Kind.NAME, Kind.MEMBER)}
    return bool(uses & declared) and uses <= declared | set(map(_table_of, nodes))
