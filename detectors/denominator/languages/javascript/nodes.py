"""Lowers the statements, expressions and types of JavaScript and TypeScript, one level at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from denominator.languages._tree_sitter import (
    Lowerer,
    Lowering,
    Raw,
    branch,
    lazily,
    leaf,
    named,
    text_of,
)
from denominator.languages.javascript import shapes
from denominator.languages.javascript.shapes import bare, part, spelling, unescaped
from denominator.source.syntax import ABSENT, ELEMENT, Kind, Node, Pattern, Slot

_Expand = Callable[[Raw], Sequence[Node]]

_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "in", "instanceof"})
_OPERATORS = {"===": "==", "!==": "!=", "&&": "and", "||": "or", "!": "not"}
_DECLARATIONS = frozenset({"lexical_declaration", "variable_declaration"})
_TRANSPARENT = _DECLARATIONS | {"expression_statement", "ambient_declaration", "sequence_expression", "else_clause"}
_IDLE = frozenset({"empty_statement", "string", "hash_bang_line", "decorator", "statement_identifier"})


def block(raw: Raw | None) -> Node:
    """A braced body, or a single statement, as a BLOCK."""
    if raw is None:
        return ABSENT
    if raw.type == "else_clause" or raw.type == "finally_clause":
        raw = (named(raw) or [raw])[0]
    if raw.type in ("statement_block", "program", "class_body", "interface_body", "enum_body"):
        return branch(Kind.BLOCK, "", raw, lambda whole: _statements(named(whole)))
    return branch(Kind.BLOCK, "", raw, lambda single: _statements([single]))


def body(function: Raw) -> Node:
    """The BLOCK of a function or a type. A signature's is empty."""
    raw = function.child_by_field_name("body")
    if raw is None:
        return leaf(Kind.BLOCK, "", function)
    if function.type == "arrow_function" and raw.type != "statement_block":
        return leaf(Kind.BLOCK, "", raw, [branch(Kind.RETURN, "", raw, lambda value: [lower(value)])])
    return block(raw)


def _statements(raws: Iterable[Raw]) -> list[Node]:
    found: list[Node] = []
    pending = list(raws)[::-1]
    while pending:
        raw = pending.pop()
        kind = raw.type
        if kind in _TRANSPARENT or kind == "labeled_statement":
            pending += reversed(named(raw))
        elif kind == "export_statement" and (inner := part(raw, "declaration") or part(raw, "value")):
            pending.append(inner)
        elif kind == "variable_declarator":
            found += _picked(raw) or [lower(raw)]
        elif kind not in _IDLE:
            found.append(lower(raw))
    return found


def _picked(declarator: Raw) -> list[Node]:
    """`const { a, b: c } = db` as `a = db.a` and `c = db.b`, so that it reads like any other alias."""
    pattern = declarator.child_by_field_name("name")
    if pattern is None or pattern.type != "object_pattern":
        return []
    source = part(declarator, "value")
    if source is None or source.type not in ("identifier", "this", "member_expression"):
        return []
    found = []
    for each in named(pattern):
        target = part(each, "value") or each
        if target.type not in ("identifier", "shorthand_property_identifier_pattern"):
            return []
        value = leaf(Kind.MEMBER, spelling(part(each, "key") or each), each, [lower(source)])
        found.append(leaf(Kind.DECLARE, "", each, [lower(target), ABSENT, value]))
    return found


def _fields(*names: str) -> _Expand:
    return lambda raw: [lower(raw.child_by_field_name(name)) for name in names]


def _parts(raw: Raw) -> list[Node]:
    return lower.parts(raw)


def _only(raw: Raw) -> list[Node]:
    return lower.parts(raw)[:1] or [ABSENT]


def _name(raw: Raw) -> Node:
    return leaf(Kind.NAME, text_of(raw), raw)


def _unwrapped(raw: Raw) -> Node:
    inner = bare(raw)
    return leaf(Kind.NULL, "", raw) if inner.type in shapes.WRAPPERS else lower(inner)


def _operator(raw: Raw) -> str:
    operator = raw.child_by_field_name("operator")
    return _OPERATORS.get(operator.type, operator.type) if operator is not None else ""


