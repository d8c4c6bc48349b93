"""What follows from the form of a condition alone."""

from __future__ import annotations

from itertools import permutations

from denominator.api import LITERALS, Assertion, Claim, Kind, Node, is_alike, last_name, vocabulary

SIZES = vocabulary("len length size count Len Length")
_OPPOSED_METHODS = ({"is_ok", "is_err"}, {"is_some", "is_none"}, {"isPresent", "isEmpty"}, {"isEmpty", "isNotEmpty"})
_COVERING = ({"==", "!="}, {"===", "!=="}, {"is", "is not"}, {"in", "not in"}, {">=", "<"}, {"<=", ">"}, {"<=", ">="})
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!=", "===": "===", "!==": "!=="}
_MOST_SIDES = 12
_NOT_BINARY = frozenset(value for name, value in vars(Kind).items() if name.isupper() and value != Kind.BINARY)


def is_tautology(either: Node) -> bool:
    sides = [each for each in either.walk(_NOT_BINARY) if each is not either]
    if any(each.kind == Kind.BINARY and each.text != "or" for each in sides):
        sides = list(either.children)
    if any(each.kind in LITERALS and holds(Claim.TRUTHY, each) for each in sides):
        return True
    if any(
        each.kind == Kind.COMPARE and len(each.children) == 2 and bounds_a_size(each.text, *each.children)
        for each in sides
    ):
        return True
    return any(_are_opposed(*pair) for pair in permutations(sides[:_MOST_SIDES], 2))


def is_contradiction(both: Node) -> bool:
    if (both.kind, both.text, len(both.children)) != (Kind.BINARY, "and", 2):
        return False
    first, last = both.children
    can_both_hold = {first.text, last.text} == {"<=", ">="} or _is_size(next(iter(first.children), first))
    return not can_both_hold and (_are_opposed(first, last) or _are_opposed(last, first))


def _are_opposed(first: Node, last: Node) -> bool:
    """Whether one of two conditions must hold."""
    if last.kind == Kind.UNARY and last.text == "not":
        return is_alike(first, last.children[0])
    if first.kind == last.kind == Kind.CALL and {last_name(first), last_name(last)} in _OPPOSED_METHODS:
        callees = first.children[0], last.children[0]
        return all(each.kind == Kind.MEMBER for each in callees) and is_alike(*(each.children[0] for each in callees))
    if not first.kind == last.kind == Kind.COMPARE:
        return False
    if _is_size(first.children[0]) and (first.text, last.text) in (("==", ">"), ("===", ">")):
        return first.children[1].text == "0" and all(map(is_alike, first.children, last.children))
    readings = ((last.text, last.children), (_MIRRORED.get(last.text, ""), last.children[::-1]))
    return any(
        {first.text, sign} in _COVERING and all(map(is_alike, first.children, parts)) for sign, parts in readings
    )


def holds(claim: str, literal: Node) -> bool:
    is_null = literal.kind == Kind.NULL
    is_false = is_null or literal.text in {Kind.STRING: ("",), Kind.NUMBER: ("0", "0.0")}.get(literal.kind, ("false",))
    return {Claim.TRUTHY: not is_false, Claim.FALSY: is_false, Claim.NULL: is_null, Claim.NOT_NULL: not is_null}.get(
        claim, False
    )


def bounds_a_size(operator: str, left: Node, right: Node) -> bool:
    value = not_negative(operator, left, right)
    return value is not None and _is_size(value)


def not_negative(operator: str, left: Node, right: Node) -> Node | None:
    """The `x` of `x >= 0` or `0 <= x`."""
    value, bound = (left, right) if operator == ">=" else (right, left)
    return value if operator in (">=", "<=") and (bound.kind, bound.text) == (Kind.NUMBER, "0") else None


def _is_size(node: Node) -> bool:
    return node.kind in (Kind.CALL, Kind.MEMBER) and last_name(node) in SIZES


def is_on_true(found: Assertion) -> bool:
    operands = {(each.kind, each.text) for each in found.operands}
    return found.claim in (Claim.TRUTHY, Claim.EQUAL) and operands == {(Kind.BOOLEAN, "true")}


def sides_of(found: Assertion) -> list[Node]:
    """The conditions of which one must hold, last first."""
    operands = [each for each in found.operands if (each.kind, each.text) != (Kind.BOOLEAN, "true")]
    joint = {Claim.TRUTHY: "or", Claim.EQUAL: "or", Claim.FALSY: "and"}.get(found.claim)
    if len(operands) != 1 or (operands[0].kind, operands[0].text) != (Kind.BINARY, joint):
        return []
    pending, sides = [operands[0]], []
    while pending:
        if ((node := pending.pop()).kind, node.text) == (Kind.BINARY, joint):
            pending += node.children
        else:
            sides.append(node)
    # `if a != 200 && a != 500 { fail }` allows what its sides deny.
    return sides if joint == "or" or all(each.text in ("!=", "!==") for each in sides) else []


def is_about_shape(found: Assertion) -> bool:
    """Whether it says only that a value is there, or of what type it is."""
    asked = {last_name(each) or each.text for each in found.operands}
    return found.claim in (Claim.NOT_NULL, Claim.TYPE) or not asked.isdisjoint(("typeof", "isArray", "is_array"))
