"""Lowers Java's statements and expressions, one level at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from denominator.languages import _jvm
from denominator.languages._tree_sitter import (
    Lowerer,
    Raw,
    branch,
    child_of_type,
    lazily,
    leaf,
    named,
    text_of,
    verbatim,
)
from denominator.source.module import Variable
from denominator.source.syntax import ABSENT, Kind, Node

TYPES = tuple(f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type"))
FUNCTIONS = ("method_declaration", "constructor_declaration", "compact_constructor_declaration")
VARIABLES = ("local_variable_declaration", "field_declaration", "constant_declaration")

_BODIES = frozenset({"block", "constructor_body", "program", "class_body", "interface_body", "enum_body"})
_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})
_OPERATORS = {"&&": "and", "||": "or", "!": "not"}
_WRAPPERS = frozenset({"parenthesized_expression", "cast_expression", "expression_statement", "labeled_statement"})


def block(raw: Raw | None) -> Node:
    """A body's statements, or the one statement that stands in place of a body."""
    if raw is None:
        return ABSENT
    return branch(Kind.BLOCK, "", raw, lambda raw: _statements(members(raw) if raw.type in _BODIES else [raw]))


def members(body: Raw | None) -> list[Raw]:
    children = named(body) if body else []
    if children and children[-1].type == "enum_body_declarations":
        children += named(children.pop())
    return children


def body_of(raw: Raw) -> Raw | None:
    if raw.type == "object_creation_expression":
        return child_of_type(raw, "class_body")
    return raw.child_by_field_name("body")


def parameters(raw: Raw | None) -> list[Variable]:
    found = []
    for child in [raw] if raw and raw.type == "identifier" else named(raw) if raw else []:
        if child.type == "spread_parameter":
            *_, annotation, declarator = named(child)
            found.append(Variable(text_of(declarator), lower(annotation)))
        elif child.type != "receiver_parameter":
            found.append(Variable(text_of(child.child_by_field_name("name") or child), _field(child, "type")))
    return found


def declarations(raw: Raw) -> list[Node]:
    """A DECLARE for each variable of `int a, b;`."""
    written = raw.child_by_field_name("type")

    def expand(declarator: Raw) -> Sequence[Node]:
        annotation = ABSENT if text_of(written) == "var" else lower(written)
        return _field(declarator, "name"), annotation, _field(declarator, "value")

    return [branch(Kind.DECLARE, "", each, expand) for each in raw.children_by_field_name("declarator")]


def modifiers(raw: Raw) -> list[Raw]:
    """The keywords and annotations."""
    first = raw.child(0) if raw.child_count else None
    return first.children if first and first.type == "modifiers" else []


def decorators(raw: Raw) -> list[Node]:
    return [lower(each) for each in modifiers(raw) if each.type.endswith("annotation")]


def bases(raw: Raw) -> list[Node]:
    if raw.type == "object_creation_expression":
        return [_field(raw, "type")]
    clauses = [each for each in raw.children if each.type in ("superclass", "super_interfaces", "extends_interfaces")]
    return [lower(base) for clause in clauses for base in named(child_of_type(clause, "type_list") or clause)]


def _field(raw: Raw, name: str) -> Node:
    return lower(raw.child_by_field_name(name))


def _statements(raws: Sequence[Raw]) -> list[Node]:
    found = []
    for raw in raws:
        if raw.type in VARIABLES:
            found += declarations(raw)
        elif raw.type not in (";", "package_declaration", "import_declaration"):
            found.append(lower(raw))
    return found


def _unwrapped(raw: Raw) -> Node:
    while raw.type in _WRAPPERS and named(raw):
        raw = named(raw)[-1]
    return leaf(Kind.OTHER, raw.type, raw) if raw.type in _WRAPPERS else lower(raw)


def _arguments(raw: Raw) -> list[Node]:
    arguments = raw.child_by_field_name("arguments")
    return lower.parts(arguments) if arguments else []


def _invocation(raw: Raw) -> Sequence[Node]:
    name = raw.child_by_field_name("name")
    if raw.child_by_field_name("object") is None:
        return [lower(name), *_arguments(raw)]
    return [branch(Kind.MEMBER, text_of(name), raw, lower.fields("object")), *_arguments(raw)]


def _creation(raw: Raw) -> Sequence[Node]:
    return [_field(raw, "type"), *_arguments(raw), *([_definition(raw)] if body_of(raw) else [])]


def _member(raw: Raw) -> Node:
    """`a.b`, `a::b` or `A.class`."""
    return branch(Kind.MEMBER, text_of(raw.children[-1]), raw, lambda raw: [lower(named(raw)[0])])


