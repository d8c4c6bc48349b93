"""One walk over the statements of a file's tests, which every rule on tests shares."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

from denominator.source.assertions import OPENERS, Assertion, Claim, assertion_of, is_assertion_name
from denominator.source.module import Definition, Modifier, Module, once_per_module
from denominator.source.syntax import LITERALS, Kind, Node, last_name, names, unwrapped
from denominator.source.words import words


class Context(Enum):
    """Where a statement stands in its test."""

    TOP = auto()  # the test's own straight line: a `return` here ends it, and nothing receives the value
    BRANCH = auto()
    CALLBACK = auto()
    EXPECTING = auto()  # an error is expected, so a bare expression may be there to raise it


class TestStatement:
    """A statement of a test, at `index` in its `block`. Those of nested functions are not visited."""

    aliases: Mapping[str, Node] = {}
    """The variables that were given a name, a member or a literal just before it."""
    assertion: Assertion | None = None
    expression: Node | None = None
    """What it evaluates or returns, unless it is a binding or holds blocks."""
    is_dropped = False
    """Nothing receives the expression's value."""
    expects = False
    """It is a `with` that expects an error or a warning."""

    def __init__(
        self, block: Sequence[Node], index: int, test: Definition, module: Module, context: Context, is_late: bool
    ) -> None:
        self.node = block[index]
        self.block = block
        self.index = index
        self.test = test
        self.module = module
        self.context = context
        self.follows_assertion = is_late

    @property
    def following(self) -> Sequence[Node]:
        return self.block[self.index + 1 :]


class Raising(NamedTuple):
    """A `block` that is expected to raise, and the call or `with` resource that says so."""

    statement: TestStatement
    expectation: Node
    block: Node


_Blocks = list[tuple[Sequence[Node], Context]]


