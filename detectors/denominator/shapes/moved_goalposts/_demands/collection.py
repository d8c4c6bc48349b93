"""Finds a file's tests as their runner would, and follows each with its fixtures, hooks and cases."""

from __future__ import annotations

import contextlib
import itertools
import posixpath
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from denominator.api import (
    Claim,
    Definition,
    Import,
    Kind,
    Modifier,
    Module,
    Node,
    ProjectFiles,
    Unavailable,
    imports_of,
    last_name,
    names,
    vocabulary,
)
from denominator.shapes.moved_goalposts._demands import cases, snapshots, terms
from denominator.shapes.moved_goalposts._demands.data_files import DataFiles
from denominator.shapes.moved_goalposts._demands.evaluator import Evaluator
from denominator.shapes.moved_goalposts._demands.expectations import Expectation
from denominator.shapes.moved_goalposts._demands.library import MOST_ROWS
from denominator.shapes.moved_goalposts._demands.patches import Patch
from denominator.shapes.moved_goalposts._demands.scopes import Blueprint, Closure, Imported, Namespace, Specimen
from denominator.shapes.moved_goalposts._demands.terms import Expression, literal
from denominator.shapes.moved_goalposts._demands.trace import FUEL, TooLong, Trace
from denominator.shapes.moved_goalposts._demands.untouched import identity
from denominator.shapes.moved_goalposts._triggers import is_support

SHARED_FIXTURES = "conftest"
_MOST_FUEL = 150_000
_HOOKS = vocabulary("beforeEach beforeAll before")
_SET_UPS = [
    "setUpClass",
    "setUpTestData",
    "setup_class",
    "setUp",
    "asyncSetUp",
    "setup_method",
    "setUpWithError",
    "SetupTest",
]
_SET_UP_MARKS = vocabulary("Before BeforeEach BeforeAll BeforeTest SetUp TestInitialize")
_RUNNER_HOOKS = "pytest_configure pytest_sessionstart pytest_runtest_setup setup_module setUpModule setup_function"


class Demands:
    """All that one test demands, over all its cases. `is_whole` is false if it could not be followed to its end.

    `suite` is the class that runs it, which may have inherited it from another file than `path`.
    """

    def __init__(self, path: str, definition: Definition, suite: str = "") -> None:
        self.path = path
        self.definition = definition
        self.name = definition.name
        self.qualified = f"{suite}.{self.name}" if suite else definition.qualified
        self.is_whole = True
        self.is_skipped = True
        self.has_run = False
        self.caught: set[Expression] = set()
        self.rivals: list[frozenset[Expression]] = []
        self.expectations: list[Expectation] = []
        self.patches: list[Patch] = []
        self.steps: list[Expression] = []
        self.calls: list[Expression] = []
        self.helpers: dict[str, tuple[str, int]] = {}

    def add(self, trace: Trace) -> None:
        self.is_skipped = self.is_skipped and trace.is_skipped
        self.expectations += trace.expectations
        self.patches += trace.patches
        self.has_run = True
        self.caught |= trace.caught
        self.rivals += trace.rivals
        self.steps += trace.steps
        self.calls += trace.calls
        self.helpers |= trace.helpers

    @property
    def names(self) -> set[str]:
        """Whatever it names and does not define."""
        sides = (side for each in self.expectations for side in (each.actual, each.expected))
        return {name for each in {*self.calls, *sides} for name in each.names}


class _Declared(NamedTuple):
    """A test that is a call, with the hooks of each suite around it."""

    definition: Definition
    function: Closure
    arguments: Sequence[Expression]
    hooks: Sequence[list[Expression]]


class _LoadedFile:
    def __init__(self, module: Module) -> None:
        self.space = Namespace(module)
        self.trace = Trace(module.path)
        self.declared: list[_Declared] = []
        self.hooks: list[list[Expression]] = [[]]
        self.is_whole = True


class _Choice(Exception):
    """A fixture has several values, and none has been chosen yet."""

    def __init__(self, name: str, values: Sequence[Expression]) -> None:
        self.name = name
        self.values = values


