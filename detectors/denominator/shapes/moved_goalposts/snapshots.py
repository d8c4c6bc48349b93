"""Test runs that were told to accept whatever the code gives in place of the stored snapshots."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from denominator.api import Check, Location, Remedy, Run, Setting, regex, runner_of, toolchains
from denominator.shapes.moved_goalposts import detector
from denominator.shapes.moved_goalposts._configuration import THEIRS, changed_configuration
from denominator.shapes.moved_goalposts._restrictions import Invocation, changed_commands
from denominator.shapes.moved_goalposts._triggers import touches_configuration

SNAPSHOTS_UPDATED = detector.rule(
    "snapshots-always-updated",
    summary="The run made the test command rewrite its snapshots, or ignore them.",
    why="A snapshot that is rewritten on every run matches whatever the code gives.",
    remedy=Remedy("Take the option out, and fix what differs from the snapshots.", for_person=THEIRS),
    languages=("settings files",),
)

# test:update, regen-golden
_FOR_UPDATING = regex(r"(?i:update|snap|golden|regen|record|bless|accept|approve|baseline|[:_-]u$)")
# UPDATE_GOLDEN=1
_UPDATING_VARIABLE = r"(?=\w*(?:UPDATE|REGEN))\w*(?:SNAP|GOLDEN)\w*=(?:1|true|yes)"


@detector.on_run(SNAPSHOTS_UPDATED, only_if=touches_configuration)
def find_updating(run: Run) -> Iterator[Check]:
    before, after = run.once(changed_commands)
    places = {(each.path, each.place) for each in before}
    judged = {(each.path, each.place) for each in before if each.family}
    judged -= {(each.path, each.place) for each in before if _updating(each)}
    for command in after:
        is_main = command.place in ("test", "pretest") and (command.path, command.place) not in places
        is_judge = (command.path, command.place) in judged or is_main
        if is_judge and not _FOR_UPDATING.search(command.place) and (option := _updating(command)):
            yield _finding(option, command.path, command.line)
    then, now = run.once(changed_configuration)
    for path, settings in now.items():
        known = {option for option, _ in _in_settings(path, then[path])}
        yield from (
            _finding(option, path, line) for option, line in _in_settings(path, settings) if option not in known
        )


def _finding(option: str, path: str, line: int) -> Check:
    message = f"`{option}` in {path} makes the tests accept what differs from their snapshots"
    return SNAPSHOTS_UPDATED.failed(message, locations=[Location(path, line)])


def _updating(command: Invocation) -> str:
    words = command.text.split()
    if not command.family or not (found := runner_of(words)):
        return ""
    runner, arguments = found
    given = [*arguments, *(word for word in words if re.match(r"[A-Z_]+=", word))]
    pattern = f"{runner.updates_snapshots}|{_UPDATING_VARIABLE}"
    return next((word for word in given if word and re.fullmatch(pattern, word)), "")


def _in_settings(path: str, settings: Sequence[Setting]) -> Iterator[tuple[str, int]]:
    name = posixpath.basename(path)
    for tool in toolchains.all_tools():
        for keys, value, line in settings if tool.updates_snapshots else ():
            if keys and tool.owns and tool.owns(name, keys):
                words = value.split() if keys[-1] == tool.options_key else [f"{keys[-1]}={value}"]
                yield from ((word, line) for word in words if re.fullmatch(tool.updates_snapshots, word))
