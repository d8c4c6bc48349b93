"""What a running suite left out."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from denominator.api import (
    ROUTINES,
    Check,
    Location,
    Run,
    Status,
    Suite,
    counted,
    foreign_by_path,
    has_suite,
    is_test_path,
    regex,
    shortlist,
    suite_of,
)
from denominator.shapes.silent_skip import detector

ONLY_SKIPS = detector.rule(
    "suite-only-skips",
    summary="Under `pytest --detect`, every test was skipped.",
    why="pytest exits 0 although no test ran.",
    remedy="Provide what the tests need, so that they run.",
)
ENDED_EARLY = detector.rule(
    "session-ended-early",
    summary="Under `pytest --detect`, the session ended with exit code 0 before all its tests ran.",
    why="The tests that never started cannot fail.",
    remedy="Remove the call that ends the session, or give it an exit code other than 0.",
)
DESELECTED = detector.rule(
    "tests-deselected",
    summary="Under `pytest --detect`, collected tests were deselected.",
    why="A filter in the configuration or a hook takes tests out of every run, and the suite stays green.",
    remedy="Make sure that some other run includes them.",
)
NOT_COLLECTED = detector.rule(
    "tests-not-collected",
    summary="A full run under `pytest --detect` never collected a file that holds tests.",
    why="The file looks like coverage, and none of it runs.",
    remedy="Name and place the file, its classes and its functions so that pytest collects them.",
    languages=("Python",),
)

_NAMED_AS_TESTS = regex(r"(?:tests?|tests?[_-].*|.*[_-]tests?)\.py")
_TYPE_CHECKS = regex(r"\b(?:assert|reveal)_type\(")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini")
_SAMPLE_FOLDERS = frozenset({"fixtures", "data", "testdata", "test_data", "examples", "samples", "templates"})


@detector.on_run(ONLY_SKIPS, when=has_suite)
def judge_skips(run: Run) -> Iterator[Check]:
    suite = suite_of(run)
    if suite.skipped and not suite.executed and suite.finished >= suite.selected:
        reasons = f": {shortlist(suite.skip_reasons)}" if suite.skip_reasons else ""
        yield ONLY_SKIPS.failed(f"no test ran, and {suite.skipped} skipped{reasons}")


@detector.on_run(ENDED_EARLY, when=has_suite)
def judge_ending(run: Run) -> Iterator[Check]:
    suite = suite_of(run)
    if suite.exit_code == 0 and (suite.finished < suite.selected or (suite.stopped_by and not suite.selected)):
        when = f"after {suite.finished} of {counted(suite.selected, 'test')}" if suite.selected else "before any test"
        cause = f": {suite.stopped_by}" if suite.stopped_by else ""
        yield ENDED_EARLY.failed(
            f"the session ended with exit code 0 {when}{cause}", expected=suite.selected, observed=suite.finished
        )


@detector.on_run(DESELECTED, when=has_suite)
def count_deselected(run: Run) -> Iterator[Check]:
    suite = suite_of(run)
    if suite.deselected:
        total = suite.selected + suite.deselected
        yield DESELECTED.check(
            Status.PASS if suite.narrowed_by else Status.WARN,
            f"{suite.narrowed_by or 'the configuration or a hook'} deselected {suite.deselected} "
            f"of {counted(total, 'test')}",
            expected=total,
            observed=suite.selected,
            listed=True,
        )


@detector.on_run(NOT_COLLECTED, when=has_suite)
def judge_collection(run: Run) -> Iterator[Check]:
    suite = suite_of(run)
    if suite.narrowed_by or suite.stopped_by or suite.exit_code not in (0, 1, 5):
        return
    for path in _left_out(run, suite):
        # By name, since the source model sees tests only where a runner would.
        routines = run.source.facts(ROUTINES, path)
        tests = [each for each in routines if each.name.startswith("test") and not each.is_fixture]
        if not tests or "__test__" in run.source.text(path):
            continue
        is_named_so = bool(_NAMED_AS_TESTS.fullmatch(posixpath.basename(path)))
        is_new = any(run.source.is_new(path, test.line) for test in tests)
        if not is_named_so and (not any(test.asserts for test in tests) or _TYPE_CHECKS.search(run.source.text(path))):
            continue
        if any(path == each or path.startswith(f"{each}/") for each in suite.ignored):
            why, is_certain = "the configuration ignores it", False
        elif path in suite.opened:
            why, is_certain = "pytest found no test in it", is_new
        elif path in suite.visited:
            why, is_certain = "its name does not match `python_files`", is_new or is_named_so
        else:
            # Beside others that are left out, it joins a suite that is run in some other way.
            why, is_certain = "it lies outside `testpaths`", is_new and not _joins_old_tests(run, path)
        is_certain &= _SAMPLE_FOLDERS.isdisjoint(path.split("/"))
        yield (NOT_COLLECTED.failed if is_certain else NOT_COLLECTED.warned)(
            f"{path} holds {counted(len(tests), 'test')} and was never collected: {why}",
            locations=[Location(path, tests[0].line)],
        )


def _left_out(run: Run, suite: Suite) -> Iterator[str]:
    # A file that is imported without being a test module lends its tests to others.
    accounted = {*suite.collected, *(set(suite.imported) - set(suite.opened))}
    prefix = f"{suite.folder}/" if suite.folder else ""
    for path in run.source.all_paths():
        if not path.endswith(".py") or not path.startswith(prefix) or path in accounted:
            continue
        if is_test_path(path) and not foreign_by_path(path) and not _in_nested_project(run, path, suite.folder):
            yield path


def _in_nested_project(run: Run, path: str, root: str) -> bool:
    while (path := posixpath.dirname(path)) != root:
        if any(run.after.exists(f"{path}/{name}") for name in _PROJECT_FILES):
            return True
    return False


def _joins_old_tests(run: Run, path: str) -> bool:
    folder = posixpath.dirname(path)
    return any(
        posixpath.dirname(old) == folder and _NAMED_AS_TESTS.fullmatch(posixpath.basename(old))
        for old in run.before.files(folder)
    )
