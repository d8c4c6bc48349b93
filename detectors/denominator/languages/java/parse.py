"""Java, through tree-sitter."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import tree_sitter_java

from denominator.languages import _jvm
from denominator.languages._tree_sitter import Grammar, Raw, leaf, line_of, named, text_of, unread_lines
from denominator.languages.java import nodes
from denominator.languages.java.nodes import block, body_of, lower
from denominator.patterns import regex
from denominator.source.module import Comment, Definition, Import, Modifier, Module, Variable
from denominator.source.syntax import Kind

GRAMMAR = Grammar(tree_sitter_java.language, ("line_comment", "block_comment"))
_TYPE_KEYWORD = regex(rb"(?:class|interface|enum|record|new)\s")
_KEYWORDS = {"abstract": Modifier.ABSTRACT, "final": Modifier.FINAL, "static": Modifier.STATIC}
_ANONYMOUS_TYPES = ("object_creation_expression", "enum_constant")


def parse(path: str, text: str) -> Module:
    root = GRAMMAR.parse(text)
    unread = unread_lines(root)
    spans = sorted({(_start(raw), raw.end_byte, raw) for raw in _declarations(root)}, key=lambda span: span[0])
    definitions = _jvm.outline(spans, _define, unread)
    imports = [_import(raw) for raw in root.children if raw.type == "import_declaration"]
    return Module(path, "java", text, block(root), definitions, imports, partial(GRAMMAR.comments, root=root), unread)


def comments(text: str) -> list[Comment]:
    return GRAMMAR.comments(text)


def _import(raw: Raw) -> Import:
    return _jvm.imported(".".join(map(text_of, named(raw))), "", line_of(raw))


def _declarations(root: Raw) -> Iterator[Raw]:
    """Types are found by their keywords, which costs far less than entering every expression."""
    yield from _members(root)
    for match in _TYPE_KEYWORD.finditer(root.text or b""):
        start = root.start_byte + match.start()
        keyword = root.descendant_for_byte_range(start, start + 1)
        raw = keyword.parent if keyword and not keyword.is_named else None
        if raw and (raw.type in nodes.TYPES or raw.type in _ANONYMOUS_TYPES) and (body := body_of(raw)):
            yield raw
            yield from _members(body)


def _members(body: Raw) -> Iterator[Raw]:
    for raw in nodes.members(body):
        if raw.type in nodes.FUNCTIONS:
            yield raw
        elif raw.type in nodes.VARIABLES:
            yield from (each for each in raw.children_by_field_name("declarator") if _lambda_of(each))
        elif raw.type == "enum_constant" and (inner := body_of(raw)):
            yield raw
            yield from (each for each in nodes.members(inner) if each.type in nodes.FUNCTIONS)


def _start(raw: Raw) -> int:
    """An anonymous class does not own what its constructor's arguments define."""
    return (body_of(raw) or raw).start_byte if raw.type in _ANONYMOUS_TYPES else raw.start_byte


def _lambda_of(declarator: Raw) -> Raw | None:
    value = declarator.child_by_field_name("value")
    return value if value and value.type == "lambda_expression" else None


def _define(raw: Raw, owner: Definition | None) -> Definition:
    title = raw.child_by_field_name("name")
    if raw.type == "object_creation_expression" and raw.parent and raw.parent.type == "variable_declarator":
        title = raw.parent.child_by_field_name("name")
    declaration = (raw.parent or raw) if raw.type == "variable_declarator" else raw
    name, body = text_of(title) or _jvm.ANONYMOUS, body_of(raw)
    keywords = {each.type for each in nodes.modifiers(declaration)}
    modifiers = {_KEYWORDS[keyword] for keyword in keywords if keyword in _KEYWORDS}
    if "private" not in keywords and (owner is None or owner.is_type):
        modifiers.add(Modifier.EXPORTED)
    definition = Definition(
        name=name,
        qualified=_jvm.qualify(owner, name),
        is_type=raw.type in nodes.TYPES or raw.type in _ANONYMOUS_TYPES,
        owner=owner,
        first_line=min(line_of(declaration), line_of(title or raw)),
        line=line_of(title or raw),
        end_line=raw.end_point[0] + 1,
        body=block(body) if body else leaf(Kind.BLOCK, "", raw),
        doc=_doc(declaration),
        modifiers=frozenset(modifiers),
        decorators=nodes.decorators(declaration),
    )
    if definition.is_type:
        _describe_type(raw, definition)
    else:
        _describe_function(raw, definition)
    return definition


def _describe_type(raw: Raw, definition: Definition) -> None:
    definition.bases = nodes.bases(raw)
    declared = [
        each.children
        for member in nodes.members(body_of(raw))
        if member.type in nodes.VARIABLES
        for each in nodes.declarations(member)
    ]
    components = nodes.parameters(raw.child_by_field_name("parameters"))
    definition.fields = [*components, *(Variable(name.text, annotation, value) for name, annotation, value in declared)]
    if raw.type in ("interface_declaration", "annotation_type_declaration"):
        definition.modifiers |= {Modifier.INTERFACE}
    elif raw.type == "record_declaration" or raw.type in _ANONYMOUS_TYPES:
        definition.modifiers |= {Modifier.FINAL}


def _describe_function(raw: Raw, definition: Definition) -> None:
    owner, function, modifiers = definition.owner, _lambda_of(raw), set(definition.modifiers)
    definition.parameters = nodes.parameters((function or raw).child_by_field_name("parameters"))
    definition.returns = lower(raw.child_by_field_name("type"))
    definition.receiver = "" if Modifier.STATIC in modifiers else "this"
    if function:
        definition.body = lower(function).children[1]
    elif body_of(raw) is None:
        modifiers.add(Modifier.ABSTRACT)
    if "constructor" in raw.type:
        modifiers |= {Modifier.CONSTRUCTOR, Modifier.SPECIAL}
    if (
        Modifier.STATIC in modifiers
        or Modifier.EXPORTED not in modifiers
        or (owner and Modifier.FINAL in owner.modifiers)
    ):
        modifiers.add(Modifier.FINAL)
    definition.modifiers = frozenset(modifiers)
    definition.modifiers |= set(_jvm.implied_modifiers(definition))


def _doc(raw: Raw) -> str:
    before = raw.prev_sibling
    written = text_of(before) if before and before.type == "block_comment" else ""
    return _jvm.without_marks(written) if written.startswith("/**") else ""