class Walk:
    """The statements of the `tests` that run, in source order. Skipped, `shadowed` and `focused` ones are left out.

    `expressions` are the statements that assert or that evaluate an expression. They and `raising` leave out the tests
    that the language knows to be ordinary, which are visited only if `of_kind` or `statements_of` needs them.
    """

    def __init__(self, module: Module) -> None:
        self.module = module
        self._expressions: list[TestStatement] = []
        self._raising: list[Raising] = []
        self._by_kind: dict[str, list[TestStatement]] = defaultdict(list)
        self._by_test: dict[Definition, list[TestStatement]] = {}
        self._has_asserted = False
        tests = [each for each in module.definitions if Modifier.TEST in each.modifiers]
        is_collected = bool(tests) and (module.is_test or not module.testing.only_in_test_files)
        marked = [each for each in module.definitions if Modifier.FOCUSED in each.modifiers] if is_collected else []
        self.focused = [each for each in marked if each.owner not in marked]
        self.shadowed = list(_shadowed(module)) if is_collected and module.testing.redefinition_hides else []
        """Each test or suite that is hidden, with the later definition that hides it."""
        left_out = {each.line for each in self.focused} | {earlier.line for earlier, _ in self.shadowed}
        self.tests = [each for each in tests if each.line not in left_out] if is_collected else []
        if self.tests and any(Modifier.SKIPPED in each.modifiers for each in module.definitions):
            self.tests = [each for each in self.tests if not each.is_under(Modifier.SKIPPED)]
        is_ordinary = module.testing.is_ordinary if self.tests else None
        for test in filterfalse(is_ordinary, self.tests) if is_ordinary else self.tests:
            self._visit(test)
        self.expressions, self.raising = self._expressions[:], self._raising[:]

    def of_kind(self, *kinds: str) -> list[TestStatement]:
        """The statements of these `Kind`s, one kind after another."""
        if not self.tests or not self.module.testing.is_ordinary or _NEVER_ORDINARY.issuperset(kinds):
            return [statement for kind in kinds for statement in self._by_kind.get(kind, ())]
        every = [statement for test in self.tests for statement in self.statements_of(test)]
        return [statement for kind in kinds for statement in every if statement.node.kind == kind]

    def statements_of(self, test: Definition) -> Sequence[TestStatement]:
        if test not in self._by_test:
            self._visit(test)
        return self._by_test[test]

    def with_values(self, test: Definition) -> Iterator[tuple[TestStatement, dict[str, Node]]]:
        """Each statement, with what the variables were last given before it. The one dict is updated as it goes."""
        values: dict[str, Node] = {}
        for statement in self.statements_of(test):
            yield statement, values
            node = statement.node
            if node.kind in _BINDINGS:
                bound = node.children[:1]
                if self.module.testing.follows_unpacking and (bound[0].kind == Kind.LIST or node.kind == Kind.ASSIGN):
                    bound = bound[0].children if bound[0].kind == Kind.LIST else node.children[:-1]
                values.update((each.text, node.children[-1]) for each in bound if each.kind == Kind.NAME)

    def is_planned(self, test: Definition) -> bool:
        """Whether the runner counts the test's assertions, as after `expect.assertions(2)`."""
        return test in self._planned

    @cached_property
    def _planned(self) -> set[Definition]:
        plan = self.module.testing.plan
        return {each for each in self.tests if plan and plan.search(self.module.source_of(each))}

    def _visit(self, test: Definition) -> None:
        self._by_test[test], self._has_asserted = [], False
        # Each block is a generator that pauses where it holds others, so that no depth of nesting overflows the stack.
        pending = [self._block(test, test.body.children, Context.TOP)]
        while pending:
            if inner := next(pending[-1], None):
                pending += [self._block(test, *each) for each in inner]
            else:
                pending.pop()

    def _block(self, test: Definition, block: Sequence[Node], context: Context) -> Iterator[_Blocks]:
        """Yields the blocks within each statement, last first."""
        module, visited, aliases = self.module, self._by_test[test], TestStatement.aliases
        for index, node in enumerate(block):
            kind, statement = node.kind, TestStatement(block, index, test, module, context, self._has_asserted)
            visited.append(statement)
            self._by_kind[kind].append(statement)
            if aliases:
                statement.aliases, aliases = aliases, {}
            if kind in _BINDINGS:
                aliases = _aliases_after(statement)
            elif kind not in (Kind.DEFINITION, Kind.THROW) and (
                inner := self._compound(statement) if kind in _COMPOUND else self._expression(statement)
            ):
                yield inner

    def _expression(self, statement: TestStatement) -> _Blocks:
        node, context, testing = statement.node, statement.context, self.module.testing
        statement.is_dropped = node.kind != Kind.RETURN or (
            context is Context.TOP and not (testing.result_is_verdict and statement.test.returns.kind != Kind.ABSENT)
        )
        node = statement.expression = unwrapped(node.children[0] if node.kind == Kind.RETURN else node)
        found = statement.assertion = assertion_of(node, self.module)
        self._has_asserted |= found is not None
        self._expressions.append(statement)
        if node.kind != Kind.CALL or not testing.has_callbacks or not (callbacks := list(_callbacks(node))):
            return []
        if found and found.claim == Claim.RAISES and not found.negated:
            context = Context.EXPECTING
            self._raising += [Raising(statement, node, each) for each in callbacks if _runs_expecting(found, each)]
        elif not (last_name(node) in _RUNNERS or (names(node) == ("t", "Run") and context is Context.TOP)):
            context = context if context is Context.EXPECTING else Context.CALLBACK
        return [(each.children, context) for each in callbacks]

    def _compound(self, statement: TestStatement) -> _Blocks:
        kind, parts = statement.node.kind, statement.node.children
        is_branch = kind != Kind.TRY or parts[1].kind == Kind.CATCH  # A `finally` alone makes none.
        inner = Context.BRANCH if statement.context is Context.TOP and is_branch else statement.context
        if kind == Kind.BLOCK:
            return [(parts, inner)]
        if kind == Kind.WITH:
            self._resources(statement)
            return [(parts[-1].children, Context.EXPECTING if statement.expects else statement.context)]
        if kind == Kind.IF and not is_false(parts[0]) and (found := assertion_of(statement.node, self.module)):
            statement.assertion, self._has_asserted = found, True
            self._expressions.append(statement)
        blocks: _Blocks = []
        for part in reversed(parts):
            if part.kind == Kind.BLOCK:
                is_watched = kind == Kind.TRY and part is parts[0] and parts[1].kind == Kind.CATCH
                blocks.append((part.children, Context.EXPECTING if is_watched else inner))
            elif part.kind in (Kind.CATCH, Kind.CASE, Kind.IF):
                blocks.append(((part,), inner))
        return blocks

    def _resources(self, statement: TestStatement) -> None:
        for resource, call in opened_by(statement.node):
            name = last_name(call)
            if is_assertion_name(name) or name in OPENERS or "raises" in name or "warn" in name:
                statement.expects = self._has_asserted = True
                if "raises" in name.lower() and {"not", "no", "never"}.isdisjoint(words(name)):
                    self._raising.append(Raising(statement, resource, statement.node.children[-1]))


