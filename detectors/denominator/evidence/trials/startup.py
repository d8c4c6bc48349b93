"""Runs as `sitecustomize` in each Python that a trial starts, and keeps its imports in the copy.

That Python is the user's, so this imports nothing of Denominator's and keeps to what old versions can run.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType
    from typing import Any


class Redirector:
    """Asks the finders behind it, and moves what they find in the original tree to the copy."""

    def __init__(self, top: str, copy: str, dependencies: list[str], record: str) -> None:
        self._top, self._copy, self._record = top, copy, record
        prefixes = [os.path.realpath(prefix) for prefix in (sys.prefix, sys.base_prefix)]
        inner = [prefix for prefix in prefixes if prefix.startswith(top + os.sep)]
        self._exempt = tuple(folder + os.sep for folder in (*dependencies, *inner))
        self._real_folders: dict[str, str] = {}

    def install(self) -> None:
        sys.path[:] = [self._moved(entry) for entry in sys.path]
        sys.meta_path.insert(0, self)
        if hasattr(sys, "addaudithook"):
            sys.addaudithook(self._watch)
        _run_the_shadowed_module()

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                return self._moved_spec(spec)
        return None

    def _moved_spec(self, spec: ModuleSpec) -> ModuleSpec | None:
        folders = spec.submodule_search_locations
        moved_folders = None if folders is None else [self._moved(folder) for folder in folders]
        if spec.has_location and spec.origin and self._is_original(spec.origin):
            origin = self._moved(spec.origin)
            if not os.path.exists(origin):
                raise ModuleNotFoundError(f"No module named {spec.name!r}", name=spec.name)
            return spec_from_file_location(spec.name, origin, submodule_search_locations=moved_folders)
        if folders is not None and moved_folders != list(folders):
            spec.submodule_search_locations = moved_folders
        return spec

    def _watch(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            file = getattr(arguments[0], "co_filename", "")
            if self._is_original(file):
                with open(self._record, "ab") as record:
                    record.write(os.fsencode(self._real(file)[len(self._top) + 1 :]) + b"\n")

    def _moved(self, path: str) -> str:
        return self._copy + self._real(path)[len(self._top) :] if self._is_original(path) else path

    def _is_original(self, path: str) -> bool:
        real = self._real(path) + os.sep if os.path.isabs(path) else ""
        return real.startswith(self._top + os.sep) and not real.startswith(self._exempt)

    def _real(self, path: str) -> str:
        if os.path.islink(path):
            return os.path.realpath(path)
        folder, name = os.path.split(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        return os.path.normpath(os.path.join(self._real_folders[folder], name))


def _run_the_shadowed_module() -> None:
    here = os.path.dirname(__file__)
    sys.path[:] = [entry for entry in sys.path if entry != here]
    spec = PathFinder.find_spec("sitecustomize")
    if spec and spec.loader:
        module = sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(module)
