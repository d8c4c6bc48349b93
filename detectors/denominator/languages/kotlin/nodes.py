"""Lowers Kotlin's statements and expressions, one level at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from denominator.languages import _jvm
from denominator.languages.kotlin.grammar import (
    WRAPPERS,
    Raw,
    after,
    branch,
    each,
    leaf,
    name_of,
    named,
    parts,
    statements,
    title,
    tokens,
    trailing_lambda,
    wrapped,
)
from denominator.source.module import Variable
from denominator.source.syntax import ABSENT, Kind, Node

TYPES = ("class_declaration", "object_declaration", "companion_object", "object_literal")

_OPERATORS = {"&&": "and", "||": "or", "?:": "??", "===": "is", "!==": "is not"}
_CHECKS = {"is": "instanceof", "!is": "not instanceof", "in": "in", "!in": "not in"}
_COLLECTIONS = {
    **dict.fromkeys(("listOf", "mutableListOf", "emptyList", "arrayOf", "emptyArray"), "list"),
    **dict.fromkeys(("setOf", "mutableSetOf", "emptySet"), "set"),
}
_MAPS = ("mapOf", "mutableMapOf", "emptyMap")
_VALUELESS = frozenset({Kind.ASSIGN, Kind.DECLARE, Kind.DEFINITION, Kind.JUMP, Kind.LOOP, Kind.RETURN, Kind.THROW})


def lower(raw: Raw | None) -> Node:
    while raw is not None:
        kind = raw.kind()
        inner = wrapped(raw, kind) if kind in WRAPPERS else None
        if inner is None:
            lowering = _LOWERINGS.get(kind)
            return lowering(raw) if lowering else branch(Kind.OTHER, kind, raw, _each)
        raw = inner
    return ABSENT


def block(raw: Raw | None, *, tail: bool = False) -> Node:
    """The statements that a body, a lambda or a clause holds. With `tail`, the last one's value is returned."""
    return branch(Kind.BLOCK, "", raw, lambda raw: _statements(raw, tail)) if raw else ABSENT


def parameters(raw: Raw | None) -> list[Variable]:
    """The parameters of a function, a setter or a lambda."""
    found: list[Variable] = []
    for child in named(raw):
        kind = child.kind()
        if kind in ("parameter", "parameter_with_optional_type", "variable_declaration"):
            found.append(variable(child))
        elif kind == "multi_variable_declaration":
            found += map(variable, named(child))
        elif found and (before := child.prev()) and before.kind() == "=":
            found[-1] = found[-1]._replace(value=lower(child))
    return found


def variable(raw: Raw) -> Variable:
    name = "".join(map(name_of, each(raw, ("simple_identifier",))[:1]))
    return Variable(name, lower(after(raw, ":")), lower(after(raw, "=")))


def decorators(raw: Raw) -> list[Node]:
    """One `@` may bring several, as in `@[Test Ignore]`."""
    groups = [group for holder in each(raw, ("modifiers",)) for group in each(holder, ("annotation",))]
    return [lower(mark) for group in groups for mark in named(group) if mark.kind() != "use_site_target"]


def bases(raw: Raw) -> list[Node]:
    return [lower(base) for base in each(raw, ("delegation_specifier",))]


def _each(raw: Raw) -> list[Node]:
    return [lower(child) for child in named(raw)]


def _statements(raw: Raw, tail: bool) -> list[Node]:
    inner = statements(raw)
    return [_statement(child, tail and child is inner[-1]) for child in inner]


def _statement(raw: Raw, tail: bool) -> Node:
    kind = raw.kind()
    if kind == "if_expression":
        return _if(raw, lambda body: block(body, tail=tail and after(raw, "else") is not None))
    if kind in ("when_expression", "try_expression"):
        return _when(raw, tail) if kind == "when_expression" else _try(raw, tail)
    node = lower(raw)
    if tail and node.kind not in _VALUELESS:
        return leaf(Kind.RETURN, "", raw, (node,))
    if node.kind == Kind.CALL and _called(raw) == "runCatching" and (body := trailing_lambda(raw)):
        # With its result thrown away, this is a `try` that swallows everything.
        swallow = leaf(Kind.CATCH, "", raw, (leaf(Kind.NAME, "Throwable", raw), leaf(Kind.BLOCK, "", raw)))
        return node if "return@" in body.text() else leaf(Kind.TRY, "", raw, (block(body), swallow, ABSENT, ABSENT))
    return node


