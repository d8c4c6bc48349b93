"""A test that switches the others off."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, FlawKind, Run, flaw_checks
from denominator.shapes.scope_drift import detector

FOCUSED = detector.rule(
    "focused-test",
    summary="A test or suite is left focused, with `.only`, `fit` or Kotest's `f:`.",
    why="The runner passes over the other tests and still exits with success.",
    remedy="Remove the focus.",
    languages=("TypeScript", "JavaScript", "Kotlin"),
)


@detector.on_run(FOCUSED)
def judge_focus(run: Run) -> Iterator[Check]:
    return flaw_checks(run.source, {FlawKind.FOCUSED: FOCUSED})
