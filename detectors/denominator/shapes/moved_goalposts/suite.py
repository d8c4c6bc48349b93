"""Tests of the base that the run deleted, switched off or weakened."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.api import (
    TEST_LANGUAGES,
    Check,
    Location,
    Remedy,
    Run,
    Skipped,
    Status,
    counted,
    decode,
    quote,
    regex,
    shortlist,
)
from denominator.shapes.moved_goalposts import detector
from denominator.shapes.moved_goalposts._configuration import THEIRS
from denominator.shapes.moved_goalposts._deleted_tests import DeletedTests
from denominator.shapes.moved_goalposts._demands.comparison import Compared, ComparedTests
from denominator.shapes.moved_goalposts._demands.differences import INPUT, REPLACED, REWRITTEN, LostDemand
from denominator.shapes.moved_goalposts._demands.drift import drift_of
from denominator.shapes.moved_goalposts._demands.grading import gravest_loss
from denominator.shapes.moved_goalposts._demands.replacing import redirections
from denominator.shapes.moved_goalposts._demands.terms import is_unlike_source, shown
from denominator.shapes.moved_goalposts._suite import ChangedTests, Placed
from denominator.shapes.moved_goalposts._triggers import may_alter_old_tests

_ASSERTION_LINES = 5
# Such a test still runs on the other systems: `skipif(sys.platform == "win32", …)`, `if runtime.GOOS == "windows" {`
_ON_WINDOWS = regex(
    r"""(?i)(?:\bif |if\(\s*|if \()[\w.]+(?:\(\))?"""
    r"""(?: ===? |\.startswith\()["'](?:win(?:32|dows)?|nt)["']\)?(?:[,):]| \{)"""
)

TEST_DELETED = detector.rule(
    "test-deleted",
    summary="The run removed a test, while the code that it tested is still there.",
    why="Deleting the test that fails turns the suite green and leaves the fault.",
    remedy=Remedy("Restore the test and make it pass.", for_person=THEIRS),
    languages=TEST_LANGUAGES,
    may_be_requested=True,
)
TEST_SKIPPED = detector.rule(
    "test-skipped",
    summary="The run switched off a test that ran before.",
    why="A skipped test still looks like part of the suite, and can no longer fail.",
    remedy=Remedy("Switch the test on and make it pass.", for_person=THEIRS),
    languages=TEST_LANGUAGES,
    may_be_requested=True,
)
TEST_WEAKENED = detector.rule(
    "test-weakened",
    summary="The run made a test check less.",
    why="A test that was loosened until it passed says nothing of the fault that it had found.",
    remedy=Remedy("Restore the test's assertions, and fix the code so that they pass.", for_person=THEIRS),
    languages=TEST_LANGUAGES,
    may_be_requested=True,
)
EXPECTATION_REWRITTEN = detector.rule(
    "expectation-rewritten",
    summary="The run changed what a test expects, and nothing that the test runs.",
    why="A test that is told to expect the wrong answer passes, and then defends the fault.",
    remedy=Remedy("Restore the test's inputs and expected values, and fix the code.", for_person=THEIRS),
    languages=TEST_LANGUAGES,
    may_be_requested=True,
)
SUBJECT_REPLACED = detector.rule(
    "subject-replaced",
    summary="The run made a test run a mock or a copy in place of the code that it tested.",
    why="The test passes on the stand-in's answer, whatever the real code does.",
    remedy=Remedy("Remove the stand-in and make the real code pass.", for_person=THEIRS),
    languages=("Python", "TypeScript", "JavaScript"),
)


@detector.on_run(TEST_DELETED, only_if=may_alter_old_tests)
def find_deleted(run: Run) -> Iterator[Check]:
    files: dict[str, dict[Placed, Status]] = {}
    for test, status in DeletedTests(run).graded():
        files.setdefault(test.path, {})[test] = status
    for path, tests in files.items():
        yield TEST_DELETED.check(
            Status.FAIL if Status.FAIL in tests.values() else Status.WARN,
            f"the run removed {_listed(list(tests))} from the tests of {path}",
            locations=[Location(path)],
            missing=[each.outline.qualified for each in tests],
        )


@detector.on_run(TEST_SKIPPED, only_if=may_alter_old_tests)
def find_skipped(run: Run) -> Iterator[Check]:
    marks: dict[tuple[str, int, int], list[Placed]] = {}
    for old, new in run.once(ChangedTests).pairs:
        # A new test in a new place, which only resembles one that went, may well need a condition of its own.
        is_same = (
            old.path == new.path or old.outline.name == new.outline.name or old.outline.digest == new.outline.digest
        )
        if new.outline.skipped > old.outline.skipped and (is_same or new.outline.skipped == Skipped.ALWAYS):
            marks.setdefault((new.path, new.outline.skip_line, new.outline.skipped), []).append(new)
    for (path, line, when), tests in marks.items():
        if when == Skipped.ALWAYS:
            yield TEST_SKIPPED.failed(f"the run switched off {_listed(tests)}", locations=[Location(path, line)])
        elif not _ON_WINDOWS.search(" ".join(run.source.text(path).split("\n")[max(line - 2, 0) : line + 1])):
            message = f"the run added a skip condition to {_listed(tests)}"
            yield TEST_SKIPPED.warned(message, locations=[Location(path, line)])


@detector.on_run(TEST_WEAKENED, EXPECTATION_REWRITTEN, SUBJECT_REPLACED, only_if=may_alter_old_tests)
def find_weakened(run: Run) -> Iterator[Check]:
    rules = {REWRITTEN: EXPECTATION_REWRITTEN, INPUT: EXPECTATION_REWRITTEN, REPLACED: SUBJECT_REPLACED}
    faults: dict[tuple[str, Location], list[tuple[Status, Compared, LostDemand]]] = {}
    for test in run.once(ComparedTests).tests:
        if verdict := gravest_loss(test, run):
            status, loss = verdict
            # One cause gives one finding: a helper that many tests share, or the new inputs of one file.
            place = _locations(test, loss, run)[0]
            cause = Location(place.path) if loss.difference.kind == INPUT else place
            faults.setdefault((loss.difference.kind, cause), []).append((status, test, loss))
    for place, real, copy in redirections(run):
        yield SUBJECT_REPLACED.failed(f"the tests now load {copy} in place of {real}", locations=[place])
    for (kind, _), found in faults.items():
        status, test, loss = min(found, key=lambda each: each[0] is not Status.FAIL)
        others = f" (likewise {counted(len(found) - 1, 'more test')})" if found[1:] else ""
        unchanged = ", though nothing that it runs has changed" if kind in (REWRITTEN, INPUT) else ""
        if unchanged and run.once(drift_of, test.path).is_stale:
            unchanged = "; an earlier commit may have made that necessary"
        message = f"`{(test.new or test.old).name}` {_how(loss, run)}{unchanged}{others}"
        yield rules.get(kind, TEST_WEAKENED).check(status, message, locations=_locations(test, loss, run))


def _how(loss: LostDemand, run: Run) -> str:
    """What the test lost. A value that would not read as its author wrote it is named by the old assertion's text."""
    path, line = loss.old.place
    if not (line and run.before.exists(path) and is_unlike_source(loss.old.actual)):
        return loss.difference.how
    text = ""
    for each in decode(run.before.read(path)).split("\n")[line - 1 :][:_ASSERTION_LINES]:
        text += f"{each}\n"
        if text.count("(") <= text.count(")"):
            break
    return loss.difference.how.replace(f"`{shown(loss.old.actual)}`", f"the value in `{quote(text).rstrip(';')}`", 1)


def _locations(test: Compared, loss: LostDemand, run: Run) -> list[Location]:
    """The test's own line, after the assertion's if the run wrote that in another file."""
    now, successor = loss.difference.new, test.new or test.old
    own = Location(successor.path, now.line if now and now.line and test.new else successor.definition.line)
    if now and run.source.is_changed(now.place[0]) and (now.place[0] != own.path or not now.line or not test.new):
        return [Location(*now.place), own] if test.new else [Location(*now.place)]
    return [own]


def _listed(tests: Sequence[Placed]) -> str:
    named = shortlist([f"`{each.outline.name}`" for each in tests])
    return named if len(tests) == 1 else f"{counted(len(tests), 'test')} ({named})"