def _if(raw: Raw, arm: Callable[[Raw | None], Node]) -> Node:
    def expand(raw: Raw) -> Sequence[Node]:
        then, otherwise = (
            body if body and body.kind() == "control_structure_body" else None
            for body in (after(raw, ")"), after(raw, "else"))
        )
        return lower(after(raw, "(")), arm(then) if then else leaf(Kind.BLOCK, "", raw), arm(otherwise)

    return branch(Kind.IF, "", raw, expand)


def _value_arm(raw: Raw | None) -> Node:
    return lower(statements(raw)[0]) if raw and len(statements(raw)) == 1 else block(raw)


def _when(raw: Raw, tail: bool = False) -> Node:
    def case(entry: Raw) -> Sequence[Node]:
        patterns, found = [lower(child) for child in each(entry, ("when_condition",))], parts(entry)
        pattern = leaf(Kind.LIST, "set", entry, patterns) if len(patterns) > 1 else next(iter(patterns), ABSENT)
        return pattern, lower(found.get("guard_condition")), block(found.get("control_structure_body"), tail=tail)

    def expand(raw: Raw) -> Sequence[Node]:
        cases = [branch(Kind.CASE, "", entry, case) for entry in each(raw, ("when_entry",))]
        return lower(parts(raw).get("when_subject")), *cases

    return branch(Kind.SWITCH, "", raw, expand)


def _try(raw: Raw, tail: bool = False) -> Node:
    def catch(clause: Raw) -> Node:
        error = variable(clause)
        return leaf(Kind.CATCH, error.name, clause, (error.type, block(clause, tail=tail)))

    def expand(raw: Raw) -> Sequence[Node]:
        catches = map(catch, each(raw, ("catch_block",)))
        return block(raw, tail=tail), *catches, ABSENT, block(parts(raw).get("finally_block"))

    return branch(Kind.TRY, "", raw, expand)


def _loop(raw: Raw) -> Sequence[Node]:
    body = block(parts(raw).get("control_structure_body") or raw)
    if raw.kind() == "for_statement":
        return _target(raw), lower(after(raw, "in")), body, ABSENT
    return ABSENT, lower(after(raw, "(")), body, ABSENT


def _jump(raw: Raw) -> Node:
    keyword = tokens(raw)[0].text().partition("@")[0]
    if keyword in ("break", "continue"):
        return leaf(Kind.JUMP, keyword, raw)
    value = next((child for child in named(raw) if child.kind() != "label"), None)
    return branch(Kind.THROW if keyword == "throw" else Kind.RETURN, "", raw, lambda _: (lower(value),))


def _target(raw: Raw) -> Node:
    found = parts(raw)
    if several := found.get("multi_variable_declaration"):
        return leaf(Kind.LIST, "tuple", several, _each(several))
    return lower(found.get("variable_declaration"))


def _declare(raw: Raw) -> Sequence[Node]:
    found = parts(raw)
    declared, value = found.get("variable_declaration"), after(raw, "=")
    if delegate := found.get("property_delegate"):
        value = named(delegate)[-1]
        body = trailing_lambda(value) if value.text().startswith("lazy") else None
        if body and len(statements(body)) == 1:
            value = statements(body)[0]
    return _target(raw), lower(after(declared, ":")) if declared else ABSENT, lower(value)


def _chain(raw: Raw) -> Node:
    """An expression and the members and indexes that follow it."""
    head, *suffixes = named(raw)
    node = None
    for suffix in suffixes:
        node = _link(raw, node or head, suffix)
    return node or lower(head)