class Collection:
    """The tests of one tree. `set_ups` are the files that a runner loads before every test.

    `spent` counts the expressions that were followed. Past a limit, no further test is.
    """

    def __init__(self, files: ProjectFiles, set_ups: Sequence[str] = ()) -> None:
        self.files = files
        self.spent = 0
        self._set_ups = set_ups
        self._data = DataFiles(files)
        self._evaluator = Evaluator(self._data, self._declares)
        self._loaded: dict[str, _LoadedFile | None] = {}
        self._loading: list[_LoadedFile] = []
        self._calls: dict[str, dict[int, list[Definition]]] = {}

    def tests_in(self, path: str, left_out: Container[tuple[str, str]] = ()) -> list[Demands]:
        """A file's tests, less those of an `identity` that is left out."""
        file = self._file(path)
        if file is None:
            return []
        module = file.space.module
        found: dict[Definition, Demands] = {}

        def wanted(test: Definition) -> bool:
            return not left_out or identity(test, module) not in left_out

        for each in file.declared:
            if wanted(each.definition):
                test = found.setdefault(each.definition, Demands(path, each.definition))
                self._follow(test, file, partial(self._run_declared, each, file))
        tests = list(found.values())
        for definition, suite, space in self._functions(file):
            if definition not in found and (wanted(definition) or (space is not file.space)):
                tests.append(test := Demands(path, definition, suite.definition.qualified if suite else ""))
                test.is_whole = file.is_whole and (not _is_call(definition) or not module.imports or not file.declared)
                self._run_function(test, file, suite, space)
        for test in tests:
            self._fill_snapshots(test)
        return tests

    def module(self, path: str) -> Module | None:
        file = self._file(path)
        return file.space.module if file else None

    def _fill_snapshots(self, test: Demands) -> None:
        values = snapshots.recorded(self.files, test.path, test.definition)
        for place, each in enumerate(test.expectations):
            if each.claim == Claim.SNAPSHOT or each.expected == terms.name("snapshot"):
                is_inline = "inline" in each.manner.lower()
                text = snapshots.without_layout(each.expected.text) if is_inline else next(values, "")
                expected = literal(text) if text else terms.NOTHING
                test.expectations[place] = each._replace(claim=Claim.SNAPSHOT, expected=expected, manner="")

    # Files.

    def _file(self, path: str) -> _LoadedFile | None:
        if path in self._loaded:
            return self._loaded[path]
        self._loaded[path] = None
        try:
            module = self.files.module(path)
        except Unavailable:
            return None
        file = self._loaded[path] = _LoadedFile(module)
        file.space.missing = partial(self._global, file)
        outer, self._evaluator = self._evaluator, Evaluator(self._data, self._declares)
        self._evaluator.trace = file.trace
        file.trace.fuel = _MOST_FUEL
        self._loading.append(file)
        try:
            for each in module.imports:
                if not each.alias and (other := self._support(self._home(path, each.module))):
                    file.trace.patches += other.trace.patches
                    file.hooks[0] += other.hooks[0]
            # Beside inline tests, the top level is the project's own code.
            if is_support(path) or any(map(_is_call, module.definitions)):
                self._evaluator.run(module.body.children, file.space)
        except (TooLong, RecursionError):
            file.is_whole = False
        self._loading.pop()
        self._evaluator = outer
        return file

    def _home(self, path: str, module: str) -> str:
        return next(iter(self.files.imported(path, module)), "")

    def _support(self, path: str) -> _LoadedFile | None:
        return self._file(path) if path and is_support(path) else None

    def _global(self, file: _LoadedFile, name: str) -> Expression | None:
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
        return None

    def _imported(self, file: _LoadedFile, imported: Import) -> Expression:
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

    def _around(self, file: _LoadedFile) -> list[_LoadedFile]:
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
            for each in filter(_is_call, module.definitions):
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
                file.declared.append(_Declared(definition, function, () if arguments is None else row, [*file.hooks]))
        return True

    def _table(self, node: Node, space: Namespace) -> Expression:
        """The cells of a table that is written as a string stay apart."""
        if node.kind == Kind.TEMPLATE:
            return Expression(Kind.TEMPLATE, "", *self._evaluator.values(node.children, space))
        return self._evaluator.value(node, space)

    def _run_declared(self, test: _Declared, file: _LoadedFile) -> None:
        shared = [each.hooks[0] for each in self._around(file)[1:]]
        for hook in itertools.chain(*shared, *test.hooks):
            self._evaluator.settled(hook)
        if test.arguments:
            self._evaluator.apply(test.function, test.arguments)
        else:
            self._evaluator.settled(test.function)

    # Tests that are functions.

    def _functions(self, file: _LoadedFile) -> Iterator[tuple[Definition, Blueprint | None, Namespace]]:
        """Each test, with the class that runs it and the names that it sees."""
        module = file.space.module
        testing = module.testing
        for each in module.definitions:
            is_hidden = testing.redefinition_hides and module.named(each.qualified)[-1] is not each
            if is_hidden or (each.is_local and not _is_call(each)):
                continue
            if Modifier.TEST in each.modifiers and (_is_call(each) or not (each.owner and each.owner.is_type)):
                yield each, None, file.space
            elif each.is_type and not _is_call(each):
                suite = self._suite(each, file.space)
                if isinstance(suite, Blueprint) and (not testing.only_in_test_files or _is_collected(suite)):
                    yield from _methods(suite)

    def _suite(self, definition: Definition, space: Namespace) -> Expression:
        """A class, less its bases if they are too long to follow."""
        # The test before it may have left no fuel.
        self._evaluator = Evaluator(self._data, self._declares)
        try:
            return self._evaluator.defined(definition, space)
        except (TooLong, RecursionError):
            return Blueprint(definition, space, [])

    def _run_function(self, test: Demands, file: _LoadedFile, suite: Blueprint | None, space: Namespace) -> None:
        marked = [(each.definition, each.space) for each in suite.lineage()] if suite else []
        marked.append((test.definition, space))
        rows: list[dict[str, Expression]] = []

        def read_marks() -> list[Expression]:
            owner = Specimen(suite.lineage(), suite) if suite else None
            marks = [file.space.get("pytestmark") or terms.NOTHING]
            for definition, home in marked:
                inside = self._evaluator.inside(suite, owner) if suite and owner and home is suite.space else home
                marks += self._evaluator.values(definition.decorators, inside)
            return [inner for each in marks for inner in terms.items_of(each) or [each]]

        def read_rows() -> None:
            provide = partial(self._provided, suite, space)
            rows.extend(cases.of_marks(read_marks(), [each.name for each in test.definition.parameters], provide))

        def run(row: dict[str, Expression]) -> None:
            self._run_case(test.definition, file, suite, space, read_marks(), dict(row))

        self._follow(test, file, read_rows, is_kept=False)
        for _ in range(MOST_ROWS):
            if not rows:
                return
            row = rows.pop(0)
            try:
                self._follow(test, file, partial(run, row))
            except _Choice as choice:
                rows += [{**row, choice.name: each} for each in choice.values]
        test.is_whole = False

    def _provided(self, suite: Blueprint | None, space: Namespace, name: str) -> Expression:
        """What the method or field that a mark names gives."""
        found = self._evaluator.member(suite, literal(name)) if suite else space.get(name) or terms.name(name)
        return self._evaluator.apply(found, ()) if isinstance(found, Closure) else found

    def _run_case(
        self,
        test: Definition,
        file: _LoadedFile,
        suite: Blueprint | None,
        space: Namespace,
        marks: Sequence[Expression],
        row: dict[str, Expression],
    ) -> None:
        evaluator, around = self._evaluator, self._around(file)
        receiver = Specimen(suite.lineage(), terms.name("self")) if suite else None
        members = [
            evaluator.member(receiver, literal(each.name))
            for blueprint in (receiver.classes if receiver else ())
            for each in blueprint.space.module.members(blueprint.definition)
            if receiver and (Modifier.FIXTURE in each.modifiers or _SET_UP_MARKS & set(map(last_name, each.decorators)))
        ]
        fixtures = _Fixtures(evaluator, [*members, *(each for it in around for each in _offered(it))], row)
        hooks = [each.space.values.get(name) for each in around for name in _RUNNER_HOOKS.split()]
        hooks += [evaluator.member(receiver, literal(name)) for name in _SET_UPS if receiver]
        for hook in (*hooks, *members):
            if isinstance(hook, Closure) and hook.definition and Modifier.FIXTURE not in hook.definition.modifiers:
                evaluator.apply(hook, ())
        used = [each.text for mark in marks if mark.called == "usefixtures" for each in mark.arguments]
        for name in (*fixtures.automatic, *used):
            fixtures.value(name)
        function = evaluator.defined(test, space)
        if isinstance(function, Closure):
            given = [Expression(Kind.KEYWORD, each.name, fixtures.value(each.name)) for each in function.slots]
            wrapped: Expression = function.bound_to(receiver) if receiver else function
            for mark in reversed(marks) if not receiver else ():
                if isinstance(mark, Closure) and isinstance(made := evaluator.apply(mark, [wrapped]), Closure):
                    wrapped = made
            evaluator.apply(wrapped, given if wrapped.text == function.text else [each.parts[0] for each in given])

    def _follow(self, test: Demands, file: _LoadedFile, run: Callable[[], None], *, is_kept: bool = True) -> None:
        if self.spent > _MOST_FUEL or not test.is_whole:
            test.is_whole = False
            return
        around = self._around(file)
        self._evaluator = Evaluator(self._data, self._declares)
        trace = self._evaluator.trace = Trace(test.path, file.trace)
        trace.line = test.definition.line
        self._evaluator.place = test.path, test.definition.first_line
        trace.stored |= {key: value for each in around[1:] for key, value in each.trace.stored.items()}
        trace.patches += [patch for each in around[1:] for patch in each.trace.patches]
        try:
            run()
        except (TooLong, RecursionError):
            test.is_whole = False
        finally:
            self.spent += FUEL - trace.fuel
            for space, name, value in reversed(trace.undo):
                space.values[name] = value
        if is_kept:
            test.add(trace)


