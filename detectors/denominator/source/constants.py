"""Conditions that come out the same wherever a file runs."""

from __future__ import annotations

import operator
import re

from denominator.source.module import Module
from denominator.source.syntax import LITERALS, Kind, Node

_MOST_HOPS = 8
_EQUALITIES = {"==": True, "===": True, "is": True, "!=": False, "!==": False, "is not": False}
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def constant_of(node: Node, module: Module) -> Node:
    """What a name or a type's field stands for, if the file sets it once and for all. Otherwise the node itself."""
    for _ in range(_MOST_HOPS):
        given = _given(node, module)
        if len(given) != 1 or given[0].kind == Kind.ABSENT or _is_changed(node.text, module):
            break
        node = given[0]
    return node


def truth_of(condition: Node, module: Module, depth: int = 0) -> bool | None:
    """A condition's value, if it is the same everywhere."""
    node = constant_of(condition, module)
    parts = node.children
    if node.kind in (Kind.BOOLEAN, Kind.NUMBER):
        return node.text not in ("false", "0")
    if depth > _MOST_HOPS:
        return None
    if node.kind == Kind.UNARY and node.text == "not":
        return None if (inner := truth_of(parts[0], module, depth + 1)) is None else not inner
    if node.kind == Kind.BINARY and node.text in ("or", "and"):
        decisive, sides = node.text == "or", {truth_of(each, module, depth + 1) for each in parts}
        return decisive if decisive in sides else None if None in sides else not decisive
    if node.kind == Kind.COMPARE and len(parts) == 2:
        return _compared(node.text, constant_of(parts[0], module), constant_of(parts[1], module))
    return None


def _compared(sign: str, left: Node, right: Node) -> bool | None:
    if sign in _EQUALITIES and left.kind == right.kind and left.kind in LITERALS:
        return (left.text == right.text) == _EQUALITIES[sign]
    if sign in _ORDERS and left.kind == right.kind == Kind.NUMBER and left.text.isdecimal() and right.text.isdecimal():
        return bool(_ORDERS[sign](int(left.text), int(right.text)))
    if sign in _ORDERS and left.text == "version_info" and right.kind == Kind.LIST and right.children:
        major, *rest = (each.text for each in right.children)
        if major.isdecimal() and (major != "3" or rest in ([], ["0"])):
            return (int(major) <= 3) == sign.startswith(">")
    return None


def _given(node: Node, module: Module) -> list[Node]:
    is_own = node.kind == Kind.MEMBER and node.children[0].text in ("self", "this", "cls", "Self")
    if node.kind != Kind.NAME and not is_own:
        return []
    fields = (field for each in module.definitions if each.is_type for field in each.fields)
    return [each.value for each in (*(() if is_own else module.variables), *fields) if each.name == node.text]


def _is_changed(name: str, module: Module) -> bool:
    """Whether the text may set a name a second time, fill what it holds, or take a parameter of that name."""
    if any(each.name == name for definition in module.definitions for each in definition.parameters):
        return True
    spelt = re.escape(name)
    # `ready = …`, `ready: bool = …`, `rows += …`, `rows.append(…)`, `rows[0] = …`, `&ready`, `"ready"`
    setting = (
        rf"\b{spelt}\b(?:(?:: ?[\w\[\]<>, |.]+)? ?[-+|&:]?=(?![=>])|\+\+|\[.*\] ?=(?!=)|, ?\w+ :?= "
        rf"|\.(?:append|extend|push|add\w*|insert|update)\()|&{spelt}\b|[\"'.]{spelt}[\"']"
    )
    naming = [line for line in module.lines if name in line]
    return len(re.findall(setting, "\n".join(naming))) > 1
