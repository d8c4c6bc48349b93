"""Follows test code without running it. Its own functions are entered, and the project's stay calls."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from denominator.api import Kind, Node, assertion_of
from denominator.shapes.moved_goalposts._demands import library, terms
from denominator.shapes.moved_goalposts._demands.calls import CallFollower
from denominator.shapes.moved_goalposts._demands.conditions import of_equality
from denominator.shapes.moved_goalposts._demands.scopes import Namespace
from denominator.shapes.moved_goalposts._demands.terms import NOTHING, NULL, Expression, filtered, gathered, literal
from denominator.shapes.moved_goalposts._demands.trace import CAUGHT, CONDITION, TooLong

MUST_PANIC = "should_panic"


class Evaluator(CallFollower):
    """Gives each expression its value. The classes that it extends follow names, statements and calls."""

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

    def run_test(
        self, test: Expression, given: Sequence[Expression], marks: Sequence[Expression], result: Expression | None
    ) -> None:
        """Its marks may say that it must fail, and its row what it must return."""
        must_fail = any(each.names & {MUST_PANIC, "AssertionError"} for each in marks if not each.literals)
        with self._guarded(CAUGHT if must_fail else ""):
            returned = self.apply(test, given)
        self._expect(of_equality(returned, result, False) if result else ())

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
        if (kind, node.text, len(children)) == (Kind.OTHER, "slice", 3):
            return Expression(terms.SLICE, "", *self.values(children[:2], space), NOTHING)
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
                found += [filtered(each, filters) for each in made]
        return gathered(table, found)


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
