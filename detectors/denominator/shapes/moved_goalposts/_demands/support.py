"""The tests that a change to a helper, a fixture or a file of data bears on."""

from __future__ import annotations

import posixpath
from functools import cached_property
from itertools import islice

from denominator.api import OUTLINES, Change, ChangeKind, Run, foreign_by_path, is_source, language_for, regex
from denominator.shapes.moved_goalposts._demands import snapshots
from denominator.shapes.moved_goalposts._demands.loading import SHARED_FIXTURES
from denominator.shapes.moved_goalposts._demands.reach import UNITS, ChangedCode, changed_units
from denominator.shapes.moved_goalposts._triggers import is_set_up, is_support, is_test_code, is_test_data

_MOST_UNTOUCHED = 25
_MOST_REACHED = 2
_INHERITED = ("Mixin", "Base", "Contract", "Tests")
# monkeypatch.setattr(…), mock.patch.object(…), vi.spyOn(…)
_PATCHING = regex(r"\b(?:setattr|patch|patch\.object|spyOn)\(")
_ENTRIES = ("index", "__init__")


class ChangedSupport:
    """`changes` are the run's, less those to generated and vendored code."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._code = run.once(ChangedCode)
        self.changes = [each for each in run.changes() if not all(map(_is_foreign, each.paths))]

    def dependants(self) -> list[str]:
        """The files of tests that name something that changed in their support or their data."""
        source = self._run.source
        found: dict[str, None] = {}
        pending = [(word, change.path) for change in self.changes for word in self._lent(change)]
        seen = set(pending)
        for change in self.changes:
            found |= dict.fromkeys(snapshots.owners(change.path, source.all_paths()))
        while pending and len(found) < _MOST_UNTOUCHED:
            word, origin = pending.pop(0)
            stem = posixpath.basename(origin).partition(".")[0]
            for path in source.references.files_with(word, tests=True):
                is_below = stem == SHARED_FIXTURES and path.startswith(posixpath.dirname(origin))
                if (
                    path == origin
                    or not language_for(path)
                    or path in found
                    or len(found) >= _MOST_UNTOUCHED
                    or _is_foreign(path)
                ):
                    continue
                is_in_sight = is_below or is_set_up(origin) or _share_a_package(origin, path)
                if is_in_sight or stem in source.text(path) or stem in _ENTRIES:
                    found[path] = None
                    more = {(name, path) for name in self._passed_on(path, word)} - seen
                    seen |= more
                    pending += sorted(more)
        reached = [path for path in found if self._code.is_named_in(source.text(path))]
        return [path for path in found if path not in reached[_MOST_REACHED:]]

    def _lent(self, change: Change) -> list[str]:
        """The words by which other files would use what changed in this one."""
        path = change.path
        if is_test_data(path):
            return [posixpath.basename(path).partition(".")[0]] if change.kind is ChangeKind.MODIFIED else []
        if not (language_for(path) and is_test_code(path)):
            return []
        is_shared = posixpath.basename(path).startswith(SHARED_FIXTURES) or is_set_up(path)
        stem = posixpath.basename(path).partition(".")[0]
        if change.kind is ChangeKind.ADDED and stem in self._stems and stem not in _ENTRIES:
            return [stem]
        if not is_shared and self._holds_only_changed_tests(path):
            return []
        users = self._run.source.references.files_with(stem, tests=True)
        if not is_shared and (
            change.kind is not ChangeKind.MODIFIED
            or ".test." in path
            or ".spec." in path
            or not (stem in _ENTRIES or set(users) - {path} or _share_a_package(path, path))
        ):
            return []
        units = changed_units(self._run, change)
        known = {name for each in self._run.source.facts_before(UNITS, path) for name in each.gives}
        units = [each for each in units if is_shared or not known.isdisjoint(each.gives)]
        lent = [name for each in units for name in each.gives if each.digest.isalnum() and " " not in name]
        lent += [name for each in units for name in self._passed_on(path, each.label)] if lent else []
        patched = [name for each in units if is_shared for name in each.uses]
        patched = list(filter(self.is_projects, patched))
        # A test may rest on a patched function, and name only its module.
        homes = [posixpath.basename(each).partition(".")[0] for name in patched for each in self._homes(name)]
        return list(dict.fromkeys([*lent, *patched, *(homes if _PATCHING.search(self._run.source.text(path)) else ())]))

    def _passed_on(self, path: str, word: str) -> list[str]:
        """The helpers of a file that use a name."""
        units = self._run.source.facts(UNITS, path)
        return [name for each in units if word in each.uses and not each.is_test for name in each.gives[:1]]

    def is_projects(self, word: str) -> bool:
        """Whether it names a module or a definition of the project's code."""
        return word in self._stems or bool(self._homes(word))

    def _homes(self, word: str) -> list[str]:
        references = self._run.source.references
        paths = islice(references.files_with(word, tests=False), 3)
        return [path for path in paths if any(each.name == word for each in references.defined_in(path))]

    @cached_property
    def _stems(self) -> set[str]:
        return {
            posixpath.basename(path).partition(".")[0] for path in self._run.source.all_paths() if not is_support(path)
        }

    def _holds_only_changed_tests(self, path: str) -> bool:
        """Whether it is a file of tests whose helpers, and whose tests that others may inherit, are as they were."""
        old, new = self._run.source.facts_before(OUTLINES, path), self._run.source.facts(OUTLINES, path)
        lost = {each.digest for each in old if not each.is_test} - {each.digest for each in new}
        return not lost and any(
            each.is_test and not each.qualified.partition(".")[0].endswith(_INHERITED) for each in old
        )


def _share_a_package(first: str, second: str) -> bool:
    """Whether each sees the other's helpers without an import."""
    language = language_for(first)
    return bool(language and language.testing.declaration) and posixpath.dirname(first) == posixpath.dirname(second)


def _is_foreign(path: str) -> bool:
    return is_source(path) and bool(foreign_by_path(path))
