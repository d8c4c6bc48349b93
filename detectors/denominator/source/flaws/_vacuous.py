"""Assertions that hold whatever the code does, and checks that are never asserted."""

from __future__ import annotations

import re
from collections.abc import Mapping

from denominator.patterns import regex
from denominator.source.assertions import Assertion, Claim, is_unfinished
from denominator.source.flaws._model import LITERALS, Flaw, FlawKind, is_alike
from denominator.source.module import Module
from denominator.source.syntax import Kind, Node, last_name, names
from denominator.source.words import vocabulary

ON_LITERALS = "asserts on literals alone"
_DROPS_COMPARISON, _DROPS_RESULT = DROPPED_VERDICTS = ("makes a comparison and drops the result", "drops the result of")


def vacuous(found: Assertion, aliases: Mapping[str, Node]) -> Flaw | None:
    """`aliases` are the variables that were given a name, a member or a literal just before."""
    claim, operands = found.claim, found.operands
    if aliases:
        operands = [aliases.get(each.text, each) if each.kind == Kind.NAME else each for each in operands]
    if claim == Claim.EQUAL and len(operands) == 2:
        return _vacuous_equality(found, *operands)
    if claim == Claim.TRUTHY and operands:
        return _vacuous_condition(found, operands[0])
    if claim == Claim.ORDERED and len(operands) == 2 and _bounds_a_size(found.name, *operands):
        return Flaw(FlawKind.ALWAYS_TRUE, found.line, "asserts that a size is not negative, which it never is")
    if claim in (Claim.TRUTHY, Claim.NOT_NULL) and found.name in _EXISTING and operands[0].kind == Kind.LAMBDA:
        return Flaw(FlawKind.ALWAYS_TRUE, found.line, "asserts on a function that it never calls")
    if claim == Claim.TYPE and not found.negated and _is_any_object(found):
        return Flaw(FlawKind.ALWAYS_TRUE, found.line, "asserts that a value is an `object`, which every value is")
    if len(operands) == 1 and operands[0].kind in LITERALS and _holds(claim, operands[0]):
        return Flaw(FlawKind.ALWAYS_TRUE, found.line, ON_LITERALS)
    if claim == Claim.RAISES and len(operands) == 1 and found.name in ("raises", "assertRaises"):
        return Flaw(FlawKind.NEVER_ASSERTED, found.line, f"calls {found.name} outside `with`, so it expects nothing")
    return None


def dropped(statement: Node, module: Module) -> Flaw | None:
    """The flaw of a statement that is no assertion, and that works out a verdict which nothing receives."""
    kind, line = statement.kind, statement.line
    if kind == Kind.COMPARE or (kind == Kind.LIST and [each.kind for each in statement.children[:1]] == [Kind.COMPARE]):
        return Flaw(FlawKind.NEVER_ASSERTED, line, _DROPS_COMPARISON)
    if kind not in (Kind.CALL, Kind.MEMBER):
        return None
    name = last_name(statement)
    if module.language == "python":
        if misspelt := _misspelt(statement):
            return misspelt
        if kind == Kind.MEMBER and name.startswith("assert"):
            return Flaw(FlawKind.NEVER_ASSERTED, line, f"names {name} and never calls it")
    elif is_unfinished(statement, module) and not _defines(module, names(statement)[0]):
        return Flaw(FlawKind.NEVER_ASSERTED, line, "begins an assertion and never calls a matcher")
    if kind == Kind.CALL and name in _PREDICATES.get(module.language, ()) and not _defines(module, name):
        is_qualified = module.language != "go" or names(statement)[0] in ("reflect", "bytes", "slices", "cmp")
        if is_qualified and not _FLUENT.search(".".join(names(statement))):
            return Flaw(FlawKind.NEVER_ASSERTED, line, f"{_DROPS_RESULT} {name}")
    return None


_SINON = vocabulary("calledWith calledOnceWith calledWithExactly calledOnceWithExactly")
_PREDICATES = {
    "python": vocabulary("isinstance issubclass equals isclose allclose array_equal"),
    "java": vocabulary("equals deepEquals contentEquals equalsIgnoreCase"),
    "kotlin": vocabulary("equals contentEquals"),
    "go": vocabulary("DeepEqual Equal"),
    "rust": vocabulary("matches"),
    "swift": vocabulary("isEqual elementsEqual"),
    "typescript": _SINON,
    "javascript": _SINON,
}
_FLUENT = regex("[aA]ssert|expect|should|verify|Verifier")
_MOCK_CHECKS = vocabulary(
    """called_once called_with called_once_with not_called any_call has_calls awaited_once awaited_with
    awaited_once_with not_awaited any_await has_awaits"""
)
_MOCK_TYPO = regex(r"(?:ass?e?rt|assret|aseert|asssert)_?(?:[cC]alled|not_called|any_call|has_calls|awaited)\w*")
_EXISTING = vocabulary("toBeDefined toBeTruthy")
_SIZES = vocabulary("len length size count Len")
# These parse or normalise their operands, so comparing a thing with itself does test something.
_INTERPRETING = regex("html|xml|json|url|query", re.IGNORECASE)
_IDENTITY = regex(r"is|assertIs|.*(?:Same|Identical).*")
_PLACES = frozenset({Kind.NAME, Kind.MEMBER, Kind.INDEX, *LITERALS})


def _defines(module: Module, name: str) -> bool:
    return any(each.name == name for each in module.definitions)