def _generic(raw: Raw) -> Sequence[Node]:
    return lower(named(raw)[0]), branch(Kind.LIST, "tuple", named(raw)[-1], lower.parts)


def _operation(raw: Raw) -> Node:
    operator = text_of(raw.child_by_field_name("operator"))
    if raw.type == "unary_expression":
        return branch(Kind.UNARY, _OPERATORS.get(operator, operator), raw, lower.fields("operand"))
    kind = Kind.COMPARE if operator in _COMPARISONS else Kind.BINARY
    kind = Kind.ASSIGN if raw.type == "assignment_expression" else kind
    return branch(kind, _OPERATORS.get(operator, operator), raw, lower.fields("left", "right"))


def _update(raw: Raw) -> Node:
    operator = "+=" if child_of_type(raw, "++") else "-="
    return branch(Kind.ASSIGN, operator, raw, lambda raw: [*lower.parts(raw), leaf(Kind.NUMBER, "1", raw)])


def _string(raw: Raw) -> Node:
    written = text_of(raw)
    quotes = 3 if written.startswith('"""') else 1
    return leaf(Kind.STRING, _jvm.unescaped(written[quotes:-quotes]), raw)


def _parameter_names(raw: Raw) -> Node:
    declared = parameters(raw.child_by_field_name("parameters"))
    return leaf(Kind.LIST, "", raw, [leaf(Kind.NAME, each.name, raw) for each in declared])


def _lambda(raw: Raw) -> Sequence[Node]:
    body = body_of(raw)
    if body is None or body.type == "block":
        return _parameter_names(raw), block(body)
    return _parameter_names(raw), leaf(Kind.BLOCK, "", body, [leaf(Kind.RETURN, "", body, [lower(body)])])


def _definition(raw: Raw) -> Node:
    def expand(raw: Raw) -> Sequence[Node]:
        body = body_of(raw)
        return [
            _parameter_names(raw),
            block(body) if body else leaf(Kind.BLOCK, "", raw),
            *decorators(raw),
            *bases(raw),
        ]

    return branch(Kind.DEFINITION, text_of(raw.child_by_field_name("name")) or _jvm.ANONYMOUS, raw, expand)


def _if(raw: Raw) -> Sequence[Node]:
    return _field(raw, "condition"), *(block(raw.child_by_field_name(arm)) for arm in ("consequence", "alternative"))


def _loop(raw: Raw) -> Sequence[Node]:
    if raw.type == "enhanced_for_statement":
        return _field(raw, "name"), _field(raw, "value"), block(body_of(raw)), ABSENT
    start = _statements(raw.children_by_field_name("init"))
    steps = _statements([each for each in raw.children_by_field_name("update") if each.is_named])
    target = start[0].children[0] if start and start[0].kind in (Kind.DECLARE, Kind.ASSIGN) else ABSENT
    body = block(body_of(raw))
    if steps:
        body = Node(Kind.BLOCK, "", body.line, body.end_line, [*body.children, *steps])
    return target, _field(raw, "condition"), body, ABSENT


def _switch(raw: Raw) -> Sequence[Node]:
    return [_field(raw, "condition"), *(branch(Kind.CASE, "", each, _case) for each in members(body_of(raw)))]


def _case(raw: Raw) -> Sequence[Node]:
    labels = [part for each in named(raw) if each.type == "switch_label" for part in named(each)]
    patterns = [lower(each) for each in labels if each.type != "guard"]
    guard = next((lower(named(each)[0]) for each in labels if each.type == "guard"), ABSENT)
    inner = [each for each in named(raw) if each.type != "switch_label"]
    body = block(inner[0]) if len(inner) == 1 else leaf(Kind.BLOCK, "", raw, _statements(inner))
    return leaf(Kind.LIST, "set", raw, patterns) if len(patterns) > 1 else next(iter(patterns), ABSENT), guard, body


def _try(raw: Raw) -> Node:
    body = block(body_of(raw))
    catches, final = (
        [each for each in raw.children if each.type == "catch_clause"],
        child_of_type(raw, "finally_clause"),
    )
    if resources := raw.child_by_field_name("resources"):
        held = branch(Kind.WITH, "", raw, lambda raw: [*lower.parts(resources), block(body_of(raw))])
        if not catches and not final:
            return held
        body = Node(Kind.BLOCK, "", held.line, body.end_line, [held])
    return leaf(
        Kind.TRY, "", raw, [body, *map(_catch, catches), ABSENT, block(final and child_of_type(final, "block"))]
    )


