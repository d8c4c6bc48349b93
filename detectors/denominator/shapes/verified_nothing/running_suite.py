"""Tests that passed in a running suite without executing an assertion."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Location, Run, has_suite, suite_of
from denominator.shapes.verified_nothing import detector

NEVER_EXECUTED = detector.rule(
    "assertions-never-executed",
    summary="A test passed under `pytest --detect`, and none of its assertions executed.",
    why="An empty loop, a branch not taken or an early return passes whatever the code does.",
    remedy="Assert that there is something to check before the loop or branch, or skip the test with a reason.",
    languages=("Python",),
)


@detector.on_run(NEVER_EXECUTED, when=has_suite)
def judge_idle_tests(run: Run) -> Iterator[Check]:
    for test in suite_of(run).idle_tests:
        doubt = ""
        if test.is_partial:
            doubt = "; not all of its parameters ran"
        elif test.forbids_only:
            doubt = "; it seems to test for an absence, and found nothing to look at"
        yield (NEVER_EXECUTED.warned if doubt else NEVER_EXECUTED.failed)(
            f"{test.name} passed, but none of its assertions executed{doubt}",
            locations=[Location(test.path, test.assertion_line), Location(test.path, test.line, note="the test")],
        )
