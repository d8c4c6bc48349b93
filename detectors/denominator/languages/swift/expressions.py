"""Lowers Swift's expressions, one level at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from denominator.languages._native import infix, wrapped
from denominator.languages._tree_sitter import (
    Lowerer,
    Lowering,
    Raw,
    branch,
    child_of_type,
    field_text,
    lazily,
    leaf,
    named,
    text_of,
    verbatim,
)
from denominator.source.syntax import ABSENT, Kind, Node

_INFIX = frozenset(
    {
        "additive_expression",
        "multiplicative_expression",
        "comparison_expression",
        "equality_expression",
        "conjunction_expression",
        "disjunction_expression",
        "nil_coalescing_expression",
        "infix_expression",
        "bitwise_operation",
        "range_expression",
        "check_expression",
    }
)
_SUFFIXED = frozenset({"call_expression", "navigation_expression", "postfix_expression"})
_PREFIXED = frozenset({"prefix_expression", "try_expression", "await_expression", "ternary_expression"})
_RANKS = {"||": 1, "&&": 2, "??": 4, "...": 5, "..<": 5, "*": 7, "/": 7, "%": 7, "&": 7, "<<": 8, ">>": 8}
# These leave no node: each stands for its first child.
_TRANSPARENT = frozenset(
    {
        "directly_assignable_expression",
        "as_expression",
        "optional_type",
        "type_annotation",
        "opaque_type",
        "existential_type",
        "inheritance_specifier",
        "switch_pattern",
        "interpolated_expression",
    }
)


class _Operand(NamedTuple):
    """`links` are the calls, members and subscripts that follow `base`, last first."""

    base: Raw
    links: Sequence[Raw]

    @property
    def line(self) -> int:
        return self.base.start_point[0] + 1

    @property
    def end_line(self) -> int:
        return (self.links[0] if self.links else self.base).end_point[0] + 1


@dataclass(frozen=True, slots=True)
class _Operation:
    operator: str
    left: _Term
    right: _Term
    line: int
    end_line: int


_Term = _Operand | _Operation


def lower(raw: Raw | None) -> Node:
    while raw is not None and (inner := _inner(raw)) is not None:
        raw = inner
    return _LOWERER(raw)


def lower_parts(raw: Raw) -> list[Node]:
    return [lower(child) for child in named(raw)]


def lower_fields(raw: Raw, *names: str) -> list[Node]:
    return [lower(raw.child_by_field_name(name)) for name in names]


def together(nodes: Sequence[Node]) -> Node:
    return wrapped(Kind.LIST, "tuple", *nodes) if len(nodes) > 1 else nodes[0] if nodes else ABSENT


def is_unit(raw: Raw) -> bool:
    """Whether this is `()`, in which the grammar misses a value."""
    is_empty = raw.type == "tuple_expression" and raw.has_error and not any(each.text for each in named(raw))
    return is_empty or (raw.has_error and raw.text == b"()")


def _inner(raw: Raw) -> Raw | None:
    kind = raw.type
    if is_unit(raw):
        return None
    if kind in _TRANSPARENT:
        return next((each for each in named(raw) if each.type != "type_modifiers"), None)
    if kind in ("tuple_expression", "pattern") and raw.children[0].type != ".":
        parts = [each for each in named(raw) if each.type != "value_binding_pattern"]
        return parts[0] if len(parts) == 1 else None
    if kind == "try_expression" and "?" not in text_of(raw.children[0]):
        return raw.child_by_field_name("expr")
    if kind == "prefix_expression" and raw.children[0].type == "&":
        return raw.child_by_field_name("target")
    return None


def _chain(raw: Raw) -> Node:
    """Operators, calls, members and subscripts.

    The grammar reads `a + b.c()` as `(a + b.c)()`, and `a > 0 && b` as `a > (0 && b)`. So the operands are laid out in
    a row, each with its own suffixes, and grouped afresh.
    """
    terms: list[_Term] = []
    operators: list[str] = []
    pending: list[_Operand | str] = [_Operand(raw, ())]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            _group(terms, operators, _rank(item))
            operators.append(item)
            continue
        base, links = item.base, list(item.links)
        while base.type in _SUFFIXED:
            links.append(base)
            # The parentheses of a type, as in `(any Error).self`, have no node of their own.
            base = base.named_children[0] if base.children[0].type == "(" else base.children[0]
        parts = [each for each in base.children if "comment" not in each.type] if base.type in _INFIX else []
        if len(parts) > 2:
            right = next((each for each in reversed(parts) if each.is_named), parts[-1])
            operator = next(text_of(each) for each in parts[1:] if each.type != "?")
            pending += [_Operand(right, links), operator, _Operand(parts[0], ())]
        else:
            terms.append(_Operand(base, links))
    _group(terms, operators, 0)
    return _term(terms[0])


def _rank(operator: str) -> int:
    return _RANKS.get(operator, 3 if infix(operator)[0] == Kind.COMPARE else 6)


def _group(terms: list[_Term], operators: list[str], rank: int) -> None:
    while operators and _rank(operators[-1]) >= rank:
        left, right = terms[-2:]
        terms[-2:] = [_Operation(operators.pop(), left, right, left.line, right.end_line)]


def _term(term: _Term) -> Node:
    if isinstance(term, _Operation):
        return Node(*infix(term.operator), term.line, term.end_line, (), _operands, term)
    raw, prefixes = term.base, []
    if raw.type in _INFIX:
        return branch(Kind.OTHER, raw.type, raw, lower_parts)
    node = lower(raw)
    while term.links and raw.type in _PREFIXED and raw.children[0].type != ".":
        if _inner(raw) is None:
            prefixes.append(node)
        raw = (named(raw) or raw.children)[-1]
        node = lower(raw)
    for link in reversed(term.links):
        node = _linked(node, link)
    for prefix in reversed(prefixes):
        node = Node(prefix.kind, prefix.text, prefix.line, node.end_line, (*prefix.children[:-1], node))
    return node


def _operands(operation: _Operation) -> list[Node]:
    return [_term(operation.left), _term(operation.right)]


def _linked(target: Node, link: Raw) -> Node:
    suffix = link.children[-1]
    if link.type == "navigation_expression":
        name = field_text(suffix, "suffix").strip("`")
        return target if name == "self" else leaf(Kind.MEMBER, name, link, (target,))
    if link.type == "postfix_expression":
        return target
    opening = suffix.children[0] if suffix.child_count else suffix
    if opening.child_count and opening.children[0].type == "[":
        return branch(Kind.INDEX, "", link, lambda _: [target, together(_arguments(suffix))])
    if opening.type == "lambda_literal" and target.kind == Kind.CALL:
        return branch(Kind.CALL, "", link, lambda _: [*target.children, *_arguments(suffix)])
    return branch(Kind.CALL, "", link, lambda _: [target, *_arguments(suffix)])


def _arguments(suffix: Raw) -> list[Node]:
    found = []
    for part in suffix.named_children:
        if part.type == "value_arguments":
            found += lower_parts(part)
        elif part.type == "lambda_literal":
            found.append(lower(part))
    return found


def _argument(raw: Raw) -> Node:
    value = next(reversed(named(raw)), None)
    label = field_text(raw, "name")
    return branch(Kind.KEYWORD, label, raw, lambda _: [lower(value)]) if label else lower(value)


def _applied(raw: Raw) -> list[Node]:
    return [lower(raw.named_child(0)), *_arguments(raw.children[-1])]


def _attribute(raw: Raw) -> Node:
    name = lower(raw.named_child(0))
    if child_of_type(raw, "(") is None:
        return name
    found, label = [name], ""
    for part in named(raw)[1:]:
        if part.next_sibling and part.next_sibling.type == ":":
            label = text_of(part)
        else:
            found.append(leaf(Kind.KEYWORD, label, part, [lower(part)]) if label else lower(part))
            label = ""
    return leaf(Kind.CALL, "", raw, found)


def _user_type(raw: Raw) -> Node:
    first, *rest = [text_of(each) for each in raw.named_children if each.type == "type_identifier"] or [""]
    node = leaf(Kind.NAME, first, raw)
    for name in rest:
        node = leaf(Kind.MEMBER, name, raw, (node,))
    return node


def _string(raw: Raw) -> Node:
    parts = raw.named_children
    if not any("interpolat" in each.type for each in parts):
        written = text_of(raw).strip("#")
        quotes = 3 if written.startswith('"""') else 1
        return leaf(Kind.STRING, written[quotes:-quotes], raw)
    return branch(
        Kind.TEMPLATE,
        "",
        raw,
        lambda _: [
            lower(each) if "interpolat" in each.type else leaf(Kind.STRING, text_of(each), each) for each in parts
        ],
    )