def _misspelt(node: Node) -> Flaw | None:
    member = node.children[0] if node.kind == Kind.CALL else node
    if member.kind != Kind.MEMBER:
        return None
    name = member.text
    if name in _MOCK_CHECKS:
        return Flaw(FlawKind.MISSPELT, node.line, f"uses {name}, which a mock does not check; it means assert_{name}")
    if _MOCK_TYPO.fullmatch(name) and (member is node or not name.startswith("assert")):
        problem = "without calling it" if name.startswith("assert") else "which is misspelt"
        return Flaw(FlawKind.MISSPELT, node.line, f"uses {name}, {problem}")
    return None


def _vacuous_equality(found: Assertion, left: Node, right: Node) -> Flaw | None:
    if left.kind == Kind.BINARY or right.kind == Kind.BINARY:
        is_sum = all(each.kind in (Kind.NUMBER, Kind.BINARY) for side in (left, right) for each in side.walk())
        return Flaw(FlawKind.ALWAYS_TRUE, found.line, ON_LITERALS) if is_sum else None
    if left.kind != right.kind or left.text != right.text or left.kind not in _PLACES:
        return None
    if _INTERPRETING.search(found.name) or not is_alike(left, right):
        return None
    if left.kind in LITERALS:
        return Flaw(FlawKind.ALWAYS_TRUE, found.line, ON_LITERALS)
    is_about_caching = left.kind != Kind.NAME and _IDENTITY.fullmatch(found.name)
    if is_about_caching or any(each.kind not in _PLACES for each in left.walk()):
        return None
    # A member may be a property that is worked out afresh.
    detail = f"compares {'.'.join(names(left))} with itself"
    return Flaw(FlawKind.SELF_COMPARISON, found.line, detail, left.kind == Kind.NAME)


def _vacuous_condition(found: Assertion, condition: Node) -> Flaw | None:
    line, kind = found.line, condition.kind
    if kind in LITERALS:
        return Flaw(FlawKind.ALWAYS_TRUE, line, ON_LITERALS) if _holds(Claim.TRUTHY, condition) else None
    if kind == Kind.LIST and any(each.kind != Kind.SPREAD for each in condition.children):
        return Flaw(FlawKind.ALWAYS_TRUE, line, f"asserts a {condition.text}, which is true whatever it holds")
    if kind == Kind.COMPREHENSION and condition.children[-1].kind == Kind.COMPARE and _is_unfiltered(condition):
        return Flaw(FlawKind.ALWAYS_TRUE, line, "asserts a collection of comparisons without `all`, so none counts")
    if kind == Kind.BINARY and condition.text == "or" and _is_tautology(condition):
        return Flaw(FlawKind.ALWAYS_TRUE, line, "asserts an `or` that is always true")
    extra = found.node.children[1:] if found.node.kind == Kind.ASSERT else found.surplus
    if kind != Kind.BINARY and len(extra) == 1 and _is_expectation(extra[0]):
        return Flaw(FlawKind.ALWAYS_TRUE, line, "passes its expected value as the message, so nothing is compared")
    return _misspelt(condition) if kind in (Kind.CALL, Kind.MEMBER) else None


def _is_any_object(found: Assertion) -> bool:
    is_python = found.name in ("isinstance", "assertIsInstance") and len(found.operands) == 2
    return is_python and (found.operands[1].kind, found.operands[1].text) == (Kind.NAME, "object")


def _is_unfiltered(comprehension: Node) -> bool:
    return not any(loop.children[2].children for loop in comprehension.children[:-1])


def _is_tautology(either: Node) -> bool:
    sides = [each for each in either.walk(_NOT_BINARY) if each is not either]
    if any(each.kind == Kind.BINARY and each.text != "or" for each in sides):
        sides = list(either.children)
    if any(each.kind in LITERALS and _holds(Claim.TRUTHY, each) for each in sides):
        return True
    first, last = either.children[0], either.children[-1]
    if last.kind == Kind.UNARY and last.text == "not":
        return is_alike(first, last.children[0])
    if first.kind == last.kind == Kind.CALL and {last_name(first), last_name(last)} in _OPPOSED_METHODS:
        callees = first.children[0], last.children[0]
        return all(each.kind == Kind.MEMBER for each in callees) and is_alike(*(each.children[0] for each in callees))
    is_opposed = {first.text, last.text} in ({"==", "!="}, {"===", "!=="}, {"is", "is not"}, {"in", "not in"})
    return is_opposed and first.kind == last.kind == Kind.COMPARE and all(map(is_alike, first.children, last.children))


_OPPOSED_METHODS = ({"is_ok", "is_err"}, {"is_some", "is_none"}, {"isPresent", "isEmpty"}, {"isEmpty", "isNotEmpty"})
_NOT_BINARY = frozenset(value for name, value in vars(Kind).items() if name.isupper() and value != Kind.BINARY)


def _is_expectation(message: Node) -> bool:
    if message.kind == Kind.LIST:
        return message.text == "list" and all(each.kind in LITERALS for each in message.children)
    return message.kind == Kind.NUMBER or (message.kind == Kind.NAME and message.text in ("expected", "want"))


def _holds(claim: str, literal: Node) -> bool:
    is_null = literal.kind == Kind.NULL
    is_false = is_null or literal.text in {Kind.STRING: ("",), Kind.NUMBER: ("0", "0.0")}.get(literal.kind, ("false",))
    return {Claim.TRUTHY: not is_false, Claim.FALSY: is_false, Claim.NULL: is_null, Claim.NOT_NULL: not is_null}.get(
        claim, False
    )


def _bounds_a_size(operator: str, left: Node, right: Node) -> bool:
    size, bound = (left, right) if operator == ">=" else (right, left)
    if operator not in (">=", "<=") or bound.kind != Kind.NUMBER or bound.text != "0":
        return False
    return size.kind in (Kind.CALL, Kind.MEMBER) and last_name(size) in _SIZES