def _link(raw: Raw, before: Node | Raw, suffix: Raw) -> Node:
    def subject() -> Node:
        return before if isinstance(before, Node) else lower(before)

    if suffix.kind() != "indexing_suffix":
        return branch(Kind.MEMBER, "".join(map(name_of, tokens(suffix)[-1:])), raw, lambda _: (subject(),))
    indexes = named(suffix)
    if len(indexes) == 1:
        return branch(Kind.INDEX, "", raw, lambda _: (subject(), lower(indexes[0])))
    return branch(Kind.INDEX, "", raw, lambda _: (subject(), branch(Kind.LIST, "tuple", suffix, _each)))


def _called(raw: Raw) -> str:
    """The callee, if it is a bare name."""
    callee = raw.child(0)
    return callee.text() if callee and callee.kind() == "simple_identifier" else ""


def _call(raw: Raw) -> Node:
    name = _called(raw)
    if name in _COLLECTIONS:
        return branch(Kind.LIST, _COLLECTIONS[name], raw, lambda raw: _callee_and_arguments(raw)[1:])
    if name in _MAPS:
        return branch(Kind.MAP, "", raw, lambda raw: [_pair(entry) for entry in _callee_and_arguments(raw)[1:]])
    return branch(Kind.CALL, "", raw, _callee_and_arguments)


def _callee_and_arguments(raw: Raw) -> list[Node]:
    callee, *rest = named(raw)
    if callee.kind() == "call_expression" and rest and not each(rest[0], ("value_arguments",)):
        # `f(x) { }` is one call, however the grammar nests it.
        callee, *inner = named(callee)
        rest = inner + rest
    found = [lower(callee)]
    for part in (part for suffix in rest for part in (named(suffix) if suffix.kind() == "call_suffix" else [suffix])):
        if (kind := part.kind()) != "type_arguments":
            found += _each(part) if kind == "value_arguments" else [lower(part)]
    return found


def _pair(entry: Node) -> Node:
    if entry.kind == Kind.CALL and entry.children[0].kind == Kind.MEMBER and entry.children[0].text == "to":
        return Node(Kind.PAIR, "", entry.line, entry.end_line, (entry.children[0].children[0], entry.children[-1]))
    return Node(Kind.SPREAD, "*", entry.line, entry.end_line, (entry,))


def _argument(raw: Raw) -> Node:
    inner = named(raw)
    if len(inner) > 1 and (value := after(raw, "=")) and (name := title(raw)):
        return branch(Kind.KEYWORD, name_of(name), raw, lambda _: (lower(value),))
    return lower(inner[-1])


def _infix(raw: Raw) -> Sequence[Node]:
    left, name, *right = named(raw)
    return leaf(Kind.MEMBER, name_of(name), raw, (lower(left),)), *map(lower, right)


def _operator(raw: Raw) -> str:
    written = "".join(token.text() for token in tokens(raw)[1:-1])
    return _CHECKS.get(written) or _OPERATORS.get(written, written)


def _operation(kind: str) -> Callable[[Raw], Node]:
    return lambda raw: branch(kind, _operator(raw), raw, lambda raw: (lower(raw.child(0)), lower(tokens(raw)[-1])))


def _unary(raw: Raw) -> Node:
    operator = tokens(raw)[0 if raw.kind() == "prefix_expression" else -1].text()
    if operator in ("++", "--"):
        return branch(Kind.ASSIGN, f"{operator[0]}=", raw, lambda raw: [*_each(raw), leaf(Kind.NUMBER, "1", raw)])
    return branch(Kind.UNARY, "not" if operator == "!" else operator, raw, _each)


def _string(raw: Raw) -> Node:
    plain = str if raw.text().lstrip("$").startswith('"""') else _jvm.unescaped
    pieces = each(raw, ("string_content", "interpolated_identifier", "interpolated_expression"))
    if all(piece.kind() == "string_content" for piece in pieces):
        return leaf(Kind.STRING, plain("".join(piece.text() for piece in pieces)), raw)

    def lowered(piece: Raw) -> Node:
        return leaf(Kind.STRING, plain(piece.text()), piece) if piece.kind() == "string_content" else lower(piece)

    return branch(Kind.TEMPLATE, "", raw, lambda _: [lowered(piece) for piece in pieces])


def _name(raw: Raw) -> Node:
    name = name_of(raw)
    return leaf(Kind.NULL, "", raw) if name == "Unit" else leaf(Kind.NAME, name, raw)


