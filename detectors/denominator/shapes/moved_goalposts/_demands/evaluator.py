"""Follows test code without running it. Its own functions are entered, and the project's stay calls."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from denominator.api import (
    ABSENT,
    Assertion,
    Claim,
    Definition,
    Kind,
    Modifier,
    Node,
    Pattern,
    Slot,
    assertion_of,
    is_skip,
    last_name,
    names,
    regex,
    vocabulary,
)
from denominator.shapes.moved_goalposts._demands import library, terms
from denominator.shapes.moved_goalposts._demands.data_files import DataFiles
from denominator.shapes.moved_goalposts._demands.expectations import (
    RETURNED_ERROR,
    Expectation,
    asked,
    of_assertion,
    of_condition,
    of_error,
)
from denominator.shapes.moved_goalposts._demands.patches import Patch, patches_of
from denominator.shapes.moved_goalposts._demands.scopes import Blueprint, Closure, Imported, Namespace, Specimen
from denominator.shapes.moved_goalposts._demands.terms import NOTHING, NULL, Expression, literal, part_of
from denominator.shapes.moved_goalposts._triggers import is_support

FUEL = 12_000
"""How many expressions of one test are followed."""
_DEEPEST = 10
_CHECKS_FIRST = vocabulary("expect assert")
_ITERATORS = vocabulary("forEach map flatMap filter every some")
_LATER = vocabulary("setTimeout setImmediate setInterval nextTick addCleanup call_later Timer")
_LOGGING = vocabulary("print println log Log Logf debug info warn error subTest Helper")
_COUNTERS = vocabulary("assertions hasAssertions plan")
_MUTATORS = vocabulary("sort reverse append push extend pop shift clear update")
_VARIABLES = (Kind.NAME, Kind.MEMBER)
_TEST_CODE = (Modifier.TEST, Modifier.SUITE, Modifier.TEST_ONLY)
_IDENTITIES = vocabulary("toBe toEqual toStrictEqual strictEqual deepStrictEqual")
# isNotNull, hasSize, containsExactly
_MATCHER = regex(r"(?:is|has|doesNot|starts|ends)[A-Z]|contains")
_RAISES = "expected error"
_FAILING = vocabulary("fail Fail unreachable XCTFail")
CONDITION, CAUGHT, LATE = "under a condition", "where its failure is caught", "in a callback that nothing waits for"


class TooLong(Exception):
    """The code takes more steps to follow than it is worth."""


class Leaving(NamedTuple):
    """How a block ends early. `how` is the kind of its last statement, or `break`, `continue` or `skip`."""

    how: str
    value: Expression = NULL


class Trace:
    """What has been seen of one test, or of a file's top level.

    `helpers` has the place of each function and object of its own. `caught` are the calls whose errors it handles.
    """

    def __init__(self, path: str, start: Trace | None = None) -> None:
        self.path = path
        self.line = 0
        self.fuel = FUEL
        self.guard = ""
        self.is_skipped = self.is_counted = False
        self.expectations: list[Expectation] = []
        self.steps: list[Expression] = []
        self.calls: list[Expression] = []
        self.caught: set[Expression] = set()
        self.helpers: dict[str, tuple[str, int]] = dict(start.helpers) if start else {}
        self.patches: list[Patch] = list(start.patches) if start else []
        self.stored: dict[Expression, Expression] = dict(start.stored) if start else {}
        self.undo: list[tuple[Namespace, str, Expression]] = []


class Evaluator:
    """`declares` is offered each call first, and says whether it took it for a test, a suite or a hook."""

    def __init__(self, data: DataFiles, declares: Callable[[Node, Namespace], bool]) -> None:
        self.trace = Trace("")
        self._data = data
        self._declares = declares
        self._entered: list[Node] = []
        self.place = ("", 0)
        self._is_raising = False
        self._at_yield: Callable[[Expression], object] | None = None
        """The block of the `with` whose context manager is being entered."""

    # Statements.

    def run(self, statements: Sequence[Node], space: Namespace) -> Leaving | None:
        for each in statements if space.module.testing.has_callbacks else ():
            if each.kind == Kind.DEFINITION:
                self._define(each, space)
        for place, each in enumerate(statements):
            self.place = space.module.path, each.line
            if space.module.path == self.trace.path and len(self._entered) <= 1:
                self.trace.line = each.line
            if each.kind == Kind.IF and _may_leave(each):
                return self._branch(each, statements[place + 1 :], space)
            if leaving := self._statement(each, space):
                return leaving
        return None

    def _statement(self, node: Node, space: Namespace) -> Leaving | None:
        kind, children = node.kind, node.children
        if kind in (Kind.RETURN, Kind.THROW):
            value = self.value(children[0], space, is_statement=True) if children else NULL
            return Leaving(kind, NULL if value == NOTHING else value)
        if kind == Kind.JUMP:
            return Leaving(node.text)
        if kind == Kind.BLOCK:
            return self.run(children, space)
        if kind == Kind.IF:
            return self._branch(node, (), space)
        if kind in (Kind.LOOP, Kind.WITH, Kind.TRY):
            return {Kind.LOOP: self._loop, Kind.WITH: self._with, Kind.TRY: self._try}[kind](node, space)
        if kind == Kind.CALL and last_name(node) in ("skip", "skipTest", "xfail") and _is_runners(node, space):
            self.trace.is_skipped = self.trace.is_skipped or not self.trace.guard
            return Leaving("skip")
        self._simple_statement(node, space)
        return Leaving(Kind.THROW) if _fails(node, space) else None

    def _simple_statement(self, node: Node, space: Namespace) -> None:
        kind, children = node.kind, node.children
        if kind == Kind.ASSERT:
            self._expect(of_condition(self._asserted(children[0], space)))
        elif kind == Kind.DEFINITION:
            self._define(node, space)
        elif kind == Kind.DELETE:
            for each in children:
                if each.kind in (Kind.MEMBER, Kind.INDEX):
                    owner, key = self.value(each.children[0], space), self._key(each, space)
                    left = library.changed_in_place(owner, "pop", [key]) or terms.call("without", owner, key)
                    self._assign(each.children[0], left, space)
        elif kind == Kind.SWITCH:
            self.value(children[0], space)
            for case in children[1:]:
                self.run(case.children[-1:], space)
        elif kind not in (Kind.IMPORT, Kind.OUTER):
            self._effect(node, space)

    def _effect(self, node: Node, space: Namespace) -> None:
        callee = node.children[0] if node.kind == Kind.CALL else ABSENT
        if callee.kind == Kind.MEMBER and callee.text in _MUTATORS and callee.children[0].kind in _VARIABLES:
            owner, given = self.value(callee.children[0], space), self.values(node.children[1:], space)
            if changed := library.changed_in_place(owner, callee.text, given):
                self._assign(callee.children[0], changed, space)
                return
        made = len(self.trace.expectations)
        value = self.value(node, space, is_statement=True)
        is_step = value.kind == Kind.CALL and node.kind not in (Kind.ASSIGN, Kind.DECLARE)
        if is_step and made == len(self.trace.expectations) and value.called not in _LOGGING | _FAILING:
            self.trace.steps.append(value)

    def _branch(self, node: Node, rest: Sequence[Node], space: Namespace) -> Leaving | None:
        """An `if`, and the statements after it where one of its branches may skip them."""
        condition = self.value(node.children[0], space)
        branches = [
            each.children if each.kind == Kind.BLOCK else [each] * (each is not ABSENT) for each in node.children[1:]
        ]
        then, otherwise = [*branches, ()][:2]
        known = terms.truth(condition)
        if any(_fails(each, space) for each in then) and known is None:
            self._expect(of_condition(condition, negated=True))
            return self.run([*otherwise, *rest], space)
        if known is not None:
            return self.run(then if known else otherwise, space) or self.run(rest, space)
        start, endings, values = dict(space.values), [], []
        for branch in (then, otherwise):
            space.values = dict(start)
            with self._guarded(CONDITION):
                endings.append(self.run(branch, space))
            values.append(space.values)
        going_on = [each for each, ending in zip(values, endings, strict=True) if not ending] or values
        space.values = {**going_on[-1], **going_on[0]}
        for key, other in going_on[-1].items():
            if space.values[key] != other:
                space.values[key] = _either(condition, space.values[key], other)
        if not all(endings):
            is_escape = any(each and each.how != Kind.THROW for each in endings)
            with self._guarded(CONDITION if is_escape else ""):
                last = self.run(rest, space)
            if not is_escape or not all(each.how == Kind.RETURN for each in endings if each):
                return last
            endings = [each or last for each in endings]
        first, second = (each.value if each else NULL for each in endings)
        return Leaving(Kind.RETURN, first if first == second else Expression(Kind.IF, "", condition, first, second))

    def _loop(self, node: Node, space: Namespace) -> Leaving | None:
        target, source, body = node.children[:3]
        if target.kind in (Kind.DECLARE, Kind.ASSIGN):
            return self._count(node, space)
        for row in self._rows(self.value(source, space)):
            inner = Namespace(space.module, space) if space.module.testing.has_callbacks else space
            is_indexed = target.kind == Kind.LIST and space.module.testing.must_use_variables
            self._assign(target, terms.listed([terms.name("index"), row]) if is_indexed else row, inner, declares=True)
            leaving = self.run(body.children, inner)
            if leaving and leaving.how not in ("continue", "break"):
                return leaving
            if self._is_raising or (leaving and leaving.how == "break"):
                break
        return None

    def _count(self, node: Node, space: Namespace) -> Leaving | None:
        """`for (let i = 0; i < n; i++)`, whose step ends its body."""
        start, condition, body = node.children[:3]
        inner = Namespace(space.module, space)
        self.value(start, inner)
        for _ in range(library.MOST_ROWS):
            known = terms.truth(bound := self.value(condition, inner))
            if known is None:
                self._assign(start.children[0], Expression(terms.ITEM, "", bound), inner)
            leaving = self.run(body.children, inner) if known is not False else None
            if not known or leaving:
                return leaving if leaving and leaving.how not in ("continue", "break") else None
        return None

    def _rows(self, table: Expression) -> Sequence[Expression]:
        rows = terms.items_of(table)
        rows = list(entries) if rows is None and (entries := terms.entries_of(table)) is not None else rows
        if rows is not None and len(rows) > library.MOST_ROWS:
            raise TooLong
        return [Expression(terms.ITEM, "", table)] if rows is None else rows

    def _with(self, node: Node, space: Namespace) -> Leaving | None:
        resource, *rest = node.children
        if not rest:
            return self.run(resource.children, space)
        opened = resource.children[-1] if resource.kind == Kind.ASSIGN else resource
        endings: list[Leaving | None] = []

        def bind(value: Expression) -> None:
            if opened is not resource:
                self._assign(resource.children[0], value, space)

        def body(value: Expression) -> Expression:
            bind(value)
            endings.append(self._with(Node(Kind.WITH, "", node.line, node.end_line, rest), space))
            return _thrown(endings[-1])

        outer, self._at_yield = self._at_yield, body
        value = self.value(opened, space)
        self._at_yield = outer
        if value.called == _RAISES:
            bind(self._raising(lambda: body(value), value.parts[1:]))
            return None
        if value.called == "nullcontext":
            body(next(iter(value.arguments), NULL))
        if not endings:
            catches = space.module.testing.catches_failures
            if value.kind == Kind.CALL and value.called not in _LOGGING:
                self.trace.steps.append(value)
            with self._guarded(CAUGHT if value.called == "suppress" and catches and catches(value) else ""):
                body(value)
        return endings[-1]

    def _raising(self, block: Callable[[], object], given: Sequence[Expression], negated: bool = False) -> Expression:
        """Expect an error of a block, and give that error."""
        place, line = self.place, self.trace.line
        is_of_assertion = not negated and (not given or any("AssertionError" in each.names for each in given))
        self._is_raising, was_raising = not negated, self._is_raising
        with self._guarded(CAUGHT if is_of_assertion else ""):
            actual = self._culprit(block)
        self._is_raising, self.place, self.trace.line = was_raising, place, line
        self.trace.steps = [each for each in self.trace.steps if each != actual]
        self.trace.caught.add(actual)
        self._expect(of_error(actual, given, negated))
        return Expression(terms.RAISED, "", actual)

    def _culprit(self, block: Callable[[], object]) -> Expression:
        """The call in a block that is meant to raise: the last, or the first of several to the same function."""
        start = len(self.trace.calls)
        result = block()
        if isinstance(result, Expression) and result.kind == Kind.THROW:
            return result
        calls = [each for each in self.trace.calls[start:] if each.called not in _LOGGING | _FAILING]
        if not calls:
            return result if isinstance(result, Expression) else NOTHING
        return next(
            each for each in calls if each.called == calls[-1].called and each not in list(calls[-1].inside)[1:]
        )

    def _try(self, node: Node, space: Namespace) -> Leaving | None:
        body, *catches, otherwise, final = node.children
        testing, endings = space.module.testing, []
        is_hiding = any(
            testing.catches_failures
            and testing.catches_failures(each.children[0])
            and not any(_fails(inner, space) for inner in each.children[-1].children)
            for each in catches
        )
        with self._guarded(CAUGHT if is_hiding else ""):
            actual = self._culprit(lambda: endings.append(self.run(body.children, space)))
        if any(not any(_fails(inner, space) for inner in each.children[-1].children) for each in catches):
            self.trace.caught.add(actual)
        leaving = endings[0] or self.run(otherwise.children, space)
        is_demanded = bool(catches) and (self.trace.is_counted or bool(leaving and leaving.how == Kind.THROW))
        for catch in catches:
            caught = self.value(catch.children[0], space)
            if any(_fails(each, space) for each in catch.children[-1].children):
                if not any(each.kind == Kind.THROW for each in catch.children[-1].children):
                    self._expect(of_error(actual, (), negated=True))
                continue
            returned = [each.children[0].text for each in catch.children[-1].children if each.kind == Kind.RETURN]
            is_demanded = is_demanded or bool(catch.text and catch.text in returned)
            if is_demanded:
                self.trace.steps = [each for each in self.trace.steps if each != actual]
                self._expect(of_error(actual, [caught] * (caught != NOTHING)))
            space.values[catch.text] = Expression(terms.RAISED, "", actual)
            flags = _lowered_flags(catch.children[-1], space)
            with self._guarded("" if is_demanded else CONDITION):
                handled = self.run(catch.children[-1].children, space)
            for flag in flags:
                if space.get(flag.text) == terms.TRUE:
                    self._assign(flag, Expression(terms.RAISED, "", actual), space)
            if leaving and handled and leaving.how == handled.how == Kind.RETURN and not is_demanded:
                leaving = Leaving(Kind.RETURN, _either(terms.name("error"), handled.value, leaving.value))
            leaving = handled if is_demanded else leaving
        return self.run(final.children, space) or leaving

    @contextlib.contextmanager
    def _guarded(self, guard: str) -> Iterator[None]:
        trace, outer = self.trace, self.trace.guard
        trace.guard = outer or guard
        yield
        trace.guard = outer

    def _expect(self, found: Iterable[Expectation]) -> None:
        trace = self.trace
        steps = frozenset(trace.steps)
        for each in found:
            trace.expectations.append(each._replace(steps=steps, guard=trace.guard, line=trace.line, place=self.place))

    # Names.

    def _define(self, node: Node, space: Namespace) -> None:
        definition = _definition_at(node, space)
        if definition and not is_support(space.module.path) and not definition.is_under(*_TEST_CODE):
            return
        space.values[node.text] = self.defined(definition, space) if definition else self._closure(node, space)

    def defined(self, definition: Definition, space: Namespace) -> Expression:
        """A function or a class as a value."""
        if definition.is_type:
            bases = [self.value(each, space) for each in definition.bases]
            return Blueprint(definition, space, [each for each in bases if isinstance(each, Blueprint)])
        slots = [Slot(each.name, (place,), each.value) for place, each in enumerate(definition.parameters)]
        for node in (definition.owner or space.module).body.children:
            is_same = (node.kind, node.text, node.end_line) == (Kind.DEFINITION, definition.name, definition.end_line)
            if is_same and node.children and isinstance(node.children[0], Pattern):
                slots = list(node.children[0].slots())
        if slots and slots[0].name == definition.receiver:
            slots = [each._replace(steps=_shifted(each.steps)) for each in slots[1:]]
        return Closure(definition.name, slots, definition.body, space, definition)

    def _closure(self, node: Node, space: Namespace) -> Expression:
        if len(node.children) < 2:
            return terms.name(node.text)
        listed, body = node.children[:2]
        slots = [Slot(each.text, (place,)) for place, each in enumerate(listed.children)]
        slots = list(listed.slots()) if isinstance(listed, Pattern) else slots
        return Closure(node.text, slots, body, space)

    def _assign(self, target: Node, value: Expression, space: Namespace, *, declares: bool = False) -> None:
        if target.kind == Kind.NAME:
            is_local = declares or not space.module.testing.has_callbacks
            holder = space if is_local else space.holder(target.text) or space
            if holder is not space and target.text in holder.values:
                self.trace.undo.append((holder, target.text, holder.values[target.text]))
            if not is_local and holder.missing and space.receiver:
                self.trace.stored[part_of(space.receiver, literal(target.text))] = value
            holder.values[target.text] = value
            if value.kind in (Kind.CALL, Kind.LAMBDA):
                self.trace.helpers.setdefault(target.text, self.place)
        elif isinstance(target, Pattern):
            self.bind(list(target.slots()), value, {}, space)
        elif target.kind == Kind.LIST:
            if not space.module.testing.has_callbacks and all(each.kind != Kind.SPREAD for each in target.children):
                self._expect(
                    [Expectation(Claim.EQUAL, terms.length_of(value), literal(len(target.children)), is_implied=True)]
                )
            for place, each in enumerate(target.children):
                self._assign(each, part_of(value, literal(place)), space, declares=declares)
        elif target.kind in (Kind.MEMBER, Kind.INDEX):
            owner, key = self.value(target.children[0], space), self._key(target, space)
            if (entries := terms.entries_of(owner)) is not None and target.children[0].kind == Kind.NAME:
                self._assign(target.children[0], terms.mapping({**entries, key: value}), space)
                return
            self.trace.stored[part_of(owner, key)] = value
            if not isinstance(owner, Specimen | Blueprint) and not owner.is_literal:
                self.trace.steps.append(Expression(Kind.ASSIGN, "", part_of(owner, key), self.settled(value)))
                self._patch([Patch("", key) if owner.text == "modules" else Patch(key.text, owner)])

    def _key(self, link: Node, space: Namespace) -> Expression:
        return literal(link.text) if link.kind == Kind.MEMBER else self.value(link.children[1], space)

    def _patch(self, found: Iterable[Patch]) -> None:
        self.trace.patches += [each._replace(place=self.place) for each in found]

    def bind(self, slots: Sequence[Slot], given: Expression, named: dict[str, Expression], space: Namespace) -> None:
        """Give each name of a pattern its part of a value. `named` are the arguments that were passed by name."""
        taken = {slot.steps[-1] for slot in slots} | {slot.name for slot in slots}
        for slot in slots:
            owner = given
            for step in slot.steps[:-1]:
                owner = part_of(owner, literal(step))
            items, entries, key = terms.items_of(owner), terms.entries_of(owner), literal(slot.steps[-1])
            if slot.rest == "*" and items is not None:
                value = terms.listed(items[int(slot.steps[-1]) :])
            elif slot.rest:
                left = entries or {literal(each): value for each, value in named.items()}
                value = terms.mapping({key: value for key, value in left.items() if key.text not in taken})
                value = value if entries is not None or items is not None else terms.call("without", owner)
            else:
                value = named.get(slot.name) or self.member(owner, key)
                is_known = items is not None or entries is not None or owner.kind == Kind.INDEX
                if is_known and value.parts[:1] == (owner,) and slot.default is not ABSENT:
                    value = self.value(slot.default, space)
                elif items is not None and value.parts[:1] == (owner,):
                    value = NULL
            space.values[slot.name] = value

    def member(self, owner: Expression, key: Expression) -> Expression:
        found = part_of(owner, key)
        if found in self.trace.stored and not isinstance(owner, Imported):
            return self.trace.stored[found]
        if isinstance(owner, Imported) and key.kind == Kind.STRING:
            own = owner.space.get(key.text) if owner.space else None
            return own or Expression(Kind.NAME, key.text, home=owner.home)
        classes = (
            owner.classes if isinstance(owner, Specimen) else owner.lineage() if isinstance(owner, Blueprint) else ()
        )
        for each in classes:
            if stored := self.trace.stored.get(part_of(each, key)):
                return stored
            for member in reversed(each.space.module.members(each.definition)):
                if member.name == key.text:
                    value = self.defined(member, each.space)
                    value = value.bound_to(owner) if isinstance(value, Closure) else value
                    return self.apply(value, ()) if Modifier.PROPERTY in member.modifiers else value
            for field in each.definition.fields:
                if field.name == key.text and field.value is not ABSENT and field.value not in self._entered:
                    self._entered.append(field.value)
                    try:
                        value = self.value(field.value, self.inside(each, owner))
                    finally:
                        self._entered.pop()
                    return value.arguments[0] if value.called == "staticmethod" and value.arguments else value
        return found

    def inside(self, blueprint: Blueprint, receiver: Expression) -> Namespace:
        """Where a class's own fields and methods are known by their bare names."""
        space = Namespace(blueprint.space.module, blueprint.space, receiver)
        space.values["Self"] = blueprint
        space.missing = lambda name: self._own(receiver, name)
        return space

    def _own(self, receiver: Expression, name: str) -> Expression | None:
        found = self.member(receiver, literal(name))
        return None if found.parts[:1] == (receiver,) and found.kind in (Kind.MEMBER, terms.LENGTH) else found

    # Expressions.

    def value(self, node: Node, space: Namespace, *, is_statement: bool = False) -> Expression:
        self.trace.fuel -= 1
        if self.trace.fuel < 0:
            raise TooLong
        kind = node.kind
        if kind == Kind.NAME:
            return space.get(node.text) or terms.name(node.text)
        if kind == Kind.NUMBER and (number := terms.figure(node)) is not None:
            return literal(number)
        children = node.children
        if kind == Kind.CALL:
            return self._call(node, space, is_statement)
        if (
            is_statement
            and kind in space.module.testing.assertions.kinds
            and (found := assertion_of(node, space.module))
        ):
            return self._assertion(found, space, is_statement)
        if kind in (Kind.MEMBER, Kind.INDEX) and len(children) >= 1 + (kind == Kind.INDEX):
            return library.status_code(node) or self.member(self.value(children[0], space), self._key(node, space))
        if kind in (Kind.AWAIT, Kind.YIELD) and children:
            value = self.value(children[0], space, is_statement=is_statement)
            if kind == Kind.YIELD:
                space.values.setdefault("yield", value)
                block, self._at_yield = self._at_yield, None
                if block:
                    block(value)
            return value
        return self._compound(node, space)

    def _compound(self, node: Node, space: Namespace) -> Expression:
        kind, children = node.kind, node.children
        if kind in (Kind.ASSIGN, Kind.DECLARE):
            return self._assignment(node, space)
        if kind in (Kind.LAMBDA, Kind.DEFINITION):
            return self._closure(node, space)
        if kind == Kind.COMPREHENSION:
            return self._comprehension(children, Namespace(space.module, space))
        if kind == Kind.BLOCK:
            leaving = self.run(children, space)
            return leaving.value if leaving else NULL
        if kind == Kind.IF and (known := terms.truth(self.value(children[0], space))) is not None:
            return self.value(children[1 if known else -1], space)
        if kind == Kind.IF or (kind == Kind.BINARY and node.text in ("and", "or") and children):
            first = self.value(children[0], space)
            known = terms.truth(first)
            if known == (node.text == "or") and kind == Kind.BINARY:
                return first
            with self._guarded(CONDITION if known is None else ""):
                return _built(node, [first, *self.values(children[1:], space)])
        if kind == Kind.OTHER and node.text == "Slice":
            bounds = [NOTHING] * (not children or children[0].column != node.column) + self.values(children, space)
            return Expression(terms.SLICE, "", *[*bounds, NOTHING, NOTHING][:3])
        return _built(node, self.values(children, space))

    def _asserted(self, node: Node, space: Namespace) -> Expression:
        """A condition is left open even if its values look known, since the project's code may have changed them."""
        if node.kind == Kind.COMPARE or (node.kind, node.text) in ((Kind.UNARY, "not"), (Kind.BINARY, "and")):
            return Expression(node.kind, node.text, *[self._asserted(each, space) for each in node.children])
        return self.value(node, space)

    def values(self, nodes: Iterable[Node], space: Namespace) -> list[Expression]:
        """With what is spread among them laid out."""
        found: list[Expression] = []
        for node in nodes:
            value = self.value(node, space)
            spread = value.parts[0] if value.kind == Kind.SPREAD and value.parts else NOTHING
            found += spread.parts if spread.kind in (Kind.LIST, Kind.MAP) else [value]
        return found

    def _assignment(self, node: Node, space: Namespace) -> Expression:
        value = self.value(node.children[-1], space)
        if node.text not in ("", "="):
            value = terms.operation(Kind.BINARY, node.text[:-1], [self.value(node.children[0], space), value])
        if node.kind == Kind.DECLARE and value == NOTHING:
            value = terms.name(node.children[0].text)
        is_import = node.kind == Kind.DECLARE and any(each.line == node.line for each in space.module.imports)
        for target in () if is_import else node.children[: 1 if node.kind == Kind.DECLARE else -1]:
            self._assign(target, value, space, declares=node.kind == Kind.DECLARE)
        return value

    def _comprehension(self, parts: Sequence[Node], space: Namespace) -> Expression:
        loop, *rest = parts
        if not rest:
            return terms.listed([self.value(loop, space)])
        table = self.value(loop.children[1], space)
        found: list[Expression] = []
        for row in self._rows(table):
            self._assign(loop.children[0], row, space, declares=True)
            filters = [each for each in self.values(loop.children[2].children, space) if not terms.truth(each)]
            if not any(terms.truth(each) is False for each in filters):
                inner = self._comprehension(rest, space)
                made = inner.parts if inner.kind == Kind.LIST else [Expression(Kind.SPREAD, "*", inner)]
                found += [_filtered(each, filters) for each in made]
        return _gathered(table, found)

    def _call(self, node: Node, space: Namespace, is_statement: bool) -> Expression:
        if self._declares(node, space):
            return NULL
        written = node.children[0]
        if written.kind == Kind.MEMBER and written.text in _COUNTERS and written.children[0].text in ("expect", "t"):
            self.trace.is_counted = True
            return NULL
        if links := _chained_matchers(node):
            return [self._call(each, space, is_statement) for each in links][-1]
        found = assertion_of(node, space.module)
        if found and not (isinstance(self._helper(written, space), Closure) or _is_sham(written, space)):
            return self._assertion(found, space, is_statement)
        if written.text == "super" and written.kind == Kind.NAME and isinstance(space.receiver, Specimen):
            return Specimen(space.receiver.classes[1:], *space.receiver.parts)
        is_swallowing = written.text == "catch" and not any(
            each.kind == Kind.THROW or each.text in ("done", "fail", "reject") for each in node.children[-1].walk()
        )
        with self._guarded(CAUGHT if is_swallowing else ""):
            callee = self.value(written, space)
        with self._guarded(CAUGHT if written.text == "allSettled" else ""):
            arguments = self.values(node.children[1:], space)
        given = [
            Expression(Kind.KEYWORD, each.parts[0].text, each.parts[1]) if each.kind == Kind.PAIR else each
            for each in arguments
        ]
        if node.text == "record":
            return self._record(callee, given)
        return self._data.read(space.module.path, callee, given, self.trace.calls) or self.apply(callee, given)

    def _helper(self, callee: Node, space: Namespace) -> Expression | None:
        """What a callee stands for, if telling takes no call."""
        if callee.kind == Kind.NAME:
            return None if callee.text in _CHECKS_FIRST else space.get(callee.text)
        is_plain = callee.kind == Kind.MEMBER and callee.children[0].kind == Kind.NAME
        return self.value(callee, space) if is_plain else None

    def _record(self, callee: Expression, given: Sequence[Expression]) -> Expression:
        """A struct's literal. The names of fields that are given by position are not known."""
        named = terms.keywords_of(given)
        if len(named) == len(given):
            return terms.mapping({literal(key): value for key, value in named.items()})
        return terms.listed(given) if callee.kind == Kind.OTHER else Expression(Kind.CALL, "", callee, *given)

    def apply(self, callee: Expression, given: Sequence[Expression]) -> Expression:
        """The value of a call."""
        if isinstance(callee, Closure) and callee.body not in self._entered and len(self._entered) < _DEEPEST:
            return self._enter(callee, given)
        if isinstance(callee, Blueprint):
            return self._construct(callee, given)
        if callee.text == "extend" and callee.parts[:1] == (terms.name("expect"),) and given:
            matchers = terms.entries_of(given[0]) or {}
            self.trace.stored |= {terms.call("matcher", key): value for key, value in matchers.items()}
        if callee.kind == Kind.MEMBER:
            self._expect(_of_method(callee.parts[0], callee.text, given))
        if callee.called == "partial" and callee.arguments:
            return self.apply(callee.parts[1], [*callee.parts[2:], *given])
        if callee.kind == terms.LENGTH and not given:
            return callee
        is_given_a_function = bool(given) and (isinstance(given[0], Closure) or bool(given[0].home))
        if callee.kind == Kind.MEMBER and callee.text in _ITERATORS and is_given_a_function:
            return self._iterate(callee.text, callee.parts[0], given[0])
        if callee.kind == Kind.MEMBER and callee.text in ("then", "catch") and given:
            outcome = callee.parts[0] if callee.text == "then" else Expression(terms.RAISED, "", callee.parts[0])
            with self._guarded("" if callee.text == "then" or self.trace.is_counted else CONDITION):
                return self.apply(given[0], [outcome])
        if known := library.computed(callee, given):
            if callee.text == "zip" and terms.keywords_of(given).get("strict") == terms.TRUE:
                size = terms.length_of(known)
                self._expect(Expectation(Claim.EQUAL, terms.length_of(each), size, is_implied=True) for each in given)
            return known
        if callee.kind == Kind.MEMBER and callee.text in ("sort", "toSorted"):
            return terms.call("sorted", callee.parts[0])
        with self._guarded(LATE if callee.text in _LATER and not self.trace.is_counted else ""):
            placed = [self.settled(each) for each in given if each.kind != Kind.KEYWORD]
        named = sorted((each for each in given if each.kind == Kind.KEYWORD), key=lambda each: each.text)
        made = Expression(Kind.CALL, "", callee, *placed, *map(self.settled, named))
        self.trace.calls.append(made)
        self._patch(patches_of(made))
        return made

    def _enter(self, closure: Closure, given: Sequence[Expression]) -> Expression:
        definition, receiver = closure.definition, closure.receiver
        space = Namespace(closure.space.module, closure.space, receiver)
        if receiver and definition:
            space.values[definition.receiver] = receiver
            if space.module.testing.has_callbacks:
                space.missing = lambda name: None if closure.space.get(name) else self._own(receiver, name)
        placed = terms.listed(each for each in given if each.kind != Kind.KEYWORD)
        self.bind(closure.slots, placed, terms.keywords_of(given), space)
        self.trace.helpers.setdefault(closure.text, (space.module.path, closure.body.line))
        place = self.place
        self._entered.append(closure.body)
        try:
            leaving = self.run(closure.body.children, space)
        finally:
            self._entered.pop()
        self.place = place
        return space.values.get("yield") or (leaving.value if leaving else NULL)

    def _construct(self, blueprint: Blueprint, given: Sequence[Expression]) -> Expression:
        made = Specimen(blueprint.lineage(), blueprint, *map(self.settled, given))
        self.trace.helpers.setdefault(blueprint.text, (blueprint.space.module.path, blueprint.definition.line))
        for each in made.classes:
            for member in each.space.module.members(each.definition):
                if Modifier.CONSTRUCTOR in member.modifiers:
                    self.apply(self.member(made, literal(member.name)), given)
                    return made
        placed = [each for each in given if each.kind != Kind.KEYWORD]
        fields = dict(zip((each.name for each in blueprint.definition.fields), placed, strict=False))
        for key, value in (fields | terms.keywords_of(given)).items():
            self.trace.stored[part_of(made, literal(key))] = value
        return made

    def _iterate(self, method: str, table: Expression, function: Expression) -> Expression:
        found: list[Expression] = []
        for place, row in enumerate(self._rows(table)):
            index = literal(place) if row.kind != terms.ITEM else terms.name("index")
            result = self.apply(function, [row, index] if isinstance(function, Closure) else [row])
            if method != "filter":
                found += result.parts if method == "flatMap" and result.kind == Kind.LIST else [result]
            elif terms.truth(result) is not False:
                found.append(_filtered(row, [result] * (not terms.truth(result))))
            if self._is_raising and method == "forEach":
                break
        whole = _gathered(table, found)
        return terms.call("all" if method == "every" else "any", whole) if method in ("every", "some") else whole

    def settled(self, value: Expression) -> Expression:
        """A value as code that is not followed receives it. Such code is taken to call the functions that it gets."""
        if isinstance(value, Closure) and not value.definition and value.body not in self._entered:
            start = len(self.trace.steps)
            result = self.apply(value, [terms.name(f"argument {place}") for place in range(len(value.slots))])
            return Expression(Kind.LAMBDA, "", *self.trace.steps[start:], result)
        if value.kind == Kind.KEYWORD:
            return Expression(Kind.KEYWORD, value.text, self.settled(value.parts[0]))
        return value

    def _assertion(self, found: Assertion, space: Namespace, is_statement: bool) -> Expression:
        """Note what it demands, and give the value that it is about."""
        if as_meant := space.module.testing.as_meant:
            found = as_meant(found, is_statement, space.module)
        operands = [self._asserted(each, space) for each in found.operands]
        if found.claim == Claim.RAISES and operands and not RETURNED_ERROR.fullmatch(found.name):
            if run := next((each for each in operands if isinstance(each, Closure)), None):
                given = [each for each in operands if each is not run]
                given, passed = (given[:1], given[1:]) if operands[1:2] == [run] else (given, [])
                return self._raising(lambda: self.apply(run, passed), given, found.negated)
            if not space.module.testing.has_callbacks:
                count = 2 if "Regex" in found.name or "Message" in found.name else 1
                if all(each.kind == Kind.KEYWORD for each in operands[count:]):
                    return terms.call(_RAISES, *operands)
                return self._raising(lambda: self.apply(operands[count], operands[count + 1 :]), operands[:count])
            self._expect(of_error(operands[0], operands[1:], found.negated))
            return Expression(terms.RAISED, "", operands[0])
        with self._guarded("" if found.name == "assertAll" else LATE):
            operands = [self.settled(each) for each in operands]
        if matcher := self.trace.stored.get(terms.call("matcher", literal(found.name))):
            self._expect(of_condition(part_of(self.apply(matcher, operands), literal("pass")), found.negated))
            return NULL
        surplus = [self.value(each, space) for each in found.surplus if each.kind not in (Kind.TEMPLATE, Kind.LAMBDA)]
        if found.name not in _FAILING and found.name != "assertAll":
            self._expect(of_assertion(_with_absence(found, space), operands, surplus))
        return operands[0] if operands else NULL


