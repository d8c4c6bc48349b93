"""Lowers C#'s expressions, patterns and types, one level at a time.

What only wraps a value for the compiler leaves no node: `Task.FromResult(x)` and `x.ConfigureAwait(false)` are `x`.
Empty values are literals, whatever their spelling: `Task.CompletedTask`, `default`, `string.Empty`, `new List<T>()`.
"""

from __future__ import annotations

from collections.abc import Sequence

from denominator.languages import _jvm
from denominator.languages._native import infix
from denominator.languages._tree_sitter import (
    Lowerer,
    Lowering,
    Raw,
    branch,
    child_of_type,
    field_text,
    lazily,
    leaf,
    text_of,
    verbatim,
)
from denominator.languages.csharp.grammar import FUNCTIONS, PROPERTIES, keywords, parts, returned_type
from denominator.patterns import regex
from denominator.source.syntax import ABSENT, RECORD, Kind, Node
from denominator.source.words import vocabulary

# Each with the place of what it wraps.
_WRAPPERS = {
    **dict.fromkeys(("parenthesized_expression", "as_expression", "expression_statement", "checked_expression"), 0),
    **dict.fromkeys(("collection_element", "expression_element", "arrow_expression_clause", "ref_expression"), 0),
    **dict.fromkeys(("constant_pattern", "type_pattern", "parenthesized_pattern", "when_clause", "ref_type"), 0),
    **dict.fromkeys(("nullable_type", "primary_constructor_base_type", "catch_filter_clause", "checked_statement"), 0),
    **dict.fromkeys(("cast_expression", "conditional_access_expression", "alias_qualified_name"), -1),
}
_RETURNING = FUNCTIONS | PROPERTIES | {"lambda_expression", "anonymous_method_expression"}
_EMPTY = {
    **dict.fromkeys((b"Task.CompletedTask", b"ValueTask.CompletedTask"), Kind.NULL),
    **dict.fromkeys((b"string.Empty", b"String.Empty"), Kind.STRING),
}
# These properties are calls, as their value is no constant.
_AMBIENT = {
    **dict.fromkeys((b"DateTime", b"DateTimeOffset"), vocabulary("Now UtcNow Today")),
    b"Environment": vocabulary(
        "MachineName UserName ProcessorCount WorkingSet TickCount TickCount64 Version OSVersion"
    ),
}
_COLLECTIONS = {
    **dict.fromkeys(vocabulary("List Collection ObservableCollection"), "list"),
    "HashSet": "set",
    "Dictionary": "",
}
# "text", @"text", """text""", 'c', "text"u8
_QUOTED = regex(r"""(?s)@?("{3,}(?=.*\"\"\")|["'])(.*)\1(?:[uU]8)?""")


def optional(raw: Raw, count: int = 1) -> list[Node]:
    """Its first parts, with ABSENT for those that it lacks."""
    return [*map(lower, parts(raw)[:count]), *[ABSENT] * count][:count]


def field(raw: Raw, name: str) -> Node:
    return lower(raw.child_by_field_name(name))


def arguments(raw: Raw | None) -> list[Node]:
    return [lower(each) for each in parts(raw)]


def _unwrapped(raw: Raw) -> Node:
    while raw.type in _WRAPPERS and (inner := parts(raw)):
        raw = inner[_WRAPPERS[raw.type]]
    return leaf(Kind.OTHER, raw.type, raw) if raw.type in _WRAPPERS else lower(raw)


def _simple_name(raw: Raw | None) -> str:
    """Less its type arguments."""
    return text_of(raw.children[0] if raw and raw.type == "generic_name" else raw).removeprefix("@")


def _name(raw: Raw) -> Node:
    return leaf(Kind.NAME, _simple_name(raw), raw)


def _member(raw: Raw) -> Node:
    name = _simple_name(raw.child_by_field_name("name"))
    if name in ("Empty", "CompletedTask") and (kind := _EMPTY.get(raw.text or b"")):
        return leaf(kind, "", raw)
    member = branch(Kind.MEMBER, name, raw, lambda raw: [lower(raw.children[0])])
    if raw.children[0].type == "identifier" and name in _AMBIENT.get(raw.children[0].text or b"", ()):
        return leaf(Kind.CALL, "", raw, [member])
    return member