class _Fixtures:
    """The fixtures that one case sees, nearest first. `row` has the values that its marks give."""

    def __init__(self, evaluator: Evaluator, offered: Sequence[Expression], row: dict[str, Expression]) -> None:
        self._evaluator = evaluator
        self._row = row
        self._made: dict[str, Expression] = {}
        self._known: dict[str, tuple[Closure, dict[str, Node]]] = {}
        for each in offered:
            if isinstance(each, Closure) and each.definition and Modifier.FIXTURE in each.definition.modifiers:
                mark = next(it for it in each.definition.decorators if last_name(it) == "fixture")
                options = {it.text: it.children[0] for it in mark.children[1:] if it.kind == Kind.KEYWORD}
                self._known.setdefault(options["name"].text if "name" in options else each.text, (each, options))
        self.automatic = [
            name
            for name, (_, options) in self._known.items()
            if "autouse" in options and options["autouse"].text != "false"
        ]

    def value(self, name: str) -> Expression:
        if name in self._made:
            return self._made[name]
        self._made[name] = self._row.get(name) or terms.name(name)
        if name in self._known:
            fixture, options = self._known[name]
            if "params" in options and name not in self._row:
                raise _Choice(name, cases.of_values(self._evaluator.value(options["params"], fixture.space)))
            if name not in self._row or any(each.name == "request" for each in fixture.slots):
                if name in self._row:
                    self._evaluator.trace.stored[terms.part_of(terms.name("request"), literal("param"))] = self._row[
                        name
                    ]
                given = [Expression(Kind.KEYWORD, each.name, self.value(each.name)) for each in fixture.slots]
                self._made[name] = self._evaluator.apply(fixture, given)
        return self._made[name]


