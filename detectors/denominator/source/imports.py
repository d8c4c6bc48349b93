"""How a language's files use each other: the interface of each folder's `imports.py`, and the files it works on."""

from __future__ import annotations

import bisect
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.trees import Tree
from denominator.languages import BY_NAME, language_of
from denominator.source.analysis import Analysis, parse
from denominator.source.module import Definition, Import, Module
from denominator.source.roles import is_bundle, is_production_path
from denominator.source.text import decode
from denominator.toolchains._foreign import is_installed

if TYPE_CHECKING:
    from denominator.source.uses import FileGraph, Uses

_KEPT_TEXTS = 1024

_Made = TypeVar("_Made")


class Imports(ABC):
    """A language's `imports.py` holds one of these as `IMPORTS`. None stands for what the language does not have."""

    shares_packages: bool
    """Whether the files of a package see each other's names without an import."""
    overloads: bool
    """Whether functions of one name stand side by side. Otherwise the last replaces the others."""
    public_is_api: bool
    """Whether being public is all that it takes for a library to offer a definition."""
    companion: str | None
    """The name of the nested object that holds a type's static members."""
    package_entry: re.Pattern[str] | None
    """The paths of the files that say what a package offers."""
    program_entry: re.Pattern[str] | None
    """The paths that show that a project is a program."""
    library_entry: re.Pattern[str] | None
    """The paths that show that a project is a library, even if it has a program too."""
    attached: re.Pattern[str] | None
    """A line that adds members to a type, with the type's name as its group."""
    export_list: re.Pattern[str] | None
    """A statement that lists the names that a file offers."""
    inert_backticks: re.Pattern[str] | None = None
    """Text in which a backtick neither opens nor closes a string."""
    marks_overrides: bool = False
    """Whether a method that a base type asks for says so. Otherwise any method of a derived type may be one."""
    finds_subtypes: bool = True
    """Whether frameworks put a type to work for its base alone."""
    needs_import: bool = False
    """Whether an import that leads to a file is the only way to use it."""
    is_component: bool = False
    """Whether a file is one component, whose top-level statements run only when it is shown."""
    hooks: re.Pattern[str] | None = None
    """The names of the functions and methods that frameworks and the standard library call."""
    entry_files: re.Pattern[str] | None = None
    """The paths that a framework or a tool loads. None where a file needs no import to take part."""

    def is_library(self, files: ProjectFiles, path: str) -> bool:
        """Whether other projects may call what this file makes public."""
        return not self.programs(files) or any(
            map(self.library_entry.search, files.sources) if self.library_entry else ()
        )

    def serves_a_program(self, files: ProjectFiles, path: str) -> bool:
        """Whether a library's file is also a part of a program in the same package, which may be its only user."""
        return False

    def programs(self, files: ProjectFiles) -> list[str]:
        """The files that start a program, less those of tests and examples."""
        starts = filter(self.program_entry.search, files.sources) if self.program_entry else ()
        return list(filter(is_production_path, starts))

    @abstractmethod
    def resolve(self, files: ProjectFiles, path: str, module: str) -> list[str]:
        """The project's files that importing `module` from `path` may mean, nearest first."""

    @abstractmethod
    def is_missing(self, files: ProjectFiles, path: str, module: str) -> bool:
        """Whether a module that resolves to nothing could only have been the project's own."""

    @abstractmethod
    def submodule(self, module: str, name: str) -> str | None:
        """The module that importing `name` from `module` means, if the name is itself a module."""

    @abstractmethod
    def module_of(self, chain: tuple[str, ...]) -> str | None:
        """The module of a dotted name that needs no import."""

    @abstractmethod
    def package_of(self, path: str) -> str | None:
        """What is equal for the files among which a type's methods may be spread."""

    @abstractmethod
    def passes_on(self, path: str, line: str) -> bool:
        """Whether the import on this line has an effect even if its file never uses the name."""

    @abstractmethod
    def is_public(self, name: str, line: str) -> bool:
        """Whether the constant or field that this line declares is meant for other files."""

    @abstractmethod
    def is_implicit(self, definition: Definition, module: Module) -> bool:
        """Whether the language, or an importer, finds a definition without its name."""

    @abstractmethod
    def names_in(self, module: Module, code: str) -> Iterable[str]:
        """The names that a file uses and its tree may not show. `code` has no comments, strings or imports."""

    @abstractmethod
    def declared(self, module: Module) -> Iterable[str]:
        """The names by which other files use this one without importing it."""

    @abstractmethod
    def registers(self, module: Module) -> bool:
        """Whether loading a file is enough to put it to work."""

    @abstractmethod
    def used_files(self, graph: FileGraph, path: str, uses: Uses) -> Iterable[str]:
        """The files that one file uses directly."""