def _of_method(owner: Expression, method: str, given: Sequence[Expression]) -> list[Expectation]:
    """What a method demands that is no assertion, and fails all the same."""
    if method == "match" and owner.kind == terms.RAISED:
        return [each for each in of_error(owner.parts[0], given) if each.claim != Claim.RAISES]
    if method in ("unwrap_err", "expect_err"):
        return [asked(owner, "is_ok", negated=True)._replace(is_implied=True)]
    return []


def _chained_matchers(node: Node) -> list[Node]:
    """`assertThat(x).hasSize(2).contains(a)` as one assertion for each matcher. Nothing for any other call."""
    links, root = [], node
    while root.kind == Kind.CALL and (callee := root.children[0]).kind == Kind.MEMBER and _MATCHER.match(callee.text):
        links.append(root)
        root = callee.children[0]
    if len(links) < 2 or root.kind != Kind.CALL or last_name(root) != "assertThat":
        return []
    lines = node.line, node.end_line
    return [
        Node(Kind.CALL, "", *lines, [Node(Kind.MEMBER, last_name(each), *lines, [root]), *each.children[1:]])
        for each in reversed(links)
    ]


def _lowered_flags(block: Node, space: Namespace) -> list[Node]:
    """The variables that are false and that a block sets. One that a `catch` raises stands for the error."""
    targets = (each.children[0] for each in block.children if each.kind == Kind.ASSIGN)
    return [each for each in targets if each.kind == Kind.NAME and space.get(each.text) == terms.FALSE]


