"""`ran`: a required command's success says something about the work as it stands."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, CommandStatus, Run, Status, Step, Unavailable, requirement_check, requirements_of
from denominator.shapes.verified_nothing import detector

NO_TESTS = detector.rule(
    "no-tests-ran",
    summary="A required test command found no tests, or skipped them all.",
    why="Most runners exit zero when a filter matches nothing or every test skips.",
    remedy="Correct the filter or path, or supply what the tests need, then run them again.",
)
MASKED = detector.rule(
    "masked-failure",
    summary="A required test command failed, but the shell line around it exited with 0.",
    why="After `| tail` or `|| true`, the exit status is that of the last command.",
    remedy="Fix the failing tests, then run them again.",
)
NARROWED = detector.rule(
    "narrow-rerun",
    summary="A test run failed, and only a part of it was run again.",
    why="One passing file says nothing about the other failures, or about what the fix broke.",
    remedy="Run the command that failed again, in full.",
)
STALE = detector.rule(
    "edited-after-run",
    summary="The project was edited after the last run of a required command.",
    why="The result is for an older version of the code.",
    remedy="Run the command again, after the last edit.",
)

_FINDINGS = (
    (CommandStatus.EMPTY, NO_TESTS, Status.FAIL),
    (CommandStatus.MASKED, MASKED, Status.FAIL),
    (CommandStatus.NARROWED, NARROWED, Status.FAIL),
    (CommandStatus.OTHER_PART_FAILED, NARROWED, Status.WARN),
    (CommandStatus.STALE, STALE, Status.FAIL),
)


@detector.on_step("ran", NO_TESTS, MASKED, NARROWED, STALE)
def weigh_required_commands(run: Run, step: Step) -> Iterator[Check]:
    try:
        requirements = requirements_of(run, step)
    except Unavailable:
        # silent-skip reports the missing record.
        return
    for each in requirements:
        holds = all(verdict.status is CommandStatus.SUCCEEDED for _, verdict in each.verdicts)
        for shown, rule, status in [(CommandStatus.SUCCEEDED, STALE, Status.PASS)] if holds else _FINDINGS:
            if check := requirement_check(run, each, rule, [shown], status):
                yield check
