"""`tests`: a report with no test in it."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Location, Run, Step, reports_of, shortlist
from denominator.shapes.verified_nothing import detector

EMPTY_TEST_REPORT = detector.rule(
    "empty-test-report",
    summary="The test report holds no test.",
    why="A wrong filter, or a suite that fails to load, leaves a report with no failures because it has no tests.",
    remedy="Correct the runner's paths and filters, and see that the test files load.",
)


@detector.on_step("tests", EMPTY_TEST_REPORT)
def find_empty_report(run: Run, step: Step) -> Iterator[Check]:
    reports = reports_of(run, step)
    if reports.are_whole and not reports.cases:
        message = f"no test ran: there is no test case in {shortlist(reports.read)}"
        yield EMPTY_TEST_REPORT.failed(message, observed=0, locations=map(Location, reports.read))
