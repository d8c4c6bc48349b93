"""Lowers C#'s statements and declarations, one level at a time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from denominator.languages._native import parameter_names
from denominator.languages._tree_sitter import Raw, branch, child_of_type, field_text, lazily, leaf, text_of
from denominator.languages.csharp import grammar
from denominator.languages.csharp.expressions import TABLE, arguments, field, lower, optional
from denominator.languages.csharp.grammar import body_of, members, parts
from denominator.source.module import Variable
from denominator.source.syntax import ABSENT, Kind, Node, unwrapped

_BODIES = frozenset({"block", "compilation_unit", "declaration_list", "enum_member_declaration_list"})
_IDLE = frozenset(
    {"empty_statement", "global_attribute", "delegate_declaration"}
    | {f"{kind}_directive" for kind in ("using", "shebang", "ignored", "extern_alias")}
)


def block(raw: Raw | None) -> Node:
    """A body's statements, or the one statement that stands in place of a body."""
    if raw is None:
        return ABSENT
    return branch(Kind.BLOCK, "", raw, _contents)


def _contents(raw: Raw) -> list[Node]:
    """The grammar reads one branch of an `#if`. The others are code that is not known, and no empty body."""
    found = _statements(members(raw) if raw.type in _BODIES else [raw])
    if raw.type == "block" and (condition := child_of_type(raw, "preproc_if")):
        unknown = leaf(Kind.CALL, "", condition, [leaf(Kind.NAME, "#if", condition)])
        found.insert(sum(each.line < unknown.line for each in found), unknown)
    return found


def body(declaration: Raw) -> Node:
    """The BLOCK of a function or a type. A signature's is empty."""
    raw = body_of(declaration) or child_of_type(declaration, "block")
    if raw is None:
        return leaf(Kind.BLOCK, "", declaration)
    if first := child_of_type(declaration, "constructor_initializer"):
        callee = leaf(Kind.NAME, "super" if child_of_type(first, "base") else "this", first)
        call = branch(Kind.CALL, "", first, lambda first: [callee, *arguments(child_of_type(first, "argument_list"))])
        return branch(Kind.BLOCK, "", raw, lambda raw: [call, *block(raw).children])
    is_void = declaration.type != "lambda_expression" and grammar.gives_nothing(declaration)
    return block(raw) if raw.type in _BODIES or is_void else branch(Kind.BLOCK, "", raw, _returning)


def parameters(declaration: Raw) -> list[Variable]:
    if declaration.type == "accessor_declaration":
        own = [] if grammar.returned_type(declaration) else [Variable("value")]
        return [*parameters(grammar.declaration_of(declaration)), *own]
    listed = declaration.child_by_field_name("parameters") or child_of_type(declaration, "parameter_list")
    if listed is None or listed.type == "implicit_parameter":
        return [Variable(text_of(listed))] if listed else []
    # A `params` array has no node of its own.
    found = [each for each in (*parts(listed), listed) if each.type.startswith("parameter") or each is listed]
    return [
        Variable(name.removeprefix("@"), field(each, "type"), _initial(each))
        for each in found
        if (name := field_text(each, "name"))
    ]


def declarations(raw: Raw) -> list[Node]:
    """A DECLARE for each variable of `int a, b;`, for an enum's member, and for a property that has no code."""
    if raw.type == "enum_member_declaration" or (raw.type == "property_declaration" and not grammar.functions_in(raw)):
        return [branch(Kind.DECLARE, "", raw, lambda raw: [field(raw, "name"), field(raw, "type"), _initial(raw)])]
    declared = child_of_type(raw, "variable_declaration") if raw.type in grammar.VARIABLES else raw
    if declared is None or declared.type != "variable_declaration":
        return []

    def expand(declarator: Raw) -> Sequence[Node]:
        return optional(declarator)[0], field(declared, "type"), _initial(declarator)

    return [branch(Kind.DECLARE, "", each, expand) for each in parts(declared) if each.type == "variable_declarator"]


def decorators(raw: Raw) -> list[Node]:
    lists = (each for each in grammar.declaration_of(raw).children if each.type == "attribute_list")
    return [lower(each) for listed in lists for each in parts(listed) if each.type == "attribute"]


def bases(raw: Raw) -> list[Node]:
    return [lower(each) for each in parts(child_of_type(raw, "base_list")) if each.type != "argument_list"]


def _initial(raw: Raw) -> Node:
    return lower(parts(raw)[-1]) if child_of_type(raw, "=") else ABSENT


def _returning(raw: Raw) -> list[Node]:
    value = lower(raw)
    return [value if value.kind == Kind.THROW else leaf(Kind.RETURN, "", raw, [value])]


def _statements(raws: Iterable[Raw]) -> list[Node]:
    found = []
    for raw in raws:
        if declared := declarations(raw):
            found += declared
        elif raw.type in grammar.PROPERTIES:
            found += map(_definition, grammar.functions_in(raw))
        # `await Task.CompletedTask;` does nothing.
        elif raw.type not in _IDLE and not _is_idle(node := lower(raw)):
            found.append(node)
    return found


def _is_idle(statement: Node) -> bool:
    return unwrapped(statement).kind == Kind.NULL


