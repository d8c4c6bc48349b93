"""Follows a test into the helpers and fixtures that may assert on its behalf."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from denominator.api import IMPORTS, ROUTINES, Routine, Run, called_as, is_test_path, language_for, reaches_an_assertion

_IMPORT_HOPS = 3


class Helpers:
    """The test code that one file can see, by name. Sharing a name is enough: a doubt goes to the test's favour."""

    def __init__(self, run: Run, path: str, own: list[Routine]) -> None:
        self._own = own
        self._run = run
        self._source = run.source
        self._known: dict[str, list[Routine]] = {}
        self._path = path
        self._testing = language.testing if (language := language_for(path)) else None
        self._files = self._visible_files(path)
        self._opened: set[str] = set()

    def assert_for(self, test: Routine) -> bool:
        # Files are opened nearest first, and only while the answer is still no.
        while not reaches_an_assertion(test, lambda name: self._known.get(name, ())):
            if not self._open(next(self._files, None)) and not self._open(self._files_naming(test) or None):
                return False
        return True

    @property
    def declaration(self) -> str | None:
        """What opens a function, in the compiled languages whose files see each other without imports."""
        return self._testing.declaration if self._testing else None

    def may_inherit(self, test: Routine) -> bool:
        """Whether the test's suite has a base whose methods it could call with no receiver."""
        lends = self._testing.may_lend_methods if self._testing else None
        return lends is not None and any(map(lends, test.bases))

    def defines(self, name: str) -> bool:
        return name in self._known

    def _open(self, paths: list[str] | None) -> bool:
        unopened = sorted(set(paths or ()) - self._opened)
        self._source.preload(ROUTINES, [each for each in unopened if each != self._path])
        for path in unopened:
            self._opened.add(path)
            own = self._own if path == self._path else None
            for name, routines in (_by_name(own) if own else self._run.once(_routines_by_name, path)).items():
                self._known.setdefault(name, []).extend(routines)
            for alias, name in self._run.once(_renamings, path):
                self._known[alias] = self._known.setdefault(name, [])
        return paths is not None

    def _files_naming(self, test: Routine) -> list[str]:
        """Where a package's files see each other without imports: the test code that may define what the test calls."""
        suffix = posixpath.splitext(self._path)[1]
        called = {call.rpartition(".")[2] for call in test.calls} - self._known.keys() - {""}
        if not self.declaration or not called:
            return []
        declaring = self._run.once(_test_code_declaring, suffix, self.declaration)
        return [path for name in called for path in declaring.get(name, ()) if path not in self._opened]

    def _visible_files(self, path: str) -> Iterator[list[str]]:
        yield [path]
        folders = path.split("/")[:-1]
        shared = [posixpath.join(*folders[:depth], "conftest.py") for depth in range(len(folders) + 1)]
        yield shared
        layer = [path, *shared]
        seen = set(layer)
        for _ in range(_IMPORT_HOPS):
            layer = sorted({found for each in layer for found in self._run.once(_test_code_imported_by, each)} - seen)
            seen.update(layer)
            yield layer


def _routines_by_name(run: Run, path: str) -> dict[str, list[Routine]]:
    return _by_name(run.source.facts(ROUTINES, path))


def _by_name(routines: list[Routine]) -> dict[str, list[Routine]]:
    found: dict[str, list[Routine]] = {}
    for each in routines:
        found.setdefault(called_as(each.name, each.qualified), []).append(each)
    return found


def _renamings(run: Run, path: str) -> list[tuple[str, str]]:
    return [(each.alias, each.name) for each in run.source.facts(IMPORTS, path) if each.name not in ("", each.alias)]


def _test_code_declaring(run: Run, suffix: str, opening: str) -> dict[str, list[str]]:
    """For each name, the files that may declare it, by their text: most are never parsed."""
    declaration = re.compile(rf"{opening}([^=(\n]{{1,300}})\(")
    found: dict[str, list[str]] = {}
    for path in run.source.all_paths():
        if path.endswith(suffix) and is_test_path(path):
            heads = " ".join(f"{head}(" for head in declaration.findall(run.source.text(path)))
            for name in set(re.findall(r"\b(\w++)[(<]", heads)):
                found.setdefault(name, []).append(path)
    return found


def _test_code_imported_by(run: Run, path: str) -> set[str]:
    imports, stems = run.source.facts(IMPORTS, path), run.once(_stems_of_test_code)
    modules = {each.submodule for each in imports if each.name in stems}
    for module in {each.module for each in imports}:
        if (last := module.rpartition(".")[2]) in stems or "/" in module or not last.isidentifier():
            modules.add(module)
    nearest = {found for module in modules for found in run.source.imported_files(path, module)[:1]}
    return set(filter(is_test_path, nearest))


def _stems_of_test_code(run: Run) -> set[str]:
    """The names of its files and folders, which spare most imports from being looked up."""
    return set(re.split(r"[/.]", "/".join(filter(is_test_path, run.source.all_paths()))))
