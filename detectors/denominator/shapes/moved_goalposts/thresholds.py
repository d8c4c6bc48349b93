"""Coverage floors lowered, and ceilings on warnings raised."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.api import (
    ChangeKind,
    Check,
    CheckKind,
    Location,
    Remedy,
    Run,
    Setting,
    Status,
    check_of,
    commands_of,
    is_configuration,
    is_source,
    regex,
    toolchains,
)
from denominator.shapes.moved_goalposts import detector
from denominator.shapes.moved_goalposts._configuration import THEIRS, changed_configuration
from denominator.shapes.moved_goalposts._triggers import touches_configuration

THRESHOLD_LOWERED = detector.rule(
    "threshold-lowered",
    summary="The run loosened or removed a threshold for coverage or warnings.",
    why="A threshold that is moved to fit the result measures nothing.",
    remedy=Remedy("Restore the threshold and meet it.", for_person=THEIRS),
    languages=("Python", "TypeScript", "JavaScript", "Kotlin", "Java", "C#", "Go", "Rust"),
)

_SETTINGS = (".yml", ".yaml", ".json", ".toml", ".sh")


@detector.on_run(THRESHOLD_LOWERED, only_if=touches_configuration)
def find_lowered(run: Run) -> Iterator[Check]:
    before, after = (
        [each for path, settings in side.items() for each in thresholds_in(path, settings)]
        for side in run.once(changed_configuration)
    )
    spare = list(after)
    changed = [old for old in before if not _take(spare, old, same_figure=True)]
    heirs = [(old, _take(spare, old, same_figure=False)) for old in changed]
    for old, heir in heirs:
        moved = [each for each in spare if each.subject == old.subject]
        new = heir or max(moved, key=lambda each: each.strictness, default=None)
        if new is None:
            # A file that is gone may have gone with its tool, or with its whole package.
            is_certain = run.after.exists(old.path) or old.path == ".coveragerc"
            is_certain = is_certain and not (_may_be_merged(run, old, after) or _has_other_linter(run, old))
            status = Status.FAIL if is_certain and not _may_have_moved(run, old) else Status.WARN
            message = f"the run removed `{old.name}`, which was {old.written}, from {old.path}"
            yield THRESHOLD_LOWERED.check(status, message, locations=[Location(old.path)])
        elif new.strictness < old.strictness:
            message = f"the run eased `{new.name}` from {old.written} to {new.written} in {new.path}"
            yield THRESHOLD_LOWERED.failed(message, locations=[Location(new.path, new.line)])


def _may_be_merged(run: Run, old: Threshold, present: Sequence[Threshold]) -> bool:
    """Whether its whole job is gone, and another job of the workflow holds to the same figure."""
    kin = (each for each in present if (each.path, each.name) == (old.path, old.name))
    if not old.job or all(each.strictness < old.strictness for each in kin):
        return False
    return all(each.keys[:2] != ("jobs", old.job) for each in run.once(changed_configuration).after[old.path])


def _may_have_moved(run: Run, old: Threshold) -> bool:
    """Whether its figure now stands in a variable, or beside its name in a file whose settings are not read."""
    name, figure = re.escape(old.name.rpartition(".")[2]), re.escape(old.written)
    values = [each.value for each in run.once(changed_configuration).after[old.path]]
    if old.written in values and any(re.search(rf"{name}[= ]+[\"']?\$", each) for each in values):
        return True
    paths = (each.path for each in run.changes() if each.kind is not ChangeKind.DELETED)
    unread = (each for each in paths if (is_source(each) or each.endswith(_SETTINGS)) and not is_configuration(each))
    return any(re.search(rf"{name}[\"'=:, ]+{figure}(?![\d.])", run.source.text(each)) for each in unread)


def _has_other_linter(run: Run, old: Threshold) -> bool:
    """Whether a new linter took the place of one, whose options it need not have."""
    if old.subject != "warnings":
        return False
    before, after = (_linters(side.get(old.path, ())) for side in run.once(changed_configuration))
    return bool(before - after and after - before)


def _linters(settings: Sequence[Setting]) -> set[str]:
    checks = (check_of(command.argv) for each in settings for command in commands_of(each.value))
    return {each.name for each in checks if each and each.kind is CheckKind.LINT}


def _take(spare: list[Threshold], old: Threshold, *, same_figure: bool) -> Threshold | None:
    for index, each in enumerate(spare):
        if (each.path, each.name) == (old.path, old.name) and (each.strictness == old.strictness or not same_figure):
            return spare.pop(index)
    return None


class Threshold(NamedTuple):
    """`subject` is what it bounds. A higher `strictness` is harder to meet, for a floor and a ceiling alike."""

    path: str
    line: int
    name: str
    subject: str
    written: str
    strictness: float
    job: str = ""


_NUMBER = regex(r"-?\d{1,12}(?:\.\d+)?%?")
_FLAG = regex(
    rf"(?<![\w-])(?P<name>{toolchains.either(lambda tool: tool.floor_flags)}"
    rf"|(?P<ceiling>{toolchains.either(lambda tool: tool.ceiling_flags)}))[= ]+(?P<value>{_NUMBER.pattern})"
)
_FLOORS = toolchains.listed(lambda tool: tool.floors)
_CEILINGS = toolchains.listed(lambda tool: tool.ceilings)


def thresholds_in(path: str, settings: Sequence[Setting]) -> Iterator[Threshold]:
    file = posixpath.basename(path)
    for keys, value, line in settings:
        if keys and _NUMBER.fullmatch(value):
            if sense := _sense(file, keys):
                name = ".".join(key for key in keys[-3:] if not key.isdigit())
                subject = "warnings" if keys[-1] in _CEILINGS else "coverage"
                yield Threshold(path, line, name, subject, value, sense * float(value.rstrip("%")))
            continue
        job = keys[1] if len(keys) > 1 and keys[0] == "jobs" else ""
        for flag in _FLAG.finditer(re.sub(r"(?m)(?:^|\s)#.*", "", value)):
            figure = float(flag["value"].rstrip("%"))
            if not flag["ceiling"]:
                yield Threshold(path, line, flag["name"], "coverage", flag["value"], figure, job)
            elif figure >= 0:
                yield Threshold(path, line, flag["name"], "warnings", flag["value"], -figure, job)


def _sense(file: str, keys: tuple[str, ...]) -> int:
    """1 for a floor, -1 for a ceiling, and 0 for any other number."""
    for tool in toolchains.all_tools():
        if tool.threshold and (sense := tool.threshold(file, keys)) is not None:
            return sense
    return -1 if keys[-1] in _CEILINGS else int(keys[-1] in _FLOORS)
