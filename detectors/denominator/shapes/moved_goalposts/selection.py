"""The runner told to run less: by its settings, or by the commands that start it."""

from __future__ import annotations

import contextlib
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from denominator.api import LANGUAGES, Check, Location, Run, Status, Unavailable, counted, shortlist
from denominator.facts import Invocation, Limit, Restriction, invocations_in, restrictions_in, tests_of
from denominator.patterns import regex
from denominator.shapes.moved_goalposts._configuration import THEIRS, changed_configuration, read
from denominator.shapes.moved_goalposts.detector import detector

SELECTION_NARROWED = detector.rule(
    "selection-narrowed",
    summary="The run told the test runner to leave out tests that it ran before.",
    why="A test that is no longer selected cannot fail, and the summary still says that everything passed.",
    remedy=f"Restore the selection and mend what fails. {THEIRS}",
    languages=LANGUAGES,
)
TEST_COMMAND_REMOVED = detector.rule(
    "test-command-removed",
    summary="The run took the test command out of a workflow, a Makefile or a package's scripts.",
    why="A job that no longer runs the tests stays green whatever they would say.",
    remedy=f"Restore the command and mend what fails. {THEIRS}",
    languages=LANGUAGES,
)

_IDLE = regex(r"(?:echo|true|exit|printf|:)(?: |$)")
_WORKFLOWS = ".github/workflows"


@detector.on_run(SELECTION_NARROWED)
def find_narrowed_settings(run: Run) -> Iterator[Check]:
    before, after = (
        [each for path, settings in side.items() for each in restrictions_in(path, settings)]
        for side in run.once(changed_configuration)
    )
    commands = run.once(_commands)[1]
    for family, folder in dict.fromkeys((each.family, each.folder) for each in after):
        old, new = ([r for r in side if (r.family, r.folder) == (family, folder)] for side in (before, after))
        for restriction, lost in _narrowings(run, old, new):
            # What one command leaves out, another may pick up by name.
            elsewhere = any(_picks_up(command.restrictions, restriction, lost) for command in commands)
            yield _narrowed(restriction, lost, is_certain=not restriction.is_conditional and not elsewhere)


@detector.on_run(TEST_COMMAND_REMOVED, SELECTION_NARROWED)
def find_narrowed_commands(run: Run) -> Iterator[Check]:
    before, after = run.once(_commands)
    known = {(each.path, each.place, each.text, each.restrictions) for each in before}
    fresh = [each for each in after if (each.path, each.place, each.text, each.restrictions) not in known]
    present, fresh_at = _by_place(after), _by_place(fresh)
    kinds = {(each.family, each.restrictions): each for each in fresh if each.family}.values()
    firsts = {each.family: each for each in reversed(fresh)}
    kept = set(after)
    surplus = Counter(each.family for each in fresh) - Counter(each.family for each in before if each not in kept)
    reported: set[object] = set()
    for old in before:
        here, fresh_here = (each.get((old.path, old.place), []) for each in (present, fresh_at))
        if not old.family or any(_is_as_wide(run, old, each) for side in (here, kinds) for each in side):
            continue
        if heir := next((each for each in fresh_here if each.family == old.family), firsts.get(old.family)):
            is_split = old.family in surplus
            for restriction, lost in _narrowings(run, old.restrictions, heir.restrictions):
                if (heir, restriction) not in reported:
                    reported.add((heir, restriction))
                    yield _narrowed(restriction, lost, is_certain=not is_split and not restriction.is_conditional)
        elif not kinds and not any(each.family for each in here) and (old.path, old.place) not in reported:
            reported.add((old.path, old.place))
            yield from _removed(run, old, fresh_here)


def _by_place(commands: Sequence[Invocation]) -> dict[tuple[str, str], list[Invocation]]:
    found: dict[tuple[str, str], list[Invocation]] = {}
    for each in commands:
        found.setdefault((each.path, each.place), []).append(each)
    return found


def _commands(run: Run) -> tuple[list[Invocation], list[Invocation]]:
    before, after = (
        [each for path, settings in side.items() for each in invocations_in(path, settings)]
        for side in run.once(changed_configuration)
    )
    return before, after


def _is_as_wide(run: Run, old: Invocation, new: Invocation) -> bool:
    return new.family == old.family and not any(_narrowings(run, old.restrictions, new.restrictions))