def _binary(raw: Raw) -> Node:
    operator = _operator(raw)
    return branch(Kind.COMPARE if operator in _COMPARISONS else Kind.BINARY, operator, raw, _SIDES)


def _unary(raw: Raw) -> Node:
    operator, operand = _operator(raw), part(raw, "argument")
    if operator == "void" and operand is not None and operand.type != "unary_expression":
        return leaf(Kind.NULL, "", raw) if operand.type == "number" else lower(operand)
    if operator == "delete":
        return branch(Kind.DELETE, "", raw, _only)
    return branch(Kind.UNARY, operator, raw, _only)


def _update(raw: Raw) -> Node:
    one = leaf(Kind.NUMBER, "1", raw)
    return branch(Kind.ASSIGN, f"{_operator(raw)[:1]}=", raw, lambda whole: [*_only(whole), one])


def _call(raw: Raw) -> Node:
    callee = raw.child_by_field_name("function") or raw.child_by_field_name("constructor")
    if callee is not None and callee.type == "await_expression":
        # The grammar reads `await f<T>(x)` as `(await f)<T>(x)`.
        inner = branch(Kind.CALL, "", raw, lambda call: [*_only(callee), *map(lower, shapes.arguments(call))])
        return leaf(Kind.AWAIT, "", raw, [inner])
    return branch(Kind.CALL, "", raw, lambda call: [lower(callee), *map(lower, shapes.arguments(call))])


def _template(raw: Raw) -> Node:
    if any(each.type == "template_substitution" for each in raw.named_children):
        return branch(Kind.TEMPLATE, "", raw, _parts)
    return leaf(Kind.STRING, spelling(raw), raw)


def _key(raw: Raw) -> Node:
    key = shapes.name_of(raw) or raw
    return lower(key) if key.type == "computed_property_name" else leaf(Kind.STRING, spelling(key), key)


def _entry(raw: Raw) -> Node:
    if raw.type == "spread_element":
        return branch(Kind.SPREAD, "**", raw, _only)
    if raw.type == "method_definition":
        return leaf(Kind.PAIR, "", raw, [_key(raw), branch(Kind.LAMBDA, "", raw, _function)])
    return branch(Kind.PAIR, "", raw, lambda pair: [_key(pair), lower(part(pair, "value") or pair)])


def _function(raw: Raw) -> list[Node]:
    names = [_name(each) for each in shapes.bound_names(*shapes.parameters(raw))]
    listed = leaf(Kind.LIST, "tuple", raw, names)
    return [Pattern(listed, lambda: _placed(shapes.parameters(raw), ())) if names else listed, body(raw)]


def _pattern(raw: Raw) -> Node:
    names = [_name(each) for each in shapes.bound_names(raw)] or _parts(raw)
    return Pattern(leaf(Kind.LIST, "tuple", raw, names), lambda: _slots(raw, ()))


def _placed(patterns: Sequence[Raw], steps: tuple[int | str, ...]) -> Iterator[Slot]:
    return (slot for place, each in enumerate(patterns) for slot in _slots(each, (*steps, place)))


def _slots(raw: Raw, steps: tuple[int | str, ...], default: Node = ABSENT) -> Iterator[Slot]:
    if raw.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield Slot(text_of(raw), steps, default)
    elif raw.type == "rest_pattern":
        rest = "*" if isinstance(steps[-1], int) else "**"
        yield from (Slot(text_of(each), steps, rest=rest) for each in shapes.bound_names(raw))
    elif raw.type == "array_pattern":
        # Commas count the positions, since one may be left empty.
        place = 0
        for each in raw.children:
            place += each.type == ","
            yield from _slots(each, (*steps, place))
    elif raw.type == "object_pattern":
        for each in named(raw):
            key = part(each, "key") or part(each, "left") or each
            yield from _slots(part(each, "value") or each, (*steps, spelling(key)))
    elif inner := part(raw, "pattern") or part(raw, "left"):
        yield from _slots(inner, steps, lower(part(raw, "value") or part(raw, "right")))


def _definition(raw: Raw) -> Node:
    return branch(Kind.DEFINITION, spelling(shapes.name_of(raw)), raw, _definition_parts)


def _definition_parts(raw: Raw) -> list[Node]:
    return [*_function(raw), *map(lower, [*raw.children_by_field_name("decorator"), *shapes.heritage(raw)])]


