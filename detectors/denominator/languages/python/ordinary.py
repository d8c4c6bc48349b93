"""Tells the ordinary tests from `ast`'s own tree, which costs a fraction of lowering them."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from denominator.patterns import regex
from denominator.source.assertions import Claim, is_assertion_name, meaning
from denominator.source.module import Definition

# Like an assertion, a mock's check or a comparison.
_LIKE_A_CHECK = regex(
    r"_*as(?:s?e?r|sser|eer)|(?:not|any|has)_(?:call|await)|(?:called|awaited)_|is(?:instance|subclass|close)$"
    r"|(?:equals|Equal|DeepEqual|isEqual|contentEquals|allclose|array_equal|raises|warns|deprecated_call|RaisesGroup)$"
)
_PLAIN = "plain"
_UNUSUAL = "unusual"
_NEVER_VACUOUS = frozenset({_PLAIN, Claim.OTHER, Claim.CONTAINS, Claim.CALLED, Claim.SNAPSHOT, Claim.NOT_EQUAL})
_ON_ONE_VALUE = frozenset({Claim.TRUTHY, Claim.FALSY, Claim.NULL, Claim.NOT_NULL})
_INERT = frozenset(
    {ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.AugAssign, ast.Delete, ast.Pass, ast.Raise}
)
_ALIASED = frozenset({ast.Name, ast.Attribute, ast.Constant})
_PLACES = frozenset({ast.Attribute, ast.Subscript})


def is_ordinary(test: Definition) -> bool:
    """As `Testing.is_ordinary` describes it."""
    return _are_ordinary(test.body.raw)


def _are_ordinary(statements: Sequence[Any]) -> bool:
    aliases: tuple[str, ...] = ()
    for each in statements:
        kind = type(each)
        if kind is ast.Assign:
            is_alias = type(each.value) in _ALIASED and type(each.targets[0]) is ast.Name
            aliases = (*aliases, each.targets[0].id) if is_alias else ()
            continue
        if kind is ast.Expr:
            is_fine = _is_ordinary_call(each.value, aliases) or type(each.value) is ast.Constant
        elif kind is ast.With:
            is_fine = _is_ordinary_with(each)
        elif kind is ast.Assert:
            is_fine = _can_fail(each.test, aliases) and _is_message(each.msg)
        elif kind is ast.For:
            is_fine = not each.orelse and _are_ordinary(each.body)
        else:
            is_fine = kind in _INERT
        if not is_fine:
            return False
    return True


@lru_cache(maxsize=8192)
def _claim_of(name: str) -> str:
    if not is_assertion_name(name):
        return _UNUSUAL if _LIKE_A_CHECK.match(name) else _PLAIN
    sense = meaning(name)
    if sense.negated and sense.claim in (Claim.EQUAL, Claim.NOT_EQUAL):
        return Claim.NOT_EQUAL if sense.claim == Claim.EQUAL else Claim.EQUAL
    return sense.claim


def _name(raw: Any) -> str:
    """The last name of a chain."""
    while type(raw) in (ast.Call, ast.Subscript, ast.Await):
        raw = raw.func if type(raw) is ast.Call else raw.value
    return raw.attr if type(raw) is ast.Attribute else raw.id if type(raw) is ast.Name else ""


def _is_ordinary_call(call: Any, aliases: Sequence[str]) -> bool:
    if type(call) is not ast.Call:
        return False
    callee, arguments = call.func, call.args
    claim = _claim_of(callee.attr if type(callee) is ast.Attribute else _name(callee))
    if claim == Claim.EQUAL:
        return len(arguments) > 1 and _can_differ(arguments[0], arguments[1], aliases)
    if claim in _NEVER_VACUOUS:
        return claim != Claim.NOT_EQUAL or (bool(arguments) and _is_computed(arguments[0], aliases))
    if claim in _ON_ONE_VALUE:
        return len(arguments) == 1 and _is_computed(arguments[0], aliases)
    return claim == Claim.TYPE and len(arguments) > 1 and _name(arguments[1]) != "object" and not aliases


def _is_ordinary_with(statement: ast.With) -> bool:
    if any("raises" in _name(item.context_expr).lower() for item in statement.items):
        return len(statement.body) == 1 and type(statement.body[0]) in (ast.Expr, ast.Assign, ast.Delete, ast.ClassDef)
    return _are_ordinary(statement.body)


def _is_message(raw: Any) -> bool:
    return raw is None or type(raw) is ast.JoinedStr or (type(raw) is ast.Constant and isinstance(raw.value, str))


def _is_computed(value: Any, aliases: Sequence[str]) -> bool:
    kind = type(value)
    if kind is ast.Name:
        return value.id not in aliases
    return (kind is ast.Call or kind in _PLACES) and _claim_of(_name(value)) == _PLAIN


def _can_fail(condition: Any, aliases: Sequence[str]) -> bool:
    if type(condition) is not ast.Compare:
        return _is_computed(condition, aliases)
    operator = type(condition.ops[0])
    if operator in (ast.Eq, ast.Is, ast.NotEq, ast.IsNot):
        return _can_differ(condition.left, condition.comparators[0], aliases)
    return operator in (ast.In, ast.NotIn)


def _can_differ(left: Any, right: Any, aliases: Sequence[str]) -> bool:
    first, second = type(left), type(right)
    if first is ast.BoolOp or second is ast.BoolOp:
        return False
    if first is ast.Call or second is ast.Call:
        return True
    if first is ast.Constant or first is ast.BinOp:
        left, right, first, second = right, left, second, first
    if first is ast.Name and left.id in aliases:
        return second not in _ALIASED and second is not ast.BinOp
    if second is ast.Name and right.id in aliases:
        return first not in _ALIASED and first is not ast.BinOp
    if first is second:
        return first not in (ast.Constant, ast.BinOp) and (_name(left) != _name(right) or _root(left) != _root(right))
    return first is not ast.Constant and first is not ast.BinOp


def _root(raw: Any) -> object:
    while type(raw) in _PLACES:
        raw = raw.value
    return raw.id if type(raw) is ast.Name else raw