def _tested(binding: Raw) -> Node:
    """What stands before the `?` of `a?.b` or `a?[0]`. The grammar nests the rest of the chain to its right."""
    inner = binding
    while outer := inner.parent:
        if outer.type == "conditional_access_expression" and outer.start_byte < inner.start_byte:
            return field(outer, "condition")
        inner = outer
    return ABSENT


def _index(raw: Raw | None) -> Node:
    found = arguments(raw)
    return leaf(Kind.LIST, "tuple", raw, found) if raw and len(found) > 1 else next(iter(found), ABSENT)


def _invocation(raw: Raw) -> Node:
    function, given = raw.children[0], raw.child_by_field_name("arguments")
    is_member = function.type == "member_access_expression"
    name = _simple_name(function.child_by_field_name("name") if is_member else function)
    if name == "nameof":
        return leaf(Kind.STRING, text_of(given).strip("() ").rpartition(".")[2], raw)
    if is_member and name == "ConfigureAwait":
        return lower(function.children[0])
    if is_member and name == "FromResult" and function.children[0].text in (b"Task", b"ValueTask") and parts(given):
        return arguments(given)[0]
    if is_member and name == "Empty" and function.children[0].text in (b"Array", b"Enumerable"):
        return leaf(Kind.LIST, "list", raw)
    callee = _name if function.type == "generic_name" else lower
    return branch(Kind.CALL, "", raw, lambda _: [callee(function), *arguments(given)])


def _argument(raw: Raw) -> Node:
    value, name = next(reversed(parts(raw)), None), raw.child_by_field_name("name")
    return branch(Kind.KEYWORD, text_of(name), raw, lambda _: [lower(value)]) if name else lower(value)


def _creation(raw: Raw) -> Node:
    """`new Order(id) { Total = 1 }`."""
    written, given = raw.child_by_field_name("type") or _target_type(raw), child_of_type(raw, "argument_list")
    if _simple_name(written) == "ValueTask" and len(parts(given)) < 2:
        return next(iter(arguments(given)), _null(raw))
    filling = child_of_type(raw, "initializer_expression")
    shape = _COLLECTIONS.get(_simple_name(written)) if written and written.type == "generic_name" else None
    if shape is not None and not parts(given):
        return branch(Kind.LIST if shape else Kind.MAP, shape, raw, lambda _: _filled(filling))

    def expand(raw: Raw) -> Sequence[Node]:
        return [lower(written) if written else leaf(Kind.NAME, "Object", raw), *arguments(given), *_filled(filling)]

    return branch(Kind.CALL, RECORD, raw, expand)


def _target_type(creation: Raw) -> Raw | None:
    """A `new()` has the type of the variable that it is for, or of the function that returns it."""
    holder = creation.parent
    if holder and holder.type in ("return_statement", "arrow_expression_clause"):
        while holder and holder.type not in _RETURNING:
            holder = holder.parent
        written = returned_type(holder) if holder else None
        if holder and written and written.type == "generic_name" and "async" in keywords(holder):
            return next(iter(parts(written.children[-1])), None)
        return written
    holder = holder.parent if holder and holder.type == "variable_declarator" else holder
    is_declared = holder and holder.type in ("variable_declaration", "property_declaration")
    return holder.child_by_field_name("type") if holder and is_declared else None


def _filled(initializer: Raw | None) -> list[Node]:
    return [_entry(each) for each in parts(initializer)]


def _entry(raw: Raw) -> Node:
    """`Total = 1` is a KEYWORD, and `["a"] = 1` and `{ "a", 1 }` are PAIRs."""
    if raw.type == "initializer_expression" and len(parts(raw)) == 2:
        return branch(Kind.PAIR, "", raw, arguments)
    if raw.type not in ("assignment_expression", "with_initializer"):
        return lower(raw)
    key, value = parts(raw)[0], parts(raw)[-1]
    if key.type == "identifier":
        return branch(Kind.KEYWORD, _simple_name(key), raw, lambda _: [lower(value)])
    return branch(Kind.PAIR, "", raw, lambda _: [_index(key), lower(value)])


