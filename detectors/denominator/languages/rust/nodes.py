"""Lowers Rust's statements and expressions, one level at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby

from denominator.languages._native import infix, parameter_names, pointee, wrapped
from denominator.languages._tree_sitter import (
    Lowerer,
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
from denominator.languages.rust.tokens import as_keyword, as_template, reparsed
from denominator.source.module import Variable
from denominator.source.syntax import ABSENT, RECORD, Kind, Node

# What becomes of a block's last expression. None leaves it a statement.
_Tail = Callable[[Node], Node] | None

# These leave no node: each stands for the child in this field, or else for its last.
_TRANSPARENT = {
    **dict.fromkeys(
        (
            "parenthesized_expression",
            "expression_statement",
            "else_clause",
            "unsafe_block",
            "mut_pattern",
            "ref_pattern",
            "reference_pattern",
        ),
        "",
    ),
    **dict.fromkeys(("reference_expression", "type_cast_expression"), "value"),
    **dict.fromkeys(("reference_type", "pointer_type", "generic_type", "generic_type_with_turbofish"), "type"),
    **dict.fromkeys(("dynamic_type", "abstract_type"), "trait"),
    "generic_function": "function",
}
_POINTERS = frozenset({"Box", "Rc", "Arc", "Mutex", "RwLock", "RefCell"})
_SILENT = frozenset({"empty_statement", "attribute_item", "inner_attribute_item", "label", "shebang"})
_BRANCHING = frozenset({"block", "if_expression", "match_expression"})
_VALUELESS = frozenset({Kind.RETURN, Kind.JUMP, Kind.LOOP, Kind.ASSIGN, Kind.DECLARE, Kind.DEFINITION, Kind.IMPORT})


def lower(raw: Raw | None) -> Node:
    return _LOWERER(_bare(raw))


def held_type(raw: Raw | None) -> Node:
    """A type without the smart pointers and locks around it: `Arc<dyn Store>` is `Store`."""
    while raw and raw.type == "generic_type" and field_text(raw, "type").rpartition(":")[2] in _POINTERS:
        raw = _last(raw.child_by_field_name("type_arguments") or raw)
    return lower(raw)


def block(raw: Raw, tail: _Tail = None) -> Node:
    return branch(Kind.BLOCK, "", raw, lambda _: _statements(named(raw), tail))


def body_of(item: Raw) -> Node:
    """A function that gives no value has no RETURN for its last expression."""
    body = item.child_by_field_name("body")
    if body is None:
        return leaf(Kind.BLOCK, "", item)
    return block(body, _returned if item.child_by_field_name("return_type") else None)


def parameters(function: Raw) -> list[Variable]:
    declared = function.child_by_field_name("parameters")
    return [
        Variable(
            text_of(_bare(each.child_by_field_name("pattern") or each)), held_type(each.child_by_field_name("type"))
        )
        for each in (named(declared) if declared else ())
        if each.type not in ("self_parameter", "attribute_item")
    ]


def _last(raw: Raw) -> Raw | None:
    return next(reversed(named(raw)), None)


def _bare(raw: Raw | None) -> Raw | None:
    while raw is not None and (field := _TRANSPARENT.get(raw.type)) is not None:
        raw = raw.child_by_field_name(field) if field else _last(raw)
    return raw


def _returned(value: Node) -> Node:
    return wrapped(Kind.RETURN, "", value)


def _kept(value: Node) -> Node:
    """The value of an inner block, which is not thrown away as a statement's is."""
    return wrapped(Kind.OTHER, "value", value)


def _statements(raws: Sequence[Raw], tail: _Tail) -> list[Node]:
    found: list[Node] = []
    for at, raw in enumerate(raws):
        if tail and raw.type == "attribute_item" and _are_builds(raws[at:]):
            return [*found, _builds(raws[at:], tail)]
        if raw.type not in _SILENT:
            is_tail = raw is raws[-1] and not (raw.child_count and raw.children[-1].type == ";")
            found.append(_statement(raw, tail if is_tail else None))
            if raw.type == "let_declaration" and (otherwise := raw.child_by_field_name("alternative")):
                refuted = leaf(Kind.OTHER, "refuted", raw, _fields(raw, "pattern"))
                found.append(leaf(Kind.IF, "", raw, (refuted, block(otherwise), ABSENT)))
    return found