def _with_absence(found: Assertion, space: Namespace) -> Assertion:
    """`toBe(undefined)` as `toBeUndefined()`, since the tree has one kind of node for that and for `null`."""
    last = next((each for each in reversed(found.node.children) if each.kind == Kind.NULL), None)
    if found.name not in _IDENTITIES or not last:
        return found
    is_undefined = space.module.lines[last.line - 1].encode().startswith(b"undefined", last.column)
    return found._replace(name="toBeUndefined" if is_undefined else "toBeNull")


def _built(node: Node, parts: Sequence[Expression]) -> Expression:
    """An expression of a kind that binds no name and calls nothing."""
    kind, text = node.kind, node.text
    if kind == Kind.LIST:
        return terms.unordered(parts) if text == "set" else terms.listed(parts)
    if kind == Kind.MAP and all(each.kind == Kind.PAIR for each in parts):
        return terms.mapping({each.parts[0]: each.parts[1] for each in parts})
    if kind == Kind.TEMPLATE:
        return terms.joined(parts)
    if kind in (Kind.BINARY, Kind.COMPARE) and parts:
        return terms.operation(kind, text, parts)
    if kind == Kind.UNARY and parts:
        number = terms.figure(parts[0])
        if text == "not":
            return terms.negation(parts[0])
        if text in ("&", "*", "try", "?"):
            return parts[0]
        if text == "-" and number is not None:
            return literal(-number)
    return Expression(kind, text, *parts)


