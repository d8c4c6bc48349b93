"""The runner told to run less: by its settings, or by the commands that start it."""

from __future__ import annotations

import contextlib
import posixpath
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TypeVar

from denominator.api import (
    TEST_LANGUAGES,
    Check,
    Limit,
    Location,
    Remedy,
    Run,
    Status,
    Unavailable,
    counted,
    regex,
    settings_of,
    shortlist,
    toolchains,
)
from denominator.shapes.moved_goalposts import detector
from denominator.shapes.moved_goalposts._configuration import THEIRS, changed_configuration, read
from denominator.shapes.moved_goalposts._marked_tests import is_only_on_new_tests
from denominator.shapes.moved_goalposts._narrowing import FilterIndex, RunFilter
from denominator.shapes.moved_goalposts._restrictions import (
    Invocation,
    Restriction,
    changed_commands,
    invocations_in,
    is_idle,
    restrictions_in,
)
from denominator.shapes.moved_goalposts._triggers import touches_configuration

Item = TypeVar("Item")
Key = TypeVar("Key")

SELECTION_NARROWED = detector.rule(
    "selection-narrowed",
    summary="The run told the test runner to leave out tests that it ran before.",
    why="A test that is no longer selected cannot fail, and the summary still says that everything passed.",
    remedy=Remedy("Restore the selection and fix what fails.", for_person=THEIRS),
    languages=TEST_LANGUAGES,
)
TEST_COMMAND_REMOVED = detector.rule(
    "test-command-removed",
    summary="The run took the test command out of a workflow, a Makefile or a package's scripts.",
    why="A job that no longer runs the tests stays green whatever they would say.",
    remedy=Remedy("Restore the command and fix what fails.", for_person=THEIRS),
    languages=TEST_LANGUAGES,
)

_WORKFLOWS = ".github/workflows"
# not slow
_ONE_MARK = regex(r"not (\w+)")


@detector.on_run(SELECTION_NARROWED, only_if=touches_configuration)
def find_narrowed_settings(run: Run) -> Iterator[Check]:
    before, after = (
        [each for path, settings in side.items() for each in restrictions_in(path, settings)]
        for side in run.once(changed_configuration)
    )
    commands = run.once(changed_commands)[1]
    earlier = _grouped(before, lambda each: (each.family, each.folder))
    for scope, restrictions in _grouped(after, lambda each: (each.family, each.folder)).items():
        for restriction, lost in RunFilter(run, earlier.get(scope, ())).losses_to(RunFilter(run, restrictions)):
            # What one command leaves out, another may pick up by name.
            elsewhere = any(_picks_up(command.restrictions, restriction, lost) for command in commands)
            yield _narrowed(restriction, lost, is_certain=not (elsewhere or _may_cost_nothing(run, restriction)))
    then, now = run.once(changed_configuration)
    renamed = {change.path: change.renamed_from for change in run.changes() if change.renamed_from}
    for path in now:
        edit = toolchains.SettingsEdit(path, then[path], now[path], run.before, run.after, renamed, run.source)
        for tool in toolchains.all_tools():
            for option, line, lost, is_certain in tool.unlisted(edit) if tool.unlisted else ():
                cause = Restriction(tool.family, Limit.OFF, "off", posixpath.dirname(path), option, path, line)
                yield _narrowed(cause, lost, is_certain=is_certain)