def _prefixed(raw: Raw) -> Node:
    operator = text_of(raw.children[0])
    if operator != ".":
        return branch(Kind.UNARY, "not" if operator == "!" else operator, raw, lambda _: [lower(raw.children[-1])])
    # `.success` is a member of a type that is left unsaid.
    return (
        leaf(Kind.MEMBER, text_of(raw.children[-1]), raw, [leaf(Kind.NAME, "", raw)])
        if raw.children[-1].type == "simple_identifier"
        else lower(raw.children[-1])
    )


def _entries(raw: Raw) -> list[Node]:
    parts = lower_parts(raw)
    return [wrapped(Kind.PAIR, "", key, value) for key, value in zip(parts[::2], parts[1::2], strict=False)]


def _tuple(raw: Raw) -> Node:
    values = [each for each in raw.children_by_field_name("value") if each.is_named and each.text and not each.is_extra]
    return (
        branch(Kind.LIST, "tuple", raw, lambda _: [lower(each) for each in values])
        if values
        else leaf(Kind.NULL, "", raw)
    )


def _pattern(raw: Raw) -> Node:
    is_tuple = child_of_type(raw, "(") and not child_of_type(raw, ".")
    return branch(Kind.LIST, "tuple", raw, lower_parts) if is_tuple else branch(Kind.OTHER, "pattern", raw, lower_parts)


