"""Small questions about the JavaScript and TypeScript grammars' own nodes."""

from __future__ import annotations

from denominator.languages._tree_sitter import Raw, named, text_of
from denominator.patterns import regex

FUNCTION_VALUES = frozenset({"arrow_function", "function_expression", "generator_function"})
FUNCTION_STATEMENTS = frozenset({"function_declaration", "generator_function_declaration", "function_signature"})
METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
FIELDS = frozenset({"field_definition", "public_field_definition", "property_signature"})
TYPES = frozenset({"class_declaration", "abstract_class_declaration", "interface_declaration", "enum_declaration"})
STRINGS = frozenset({"string", "template_string"})
# What leaves no node, with the place of the child that stands for it.
WRAPPERS = {
    **dict.fromkeys(
        (
            "as_expression",
            "satisfies_expression",
            "non_null_expression",
            "instantiation_expression",
            "parenthesized_expression",
            "parenthesized_type",
            "type_annotation",
            "computed_property_name",
            "template_substitution",
            "jsx_expression",
            "decorator",
            "literal_type",
        ),
        0,
    ),
    "type_assertion": -1,
}

_MOST_OBJECT_LEVELS = 4
_ESCAPE = regex(r"\\(\r?\n|.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "\r\n": "", "u": "\\u", "x": "\\x"}
_BOUND_PART = {
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "pair_pattern": "value",
}


def bare(raw: Raw) -> Raw:
    """The expression inside any parentheses and casts."""
    while raw.type in WRAPPERS and (inner := named(raw)):
        raw = inner[WRAPPERS[raw.type]]
    return raw


def part(raw: Raw, field: str) -> Raw | None:
    found = raw.child_by_field_name(field)
    return found if found is None else bare(found)


def arguments(call: Raw) -> list[Raw]:
    found = call.child_by_field_name("arguments")
    if found is None:
        return []
    return [bare(each) for each in named(found)] if found.type == "arguments" else [found]


def chain(raw: Raw | None) -> list[str]:
    """The names along members and calls. One that does not start at a name starts with an empty string."""
    found = []
    while raw is not None and raw.type in ("member_expression", "call_expression"):
        if raw.type == "member_expression":
            found.append(text_of(raw.child_by_field_name("property")))
        raw = part(raw, "object" if raw.type == "member_expression" else "function")
    is_name = raw is not None and raw.type in ("identifier", "this", "import", "meta_property")
    return [text_of(raw) if is_name else "", *reversed(found)]


def unescaped(written: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), written) if "\\" in written else written


def spelling(raw: Raw | None) -> str:
    """A name as written, or a string's content."""
    return unescaped(text_of(raw)[1:-1]) if raw is not None and raw.type in STRINGS else text_of(raw)


def name_of(raw: Raw) -> Raw | None:
    """What names a declaration, a member or an object's entry."""
    return raw.child_by_field_name("name") or raw.child_by_field_name("property") or raw.child_by_field_name("key")


def parameters(function: Raw) -> list[Raw]:
    listed = function.child_by_field_name("parameters")
    if listed is not None:
        return [each for each in named(listed) if each.type != "decorator"]
    only = function.child_by_field_name("parameter")
    return [] if only is None else [only]


def bound_names(*patterns: Raw) -> list[Raw]:
    """The identifiers that parameters or destructuring patterns bind."""
    found, pending = [], list(reversed(patterns))
    while pending:
        raw = pending.pop()
        if raw.type in ("identifier", "shorthand_property_identifier_pattern"):
            found.append(raw)
        elif raw.type in _BOUND_PART:
            pending += raw.children_by_field_name(_BOUND_PART[raw.type])
        elif raw.type in ("object_pattern", "array_pattern", "rest_pattern"):
            pending += reversed(raw.named_children)
    return found


def heritage(raw: Raw) -> list[Raw]:
    """What a class or interface extends and implements."""
    found = []
    for clause in raw.named_children:
        if clause.type in ("class_heritage", "extends_type_clause"):
            for each in named(clause):
                found += named(each) if each.type in ("extends_clause", "implements_clause") else [each]
    return [each for each in found if each.type != "type_arguments"]


def entry(literal: Raw, key: str) -> Raw | None:
    """An object literal's value for a key, or its method of that name."""
    for each in literal.named_children if literal.type == "object" else ():
        if spelling(name_of(each)) == key:
            return part(each, "value") or each
    return None


def has_functions(literal: Raw) -> bool:
    """Whether an object literal holds a function, directly or in the objects and calls just inside it."""
    level = [literal]
    for _ in range(_MOST_OBJECT_LEVELS):
        values = [
            value for each in level for value in (arguments(each) if each.type == "call_expression" else _values(each))
        ]
        if any(each.type in FUNCTION_VALUES or each.type in METHODS for each in values):
            return True
        level = [each for each in values if each.type in ("object", "call_expression")]
    return False


def _values(literal: Raw) -> list[Raw]:
    return [part(each, "value") or each for each in literal.named_children]
