"""Lowers Swift's statements and expressions, one level at a time."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.evidence.source.languages._native import (
    child_of_type,
    field_text,
    infix,
    lazily,
    parameter_names,
    verbatim,
    wrapped,
)
from denominator.evidence.source.languages._tree_sitter import Lowerer, Raw, branch, leaf, named, text_of
from denominator.evidence.source.module import Variable
from denominator.evidence.source.syntax import ABSENT, Kind, Node

FUNCTIONS = frozenset(
    {
        "function_declaration",
        "protocol_function_declaration",
        "init_declaration",
        "deinit_declaration",
        "subscript_declaration",
    }
)
TYPES = frozenset({"class_declaration", "protocol_declaration"})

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
_OPERATIONS = _INFIX | {"prefix_expression", "try_expression", "await_expression", "ternary_expression"}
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
_SILENT = frozenset({"directive", "statement_label", "shebang_line"})
_VALUELESS = frozenset(
    {Kind.RETURN, Kind.THROW, Kind.JUMP, Kind.LOOP, Kind.ASSIGN, Kind.DECLARE, Kind.DEFINITION, Kind.TRY}
)


def lower(raw: Raw | None) -> Node:
    while raw is not None and (inner := _inner(raw)) is not None:
        raw = inner
    return _LOWERER(raw)


def block(owner: Raw, *, gives_value: bool = False) -> Node:
    """What stands between a node's braces. If it `gives_value`, a lone expression is a RETURN."""
    return _block(
        child_of_type(owner, "statements") or owner,
        gives_value,
        is_bare=owner.type not in ("source_file", "class_body", "enum_class_body", "protocol_body"),
    )


def body_of(raw: Raw) -> Node:
    body = (
        raw.child_by_field_name("body")
        or child_of_type(raw, "computed_property")
        or child_of_type(raw, "willset_didset_block")
    )
    if body is None:
        return leaf(Kind.BLOCK, "", raw)
    if accessors := accessors_of(body):
        return branch(
            Kind.BLOCK,
            "",
            raw,
            lambda _: [
                each
                for accessor in accessors
                for each in block(accessor, gives_value=accessor.type == "computed_getter").children
            ],
        )
    return block(
        body, gives_value=body.type == "computed_property" or text_of(return_type(raw)) not in ("", "Void", "()")
    )


def accessors_of(body: Raw) -> list[Raw]:
    return [
        each
        for each in body.named_children
        if each.type in ("computed_getter", "computed_setter", "computed_modify", "willset_clause", "didset_clause")
    ]


def name_of(raw: Raw) -> str:
    if raw.type in ("init_declaration", "deinit_declaration", "subscript_declaration"):
        return raw.type.removesuffix("_declaration")
    return (
        field_text(raw, "name").partition("<")[0].strip("`")
        if raw.type in TYPES
        else field_text(raw, "name").strip("`")
    )


def return_type(raw: Raw) -> Raw | None:
    arrow = child_of_type(raw, "->")
    found = arrow.next_named_sibling if arrow else None
    return found.next_named_sibling if found and found.type == "type_modifiers" else found


def parameters(raw: Raw) -> list[Variable]:
    found: list[Variable] = []
    for position, child in enumerate(raw.children):
        if child.type in ("parameter", "lambda_parameter"):
            name, *types = child.children_by_field_name("name") or [child]
            found.append(Variable(text_of(name), lower(types[-1]) if types else ABSENT))
        elif found and child.is_named and raw.field_name_for_child(position) == "default_value":
            found[-1] = found[-1]._replace(value=lower(child))
    return found


def bindings(raw: Raw) -> list[list[Node]]:
    """The target, type and value of each thing that a `let` or `var` declares."""
    found: list[list[Node]] = []
    for position, child in enumerate(raw.children):
        if child.type == "pattern":
            found.append([lower(child), ABSENT, ABSENT])
        elif found and child.type == "type_annotation":
            found[-1][1] = lower(child)
        elif found and child.is_named and raw.field_name_for_child(position) == "value":
            found[-1][2] = lower(child)
    return found


def _inner(raw: Raw) -> Raw | None:
    kind = raw.type
    if raw.has_error and raw.text == b"()":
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


def _block(raw: Raw, gives_value: bool, *, is_bare: bool = True) -> Node:
    if is_bare and raw.type != "statements":
        return leaf(Kind.BLOCK, "", raw)
    return branch(Kind.BLOCK, "", raw, lambda _: _statements(raw, gives_value))


def _statements(owner: Raw, gives_value: bool) -> list[Node]:
    raws = [each for each in named(owner) if each.type not in _SILENT]
    if gives_value and len(raws) == 1 and raws[0].type not in ("guard_statement", "property_declaration"):
        return [_returned(raws[0])]
    found: list[Node] = []
    for raw in raws:
        if raw.type not in ("property_declaration", "protocol_property_declaration"):
            found.append(lower(raw))
            continue
        found += [leaf(Kind.DECLARE, "", raw, each) for each in bindings(raw)]
        if raw.children[-1].type in ("computed_property", "willset_didset_block"):
            found.append(_definition(raw))
    return found


