"""`tests.coverage`: each function that the run wrote has run."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import (
    Analysis,
    Check,
    Fields,
    FileCoverage,
    Function,
    Key,
    Location,
    Module,
    Node,
    Remedy,
    Run,
    Schema,
    Step,
    Template,
    changed_functions,
    counted,
    coverage_by_file,
    coverage_of,
    functions_of,
    is_source,
    shortlist,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._undoing import checking_scripts, files_without_mutants, sets_up

NEVER_RAN = detector.rule(
    "function-never-ran",
    summary="The coverage report shows that a function which the run added or changed never ran.",
    why="A green suite says nothing about code that it does not execute.",
    remedy="Add a test that calls the function and asserts on the result. Then write the coverage report again.",
)


class FunctionLines(NamedTuple):
    """A function's declaration runs from `first_line` to `line`, and its statements from `start` to `end`.

    Only a callback has a `digest`, since it has no name to know it by.
    """

    qualified: str
    first_line: int
    line: int
    start: int
    end: int
    digest: str = ""


def _find(module: Module) -> Iterator[FunctionLines]:
    for each in module.definitions:
        if not each.is_type and each.body.children:
            yield FunctionLines(each.qualified, each.first_line, each.line, *_extent(each.body, each.line))
    for function in functions_of(module):
        if not function.definition and function.body.children and _stands_alone(function):
            start, end = _extent(function.body, function.line)
            name = function.qualified or f"callback at line {function.line}"
            yield FunctionLines(name, function.line, function.line, start, end, _digest(function.body))


def _extent(body: Node, line: int) -> tuple[int, int]:
    return max(body.children[0].line, line), max(each.end_line for each in body.children)


def _stands_alone(callback: Function) -> bool:
    """A route's handler, or a callback of several lines outside any function. Others are part of what holds them."""
    if callback.is_test_code:
        return False
    is_outermost = not any(each.callable for each in callback.outwards() if each is not callback)
    return "/" in callback.route or (is_outermost and callback.body.children[0].line > callback.line)


def _digest(body: Node) -> str:
    return hashlib.sha256(ascii([(node.kind, node.text) for node in body.walk()]).encode()).hexdigest()[:20]


FUNCTION_LINES = Analysis(FunctionLines, _find, eager=False)


def _load(tests: Fields, key: str) -> tuple[Template, ...]:
    return tests.templates(key, anywhere=True)


detector.declare(
    Key(
        "coverage",
        Schema.texts(
            "Coverage reports, as paths or globs, which must show that each added or changed function ran: "
            "Cobertura, LCOV, coverage.py's JSON, JaCoCo or Go's cover profile."
        ),
        within="tests",
        load=_load,
        misplaced_hint="Indent it under `tests`.",
    )
)


@detector.on_step("coverage", NEVER_RAN)
def find_functions_that_never_ran(run: Run, step: Step) -> Iterator[Check]:
    reports = coverage_of(run, step)
    if not reports.are_whole:
        return
    functions = list(_written(run))
    files = coverage_by_file(reports.covered, run.after.project_files())
    verdicts = {(path, each): path in files and _has_run(each, files[path]) for path, each in functions}
    unrun = [function for function, has_run in verdicts.items() if has_run is False]
    unknown = [function for function, has_run in verdicts.items() if has_run is None]
    total, ran = len(verdicts), len(verdicts) - len(unrun) - len(unknown)
    message = f"{ran} of {counted(total, 'added or changed function')} ran"
    if unrun:
        absent = list(dict.fromkeys(path for path, _ in unrun if path not in files))
        yield NEVER_RAN.failed(
            f"{message}, but not {_listed(unrun)}{f'; the report lacks {shortlist(absent)}' if absent else ''}",
            expected=total,
            observed=ran,
            missing=[f"{path}::{each.qualified}" for path, each in unrun],
            locations=[Location(path, each.line) for path, each in unrun],
        )
    if unknown:
        yield NEVER_RAN.unchecked(
            f"the report does not tell a call of {_listed(unknown)} from its definition, which is on the same line",
            remedy="Put the body on a line of its own, or write a report that counts calls, as Istanbul's LCOV does.",
            locations=[Location(path, each.line) for path, each in unknown],
        )
    if ran == total:
        yield NEVER_RAN.passed(message, expected=total, observed=ran)
    if others := files_without_mutants(run):
        message = f"the functions of {shortlist(others)} were not counted: their language is not known"
        if files.keys().isdisjoint(others):
            yield NEVER_RAN.passed(message, listed=True)
        else:
            yield NEVER_RAN.unchecked(message, remedy=Remedy(for_person="Leave out `tests.coverage` for such work."))


def _written(run: Run) -> Iterator[tuple[str, FunctionLines]]:
    source, paths = run.source, {change.path for change in run.work()} - checking_scripts(run)
    sources = (each.path for each in run.work() if each.path_before and is_source(each.path_before))
    old = {each.digest for path in sources for each in source.facts_before(FUNCTION_LINES, path)}
    for path in source.judged_paths(tests=False):
        if path in paths and source.is_production(path) and not sets_up(path):
            changed = {(each.qualified, each.line) for each in changed_functions(source, path)}
            for each in source.facts(FUNCTION_LINES, path):
                if (each.digest not in old) if each.digest else (each.qualified, each.line) in changed:
                    yield path, each


def _has_run(function: FunctionLines, file: FileCoverage) -> bool | None:
    """None if only the declaration's line ran, as it does on import."""
    declaration = range(function.first_line, function.line + 1)
    calls = [file.calls[line] for line in declaration if line in file.calls]
    statements = range(max(function.start, function.line + 1), function.end + 1)
    body = [file.lines[line] for line in statements if line in file.lines]
    # A callback's first line also belongs to the code that passes it on.
    if evidence := (body or calls) if function.digest else (calls or body):
        return any(evidence)
    # A body that is not listed was excluded from the measurement, or not compiled.
    return None if function.start == function.line and file.lines.get(function.line) else False


def _listed(functions: list[tuple[str, FunctionLines]]) -> str:
    return shortlist([f"`{each.qualified}`" for _, each in functions])
