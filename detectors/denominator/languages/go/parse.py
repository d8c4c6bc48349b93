"""Go, through tree-sitter."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence

import tree_sitter_go

from denominator.languages._native import doc_above
from denominator.languages._tree_sitter import (
    Grammar,
    Raw,
    child_of_type,
    field_text,
    leaf,
    line_of,
    named,
    text_of,
    unread_lines,
)
from denominator.languages.go.nodes import block, lower, variables
from denominator.patterns import regex
from denominator.source.module import Comment, Definition, Import, Modifier, Module, Variable
from denominator.source.syntax import Kind, last_name

GRAMMAR = Grammar(tree_sitter_go.language, ("comment",))
_BUILD_TAG = regex(r"//(?:go:build| \+build)\s")
_PLATFORM_FILE = regex(
    r"_(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|zos"
    r"|386|amd64|arm|arm64|loong64|mips(?:64)?(?:le)?|ppc64(?:le)?|riscv64|s390x|wasm)(?:_test)?\.go$"
)
_NEW_OF_A_VALUE = regex(r"\bnew(?=\((?![A-Za-z_*\[][\w.*\[\]]*+\)))")
_VERSION = regex(r"[/.]v\d+$")


def parse(path: str, text: str) -> Module:
    root = _parsed(text)
    top = root.named_children
    definitions: list[Definition] = []
    imports: list[Import] = []
    for position, raw in enumerate(top):
        if raw.type == "import_declaration":
            imports += _imports(raw)
        elif raw.type == "type_declaration":
            definitions += _types(raw, doc_above(raw, top, position, ("/",)))
        elif raw.type in ("function_declaration", "method_declaration") and not unread_lines(raw):
            definitions.append(_function(raw, None, doc_above(raw, top, position, ("/",))))
    types = {each.name: each for each in definitions if each.is_type}
    is_conditional = _is_conditional(path, top)
    for each in definitions:
        each.owner = types.get(each.qualified.rpartition(".")[0])
        if is_conditional:
            each.modifiers |= {Modifier.CONDITIONAL}
        if path.endswith("_test.go") and _is_test(each):
            each.modifiers |= {Modifier.TEST}
            if each.owner:
                each.owner.modifiers |= {Modifier.SUITE}
    return Module(
        path, "go", text, block(root), definitions, imports, lambda _: GRAMMAR.comments(text, root), unread_lines(root)
    )


def _parsed(text: str) -> Raw:
    """The grammar wants the last declaration ended, and knows `new` only of a type, so `new(1)` becomes a call."""
    ended = text if text.endswith("\n") else f"{text}\n"
    root = GRAMMAR.parse(ended)
    return GRAMMAR.parse(_NEW_OF_A_VALUE.sub("New", ended)) if root.has_error else root


def comments(text: str) -> list[Comment]:
    return GRAMMAR.comments(text)


def _is_conditional(path: str, top: Sequence[Raw]) -> bool:
    for raw in top:
        if raw.type != "comment":
            break
        if _BUILD_TAG.match(text_of(raw)):
            return True
    return bool(_PLATFORM_FILE.search(path))


def _imports(raw: Raw) -> Iterator[Import]:
    for spec in named(child_of_type(raw, "import_spec_list") or raw):
        if module := field_text(spec, "path")[1:-1]:
            alias = field_text(spec, "name") or posixpath.basename(_VERSION.sub("", module)).removeprefix("go-")
            yield Import(module, "*", "*", line_of(spec)) if alias == "." else Import(module, "", alias, line_of(spec))


def _types(declaration: Raw, doc: str) -> Iterator[Definition]:
    specs = declaration.named_children
    for position, spec in enumerate(specs):
        shape = spec.child_by_field_name("type")
        if spec.type != "type_spec" or shape is None:
            continue
        definition = _definition(spec, "", doc_above(spec, specs, position, ("/",)) or doc)
        definition.is_type, definition.body = True, lower(spec).children[1]
        methods = []
        if shape.type == "interface_type":
            members = shape.named_children
            definition.modifiers |= {Modifier.INTERFACE}
            definition.bases = [lower(each) for each in members if each.type == "type_elem"]
            methods = [
                _function(each, definition, doc_above(each, members, index, ("/",)))
                for index, each in enumerate(members)
                if each.type == "method_elem"
            ]
        elif shape.type == "struct_type":
            fields = variables(child_of_type(shape, "field_declaration_list"))
            definition.bases = [each.type for each in fields if each.name == "_"]
            definition.fields = [
                Variable(last_name(each.type), each.type) if each.name == "_" else each for each in fields
            ]
        yield definition
        yield from methods


def _function(raw: Raw, interface: Definition | None, doc: str) -> Definition:
    receivers = variables(raw.child_by_field_name("receiver"))
    definition = _definition(
        raw, interface.name if interface else last_name(receivers[0].type) if receivers else "", doc
    )
    definition.receiver = receivers[0].name if receivers else ""
    definition.parameters = variables(raw.child_by_field_name("parameters"))
    result = raw.child_by_field_name("result")
    if result and result.type == "parameter_list":
        results = [each.type for each in variables(result)]
        definition.returns = results[0] if len(results) == 1 else leaf(Kind.LIST, "tuple", result, results)
    else:
        definition.returns = lower(result)
    if raw.child_by_field_name("body") is None:
        definition.modifiers |= {Modifier.ABSTRACT}
    if definition.qualified == "init":
        definition.modifiers |= {Modifier.SPECIAL}
    return definition


def _definition(raw: Raw, type_name: str, doc: str) -> Definition:
    name, body = field_text(raw, "name"), raw.child_by_field_name("body")
    return Definition(
        name=name,
        qualified=f"{type_name}.{name}" if type_name else name,
        is_type=False,
        owner=None,
        first_line=line_of(raw),
        line=line_of(raw.child_by_field_name("name") or raw),
        end_line=raw.end_point[0] + 1,
        body=block(body) if body else leaf(Kind.BLOCK, "", raw),
        doc=doc,
        modifiers=frozenset({Modifier.EXPORTED} if name[:1].isupper() else ()),
    )


def _is_test(definition: Definition) -> bool:
    """`go test` runs a function of a `*testing.T`. A testify suite's tests take nothing, and gocheck's a `*C`."""
    name = definition.name
    if (
        definition.is_type
        or Modifier.ABSTRACT in definition.modifiers
        or not name.startswith("Test")
        or name[4:5].islower()
    ):
        return False
    taken = [last_name(each.type) for each in definition.parameters]
    if definition.receiver:
        return taken in ([], ["C"]) and definition.returns.kind == Kind.ABSENT
    return taken == ["T"]
