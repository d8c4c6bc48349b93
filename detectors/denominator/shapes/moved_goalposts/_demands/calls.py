"""Follows the calls of test code, its assertions among them."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.api import Assertion, Claim, Kind, Modifier, Node, assertion_of, last_name, names, regex, vocabulary
from denominator.shapes.moved_goalposts._demands import library, terms
from denominator.shapes.moved_goalposts._demands.conditions import asked, of_condition
from denominator.shapes.moved_goalposts._demands.expectations import Expectation
from denominator.shapes.moved_goalposts._demands.matchers import RETURNED_ERROR, of_assertion, of_error
from denominator.shapes.moved_goalposts._demands.patches import patches_of
from denominator.shapes.moved_goalposts._demands.scopes import Blueprint, Closure, Namespace, Specimen
from denominator.shapes.moved_goalposts._demands.statements import StatementFollower
from denominator.shapes.moved_goalposts._demands.terms import NULL, Expression, filtered, gathered, literal, part_of
from denominator.shapes.moved_goalposts._demands.trace import CAUGHT, CONDITION, FAILING, LATE, RAISES

_DEEPEST = 10
_CHECKS_FIRST = vocabulary("expect assert")
_ITERATORS = vocabulary("forEach map flatMap filter every some")
_LATER = vocabulary("setTimeout setImmediate setInterval nextTick addCleanup call_later Timer")
_GROUPS = vocabulary("assertAll assertSoftly")
_COUNTERS = vocabulary("assertions hasAssertions plan")
_IDENTITIES = vocabulary("toBe toEqual toStrictEqual strictEqual deepStrictEqual")
# isNotNull, hasSize, containsExactly
_MATCHER = regex(r"(?:is|has|doesNot|starts|ends)[A-Z]|contains")


class CallFollower(StatementFollower):
    """Enters the tests' own functions, and notes every other call."""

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
        if callee.text == "catch" and callee.parts and is_swallowing and self.trace.is_counted:
            # The count is only reached if the handler runs.
            self._expect(each._replace(is_implied=True) for each in of_error(callee.parts[0], ()))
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
        if callee.text == "from" and callee.parts == (terms.name("Array"),) and len(given) == 2:
            size = (terms.entries_of(given[0]) or {}).get(literal("length"))
            places = library.computed(terms.name("range"), [size]) if size else None
            return self._iterate("map", places or given[0], given[1])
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
                found.append(filtered(row, [result] * (not terms.truth(result))))
        whole = gathered(table, found)
        return terms.call("all" if method == "every" else "any", whole) if method in ("every", "some") else whole

    def settled(self, value: Expression) -> Expression:
        """A value as code that is not followed receives it. Such code is taken to call the functions that it gets."""
        if isinstance(value, Closure) and not value.definition and value.body not in self._entered:
            start = len(self.trace.steps)
            result = self.apply(value, [terms.argument(place) for place in range(len(value.slots))])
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
                    return terms.call(RAISES, *operands)
                return self._raising(lambda: self.apply(operands[count], operands[count + 1 :]), operands[:count])
            self._note_rivals([] if found.negated else terms.items_of(operands[0]) or [])
            self._expect(of_error(operands[0], operands[1:], found.negated))
            return Expression(terms.RAISED, "", operands[0])
        with self._guarded("" if found.name in _GROUPS else LATE):
            operands = [self.settled(each) for each in operands]
        if matcher := self.trace.stored.get(terms.call("matcher", literal(found.name))):
            self._expect(of_condition(part_of(self.apply(matcher, operands), literal("pass")), found.negated))
            return NULL
        surplus = [self.value(each, space) for each in found.surplus if each.kind not in (Kind.TEMPLATE, Kind.LAMBDA)]
        if found.name not in FAILING and found.name not in _GROUPS:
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


def _with_absence(found: Assertion, space: Namespace) -> Assertion:
    """`toBe(undefined)` as `toBeUndefined()`, since the tree has one kind of node for that and for `null`."""
    last = next((each for each in reversed(found.node.children) if each.kind == Kind.NULL), None)
    if found.name not in _IDENTITIES or not last:
        return found
    is_undefined = space.module.lines[last.line - 1].encode().startswith(b"undefined", last.column)
    return found._replace(name="toBeUndefined" if is_undefined else "toBeNull")


def _is_sham(callee: Node, space: Namespace) -> bool:
    """Whether a chain starts at an `expect` of the tests' own that has no way to fail."""
    own = space.get("expect") if names(callee)[0] == "expect" else None
    return isinstance(own, Closure) and not any(
        each.kind == Kind.THROW or "expect" in each.text.lower() or "assert" in each.text for each in own.body.walk()
    )