def _are_builds(raws: Sequence[Raw]) -> bool:
    """`#[cfg(a)] { … } #[cfg(not(a))] { … }`: each block gives the value in some build."""
    are_marked = len(raws) > 2 and not len(raws) % 2 and all(text_of(each).startswith("#[cfg(") for each in raws[::2])
    return are_marked and all((_bare(each) or each).type == "block" for each in raws[1::2])


def _builds(raws: Sequence[Raw], tail: _Tail) -> Node:
    mark, body, *others = raws
    then = block(_bare(body) or body, tail)
    if not others:
        return then
    otherwise = _builds(others, tail)
    condition = leaf(Kind.OTHER, "cfg", mark)
    branches = (then, otherwise if otherwise.kind == Kind.BLOCK else wrapped(Kind.BLOCK, "", otherwise))
    return wrapped(Kind.IF, "", condition, *branches)


def _statement(written: Raw, tail: _Tail) -> Node:
    raw = _bare(written) or written
    if raw.type in _BRANCHING:
        return _branching(raw, tail)
    node = _LOWERER(raw)
    return tail(node) if tail and node.kind not in _VALUELESS else node


def _branching(raw: Raw, tail: _Tail = _kept) -> Node:
    if raw.type == "block":
        return block(raw, tail)
    if raw.type == "if_expression":
        return branch(
            Kind.IF,
            "",
            raw,
            lambda _: [*_fields(raw, "condition"), _arm(raw, "consequence", tail), _arm(raw, "alternative", tail)],
        )
    arms = [each for each in named(raw.child_by_field_name("body") or raw) if each.type == "match_arm"]
    return branch(Kind.SWITCH, "", raw, lambda _: [*_fields(raw, "value"), *[_case(each, tail) for each in arms]])


def _arm(owner: Raw, field: str, tail: _Tail) -> Node:
    raw = _bare(owner.child_by_field_name(field))
    if raw is None:
        return ABSENT
    return block(raw, tail) if raw.type == "block" else branch(Kind.BLOCK, "", raw, lambda _: [_statement(raw, tail)])


def _case(raw: Raw, tail: _Tail) -> Node:
    header = raw.child_by_field_name("pattern") or raw
    pattern = header.child(0)
    tested = lower(pattern) if pattern and pattern.is_named else ABSENT
    return leaf(Kind.CASE, "", raw, (tested, *_fields(header, "condition"), _arm(raw, "value", tail)))


def _parts(raw: Raw | None) -> list[Node]:
    return [lower(child) for child in (named(raw) if raw else ()) if child.type != "attribute_item"]


def _fields(raw: Raw, *names: str) -> list[Node]:
    return [lower(raw.child_by_field_name(name)) for name in names]


def _name(raw: Raw) -> Node:
    text = text_of(raw)
    return leaf(Kind.NULL, "", raw) if text == "None" else leaf(Kind.NAME, text, raw)


def _string(raw: Raw) -> Node:
    quote = "'" if raw.type == "char_literal" else '"'
    return leaf(Kind.STRING, text_of(raw).partition(quote)[2].rpartition(quote)[0], raw)


def _path(raw: Raw) -> Node:
    if raw.child_by_field_name("path") is None:
        return leaf(Kind.NAME, field_text(raw, "name"), raw)
    return branch(Kind.MEMBER, field_text(raw, "name"), raw, lambda _: _fields(raw, "path"))


def _unary(raw: Raw) -> Node:
    operator = raw.children[0].type
    if operator == "*":
        return pointee(raw, lambda: lower(_last(raw)))
    return branch(Kind.UNARY, "not" if operator == "!" else operator, raw, _parts)


def _sides(raw: Raw) -> list[Node]:
    return _fields(raw, "left", "right")


def _declared(raw: Raw) -> list[Node]:
    """`let Some(x) = y` makes `x` stand for `y`."""
    pattern = raw.child_by_field_name("pattern") or raw.child_by_field_name("name")
    if (
        pattern
        and pattern.type == "tuple_struct_pattern"
        and field_text(pattern, "type") in ("Some", "Ok")
        and len(named(pattern)) == 2
    ):
        pattern = _last(pattern)
    return [lower(pattern), held_type(raw.child_by_field_name("type")), *_fields(raw, "value")]


