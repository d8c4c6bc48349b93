"""Follows a test into the helpers and fixtures that may assert on its behalf."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from denominator.api import IMPORTS, ROUTINES, Routine, Run, is_test_path, language_for

_IMPORT_HOPS = 3


class Helpers:
    """The test code that one file can see, by name. Sharing a name is enough: a doubt goes to the test's favour."""

    def __init__(self, run: Run, path: str) -> None:
        self._run = run
        self._source = run.source
        self._known: dict[str, list[Routine]] = {}
        self._path = path
        self._testing = language.testing if (language := language_for(path)) else None
        self._files = self._visible_files(path)
        self._opened: set[str] = set()

    def assert_for(self, test: Routine) -> bool:
        # Files are opened nearest first, and only while the answer is still no.
        while not self._reaches_an_assertion(test):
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

    def _reaches_an_assertion(self, test: Routine) -> bool:
        used = [each.partition(":")[2] for each in test.decorators if each.startswith("usefixtures:")]
        pending = [test._replace(parameters=(*test.parameters, *used))]
        seen: set[int] = set()
        while pending:
            routine = pending.pop()
            if routine.asserts:
                return True
            found = [each for name in routine.mentions for each in self._known.get(name, ())]
            found += [each for name in routine.parameters for each in self._known.get(name, ()) if each.is_fixture]
            pending += [each for each in found if id(each) not in seen]
            seen.update(map(id, found))
        return False

    def _open(self, paths: list[str] | None) -> bool:
        for path in sorted(set(paths or ()) - self._opened):
            self._opened.add(path)
            for name, routine in self._run.once(_routines_by_name, path):
                self._known.setdefault(name, []).append(routine)
            for each in self._source.facts(IMPORTS, path):
                if each.name and each.alias != each.name:
                    self._known[each.alias] = self._known.setdefault(each.name, [])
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


def _routines_by_name(run: Run, path: str) -> list[tuple[str, Routine]]:
    # A type's own name stands for what the language calls on it: `with Expect(3):`.
    return [
        (each.qualified.rpartition(".")[0] if (name := each.name).startswith("__") else name, each)
        for each in run.source.facts(ROUTINES, path)
    ]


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
    modules = {module for each in run.source.facts(IMPORTS, path) for module in (each.module, each.submodule)}
    nearest = {found for module in modules for found in run.source.imported_files(path, module)[:1]}
    return set(filter(is_test_path, nearest))
