"""Where a value comes from, followed through locals, fields of records, constants and the project's own helpers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Final

from denominator.source.flow.calls import Role, is_blank, is_construction, is_holder, role_of, state_set_by
from denominator.source.flow.functions import Assignment, Function, top_level
from denominator.source.flow.liveness import live_nodes
from denominator.source.module import Modifier
from denominator.source.syntax import ABSENT, ELEMENT, LITERALS, Kind, Node, last_name, names
from denominator.source.words import vocabulary

if TYPE_CHECKING:
    from denominator.source.symbols import Symbols

ADDING_METHODS: Final = vocabulary("add Add addAll append extend insert push put set setdefault unshift update")

_COLLECTIONS = frozenset({Kind.LIST, Kind.MAP})
_CHOICES = {Kind.IF: 0, Kind.SWITCH: 0, Kind.LOOP: 1}
_NO_VALUE = frozenset({Kind.ABSENT, Kind.RETURN, Kind.THROW, Kind.JUMP, Kind.IMPORT})
_HARMLESS = frozenset({Role.BUILD, Role.LOG, Role.REPLY, Role.NOTICE, Role.STATE, Role.VIEW, Role.CHANCE})
_MOST_STEPS = 4000
_MOST_HOPS = 12


class Origin:
    """The places that a value can come from."""

    PARAMETER: Final = "parameter"
    STATE: Final = "state"  # a field, the environment, I/O, or a call that cannot be followed
    LITERAL: Final = "literal"
    CHANCE: Final = "chance"
    CLOCK: Final = "clock"


class Value:
    """What a value is made of, and what chooses between its alternatives.

    `literals` are the outermost literal expressions in it, and `chances` the calls that draw at random. `names` are
    the variables, constants and helpers that it passes through, or that could not be followed. A member of a
    type from elsewhere is named with its type: `Trip.samples`.
    """

    def __init__(self) -> None:
        self.origins: set[str] = set()
        self.literals: list[Node] = []
        self.chances: list[Node] = []
        self.names: list[str] = []

    @property
    def is_made_up(self) -> bool:
        """Whether nothing from outside goes into it: no argument, no state and no I/O."""
        return self.origins.isdisjoint((Origin.PARAMETER, Origin.STATE))


def origins_of(node: Node, function: Function, symbols: Symbols | None = None) -> Value:
    """Trace an expression of `function`. With `symbols`, helpers in other files are followed too."""
    tracer = _OriginTracer(symbols)
    tracer.trace(node, function)
    return tracer.value


def results_of(function: Function) -> list[Node]:
    """The values that a function may return or yield."""
    ends = (each for each in live_nodes(function.body) if each.kind in (Kind.RETURN, Kind.YIELD))
    return [each.children[0] for each in ends if each.children and each.children[0] is not ABSENT]


def resolved(node: Node, function: Function) -> tuple[Node, Function]:
    """The expression that a name or a record's field stands for, if it is given once and never changed."""
    for _ in range(_MOST_HOPS):
        if node.kind == Kind.AWAIT:
            node = node.children[0]
        elif node.kind == Kind.NAME and (home := function.declaring(node.text)) and node.text not in home.parameters:
            given = _givens(node.text, home)
            if len(given) != 1 or not given[0].is_whole:
                break
            node, function = given[0].value, given[0].function
        elif node.kind == Kind.MEMBER and node.children[0].kind in (Kind.NAME, Kind.MAP):
            record, home = (
                resolved(node.children[0], function) if node.children[0].text != node.text else (node, function)
            )
            if (field := dict(fields_of(record)).get(node.text)) is None:
                break
            node, function = field, home
        else:
            break
    return node, function


def fields_of(record: Node) -> Iterator[tuple[str, Node]]:
    """The keys and named arguments of a map or a call, each with its value."""
    for each in record.children if record.kind in (Kind.MAP, Kind.CALL) else ():
        if each.kind in (Kind.PAIR, Kind.KEYWORD):
            yield each.text or each.children[0].text, each.children[-1]


