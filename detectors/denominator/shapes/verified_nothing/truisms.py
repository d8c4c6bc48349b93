"""Assertions that ask of a value only what every value of its kind satisfies."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from denominator.api import (
    LITERALS,
    Assertion,
    Check,
    Claim,
    Flaw,
    FlawFinder,
    FlawKind,
    Kind,
    Module,
    Node,
    Run,
    TestStatement,
    assertion_of,
    assertions_in,
    is_alike,
    is_blank,
    last_name,
    names,
    names_in,
    regex,
    unwrapped,
    vocabulary,
    walk_tests,
    words,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._conditions import SIZES, sides_of
from denominator.shapes.verified_nothing._outcomes import EXIT
from denominator.shapes.verified_nothing._titles import says_nothing_is_raised
from denominator.shapes.verified_nothing._triggers import changes_tests
from denominator.shapes.verified_nothing.vacuous import ALWAYS_TRUE, ON_A_SIZE, SELF_COMPARISON, suspected

_EMPTINESS = vocabulary("is_empty isEmpty")
# These give null for what they do not find, and null is defined.
_NULL_IF_MISSING = regex(r"querySelector|getElementById|getAttribute|queryBy[A-Z]\w+")
_SIZE_AT_LEAST = regex(r"(?:HaveCount|hasSize)GreaterThanOrEqualTo")
_EVERY_VARIANT = regex(
    r"assert!\(\s*matches!\([^,]+,\s*"
    r"(?:Ok\(_\) \| Err\(_\)|Err\(_\) \| Ok\(_\)|Some\(_\) \| None|None \| Some\(_\))\s*\)"
)
_IDENTITY = vocabulary("is assertIs assertSame Same")
_EXPECTED = regex(r"(?i)expect|want")
_ABOUT_REPEATING = regex(
    r"\b(?:determin|stab|same|consisten|idempot|cach|memo|eq|hash|repeat|pure|single|identi|reproduc|twice|seed|reus)"
)


def _find(module: Module) -> Iterator[Flaw]:
    walk = walk_tests(module)
    for test in walk.tests:
        found = {
            each.assertion.line: detail
            for each, values in walk.with_values(test)
            if each.assertion and (detail := _truism(each.assertion, values, module)) and not suspected(each, walk)
        }
        for each, values in walk.with_values(test):
            if each.assertion and (name := _called_on_both_sides(each.assertion, values, each)):
                detail = f"compares what {name} gives with what the same call gives"
                yield Flaw(FlawKind.SELF_COMPARISON, each.assertion.line, detail, is_certain=False).of(test)
            if each.assertion and (detail := _idle_alternative(each.assertion, each)) and not suspected(each, walk):
                yield Flaw(FlawKind.ALWAYS_TRUE, each.assertion.line, detail, is_certain=False).of(test)
        if found and not says_nothing_is_raised(test.name):
            is_all = all(each.line in found for each in assertions_in(test.body, module))
            yield from (Flaw(FlawKind.ALWAYS_TRUE, line, detail, is_all).of(test) for line, detail in found.items())


FLAWS = FlawFinder(_find, only_new=True)


@detector.on_run(ALWAYS_TRUE, SELF_COMPARISON, reads_tests=True, only_if=changes_tests, reads_changed=[FLAWS])
def judge_truisms(run: Run) -> Iterator[Check]:
    return FLAWS.checks(run.source, {FlawKind.ALWAYS_TRUE: ALWAYS_TRUE, FlawKind.SELF_COMPARISON: SELF_COMPARISON})


def _called_on_both_sides(found: Assertion, values: Mapping[str, Node], statement: TestStatement) -> str:
    """The function that works out both the result and the expected value, where repeating it is not the point."""
    if found.claim != Claim.EQUAL or len(found.operands) != 2 or found.name in _IDENTITY:
        return ""
    sides = [unwrapped(values.get(each.text, each) if each.kind == Kind.NAME else each) for each in found.operands]
    name, variables = last_name(sides[0]), [each.text for each in found.operands if each.kind == Kind.NAME]
    if sides[0].kind != Kind.CALL or len(sides[0].children) < 2 or name[:1].isupper() or not is_alike(*sides):
        return ""
    # A step between the two calls may be what is tested.
    first = min(each.line for each in sides)
    between = [each for each in statement.block[: statement.index] if each.end_line >= first]
    if variables and (len(between) > len(variables) or not any(map(_EXPECTED.search, variables))):
        return ""
    said = " ".join(words(f"{statement.test.name} {statement.test.doc}"))
    return "" if _ABOUT_REPEATING.search(said) or name in ("new", "from", "of") else name


def _idle_alternative(found: Assertion, statement: TestStatement) -> str:
    """What is wrong with an `or` of which one side leaves the others nothing to decide."""
    sides = sides_of(found) if found.claim != Claim.FALSY else []
    for node in reversed(statement.block[: statement.index]) if sides else ():
        earlier = assertion_of(node, statement.module)
        if earlier and any(_states(earlier, side) for side in sides):
            return "asserts an `or` of which it has just asserted one side"
        is_binding = node.kind in (Kind.ASSIGN, Kind.DECLARE)
        if not (earlier or (is_binding and names_in(node.children[0]).isdisjoint(names_in(sides[0])))):
            break
    return "asserts an `or` whose last side takes any answer" if sides and _is_catch_all(*sides) else ""


def _is_catch_all(last: Node, *others: Node) -> bool:
    """`"a" in text or …`, and then that there is any text, or that the command succeeded."""
    subject, is_empty = _emptiness(last) or (None, False)
    if last.kind == Kind.COMPARE and last.text in ("!=", "!==", "is not") and last.children[-1].kind == Kind.NULL:
        subject = last.children[0]
    elif last.text in ("==", "===") and last.children[-1].text == "0" and EXIT.search(last_name(last.children[0])):
        return all(each.text == "in" or last_name(each).lower() in ("includes", "contains") for each in others)
    parts = (each for side in others for each in side.walk())
    return subject is not None and not is_empty and any(is_alike(each, subject) for each in parts)


def _states(found: Assertion, condition: Node) -> bool:
    if condition.kind != Kind.COMPARE:
        return found.claim == Claim.TRUTHY and any(is_alike(each, condition) for each in found.operands[:1])
    claim = {"==": Claim.EQUAL, "===": Claim.EQUAL, "in": Claim.CONTAINS}.get(condition.text)
    is_same_sign = found.claim == claim or (found.claim == Claim.ORDERED and found.name == condition.text)
    is_alone = len(found.operands) == len(condition.children) and not found.negated
    return is_same_sign and is_alone and all(map(is_alike, found.operands, condition.children))


def _truism(found: Assertion, values: Mapping[str, Node], module: Module) -> str:
    # `a?.length` and `a?.querySelector(…)` are undefined if there is no `a`.
    if found.negated or not found.operands or "?." in module.lines[found.line - 1]:
        return ""
    written, *rest = found.operands
    subject = values.get(written.text, written) if written.kind == Kind.NAME else written
    others = [(each.kind, each.text) for each in rest]
    is_wanted_true = found.claim == Claim.TRUTHY or (found.claim == Claim.EQUAL and others == [(Kind.BOOLEAN, "true")])
    if found.claim == Claim.ORDERED and len(rest) == 1:
        return ON_A_SIZE if _bounds_a_size(found.name, subject, rest[0]) else ""
    if _SIZE_AT_LEAST.fullmatch(found.name) and others == [(Kind.NUMBER, "0")]:
        return ON_A_SIZE
    if is_wanted_true and subject.kind == Kind.COMPARE and len(subject.children) == 2:
        return ON_A_SIZE if _bounds_a_size(subject.text, *subject.children) else ""
    if is_wanted_true and _is_empty_or_not(written):
        return "asserts that something is empty or is not"
    if is_wanted_true and last_name(written) == "matches":
        text = " ".join(module.lines[found.node.line - 1 : found.node.end_line])
        return "asserts a pattern that every value matches" if _EVERY_VARIANT.search(text) else ""
    if found.claim == Claim.NOT_NULL or found.name == "toBeTruthy":
        return _always_there(found, subject, written)
    return ""


def _always_there(found: Assertion, subject: Node, written: Node) -> str:
    """`subject` is the value of the variable that is `written`, which a branch may also have set to something else."""
    chain = names(subject)
    if subject.kind == Kind.CALL and chain[0] == "page" and chain[-1].startswith(("locator", "getBy")):
        return "asserts that a locator exists, which it does whether or not its element does"
    if found.name == "toBeDefined" and subject.kind == Kind.CALL and _NULL_IF_MISSING.fullmatch(chain[-1]):
        return f"asserts that the result of {chain[-1]} is defined, which it is when nothing is found too"
    is_verdict = subject.kind == Kind.COMPARE or (subject.kind == Kind.UNARY and subject.text in ("not", "typeof"))
    if found.name == "toBeDefined" and is_verdict:
        return "asserts that a condition is defined, which it is when it is false too"
    if written.kind == Kind.BINARY and written.text in ("or", "??") and found.claim == Claim.NOT_NULL:
        fallback = written.children[-1]
        if fallback.kind in (*LITERALS, Kind.LIST, Kind.MAP) and fallback.kind != Kind.NULL:
            return "asserts that a value with a fallback is there"
    return ""


def _bounds_a_size(operator: str, value: Node, bound: Node) -> bool:
    number = "".join(each.text for each in bound.walk()) if bound.kind in (Kind.NUMBER, Kind.UNARY) else ""
    value = unwrapped(value)
    if (value.kind, value.text) == (Kind.BINARY, "+"):
        return all(_bounds_a_size(operator, each, bound) for each in value.children)
    # A member named `count` or `size` may be any number.
    is_size = last_name(value) in (SIZES if value.kind == Kind.CALL else ("length",)) and value.kind != Kind.NAME
    return is_size and (operator, number) in ((">=", "0"), (">", "-1"))


def _is_empty_or_not(either: Node) -> bool:
    sides = [_emptiness(each) for each in either.children] if (either.kind, either.text) == (Kind.BINARY, "or") else []
    known = [each for each in sides if each]
    return any(empty and not other and is_alike(first, last) for first, empty in known for last, other in known)


def _emptiness(condition: Node) -> tuple[Node, bool] | None:
    """The collection that a condition is about, and whether it holds when that is empty."""
    if (condition.kind, condition.text) == (Kind.UNARY, "not"):
        inner = _emptiness(condition.children[0])
        return inner and (inner[0], not inner[1])
    if condition.kind in (Kind.CALL, Kind.MEMBER) and last_name(condition) in _EMPTINESS:
        return _holder(condition), True
    if condition.kind != Kind.COMPARE or len(condition.children) != 2:
        return None
    left, right = condition.children
    if left.kind in (Kind.CALL, Kind.MEMBER) and last_name(left) in SIZES and right.kind == Kind.NUMBER:
        is_empty = {"==0": True, "===0": True, ">0": False, ">=1": False, "!=0": False}.get(condition.text + right.text)
        return None if is_empty is None else (_holder(left), is_empty)
    return (left, True) if condition.text == "==" and right.kind == Kind.LIST and is_blank(right) else None


def _holder(measure: Node) -> Node:
    """The `a` of `len(a)`, `a.len()` or `a.length`."""
    if measure.kind == Kind.CALL:
        callee = measure.children[0]
        return callee.children[0] if callee.kind == Kind.MEMBER else measure.children[-1]
    return measure.children[0]