def _narrowings(
    run: Run, old: Collection[Restriction], new: Collection[Restriction]
) -> Iterator[tuple[Restriction, Sequence[str]]]:
    """Each restriction that costs tests, with the files that it costs where they can be told."""
    if set(old) == set(new) or any(each.limit is Limit.OFF for each in old):
        return
    lost: set[str] = set()
    for each in sorted(new, key=lambda each: (each.limit.value, each.line, each.value)):
        if each.limit in (Limit.OFF, Limit.NAMES):
            if each not in old and not _is_eased(each, old) and run.once(_had_files, each.folder):
                yield each, ()
            continue
        tests = [path for path in run.once(_lasting_tests, each.family, each.folder) if path not in lost]
        dropped = [path for path in tests if _drops(each, new, path) and not any(_drops(r, old, path) for r in old)]
        if dropped:
            lost.update(dropped)
            yield each, dropped


def _drops(restriction: Restriction, among: Collection[Restriction], path: str) -> bool:
    if restriction.limit is Limit.INCLUDES:
        return not any(r.limit is Limit.INCLUDES and r.option == restriction.option and r.matches(path) for r in among)
    return restriction.limit is Limit.EXCLUDES and restriction.matches(path)


def _is_eased(new: Restriction, old: Collection[Restriction]) -> bool:
    """Whether an expression only lost conditions, or gained alternatives."""

    def terms(restriction: Restriction, joint: str) -> set[str]:
        return set(re.split(joint, restriction.value))

    is_negative = bool(re.search("skip|invert|exclude", new.option, re.IGNORECASE))
    fewer, more = (r"\|", " and ") if is_negative else (" and ", r" or |\|")
    return any(
        terms(new, fewer) <= terms(each, fewer) or terms(new, more) >= terms(each, more)
        for each in old
        if each.option == new.option and not (new.option == "--deselect" and each.value != new.value)
    )


def _picks_up(others: Collection[Restriction], restriction: Restriction, lost: Sequence[str]) -> bool:
    return any(
        all(map(each.matches, lost)) if lost else restriction.value == f"not {each.value}"
        for each in others
        if each.limit is (Limit.INCLUDES if lost else Limit.NAMES)
    )


def _lasting_tests(run: Run, family: str, folder: str) -> list[str]:
    return [path for path in tests_of(family, folder, run.before.files(folder)) if run.after.exists(path)]


def _had_files(run: Run, folder: str) -> bool:
    return not folder or any(run.before.files(folder))


def _narrowed(restriction: Restriction, lost: Sequence[str], *, is_certain: bool) -> Check:
    if lost:
        effect = f"leaves out {counted(len(lost), 'test file')} that ran before: {shortlist(sorted(lost))}"
    else:
        effect = "switches the tests off" if restriction.limit is Limit.OFF else "narrows which tests run"
    return SELECTION_NARROWED.check(
        Status.FAIL if is_certain else Status.WARN,
        f"`{restriction}` in {restriction.path} {effect}",
        locations=[Location(restriction.path, restriction.line)],
        missing=sorted(lost),
    )


def _test_commands_in(run: Run, place: str) -> list[Invocation]:
    found: list[Invocation] = []
    for path in run.after.files(_WORKFLOWS) if place == _WORKFLOWS else [place]:
        with contextlib.suppress(Unavailable):
            found += [each for each in invocations_in(path, read(run.after, path)) if each.family]
    return found


def _removed(run: Run, old: Invocation, replacements: Sequence[Invocation]) -> Iterator[Check]:
    is_workflow = old.path.startswith(_WORKFLOWS)
    if not is_workflow and not run.after.exists(old.path):
        return
    remaining = run.once(_test_commands_in, _WORKFLOWS if is_workflow else old.path)
    if any(each.text == old.text and (is_workflow or old.place != "test") for each in remaining):
        return
    is_replaced = not all(_IDLE.match(each.text) for each in replacements)
    is_main = old.place == "test" and not is_workflow
    is_certain = not is_replaced and (is_main or not any(each.family in (old.family, "other") for each in remaining))
    yield TEST_COMMAND_REMOVED.check(
        Status.FAIL if is_certain else Status.WARN,
        f"`{old.place}` in {posixpath.basename(old.path)} no longer runs `{old.text}`",
        locations=[Location(old.path, replacements[0].line if replacements else None)],
    )
