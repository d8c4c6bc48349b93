"""Tells the turning away of a malformed argument, which is no work, from a decision, which may be the whole job."""

from __future__ import annotations

from collections.abc import Container, Sequence

from denominator.api import ABSENT, Kind, Node, last_name, names, vocabulary, words

_MISSING = vocabulary("isEmpty is_empty isBlank isNullOrEmpty isNullOrBlank is_none isNull isNaN")
_PRESENT = vocabulary("isNotEmpty isNotBlank is_some nonNull hasText isinstance isArray")
_SIZES = vocabulary("len length size count trim strip TrimSpace")
_HELPERS = vocabulary("Array Number Objects StringUtils Strings TextUtils CollectionUtils strings")
_FLAGS = vocabulary("is has can active valid ok ready admin success paid")
_NULL_CHECKS = vocabulary("requireNonNull requireNotNull checkNotNull notNull")
_WHEN_MISSING = vocabulary("== === is <= <")
_WHEN_PRESENT = frozenset({"!=", "!==", "is not", ">", ">="})
_DEEPEST = 8


def is_precondition(statement: Node, parameters: Container[str], preconditions: Container[str]) -> bool:
    """Whether it is `require(amount > 0)`, `Objects.requireNonNull(order)` or the like."""
    if statement.kind == Kind.ASSERT:
        return asks_presence(statement.children[0], parameters, when_present=True)
    if statement.kind != Kind.CALL or len(statement.children) < 2:
        return False
    name, first = last_name(statement), statement.children[1]
    if name in _NULL_CHECKS:
        return _is_argument(first, parameters)
    return name in preconditions and asks_presence(first, parameters, when_present=True)


def asks_presence(test: Node, parameters: Container[str], *, when_present: bool, depth: int = 0) -> bool:
    """Whether a condition holds just when arguments are there and not empty, or else just when one is not."""
    if depth > _DEEPEST:
        return False
    if test.kind == Kind.UNARY and test.text == "not":
        return asks_presence(test.children[0], parameters, when_present=not when_present, depth=depth + 1)
    if test.kind == Kind.BINARY and test.text in ("and", "or", "??"):
        parts = test.children
        return all(asks_presence(each, parameters, when_present=when_present, depth=depth + 1) for each in parts)
    if test.kind == Kind.COMPARE:
        other = test.children[-1]
        is_blank = other.kind == Kind.NULL or (other.kind in (Kind.STRING, Kind.NUMBER) and not other.text.strip("0."))
        is_asked = test.text in (_WHEN_PRESENT if when_present else _WHEN_MISSING)
        return is_blank and is_asked and _is_argument(test.children[0], parameters)
    if test.kind == Kind.DECLARE:
        return when_present and _is_argument(test.children[-1], parameters)
    name = last_name(test)
    if name in _MISSING or name in _PRESENT:
        return (name in _PRESENT) == when_present and _is_argument(_subject(test), parameters)
    is_flag = test.kind == Kind.MEMBER and (name.endswith("ed") or not _FLAGS.isdisjoint(words(name)))
    return when_present and not is_flag and _is_argument(test, parameters)


def _is_argument(node: Node, parameters: Container[str]) -> bool:
    """Whether it is an argument, or a field or the size of one."""
    while node.kind != Kind.NAME:
        is_getter = node.kind == Kind.CALL and len(node.children) == 1 and last_name(node).startswith("get")
        if node.kind != Kind.MEMBER and not (node.kind == Kind.CALL and (is_getter or last_name(node) in _SIZES)):
            return False
        node = _subject(node)
    return node.text in parameters


def _subject(node: Node) -> Node:
    """What is asked about: `x` in `x.size`, `x.isEmpty()`, `len(x)` and `Strings.isBlank(x)`."""
    if node.kind == Kind.CALL:
        callee, *given = node.children
        is_function = callee.kind == Kind.NAME or names(callee)[0] in _HELPERS
        return _first(given if is_function else () if given else callee.children)
    return _first(node.children)


def _first(nodes: Sequence[Node]) -> Node:
    return nodes[0] if nodes else ABSENT
