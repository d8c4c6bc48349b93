"""C#'s grammar, and the parts of its declarations."""

from __future__ import annotations

from collections.abc import Iterator

import tree_sitter_c_sharp

from denominator.languages._tree_sitter import Grammar, Raw, child_of_type, field_text, named, text_of

GRAMMAR = Grammar(tree_sitter_c_sharp.language, ("comment", "documentation_comment"))

TYPES = frozenset(f"{kind}_declaration" for kind in ("class", "struct", "record", "interface", "enum"))
PROPERTIES = frozenset({"property_declaration", "indexer_declaration", "event_declaration"})
OPERATORS = frozenset({"operator_declaration", "conversion_operator_declaration", "destructor_declaration"})
FUNCTIONS = OPERATORS | {"method_declaration", "constructor_declaration", "local_function_statement"}
VARIABLES = frozenset({"field_declaration", "event_field_declaration", "local_declaration_statement"})

# These only group what they hold.
_GROUPS = frozenset(
    {"namespace_declaration", "file_scoped_namespace_declaration", "declaration_list", "global_statement"}
    | {"extension_declaration", "extension_body", "labeled_statement"}
)
_HEADS = frozenset({"identifier", "qualified_name", "receiver_parameter", "type_parameter_list"})


def parts(raw: Raw | None) -> list[Raw]:
    """The named children, less comments and preprocessor lines."""
    return [each for each in named(raw) if not each.type.startswith("preproc_")] if raw else []


def members(body: Raw | None) -> Iterator[Raw]:
    """What a file, a type's body or a block holds, through namespaces."""
    pending = parts(body)[::-1]
    while pending:
        raw = pending.pop()
        if raw.type in _GROUPS:
            pending += (each for each in reversed(parts(raw)) if each.type not in _HEADS)
        else:
            yield raw


def functions_in(member: Raw) -> list[Raw]:
    """A function itself, or those of a property: its accessors that have a body, or else its expression."""
    if member.type in FUNCTIONS or (member.type in PROPERTIES and body_of(member)):
        return [member]
    accessors = parts(member.child_by_field_name("accessors")) if member.type in PROPERTIES else []
    return [each for each in accessors if body_of(each)]


def declaration_of(function: Raw) -> Raw:
    """An accessor's property. Anything else declares itself."""
    accessors = function.parent if function.type == "accessor_declaration" else None
    return (accessors and accessors.parent) or function


def body_of(raw: Raw) -> Raw | None:
    return raw.child_by_field_name("body") or child_of_type(raw, "arrow_expression_clause")


def name_of(raw: Raw) -> str:
    declaration = declaration_of(raw)
    if declaration.type == "destructor_declaration":
        return "Finalize"
    if declaration.type in OPERATORS:
        return f"operator {field_text(declaration, 'operator') or field_text(declaration, 'type')}"
    return field_text(declaration, "name").removeprefix("@") or "this[]"


def keywords(raw: Raw) -> set[str]:
    return {text_of(each) for each in raw.children if each.type == "modifier"}


def returned_type(function: Raw) -> Raw | None:
    """None for what gives no value: a constructor, a setter."""
    if function.type == "accessor_declaration" and field_text(function, "name") != "get":
        return None
    declaration = declaration_of(function)
    return declaration.child_by_field_name("returns") or declaration.child_by_field_name("type")


def gives_nothing(function: Raw) -> bool:
    """Whether its `return` takes no value."""
    written = text_of(returned_type(function))
    return written in ("", "void") or (written in ("Task", "ValueTask") and "async" in keywords(function))
