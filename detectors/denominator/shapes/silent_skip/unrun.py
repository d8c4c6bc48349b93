"""Tests that do not run, and are not reported as failed."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import LANGUAGES, Check, FlawKind, Run, flaw_checks
from denominator.shapes.silent_skip import detector

SHADOWED = detector.rule(
    "shadowed-test",
    summary="A later definition of the same name hides a test, or a class of tests.",
    why="The runner never sees the earlier one, and says nothing about it.",
    remedy="Give each test a name of its own.",
    languages=("Python",),
)
RETURNS_EARLY = detector.rule(
    "test-returns-early",
    summary="A test returns before its assertions when a variable, service or file is missing.",
    why="It is counted as passed, not skipped, exactly where it checked nothing.",
    remedy="Skip through the test runner, with a reason, or let the test fail.",
    languages=LANGUAGES,
)
SKIPS_ON_ERROR = detector.rule(
    "error-becomes-skip",
    summary="A test turns any error into a skip.",
    why="The bug that it should catch raises an error too, and the suite stays green.",
    remedy="Check for the missing thing first and skip on that, or catch only the error that means it is missing.",
    languages=("Python", "TypeScript", "JavaScript", "Kotlin", "Java", "Go", "Swift"),
)

_RULES = {FlawKind.SHADOWED: SHADOWED, FlawKind.RETURNS_EARLY: RETURNS_EARLY, FlawKind.SKIPS_ON_ERROR: SKIPS_ON_ERROR}


@detector.on_run(*_RULES.values(), reads_tests=True)
def judge_unrun_tests(run: Run) -> Iterator[Check]:
    return flaw_checks(run.source, _RULES)