def _returned(raw: Raw) -> Node:
    if raw.type == "if_statement":
        return branch(Kind.IF, "", raw, lambda _: _if(raw, gives_value=True))
    if raw.type == "switch_statement":
        return branch(Kind.SWITCH, "", raw, lambda _: _switch(raw, gives_value=True))
    node = lower(raw)
    return node if node.kind in _VALUELESS else wrapped(Kind.RETURN, "", node)


def _parts(raw: Raw) -> list[Node]:
    return [lower(child) for child in named(raw)]


def _fields(raw: Raw, *names: str) -> list[Node]:
    return [lower(raw.child_by_field_name(name)) for name in names]


def _chain(raw: Raw) -> Node:
    """Calls, members and subscripts. The grammar reads `a + b.c()` as `(a + b.c)()`, which is put right here."""
    if raw.type == "call_expression" and raw.children[0].text == b"defer":
        closures = [each for each in raw.children[-1].named_children if each.type == "lambda_literal"]
        return leaf(Kind.OTHER, "defer", raw, [block(each) for each in closures])
    links = []
    while raw.type in _SUFFIXED:
        links.append(raw)
        raw = raw.children[0]
    node, operations = lower(raw), []
    while raw.type in _OPERATIONS and raw.children[0].type != ".":
        if _inner(raw) is None:
            operations.append(node)
        raw = named(raw)[-1]
        node = lower(raw)
    for link in reversed(links):
        node = _linked(node, link)
    for operation in reversed(operations):
        node = Node(operation.kind, operation.text, operation.line, node.end_line, (*operation.children[:-1], node))
    return node


def _linked(target: Node, link: Raw) -> Node:
    suffix = link.children[-1]
    if link.type == "navigation_expression":
        name = field_text(suffix, "suffix").strip("`")
        return target if name == "self" else leaf(Kind.MEMBER, name, link, (target,))
    if link.type == "postfix_expression":
        return target
    opening = suffix.children[0] if suffix.child_count else suffix
    if opening.child_count and opening.children[0].type == "[":
        return branch(Kind.INDEX, "", link, lambda _: [target, _together(_arguments(suffix))])
    if opening.type == "lambda_literal" and target.kind == Kind.CALL:
        return branch(Kind.CALL, "", link, lambda _: [*target.children, *_arguments(suffix)])
    return branch(Kind.CALL, "", link, lambda _: [target, *_arguments(suffix)])


def _together(nodes: Sequence[Node]) -> Node:
    return wrapped(Kind.LIST, "tuple", *nodes) if len(nodes) > 1 else nodes[0] if nodes else ABSENT


def _arguments(suffix: Raw) -> list[Node]:
    found = []
    for part in suffix.named_children:
        if part.type == "value_arguments":
            found += _parts(part)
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


def _infix(raw: Raw) -> Node:
    parts = [each for each in raw.children if "comment" not in each.type]
    operator = text_of(parts[-2]) if len(parts) > 1 else ""
    return branch(*infix(operator), raw, lambda _: [lower(parts[0]), lower(parts[-1])])


def _entries(raw: Raw) -> list[Node]:
    parts = _parts(raw)
    return [wrapped(Kind.PAIR, "", key, value) for key, value in zip(parts[::2], parts[1::2], strict=False)]


def _tuple(raw: Raw) -> Node:
    values = [each for each in raw.children_by_field_name("value") if each.is_named and each.text]
    return (
        branch(Kind.LIST, "tuple", raw, lambda _: [lower(each) for each in values])
        if values
        else leaf(Kind.NULL, "", raw)
    )


def _pattern(raw: Raw) -> Node:
    is_tuple = child_of_type(raw, "(") and not child_of_type(raw, ".")
    return branch(Kind.LIST, "tuple", raw, _parts) if is_tuple else branch(Kind.OTHER, "pattern", raw, _parts)


def _closure(raw: Raw) -> list[Node]:
    signature = child_of_type(raw, "lambda_function_type")
    declared = child_of_type(signature, "lambda_function_type_parameters") if signature else None
    return [parameter_names(parameters(declared) if declared else (), raw), block(raw, gives_value=True)]


def _transfer(raw: Raw) -> Node:
    word = text_of(raw.children[0])
    if word in ("break", "continue"):
        return leaf(Kind.JUMP, word, raw)
    value = next((each for each in named(raw) if each.type != "throw_keyword"), None)
    return branch({"throw": Kind.THROW, "yield": Kind.YIELD}.get(word, Kind.RETURN), "", raw, lambda _: [lower(value)])


def _condition(raw: Raw) -> Node:
    """The clauses of an `if`, `guard` or `while`, joined by `and`. One that binds a name is a DECLARE."""
    clauses: list[list[Raw]] = [[]]
    depth = 0
    for part in raw.children[1:]:
        if part.type in ("{", "else"):
            break
        depth += (part.type == "(") - (part.type == ")")
        if part.type == "," and not depth:
            clauses.append([])
        elif "comment" not in part.type:
            clauses[-1].append(part)
    found = [_clause(each) for each in clauses if any(part.is_named for part in each)]
    return wrapped(Kind.BINARY, "and", *found) if len(found) > 1 else _together(found)