def _loop(raw: Raw) -> list[Node]:
    over = raw.child_by_field_name("value") or raw.child_by_field_name("condition")
    return [*_fields(raw, "pattern"), lower(over), _arm(raw, "body", None), ABSENT]


def _item(raw: Raw) -> Node:
    name = field_text(raw, "name") or field_text(raw, "type")
    return branch(Kind.DEFINITION, name, raw, lambda _: [parameter_names(parameters(raw), raw), body_of(raw)])


def _attribute(raw: Raw) -> Node:
    """`#[a]` is a name. `#[a(b)]` and `#[a = "b"]` are calls."""
    name = lower(raw.named_child(0))
    if tokens := raw.child_by_field_name("arguments"):
        return branch(Kind.CALL, "", raw, lambda _: [name, *_arguments(tokens)])
    return leaf(Kind.CALL, "", raw, [name, *_fields(raw, "value")]) if raw.child_by_field_name("value") else name


def _macro(raw: Raw) -> Node:
    tokens = child_of_type(raw, "token_tree") or raw
    if field_text(raw, "macro") == "vec":
        return branch(Kind.LIST, "list", raw, lambda _: _arguments(tokens))
    if field_text(raw, "macro").endswith("json"):
        return branch(Kind.CALL, "", raw, lambda _: [*_fields(raw, "macro"), *_json_items(tokens)])
    return branch(Kind.CALL, "", raw, lambda _: [*_fields(raw, "macro"), *map(as_template, _arguments(tokens))])


def _json(tokens: Sequence[Raw]) -> Node:
    """The input of `json!`: an object, an array, a member of an object, or an expression."""
    if len(tokens) > 2 and tokens[1].type == ":":
        return wrapped(Kind.PAIR, "", lower(tokens[0]), _json(tokens[2:]))
    if len(tokens) == 1 and tokens[0].type == "token_tree" and tokens[0].children[0].type != "(":
        kind, text = (Kind.MAP, "") if tokens[0].children[0].type == "{" else (Kind.LIST, "list")
        return branch(kind, text, tokens[0], _json_items)
    code = b" ".join(token.text or b"" for token in tokens)
    return leaf(Kind.NULL, "", tokens[0]) if code == b"null" else lower(_bare(reparsed(b"(%b);" % code, tokens[0])))


def _json_items(tokens: Raw) -> list[Node]:
    code = (token for token in tokens.children[1:-1] if "comment" not in token.type)
    items = groupby(code, lambda token: token.type == ",")
    return [_json(list(item)) for is_comma, item in items if not is_comma]


def _arguments(tokens: Raw) -> list[Node]:
    """The grammar leaves a macro's input as tokens. Most are expressions or statements, so it is asked again."""
    inner = (tokens.text or b"")[1:-1]
    if listed := _bare(reparsed(b"[%b];" % inner, tokens)):
        return [as_keyword(each) for each in _parts(listed)]
    if statements := _bare(reparsed(b"{%b}" % inner, tokens)):
        return [block(statements, _kept)]
    return _loose_arguments(tokens)


def _loose_arguments(tokens: Raw) -> list[Node]:
    """Between each pair of commas: the names, literals and calls of tokens that are not Rust."""
    groups: list[list[Node]] = [[]]
    previous = ""
    for token in tokens.children[1:-1]:
        group, kind = groups[-1], token.type
        is_applied = bool(group) and group[-1].kind in (Kind.NAME, Kind.MEMBER) and previous in ("!", "identifier")
        if kind == ",":
            groups.append([])
        elif kind == "token_tree" and is_applied and (previous == "!" or token.children[0].type == "("):
            group.append(_loose_call(group.pop(), token))
        elif kind == "identifier" and group and previous in (".", "::"):
            group.append(wrapped(Kind.MEMBER, text_of(token), group.pop()))
        elif token.is_named and "comment" not in kind:
            group.append(lower(token))
        previous = kind
    return [group[0] if len(group) == 1 else wrapped(Kind.OTHER, "tokens", *group) for group in groups if group]


def _loose_call(callee: Node, tokens: Raw) -> Node:
    return branch(Kind.CALL, "", tokens, lambda _: [callee, *_arguments(tokens)])