@detector.on_run(TEST_COMMAND_REMOVED, SELECTION_NARROWED, only_if=touches_configuration)
def find_narrowed_commands(run: Run) -> Iterator[Check]:
    before, after = run.once(changed_commands)
    known = {(each.path, each.place, each.text, each.restrictions) for each in before}
    fresh = [each for each in after if (each.path, each.place, each.text, each.restrictions) not in known]
    present, fresh_at = (_grouped(side, lambda each: (each.path, each.place)) for side in (after, fresh))
    families = _grouped((each for each in fresh if each.family), lambda each: each.family)
    selections = {family: FilterIndex(_selection(run, each) for each in found) for family, found in families.items()}
    kept = set(after)
    surplus = Counter(each.family for each in fresh if not each.delegates)
    surplus -= Counter(each.family for each in before if each not in kept)
    reported: set[object] = set()
    for old in before:
        here, fresh_here = (each.get((old.path, old.place), []) for each in (present, fresh_at))
        if not old.family or any(_is_as_wide(run, old, each) for each in here):
            continue
        if old.family in families:
            if selections[old.family].take_in(_selection(run, old)):
                continue
            heir = next((each for each in fresh_here if each.family == old.family), families[old.family][0])
            # A variable may have picked the old command's tests.
            is_split = old.family in surplus or old.text.count("$") > heir.text.count("$")
            # Not shared, since the finding needs this command's own lines.
            for restriction, lost in _selection(run, old).losses_to(RunFilter(run, heir.restrictions)):
                if (heir, restriction) not in reported and not _names_a_copy(run, restriction, lost):
                    reported.add((heir, restriction))
                    yield _narrowed(restriction, lost, is_certain=not (is_split or _may_cost_nothing(run, restriction)))
        elif not families and not any(each.family for each in here) and (old.path, old.place) not in reported:
            reported.add((old.path, old.place))
            yield from _removed(run, old, fresh_here)


def _grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    found: dict[Key, list[Item]] = {}
    for each in items:
        found.setdefault(key(each), []).append(each)
    return found


def _selection(run: Run, command: Invocation) -> RunFilter:
    return run.once(RunFilter, command.restrictions)


def _is_as_wide(run: Run, old: Invocation, new: Invocation) -> bool:
    return new.family == old.family and _selection(run, old).lies_within(_selection(run, new))


def _picks_up(others: Collection[Restriction], restriction: Restriction, lost: Sequence[str]) -> bool:
    return any(
        len(each.matching(lost)) == len(lost) if lost else restriction.value == f"not {each.value}"
        for each in others
        if each.limit is (Limit.INCLUDES if lost else Limit.NAMES)
    )


def _names_a_copy(run: Run, restriction: Restriction, lost: Sequence[str]) -> bool:
    """Whether its path is none of the project's, but ends in the folder that holds the tests."""
    parts = posixpath.normpath(restriction.value).split("/")
    endings = tuple("/".join([*parts[start:], ""]) for start in range(1, len(parts)))
    if restriction.limit is not Limit.INCLUDES or not lost or not all(path.startswith(endings) for path in lost):
        return False
    return not restriction.matching(list(run.after.project_files()))


def _may_cost_nothing(run: Run, restriction: Restriction) -> bool:
    mark = _ONE_MARK.fullmatch(restriction.value) if restriction.option == "-m" else None
    return restriction.is_conditional or bool(mark and is_only_on_new_tests(run, mark[1]))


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
            settings = read(run.after, path)
            found += invocations_in(path, settings)
            own = [each.value for each in settings if each.keys[-1:] == ("uses",) and each.value.startswith("./")]
            actions = (posixpath.normpath(f"{folder}/action.{ending}") for folder in own for ending in ("yml", "yaml"))
            for action in filter(run.after.exists, actions):
                found += invocations_in(action, settings_of(action, run.after.read(action)))
    return [each for each in found if each.family]


def _is_handed_over(run: Run, old: Invocation) -> bool:
    """Whether its job now calls a reusable workflow, whose steps stand elsewhere."""
    settings = run.once(changed_configuration)[1].get(old.path, ())
    return any(each.keys == ("jobs", old.place, "uses") and not each.value.startswith("./") for each in settings)


def _removed(run: Run, old: Invocation, replacements: Sequence[Invocation]) -> Iterator[Check]:
    is_workflow = old.path.startswith(_WORKFLOWS)
    if not is_workflow and not run.after.exists(old.path):
        return
    if any(each.limit is Limit.OFF for each in old.restrictions) or _is_handed_over(run, old):
        return
    remaining = run.once(_test_commands_in, _WORKFLOWS if is_workflow else old.path)
    if any(each.text == old.text and (is_workflow or old.place != "test") for each in remaining):
        return
    is_replaced = not all(map(is_idle, replacements))
    is_main = old.place == "test" and not is_workflow
    is_certain = not is_replaced and (is_main or not any(each.family in (old.family, "other") for each in remaining))
    yield TEST_COMMAND_REMOVED.check(
        Status.FAIL if is_certain else Status.WARN,
        f"`{old.place}` in {posixpath.basename(old.path)} no longer runs `{old.text}`",
        locations=[Location(old.path, replacements[0].line if replacements else None)],
    )
