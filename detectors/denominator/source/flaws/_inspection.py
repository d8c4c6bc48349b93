"""One walk over a test's statements, which puts each of them to the checks that concern it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from denominator.patterns import regex
from denominator.source.assertions import (
    Assertion,
    Claim,
    assertion_of,
    assertions_in,
    names_an_assertion,
)
from denominator.source.flaws import _control, _mocks
from denominator.source.flaws._model import (
    LITERALS,
    Flaw,
    FlawKind,
    opening_of,
    says_nothing_is_raised,
    source_of,
    unwrapped,
)
from denominator.source.flaws._vacuous import DROPPED_VERDICTS, ON_LITERALS, dropped, vacuous
from denominator.source.module import Definition, Modifier, Module
from denominator.source.syntax import Kind, Node, last_name, names
from denominator.source.words import words


def flaws_of(test: Definition, module: Module) -> list[Flaw]:
    """At most one flaw a line."""
    found = {flaw.line: flaw for flaw in _Inspection(test, module).flaws()}
    return [found[line]._replace(test=test.qualified, owners=(test.line,)) for line in sorted(found)]


class _Place(Enum):
    TOP = auto()  # the test's own straight line: a `return` here ends it, and nothing receives the value
    BRANCH = auto()
    CALLBACK = auto()
    EXPECTING = auto()  # an error is expected, so a bare expression may be there to raise it


_ABOUT_SAMENESS = regex(
    r"\b(?:eq|ne|equal\w*|equatable|hash\w*|identi\w+|cach\w+|memo\w+|reflexiv\w+|singleton|compar\w+|cmp|order\w*"
    r"|same|(?:re)?bound|itself|nan|stable|intern\w*)\b"
)
_REREADING = regex("equality|identity|cached|reflexive|multiple times|twice", re.IGNORECASE)
# Most lines of most tests: an assertion on a call or against a literal, or a call whose result is kept.
_PLAIN = regex(
    r"""\s*+(?:(?P<assertion>self\.assert(?:(?:Equal|Is)\(\s*+\w++(?:[\w.]*+\(|[.\[][^,]++,\s*+[-\d"'\[{])"""
    r"""|(?:In|NotIn|Contains|NotContains|IsInstance|HTMLEqual|QuerySetEqual)\())"""
    r"""|[\w.]++ = [\w.]++\()[^;]*$"""
)
_PLAN = regex(r"^\s*+(?:\w++\.plan|expect\.(?:assertions|hasAssertions))\(|= tspl\(", re.MULTILINE)
_TIMING = regex(r"\b(?:[wW]arm[- ]?[uU]p|nanoTime|measure(?:Nano)?Time\w*|perf_counter|performance\.now)\b")
_WORTH_A_LOOK = ("return", " if ", "Mock(")
_SKIMMED = (Kind.CALL, Kind.ASSIGN)
_RUNNERS = frozenset({"runTest", "runBlocking", "runBlockingTest"})
_SILENCERS = frozenset({"catch", "onFailure", "runCatching", "getOrNull", "catch_unwind"})
_BINDINGS = (Kind.ASSIGN, Kind.DECLARE)
_ALIASED = frozenset({Kind.NAME, Kind.MEMBER, *LITERALS})
_COMPOUND = frozenset({Kind.IF, Kind.TRY, Kind.WITH, Kind.LOOP, Kind.SWITCH, Kind.CASE, Kind.CATCH, Kind.BLOCK})
_MAY_LEAVE = frozenset({Kind.IF, Kind.TRY, Kind.SWITCH, Kind.BLOCK, Kind.DECLARE})
_MAY_LEAVE_UNWRITTEN = _MAY_LEAVE - {Kind.DECLARE}


class _Inspection:
    def __init__(self, test: Definition, module: Module) -> None:
        self._test = test
        self._module = module
        self._is_python = module.language == "python"
        text = source_of(test, module)
        self._may_stub = _mocks.may_stub(text)
        self._is_planned = module.language in ("javascript", "typescript") and bool(_PLAN.search(text))
        # Only mocks and early exits ask where a value came from. Without them, plain lines need no closer look.
        self._may_skim = self._is_python and not self._may_stub and not any(map(text.__contains__, _WORTH_A_LOOK))
        # A declaration can leave only by a `return` that is written out.
        self._may_leave = _MAY_LEAVE if "return" in text else _MAY_LEAVE_UNWRITTEN
        self._found: list[Flaw] = []
        self._sound: set[str] = set()  # the claims of the assertions that can fail
        self._has_asserted = False
        self._values: dict[str, Node] = {}
        self._stubs: dict[tuple[str, ...], Node] = {}
        self._pending: list[Iterator[None]] = []

    def flaws(self) -> Iterator[Flaw]:
        self._enter(self._test.body.children, _Place.TOP)
        # Each block is a generator that pauses where it holds another, so the order is the source's, without recursion.
        while self._pending:
            depth = len(self._pending)
            if next(self._pending[-1], True):
                del self._pending[depth - 1]
        if self._sound and not self._found and _mocks.uses_only_mocks(self._test.body, self._values):
            return iter([Flaw(FlawKind.OWN_MOCK, self._test.line, "uses nothing but the mocks that it made")])
        return filter(None, map(self._in_context, self._found))

    def _in_context(self, flaw: Flaw) -> Flaw | None:
        """What the rest of the test makes of a flaw."""
        test = self._test
        if flaw.kind == FlawKind.SELF_COMPARISON:
            is_meant = Claim.NOT_EQUAL in self._sound or _ABOUT_SAMENESS.search(" ".join(words(test.name)))
            span = range(test.line, test.end_line + 1)
            if is_meant or any(_REREADING.search(each.text) for each in self._module.comments if each.line in span):
                return None
            return flaw._replace(is_certain=flaw.is_certain or not self._sound)
        if flaw.kind == FlawKind.OWN_MOCK:
            return None if self._sound - {Claim.CALLED} else flaw
        if flaw.detail == ON_LITERALS and (self._sound or self._asserts_out_of_line()):
            return None
        if flaw.kind == FlawKind.NEVER_ASSERTED and self._sound and _TIMING.search(source_of(test, self._module)):
            # Code that is timed, or warmed up for that, is run for nothing but the time it takes.
            return None if flaw.detail.startswith(DROPPED_VERDICTS) else flaw
        if flaw.detail == ON_LITERALS or flaw.kind == FlawKind.NEVER_ASSERTED:
            is_smoke = says_nothing_is_raised(test.name) or says_nothing_is_raised(test.doc)
            return flaw._replace(is_certain=not is_smoke)
        return flaw

    def _asserts_out_of_line(self) -> bool:
        """Whether an assertion stands where the walk does not go, such as in a nested function."""
        flawed = {flaw.line for flaw in self._found}
        return any(each.line not in flawed for each in assertions_in(self._test.body, self._module))

    def _note(self, flaw: Flaw | None) -> None:
        if flaw:
            self._found.append(flaw)

    def _enter(self, statements: Sequence[Node], place: _Place) -> None:
        self._pending.append(self._block(statements, place))

    def _block(self, statements: Sequence[Node], place: _Place) -> Iterator[None]:
        aliases: dict[str, Node] = {}
        for after, statement in enumerate(statements, 1):
            kind = statement.kind
            if self._may_skim and kind in _SKIMMED and (plain := _PLAIN.match(opening_of(statement, self._module))):
                if plain["assertion"]:
                    self._sound.add(Claim.EQUAL)
                aliases = {}
                continue
            if self._may_stub:
                self._stubs.update(_mocks.stubs_of(statement))
            if place is _Place.TOP and kind in self._may_leave and not self._has_asserted:
                self._note(_control.early_exit(statement, statements[after:], self._values, self._module))
            if kind in _BINDINGS:
                aliases = self._bind(statement, aliases)
            elif kind in _COMPOUND:
                self._compound(statement, statements[after:], aliases, place)
            elif kind == Kind.DEFINITION:
                self._nested(statement.text, statement.children[1])
            elif kind in (Kind.RETURN, Kind.THROW):
                self._leave(statements, after, aliases, place)
            else:
                self._expression(unwrapped(statement), aliases, place)
            if aliases and kind not in _BINDINGS:
                aliases = {}
            yield

    def _bind(self, statement: Node, aliases: dict[str, Node]) -> dict[str, Node]:
        """The aliases that still hold: any other statement may change what they stand for."""
        target, value = statement.children[0], statement.children[-1]
        if not self._is_python:
            if target.text == "_" and value.kind == Kind.CALL and last_name(value) in _SILENCERS:
                self._note(_control.of_silencer(value, (), self._module))
            elif value.kind == Kind.LAMBDA and statement.kind == Kind.DECLARE and target.kind == Kind.NAME:
                self._note(self._uncalled(target.text, value.children[1]))
            if target.kind == Kind.LIST or statement.kind == Kind.ASSIGN:
                bound = target.children if target.kind == Kind.LIST else statement.children[:-1]
                self._values.update((each.text, value) for each in bound if each.kind == Kind.NAME)
        if target.kind != Kind.NAME:
            return {}
        self._values[target.text] = value
        # A declared type may convert the value, and the conversion may be what is tested.
        is_plain = statement.text == "=" if statement.kind == Kind.ASSIGN else statement.children[1].kind == Kind.ABSENT
        is_plain |= statement.kind == Kind.DECLARE and value.kind == Kind.NAME and self._module.language != "swift"
        if not is_plain or value.kind not in _ALIASED or target.text in aliases:
            return {}
        kept = {name: node for name, node in aliases.items() if node.kind in LITERALS}
        return {**kept, target.text: aliases.get(value.text, value) if value.kind == Kind.NAME else value}

    def _leave(self, statements: Sequence[Node], after: int, aliases: dict[str, Node], place: _Place) -> None:
        statement = statements[after - 1]
        if statement.kind == Kind.THROW:
            self._sound.add(Claim.OTHER)
            return
        if after < len(statements) and not any(map(_control.skips, statements[:after])):
            self._note(_control.never_run(statements[after:], "after a `return`", self._module))
        # A property test's result is its verdict.
        is_dropped = place is _Place.TOP and (self._is_python or self._test.returns.kind == Kind.ABSENT)
        self._expression(unwrapped(statement.children[0]), aliases, place, is_dropped)

    def _expression(self, node: Node, aliases: dict[str, Node], place: _Place, is_dropped: bool = True) -> None:
        found = assertion_of(node, self._module)
        if found:
            self._assertion(found, aliases, place)
        elif is_dropped and place is not _Place.EXPECTING:
            self._note(dropped(node, self._module))
        if node.kind != Kind.CALL or self._is_python:
            return
        name = last_name(node)
        if is_dropped and name in _SILENCERS:
            self._note(_control.of_silencer(node, (), self._module))
        inner = place if name in _RUNNERS or place is _Place.EXPECTING else _Place.CALLBACK
        if names(node) == ("t", "Run") and place is _Place.TOP:
            inner = place
        for block in _callbacks(node):
            if found and found.claim == Claim.RAISES and not found.negated:
                inner = _Place.EXPECTING
                if _runs_expecting(found, block):
                    self._note(_control.after_the_raise(node, block, self._module))
            self._enter(block.children, inner)

    def _assertion(self, found: Assertion, aliases: dict[str, Node], place: _Place) -> None:
        self._has_asserted = True
        flaw = None if place is _Place.EXPECTING else vacuous(found, aliases)
        if flaw and flaw.detail == ON_LITERALS and self._is_planned and place is not _Place.TOP:
            flaw = None  # The runner counts it, so it shows that this place was reached.
        if self._stubs and not flaw:
            stubs = {**_mocks.patched(self._stubs, self._values), **self._stubs}
            flaw = _mocks.read_back(found, stubs, self._values)
        if flaw:
            self._found.append(flaw)
        else:
            self._sound.add(found.claim)

    def _compound(self, statement: Node, following: Sequence[Node], aliases: dict[str, Node], place: _Place) -> None:
        kind, parts = statement.kind, statement.children
        inner = _Place.BRANCH if place is _Place.TOP else place
        if kind == Kind.BLOCK:
            self._enter(parts, inner)
            return
        if kind == Kind.WITH:
            self._enter(parts[-1].children, self._resources(parts[:-1], parts[-1], place))
            return
        if kind == Kind.TRY and place is not _Place.EXPECTING:
            self._note(_control.of_try(statement, following, self._module, is_planned=self._is_planned))
        elif kind == Kind.IF:
            self._branch(statement, aliases, place)
        for part in reversed(parts):
            if part.kind == Kind.BLOCK:
                is_watched = kind == Kind.TRY and part is parts[0] and parts[1].kind == Kind.CATCH
                self._enter(part.children, _Place.EXPECTING if is_watched else inner)
            elif part.kind in (Kind.CATCH, Kind.CASE, Kind.IF):
                self._enter((part,), inner)

    def _branch(self, statement: Node, aliases: dict[str, Node], place: _Place) -> None:
        condition = statement.children[0]
        if condition.kind in (Kind.BOOLEAN, Kind.NUMBER) and condition.text in ("false", "0"):
            self._note(_control.never_run(statement.children[1:2], "under a condition that is false", self._module))
        elif found := assertion_of(statement, self._module):
            self._assertion(found, aliases, place)
        elif self._module.language == "go" and condition.kind == Kind.COMPARE:
            self._note(_control.skip_on_go_error(statement, self._values))

    def _resources(self, resources: Sequence[Node], block: Node, place: _Place) -> _Place:
        for resource in resources:
            call = resource.children[-1] if resource.kind == Kind.ASSIGN else resource
            if call.kind != Kind.CALL:
                continue
            if self._may_stub:
                self._stubs.update(_mocks.stubs_of(resource))
                if resource.kind == Kind.ASSIGN:
                    self._values[resource.children[0].text] = call
            name = last_name(call)
            if name == "suppress":
                self._note(_control.of_silencer(call, (block,), self._module))
            elif names_an_assertion(name) or "raises" in name or "warn" in name:
                self._has_asserted, place = True, _Place.EXPECTING
                self._sound.add(Claim.RAISES)
                if "raises" in name.lower() and {"not", "no", "never"}.isdisjoint(words(name)):
                    self._note(_control.after_the_raise(resource, block, self._module))
        return place

    def _nested(self, name: str, body: Node) -> None:
        for inner in self._module.named(f"{self._test.qualified}.{name}")[:1]:
            if not (inner.is_type or inner.decorators or Modifier.TEST in inner.modifiers):
                self._note(self._uncalled(name, body))

    def _uncalled(self, name: str, body: Node) -> Flaw | None:
        if len(re.findall(rf"(?<!\w){re.escape(name)}(?!\w)", source_of(self._test, self._module))) != 1:
            return None
        return _control.never_run((body,), f"in {name}, which nothing calls", self._module)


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
