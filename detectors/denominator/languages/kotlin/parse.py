"""Kotlin, through ast-grep's tree-sitter grammar."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from denominator.languages import _jvm
from denominator.languages.kotlin import grammar, kotest, nodes
from denominator.languages.kotlin.grammar import Raw, after, each, lines, name_of, named, parts
from denominator.languages.kotlin.nodes import block, lower
from denominator.patterns import regex
from denominator.source.module import Comment, Definition, Import, Modifier, Module, Variable
from denominator.source.syntax import ABSENT, Kind, Node, last_name

_CONSTRUCTORS = {"secondary_constructor": "constructor", "anonymous_initializer": "init"}
_ACCESSORS = ("getter", "setter")
_LAMBDAS = ("lambda_literal", "anonymous_function")
_OUTLINED = (*nodes.TYPES, *_CONSTRUCTORS, *_ACCESSORS, "function_declaration", "property_declaration", "enum_entry")
_KEYWORDS = {
    "abstract": Modifier.ABSTRACT,
    "expect": Modifier.ABSTRACT,
    "override": Modifier.OVERRIDE,
    "actual": Modifier.OVERRIDE,
    "suspend": Modifier.ASYNC,
}
# These run their lambda at once and give its value, so a function that is one such call has the lambda for its body.
_RUNS_IN_PLACE = regex(r"(?:runTest|runBlocking(?:Test)?|withContext|coroutineScope|supervisorScope)\s*[({<]")


def parse(path: str, text: str) -> Module:
    specs = kotest.KINDS if kotest.may_hold_spec(path, text) else ()
    root, found, unread = grammar.read(text, (*_OUTLINED, *specs, "import_header"))
    imports = [_import(raw) for raw in found if raw.kind() == "import_header"]
    spans = ((span.start.index, span.end.index, raw) for raw in found for span in (raw.range(),))
    parsed = " " * root.range().start.index + root.text()
    definitions = _jvm.outline(spans, partial(_define, parsed), unread)
    return Module(path, "kotlin", text, block(root), definitions, imports, comments, unread)


def comments(text: str) -> list[Comment]:
    found = []
    line, counted_to = 1, 0
    for start, end in grammar.comment_spans(text):
        line += text.count("\n", counted_to, start)
        counted_to, written = start, text[start:end]
        own_line = not text[text.rfind("\n", 0, start) + 1 : start].strip()
        found.append(Comment(_jvm.without_marks(written), line, line + written.count("\n"), own_line, (start, end)))
    return found


def _import(raw: Raw) -> Import:
    found = parts(raw)
    dotted = [name.text() for name in named(found.get("identifier"))] + ["*"] * ("wildcard_import" in found)
    return _jvm.imported(".".join(dotted), "".join(map(name_of, named(found.get("import_alias")))), lines(raw)[0])


def _define(parsed: str, raw: Raw, owner: Definition | None) -> Definition | None:
    kind = raw.kind()
    if kind in kotest.KINDS:
        return kotest.define(raw, owner)
    if kind not in _OUTLINED or (kind == "property_declaration" and owner and not owner.is_type):
        return None
    found = parts(raw)
    if kind in nodes.TYPES or kind == "enum_entry":
        definition = _type(raw, found, owner)
    else:
        definition = _function(raw, found, owner)
    if definition:
        definition.doc = _doc(parsed, raw.range().start.index)
    return definition


def _type(raw: Raw, found: dict[str, Raw], owner: Definition | None) -> Definition | None:
    kind, body = raw.kind(), found.get("class_body") or found.get("enum_class_body")
    title, bases = grammar.title(raw), nodes.bases(raw)
    if kind == "enum_entry" and not body:
        return None
    if kind == "companion_object" and owner and not title and not bases:
        # Its members are written `Owner.member` everywhere else, so they are the owner's static members here.
        owner.fields = [*owner.fields, *_fields(None, body)]
        return None
    if kind == "object_literal":
        title = _property_title(raw.parent())
    name = name_of(title) if title else "Companion" if kind == "companion_object" else _jvm.ANONYMOUS
    keywords = _keywords(found)
    definition = _definition(raw, name, title, owner, is_type=True)
    definition.body = block(body) if body else grammar.leaf(Kind.BLOCK, "", raw)
    definition.bases = bases
    definition.fields = list(_fields(found.get("primary_constructor"), body))
    modifiers = set(_shared_modifiers(keywords, owner))
    if "interface" in found:
        modifiers.add(Modifier.INTERFACE)
    elif "enum" not in found and not keywords & {"open", "abstract", "sealed"}:
        modifiers.add(Modifier.FINAL)
    definition.modifiers = frozenset(modifiers)
    return definition


def _function(raw: Raw, found: dict[str, Raw], owner: Definition | None) -> Definition | None:
    kind, title, keywords = raw.kind(), grammar.title(raw), _keywords(found)
    signature, body = raw, found.get("function_body")
    modifiers: set[str] = set()
    if kind == "property_declaration":
        value = after(raw, "=")
        if value is None or value.kind() not in _LAMBDAS:
            return None
        title, signature = _property_title(raw), value
        found = {**found, **parts(value)}
        body = found.get("function_body") or value
    elif kind in _ACCESSORS:
        declaration = _accessed(raw)
        if body is None or declaration is None:
            return None
        title, keywords = _property_title(declaration), keywords | _keywords(parts(declaration))
        modifiers.add(Modifier.PROPERTY)
    elif kind in _CONSTRUCTORS:
        if kotest.is_spec(owner):
            return None
        body = raw
        modifiers |= {Modifier.CONSTRUCTOR, Modifier.SPECIAL}
    name = _CONSTRUCTORS.get(kind) or (name_of(title) if title else _jvm.ANONYMOUS)
    definition = _definition(raw, name, None if kind in _ACCESSORS else title, owner, is_type=False)
    extended = last_name(lower(found.get("receiver_type")))
    if extended and owner is None:
        definition.qualified = f"{extended}.{name}"
    definition.receiver = "this" if extended or (owner and owner.is_type) else ""
    declared = found.get("function_value_parameters") or found.get("lambda_parameters")
    definition.parameters = nodes.parameters(raw if kind == "setter" else declared)
    definition.returns = ABSENT if kind in _CONSTRUCTORS else lower(after(signature, ":"))
    definition.modifiers = frozenset({*modifiers, *_function_modifiers(raw, definition, keywords, body)})
    definition.modifiers |= set(_jvm.implied_modifiers(definition))
    if body:
        gives_value = Modifier.TEST not in definition.modifiers
        definition.body = grammar.branch(Kind.BLOCK, "", body, partial(_body, gives_value))
    return definition


def _definition(raw: Raw, name: str, title: Raw | None, owner: Definition | None, *, is_type: bool) -> Definition:
    first, last = lines(raw)
    line = lines(title)[0] if title else first
    body = Node(Kind.BLOCK, "", last, last)
    qualified, decorators = _jvm.qualify(owner, name), nodes.decorators(raw)
    return Definition(name, qualified, is_type, owner, min(first, line), line, last, body, decorators=decorators)


def _body(gives_value: bool, raw: Raw) -> list[Node]:
    tail = raw.kind() == "lambda_literal" or raw.text().startswith("=")
    inner = grammar.statements(raw)
    if len(inner) == 1:
        returned = inner[0].kind() == "jump_expression" and named(inner[0])
        only = returned[-1] if returned else inner[0]
        if only.kind() == "call_expression" and _RUNS_IN_PLACE.match(only.text()):
            raw, tail = grammar.trailing_lambda(only) or raw, tail or bool(returned)
    return list(block(raw, tail=tail and gives_value).children)


def _function_modifiers(raw: Raw, function: Definition, keywords: set[str], body: Raw | None) -> Iterator[str]:
    owner = function.owner
    yield from _shared_modifiers(keywords, owner)
    if body is None:
        yield Modifier.ABSTRACT
    elif owner is None or Modifier.INTERFACE not in owner.modifiers:
        sealed = "final" in keywords or (owner is not None and Modifier.FINAL in owner.modifiers)
        if "open" not in keywords and (sealed or "override" not in keywords):
            yield Modifier.FINAL
    # `invoke` is how a use case spells its one action.
    if "operator" in keywords and function.name != "invoke":
        yield Modifier.SPECIAL
    holder = (members := raw.parent()) and members.parent()
    if holder and holder.kind() == "companion_object":
        yield Modifier.STATIC


def _shared_modifiers(keywords: set[str], owner: Definition | None) -> Iterator[str]:
    yield from (_KEYWORDS[keyword] for keyword in keywords if keyword in _KEYWORDS)
    if "private" not in keywords and (owner is None or owner.is_type):
        yield Modifier.EXPORTED
    if owner and Modifier.TEST_ONLY in owner.modifiers:
        yield Modifier.TEST_ONLY


def _keywords(found: dict[str, Raw]) -> set[str]:
    return {child.text() for child in named(found.get("modifiers")) if child.kind() != "annotation"}


def _fields(constructor: Raw | None, body: Raw | None) -> Iterator[Variable]:
    for parameter in each(constructor, ("class_parameter",)):
        if each(parameter, ("binding_pattern_kind",)):
            yield nodes.variable(parameter)
    for declaration in each(body, ("property_declaration",)):
        target, annotation, value = lower(declaration).children
        yield Variable(target.text, annotation, value)


def _property_title(raw: Raw | None) -> Raw | None:
    declared = each(raw, ("variable_declaration",))
    return grammar.title(declared[0]) if declared else None


def _accessed(accessor: Raw) -> Raw | None:
    """The property of a getter or setter, which the grammar puts inside it or after it."""
    raw = accessor.parent()
    if raw and raw.kind() != "property_declaration":
        raw = accessor.prev()
        while raw and raw.kind() != "property_declaration":
            raw = raw.prev()
    return raw


def _doc(parsed: str, start: int) -> str:
    """Found in the text, since the grammar may hang a comment on whatever comes before it."""
    end = start
    while end and parsed[end - 1].isspace():
        end -= 1
    if not parsed.endswith("*/", 0, end):
        return ""
    opening = parsed.rfind("/**", 0, end)
    return _jvm.without_marks(parsed[opening:end]) if opening >= 0 and parsed.find("*/", opening) == end - 2 else ""