class _OriginTracer:
    def __init__(self, symbols: Symbols | None) -> None:
        self.value = Value()
        self._symbols = symbols
        self._pending: list[tuple[Node, Function, bool]] = []
        self._seen: set[object] = set()
        self._callers: dict[Function, list[tuple[Node, Function]]] = {}
        self._reading_arguments: set[Function] = set()

    def trace(self, node: Node, function: Function) -> None:
        self._follow([node], function)
        for _ in range(_MOST_STEPS):
            if not self._pending:
                return
            self._step(*self._pending.pop())
        self.value.origins.add(Origin.STATE)

    def _follow(self, nodes: Sequence[Node], function: Function, in_literal: bool = False) -> None:
        for node in reversed(nodes):
            if node.kind not in _NO_VALUE and node not in self._seen:
                self._seen.add(node)
                self._pending.append((node, function, in_literal))

    def _step(self, node: Node, function: Function, in_literal: bool) -> None:
        kind = node.kind
        if kind in LITERALS or kind in _COLLECTIONS or kind == Kind.TEMPLATE:
            self._literal(node, node.children, function, in_literal)
        elif kind == Kind.NAME:
            self._name(node, function)
        elif kind == Kind.MEMBER:
            self._member(node, function, in_literal)
        elif kind == Kind.CALL:
            self._call(node, function, in_literal)
        elif kind in (Kind.LAMBDA, Kind.DEFINITION, Kind.CATCH, Kind.YIELD, Kind.TRY) or node.text == "<-":
            self.value.origins.add(Origin.STATE)
        elif kind in (Kind.BLOCK, Kind.ASSIGN, Kind.DECLARE, Kind.CASE, Kind.WITH):
            self._follow(node.children[-1:], function, in_literal)
        elif kind == Kind.PAIR and node.children[0].kind in LITERALS:
            self._follow(node.children[1:], function, in_literal)
        else:
            self._follow(node.children[kind == Kind.LOOP :], function, in_literal)

    def _literal(self, node: Node, parts: Sequence[Node], function: Function, in_literal: bool) -> None:
        self.value.origins.add(Origin.LITERAL)
        if not in_literal:
            self.value.literals.append(node)
        self._follow(parts, function, True)

    def _name(self, node: Node, function: Function) -> None:
        name, home = node.text, function.declaring(node.text)
        if (name, home) in self._seen:
            return
        self._seen.add((name, home))
        if home and name in home.parameters:
            self._parameter(home)
        self.value.names.append(name)
        if home is None or (name not in home.parameters and name not in home.assignments):
            # A type, an enum's member or a constant from elsewhere is as fixed as a literal.
            if name and (not name.lstrip("_")[:1].isupper() or _may_be_property(node, function)):
                self.value.origins.add(Origin.STATE)
            return
        given = _givens(name, home)
        if not home.callable and name not in home.parameters and not _is_constant(name, given, home):
            self.value.origins.add(Origin.STATE)
        for each in given:
            self._given(each, is_alone=len(given) == 1)

    def _given(self, given: Assignment, is_alone: bool) -> None:
        if given.value is ABSENT and given.statement.kind != Kind.DECLARE:
            self.value.origins.add(Origin.STATE)
        self._follow([given.value], given.function)
        if not is_alone:
            self._choices(given.statement, given.function)

    def _choices(self, statement: Node, function: Function) -> None:
        """What decides whether a statement runs goes into the value that it gives."""
        for holder in function.ancestors(statement):
            if holder.kind in _CHOICES:
                self._follow([holder.children[_CHOICES[holder.kind]]], function, True)
            elif holder.kind == Kind.CASE:
                self._follow(holder.children[1:2], function, True)
            elif holder.kind == Kind.CATCH:
                self.value.origins.add(Origin.STATE)
        if function.holder.kind == Kind.CALL and function.parent and function.parameters:
            self._parameter(function)

    def _parameter(self, function: Function) -> None:
        call, parent = function.holder, function.parent
        if function in self._callers:
            self._reading_arguments.add(function)
            for caller, home in self._callers[function]:
                self._follow(caller.children[1:], home, True)
        elif parent and call.kind == Kind.CALL and not function.route and role_of(call, parent) == Role.BUILD:
            # `orders.map(order => …)` hands its lambda the items of its other operands.
            self._follow([each for each in _operands(call, parent) if each.kind != Kind.LAMBDA], parent)
        else:
            self.value.origins.add(Origin.PARAMETER)

    def _member(self, node: Node, function: Function, in_literal: bool) -> None:
        owner = node.children[0]
        if function.is_own_object(owner):
            self._field(node.text, function)
            return
        field, home = resolved(node, function)
        if field is not node:
            self.value.names.append(owner.text)
            self._follow([field], home, in_literal)
            return
        is_foreign = owner.kind == Kind.NAME and not function.declaring(owner.text)
        if is_foreign and owner.text[:1].isupper():
            self.value.names.append(f"{owner.text}.{node.text}")
        if not (node.text[:1].isupper() and is_foreign):
            self._follow([owner], function, in_literal)
        elif function.above(node).kind == Kind.MEMBER and _may_be_property(node, function):
            self.value.origins.add(Origin.STATE)

    def _field(self, name: str, function: Function) -> None:
        self.value.names.append(name)
        kind = next((each for each in function.outwards() if each.parent and not each.callable), None)
        given = _givens(name, kind) if kind else []
        if kind and _is_constant(name, given, kind):
            self._follow([given[0].value], given[0].function)
        else:
            self.value.origins.add(Origin.STATE)

    def _call(self, call: Node, function: Function, in_literal: bool) -> None:
        helper = None if call.text == ELEMENT else function.helper(call.children[0])
        role = role_of(call, function)
        if helper is None and role in (Role.READ, Role.WORK):
            helper = self._imported(call, function)
        if helper and helper.callable and helper not in function.outwards() and _is_plain_function(helper):
            self._enter(helper, call, function)
        elif role == Role.BUILD and (is_construction(call, function) or call.text == ELEMENT):
            self._literal(call, call.children[1:], function, in_literal)
        elif role in (Role.BUILD, Role.CHANCE, Role.DEFER) or _looks_into_literal(call, function):
            if role == Role.CHANCE:
                self.value.origins.add(Origin.CHANCE)
                self.value.chances.append(call)
            self._computed(call, function, in_literal or role == Role.CHANCE, role)
        elif role == Role.CLOCK:
            self.value.origins.add(Origin.CLOCK)
        else:
            self.value.origins.add(Origin.STATE)
            self.value.names.append(last_name(call))

    def _computed(self, call: Node, function: Function, in_literal: bool, role: str) -> None:
        for operand in call.children[1:] if role in (Role.CHANCE, Role.DEFER) else _operands(call, function):
            if operand.kind == Kind.LAMBDA and (inner := function.inner.get(operand)):
                if last_name(call) == "Promise":
                    self._resolutions(inner)
                else:
                    self._follow(results_of(inner), inner, in_literal)
            else:
                self._follow([operand], function, in_literal)

    def _resolutions(self, executor: Function) -> None:
        """What `new Promise(resolve => …)` hands to `resolve`."""
        for each in executor.walk():
            for call in each.nodes:
                if call.kind == Kind.CALL and names(call) == executor.parameters[:1]:
                    self._follow(call.children[1:], each)
                elif call.kind == Kind.CALL and role_of(call, each) in (Role.READ, Role.WORK):
                    self.value.origins.add(Origin.STATE)

    def _enter(self, helper: Function, call: Node, caller: Function) -> None:
        self.value.names.append(helper.name)
        self._callers.setdefault(helper, []).append((call, caller))
        if helper in self._reading_arguments:
            self._follow(call.children[1:], caller, True)
        results = results_of(helper)
        self._follow(results, helper)
        for each in results if len(results) > 1 else ():
            self._choices(each, helper)

    def _imported(self, call: Node, function: Function) -> Function | None:
        chain = names(call)
        if self._symbols is None or function.declaring(chain[0]):
            return None
        found = self._symbols.lookup(function.module, chain)
        return top_level(found.module).defined(found.definition) if found else None


