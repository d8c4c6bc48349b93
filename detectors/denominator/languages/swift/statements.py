"""Lowers Swift's statements and declarations, one level at a time."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from denominator.languages._native import parameter_names, wrapped
from denominator.languages._tree_sitter import (
    Raw,
    branch,
    child_of_type,
    field_text,
    lazily,
    leaf,
    named,
    text_of,
)
from denominator.languages.swift.expressions import (
    LOWERINGS,
    lower,
    lower_fields,
    lower_parts,
    together,
)
from denominator.source.module import Variable
from denominator.source.syntax import ABSENT, Kind, Node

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

_SILENT = frozenset({"directive", "statement_label", "shebang_line"})
_VALUELESS = frozenset(
    {Kind.RETURN, Kind.THROW, Kind.JUMP, Kind.LOOP, Kind.ASSIGN, Kind.DECLARE, Kind.DEFINITION, Kind.TRY}
)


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


def _block(raw: Raw, gives_value: bool, *, is_bare: bool = True) -> Node:
    if is_bare and raw.type != "statements":
        return leaf(Kind.BLOCK, "", raw)
    return branch(Kind.BLOCK, "", raw, lambda _: (_compiled if is_bare else _statements)(named(raw), gives_value))


def _compiled(raws: Sequence[Raw], gives_value: bool) -> list[Node]:
    """Statements, among which an `#if` is an IF: what follows a `return` in one branch is not dead code."""
    depth = 0
    marks: list[int] = []
    found: list[Node] = []
    start = 0
    for position, raw in enumerate(raws):
        word = text_of(raw).strip() if raw.type == "directive" else ""
        depth += word.startswith("#if")
        if depth == 1 and word.startswith(("#if", "#else", "#endif")):
            marks.append(position)
            if word.startswith("#endif"):
                is_alone = marks[0] == 0 and position == len(raws) - 1
                found += [
                    *_statements(raws[start : marks[0]], False),
                    _conditional(raws, marks, gives_value and is_alone),
                ]
                marks, start = [], position + 1
        depth -= bool(depth) and word.startswith("#endif")
    return [*found, *_statements(raws[start:], gives_value and not start)]


def _conditional(raws: Sequence[Raw], marks: Sequence[int], gives_value: bool) -> Node:
    otherwise = ABSENT
    for first, last in reversed(list(pairwise(marks))):
        condition = leaf(Kind.OTHER, " ".join(text_of(raws[first]).split()), raws[first])
        lines = condition.line, raws[last].start_point[0] + 1
        then = Node(Kind.BLOCK, "", *lines, (), lambda inner: _compiled(inner, gives_value), raws[first + 1 : last])
        is_else = condition.text == "#else"
        otherwise = then if is_else else wrapped(Kind.BLOCK, "", wrapped(Kind.IF, "", condition, then, otherwise))
    return otherwise.children[0]


def _statements(written: Sequence[Raw], gives_value: bool) -> list[Node]:
    raws = [each for each in written if each.type not in _SILENT]
    if gives_value and len(raws) == 1 and raws[0].type not in ("guard_statement", "property_declaration"):
        return [_returned(raws[0])]
    found: list[Node] = []
    for raw in raws:
        if raw.type in ("property_declaration", "protocol_property_declaration"):
            found += [leaf(Kind.DECLARE, "", raw, each) for each in bindings(raw)]
            if raw.children[-1].type in ("computed_property", "willset_didset_block"):
                found.append(_definition(raw))
        elif raw.type == "call_expression" and raw.children[0].text == b"defer":
            found.append(leaf(Kind.OTHER, "defer", raw, [block(each) for each in named(raw.children[-1])]))
        else:
            found.append(lower(raw))
    return found


def _returned(raw: Raw) -> Node:
    if raw.type == "if_statement":
        return branch(Kind.IF, "", raw, lambda _: _if(raw, gives_value=True))
    if raw.type == "switch_statement":
        return branch(Kind.SWITCH, "", raw, lambda _: _switch(raw, gives_value=True))
    node = lower(raw)
    return node if node.kind in _VALUELESS else wrapped(Kind.RETURN, "", node)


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
    return wrapped(Kind.BINARY, "and", *found) if len(found) > 1 else together(found)


def _clause(parts: Sequence[Raw]) -> Node:
    nodes = [
        lower(each) for each in parts if each.is_named and each.type not in ("value_binding_pattern", "type_annotation")
    ]
    if len(parts) == 1 or len(nodes) < 2:
        return together(nodes)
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
    found = lower_fields(raw, "expr")
    for entry in raw.named_children:
        if entry.type == "switch_entry":
            pattern = together([lower(each) for each in entry.named_children if each.type == "switch_pattern"])
            where = child_of_type(entry, "where_keyword")
            guard = lower(where.next_named_sibling if where else None)
            found.append(leaf(Kind.CASE, "", entry, (pattern, guard, block(entry, gives_value=gives_value))))
    return found


def _for(raw: Raw) -> list[Node]:
    body = block(raw)
    if where := child_of_type(raw, "where_clause"):
        body = wrapped(Kind.BLOCK, "", wrapped(Kind.IF, "", lower(where.children[-1]), body, ABSENT))
    return [*lower_fields(raw, "item", "collection"), body, ABSENT]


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


LOWERINGS.update(
    {
        "lambda_literal": lazily(Kind.LAMBDA, _closure),
        "assignment": lambda raw: branch(Kind.ASSIGN, field_text(raw, "operator"), raw, lower_parts),
        "control_transfer_statement": _transfer,
        "if_statement": lazily(Kind.IF, _if),
        "guard_statement": lazily(Kind.IF, _guard),
        "switch_statement": lazily(Kind.SWITCH, _switch),
        "for_statement": lazily(Kind.LOOP, _for, "for"),
        "while_statement": lazily(Kind.LOOP, lambda raw: [ABSENT, _condition(raw), block(raw), ABSENT], "while"),
        "repeat_while_statement": lazily(
            Kind.LOOP, lambda raw: [ABSENT, *lower_fields(raw, "condition"), block(raw), ABSENT], "while"
        ),
        "do_statement": lazily(Kind.TRY, _do),
        **dict.fromkeys(FUNCTIONS | TYPES, _definition),
        "import_declaration": lambda raw: leaf(Kind.IMPORT, text_of(child_of_type(raw, "identifier")), raw),
    }
)
