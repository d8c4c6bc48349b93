"""Rust, through tree-sitter."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.languages._native import doc_above
from denominator.languages._tree_sitter import (
    Raw,
    child_of_type,
    field_text,
    line_of,
    named,
    text_of,
    unread_lines,
)
from denominator.languages.rust.nodes import block, body_of, held_type, lower, parameters
from denominator.languages.rust.tokens import GRAMMAR, property_tests
from denominator.patterns import regex
from denominator.source.module import Comment, Definition, Import, Modifier, Module, Variable
from denominator.source.syntax import last_name

_TYPES = frozenset({"struct_item", "enum_item", "union_item", "trait_item"})
_FUNCTIONS = frozenset({"function_item", "function_signature_item"})
_ITEMS = (
    _TYPES | _FUNCTIONS | {"impl_item", "mod_item", "foreign_mod_item", "use_declaration", "extern_crate_declaration"}
)
_HOLDS_ITEMS = regex(rb"\b(?:fn|use|struct|enum) ")
_TEST_ATTRIBUTE = regex(
    r"(?:\w+::)*(?:test|rstest|test_case|test_matrix|wasm_bindgen_test|quickcheck|proptest)(?:\(|$)"
)
_FOR_TESTS = regex(r"cfg\((?:(?:all|any)\((?:[^()]*,)?)?test[,)]")


class _Nesting(NamedTuple):
    """Where an item stands. `inherited` holds the modifiers that it gets from there, and `modules` the inline ones."""

    owner: Definition | None = None
    prefix: str = ""
    inherited: frozenset[str] = frozenset()
    modules: tuple[str, ...] = ()


class _Item(NamedTuple):
    raw: Raw
    attributes: Sequence[Raw]
    doc: str
    scope: _Nesting


def parse(path: str, text: str) -> Module:
    root = GRAMMAR.parse(text)
    outline = _RustOutline(root)
    return Module(
        path,
        "rust",
        text,
        block(root),
        outline.definitions,
        outline.imports,
        lambda _: GRAMMAR.comments(text, root),
        unread_lines(root),
    )


def comments(text: str) -> list[Comment]:
    return GRAMMAR.comments(text)


class _RustOutline:
    """The definitions and imports of a file."""

    def __init__(self, root: Raw) -> None:
        self.definitions: list[Definition] = []
        self.imports: list[Import] = []
        self._types: dict[str, Definition] = {}
        self._pending: list[_Item] = []
        self._enter(root, _Nesting())
        while self._pending:
            self._read(self._pending.pop())
        self.definitions.sort(key=lambda each: each.line)

    def _enter(self, body: Raw | None, scope: _Nesting) -> None:
        children = body.named_children if body else []
        items: list[_Item] = []
        attributes: list[Raw] = []
        for position, raw in enumerate(children):
            kind = raw.type
            if kind == "attribute_item":
                attributes += named(raw)
            elif kind == "inner_attribute_item":
                scope = scope._replace(inherited=scope.inherited | _conditions(named(raw)))
            elif "comment" not in kind:
                if kind in _ITEMS:
                    own = scope._replace(inherited=scope.inherited | _conditions(attributes)) if attributes else scope
                    items.append(_Item(raw, attributes, doc_above(raw, children, position, ("///", "/**")), own))
                elif properties := property_tests(raw):
                    self._enter(properties, scope)
                attributes = []
        # An `impl` may stand above its type, so each is read after the other items.
        self._pending += sorted(items, key=lambda item: item.raw.type == "impl_item")[::-1]

    def _read(self, item: _Item) -> None:
        kind = item.raw.type
        if kind == "use_declaration":
            self.imports += _uses(item.raw, item.scope.modules)
        elif kind == "extern_crate_declaration":
            name = field_text(item.raw, "name")
            self.imports.append(Import(name, "", field_text(item.raw, "alias") or name, line_of(item.raw)))
        elif kind == "mod_item":
            self._module(item)
        elif kind == "impl_item":
            self._implementation(item)
        elif kind in _TYPES:
            self._type(item)
        elif kind == "foreign_mod_item":
            self._enter(item.raw.child_by_field_name("body"), item.scope)
        elif not unread_lines(item.raw):
            self._function(item)

    def _module(self, item: _Item) -> None:
        """An inline module qualifies its items. One for tests is also the suite that owns them."""
        raw, scope = item.raw, item.scope
        name, body = field_text(raw, "name"), raw.child_by_field_name("body")
        if body is None:
            files = [
                field_text(each, "value").strip('"')
                for each in item.attributes
                if text_of(each.named_child(0)) == "path"
            ]
            module = "/".join([*scope.modules, files[0]]) if files else "::".join(["self", *scope.modules, name])
            self.imports.append(Import(module, "", name, line_of(raw)))
            return
        owner = self._define(item, name, {Modifier.SUITE}) if Modifier.TEST_ONLY in scope.inherited else None
        self._enter(body, _Nesting(owner, f"{scope.prefix}{name}.", scope.inherited, (*scope.modules, name)))

    def _type(self, item: _Item) -> None:
        raw, body = item.raw, item.raw.child_by_field_name("body")
        is_trait = raw.type == "trait_item"
        definition = self._define(item, field_text(raw, "name"), {Modifier.INTERFACE} if is_trait else set())
        self._types[definition.qualified] = definition
        if is_trait:
            bounds = raw.child_by_field_name("bounds")
            definition.bases = [lower(each) for each in (named(bounds) if bounds else ()) if each.type != "lifetime"]
            self._enter_members(item, definition, definition.modifiers & {Modifier.EXPORTED})
        elif body and body.type == "ordered_field_declaration_list":
            definition.fields = [
                Variable(str(index), held_type(each)) for index, each in enumerate(body.children_by_field_name("type"))
            ]
        elif body:
            definition.fields = [
                Variable(field_text(each, "name"), held_type(each.child_by_field_name("type")))
                for each in body.named_children
                if each.type == "field_declaration"
            ]

    def _implementation(self, item: _Item) -> None:
        """The first `impl` of a type that is declared elsewhere stands for the type."""
        type_, trait = item.raw.child_by_field_name("type"), item.raw.child_by_field_name("trait")
        name = last_name(lower(type_)) or "".join(text_of(type_).split())
        qualified = item.scope.prefix + name
        if qualified not in self._types:
            self._types[qualified] = self._define(item, name, set())
        owner = self._types[qualified]
        if trait:
            owner.bases = [*owner.bases, lower(trait)]
        self._enter_members(item, owner, frozenset({Modifier.OVERRIDE, Modifier.EXPORTED} if trait else ()))

    def _enter_members(self, item: _Item, owner: Definition, added: frozenset[str]) -> None:
        scope = _Nesting(owner, f"{owner.qualified}.", item.scope.inherited | added, item.scope.modules)
        self._enter(item.raw.child_by_field_name("body"), scope)

    def _function(self, item: _Item) -> None:
        raw, scope = item.raw, item.scope
        definition = self._define(item, field_text(raw, "name"), set(_function_modifiers(item)))
        definition.returns = lower(raw.child_by_field_name("return_type"))
        declared = parameters(raw)
        definition.parameters = [each for each in declared if each.name != "self"]
        if len(declared) > len(definition.parameters) or child_of_type(
            raw.child_by_field_name("parameters") or raw, "self_parameter"
        ):
            definition.receiver = "self"
        elif scope.owner and scope.owner.is_type and Modifier.SUITE not in scope.owner.modifiers:
            definition.modifiers |= (
                {Modifier.STATIC, Modifier.CONSTRUCTOR} if definition.name == "new" else {Modifier.STATIC}
            )
        body = raw.child_by_field_name("body")
        if body and _HOLDS_ITEMS.search(body.text or b""):
            self._enter(
                body,
                _Nesting(definition, f"{definition.qualified}.", scope.inherited & {Modifier.TEST_ONLY}, scope.modules),
            )

    def _define(self, item: _Item, name: str, modifiers: set[str]) -> Definition:
        raw = item.raw
        if raw.children[0].type == "visibility_modifier":
            modifiers.add(Modifier.EXPORTED)
        definition = Definition(
            name=name,
            qualified=item.scope.prefix + name,
            is_type=raw.type not in _FUNCTIONS,
            owner=item.scope.owner,
            first_line=line_of(item.attributes[0] if item.attributes else raw),
            line=line_of(raw.child_by_field_name("name") or raw),
            end_line=raw.end_point[0] + 1,
            body=body_of(raw),
            doc=item.doc,
            modifiers=item.scope.inherited | modifiers,
            decorators=[lower(each) for each in item.attributes],
        )
        self.definitions.append(definition)
        return definition


def _spelling(attribute: Raw) -> str:
    return "".join(text_of(attribute).split())


def _conditions(attributes: Sequence[Raw]) -> set[str]:
    found: set[str] = set()
    for written in map(_spelling, attributes):
        if _FOR_TESTS.match(written):
            found.add(Modifier.TEST_ONLY)
        if written.startswith("cfg(") and written not in ("cfg(test)", "cfg(not(test))"):
            found.add(Modifier.CONDITIONAL)
    return found


def _function_modifiers(item: _Item) -> Iterator[str]:
    if item.raw.type == "function_signature_item":
        yield Modifier.ABSTRACT
    if "async" in text_of(child_of_type(item.raw, "function_modifiers")):
        yield Modifier.ASYNC
    if Modifier.OVERRIDE in item.scope.inherited and field_text(item.raw, "name") == "drop":
        yield Modifier.SPECIAL
    for written in map(_spelling, item.attributes):
        if _TEST_ATTRIBUTE.match(written):
            yield from (Modifier.TEST, Modifier.TEST_ONLY)
        elif written.partition("=")[0] == "ignore":
            yield Modifier.SKIPPED
        elif written in ("fixture", "rstest::fixture"):
            yield Modifier.FIXTURE


def _uses(declaration: Raw, modules: Sequence[str]) -> Iterator[Import]:
    pending: list[tuple[Raw, list[str]]] = [(each, []) for each in declaration.children_by_field_name("argument")]
    while pending:
        raw, prefix = pending.pop()
        if raw.type in ("use_list", "scoped_use_list"):
            prefix = [*prefix, *_segments(field_text(raw, "path"))]
            pending += [(each, prefix) for each in reversed(named(raw.child_by_field_name("list") or raw))]
            continue
        parts = [*prefix, *_segments(field_text(raw, "path") if raw.type == "use_as_clause" else text_of(raw))]
        if len(parts) > 1 and parts[-1] == "self":
            parts.pop()
        if parts:
            alias = field_text(raw, "alias") or parts[-1]
            *module, name = _from_file(parts, modules)
            yield (
                Import("::".join(module), name, alias, line_of(raw))
                if module
                else Import(name, "", alias, line_of(raw))
            )


def _segments(path: str) -> list[str]:
    return [part.strip() for part in path.split("::") if part.strip()]


def _from_file(parts: list[str], modules: Sequence[str]) -> list[str]:
    """A path that is written inside inline modules, as it would be written at the top of the file."""
    if not modules or parts[0] not in ("self", "super"):
        return parts
    inside, rest = list(modules), parts[1:] if parts[0] == "self" else parts
    while inside and rest[:1] == ["super"]:
        inside, rest = inside[:-1], rest[1:]
    return rest if rest[:1] == ["super"] else ["self", *inside, *rest]