def _anonymous(raw: Raw) -> Sequence[Node]:
    """In `new { Total = 1, order.Id }`, the second field is named after its value."""
    found, name = [leaf(Kind.NAME, "Object", raw)], None
    for each in parts(raw):
        if each.next_sibling and each.next_sibling.type == "=":
            name = each
        else:
            value = lower(each)
            key = _simple_name(name) or value.text
            found.append(Node(Kind.KEYWORD, key, (name or each).start_point[0] + 1, value.end_line, [value]))
            name = None
    return found


def _copy(raw: Raw) -> Sequence[Node]:
    original, *changes = parts(raw)
    return [leaf(Kind.NAME, "Object", raw), leaf(Kind.SPREAD, "**", original, [lower(original)]), *map(_entry, changes)]


def _array(raw: Raw) -> Node:
    if items := child_of_type(raw, "initializer_expression"):
        return branch(Kind.LIST, "list", raw, lambda _: arguments(items))
    return (
        leaf(Kind.LIST, "list", raw) if text_of(raw).endswith("[0]") else branch(Kind.OTHER, raw.type, raw, arguments)
    )


def _binary(raw: Raw) -> Node:
    kind, operator = infix(field_text(raw, "operator"))
    return branch(Kind.ASSIGN if raw.type == "assignment_expression" else kind, operator, raw, _sides)


def _unary(raw: Raw) -> Node:
    is_prefix = raw.type == "prefix_unary_expression"
    operator = raw.children[0 if is_prefix else -1].type
    if operator in ("++", "--"):
        return branch(Kind.ASSIGN, f"{operator[0]}=", raw, lambda raw: [*optional(raw), leaf(Kind.NUMBER, "1", raw)])
    return branch(Kind.UNARY, "not" if operator == "!" else operator, raw, optional) if is_prefix else optional(raw)[0]


def _is(raw: Raw) -> Node:
    """`x is null` and `x is not 0` compare. Any other pattern is taken for a type."""
    subject, pattern = parts(raw)[0], parts(raw)[-1]
    is_negated = pattern.type == "negated_pattern"
    pattern = parts(pattern)[-1] if is_negated and parts(pattern) else pattern
    if pattern.type == "constant_pattern":
        return branch(Kind.COMPARE, "!=" if is_negated else "==", raw, lambda _: [lower(subject), lower(pattern)])
    test = branch(Kind.COMPARE, "instanceof", raw, lambda _: [lower(subject), lower(pattern)])
    return leaf(Kind.UNARY, "not", raw, [test]) if is_negated else test


def _string(raw: Raw) -> Node:
    written = text_of(raw)
    content = found[2] if (found := _QUOTED.fullmatch(written)) else written
    if raw.type == "verbatim_string_literal":
        content = written.removesuffix("u8")[2:-1].replace('""', '"')
    elif raw.type != "raw_string_literal":
        content = _jvm.unescaped(content)
    return leaf(Kind.STRING, content, raw)


def _interpolated(raw: Raw) -> Node:
    found = []
    for each in parts(raw):
        if each.type == "interpolation":
            found += [lower(inner) for inner in parts(each) if not inner.type.startswith("interpolation_")]
        elif each.type in ("string_content", "escape_sequence"):
            found.append(
                leaf(Kind.STRING, text_of(each) if each.type[0] == "s" else _jvm.unescaped(text_of(each)), each)
            )
    if child_of_type(raw, "interpolation"):
        return leaf(Kind.TEMPLATE, "", raw, found)
    return leaf(Kind.STRING, "".join(each.text for each in found), raw)


def _number(raw: Raw) -> Node:
    return leaf(Kind.NUMBER, _jvm.number(text_of(raw).rstrip("mM")), raw)


