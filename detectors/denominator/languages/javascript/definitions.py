"""The details of one JavaScript or TypeScript definition: modifiers, parameters, fields and doc comment."""

from __future__ import annotations

import re
from collections.abc import Iterator

from denominator.languages._tree_sitter import Raw, named, text_of
from denominator.languages.javascript import shapes
from denominator.languages.javascript.nodes import lower
from denominator.languages.javascript.shapes import name_of, part, spelling
from denominator.patterns import regex
from denominator.source.module import Definition, Modifier, Variable

_KEYWORDS = {
    "async": Modifier.ASYNC,
    "static": Modifier.STATIC,
    "get": Modifier.PROPERTY,
    "set": Modifier.PROPERTY,
    "abstract": Modifier.ABSTRACT,
    "override_modifier": Modifier.OVERRIDE,
}
_FIELD_MARKS = frozenset({"accessibility_modifier", "readonly", "override_modifier"})
_WRAPPER = regex(
    r"use\w*(?:Callback|Event|Fn)|memo(?:ize)?|forwardRef|observer|debounce|throttle|once|cache|action|mutation|query"
    r"|(?:with|wrap|catch)(?:[A-Z]\w*)?|\w*(?:[hH]andler|Middleware|Thunk)|on(?:Request|Call)"
)
# These take a function and give something that is not one.
_NOT_WRAPPER = regex(r"use[A-Z]\w*|set[A-Z]\w*|computed|derived|watch\w*|lazy|dynamic|createContext|request\w+")
_MOST_WRAPPERS = 4
_DOC_MARKS = regex(r"^[ \t]*\*+ ?", re.MULTILINE)


def wrapped(value: Raw, *, known_only: bool) -> Raw | None:
    """The function, class or object that a value is, or that it wraps as `memo(() => …)` does."""
    if value.type in shapes.FUNCTION_VALUES or value.type in ("class", "object"):
        return value
    for _ in range(_MOST_WRAPPERS):
        if value.type != "call_expression":
            break
        names, given = shapes.chain(part(value, "function")), shapes.arguments(value)
        is_plain = (len(names) == 1 and not _NOT_WRAPPER.fullmatch(names[0])) or names == ["Object", "freeze"]
        if not given or not (_WRAPPER.fullmatch(names[-1]) or (is_plain and not known_only)):
            break
        if function := next((each for each in given if each.type in shapes.FUNCTION_VALUES), None):
            return function
        if given[-1].type == "object" and not known_only:
            return given[-1]
        value = given[0]
    return None


def describe(definition: Definition, raw: Raw, member: Raw | None = None) -> None:
    """Fill in what `raw` says of a definition. `member` is the field or statement that holds it."""
    modifiers = set(definition.modifiers)
    is_private = definition.name.startswith("#") and member is not None
    for mark in (*raw.children, *(member.children if member and member.type in shapes.FIELDS else ())):
        if (kind := mark.type) in _KEYWORDS:
            modifiers.add(_KEYWORDS[kind])
        elif kind == "accessibility_modifier":
            is_private = mark.text == b"private"
    if is_private:
        modifiers = (modifiers - {Modifier.EXPORTED}) | {Modifier.FINAL}
    if raw.type == "interface_declaration":
        modifiers.add(Modifier.INTERFACE)
    if definition.is_type and Modifier.SUITE not in modifiers:
        definition.bases = [lower(each) for each in shapes.heritage(raw)]
        definition.fields = list(_fields(raw))
    else:
        definition.parameters = [found for each in shapes.parameters(raw) for found in _parameters(each)]
        definition.returns = lower(part(raw, "return_type"))
        if raw.child_by_field_name("body") is None:
            modifiers.add(Modifier.ABSTRACT)
        if raw.type in shapes.METHODS and definition.name == "constructor":
            modifiers |= {Modifier.CONSTRUCTOR, Modifier.SPECIAL}
        if definition.name.startswith("[Symbol.") or definition.name in ("toString", "toJSON", "valueOf"):
            modifiers.add(Modifier.SPECIAL)
    definition.modifiers = frozenset(modifiers)


def doc_before(data: bytes, position: int) -> str:
    """The text of the `/** … */` that ends just before this byte."""
    while position and data[position - 1] in b" \t\r\n":
        position -= 1
    start = data.rfind(b"/**", 0, position - 2) if data.endswith(b"*/", 0, position) else -1
    if start < 0 or data.find(b"*/", start) != position - 2:
        return ""
    return _DOC_MARKS.sub("", data[start + 3 : position - 2].decode(errors="replace")).strip()


def _parameters(raw: Raw) -> list[Variable]:
    """A destructured parameter gives one for each name in it."""
    pattern = part(raw, "pattern") or part(raw, "left") or raw
    if pattern.type == "identifier":
        return [Variable(text_of(pattern), lower(part(raw, "type")), lower(part(raw, "value") or part(raw, "right")))]
    return [Variable(text_of(each)) for each in shapes.bound_names(pattern)]


def _fields(raw: Raw) -> Iterator[Variable]:
    container = raw if raw.type == "object" else part(raw, "body")
    for member in named(container) if container else ():
        if member.type in shapes.FIELDS or member.type in ("pair", "enum_assignment"):
            value = part(member, "value")
            if value is None or value.type not in shapes.FUNCTION_VALUES:
                yield Variable(spelling(name_of(member)), lower(part(member, "type")), lower(value))
        elif member.type == "shorthand_property_identifier":
            yield Variable(text_of(member), value=lower(member))
        elif member.type == "method_definition" and text_of(name_of(member)) == "constructor":
            yield from _constructed(member)


def _constructed(constructor: Raw) -> Iterator[Variable]:
    """Parameter properties, and what the constructor assigns to `this`."""
    for parameter in shapes.parameters(constructor):
        if any(each.type in _FIELD_MARKS for each in parameter.children):
            yield from _parameters(parameter)
    statements = part(constructor, "body")
    for statement in statements.named_children if statements else ():
        for each in statement.named_children if statement.type == "expression_statement" else ():
            names = shapes.chain(part(each, "left")) if each.type == "assignment_expression" else []
            if len(names) == 2 and names[0] == "this":
                yield Variable(names[1], value=lower(part(each, "right")))