def _clause(parts: Sequence[Raw]) -> Node:
    nodes = [
        lower(each) for each in parts if each.is_named and each.type not in ("value_binding_pattern", "type_annotation")
    ]
    if len(parts) == 1 or len(nodes) < 2:
        return _together(nodes)
    target = wrapped(Kind.OTHER, "pattern", *nodes[:-1]) if parts[0].type == "case" else nodes[0]
    return wrapped(Kind.DECLARE, "", target, ABSENT, nodes[-1])


def _if(raw: Raw, *, gives_value: bool = False) -> list[Node]:
    arms = [leaf(Kind.BLOCK, "", raw)]
    for part in raw.named_children:
        if part.type == "else":
            arms.append(leaf(Kind.BLOCK, "", part))
        elif part.type == "statements":
            arms[-1] = _block(part, gives_value)
        elif part.type == "if_statement":
            arms[-1] = leaf(Kind.BLOCK, "", part, [_returned(part) if gives_value else lower(part)])
    return [_condition(raw), arms[0], arms[1] if len(arms) > 1 else ABSENT]


def _guard(raw: Raw) -> list[Node]:
    return [wrapped(Kind.UNARY, "not", _condition(raw)), block(raw), ABSENT]


def _switch(raw: Raw, *, gives_value: bool = False) -> list[Node]:
    found = _fields(raw, "expr")
    for entry in raw.named_children:
        if entry.type == "switch_entry":
            pattern = _together([lower(each) for each in entry.named_children if each.type == "switch_pattern"])
            where = child_of_type(entry, "where_keyword")
            guard = lower(where.next_named_sibling if where else None)
            found.append(leaf(Kind.CASE, "", entry, (pattern, guard, block(entry, gives_value=gives_value))))
    return found


def _for(raw: Raw) -> list[Node]:
    body = block(raw)
    if where := child_of_type(raw, "where_clause"):
        body = wrapped(Kind.BLOCK, "", wrapped(Kind.IF, "", lower(where.children[-1]), body, ABSENT))
    return [*_fields(raw, "item", "collection"), body, ABSENT]


def _do(raw: Raw) -> list[Node]:
    return [block(raw), *[_catch(each) for each in raw.named_children if each.type == "catch_block"], ABSENT, ABSENT]


def _catch(raw: Raw) -> Node:
    pattern = raw.child_by_field_name("error")
    if pattern is None:
        return leaf(Kind.CATCH, "error", raw, (ABSENT, block(raw)))
    words = text_of(pattern).split()
    variable = words[1] if len(words) > 1 and words[0] in ("let", "var") else ""
    caught = ABSENT if variable and len(words) == 2 else lower(child_of_type(pattern, "user_type") or pattern)
    return leaf(Kind.CATCH, variable, raw, (caught, block(raw)))


def _definition(raw: Raw) -> Node:
    return branch(Kind.DEFINITION, name_of(raw), raw, lambda _: [parameter_names(parameters(raw), raw), body_of(raw)])


_LOWERER = Lowerer(
    {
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
        **dict.fromkeys(_SUFFIXED, _chain),
        **dict.fromkeys(("macro_invocation", "constructor_expression"), lazily(Kind.CALL, _applied)),
        "value_argument": _argument,
        "attribute": _attribute,
        "array_literal": lazily(Kind.LIST, _parts, "list"),
        "dictionary_literal": lazily(Kind.MAP, _entries),
        "tuple_expression": _tuple,
        "pattern": _pattern,
        "prefix_expression": _prefixed,
        **dict.fromkeys(_INFIX, _infix),
        "ternary_expression": lazily(Kind.IF, _parts),
        "try_expression": lazily(Kind.UNARY, lambda raw: _parts(raw)[-1:], "try?"),
        "await_expression": lazily(Kind.AWAIT, lambda raw: _parts(raw)[-1:]),
        "lambda_literal": lazily(Kind.LAMBDA, _closure),
        "assignment": lambda raw: branch(Kind.ASSIGN, field_text(raw, "operator"), raw, _parts),
        "control_transfer_statement": _transfer,
        "if_statement": lazily(Kind.IF, _if),
        "guard_statement": lazily(Kind.IF, _guard),
        "switch_statement": lazily(Kind.SWITCH, _switch),
        "for_statement": lazily(Kind.LOOP, _for, "for"),
        "while_statement": lazily(Kind.LOOP, lambda raw: [ABSENT, _condition(raw), block(raw), ABSENT], "while"),
        "repeat_while_statement": lazily(
            Kind.LOOP, lambda raw: [ABSENT, *_fields(raw, "condition"), block(raw), ABSENT], "while"
        ),
        "do_statement": lazily(Kind.TRY, _do),
        **dict.fromkeys(FUNCTIONS | TYPES, _definition),
        "import_declaration": lambda raw: leaf(Kind.IMPORT, text_of(child_of_type(raw, "identifier")), raw),
    }
)
