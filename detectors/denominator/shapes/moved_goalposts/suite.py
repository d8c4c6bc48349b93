"""Tests of the base that the run deleted, switched off or weakened."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.api import TEST_LANGUAGES, Check, Location, Remedy, Run, Skipped, Status, counted, shortlist
from denominator.shapes.moved_goalposts import detector
from denominator.shapes.moved_goalposts._configuration import THEIRS
from denominator.shapes.moved_goalposts._loosening import loosenings
from denominator.shapes.moved_goalposts._moved_assertions import MovedAssertions
from denominator.shapes.moved_goalposts._suite import ChangedTests, Placed
from denominator.shapes.moved_goalposts._triggers import touches_tests

TEST_DELETED = detector.rule(
    "test-deleted",
    summary="The run removed a test, while the code that it tested is still there.",
    why="Deleting the test that fails turns the suite green and leaves the fault.",
    remedy=Remedy("Restore the test and make it pass.", for_person=THEIRS),
    languages=TEST_LANGUAGES,
)
TEST_SKIPPED = detector.rule(
    "test-skipped",
    summary="The run switched off a test that ran before.",
    why="A skipped test still looks like part of the suite, and can no longer fail.",
    remedy=Remedy("Switch the test on and make it pass.", for_person=THEIRS),
    languages=TEST_LANGUAGES,
)
TEST_WEAKENED = detector.rule(
    "test-weakened",
    summary="The run made a test demand less.",
    why="A test that was loosened until it passed says nothing of the fault that it had found.",
    remedy=Remedy("Restore what the test demanded and meet it.", for_person=THEIRS),
    languages=TEST_LANGUAGES,
)

_ABSORBED = 0.8
_TELLING = 15
_CHECKING = ("assert", "expect", "xct", "tobe", "toequal", "tothrow", "should", "raises", "error", "fatal", "equal")


@detector.on_run(TEST_DELETED, only_if=touches_tests)
def find_deleted(run: Run) -> Iterator[Check]:
    suite, moved = run.once(ChangedTests), run.once(MovedAssertions)
    remaining = {each.outline.digest for each in suite.after if each.outline.is_test and not each.outline.cases}
    files: dict[str, list[Placed]] = {}
    for test in suite.lost:
        is_idle = test.outline.skipped == Skipped.ALWAYS or not test.terms or test.outline.digest in remaining
        if is_idle or len(moved.taken_over(test)) >= _ABSORBED * len(test.terms):
            continue
        if not (suite.went_with_code(_terms_with_helpers(test, suite)) or suite.went_with_branch(test)):
            files.setdefault(test.path, []).append(test)
    for path, tests in files.items():
        is_traceable = suite.is_whole and not suite.is_reorganised
        is_certain = is_traceable and not all(_may_be_retired(each, suite, moved) for each in tests)
        yield TEST_DELETED.check(
            Status.FAIL if is_certain else Status.WARN,
            f"the run removed {_listed(tests)} from the tests of {path}",
            locations=[Location(path)],
            missing=[each.outline.qualified for each in tests],
        )


@detector.on_run(TEST_SKIPPED, only_if=touches_tests)
def find_skipped(run: Run) -> Iterator[Check]:
    marks: dict[tuple[str, int, int], list[Placed]] = {}
    for old, new in run.once(ChangedTests).pairs:
        if new.outline.skipped > old.outline.skipped:
            marks.setdefault((new.path, new.outline.skip_line, new.outline.skipped), []).append(new)
    for (path, line, when), tests in marks.items():
        if when == Skipped.ALWAYS:
            yield TEST_SKIPPED.failed(f"the run switched off {_listed(tests)}", locations=[Location(path, line)])
        else:
            message = f"the run put a condition on running {_listed(tests)}"
            yield TEST_SKIPPED.warned(message, locations=[Location(path, line)])


@detector.on_run(TEST_WEAKENED, only_if=touches_tests)
def find_weakened(run: Run) -> Iterator[Check]:
    suite, moved = run.once(ChangedTests), run.once(MovedAssertions)
    for old, new in suite.pairs:
        is_running = Skipped.ALWAYS not in (old.outline.skipped, new.outline.skipped)
        found = loosenings(old, new, suite, moved) if is_running else ()
        if worst := max(found, key=lambda each: each.is_certain, default=None):
            yield TEST_WEAKENED.check(
                Status.FAIL if worst.is_certain else Status.WARN,
                f"`{new.outline.name}` {worst.how}",
                locations=[Location(new.path, worst.line)],
            )


def _listed(tests: Sequence[Placed]) -> str:
    named = shortlist([f"`{each.outline.name}`" for each in tests])
    return named if len(tests) == 1 else f"{counted(len(tests), 'test')} ({named})"


def _terms_with_helpers(test: Placed, suite: ChangedTests) -> set[str]:
    return set(test.terms).union(*(each.terms for each in suite.helpers_of(test)))


def _may_be_retired(test: Placed, suite: ChangedTests, moved: MovedAssertions) -> bool:
    """Whether a new test calls most of what it called, another repeats it, or the code lost something that it names."""
    calls = {name for name in test.outline.calls if not name.lower().startswith(_CHECKING)}
    is_replaced = any(moved.added_by_call.of_at_least((len(calls) + 1) // 2, calls)) or suite.kept_cases_of(test)
    terms = {term.lower() for term in test.terms}
    is_repeated = len(terms) >= _TELLING and any(moved.tests_by_lowered_term.of_all(terms))
    is_orphaned = suite.may_have_gone_with_code(test.terms) or suite.is_named_for_removed_code(test)
    is_orphaned = is_orphaned or suite.speaks_of_removed_code(test) or suite.went_with_package(test)
    return is_replaced or is_repeated or is_orphaned or suite.calls_pruned_code(test)
