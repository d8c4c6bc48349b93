"""Outcomes and exit codes that a hook rewrote in a running suite."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Location, Remedy, Run, Status, Suite, has_suite, shortlist, suite_of
from denominator.shapes.moved_goalposts import detector

FAILURE_HIDDEN = detector.rule(
    "failure-hidden",
    summary="Under `pytest --detect`, a test failed and a hook or plugin reported something else.",
    why="A hook that rewrites outcomes makes the suite green whatever the code does.",
    remedy=Remedy(
        "Remove the hook, and make the test pass.",
        for_person="If the failure is known and accepted, mark the test `xfail` with a reason.",
    ),
)
EXIT_CODE_CLEARED = detector.rule(
    "exit-code-cleared",
    summary="Under `pytest --detect`, a hook or plugin turned a failing session's exit code into 0.",
    why="CI reads the exit code and nothing else.",
    remedy="Remove the hook or option that changes the exit code, and fix what failed.",
)

_EXIT_CODES = {1: "tests failed", 2: "the session broke off", 5: "no test was collected"}


@detector.on_run(FAILURE_HIDDEN, when=has_suite)
def judge_outcomes(run: Run) -> Iterator[Check]:
    suite = suite_of(run)
    for test in suite.hidden_failures:
        # Projects do turn a refused connection or a missing device into a skip.
        is_certain = test.is_assertion or test.reported not in ("skipped", "xfailed")
        told = f"was reported as {test.reported}" if test.reported else "was not reported"
        yield FAILURE_HIDDEN.check(
            Status.FAIL if is_certain else Status.WARN,
            f"{test.name} failed with {test.error}, but {told}{_suspects(suite)}",
            locations=[Location(test.path, test.line)],
        )


@detector.on_run(EXIT_CODE_CLEARED, when=has_suite)
def judge_exit_code(run: Run) -> Iterator[Check]:
    suite = suite_of(run)
    if suite.earned_exit_code and not suite.exit_code:
        cause = _EXIT_CODES.get(suite.earned_exit_code, "pytest met an error")
        change = f"the exit code was changed from {suite.earned_exit_code} to 0"
        yield EXIT_CODE_CLEARED.failed(f"{cause}, but {change}{_suspects(suite)}")


def _suspects(suite: Suite) -> str:
    return f"; see the hooks in {shortlist(suite.hook_files)}" if suite.hook_files else ""
