"""Follows the statements of test code."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from denominator.api import ABSENT, Kind, Node, is_skip, last_name, names, names_in, vocabulary
from denominator.shapes.moved_goalposts._demands import library, terms
from denominator.shapes.moved_goalposts._demands.bindings import BindingFollower
from denominator.shapes.moved_goalposts._demands.conditions import of_condition
from denominator.shapes.moved_goalposts._demands.expectations import MATCHED
from denominator.shapes.moved_goalposts._demands.matchers import of_error
from denominator.shapes.moved_goalposts._demands.scopes import Namespace
from denominator.shapes.moved_goalposts._demands.terms import NOTHING, NULL, Expression, either
from denominator.shapes.moved_goalposts._demands.trace import (
    CAUGHT,
    CONDITION,
    FAILING,
    LOGGING,
    RAISES,
    Leaving,
    TooLong,
)

_MUTATORS = vocabulary("sort reverse append push extend pop shift clear update")
_VARIABLES = (Kind.NAME, Kind.MEMBER)


class StatementFollower(BindingFollower):
    """Runs branches, loops and handlers, and notes what guards each expectation."""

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
        if is_step and made == len(self.trace.expectations) and value.called not in LOGGING | FAILING:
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
                space.values[key] = either(condition, space.values[key], other)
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
        table = self.value(source, space)
        for row in self._rows(table):
            inner = Namespace(space.module, space) if space.module.testing.has_callbacks else space
            is_indexed = target.kind == Kind.LIST and space.module.testing.must_use_variables
            pair = [row, terms.part_of(table, row)] if table.kind == Kind.MAP else [terms.name("index"), row]
            self._assign(target, terms.listed(pair) if is_indexed else row, inner, declares=True)
            leaving = self.run(body.children, inner)
            if leaving and leaving.how not in ("continue", "break"):
                return leaving
            if leaving and leaving.how == "break":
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
        if value.called == RAISES:
            bind(self._raising(lambda: body(value), value.parts[1:]))
            return None
        if value.called == "nullcontext":
            body(next(iter(value.arguments), NULL))
        if not endings:
            catches = space.module.testing.catches_failures
            if value.kind == Kind.CALL and value.called not in LOGGING:
                self.trace.steps.append(value)
            with self._guarded(CAUGHT if value.called == "suppress" and catches and catches(value) else ""):
                body(value)
        return endings[-1]

    def _raising(self, block: Callable[[], object], given: Sequence[Expression], negated: bool = False) -> Expression:
        """Expect an error of a block, and give that error."""
        place, line = self.place, self.trace.line
        is_of_assertion = not negated and (not given or any("AssertionError" in each.names for each in given))
        start = len(self.trace.calls)
        with self._guarded(CAUGHT if is_of_assertion else ""):
            actual = self._culprit(block)
        self._note_rivals([] if negated else self.trace.calls[start:])
        self.place, self.trace.line = place, line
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
        calls = [each for each in self.trace.calls[start:] if each.called not in LOGGING | FAILING]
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
                is_matched = caught == NOTHING and _fails_on_other_errors(catch, space)
                demands = of_error(actual, [caught] * (caught != NOTHING))
                self._expect(each._replace(manner=MATCHED) if is_matched else each for each in demands)
            space.values[catch.text] = Expression(terms.RAISED, "", actual)
            flags = _lowered_flags(catch.children[-1], space)
            with self._guarded("" if is_demanded else CONDITION):
                handled = self.run(catch.children[-1].children, space)
            for flag in flags:
                if space.get(flag.text) == terms.TRUE:
                    self._assign(flag, Expression(terms.RAISED, "", actual), space)
            if leaving and handled and leaving.how == handled.how == Kind.RETURN and not is_demanded:
                leaving = Leaving(Kind.RETURN, either(terms.name("error"), handled.value, leaving.value))
            leaving = handled if is_demanded else leaving
        return self.run(final.children, space) or leaving


def _thrown(leaving: Leaving | None) -> Expression:
    """The error that a block raises by itself, whatever it calls."""
    return Expression(Kind.THROW, "", leaving.value) if leaving and leaving.how == Kind.THROW else NOTHING


def _lowered_flags(block: Node, space: Namespace) -> list[Node]:
    """The variables that are false and that a block sets. One that a `catch` raises stands for the error."""
    targets = (each.children[0] for each in block.children if each.kind == Kind.ASSIGN)
    return [each for each in targets if each.kind == Kind.NAME and space.get(each.text) == terms.FALSE]


def _may_leave(branch: Node) -> bool:
    return any(
        each.kind in (Kind.RETURN, Kind.JUMP) or (each.kind == Kind.CALL and last_name(each) in ("skip", "xfail"))
        for each in branch.walk({Kind.LAMBDA, Kind.DEFINITION})
    )


def _is_runners(call: Node, space: Namespace) -> bool:
    """Whether a call of `skip` is to the runner, and not to the project."""
    return is_skip(call, space.module) and names(call)[0] in ("pytest", "self", "this", "t", "ctx", "context", "skip")


def _fails_on_other_errors(catch: Node, space: Namespace) -> bool:
    """Whether a handler matches its error with a pattern, and fails the test on one of the outcomes."""
    for branch in catch.children[-1].children:
        if branch.kind in (Kind.IF, Kind.SWITCH) and catch.text in names_in(branch.children[0]):
            is_match = branch.kind == Kind.SWITCH or any(it.kind == Kind.DECLARE for it in branch.children[0].walk())
            if is_match and any(_fails(each, space) for each in branch.walk()):
                return True
    return False


def _fails(statement: Node, space: Namespace) -> bool:
    """Whether a statement fails the test outright."""
    if statement.kind == Kind.ASSERT:
        return statement.children[0].text == "false"
    return statement.kind == Kind.THROW or space.module.testing.assertions.fails(statement, space.module)
