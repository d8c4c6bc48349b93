"""Tests that the run moved to a file which the runner's settings do not take in."""

from __future__ import annotations

import contextlib
import posixpath
from collections.abc import Iterator

from denominator.api import (
    Check,
    Limit,
    Location,
    Run,
    Status,
    Unavailable,
    is_configuration,
    regex,
    tests_of,
    toolchains,
)
from denominator.shapes.moved_goalposts import detector
from denominator.shapes.moved_goalposts._configuration import read
from denominator.shapes.moved_goalposts._restrictions import Invocation, Restriction, invocations_in, restrictions_in
from denominator.shapes.moved_goalposts._suite import ChangedTests
from denominator.shapes.moved_goalposts._triggers import may_alter_old_tests
from denominator.shapes.moved_goalposts.selection import SELECTION_NARROWED

_SECOND_SETTINGS = regex(toolchains.either(lambda tool: tool.second_settings))
_OWN_SETTINGS = regex(r" (?:-c|--config|--project|--dir|--root)\b")


@detector.on_run(SELECTION_NARROWED, only_if=may_alter_old_tests)
def find_moved_out_of_sight(run: Run) -> Iterator[Check]:
    origins = {each.path: each.renamed_from for each in run.changes() if each.renamed_from}
    pairs = run.once(ChangedTests).pairs
    moves = {new.path: origins.get(old.path, old.path) for old, new in pairs if old.outline.name == new.outline.name}
    for path, origin in moves.items():
        if path == origin or run.before.exists(path):
            continue
        near = _files_above(run, path)
        files = [each for each in near if is_configuration(each)]
        # A package with settings of its own has its own runner, and changed settings are judged as such.
        if files != list(filter(is_configuration, _files_above(run, origin))) or any(map(run.source.is_changed, files)):
            continue
        restrictions, commands = run.once(_selection_in, tuple(files))
        if not (missed := _left_out_by(restrictions, origin, path)):
            continue
        own = [each for each in commands if each.family == missed.family]
        named = (it for each in own for it in each.restrictions if it.limit is Limit.INCLUDES)
        if any(each.matching([origin, path]) == {path} for each in named):
            continue
        has_another = any(_SECOND_SETTINGS.match(posixpath.basename(each)) for each in near)
        if has_another or any(_OWN_SETTINGS.search(each.text) for each in own):
            continue
        yield SELECTION_NARROWED.check(
            Status.FAIL if posixpath.dirname(path) == posixpath.dirname(origin) else Status.WARN,
            f"tests moved from {origin} to {path}, which `{missed}` in {missed.path} does not take in",
            locations=[Location(path), Location(missed.path, missed.line)],
        )


def _folders(run: Run) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in run.after.files():
        found.setdefault(posixpath.dirname(path), []).append(path)
    return found


def _files_above(run: Run, path: str) -> list[str]:
    """The files in each folder on the way to it, and the workflows."""
    parts = path.split("/")
    folders = [".github/workflows", *("/".join(parts[:depth]) for depth in range(len(parts)))]
    return [each for folder in folders for each in run.once(_folders).get(folder, ())]


def _selection_in(run: Run, files: tuple[str, ...]) -> tuple[list[Restriction], list[Invocation]]:
    restrictions: list[Restriction] = []
    commands: list[Invocation] = []
    for path in files:
        with contextlib.suppress(Unavailable):
            settings = read(run.after, path)
            restrictions += restrictions_in(path, settings)
            commands += invocations_in(path, settings)
    return restrictions, commands


def _left_out_by(restrictions: list[Restriction], origin: str, path: str) -> Restriction | None:
    """A pattern that takes in the old file, where none of its option takes in the new one."""
    patterns = [each for each in restrictions if each.limit is Limit.INCLUDES and tests_of(each.family, "", [origin])]
    satisfied = {each.option for each in patterns if each.matching([path])}
    return next((each for each in patterns if each.option not in satisfied and each.matching([origin])), None)
