"""C#, through tree-sitter. Namespaces are no part of a definition's name."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from denominator.languages import _jvm
from denominator.languages._tree_sitter import Raw, child_of_type, field_text, line_of, text_of, unread_lines
from denominator.languages.csharp import grammar, statements
from denominator.languages.csharp.expressions import lower
from denominator.languages.csharp.grammar import GRAMMAR, body_of, members, parts
from denominator.patterns import regex
from denominator.source.module import Comment, Definition, Import, Modifier, Module, Variable
from denominator.source.syntax import ABSENT, Kind, Node, last_name

_KEYWORDS = {
    **dict.fromkeys(("abstract", "extern"), Modifier.ABSTRACT),
    "sealed": Modifier.FINAL,
    "static": Modifier.STATIC,
    "async": Modifier.ASYNC,
    "override": Modifier.OVERRIDE,
    "partial": Modifier.PARTIAL,
}
_VISIBLE = frozenset({"public", "internal", "protected"})
# [Fact], [SkippableTheory], [TestCase(1)], [DataTestMethod]
_TEST = regex(r"\w*(?:Fact|Theory|TestMethod)|Test|TestCase(?:Source)?")
# What the runtime calls by a pattern or through a well-known interface, which C# marks with no `override`.
_CALLED_BY_PATTERN = regex(r"Dispose(?:Async)?|Get(?:Async)?Enumerator|GetAwaiter|Deconstruct")
# <summary>, <see cref="Cart"/>
_DOC_MARKS = regex(r"</?\w+[^<>]*>|(?m:^\s*///)")
# What precedes the body of a function: `) {`, `) =>`, `) where`
_MAY_OPEN_FUNCTION = regex(rb"\)(?=\s*(?:\{|=>|where\b))")


def parse(path: str, text: str) -> Module:
    root = GRAMMAR.parse(text)
    unread = unread_lines(root)
    found = {*_declarations(root), *_local_functions(root)}
    spans = sorted(((raw.start_byte, raw.end_byte, raw) for raw in found), key=lambda span: span[0])
    definitions = _jvm.outline(spans, _define, unread)
    imports = [_import(raw) for raw in members(root) if raw.type == "using_directive" and parts(raw)]
    find_comments = partial(GRAMMAR.comments, root=root)
    return Module(path, "csharp", text, statements.block(root), definitions, imports, find_comments, unread)


def comments(text: str) -> list[Comment]:
    return GRAMMAR.comments(text)


def _import(raw: Raw) -> Import:
    """`using Shop.Billing;` and `using static Shop.Tax;` are wildcards."""
    dotted, alias = text_of(parts(raw)[-1]).partition("<")[0], field_text(raw, "name")
    return Import(dotted, dotted.rpartition(".")[2] if alias else "*", alias or "*", line_of(raw))


def _declarations(root: Raw) -> Iterator[Raw]:
    pending = list(members(root))
    while pending:
        raw = pending.pop()
        if raw.type in grammar.TYPES:
            yield raw
            pending += members(body_of(raw))
        else:
            yield from grammar.functions_in(raw)


def _local_functions(root: Raw) -> Iterator[Raw]:
    """They are found by the ends of their parameters, which costs far less than entering every statement."""
    for match in _MAY_OPEN_FUNCTION.finditer(root.text or b""):
        start = root.start_byte + match.start()
        listed = root.named_descendant_for_byte_range(start, start + 1)
        raw = listed.parent if listed and listed.type == "parameter_list" else None
        if raw and raw.type == "local_function_statement":
            yield raw


def _define(raw: Raw, owner: Definition | None) -> Definition:
    declaration, name = grammar.declaration_of(raw), grammar.name_of(raw)
    # A property's heading belongs to its first accessor.
    head = declaration if declaration is raw or grammar.functions_in(declaration)[0] == raw else raw
    keywords, is_type = grammar.keywords(declaration), raw.type in grammar.TYPES
    modifiers = {_KEYWORDS[keyword] for keyword in keywords if keyword in _KEYWORDS}
    in_interface = owner is not None and Modifier.INTERFACE in owner.modifiers
    if keywords & _VISIBLE or in_interface or (is_type and owner is None and "file" not in keywords):
        modifiers.add(Modifier.EXPORTED)
    definition = Definition(
        name=name,
        qualified=_jvm.qualify(owner, name),
        is_type=is_type,
        owner=owner,
        first_line=line_of(head),
        line=line_of(head.child_by_field_name("name") or head.child_by_field_name("parameters") or head),
        end_line=raw.end_point[0] + 1,
        body=statements.body(raw),
        doc=_doc(declaration),
        decorators=statements.decorators(raw),
    )
    if is_type:
        modifiers.update(_describe_type(raw, definition))
    else:
        modifiers.update(_describe_function(raw, definition, keywords))
        if not in_interface and keywords.isdisjoint(("virtual", "override", "abstract")):
            modifiers.add(Modifier.FINAL)
    if any(map(_switches_off, definition.decorators)):
        modifiers.add(Modifier.SKIPPED)
    definition.modifiers = frozenset(modifiers)
    return definition


def _describe_type(raw: Raw, definition: Definition) -> Iterator[str]:
    """A primary constructor's parameters are fields."""
    definition.bases = statements.bases(raw)
    declared = [each.children for member in members(body_of(raw)) for each in statements.declarations(member)]
    own = (Variable(name.text, annotation, value) for name, annotation, value in declared)
    definition.fields = [*statements.parameters(raw), *own]
    if raw.type == "interface_declaration":
        yield Modifier.INTERFACE
    elif raw.type in ("struct_declaration", "enum_declaration"):
        yield Modifier.FINAL


