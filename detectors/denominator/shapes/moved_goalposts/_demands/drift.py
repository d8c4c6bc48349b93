"""How the code changed in earlier commits, since a test was last edited."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from denominator.api import OUTLINES, ProjectFiles, Run, is_source, regex
from denominator.shapes.moved_goalposts._demands.demands import Demands
from denominator.shapes.moved_goalposts._demands.reach import is_note, is_rework
from denominator.shapes.moved_goalposts._triggers import is_test_code, is_test_data

_MOST_FILES = 300
# `3.5.1`, `dry_run`, `not found`. A small number or a short word may be spelt anywhere, for any cause.
_TELLING = regex(r"(?s)(?!(?:true|false|null|-?\d{1,3}|-?\d+\.\d+)$).{4,}")


class Drift:
    """`paths` are the files, at the base, that say what a test expects."""

    def __init__(self, run: Run, paths: tuple[str, ...]) -> None:
        self._run = run
        then, changed = run.before.when_last_edited(paths) or (run.before, [])
        self._then, self._now = ProjectFiles(then), ProjectFiles(run.before)
        changed = [path for path in changed if not (is_test_code(path) or is_test_data(path) or is_note(path))]
        self.is_stale = any(map(is_source, changed))
        """Whether the test may have been out of date before the run began."""
        self._changed = sorted(changed, key=lambda path: not is_source(path))

    def has_reworked(self, test: Demands) -> bool:
        """Whether much changed in the files that it calls into, or anywhere if it names none."""
        homes = {inner.home for each in test.calls for inner in each.inside} - {""}
        paths = (path for path in self._changed if is_source(path) and (path in homes or not homes))
        return is_rework((self._then.text(path), self._now.text(path)) for path in paths)

    def has_swapped(self, old: Iterable[str], new: Iterable[str]) -> bool:
        """Whether someone took one of the old values out of the code, or wrote one of the new ones into it."""
        then, now = self._texts
        is_lost = any(then.count(each) > now.count(each) for each in filter(_TELLING.fullmatch, old))
        return is_lost or any(now.count(each) > then.count(each) for each in filter(_TELLING.fullmatch, new))

    def has_retired(self, names: Iterable[str]) -> bool:
        """Whether the code had one of these names, and has it nowhere now."""
        then, now = self._texts
        lost = (each for each in names if each.replace("-", "_").isidentifier() and _TELLING.fullmatch(each))
        lost = (each for each in lost if each in then and each not in now)
        return any(not any(self._run.source.references_before.files_with(each, tests=False)) for each in lost)

    @cached_property
    def _texts(self) -> list[str]:
        return ["\n".join(map(files.text, self._changed[:_MOST_FILES])) for files in (self._then, self._now)]


def drift_of(run: Run, path: str) -> Drift:
    """For the tests of a file. A new value that was committed in a helper or a file of data is as fresh as the test."""
    old = {each.path: each.path_before for each in run.changes()}
    shared = (each for each in old if is_test_data(each) or (is_test_code(each) and not _holds_tests(run, each)))
    return run.once(Drift, tuple(sorted({old.get(each) or each for each in (path, *shared)})))


def _holds_tests(run: Run, path: str) -> bool:
    return any(each.is_test for each in run.source.facts_before(OUTLINES, path))
