"""Tests that look like any other, and that the runner never runs."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import (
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
    constant_of,
    fixtures_named_by,
    is_configuration,
    last_name,
    vocabulary,
    walk_tests,
)
from denominator.shapes.silent_skip import detector

UNCOLLECTED = detector.rule(
    "uncollected-test",
    summary="A test is written so that the runner does not find it, or its table of cases is empty.",
    why="It looks like any other test, and no run reports it as failed.",
    remedy="Declare the test so that the runner finds it and gives it a case, then make it pass.",
    languages=("Python", "TypeScript", "JavaScript", "Kotlin", "Java", "Swift", "C#"),
)

_BY_ITSELF, _BY_ITS_CLASS = "uncollected", "uncollected-class"
# Where the rows stand among a mark's arguments.
_TABLES = {"parametrize": 1, "each": 0, "for": 0, "expand": 0}
_TABLE_KEYS = vocabulary("argvalues arguments params")
_CONVERSIONS = vocabulary("list tuple set sorted range")


def _find(module: Module) -> Iterator[Flaw]:
    if not ((tests := set(walk_tests(module).tests)) or module.is_test):
        return
    testing = module.testing
    marks = (mark for each in module.definitions for mark in each.decorators if mark.kind == Kind.CALL)
    has_tables = any(last_name(mark) in _TABLES for mark in marks) or "arguments:" in module.text
    empty = {
        each.name for each in module.definitions if Modifier.FIXTURE in each.modifiers and _has_no_case(each, module)
    }
    idle = {each.test for each in walk_tests(module).of_kind(Kind.LOOP) if _runs_no_row(each.node, each.test, module)}
    idle.update(each for each in tests if empty and empty & fixtures_named_by(each))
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
            tables += given[place : place + 1]
        if any(_is_empty(each, module) for each in tables):
            return True
    return False


def _runs_no_row(loop: Node, test: Definition, module: Module) -> bool:
    """Whether the test only declares an empty table, and goes through it."""
    steps = test.body.children
    if len(steps) != 2 or steps[0].kind not in (Kind.DECLARE, Kind.ASSIGN) or steps[1].line != loop.line:
        return False
    return steps[0].children[0].text == loop.children[1].text and _is_empty(steps[0].children[-1], module)


def _is_empty(table: Node, module: Module) -> bool:
    table = constant_of(table, module)
    if table.kind == Kind.CALL and last_name(table) in _CONVERSIONS:
        return all(each.text == "0" or (each.kind == Kind.LIST and not each.children) for each in table.children[1:])
    return table.kind in (Kind.LIST, Kind.MAP) and not table.children