def _filtered(value: Expression, filters: Sequence[Expression]) -> Expression:
    """An item that is in its list only if these conditions hold."""
    return Expression(Kind.SPREAD, "*", terms.call("filter", value, *filters)) if filters else value


def _either(condition: Expression, then: Expression, otherwise: Expression) -> Expression:
    """A variable after an `if` that set it."""
    count = len(otherwise.parts)
    if then.kind == otherwise.kind == Kind.LIST and then.parts[:count] == otherwise.parts:
        return terms.listed([*otherwise.parts, *[_filtered(each, [condition]) for each in then.parts[count:]]])
    return Expression(Kind.IF, "", condition, then, otherwise)


def _gathered(table: Expression, found: Sequence[Expression]) -> Expression:
    """What a comprehension or a `map` over a table makes."""
    if terms.items_of(table) is None and terms.entries_of(table) is None:
        return (
            table
            if list(found) == [Expression(terms.ITEM, "", table)]
            else Expression(Kind.COMPREHENSION, "", table, *found)
        )
    if found and all(each.kind == Kind.PAIR for each in found):
        return terms.mapping({each.parts[0]: each.parts[1] for each in found})
    return terms.listed(found)


def _thrown(leaving: Leaving | None) -> Expression:
    """The error that a block raises by itself, whatever it calls."""
    return Expression(Kind.THROW, "", leaving.value) if leaving and leaving.how == Kind.THROW else NOTHING


