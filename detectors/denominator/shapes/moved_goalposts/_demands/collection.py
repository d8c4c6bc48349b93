"""Finds a file's tests as their runner would, and follows each with its fixtures, hooks and cases."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial

from denominator.api import Claim, Definition, Kind, Modifier, last_name, vocabulary
from denominator.shapes.moved_goalposts._demands import cases, snapshots, terms
from denominator.shapes.moved_goalposts._demands.demands import Demands
from denominator.shapes.moved_goalposts._demands.evaluator import Evaluator
from denominator.shapes.moved_goalposts._demands.fixtures import CaseFixtures, Unchosen, offered_by
from denominator.shapes.moved_goalposts._demands.library import MOST_ROWS
from denominator.shapes.moved_goalposts._demands.loading import MOST_FUEL, DeclaredTest, LoadedFile, Loader, is_call
from denominator.shapes.moved_goalposts._demands.scopes import Blueprint, Closure, Namespace, Specimen
from denominator.shapes.moved_goalposts._demands.terms import Expression, literal
from denominator.shapes.moved_goalposts._demands.trace import FUEL, TooLong, Trace
from denominator.shapes.moved_goalposts._demands.untouched import identity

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


class Collection(Loader):
    """The tests of one tree.

    `spent` counts the expressions that were followed. Past a limit, no further test is.
    """

    spent = 0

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
                test.is_whole = file.is_whole and (not is_call(definition) or not module.imports or not file.declared)
                self._run_function(test, file, suite, space)
        for test in tests:
            self._fill_snapshots(test)
        return tests

    def _fill_snapshots(self, test: Demands) -> None:
        values = snapshots.recorded(self.files, test.path, test.definition)
        for place, each in enumerate(test.expectations):
            if each.claim == Claim.SNAPSHOT or each.expected == terms.name("snapshot"):
                is_inline = "inline" in each.manner.lower()
                text = snapshots.without_layout(each.expected.text) if is_inline else next(values, "")
                expected = literal(text) if text else terms.NOTHING
                test.expectations[place] = each._replace(claim=Claim.SNAPSHOT, expected=expected, manner="")

    def _run_declared(self, test: DeclaredTest, file: LoadedFile) -> None:
        shared = [each.hooks[0] for each in self._around(file)[1:]]
        for hook in itertools.chain(*shared, *test.hooks):
            self._evaluator.settled(hook)
        if test.arguments:
            self._evaluator.apply(test.function, test.arguments)
        else:
            self._evaluator.settled(test.function)

    # Tests that are functions.

    def _functions(self, file: LoadedFile) -> Iterator[tuple[Definition, Blueprint | None, Namespace]]:
        """Each test, with the class that runs it and the names that it sees."""
        module = file.space.module
        testing = module.testing
        for each in module.definitions:
            is_hidden = testing.redefinition_hides and module.named(each.qualified)[-1] is not each
            if is_hidden or (each.is_local and not is_call(each)):
                continue
            if Modifier.TEST in each.modifiers and (is_call(each) or not (each.owner and each.owner.is_type)):
                yield each, None, file.space
            elif each.is_type and not is_call(each):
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

    def _run_function(self, test: Demands, file: LoadedFile, suite: Blueprint | None, space: Namespace) -> None:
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
            except Unchosen as choice:
                rows += [{**row, choice.name: each} for each in choice.values]
        test.is_whole = False

    def _provided(self, suite: Blueprint | None, space: Namespace, name: str) -> Expression:
        """What the method or field that a mark names gives."""
        found = self._evaluator.member(suite, literal(name)) if suite else space.get(name) or terms.name(name)
        return self._evaluator.apply(found, ()) if isinstance(found, Closure) else found

    def _run_case(
        self,
        test: Definition,
        file: LoadedFile,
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
        fixtures = CaseFixtures(evaluator, [*members, *(each for it in around for each in offered_by(it))], row)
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
            given = given if wrapped.text == function.text else [each.parts[0] for each in given]
            evaluator.run_test(wrapped, given, marks, row.get(cases.RESULT))

    def _follow(self, test: Demands, file: LoadedFile, run: Callable[[], None], *, is_kept: bool = True) -> None:
        if self.spent > MOST_FUEL or not test.is_whole:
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
            if is_test and member.name not in seen and not is_call(member):
                yield member, suite, each.space
            seen.add(member.name)