def _may_be_property(name: Node, function: Function) -> bool:
    """An inherited `Total` or `User.Identity.Name`, as against the type in `Result.Ok(…)`."""
    if not function.idioms.capital_members or name.text.isupper():
        return False
    member = function.above(name)
    return member.kind != Kind.MEMBER or function.above(member).kind != Kind.CALL


def _is_plain_function(helper: Function) -> bool:
    """Whether a call runs this very body, and not an override of it or what a decorator makes of it."""
    known = helper.definition
    if known and (Modifier.ABSTRACT in known.modifiers or len(helper.module.named(known.qualified)) > 1):
        return False
    return bool(results_of(helper))


def _operands(call: Node, function: Function) -> list[Node]:
    """A call's arguments, after its receiver unless that is only a module or a type."""
    callee, *given = call.children
    if callee.kind != Kind.MEMBER:
        return given
    owner = callee.children[0]
    if owner.kind != Kind.NAME or function.declaring(owner.text):
        return [owner, *given]
    is_imported = any(each.alias == owner.text and not each.name for each in function.module.imports)
    return given if is_imported or owner.text in function.idioms.pure_modules else [owner, *given]


def _looks_into_literal(call: Node, function: Function) -> bool:
    """Whether a call is a method of a list or map that is written out, as in `PRICES.get(sku)`."""
    callee = call.children[0]
    return callee.kind == Kind.MEMBER and resolved(callee.children[0], function)[0].kind in _COLLECTIONS


