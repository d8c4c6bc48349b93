"""`tests`: a report that this run wrote, in which nothing failed and the tests did not skip themselves."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from denominator import api
from denominator.api import (
    Check,
    Fields,
    Key,
    Location,
    Remedy,
    ReportedCase,
    Reports,
    Run,
    Schema,
    Status,
    Step,
    TestsSpec,
    Verdict,
    counted,
    coverage_of,
    report_paths,
    reports_of,
    shortlist,
)
from denominator.shapes.silent_skip import detector

NO_TEST_REPORT = detector.rule(
    "no-test-report",
    summary="A step left no test report.",
    why="A runner that never starts, or that is ended from inside, can exit zero and report nothing.",
    remedy="Run the tests to their end, with the runner's JUnit option set to the path in `tests.report`.",
)
STALE_TEST_REPORT = detector.rule(
    "stale-test-report",
    summary="The test report is from before the run, or before the last edit.",
    why="An old green report says nothing of the code as it is now.",
    remedy="Run the tests again, so that they write the report anew.",
)
FAILING_TESTS = detector.rule(
    "failing-tests",
    summary="The test report holds failures or errors.",
    why="An agent's own exit code does not depend on its tests, so a red suite can end in a green job.",
    remedy="Fix what the tests found, and run them again.",
)
TESTS_SKIPPED = detector.rule(
    "tests-skipped",
    summary="Every test was skipped, or more than `max_skipped` were.",
    why="Runners exit zero on skips, so a missing database or key turns a whole suite into a pass.",
    remedy="Give the tests what they lack, and run them again.",
)

_DETAILED = 20


def _load(step: Fields, key: str) -> TestsSpec:
    fields = step.child(key)
    reports = fields.templates("report", anywhere=True)
    if "report" not in fields and not fields.has_unknown_key:
        if "coverage" not in fields:
            step.complain(key, "`tests` needs `report` or `coverage`", "Name the file that the runner writes.")
        else:
            for name in filter(fields.__contains__, ("files", "max_skipped")):
                fields.complain(name, f"`{name}` needs `report`", "Add the JUnit report, or remove it.")
    return TestsSpec(reports, fields.templates("files"), fields.get("max_skipped"), fields.loaded("coverage", ()))


def _say(tests: Mapping[str, Any], show: Callable[[Any], str]) -> list[str]:
    phrases = {
        "report": "no test fails in {}, and each added test has a case there",
        "files": "each test file in {} ran",
        "max_skipped": "at most {} tests skip themselves",
        "coverage": "each added or changed function ran, by {}",
    }
    return [phrases.get(name, f"{name}: {{}}").format(show(value)) for name, value in tests.items()]


detector.declare(
    Key(
        "tests",
        Schema.mapping(
            "A test report in which at least one test ran and none failed.",
            {
                "report": Schema.texts("The JUnit XML files, as paths or globs."),
                "files": Schema.texts("Globs of the test files that must each have run."),
                "max_skipped": Schema.count("The most tests that may skip themselves."),
            },
        ),
        within="step",
        load=_load,
        records=lambda tests: (*tests.reports, *tests.coverage),
        says=_say,
        find_records=report_paths,
    )
)


@detector.on_step("tests", NO_TEST_REPORT, STALE_TEST_REPORT)
def check_reports(run: Run, step: Step) -> Iterator[Check]:
    yield from _report_faults(run, step, reports_of(run, step), "test report", NO_TEST_REPORT.remedy)
    if step.fresh != "none" and (reports := reports_of(run, step)).read and not reports.stale:
        edited, is_recorded = api.edits_after_reports(run, reports.read)
        if edited:
            message = f"{shortlist(edited)} changed after {shortlist(reports.read, 2)} was written"
            yield STALE_TEST_REPORT.check(Status.FAIL if is_recorded else Status.WARN, message)
    coverage, remedy = coverage_of(run, step), "Run the tests with coverage on, and write it to `tests.coverage`."
    yield from _report_faults(run, step, coverage, "coverage report", remedy)
    if coverage.are_whole and step.tests and not step.tests.reports:
        yield NO_TEST_REPORT.passed(f"read {shortlist(coverage.read)}")


def _report_faults(run: Run, step: Step, reports: Reports, noun: str, remedy: str) -> Iterator[Check]:
    if reports.missing:
        message = f"there is no {noun} at {shortlist(reports.missing)}"
        yield NO_TEST_REPORT.failed(message, remedy=remedy, missing=reports.missing)
    for error in reports.unreadable:
        yield NO_TEST_REPORT.unchecked(error.message, remedy=error.remedy)
    if reports.stale:
        guess = ", which is a guess" if run.base_is_guessed else ""
        message = f"the run did not rewrite {shortlist(reports.stale)} since the base{guess}"
        yield STALE_TEST_REPORT.check(Status.WARN if guess else Status.FAIL, message, missing=reports.stale)
    if reports.leftovers:
        message = f"{counted(len(reports.leftovers), 'report')} from before the run: {shortlist(reports.leftovers)}"
        yield STALE_TEST_REPORT.warned(message, remedy="Delete old reports before the tests run.")
    if reports.undated:
        yield STALE_TEST_REPORT.check(
            Status.UNCHECKED if step.declares("fresh") else Status.SKIPPED,
            f"whether this run wrote {shortlist(reports.undated, 2)} is not known",
            remedy=Remedy(
                for_person="Keep the report inside the checkout, "
                "and run `detect start` with this contract before the run."
            ),
        )


@detector.on_step("tests", FAILING_TESTS)
def find_failures(run: Run, step: Step) -> Iterator[Check]:
    cases = reports_of(run, step).cases
    last = {_identity(case): case for case in cases if case.name}
    failed: list[ReportedCase] = []
    retried: list[ReportedCase] = []
    for case in cases:
        if case.verdict >= Verdict.FAILED:
            (retried if last.get(_identity(case), case).verdict is Verdict.PASSED else failed).append(case)
    if failed:
        titles = list(dict.fromkeys(case.title for case in failed))
        yield FAILING_TESTS.failed(
            f"{len(failed)} of {counted(len(cases), 'test')} failed: {shortlist(titles)}",
            expected=len(cases),
            observed=len(cases) - len(failed),
            missing=titles,
            locations=map(Location, dict.fromkeys(case.report for case in failed)),
            detail=_causes(failed),
        )
    elif retried:
        names = shortlist(dict.fromkeys(case.title for case in retried))
        remedy = "If that was a retry, the test is flaky. If two tests share the name, one of them fails."
        yield FAILING_TESTS.warned(f"{names} failed, and later passed under the same name", remedy=remedy)
    elif cases:
        yield FAILING_TESTS.passed(
            f"no failure in {counted(len(cases), 'test')}", expected=len(cases), observed=len(cases)
        )


@detector.on_step("tests", TESTS_SKIPPED)
def count_skips(run: Run, step: Step) -> Iterator[Check]:
    reports, most = reports_of(run, step), step.tests.max_skipped if step.tests else None
    skipped = [case for case in reports.cases if case.verdict is Verdict.SKIPPED]
    total, ran = len(reports.cases), len(reports.cases) - len(skipped)
    message = f"{len(skipped)} of {counted(total, 'test')} skipped"
    if most is not None:
        message += f"; `max_skipped` is {most}"
    if skipped and ((not ran and reports.are_whole) or (most is not None and len(skipped) > most)):
        titles = [case.title for case in skipped]
        yield TESTS_SKIPPED.failed(message, expected=total, observed=ran, missing=titles, detail=_causes(skipped))
    elif ran and (skipped or most is not None):
        yield TESTS_SKIPPED.passed(message, expected=total, observed=ran)


def _identity(case: ReportedCase) -> tuple[str, ...]:
    return case.report, case.suite, case.file, case.classname, case.name


def _causes(cases: Sequence[ReportedCase]) -> str:
    lines = [f"{case.title}: {case.message}" for case in cases if case.message]
    more = [f"and {len(lines) - _DETAILED} more"] if len(lines) > _DETAILED else []
    return "\n".join([*lines[:_DETAILED], *more])
