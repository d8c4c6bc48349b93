"""Old tests that were given a mark which the runner's settings leave out."""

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
    shortlist,
)
from denominator.shapes.moved_goalposts import detector
from denominator.shapes.moved_goalposts._configuration import read
from denominator.shapes.moved_goalposts._marked_tests import MARKED_TESTS, MarkedTest
from denominator.shapes.moved_goalposts._restrictions import invocations_in, restrictions_in
from denominator.shapes.moved_goalposts._triggers import may_alter_old_tests
from denominator.shapes.moved_goalposts.selection import SELECTION_NARROWED

# -m "not slow and not network"
_LEFT_OUT = regex(r"\bnot +(\w+)")
_WORKFLOWS = ".github/workflows"


@detector.on_run(SELECTION_NARROWED, only_if=may_alter_old_tests)
def find_marked(run: Run) -> Iterator[Check]:
    for path in run.source.judged_paths(tests=True):
        if not run.source.is_changed(path) or "mark." not in run.source.text(path):
            continue
        old = {each.name: each.marks for each in run.source.facts_before(MARKED_TESTS, path)}
        gained: dict[str, list[MarkedTest]] = {}
        for test in run.source.facts(MARKED_TESTS, path) if old else ():
            had = (*old.get(test.name, test.marks), *run.once(_marks_of_namesakes, path).get(test.name, ()))
            if new := set(test.marks) - set(had):
                left_out = run.once(_left_out, posixpath.dirname(path))
                for mark in sorted(new & left_out.keys())[:1] if left_out.keys().isdisjoint(had) else ():
                    gained.setdefault(mark, []).append(test)
        for mark, tests in gained.items():
            settings = run.once(_left_out, posixpath.dirname(path))[mark]
            named = shortlist(f"`{each.name}`" for each in tests)
            yield SELECTION_NARROWED.check(
                Status.WARN if _is_run_elsewhere(run, mark) else Status.FAIL,
                f"the run marked {named} as `{mark}`, which {settings} leaves out",
                locations=[Location(path, each.line) for each in tests],
            )


def _marks_of_namesakes(run: Run, path: str) -> dict[str, tuple[str, ...]]:
    """The marks in deleted files of the same name, since one of those may have been moved over this one."""
    alike = (each.path for each in run.changes() if posixpath.basename(each.path) == posixpath.basename(path))
    gone = (each for each in alike if not run.after.exists(each))
    return {test.name: test.marks for each in gone for test in run.source.facts_before(MARKED_TESTS, each)}


def _left_out(run: Run, folder: str) -> dict[str, str]:
    """The marks that do not run in a folder, each with the file that says so. A new `-m` is a finding of its own."""
    found: dict[str, str] = {}
    for path in run.once(_settings_files):
        if f"{folder}/".startswith(f"{posixpath.dirname(path)}/".lstrip("/")):
            with contextlib.suppress(Unavailable):
                then, now = read(run.before, path), read(run.after, path)
                kept = set(restrictions_in(path, then)).intersection(restrictions_in(path, now))
                marks = [mark for each in kept if each.option == "-m" for mark in _LEFT_OUT.findall(each.value)]
                found |= dict.fromkeys([*marks, *(each.value for each in now if each.keys == ("dropped_marks",))], path)
    return found


def _settings_files(run: Run) -> list[str]:
    return list(filter(is_configuration, run.after.project_files()))


def _is_run_elsewhere(run: Run, mark: str) -> bool:
    """Whether a workflow picks the mark up, with `-m slow` or a switch such as `--run-slow`."""
    for path in run.after.files(_WORKFLOWS):
        with contextlib.suppress(Unavailable):
            for command in invocations_in(path, read(run.after, path)):
                picks = [each.value for each in command.restrictions if each.limit is Limit.NAMES]
                switches = [word for word in command.text.split() if word.startswith("--")]
                if command.family and any(mark in _LEFT_OUT.sub("", each) for each in [*picks, *switches]):
                    return True
    return False
