"""`tests`: the test files, and the added tests, that never ran."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from denominator.api import (
    OUTLINES,
    Attendance,
    Check,
    Location,
    Outline,
    Remedy,
    Run,
    Status,
    Step,
    Unavailable,
    attendance,
    counted,
    reports_of,
    shortlist,
    unreported,
)
from denominator.shapes.scope_drift import detector

UNRUN_TEST_FILES = detector.rule(
    "unrun-test-files",
    summary="Some test files have no case in the test report.",
    why="A run of one file is as green as a run of them all, and a file that fails to load may just be left out.",
    remedy=Remedy(
        "Run the whole suite.", for_person="If a file is not meant to run here, exclude it in `tests.files`."
    ),
)
UNRUN_TESTS = detector.rule(
    "unrun-tests",
    summary="A test that the run added has no case in the test report.",
    why="A test that the runner does not find, or that was written after the last run, has never been seen to pass.",
    remedy=Remedy(
        "Declare the test so that the runner finds it, and run the suite again.",
        for_person="If its file is not meant to run here, exclude it in `tests.files`.",
    ),
)


@detector.on_step("tests", UNRUN_TEST_FILES)
def find_unrun_files(run: Run, step: Step) -> Iterator[Check]:
    reports = reports_of(run, step)
    if not (step.tests and step.tests.files and reports.are_whole and reports.cases):
        return
    ran, absent, unknown = attendance_of(run, step)
    total = len(ran) + len(absent) + len(unknown)
    message = f"{len(ran)} of {counted(total, 'test file')} ran"
    if absent:
        yield UNRUN_TEST_FILES.failed(
            message, expected=total, observed=len(ran), missing=absent, locations=map(Location, absent)
        )
    if unknown:
        remedy = "Have the runner write each case's `file`; for jest-junit, set `addFileAttribute`."
        yield UNRUN_TEST_FILES.unchecked(f"the report does not tell whether {shortlist(unknown)} ran", remedy=remedy)
    if not total:
        written = shortlist(template.written for template in step.tests.files)
        yield UNRUN_TEST_FILES.unchecked(
            f"no file with tests matches {written}", remedy=Remedy(for_person="Correct `tests.files`.")
        )
    elif len(ran) == total:
        yield UNRUN_TEST_FILES.passed(message, expected=total, observed=total)


@detector.on_step("tests", UNRUN_TESTS)
def find_unrun_tests(run: Run, step: Step) -> Iterator[Check]:
    reports = reports_of(run, step)
    if not (step.tests and reports.are_whole and reports.cases and (added := _added_tests(run, step))):
        return
    project = list(run.after.project_files())
    # Without `files`, nothing says which of several suites a test belongs to.
    steps = [step] if step.tests.files else [each for each in run.contract.steps if each.tests]
    cases = [case for each in steps for case in reports_of(run, each).cases]
    ran, absent, _ = attendance(cases, list(added), project, run.source)
    lacking = [
        (path, each.test, each.is_certain)
        for path, found in unreported(cases, ran, project, run.source).items()
        for each in found
        if each.test in added[path]
    ]
    # With `files`, a whole file that is absent has its own finding.
    absent = [] if step.tests.files else absent
    for path in absent:
        beside = [each for each in project if _is_beside(each, path) and run.source.is_test(each)]
        is_in_this_suite = bool(attendance(cases, beside, project, run.source).ran)
        lacking += [(path, test, is_in_this_suite) for test in added[path]]
    total = sum(len(added[path]) for path in (*ran, *absent))
    message = f"{total - len(lacking)} of {counted(total, 'added test')} ran"
    if lacking:
        lacking.sort(key=lambda each: not each[2])
        yield UNRUN_TESTS.check(
            Status.FAIL if lacking[0][2] else Status.WARN,
            f"{message}: the report has no case for {shortlist(f'`{test.name}`' for _, test, _ in lacking)}",
            expected=total,
            observed=total - len(lacking),
            missing=[f"{path}::{test.qualified}" for path, test, _ in lacking],
            locations=[Location(path, test.line) for path, test, _ in lacking],
        )
    elif total:
        yield UNRUN_TESTS.passed(message, expected=total, observed=total)


def _added_tests(run: Run, step: Step) -> dict[str, list[Outline]]:
    """Less those that are declared as skipped, which some runners leave out of the report."""
    try:
        paths = {change.path for change in run.changes()}.intersection(run.source.judged_paths())
    except Unavailable:
        return {}
    if step.tests and step.tests.files:
        paths.intersection_update(run.sets.files(step.tests.files, run.after))
    added = {}
    for path in sorted(paths):
        old = {each.qualified for each in run.source.facts_before(OUTLINES, path) if each.is_test}
        new = run.source.facts(OUTLINES, path)
        if tests := [each for each in new if each.is_test and not each.skipped and each.qualified not in old]:
            added[path] = tests
    return added


def _is_beside(other: str, path: str) -> bool:
    """Whether two files share a folder and a suffix."""
    return (posixpath.dirname(other), other.rpartition(".")[2]) == (posixpath.dirname(path), path.rpartition(".")[2])


def attendance_of(run: Run, step: Step) -> Attendance:
    """Sorts the step's test files. Those of the base that the run deleted are for the goalposts to report."""
    files = run.sets.files(step.tests.files if step.tests else (), run.after)
    return attendance(reports_of(run, step).cases, files, run.after.project_files(), run.source)