@once_per_module
def walk_tests(module: Module) -> Walk:
    """The walk is made once for all the analyses of a file."""
    return Walk(module)


def opened_by(statement: Node) -> list[tuple[Node, Node]]:
    """The resources of a `with` that are calls, each with its call. A named resource is an ASSIGN."""
    pairs = ((each, each.children[-1] if each.kind == Kind.ASSIGN else each) for each in statement.children[:-1])
    return [(resource, call) for resource, call in pairs if call.kind == Kind.CALL]


def is_false(condition: Node) -> bool:
    """Whether a condition is a literal `false` or `0`."""
    return condition.kind in (Kind.BOOLEAN, Kind.NUMBER) and condition.text in ("false", "0")


_RUNNERS = frozenset({"runTest", "runBlocking", "runBlockingTest"})
_BINDINGS = (Kind.ASSIGN, Kind.DECLARE)
_ALIASED = frozenset({Kind.NAME, Kind.MEMBER, *LITERALS})
_NEVER_ORDINARY = frozenset({Kind.IF, Kind.TRY, Kind.SWITCH, Kind.BLOCK, Kind.DECLARE, Kind.RETURN})
_COMPOUND = frozenset({Kind.IF, Kind.TRY, Kind.WITH, Kind.LOOP, Kind.SWITCH, Kind.CASE, Kind.CATCH, Kind.BLOCK})


def _aliases_after(statement: TestStatement) -> Mapping[str, Node]:
    """The aliases that hold after a binding. Any other statement may change what they stand for."""
    node, aliases = statement.node, statement.aliases
    target, value = node.children[0], node.children[-1]
    if target.kind != Kind.NAME or value.kind not in _ALIASED or target.text in aliases:
        return {}
    # A declared type may convert the value, and the conversion may be what is tested.
    is_plain = node.text == "=" if node.kind == Kind.ASSIGN else node.children[1].kind == Kind.ABSENT
    keeps_value = (
        node.kind == Kind.DECLARE and value.kind == Kind.NAME and not statement.module.testing.declarations_convert
    )
    if not (is_plain or keeps_value):
        return {}
    kept = {name: each for name, each in aliases.items() if each.kind in LITERALS}
    return {**kept, target.text: aliases.get(value.text, value) if value.kind == Kind.NAME else value}


def _callbacks(call: Node) -> Iterator[Node]:
    """The bodies of the lambdas that are passed along a chain of calls."""
    node = call
    while node.kind in (Kind.CALL, Kind.MEMBER, Kind.AWAIT):
        yield from (each.children[1] for each in node.children[1:] if each.kind == Kind.LAMBDA)
        node = node.children[0]


def _runs_expecting(found: Assertion, block: Node) -> bool:
    """Whether this is the block that should raise, and not one that is given the error."""
    first = next((each for each in found.operands if each.kind == Kind.LAMBDA), None)
    is_handler = found.name == "XCTAssertThrowsError" or (first is not None and bool(first.children[0].children))
    return first is not None and first.children[1] is block and not is_handler


def _shadowed(module: Module) -> Iterator[tuple[Definition, Definition]]:
    latest: dict[tuple[Definition | None, str], Definition] = {}
    for later in module.definitions:
        if Modifier.CONDITIONAL in later.modifiers:
            continue
        earlier = latest.get((later.owner, later.name))
        latest[later.owner, later.name] = later
        if earlier and _holds_tests(earlier, module) and earlier.name not in [base.text for base in later.bases]:
            yield earlier, later


def _holds_tests(definition: Definition, module: Module) -> bool:
    members = [each for each in module.members(definition) if each.owner is definition]
    return any(Modifier.TEST in each.modifiers for each in (definition, *members))