def imports_of(path: str) -> Imports:
    """The rules of a file's language. Raises `KeyError` for a file that no parser reads."""
    return BY_NAME[language_of(path) or ""].imports


def _imports(module: Module) -> Iterable[Import]:
    return module.imports


IMPORTS = Analysis(Import, _imports)
"""The imports of a file, as written."""


class ProjectFiles:
    """The files of one tree, and which of them an import means."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._text = lru_cache(_KEPT_TEXTS)(self._read_text)
        self._bundles: dict[str, bool] = {}
        self._imported: dict[tuple[str, str], list[str]] = {}
        self._targets: dict[str, list[str]] = {}
        self._made: dict[Callable[..., Any], Any] = {}

    @cached_property
    def sources(self) -> list[str]:
        """Every file that a parser reads, less installed packages."""
        return sorted(path for path in self.tree.project_files() if language_of(path) and not is_installed(path))

    def text(self, path: str) -> str:
        """A file that cannot be read has none."""
        return self._text(path)

    def _read_text(self, path: str) -> str:
        try:
            return decode(self.tree.read(path, limits.SOURCE_BYTES))
        except Unavailable:
            return ""

    def is_bundle(self, path: str) -> bool:
        if path not in self._bundles:
            self._bundles[path] = is_bundle(path, self.text(path).encode(errors="replace"))
        return self._bundles[path]

    def module(self, path: str) -> Module:
        """A file's whole tree, of which only the latest are kept. Raises `Unavailable`."""
        return parse(path, self.tree.read(path, limits.SOURCE_BYTES))

    def imported(self, path: str, module: str) -> list[str]:
        """The files that importing `module` from `path` may mean, nearest first."""
        if (path, module) not in self._imported:
            self._imported[path, module] = imports_of(path).resolve(self, path, module) if language_of(path) else []
        return self._imported[path, module]

    def matching(self, path: str, targets: Iterable[str]) -> list[str]:
        """The source files at these paths, nearest to `path` first. A leading `/` stands for any source root."""
        found = [candidate for target in targets for candidate in self._files_at(target)]
        return _nearest_first(path, sorted(found)) if len(found) > 1 else found

    def nearest(self, path: str, name: str) -> str | None:
        """The file of this name in the closest folder that holds `path`, such as its manifest."""
        folders = path.split("/")[:-1]
        candidates = ("/".join([*folders[:depth], name]) for depth in range(len(folders), -1, -1))
        return next(filter(self.tree.exists, candidates), None)

    def once(self, make: Callable[[ProjectFiles], _Made]) -> _Made:
        """What `make` gives for these files, such as a language's table of packages. It is called only once."""
        if make not in self._made:
            self._made[make] = make(self)
        made: _Made = self._made[make]
        return made

    def _files_at(self, target: str) -> list[str]:
        if target not in self._targets:
            self._targets[target] = [
                candidate
                for candidate in self._by_ending.get(_ending(target), ())
                if candidate == target or (target.startswith("/") and f"/{candidate}".endswith(target))
            ]
        return self._targets[target]

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.sources:
            found.setdefault(_ending(path), []).append(path)
            if "/" in path:
                found.setdefault(path.rpartition("/")[2], []).append(path)
        return found


def _nearest_first(path: str, ordered: list[str]) -> list[str]:
    """By how much of its start each shares with `path`, then by length. Those that share as much lie together."""
    found: list[str] = []
    low = high = bisect.bisect_left(ordered, path)
    while len(found) < len(ordered):
        neighbours = ordered[max(low - 1, 0) : low] + ordered[high : high + 1]
        shared = max((posixpath.commonprefix([path, each]) for each in neighbours), key=len)
        start = bisect.bisect_left(ordered, shared)
        stop = bisect.bisect(ordered, shared, key=itemgetter(slice(len(shared))))
        found += sorted(ordered[start:low] + ordered[high:stop], key=len)
        low, high = start, stop
    return found


def _ending(path: str) -> str:
    """The file's name and its folder's, since a name such as `__init__.py` alone narrows nothing down."""
    return "/".join(path.lstrip("/").rsplit("/", 2)[-2:])
