"""`tests.files`: the part of the suite that never ran."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Attendance, Check, Location, Remedy, Run, Step, attendance, counted, reports_of, shortlist
from denominator.shapes.scope_drift import detector

UNRUN_TEST_FILES = detector.rule(
    "unrun-test-files",
    summary="Some test files have no case in the test report.",
    why="A run of one file is as green as a run of them all, and a file that fails to load may just be left out.",
    remedy=Remedy(
        "Run the whole suite.", for_person="If a file is not meant to run here, exclude it in `tests.files`."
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


def attendance_of(run: Run, step: Step) -> Attendance:
    """Sorts the step's test files. Those of the base that the run deleted are for the goalposts to report."""
    files = run.sets.files(step.tests.files if step.tests else (), run.after)
    return attendance(reports_of(run, step).cases, files, run.after.project_files(), run.source)
