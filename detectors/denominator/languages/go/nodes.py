"""Lowers Go's statements and expressions, one level at a time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from denominator.languages._native import infix, parameter_names, pointee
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
from denominator.source.module import Variable
from denominator.source.syntax import ABSENT, RECORD, Kind, Node

# These leave no node: each stands for the child in this field, or else for its first.
_TRANSPARENT = {
    **dict.fromkeys(
        (
            "parenthesized_expression",
            "parenthesized_type",
            "expression_statement",
            "literal_element",
            "pointer_type",
            "type_elem",
        ),
        "",
    ),
    "type_assertion_expression": "operand",
    **dict.fromkeys(("generic_type", "type_instantiation_expression"), "type"),
}
_GROUPS = frozenset(
    {"statement_list", "labeled_statement", "var_declaration", "var_spec_list", "const_declaration", "type_declaration"}
)
_SILENT = frozenset({"label_name", "empty_statement", "package_clause"})
_WITH_INITIALIZER = frozenset({"if_statement", "expression_switch_statement", "type_switch_statement"})


def lower(raw: Raw | None) -> Node:
    while raw is not None:
        kind = raw.type
        if kind in _TRANSPARENT:
            field = _TRANSPARENT[kind]
            raw = raw.child_by_field_name(field) if field else next(iter(named(raw)), None)
        elif kind == "expression_list" and raw.named_child_count == 1:
            raw = raw.named_child(0)
        elif kind == "unary_expression" and raw.children[0].type == "&":
            raw = raw.child_by_field_name("operand")
        else:
            break
    return _LOWERER(raw)


def block(raw: Raw) -> Node:
    return branch(Kind.BLOCK, "", raw, lambda _: _statements(named(raw)))


def variables(declarations: Raw | None) -> list[Variable]:
    """The parameters or fields of a list. One with no name is `_`."""
    return [
        Variable(name, lower(each.child_by_field_name("type")))
        for each in (named(declarations) if declarations else ())
        for name in [text_of(name) for name in each.children_by_field_name("name") if name.is_named] or ["_"]
    ]


def _statements(raws: Sequence[Raw]) -> list[Node]:
    """An initializer (`if x := f(); …`) becomes the statement before its owner."""
    found = []
    pending = list(reversed(raws))
    while pending:
        raw = pending.pop()
        kind = raw.type
        if kind in _GROUPS:
            pending += reversed(named(raw))
        elif kind not in _SILENT:
            header = (
                child_of_type(raw, "for_clause")
                if kind == "for_statement"
                else raw
                if kind in _WITH_INITIALIZER
                else None
            )
            if header and (initializer := header.child_by_field_name("initializer")):
                found.append(lower(initializer))
            found.append(lower(raw))
    return found


def _parts(raw: Raw) -> list[Node]:
    return [lower(child) for child in named(raw)]


def _fields(raw: Raw, *names: str) -> list[Node]:
    return [lower(raw.child_by_field_name(name)) for name in names]


def _several(raws: Iterable[Raw], owner: Raw) -> Node:
    found = [lower(raw) for raw in raws if raw.is_named]
    return leaf(Kind.LIST, "tuple", owner, found) if len(found) > 1 else found[0] if found else ABSENT


def _call(raw: Raw) -> list[Node]:
    arguments = raw.child_by_field_name("arguments")
    return [*_fields(raw, "function"), *(_parts(arguments) if arguments else ())]


def _conversion(raw: Raw) -> Node:
    """The grammar takes `handlers[i](x)` for a conversion too, so only one to a spelt-out type leaves no node."""
    type_ = raw.child_by_field_name("type") or raw
    if type_.type == "generic_type":
        indexes = named(type_.child_by_field_name("type_arguments") or type_)
        callee = leaf(Kind.INDEX, "", type_, (lower(type_), _several(indexes, type_)))
        return branch(Kind.CALL, "", raw, lambda _: [callee, *_fields(raw, "operand")])
    if type_.type in ("parenthesized_type", "qualified_type", "type_identifier"):
        return branch(Kind.CALL, "", raw, lambda _: _fields(raw, "type", "operand"))
    return lower(raw.child_by_field_name("operand"))


def _composite(raw: Raw, fields: Sequence[str] = ()) -> Node:
    """A struct is a CALL of its type. Slices and maps are the collections that they are in other languages."""
    type_, body = raw.child_by_field_name("type"), raw.child_by_field_name("body") or raw
    kind = type_.type if type_ else ""
    if kind == "map_type":
        return branch(Kind.MAP, "", raw, lambda _: _rows(body, raw))
    if kind in ("slice_type", "array_type", "implicit_length_array_type"):
        return branch(Kind.LIST, "list", raw, lambda _: _rows(body, raw))
    callee = lower(type_) if type_ else leaf(Kind.OTHER, "elided_type", raw)
    return branch(
        Kind.CALL,
        RECORD,
        raw,
        lambda _: [callee, *map(_struct_element, named(body), [*fields, *[""] * body.named_child_count])],
    )


def _rows(body: Raw, table: Raw) -> list[Node]:
    """Where the file has a table's struct, the values that a row gives by position get their fields' names."""
    has_records = any(text_of(each).endswith("}") for each in named(body)[:3])
    struct = _struct_of(named(table.child_by_field_name("type") or table)[-1]) if has_records else None
    fields = [each.name for each in variables(child_of_type(struct, "field_declaration_list"))] if struct else []

    def row(raw: Raw) -> Node:
        if raw.type == "keyed_element":
            return branch(Kind.PAIR, "", raw, lambda _: list(map(row, named(raw))))
        values = child_of_type(raw, "literal_value")
        return _composite(values, fields) if values else lower(raw)

    return list(map(row if fields else lower, named(body)))


def _struct_of(type_: Raw) -> Raw | None:
    """The struct that a type spells out, or that a block around it declares under that name."""
    block = type_.parent if type_.type == "type_identifier" else None
    while block:
        for spec in (it for each in named(block) if each.type == "type_declaration" for it in named(each)):
            if field_text(spec, "name") == text_of(type_):
                return child_of_type(spec, "struct_type")
        block = block.parent
    return type_ if type_.type == "struct_type" else None


def _struct_element(raw: Raw, field: str) -> Node:
    if raw.type == "keyed_element" and (key := field_text(raw, "key")).isidentifier():
        return branch(Kind.KEYWORD, key, raw, lambda _: _fields(raw, "value"))
    return branch(Kind.KEYWORD, field, raw, lambda _: [lower(raw)]) if field else lower(raw)


def _unary(raw: Raw) -> Node:
    operator = field_text(raw, "operator")
    if operator == "*":
        return pointee(raw, lambda: lower(raw.child_by_field_name("operand")))
    return branch(Kind.UNARY, "not" if operator == "!" else operator, raw, lambda _: _fields(raw, "operand"))


def _sides(raw: Raw) -> list[Node]:
    return _fields(raw, "left", "right")


def _declared(raw: Raw) -> list[Node]:
    return [lower(raw.child_by_field_name("left")), ABSENT, lower(raw.child_by_field_name("right"))]


def _specified(raw: Raw) -> list[Node]:
    return [_several(raw.children_by_field_name("name"), raw), *_fields(raw, "type", "value")]


def _received(raw: Raw) -> Node:
    if raw.child_by_field_name("left") is None:
        return lower(raw.child_by_field_name("right"))
    return branch(Kind.DECLARE, "", raw, _declared)


def _stepped(raw: Raw) -> list[Node]:
    return [*_parts(raw), leaf(Kind.NUMBER, "1", raw)]


def _if(raw: Raw) -> list[Node]:
    otherwise = raw.child_by_field_name("alternative")
    if otherwise and otherwise.type == "if_statement":
        return [*_fields(raw, "condition", "consequence"), leaf(Kind.BLOCK, "", otherwise, _statements([otherwise]))]
    return _fields(raw, "condition", "consequence", "alternative")


def _for(raw: Raw) -> Node:
    header = next((child for child in named(raw) if child.type != "block"), None)
    body = lower(raw.child_by_field_name("body"))
    if header and header.type == "range_clause":
        return branch(Kind.LOOP, "for", raw, lambda _: [*_sides(header), body, ABSENT])
    if header and header.type == "for_clause":
        condition, update = _fields(header, "condition", "update")
        steps = body if update is ABSENT else branch(Kind.BLOCK, "", raw, lambda _: [*body.children, update])
        return leaf(Kind.LOOP, "while", raw, (ABSENT, condition, steps, ABSENT))
    return leaf(Kind.LOOP, "while", raw, (ABSENT, lower(header), body, ABSENT))


def _switch(raw: Raw) -> list[Node]:
    return [
        *_fields(raw, "value"),
        *[branch(Kind.CASE, "", each, _case) for each in named(raw) if each.type.endswith("_case")],
    ]


def _case(raw: Raw) -> list[Node]:
    parts = named(raw)
    body = [each for each in parts if each.type == "statement_list"]
    pattern = _several([each for each in parts if each.type != "statement_list"], raw)
    return [pattern, ABSENT, branch(Kind.BLOCK, "", raw, lambda _: _statements(body))]


def _function(raw: Raw) -> list[Node]:
    body = raw.child_by_field_name("body")
    names = parameter_names(variables(raw.child_by_field_name("parameters")), raw)
    return [names, block(body) if body else leaf(Kind.BLOCK, "", raw)]


def _type(raw: Raw) -> list[Node]:
    return [parameter_names((), raw), leaf(Kind.BLOCK, "", raw, _fields(raw, "type"))]


_LOWERER = Lowerer(
    {
        **dict.fromkeys(_TRANSPARENT, lower),
        **dict.fromkeys(
            ("identifier", "type_identifier", "field_identifier", "package_identifier", "iota"), verbatim(Kind.NAME)
        ),
        **dict.fromkeys(("int_literal", "float_literal", "imaginary_literal"), verbatim(Kind.NUMBER)),
        **dict.fromkeys(("true", "false"), verbatim(Kind.BOOLEAN)),
        **dict.fromkeys(
            ("interpreted_string_literal", "raw_string_literal", "rune_literal"),
            lambda raw: leaf(Kind.STRING, text_of(raw)[1:-1], raw),
        ),
        "nil": lambda raw: leaf(Kind.NULL, "", raw),
        "selector_expression": lambda raw: branch(
            Kind.MEMBER, field_text(raw, "field"), raw, lambda _: _fields(raw, "operand")
        ),
        "qualified_type": lambda raw: branch(
            Kind.MEMBER, field_text(raw, "name"), raw, lambda _: _fields(raw, "package")
        ),
        "index_expression": lazily(Kind.INDEX, lambda raw: _fields(raw, "operand", "index")),
        "slice_expression": lazily(
            Kind.INDEX,
            lambda raw: [
                *_fields(raw, "operand"),
                leaf(Kind.OTHER, "slice", raw, _fields(raw, "start", "end", "capacity")),
            ],
        ),
        "call_expression": lazily(Kind.CALL, _call),
        "type_conversion_expression": _conversion,
        "variadic_argument": lazily(Kind.SPREAD, _parts, "*"),
        **dict.fromkeys(("composite_literal", "literal_value"), _composite),
        "keyed_element": lazily(Kind.PAIR, _parts),
        "expression_list": lazily(Kind.LIST, _parts, "tuple"),
        "unary_expression": _unary,
        "binary_expression": lambda raw: branch(*infix(field_text(raw, "operator")), raw, _sides),
        "func_literal": lazily(Kind.LAMBDA, _function),
        "block": block,
        "assignment_statement": lambda raw: branch(Kind.ASSIGN, field_text(raw, "operator"), raw, _sides),
        "inc_statement": lazily(Kind.ASSIGN, _stepped, "+="),
        "dec_statement": lazily(Kind.ASSIGN, _stepped, "-="),
        # Sending changes the channel, as a call of `send` on it would.
        "send_statement": lazily(
            Kind.CALL, lambda raw: [leaf(Kind.MEMBER, "send", raw, _fields(raw, "channel")), *_fields(raw, "value")]
        ),
        "short_var_declaration": lazily(Kind.DECLARE, _declared),
        "receive_statement": _received,
        **dict.fromkeys(("var_spec", "const_spec"), lazily(Kind.DECLARE, _specified)),
        "return_statement": lazily(Kind.RETURN, lambda raw: _parts(raw) or [ABSENT]),
        "defer_statement": lazily(Kind.OTHER, _parts, "defer"),
        "go_statement": lazily(Kind.OTHER, _parts, "go"),
        "if_statement": lazily(Kind.IF, _if),
        "for_statement": _for,
        **dict.fromkeys(
            ("expression_switch_statement", "type_switch_statement", "select_statement"), lazily(Kind.SWITCH, _switch)
        ),
        "break_statement": lambda raw: leaf(Kind.JUMP, "break", raw),
        "continue_statement": lambda raw: leaf(Kind.JUMP, "continue", raw),
        **dict.fromkeys(
            ("function_declaration", "method_declaration", "method_elem"),
            lambda raw: branch(Kind.DEFINITION, field_text(raw, "name"), raw, _function),
        ),
        "type_spec": lambda raw: branch(Kind.DEFINITION, field_text(raw, "name"), raw, _type),
        "import_declaration": lambda raw: leaf(Kind.IMPORT, ",".join(text_of(raw).split('"')[1::2]), raw),
    }
)