def _declared(raw: Raw) -> list[Node]:
    name = shapes.name_of(raw)
    target: Node
    if name and name.type == "object_pattern":
        target = Pattern(branch(Kind.LIST, "tuple", name, _unpacked), lambda: _slots(name, ()))
    else:
        target = lower(name)
    return [target, lower(part(raw, "type")), lower(part(raw, "value"))]


def _unpacked(pattern: Raw) -> list[Node]:
    """The names that a pattern binds. One that differs from its key, as in `{ drafts: store }`, is a PAIR with it."""
    found = []
    for each in named(pattern):
        for name in map(_name, shapes.bound_names(each)):
            found.append(leaf(Kind.PAIR, "", each, [_key(each), name]) if each.type == "pair_pattern" else name)
    return found


def _if(raw: Raw) -> list[Node]:
    return [lower(part(raw, "condition")), block(part(raw, "consequence")), block(part(raw, "alternative"))]


def _while(raw: Raw) -> list[Node]:
    return [ABSENT, lower(part(raw, "condition")), block(part(raw, "body")), ABSENT]


def _for_each(raw: Raw) -> list[Node]:
    return [lower(part(raw, "left")), lower(part(raw, "right")), block(part(raw, "body")), ABSENT]


def _for(raw: Raw) -> list[Node]:
    """The initialiser stands as the target, and the step ends the body."""
    start, condition, step = (
        _statements(each for each in raw.children_by_field_name(field) if each.is_named)
        for field in ("initializer", "condition", "increment")
    )
    target = start[0] if len(start) == 1 else leaf(Kind.LIST, "tuple", raw, start) if start else ABSENT
    repeated = leaf(Kind.BLOCK, "", raw, [*block(part(raw, "body")).children, *step])
    return [target, condition[-1] if condition else ABSENT, repeated, ABSENT]


def _switch(raw: Raw) -> list[Node]:
    cases = [branch(Kind.CASE, "", case, _case) for each in raw.children_by_field_name("body") for case in named(each)]
    return [lower(part(raw, "value")), *cases]


def _case(raw: Raw) -> list[Node]:
    statements = [each for each in raw.children_by_field_name("body") if each.type != "comment"]
    return [lower(part(raw, "value")), ABSENT, leaf(Kind.BLOCK, "", raw, _statements(statements))]


def _try(raw: Raw) -> list[Node]:
    catches = [
        leaf(Kind.CATCH, text_of(part(each, "parameter")), each, [ABSENT, block(part(each, "body"))])
        for each in raw.children_by_field_name("handler")
    ]
    return [block(part(raw, "body")), *catches, ABSENT, block(part(raw, "finalizer"))]


def _element(raw: Raw) -> list[Node]:
    tag = raw.child_by_field_name("open_tag") or raw
    name = tag.child_by_field_name("name")
    found = [leaf(Kind.NAME, "Fragment", tag) if name is None else lower(name)]
    found += map(lower, tag.children_by_field_name("attribute"))
    for child in map(lower, named(raw)[1:-1] if raw.type == "jsx_element" else ()):
        # White space and comments between tags are layout.
        if child.kind != Kind.NULL and (child.kind != Kind.STRING or child.text.strip()):
            found.append(child)
    return found


def _attribute(raw: Raw) -> Node:
    name, *value = named(raw)
    return branch(
        Kind.KEYWORD, text_of(name), raw, lambda _: [lower(value[0]) if value else leaf(Kind.BOOLEAN, "true", raw)]
    )


def _member(owner: str, name: str) -> Lowering:
    expand = _fields(owner)
    return lambda raw: branch(Kind.MEMBER, text_of(raw.child_by_field_name(name)), raw, expand)


def _export(raw: Raw) -> Node:
    source = raw.child_by_field_name("source")
    return branch(Kind.OTHER, raw.type, raw, _parts) if source is None else leaf(Kind.IMPORT, spelling(source), raw)


_SIDES = _fields("left", "right")