def _is_constant(name: str, given: Sequence[Assignment], home: Function) -> bool:
    """Whether a name of a file or a type keeps its value. An empty one, or a lone flag, is there to be set."""
    if len(given) != 1 or given[0].value is ABSENT:
        return False
    value = given[0].value
    value = value.children[-1] if is_holder(value, home) else value
    return name.isupper() or not (is_blank(value) or (value.kind in LITERALS and home.parent))


def _givens(name: str, home: Function) -> list[Assignment]:
    """Everything that sets a name or changes what it holds. A change that cannot be read has no value."""
    if name not in home.givens:
        home.givens[name] = list(_find_givens(name, home))
    return home.givens[name]


def _find_givens(name: str, home: Function) -> Iterator[Assignment]:
    for function in home.mentioning(name):
        if function is home or function.declaring(name) is home:
            yield from (each for each in function.assignments.get(name, ()) if each.value is not ABSENT)
        for node in function.uses.get(name, ()):
            if _is_use(node, function, home):
                yield from _changes(node, function)
    for each in home.assignments.get(name, ()):
        target = each.statement.children[0]
        if target.kind == Kind.LIST and len(target.children) == 2 and is_holder(each.value, home):
            yield from _setter_calls(target.children[1].text, home)


def _is_use(node: Node, function: Function, home: Function) -> bool:
    if node.kind == Kind.MEMBER:
        return bool(home.parent) and not home.callable and function.is_own_object(node.children[0])
    return node.kind == Kind.NAME and function.declaring(node.text) is home


def _changes(use: Node, function: Function) -> Iterator[Assignment]:
    """What one use of a variable does to it: `x.total = …`, `x.push(…)`, `fill(x)`."""
    inner, holder = use, function.above(use)
    while holder.kind in (Kind.MEMBER, Kind.INDEX) and holder.children[0] is inner:
        inner, holder = holder, function.above(holder)
    if holder.kind in (Kind.ASSIGN, Kind.DECLARE):
        if inner is holder.children[0] and inner.kind != Kind.NAME:
            yield Assignment(holder.children[-1], holder, function, inner is use and holder.text != "+=")
    elif holder.kind == Kind.CALL and holder.children[0] is inner:
        if inner is not use and inner.text in ADDING_METHODS:
            yield from (Assignment(each, holder, function, False) for each in holder.children[1:])
        elif inner is not use and is_statement(holder, function) and role_of(holder, function) not in _HARMLESS:
            yield Assignment(ABSENT, holder, function, False)
    elif holder.kind == Kind.CALL and role_of(holder, function) not in _HARMLESS and _may_fill(holder, use, function):
        yield Assignment(ABSENT, holder, function, False)


def _may_fill(call: Node, argument: Node, function: Function) -> bool:
    """Whether a call may be there to fill in its argument, which then starts out empty or is only declared."""
    home = function.declaring(argument.text)
    if home is None or argument.text not in home.assignments:
        return False
    start = home.assignments[argument.text][0].value
    if start.kind == Kind.CALL:
        return is_construction(start, function) or role_of(start, function) == Role.BUILD
    return start.kind in (Kind.ABSENT, Kind.NULL) or (start.kind in _COLLECTIONS and is_blank(start))


def is_statement(node: Node, function: Function) -> bool:
    """Whether nothing takes an expression's value."""
    holder = function.above(node)
    return holder.kind == Kind.BLOCK or (holder.kind in (Kind.AWAIT, Kind.UNARY) and is_statement(holder, function))


def _setter_calls(setter: str, home: Function) -> Iterator[Assignment]:
    for function in home.mentioning(setter):
        for node in function.uses.get(setter, ()):
            if node.kind != Kind.NAME or (holder := function.above(node)).kind == Kind.LIST:
                continue
            is_called = holder.kind == Kind.CALL and holder.children[0] is node and state_set_by(holder, function)
            yield Assignment(holder.children[-1] if is_called else ABSENT, holder, function, False)