def _offered(file: _LoadedFile) -> list[Expression]:
    """What a file defines or imports that may be a fixture."""
    module = file.space.module
    if not module.testing.only_in_test_files:
        return []
    with contextlib.suppress(RecursionError):
        for each in module.imports:
            if each.name and "fixture" in each.module:
                file.space.get(each.alias)
    return list(file.space.values.values())


def _is_call(definition: Definition) -> bool:
    """Whether a test or a suite is declared by a call, as `it("adds", …)` is."""
    if definition.modifiers.isdisjoint((Modifier.TEST, Modifier.SUITE)) or len(definition.decorators) != 1:
        return False
    return names(definition.decorators[0])[0] in _DECLARERS or " " in definition.name


_DECLARERS = vocabulary("it test specify describe suite context fit fdescribe xit xtest xdescribe xcontext Deno")


def _is_same(first: Node, second: Node) -> bool:
    return (first.kind, first.line, first.column, first.text) == (second.kind, second.line, second.column, second.text)


def _is_collected(suite: Blueprint) -> bool:
    """Whether a runner that goes by names runs a class's tests."""
    bases = [last_name(base) for each in suite.lineage() for base in each.definition.bases]
    own = {each.text for each in suite.lineage()}
    return suite.text.startswith("Test") or any("Test" in each and each not in own for each in bases)


def _methods(suite: Blueprint) -> Iterator[tuple[Definition, Blueprint, Namespace]]:
    seen: set[str] = set()
    for each in suite.lineage():
        module = each.space.module
        for member in reversed(module.members(each.definition)):
            is_named = module.testing.only_in_test_files and member.name.startswith("test") and not member.is_type
            is_test = Modifier.TEST in member.modifiers or (is_named and Modifier.FIXTURE not in member.modifiers)
            if is_test and member.name not in seen and not _is_call(member):
                yield member, suite, each.space
            seen.add(member.name)