def _describe_function(raw: Raw, definition: Definition, keywords: set[str]) -> Iterator[str]:
    declaration, owner = grammar.declaration_of(raw), definition.owner
    definition.parameters = statements.parameters(raw)
    definition.returns = _awaited(lower(grammar.returned_type(raw)))
    definition.receiver = "this" if owner and owner.is_type and "static" not in keywords else ""
    if body_of(raw) is None:
        yield Modifier.ABSTRACT
    elif any(_TEST.fullmatch(last_name(each)) for each in definition.decorators):
        yield Modifier.TEST
    if declaration.type in grammar.PROPERTIES:
        yield Modifier.PROPERTY
    if raw.type == "constructor_declaration":
        yield Modifier.CONSTRUCTOR
    is_unnamed = declaration.type in (*grammar.OPERATORS, "constructor_declaration", "indexer_declaration")
    if is_unnamed or _CALLED_BY_PATTERN.fullmatch(definition.name):
        yield Modifier.SPECIAL
    if child_of_type(declaration, "explicit_interface_specifier"):
        yield Modifier.OVERRIDE


def _awaited(returns: Node) -> Node:
    """`Task<T>` gives a `T`, and `Task` nothing."""
    if last_name(returns) not in ("Task", "ValueTask"):
        return returns
    if returns.kind == Kind.INDEX:
        return next(iter(returns.children[1].children), ABSENT)
    return Node(Kind.NULL, "", returns.line, returns.end_line, column=returns.column)


def _switches_off(attribute: Node) -> bool:
    """`[Ignore]`, or `[Fact(Skip = "why")]` with no condition."""
    name = last_name(attribute)
    given = {each.text for each in attribute.children if each.kind == Kind.KEYWORD} if _TEST.fullmatch(name) else set()
    is_skipped = "Skip" in given and given.isdisjoint(("SkipUnless", "SkipWhen"))
    return is_skipped or name in ("Ignore", "Explicit", "Skip")


def _doc(raw: Raw) -> str:
    lines: list[str] = []
    while (before := raw.prev_sibling) and before.type == "documentation_comment":
        lines.append(text_of(raw := before))
    return " ".join(_DOC_MARKS.sub("", "\n".join(reversed(lines))).split())