def _catch(raw: Raw) -> Node:
    error = child_of_type(raw, "catch_formal_parameter") or raw
    types = [lower(each) for each in members(child_of_type(error, "catch_type"))]
    caught = types[0] if len(types) == 1 else leaf(Kind.LIST, "tuple", error, types)
    return leaf(Kind.CATCH, text_of(error.child_by_field_name("name")), raw, (caught, block(body_of(raw))))


def _resource(raw: Raw) -> Node:
    if raw.child_by_field_name("value"):
        return branch(Kind.ASSIGN, "=", raw, lower.fields("name", "value"))
    return lower(named(raw)[0])


def _optional(count: int) -> Callable[[Raw], Sequence[Node]]:
    return lambda raw: [*lower.parts(raw), *[ABSENT] * count][:count]


_NAMES = ("identifier", "type_identifier", "this", "super", "integral_type", "floating_point_type", "boolean_type")
_MEMBERS = ("field_access", "method_reference", "class_literal", "scoped_identifier", "scoped_type_identifier")
_NUMBERS = ("decimal_integer", "hex_integer", "octal_integer", "binary_integer", "decimal_floating_point")

lower: Lowerer = Lowerer(
    {
        **dict.fromkeys(_WRAPPERS, _unwrapped),
        **dict.fromkeys(_NAMES, verbatim(Kind.NAME)),
        **dict.fromkeys(_MEMBERS, _member),
        **dict.fromkeys(("true", "false"), verbatim(Kind.BOOLEAN)),
        **dict.fromkeys(("null_literal", "void_type"), lambda raw: leaf(Kind.NULL, "", raw)),
        **dict.fromkeys(
            (f"{kind}_literal" for kind in _NUMBERS), lambda raw: leaf(Kind.NUMBER, _jvm.number(text_of(raw)), raw)
        ),
        **dict.fromkeys(("string_literal", "character_literal"), _string),
        **dict.fromkeys(
            ("array_initializer", "element_value_array_initializer"),
            lazily(Kind.LIST, lambda raw: lower.parts(raw), "list"),
        ),
        "array_creation_expression": lambda raw: (
            _field(raw, "value")
            if child_of_type(raw, "array_initializer")
            else branch(Kind.OTHER, raw.type, raw, lower.parts)
        ),
        "array_access": lazily(Kind.INDEX, _optional(2)),
        "generic_type": lazily(Kind.INDEX, _generic),
        "method_invocation": lazily(Kind.CALL, _invocation),
        "object_creation_expression": lazily(Kind.CALL, _creation),
        "explicit_constructor_invocation": lazily(
            Kind.CALL, lambda raw: [_field(raw, "constructor"), *_arguments(raw)]
        ),
        "annotation": lazily(Kind.CALL, lambda raw: [_field(raw, "name"), *_arguments(raw)]),
        "marker_annotation": lambda raw: _field(raw, "name"),
        "element_value_pair": lambda raw: branch(
            Kind.KEYWORD, text_of(raw.child_by_field_name("key")), raw, lower.fields("value")
        ),
        **dict.fromkeys(("unary_expression", "binary_expression", "assignment_expression"), _operation),
        "instanceof_expression": lazily(Kind.COMPARE, _optional(2), "instanceof"),
        "update_expression": _update,
        "ternary_expression": lazily(Kind.IF, _optional(3)),
        "lambda_expression": lazily(Kind.LAMBDA, _lambda),
        "block": block,
        "return_statement": lazily(Kind.RETURN, _optional(1)),
        "throw_statement": lazily(Kind.THROW, _optional(1)),
        "assert_statement": lazily(Kind.ASSERT, _optional(2)),
        "break_statement": lambda raw: leaf(Kind.JUMP, "break", raw),
        "continue_statement": lambda raw: leaf(Kind.JUMP, "continue", raw),
        "if_statement": lazily(Kind.IF, _if),
        "switch_expression": lazily(Kind.SWITCH, _switch),
        "enhanced_for_statement": lazily(Kind.LOOP, _loop, "for"),
        **dict.fromkeys(("for_statement", "while_statement", "do_statement"), lazily(Kind.LOOP, _loop, "while")),
        **dict.fromkeys(("try_statement", "try_with_resources_statement"), _try),
        "resource": _resource,
        "synchronized_statement": lazily(Kind.WITH, _optional(2)),
        **dict.fromkeys((*TYPES, *FUNCTIONS), _definition),
    }
)
