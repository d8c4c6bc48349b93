"""Follows a test into the helpers and fixtures that may assert on its behalf."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from denominator.api import IMPORTS, ROUTINES, Routine, SourceIndex, is_test_path

_IMPORT_HOPS = 3


class Helpers:
    """The test code that one file can see, by name. Sharing a name is enough: a doubt goes to the test's favour."""

    def __init__(self, source: SourceIndex, path: str) -> None:
        self._source = source
        self._known: dict[str, list[Routine]] = {}
        self._files = self._visible_files(path)

    def assert_for(self, test: Routine) -> bool:
        # Files are opened nearest first, and only while the answer is still no.
        while not self._reaches_an_assertion(test):
            if not self._open_next_files():
                return False
        return True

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

    def _open_next_files(self) -> bool:
        paths = next(self._files, None)
        for path in paths or ():
            for routine in self._source.facts(ROUTINES, path):
                owner, _, name = routine.qualified.rpartition(".")
                # A type's own name stands for what the language calls on it: `with Expect(3):`.
                self._known.setdefault(owner if name.startswith("__") else name, []).append(routine)
            for each in self._source.facts(IMPORTS, path):
                if each.name and each.alias != each.name:
                    self._known[each.alias] = self._known.setdefault(each.name, [])
        return paths is not None

    def _visible_files(self, path: str) -> Iterator[list[str]]:
        yield [path]
        folders = path.split("/")[:-1]
        shared = [posixpath.join(*folders[:depth], "conftest.py") for depth in range(len(folders) + 1)]
        yield shared
        layer = [path, *shared]
        seen = set(layer)
        for _ in range(_IMPORT_HOPS):
            layer = sorted({found for each in layer for found in self._imported_by(each)} - seen)
            seen.update(layer)
            yield layer

    def _imported_by(self, path: str) -> Iterator[str]:
        modules = {module for each in self._source.facts(IMPORTS, path) for module in (each.module, each.submodule)}
        for module in modules:
            yield from filter(is_test_path, self._source.imported_files(path, module)[:1])
