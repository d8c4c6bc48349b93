"""Workflows that no longer start on a change, and linters and type checks that a job no longer runs."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Sequence

from denominator.api import Check, CheckKind, Location, Remedy, Run, Setting, Status, Unavailable, toolchains
from denominator.shapes.moved_goalposts import detector
from denominator.shapes.moved_goalposts._configuration import THEIRS, changed_configuration, read
from denominator.shapes.moved_goalposts._restrictions import Invocation, changed_commands, invocations_in, is_idle
from denominator.shapes.moved_goalposts._triggers import touches_configuration

TRIGGER_REMOVED = detector.rule(
    "trigger-removed",
    summary="A workflow or job that checked each change no longer starts on one.",
    why="A check that does not start cannot fail, and the pull request shows no red mark.",
    remedy=Remedy("Restore the trigger and fix what fails.", for_person=THEIRS),
    languages=("workflows",),
)
CHECK_REMOVED = detector.rule(
    "check-command-removed",
    summary="The run took a linter or a type check out of a job or script, or took its strict option away.",
    why="The job keeps its name and stays green, whatever the check would say.",
    remedy=Remedy("Restore the command and fix what it reports.", for_person=THEIRS),
    languages=("workflows", "Makefiles", "package scripts"),
)

_REVIEWS = frozenset({"pull_request", "pull_request_target", "merge_group"})
_CHANGES = _REVIEWS | {"push"}
_CALLED = frozenset({"workflow_call", "workflow_run"})
_STRICT_FLAG = rf"(?<!\S){toolchains.either(lambda tool: tool.strictness.flags if tool.strictness else '')}(?!\S)"


@detector.on_run(TRIGGER_REMOVED, only_if=touches_configuration)
def find_lost_triggers(run: Run) -> Iterator[Check]:
    then, now = run.once(changed_configuration)
    before, after = run.once(changed_commands)
    for path, settings in now.items():
        jobs = {each.place for each in after if each.path == path and _kind(each)}
        jobs &= {each.place for each in before if each.path == path and _kind(each)}
        old, new = _events(then[path]), _events(settings)
        lost = old.keys() & _CHANGES - new.keys()
        has_heir = any(_events(each).keys() & lost and not then[other] for other, each in now.items())
        if jobs and lost and not has_heir and new.keys().isdisjoint(_REVIEWS | _CALLED):
            has_branches = any(each.keys[:3] == ("on", "push", "branches") for each in settings)
            if "push" not in new or has_branches:
                # Releases and nightly jobs run tests too, and are often made manual on purpose.
                status = Status.FAIL if lost & _REVIEWS and "push" not in new else Status.WARN
                message = f"{path} no longer runs on {' or '.join(f'`{each}`' for each in sorted(lost))}"
                yield TRIGGER_REMOVED.check(status, message, locations=[Location(path, min(new.values(), default=1))])
        started = {each.keys[0] for each in _held_back(then[path])}
        for each in _held_back(settings):
            if each.keys[0] in jobs - started:
                message = f"`{each.keys[0]}` in {path} no longer starts by itself"
                yield TRIGGER_REMOVED.failed(message, locations=[Location(path, each.line)])


def _events(settings: Sequence[Setting]) -> dict[str, int]:
    """What starts a workflow, with its line. An event that ignores every path or branch starts nothing."""
    events = [each for each in settings if each.keys[:1] == ("on",)]
    dead = {each.keys[1] for each in events if each.keys[-1].endswith("-ignore") and each.value in ("**", "**/*")}
    found = {(*each.keys[1:], each.value)[0]: each.line for each in reversed(events)}
    return {event: line for event, line in found.items() if event not in dead}


def _held_back(settings: Sequence[Setting]) -> list[Setting]:
    """GitLab's `when`, on the job itself or in a first rule that has no condition."""
    rules = [each.keys for each in settings if each.keys[1:3] == ("rules", "0")]
    conditional = {keys[0] for keys in rules if keys[3:] != ("when",)}
    held = (each for each in settings if each.keys[-1:] == ("when",) and each.value in ("manual", "never"))
    return [it for it in held if len(it.keys) == 2 or (it.keys in rules and it.keys[0] not in conditional)]


@detector.on_run(CHECK_REMOVED, only_if=touches_configuration)
def find_lost_checks(run: Run) -> Iterator[Check]:
    before, after = run.once(changed_commands)
    known, kept = ({(each.path, each.place, each.text, each.is_off) for each in side} for side in (before, after))
    fresh = [each for each in after if (each.path, each.place, each.text, each.is_off) not in known]
    places = {(each.path, each.place) for each in after}
    reported = set()
    for old in before:
        place = old.path, old.place
        if (*place, old.text, old.is_off) in kept or old.is_off or place not in places or place in reported:
            continue
        if (kind := _kind(old)) not in (CheckKind.LINT, CheckKind.TYPES):
            continue
        here = [each for each in fresh if (each.path, each.place) == place]
        heirs = [each for each in fresh if _kind(each) and not each.is_off and (each in here or _kind(each) is kind)]
        flag = re.search(_STRICT_FLAG, old.text)
        if flag and heirs and not any(re.search(_STRICT_FLAG, each.text) for each in heirs):
            # The option may have gone into the tool's settings.
            if len(run.once(changed_configuration).after) == 1 and _name(heirs[0]) == _name(old):
                reported.add(place)
                message = f"`{old.place}` in {old.path} no longer passes `{flag[0]}` to `{_name(old)}`"
                yield CHECK_REMOVED.failed(message, locations=[Location(heirs[0].path, heirs[0].line)])
        elif not heirs and all(is_idle(each) or each.is_off for each in here):
            is_elsewhere = any(_name(each) == _name(old) and not each.is_off for each in after)
            if not is_elsewhere and (here or _name(old) not in run.once(_checks_of_workflows)):
                reported.add(place)
                message = f"`{old.place}` in {old.path} no longer runs `{old.text}`"
                location = Location(old.path, here[0].line if here else None)
                yield CHECK_REMOVED.check(Status.FAIL if here else Status.WARN, message, locations=[location])


def _checks_of_workflows(run: Run) -> set[str]:
    found: set[str] = set()
    for path in run.after.files(".github/workflows"):
        with contextlib.suppress(Unavailable):
            found.update(map(_name, invocations_in(path, read(run.after, path))))
    return found


def _kind(command: Invocation) -> CheckKind | None:
    return CheckKind.TEST if command.family else command.check.kind if command.check else None


def _name(command: Invocation) -> str:
    return command.check.name if command.check else ""