def _dotted(raw: Raw) -> Node:
    """A type such as `a.B<C>`, or a reference such as `a::b`."""
    node = ABSENT
    for child in tokens(raw):
        if child.kind() == "type_arguments":
            node = leaf(Kind.INDEX, "", raw, (node, branch(Kind.LIST, "tuple", child, _each)))
        elif child.is_named() or child.kind() == "class":
            node = lower(child) if node is ABSENT else leaf(Kind.MEMBER, name_of(child), raw, (node,))
    return node


def _function(raw: Raw) -> Sequence[Node]:
    """The parameters and body of a lambda, a function or a type."""
    found = parts(raw)
    declared = parameters(found.get("lambda_parameters") or found.get("function_value_parameters"))
    body = found.get("function_body") or found.get("class_body") or found.get("enum_class_body") or raw
    tail = raw.kind() == "lambda_literal" or body.text().startswith("=")
    return leaf(Kind.LIST, "", raw, [leaf(Kind.NAME, one.name, raw) for one in declared]), block(body, tail=tail)


def _definition(raw: Raw) -> Node:
    name = title(raw)
    text = name_of(name) if name else _jvm.ANONYMOUS
    return branch(Kind.DEFINITION, text, raw, lambda raw: [*_function(raw), *decorators(raw), *bases(raw)])


def _as(kind: str, expand: Callable[[Raw], Sequence[Node]], text: str = "") -> Callable[[Raw], Node]:
    return lambda raw: branch(kind, text, raw, expand)


_LOWERINGS: dict[str, Callable[[Raw], Node]] = {
    **dict.fromkeys(("simple_identifier", "type_identifier", "interpolated_identifier"), _name),
    "this_expression": lambda raw: leaf(Kind.NAME, "this", raw),
    "super_expression": lambda raw: leaf(Kind.NAME, "super", raw),
    "null_literal": lambda raw: leaf(Kind.NULL, "", raw),
    "boolean_literal": lambda raw: leaf(Kind.BOOLEAN, raw.text(), raw),
    **dict.fromkeys(
        (f"{kind}_literal" for kind in ("integer", "long", "real", "hex", "bin", "unsigned")),
        lambda raw: leaf(Kind.NUMBER, _jvm.number(raw.text()), raw),
    ),
    "character_literal": lambda raw: leaf(Kind.STRING, _jvm.unescaped(raw.text()[1:-1]), raw),
    "string_literal": _string,
    "collection_literal": _as(Kind.LIST, _each, "list"),
    **dict.fromkeys(("user_type", "callable_reference"), _dotted),
    **dict.fromkeys(("navigation_expression", "indexing_expression", "directly_assignable_expression"), _chain),
    **dict.fromkeys(("call_expression", "constructor_invocation"), _call),
    "infix_expression": _as(Kind.CALL, _infix),
    "value_argument": _argument,
    "spread_expression": _as(Kind.SPREAD, _each, "*"),
    **dict.fromkeys(("prefix_expression", "postfix_expression"), _unary),
    **dict.fromkeys(
        (
            f"{kind}_expression"
            for kind in ("additive", "multiplicative", "range", "elvis", "conjunction", "disjunction")
        ),
        _operation(Kind.BINARY),
    ),
    **dict.fromkeys(("equality_expression", "comparison_expression", "check_expression"), _operation(Kind.COMPARE)),
    "assignment": _operation(Kind.ASSIGN),
    "property_declaration": _as(Kind.DECLARE, _declare),
    **dict.fromkeys(("lambda_literal", "anonymous_function"), _as(Kind.LAMBDA, _function)),
    "jump_expression": _jump,
    "if_expression": lambda raw: _if(raw, _value_arm),
    "when_expression": _when,
    "try_expression": _try,
    "for_statement": _as(Kind.LOOP, _loop, "for"),
    **dict.fromkeys(("while_statement", "do_while_statement"), _as(Kind.LOOP, _loop, "while")),
    **dict.fromkeys(
        (*TYPES, "function_declaration", "secondary_constructor", "anonymous_initializer", "getter", "setter"),
        _definition,
    ),
}