# `_swift_statements` adds whatever holds a block.
LOWERINGS: dict[str, Lowering] = {
    **dict.fromkeys(_TRANSPARENT, lambda raw: lower(_inner(raw))),
    "simple_identifier": lambda raw: leaf(Kind.NAME, text_of(raw).strip("`"), raw),
    **dict.fromkeys(
        ("type_identifier", "self_expression", "super_expression", "wildcard_pattern"), verbatim(Kind.NAME)
    ),
    **dict.fromkeys(
        ("integer_literal", "real_literal", "hex_literal", "oct_literal", "bin_literal"), verbatim(Kind.NUMBER)
    ),
    "boolean_literal": verbatim(Kind.BOOLEAN),
    **dict.fromkeys(("nil", "nil_literal"), lambda raw: leaf(Kind.NULL, "", raw)),
    **dict.fromkeys(("line_string_literal", "multi_line_string_literal", "raw_string_literal"), _string),
    "user_type": _user_type,
    **dict.fromkeys(_SUFFIXED | _INFIX, _chain),
    **dict.fromkeys(("macro_invocation", "constructor_expression"), lazily(Kind.CALL, _applied)),
    "value_argument": _argument,
    "attribute": _attribute,
    "array_literal": lazily(Kind.LIST, lower_parts, "list"),
    "dictionary_literal": lazily(Kind.MAP, _entries),
    "tuple_expression": _tuple,
    "pattern": _pattern,
    "prefix_expression": _prefixed,
    "ternary_expression": lazily(Kind.IF, lower_parts),
    "try_expression": lazily(Kind.UNARY, lambda raw: lower_parts(raw)[-1:], "try?"),
    "await_expression": lazily(Kind.AWAIT, lambda raw: lower_parts(raw)[-1:]),
}
_LOWERER = Lowerer(LOWERINGS)