lower: Lowerer = Lowerer(
    {
        **dict.fromkeys(shapes.WRAPPERS, _unwrapped),
        **dict.fromkeys(("identifier", "this", "super", "import", "meta_property", "type_identifier"), _name),
        **dict.fromkeys(("property_identifier", "private_property_identifier", "jsx_namespace_name"), _name),
        **dict.fromkeys(("shorthand_property_identifier", "shorthand_property_identifier_pattern"), _name),
        **dict.fromkeys(("null", "undefined"), lambda raw: leaf(Kind.NULL, "", raw)),
        **dict.fromkeys(("true", "false"), lambda raw: leaf(Kind.BOOLEAN, raw.type, raw)),
        "number": lambda raw: leaf(Kind.NUMBER, text_of(raw).replace("_", "").lower().removesuffix("n"), raw),
        "string": lambda raw: leaf(Kind.STRING, spelling(raw), raw),
        **dict.fromkeys(
            ("string_fragment", "regex_pattern", "regex_flags", "html_character_reference"),
            lambda raw: leaf(Kind.STRING, text_of(raw), raw),
        ),
        "escape_sequence": lambda raw: leaf(Kind.STRING, unescaped(text_of(raw)), raw),
        "template_string": _template,
        "member_expression": _member("object", "property"),
        "subscript_expression": lazily(Kind.INDEX, _fields("object", "index")),
        **dict.fromkeys(("call_expression", "new_expression"), _call),
        "spread_element": lazily(Kind.SPREAD, _only, "*"),
        "array": lazily(Kind.LIST, _parts, "list"),
        "object": lazily(Kind.MAP, lambda raw: [_entry(each) for each in named(raw)]),
        **dict.fromkeys(("object_pattern", "array_pattern"), _pattern),
        "unary_expression": _unary,
        "binary_expression": _binary,
        "update_expression": _update,
        "await_expression": lazily(Kind.AWAIT, _only),
        "yield_expression": lazily(Kind.YIELD, _only),
        "ternary_expression": lazily(Kind.IF, _fields("condition", "consequence", "alternative")),
        "assignment_expression": lazily(Kind.ASSIGN, _SIDES, "="),
        "augmented_assignment_expression": lambda raw: branch(Kind.ASSIGN, _operator(raw), raw, _SIDES),
        **dict.fromkeys(shapes.FUNCTION_VALUES, lazily(Kind.LAMBDA, _function)),
        **dict.fromkeys((*shapes.FUNCTION_STATEMENTS, *shapes.METHODS, *shapes.TYPES, "class"), _definition),
        **dict.fromkeys((*shapes.FIELDS, "variable_declarator", "enum_assignment"), lazily(Kind.DECLARE, _declared)),
        "statement_block": block,
        "return_statement": lazily(Kind.RETURN, _only),
        "throw_statement": lazily(Kind.THROW, _only),
        "if_statement": lazily(Kind.IF, _if),
        "switch_statement": lazily(Kind.SWITCH, _switch),
        "for_statement": lazily(Kind.LOOP, _for, "for"),
        "for_in_statement": lazily(Kind.LOOP, _for_each, "for"),
        **dict.fromkeys(("while_statement", "do_statement"), lazily(Kind.LOOP, _while, "while")),
        "break_statement": lambda raw: leaf(Kind.JUMP, "break", raw),
        "continue_statement": lambda raw: leaf(Kind.JUMP, "continue", raw),
        "try_statement": lazily(Kind.TRY, _try),
        "import_statement": lambda raw: leaf(Kind.IMPORT, spelling(raw.child_by_field_name("source")), raw),
        "export_statement": _export,
        **dict.fromkeys(("jsx_element", "jsx_self_closing_element"), lazily(Kind.CALL, _element, ELEMENT)),
        "jsx_attribute": _attribute,
        "jsx_text": lambda raw: leaf(Kind.STRING, " ".join(text_of(raw).split()), raw),
        "predefined_type": lambda raw: leaf(Kind.NULL, "", raw) if raw.text == b"void" else _name(raw),
        "nested_type_identifier": _member("module", "name"),
        "generic_type": lazily(Kind.INDEX, _fields("name", "type_arguments")),
        "type_arguments": lambda raw: (
            _only(raw)[0] if raw.named_child_count == 1 else branch(Kind.LIST, "tuple", raw, _parts)
        ),
        "union_type": lambda raw: branch(Kind.BINARY if raw.named_child_count > 1 else Kind.OTHER, "|", raw, _parts),
    }
)