def _shifted(steps: tuple[Any, ...]) -> tuple[Any, ...]:
    return (steps[0] - 1, *steps[1:]) if isinstance(steps[0], int) else steps


def _definition_at(node: Node, space: Namespace) -> Definition | None:
    found = (each for each in space.module.definitions if each.name == node.text and each.end_line == node.end_line)
    return next(found, None)


def _may_leave(branch: Node) -> bool:
    return any(
        each.kind in (Kind.RETURN, Kind.JUMP) or (each.kind == Kind.CALL and last_name(each) in ("skip", "xfail"))
        for each in branch.walk({Kind.LAMBDA, Kind.DEFINITION})
    )


def _is_sham(callee: Node, space: Namespace) -> bool:
    """Whether a chain starts at an `expect` of the tests' own that has no way to fail."""
    own = space.get("expect") if names(callee)[0] == "expect" else None
    return isinstance(own, Closure) and not any(
        each.kind == Kind.THROW or "expect" in each.text.lower() or "assert" in each.text for each in own.body.walk()
    )


def _is_runners(call: Node, space: Namespace) -> bool:
    """Whether a call of `skip` is to the runner, and not to the project."""
    return is_skip(call, space.module) and names(call)[0] in ("pytest", "self", "this", "t", "ctx", "context", "skip")


def _fails(statement: Node, space: Namespace) -> bool:
    """Whether a statement fails the test outright."""
    if statement.kind == Kind.ASSERT:
        return statement.children[0].text == "false"
    return statement.kind == Kind.THROW or space.module.testing.assertions.fails(statement, space.module)