def _declared(raw: Raw) -> Node:
    """`out var total`, and the `var (a, b)` that a tuple is unpacked to."""
    names = parts(raw)[-1]
    if names.type != "identifier" or not raw.parent or raw.parent.type != "argument":
        return lower(names)
    return leaf(Kind.DECLARE, "", raw, [lower(names), ABSENT, leaf(Kind.NAME, "out", raw)])


def _generic(raw: Raw) -> Sequence[Node]:
    return _name(raw), branch(Kind.LIST, "tuple", raw.children[-1], arguments)


def _attribute(raw: Raw) -> Node:
    given = child_of_type(raw, "attribute_argument_list")
    name = raw.children[0]
    title = _name(name) if name.type == "generic_name" else lower(name)
    title.text = title.text.removesuffix("Attribute")
    return branch(Kind.CALL, "", raw, lambda _: [title, *arguments(given)]) if given else title


def _null(raw: Raw) -> Node:
    return leaf(Kind.NULL, "", raw)


def _sides(raw: Raw) -> Sequence[Node]:
    return field(raw, "left"), field(raw, "right")


# `statements` adds its own, and the expressions that hold statements.
TABLE: dict[str, Lowering] = {
    **dict.fromkeys(_WRAPPERS, _unwrapped),
    **dict.fromkeys(("identifier", "this", "implicit_parameter", "discard"), _name),
    "base": lambda raw: leaf(Kind.NAME, "super", raw),
    "predefined_type": lambda raw: _null(raw) if raw.text == b"void" else _name(raw),
    "implicit_type": lambda raw: ABSENT,
    "generic_name": lazily(Kind.INDEX, _generic),
    "array_type": lazily(Kind.INDEX, lambda raw: [leaf(Kind.NAME, "Array", raw), field(raw, "type")]),
    **dict.fromkeys(("member_access_expression", "qualified_name"), _member),
    "member_binding_expression": lambda raw: branch(
        Kind.MEMBER, _simple_name(raw.child_by_field_name("name")), raw, lambda raw: [_tested(raw)]
    ),
    "element_access_expression": lazily(Kind.INDEX, lambda raw: [lower(raw.children[0]), _index(raw.children[-1])]),
    "element_binding_expression": lazily(Kind.INDEX, lambda raw: [_tested(raw), _index(raw)]),
    "boolean_literal": verbatim(Kind.BOOLEAN),
    **dict.fromkeys(("null_literal", "default_expression"), _null),
    **dict.fromkeys(("integer_literal", "real_literal"), _number),
    **dict.fromkeys(("string_literal", "verbatim_string_literal", "raw_string_literal", "character_literal"), _string),
    "interpolated_string_expression": _interpolated,
    "invocation_expression": _invocation,
    **dict.fromkeys(("argument", "attribute_argument"), _argument),
    "attribute": _attribute,
    **dict.fromkeys(("object_creation_expression", "implicit_object_creation_expression"), _creation),
    "anonymous_object_creation_expression": lazily(Kind.CALL, _anonymous, RECORD),
    "with_expression": lazily(Kind.CALL, _copy, RECORD),
    **dict.fromkeys(("array_creation_expression", "implicit_array_creation_expression"), _array),
    "initializer_expression": lazily(Kind.LIST, _filled, "list"),
    "collection_expression": lazily(Kind.LIST, arguments, "list"),
    "spread_element": lazily(Kind.SPREAD, optional, "*"),
    **dict.fromkeys(
        ("tuple_expression", "tuple_pattern", "parenthesized_variable_designation"),
        lazily(Kind.LIST, arguments, "tuple"),
    ),
    "declaration_expression": _declared,
    **dict.fromkeys(("binary_expression", "assignment_expression"), _binary),
    **dict.fromkeys(("prefix_unary_expression", "postfix_unary_expression"), _unary),
    **dict.fromkeys(("is_expression", "is_pattern_expression"), _is),
    "or_pattern": lazily(Kind.LIST, arguments, "set"),
    "conditional_expression": lazily(Kind.IF, lambda raw: optional(raw, 3)),
    "await_expression": lazily(Kind.AWAIT, optional),
    "throw_expression": lazily(Kind.THROW, optional),
}
lower: Lowerer = Lowerer(TABLE)
