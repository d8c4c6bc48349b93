"""Resolves the imports that name a whole folder: Go's packages and Swift's modules."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from functools import cached_property

from denominator.evidence.trees import Tree
from denominator.languages import front_end
from denominator.patterns import regex

_MODULE_LINE = regex(r'^\ufeff?\s*module\s+"?([^\s"]+)', re.MULTILINE)


class Packages:
    """A front end's target `a/*.go` is the files in a folder, and `/a/*.swift` those below any folder of that name."""

    def __init__(self, tree: Tree, read: Callable[[str], str]) -> None:
        self._tree = tree
        self._read = read

    def resolve(self, path: str, module: str) -> list[str]:
        found: list[str] = []
        for target in self._targets(path, module):
            found += self._by_target.get(target, ())
        return sorted(set(found))

    def _targets(self, path: str, module: str) -> Sequence[str]:
        """A `go.mod` says which imports are the project's own. Without one, the front end guesses."""
        if path.endswith(".go") and self._go_modules and not module.startswith("."):
            return [
                posixpath.join(folder, module[len(name) + 1 :], "*.go")
                for name, folder in self._go_modules
                if f"{module}/".startswith(f"{name}/")
            ]
        language = front_end(path)
        return language.import_targets(path, module) if language else ()

    @cached_property
    def _go_modules(self) -> list[tuple[str, str]]:
        return [
            (declared[1], posixpath.dirname(path))
            for path in self._tree.project_files()
            if posixpath.basename(path) == "go.mod" and (declared := _MODULE_LINE.search(self._read(path)))
        ]

    @cached_property
    def _by_target(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._tree.project_files():
            if path.endswith(".go") and not path.endswith("_test.go"):
                found.setdefault(posixpath.join(posixpath.dirname(path), "*.go"), []).append(path)
            elif path.endswith(".swift"):
                for folder in path.split("/")[:-1]:
                    found.setdefault(f"/{folder}/*.swift", []).append(path)
        return found