_LOWERER = Lowerer(
    {
        **dict.fromkeys(_TRANSPARENT, lower),
        "identifier": _name,
        **dict.fromkeys(
            (
                "type_identifier",
                "field_identifier",
                "shorthand_field_identifier",
                "primitive_type",
                "self",
                "super",
                "crate",
                "metavariable",
                "_",
            ),
            verbatim(Kind.NAME),
        ),
        **dict.fromkeys(("integer_literal", "float_literal"), verbatim(Kind.NUMBER)),
        "boolean_literal": verbatim(Kind.BOOLEAN),
        **dict.fromkeys(("string_literal", "raw_string_literal", "char_literal"), _string),
        **dict.fromkeys(("unit_expression", "unit_type"), lambda raw: leaf(Kind.NULL, "", raw)),
        **dict.fromkeys(("scoped_identifier", "scoped_type_identifier"), _path),
        "field_expression": lambda raw: branch(
            Kind.MEMBER, field_text(raw, "field"), raw, lambda _: _fields(raw, "value")
        ),
        "index_expression": lazily(Kind.INDEX, _parts),
        "call_expression": lazily(
            Kind.CALL, lambda raw: [*_fields(raw, "function"), *_parts(raw.child_by_field_name("arguments"))]
        ),
        "struct_expression": lazily(
            Kind.CALL, lambda raw: [*_fields(raw, "name"), *_parts(raw.child_by_field_name("body"))], RECORD
        ),
        "field_initializer": lambda raw: branch(
            Kind.KEYWORD, field_text(raw, "field"), raw, lambda _: _fields(raw, "value")
        ),
        "shorthand_field_initializer": lambda raw: branch(Kind.KEYWORD, text_of(_last(raw)), raw, _parts),
        "base_field_initializer": lazily(Kind.SPREAD, _parts, "**"),
        "macro_invocation": _macro,
        "token_tree": lazily(Kind.OTHER, _arguments, "tokens"),
        "attribute": _attribute,
        "array_expression": lazily(Kind.LIST, _parts, "list"),
        **dict.fromkeys(("tuple_expression", "tuple_pattern"), lazily(Kind.LIST, _parts, "tuple")),
        "unary_expression": _unary,
        "try_expression": lazily(Kind.UNARY, _parts, "?"),
        "await_expression": lazily(Kind.AWAIT, _parts),
        "binary_expression": lambda raw: branch(*infix(field_text(raw, "operator")), raw, _sides),
        "let_chain": lazily(Kind.BINARY, _parts, "and"),
        "closure_expression": lazily(
            Kind.LAMBDA, lambda raw: [parameter_names(parameters(raw), raw), _arm(raw, "body", _returned)]
        ),
        "async_block": lazily(Kind.LAMBDA, lambda raw: [parameter_names((), raw), block(_last(raw) or raw, _returned)]),
        **dict.fromkeys(_BRANCHING, _branching),
        "assignment_expression": lazily(Kind.ASSIGN, _sides, "="),
        "compound_assignment_expr": lambda raw: branch(Kind.ASSIGN, field_text(raw, "operator"), raw, _sides),
        **dict.fromkeys(
            ("let_declaration", "let_condition", "const_item", "static_item"), lazily(Kind.DECLARE, _declared)
        ),
        "return_expression": lazily(Kind.RETURN, lambda raw: _parts(raw) or [ABSENT]),
        "for_expression": lazily(Kind.LOOP, _loop, "for"),
        **dict.fromkeys(("while_expression", "loop_expression"), lazily(Kind.LOOP, _loop, "while")),
        "break_expression": lazily(Kind.JUMP, _parts, "break"),
        "continue_expression": lambda raw: leaf(Kind.JUMP, "continue", raw),
        **dict.fromkeys(
            (
                "function_item",
                "function_signature_item",
                "struct_item",
                "enum_item",
                "union_item",
                "trait_item",
                "impl_item",
                "mod_item",
            ),
            _item,
        ),
        "macro_definition": lambda raw: leaf(Kind.OTHER, raw.type, raw, _fields(raw, "name")),
        "use_declaration": lambda raw: leaf(Kind.IMPORT, "".join(field_text(raw, "argument").split()), raw),
    }
)
