"""Lowers Python's statements and expressions, one level at a time."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from denominator.source.syntax import ABSENT, Kind, Node, Pattern, Slot

# What `downgrade` calls in place of a string that this interpreter cannot read.
_INTERPOLATED = "__interpolated__"

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.MatMult: "@",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.BitAnd: "&",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
    ast.Invert: "~",
    ast.UAdd: "+",
    ast.USub: "-",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}


def lower(raw: Any) -> Node:
    if raw is None:
        return ABSENT
    return _LOWERINGS.get(type(raw), _other)(raw)


def block(statements: Sequence[ast.stmt]) -> Node:
    if not statements:
        return ABSENT
    return Node(Kind.BLOCK, "", statements[0].lineno, statements[-1].end_lineno or 0, (), _statements, statements)


def parameters(arguments: ast.arguments) -> list[ast.arg]:
    if not (arguments.posonlyargs or arguments.vararg or arguments.kwonlyargs or arguments.kwarg):
        return arguments.args
    every = [*arguments.posonlyargs, *arguments.args, arguments.vararg, *arguments.kwonlyargs, arguments.kwarg]
    return [argument for argument in every if argument]


def _statements(statements: Sequence[ast.stmt]) -> list[Node]:
    found = []
    for statement in statements:
        raw = statement.value if type(statement) is ast.Expr else statement
        if (kind := type(raw)) is not ast.Constant and kind is not ast.Pass:
            found.append(_LOWERINGS.get(kind, _other)(raw))
    return found


def _each(*raws: Any) -> list[Node]:
    return list(map(lower, raws))


def _as(kind: str, expand: Callable[[Any], Sequence[Node]] | None, text: str = "") -> Callable[[Any], Node]:
    return lambda raw: Node(kind, text, raw.lineno, raw.end_lineno, (), expand, raw, raw.col_offset)


def _titled(kind: str, text: Callable[[Any], str], expand: Callable[[Any], Sequence[Node]]) -> Callable[[Any], Node]:
    return lambda raw: Node(kind, text(raw), raw.lineno, raw.end_lineno, (), expand, raw, raw.col_offset)


def _spanning(kind: str, text: str, *children: Node) -> Node:
    """A node for which the parser has none, or none with a position."""
    present = [child for child in children if child is not ABSENT]
    return Node(kind, text, min(child.line for child in present), max(child.end_line for child in present), children)


def _value(raw: Any) -> Sequence[Node]:
    return (lower(raw.value),)


def _items(raw: Any) -> Sequence[Node]:
    return _each(*raw.elts)


def _operator(raw: Any) -> str:
    return _OPERATORS[type(raw.op)]


def _constant(raw: Any) -> Node:
    value = raw.value
    if isinstance(value, str):
        kind, text = Kind.STRING, value
    elif isinstance(value, bool):
        return Node(Kind.BOOLEAN, "true" if value else "false", raw.lineno, raw.end_lineno, column=raw.col_offset)
    elif value is None:
        return Node(Kind.NULL, "", raw.lineno, raw.end_lineno, column=raw.col_offset)
    elif isinstance(value, bytes):
        kind, text = Kind.STRING, value.decode("latin-1")
    elif value is ...:
        return Node(Kind.OTHER, "Ellipsis", raw.lineno, raw.end_lineno, column=raw.col_offset)
    else:
        # Python refuses to print a huge integer in decimal.
        is_huge = isinstance(value, int) and value.bit_length() > 1024
        return Node(
            Kind.NUMBER, hex(value) if is_huge else str(value), raw.lineno, raw.end_lineno, column=raw.col_offset
        )
    return Node(kind, text, raw.lineno, raw.end_lineno, (), None, None, raw.col_offset)


def _call(raw: Any) -> Node:
    if type(raw.func) is ast.Name and raw.func.id == _INTERPOLATED:
        return Node(
            Kind.TEMPLATE, "", raw.lineno, raw.end_lineno, (), lambda call: _each(*call.args), raw, raw.col_offset
        )
    return Node(Kind.CALL, "", raw.lineno, raw.end_lineno, (), _call_parts, raw, raw.col_offset)


def _call_parts(raw: ast.Call) -> Sequence[Node]:
    return [_LOWERINGS.get(type(each), _other)(each) for each in (raw.func, *raw.args, *raw.keywords)]


def _keyword(raw: Any) -> Node:
    return Node(
        Kind.KEYWORD if raw.arg else Kind.SPREAD,
        raw.arg or "**",
        raw.lineno,
        raw.end_lineno,
        (),
        _value,
        raw,
        raw.col_offset,
    )


def _entries(raw: ast.Dict) -> Sequence[Node]:
    return [
        _spanning(Kind.PAIR, "", lower(key), lower(value)) if key else _spanning(Kind.SPREAD, "**", lower(value))
        for key, value in zip(raw.keys, raw.values, strict=True)
    ]


def _comprehension(raw: Any) -> Sequence[Node]:
    loops = []
    for loop in raw.generators:
        filters = Node(Kind.BLOCK, "", loop.iter.lineno, raw.end_lineno, _each(*loop.ifs))
        loops.append(_spanning(Kind.LOOP, "for", lower(loop.target), lower(loop.iter), filters, ABSENT))
    is_map = isinstance(raw, ast.DictComp)
    return [*loops, _spanning(Kind.PAIR, "", *_each(raw.key, raw.value)) if is_map else lower(raw.elt)]


def _parameter_names(raw: Any) -> Node:
    declared = [] if isinstance(raw, ast.ClassDef) else parameters(raw.args)
    found = [
        Node(Kind.NAME, argument.arg, argument.lineno, argument.lineno, column=argument.col_offset)
        for argument in declared
    ]
    listed = Node(Kind.LIST, "tuple", raw.lineno, raw.lineno, found)
    return Pattern(listed, lambda: _slots(raw.args)) if declared else listed


def _slots(arguments: ast.arguments) -> Iterator[Slot]:
    placed = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(placed) - len(arguments.defaults)), *arguments.defaults]
    for place, each in enumerate(placed):
        yield Slot(each.arg, (place,), lower(defaults[place]))
    if arguments.vararg:
        yield Slot(arguments.vararg.arg, (len(placed),), rest="*")
    for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        yield Slot(each.arg, (each.arg,), lower(default))
    if arguments.kwarg:
        yield Slot(arguments.kwarg.arg, ("",), rest="**")


def _lambda(raw: ast.Lambda) -> Sequence[Node]:
    return _parameter_names(raw), _spanning(Kind.BLOCK, "", _spanning(Kind.RETURN, "", lower(raw.body)))


def _definition(raw: Any) -> Sequence[Node]:
    return [_parameter_names(raw), block(raw.body), *_each(*raw.decorator_list, *getattr(raw, "bases", ()))]


def _resources(raw: ast.With) -> Sequence[Node]:
    resources = [
        _spanning(Kind.ASSIGN, "=", *_each(item.optional_vars, item.context_expr))
        if item.optional_vars
        else lower(item.context_expr)
        for item in raw.items
    ]
    return [*resources, block(raw.body)]


def _cases(raw: ast.Match) -> Sequence[Node]:
    cases = [_spanning(Kind.CASE, "", lower(case.pattern), lower(case.guard), block(case.body)) for case in raw.cases]
    return [lower(raw.subject), *cases]


def _other(raw: Any) -> Node:
    return Node(Kind.OTHER, type(raw).__name__, raw.lineno, raw.end_lineno, (), _whatever, raw, raw.col_offset)


def _whatever(raw: ast.AST) -> Sequence[Node]:
    return [lower(child) for child in ast.iter_child_nodes(raw) if hasattr(child, "lineno")]


_FOR = _as(Kind.LOOP, lambda raw: (lower(raw.target), lower(raw.iter), block(raw.body), block(raw.orelse)), "for")
_TRY = _as(Kind.TRY, lambda raw: [block(raw.body), *_each(*raw.handlers), block(raw.orelse), block(raw.finalbody)])

_LOWERINGS: dict[type[ast.AST], Callable[[Any], Node]] = {
    ast.Name: lambda raw: Node(Kind.NAME, raw.id, raw.lineno, raw.end_lineno, (), None, None, raw.col_offset),
    ast.Attribute: lambda raw: Node(Kind.MEMBER, raw.attr, raw.lineno, raw.end_lineno, (), _value, raw, raw.col_offset),
    ast.Subscript: _as(Kind.INDEX, lambda raw: _each(raw.value, raw.slice)),
    ast.Call: _call,
    ast.keyword: _keyword,
    ast.Starred: _as(Kind.SPREAD, _value, "*"),
    ast.Constant: _constant,
    ast.JoinedStr: _as(Kind.TEMPLATE, lambda raw: _each(*raw.values)),
    ast.FormattedValue: lambda raw: lower(raw.value),
    ast.List: _as(Kind.LIST, _items, "list"),
    ast.Tuple: _as(Kind.LIST, _items, "tuple"),
    ast.Set: _as(Kind.LIST, _items, "set"),
    ast.Dict: _as(Kind.MAP, _entries),
    **dict.fromkeys(
        (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp), _as(Kind.COMPREHENSION, _comprehension)
    ),
    ast.UnaryOp: _titled(Kind.UNARY, _operator, lambda raw: _each(raw.operand)),
    ast.BinOp: _titled(Kind.BINARY, _operator, lambda raw: _each(raw.left, raw.right)),
    ast.BoolOp: _titled(Kind.BINARY, _operator, lambda raw: _each(*raw.values)),
    ast.Compare: _titled(
        Kind.COMPARE,
        lambda raw: ",".join([_OPERATORS[type(operator)] for operator in raw.ops]),
        lambda raw: _each(raw.left, *raw.comparators),
    ),
    ast.Await: _as(Kind.AWAIT, _value),
    ast.Lambda: _as(Kind.LAMBDA, _lambda),
    ast.Assign: _as(Kind.ASSIGN, lambda raw: _each(*raw.targets, raw.value), "="),
    ast.NamedExpr: _as(Kind.ASSIGN, lambda raw: _each(raw.target, raw.value), "="),
    ast.AugAssign: _titled(Kind.ASSIGN, lambda raw: f"{_operator(raw)}=", lambda raw: _each(raw.target, raw.value)),
    ast.AnnAssign: _as(Kind.DECLARE, lambda raw: _each(raw.target, raw.annotation, raw.value)),
    **dict.fromkeys(
        (ast.Global, ast.Nonlocal),
        lambda raw: Node(Kind.OUTER, ",".join(raw.names), raw.lineno, raw.end_lineno, column=raw.col_offset),
    ),
    ast.Delete: _as(Kind.DELETE, lambda raw: _each(*raw.targets)),
    ast.Return: _as(Kind.RETURN, _value),
    **dict.fromkeys((ast.Yield, ast.YieldFrom), _as(Kind.YIELD, _value)),
    ast.Raise: _as(Kind.THROW, lambda raw: _each(raw.exc)),
    ast.Assert: _as(Kind.ASSERT, lambda raw: _each(raw.test, raw.msg)),
    ast.If: _as(Kind.IF, lambda raw: (lower(raw.test), block(raw.body), block(raw.orelse))),
    ast.IfExp: _as(Kind.IF, lambda raw: _each(raw.test, raw.body, raw.orelse)),
    ast.Match: _as(Kind.SWITCH, _cases),
    **dict.fromkeys((ast.For, ast.AsyncFor), _FOR),
    ast.While: _as(Kind.LOOP, lambda raw: (ABSENT, lower(raw.test), block(raw.body), block(raw.orelse)), "while"),
    ast.Break: _as(Kind.JUMP, None, "break"),
    ast.Continue: _as(Kind.JUMP, None, "continue"),
    **dict.fromkeys((ast.Try, ast.TryStar), _TRY),
    ast.ExceptHandler: _titled(Kind.CATCH, lambda raw: raw.name or "", lambda raw: (lower(raw.type), block(raw.body))),
    **dict.fromkeys((ast.With, ast.AsyncWith), _as(Kind.WITH, _resources)),
    **dict.fromkeys(
        (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef),
        _titled(Kind.DEFINITION, lambda raw: raw.name, _definition),
    ),
    **dict.fromkeys(
        (ast.Import, ast.ImportFrom),
        lambda raw: Node(
            Kind.IMPORT,
            ",".join([alias.name for alias in raw.names]),
            raw.lineno,
            raw.end_lineno,
            column=raw.col_offset,
        ),
    ),
}
