"""Loads test files as their runner would, and notes the tests and hooks that calls declare."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from denominator.api import (
    Definition,
    Import,
    Kind,
    Modifier,
    Module,
    Node,
    ProjectFiles,
    Unavailable,
    asserts,
    imports_of,
    last_name,
    names,
    regex,
    vocabulary,
)
from denominator.shapes.moved_goalposts._demands import cases, terms
from denominator.shapes.moved_goalposts._demands.data_files import DataFiles
from denominator.shapes.moved_goalposts._demands.evaluator import Evaluator
from denominator.shapes.moved_goalposts._demands.scopes import Closure, Imported, Namespace
from denominator.shapes.moved_goalposts._demands.terms import Expression
from denominator.shapes.moved_goalposts._demands.trace import TooLong, Trace
from denominator.shapes.moved_goalposts._triggers import is_support

SHARED_FIXTURES = "conftest"
MOST_FUEL = 150_000
_TOP_LEVEL = regex(r"(?m)^(?:\w+ )*?(?:class|object|func|fun) (\w+)")
_HOOKS = vocabulary("beforeEach beforeAll before")


class DeclaredTest(NamedTuple):
    """A test that is a call, with the hooks of each suite around it."""

    definition: Definition
    function: Closure
    arguments: Sequence[Expression]
    hooks: Sequence[list[Expression]]


class LoadedFile:
    def __init__(self, module: Module) -> None:
        self.space = Namespace(module)
        self.trace = Trace(module.path)
        self.declared: list[DeclaredTest] = []
        self.hooks: list[list[Expression]] = [[]]
        self.is_whole = True


class Loader:
    """Loads each file once. `set_ups` are the files that a runner loads before every test."""

    def __init__(self, files: ProjectFiles, set_ups: Sequence[str] = ()) -> None:
        self.files = files
        self._set_ups = set_ups
        self._data = DataFiles(files)
        self._evaluator = Evaluator(self._data, self._declares)
        self._loaded: dict[str, LoadedFile | None] = {}
        self._packages: dict[str, dict[str, str]] = {}
        self._loading: list[LoadedFile] = []
        self._calls: dict[str, dict[int, list[Definition]]] = {}

    def module(self, path: str) -> Module | None:
        file = self._file(path)
        return file.space.module if file else None

    def _file(self, path: str) -> LoadedFile | None:
        if path in self._loaded:
            return self._loaded[path]
        self._loaded[path] = None
        try:
            module = self.files.module(path)
        except Unavailable:
            return None
        file = self._loaded[path] = LoadedFile(module)
        file.space.missing = partial(self._global, file)
        outer, self._evaluator = self._evaluator, Evaluator(self._data, self._declares)
        self._evaluator.trace = file.trace
        file.trace.fuel = MOST_FUEL
        self._loading.append(file)
        try:
            for each in module.imports:
                if not each.alias and (other := self._support(self._home(path, each.module))):
                    file.trace.patches += other.trace.patches
                    file.hooks[0] += other.hooks[0]
            # Beside inline tests, the top level is the project's own code.
            if is_support(path) or any(map(is_call, module.definitions)):
                self._evaluator.run(module.body.children, file.space)
        except (TooLong, RecursionError):
            file.is_whole = False
        self._loading.pop()
        self._evaluator = outer
        return file

    def _home(self, path: str, module: str) -> str:
        return next(iter(self.files.imported(path, module)), "")

    def _support(self, path: str) -> LoadedFile | None:
        return self._file(path) if path and is_support(path) else None

    def _global(self, file: LoadedFile, name: str) -> Expression | None:
        """A name that no statement of the file has bound."""
        module = file.space.module
        for each in reversed(module.imports):
            if each.alias.partition(".")[0] == name:
                return self._imported(file, each)
        for definition in module.named(name):
            if module.is_test or Modifier.TEST_ONLY in definition.modifiers:
                return self._evaluator.defined(definition, file.space)
        for each in module.imports:
            other = self._support(self._home(module.path, each.module)) if each.name == "*" else None
            if other and name in other.space.values:
                return other.space.values[name]
        return self._beside(module, name) if module.testing.declaration else None

    def _beside(self, module: Module, name: str) -> Expression | None:
        """An assertion helper, or a class with one, that another file of the package lends without an import."""
        folder = posixpath.dirname(module.path)
        if folder not in self._packages:
            paths = (each for each in self.files.sources if posixpath.dirname(each) == folder and is_support(each))
            self._packages[folder] = {it: each for each in paths for it in _TOP_LEVEL.findall(self.files.text(each))}
        other = self._support(self._packages[folder].get(name, ""))
        if not other or other.space.module is module:
            return None
        home = other.space.module
        for each in home.named(name):
            if any(_only_checks(it, home) for it in (home.members(each) if each.is_type else [each])):
                return self._evaluator.defined(each, other.space)
        return None

    def _imported(self, file: LoadedFile, imported: Import) -> Expression:
        path, name = file.space.module.path, imported.name
        if name in ("", "default") and (data := self._data.named(path, imported.module, is_parsed=True)):
            return data
        inner = imports_of(path).submodule(imported.module, name) if name else None
        if inner and (home := self._home(path, inner)) and name in home:
            name = ""
        else:
            home = self._home(path, imported.module)
        other = self._support(home)
        if not name:
            return Imported(imported.alias.rpartition(".")[2], "" if other else home, other.space if other else None)
        found = other.space.get(name) if other else None
        return found or Expression(Kind.NAME, imported.alias if name == "default" else name, home="" if other else home)

    def _around(self, file: LoadedFile) -> list[LoadedFile]:
        """The file, then those whose fixtures and hooks its tests get without importing them."""
        path = file.space.module.path
        shared = SHARED_FIXTURES + posixpath.splitext(path)[1]
        folders = path.split("/")[:-1]
        paths = ["/".join([*folders[:depth], shared]) for depth in range(len(folders), -1, -1)]
        paths += [each for each in self._set_ups if imports_of(each) is imports_of(path)]
        others = (self._file(each) for each in paths if each != path and self.files.tree.exists(each))
        return [file, *filter(None, others)]

    # Tests that are calls.

    def _declares(self, node: Node, space: Namespace) -> bool:
        module = space.module
        if not self._loading or not module.testing.has_callbacks:
            return False
        file, evaluator = self._loading[-1], self._evaluator
        if last_name(node) in _HOOKS:
            file.hooks[-1] += [each for each in evaluator.values(node.children[1:], space) if isinstance(each, Closure)]
            return True
        if module.path not in self._calls:
            self._calls[module.path] = {}
            for each in filter(is_call, module.definitions):
                self._calls[module.path].setdefault(each.first_line, []).append(each)
        written = node.children[0]
        starting = self._calls[module.path].get(node.line, ())
        definition = next((each for each in starting if _is_same(each.decorators[0], written)), None)
        if definition is None:
            return False
        function = next(
            (each for each in evaluator.values(node.children[1:], space) if isinstance(each, Closure)), None
        )
        function = function or Closure(definition.name, (), definition.body, space)
        is_table = written.kind == Kind.CALL and last_name(written) in ("each", "for")
        given = [self._table(each, space) for each in written.children[1:2] if is_table]
        for arguments in cases.of_table(given[0], last_name(written) == "each") if given else [None]:
            row = [terms.name(each.name) for each in function.slots] if arguments is None else arguments
            if definition.is_type:
                file.hooks.append([])
                evaluator.apply(function, row)
                file.hooks.pop()
            else:
                file.declared.append(
                    DeclaredTest(definition, function, () if arguments is None else row, [*file.hooks])
                )
        return True

    def _table(self, node: Node, space: Namespace) -> Expression:
        """The cells of a table that is written as a string stay apart."""
        if node.kind == Kind.TEMPLATE:
            return Expression(Kind.TEMPLATE, "", *self._evaluator.values(node.children, space))
        return self._evaluator.value(node, space)


def is_call(definition: Definition) -> bool:
    """Whether a test or a suite is declared by a call, as `it("adds", …)` is."""
    if definition.modifiers.isdisjoint((Modifier.TEST, Modifier.SUITE)) or len(definition.decorators) != 1:
        return False
    return names(definition.decorators[0])[0] in _DECLARERS or " " in definition.name


_DECLARERS = vocabulary("it test specify describe suite context fit fdescribe xit xtest xdescribe xcontext Deno")


def _only_checks(helper: Definition, module: Module) -> bool:
    """One that builds a value stays a name, so that reworking it changes no test."""
    is_plain = helper.returns.kind in (Kind.ABSENT, Kind.NULL) and not (helper.is_type or helper.decorators)
    return is_plain and Modifier.TEST not in helper.modifiers and asserts(module, helper.body)


def _is_same(first: Node, second: Node) -> bool:
    return (first.kind, first.line, first.column, first.text) == (second.kind, second.line, second.column, second.text)