def _function(raw: Raw) -> list[Node]:
    return [parameter_names(parameters(raw), raw), body(raw)]


def _definition(raw: Raw) -> Node:
    return branch(
        Kind.DEFINITION, grammar.name_of(raw), raw, lambda raw: [*_function(raw), *decorators(raw), *bases(raw)]
    )


def _if(raw: Raw) -> Sequence[Node]:
    return field(raw, "condition"), *(block(raw.child_by_field_name(arm)) for arm in ("consequence", "alternative"))


def _loop(raw: Raw) -> Sequence[Node]:
    """A `for` loop's variable stands as the target, and its step ends the body."""
    repeated = block(body_of(raw))
    if raw.type == "foreach_statement":
        return field(raw, "left"), field(raw, "right"), repeated, ABSENT
    start, steps = (
        _statements(each for each in raw.children_by_field_name(name) if each.is_named)
        for name in ("initializer", "update")
    )
    target = start[0].children[0] if start and start[0].kind in (Kind.DECLARE, Kind.ASSIGN) else ABSENT
    if steps:
        repeated = Node(Kind.BLOCK, "", repeated.line, repeated.end_line, [*repeated.children, *steps])
    return target, field(raw, "condition"), repeated, ABSENT


def _switch(raw: Raw) -> Sequence[Node]:
    """A label with no statements shares the case of the next."""
    found, labels = [field(raw, "value")], []
    for section in parts(body_of(raw)):
        colon = child_of_type(section, ":") or section
        labels += [each for each in parts(section) if each.start_byte < colon.start_byte]
        if inner := [each for each in parts(section) if each.start_byte > colon.start_byte]:
            run = block(inner[0]) if len(inner) == 1 else leaf(Kind.BLOCK, "", section, _statements(inner))
            found.append(_case(section, [] if child_of_type(section, "default") else labels, run))
            labels = []
    return found


def _arms(raw: Raw) -> Sequence[Node]:
    subject, *arms = parts(raw)
    found = [lower(subject)]
    for arm in arms:
        *labels, value = parts(arm) or [arm]
        found.append(_case(arm, labels, leaf(Kind.BLOCK, "", value, [lower(value)])))
    return found


def _case(raw: Raw, labels: Sequence[Raw], run: Node) -> Node:
    patterns = [lower(each) for each in labels if each.type not in ("when_clause", "discard")]
    guard = next((lower(each) for each in labels if each.type == "when_clause"), ABSENT)
    pattern = leaf(Kind.LIST, "set", raw, patterns) if len(patterns) > 1 else next(iter(patterns), ABSENT)
    return leaf(Kind.CASE, "", raw, [pattern, guard, run])


def _try(raw: Raw) -> Sequence[Node]:
    catches = [_catch(each) for each in raw.children if each.type == "catch_clause"]
    final = child_of_type(raw, "finally_clause")
    return [block(body_of(raw)), *catches, ABSENT, block(final and child_of_type(final, "block"))]


def _catch(raw: Raw) -> Node:
    """With a filter it no longer catches all of its type, so the condition stands in the type's place."""
    error, condition = child_of_type(raw, "catch_declaration"), child_of_type(raw, "catch_filter_clause")
    caught = field(error, "type") if error else ABSENT
    if condition:
        caught = leaf(Kind.OTHER, "when", condition, [lower(condition)])
    return leaf(Kind.CATCH, field_text(error, "name") if error else "", raw, (caught, block(body_of(raw))))


def _holding(raw: Raw) -> Sequence[Node]:
    """`using (…)` and `lock (…)`."""
    *heads, inner = parts(raw) or [raw]
    resources = [
        Node(Kind.ASSIGN, "=", each.line, each.end_line, each.children[::2]) if each.kind == Kind.DECLARE else each
        for each in _statements(heads)
    ]
    return [*resources, block(inner)]


def _yield(raw: Raw) -> Node:
    return branch(Kind.RETURN if child_of_type(raw, "break") else Kind.YIELD, "", raw, optional)


TABLE.update(
    {
        "block": block,
        **dict.fromkeys(("lambda_expression", "anonymous_method_expression"), lazily(Kind.LAMBDA, _function)),
        **dict.fromkeys(grammar.TYPES | grammar.FUNCTIONS, _definition),
        "return_statement": lazily(Kind.RETURN, optional),
        "throw_statement": lazily(Kind.THROW, optional),
        "yield_statement": _yield,
        "break_statement": lambda raw: leaf(Kind.JUMP, "break", raw),
        "continue_statement": lambda raw: leaf(Kind.JUMP, "continue", raw),
        "if_statement": lazily(Kind.IF, _if),
        "switch_statement": lazily(Kind.SWITCH, _switch),
        "switch_expression": lazily(Kind.SWITCH, _arms),
        "foreach_statement": lazily(Kind.LOOP, _loop, "for"),
        **dict.fromkeys(("for_statement", "while_statement", "do_statement"), lazily(Kind.LOOP, _loop, "while")),
        "try_statement": lazily(Kind.TRY, _try),
        **dict.fromkeys(("using_statement", "lock_statement"), lazily(Kind.WITH, _holding)),
    }
)
