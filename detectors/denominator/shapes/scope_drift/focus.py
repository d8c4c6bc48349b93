"""A test that switches the others off."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Flaw, FlawFinder, FlawKind, Module, Run, walk_tests
from denominator.shapes.scope_drift import detector

FOCUSED = detector.rule(
    "focused-test",
    summary="A test or suite is left focused, with `.only`, `fit` or Kotest's `f:`.",
    why="The runner skips the other tests and still exits with success.",
    remedy="Remove the focus.",
    languages=("TypeScript", "JavaScript", "Kotlin"),
)


def _find(module: Module) -> Iterator[Flaw]:
    detail = "is focused, so the tests beside it do not run"
    for each in walk_tests(module).focused:
        yield Flaw(FlawKind.FOCUSED, each.line, detail, is_never_meant=True, is_in_name=True).of(each)


FLAWS = FlawFinder(_find)


@detector.on_run(FOCUSED, reads=[FLAWS])
def judge_focus(run: Run) -> Iterator[Check]:
    return FLAWS.checks(run.source, {FlawKind.FOCUSED: FOCUSED})
