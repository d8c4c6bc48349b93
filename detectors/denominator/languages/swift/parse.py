"""Swift, through tree-sitter."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import tree_sitter_swift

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
from denominator.languages.swift.expressions import is_unit, lower
from denominator.languages.swift.statements import (
    FUNCTIONS,
    TYPES,
    accessors_of,
    bindings,
    block,
    body_of,
    name_of,
    parameters,
    return_type,
)
from denominator.patterns import regex
from denominator.source.module import Comment, Definition, Import, Modifier, Module, Variable
from denominator.source.roles import is_test_path
from denominator.source.syntax import ABSENT, Kind, Node, last_name

GRAMMAR = Grammar(tree_sitter_swift.language, ("comment", "multiline_comment"))

_PROPERTIES = frozenset({"property_declaration", "protocol_property_declaration"})
_DECLARATIONS = FUNCTIONS | TYPES | _PROPERTIES | {"import_declaration", "macro_invocation"}
_HOLDS_DECLARATIONS = regex(rb"\b(?:func|class|struct|enum|actor) ")
_KEYWORDS = {
    "override": Modifier.OVERRIDE,
    "final": Modifier.FINAL,
    "static": Modifier.STATIC,
    "class": Modifier.STATIC,
}
_FOR_DEBUGGING = regex(
    r"#(?:else)?if\s+(?:[^|]*&&\s*)?(?:DEBUG|TESTING|canImport\((?:XCTest|Testing)\))\s*(?:&&[^|]*|//.*)?$"
)
_TRIED_SEQUENCE = regex(r"(\bfor [^\n{]{1,200} in )try\b[!?]?")
# A file does not say whether the type that it extends is a protocol, but these names and constraints do.
_PROTOCOL_NAME = regex(r"(?:Protocol|Delegate|DataSource|Observer|Listener|Monitor|[a-z]{3}(?:[ai]ble|ing))$")


class _SwiftScope(NamedTuple):
    """Where a declaration stands. `inherited` holds the modifiers that it gets from there."""

    owner: Definition | None = None
    inherited: frozenset[str] = frozenset()
    is_private: bool = False


class _Declaration(NamedTuple):
    raw: Raw
    doc: str
    scope: _SwiftScope


def parse(path: str, text: str) -> Module:
    root = _parsed(text)
    outline = _SwiftOutline(root, may_hold_tests=is_test_path(path) or "import XCTest" in text)
    return Module(
        path,
        "swift",
        text,
        block(root),
        outline.definitions,
        outline.imports,
        lambda _: GRAMMAR.comments(text, root),
        _unread(root),
    )


def comments(text: str) -> list[Comment]:
    return GRAMMAR.comments(text)


class _SwiftOutline:
    """The definitions and imports of a file."""

    def __init__(self, root: Raw, *, may_hold_tests: bool) -> None:
        self.definitions: list[Definition] = []
        self.imports: list[Import] = []
        self._may_hold_tests = may_hold_tests
        self._types: dict[str, Definition] = {}
        self._pending: list[_Declaration] = []
        self._enter(root, _SwiftScope())
        while self._pending:
            self._read(self._pending.pop())
        self.definitions.sort(key=lambda each: each.line)

    def _enter(self, body: Raw | None, scope: _SwiftScope) -> None:
        children = body.named_children if body else []
        found = []
        scopes = [scope]
        for position, raw in enumerate(children):
            if raw.type == "directive":
                _follow(text_of(raw).strip(), scopes)
            elif raw.type in _DECLARATIONS:
                found.append(_Declaration(raw, doc_above(raw, children, position, ("///", "/**")), scopes[-1]))
        # An extension may stand above its type, so each is read after the other declarations.
        self._pending += sorted(found, key=lambda each: _is_extension(each.raw))[::-1]

    def _read(self, declaration: _Declaration) -> None:
        raw, scope = declaration.raw, declaration.scope
        if raw.type == "import_declaration":
            module, _, name = text_of(child_of_type(raw, "identifier")).partition(".")
            self.imports.append(Import(module, name or "*", name or "*", line_of(raw)))
        elif raw.type in TYPES:
            self._type(declaration)
        elif _unread(raw):
            return
        elif raw.type in FUNCTIONS:
            self._function(declaration)
        elif raw.type in _PROPERTIES:
            self._property(declaration)
        elif text_of(raw.named_child(0)) == "Preview":
            body = leaf(Kind.BLOCK, "", raw, [lower(raw)])
            self._define(
                declaration._replace(scope=scope._replace(inherited=scope.inherited | {Modifier.TEST_ONLY})),
                "#Preview",
                body,
            )

    def _type(self, declaration: _Declaration) -> None:
        """The first extension of a type that is declared elsewhere stands for the type."""
        raw, scope = declaration.raw, declaration.scope
        name, is_extension = name_of(raw), _is_extension(raw)
        definition = self._types.get(name) if is_extension else None
        if definition is None:
            definition = self._define(declaration, name, body_of(raw))
            definition.name, definition.is_type = name.rpartition(".")[2], True
            self._types[definition.qualified] = definition
            is_constrained = "Self" in text_of(child_of_type(raw, "type_constraints"))
            if raw.type == "protocol_declaration" or (is_extension and (is_constrained or _PROTOCOL_NAME.search(name))):
                definition.modifiers |= {Modifier.INTERFACE}
        bases = [lower(each) for each in raw.named_children if each.type == "inheritance_specifier"]
        definition.bases = [*definition.bases, *bases]
        inherited = scope.inherited | _traits(definition.decorators)
        if any(last_name(each) == "PreviewProvider" for each in bases):
            inherited |= {Modifier.TEST_ONLY}
            definition.modifiers |= {Modifier.TEST_ONLY}
        is_private = scope.is_private or Modifier.EXPORTED not in definition.modifiers or _is_private(raw)
        self._enter(raw.child_by_field_name("body"), _SwiftScope(definition, inherited, is_private))

    def _function(self, declaration: _Declaration) -> None:
        raw, scope = declaration.raw, declaration.scope
        definition = self._define(declaration, name_of(raw), body_of(raw))
        definition.parameters, definition.returns = parameters(raw), lower(return_type(raw))
        definition.modifiers |= set(_function_modifiers(raw, definition.name))
        if any(last_name(each) == "Test" for each in definition.decorators) or self._is_xctest(definition):
            definition.modifiers |= {Modifier.TEST}
            if scope.owner:
                scope.owner.modifiers |= {Modifier.SUITE}
        body = raw.child_by_field_name("body")
        if body and _HOLDS_DECLARATIONS.search(body.text or b""):
            self._enter(
                child_of_type(body, "statements"),
                _SwiftScope(definition, scope.inherited & {Modifier.TEST_ONLY}, is_private=True),
            )

    def _is_xctest(self, function: Definition) -> bool:
        owner = function.owner
        if not (owner and owner.is_type and function.name.startswith("test") and function.receiver):
            return False
        is_case = any("TestCase" in last_name(each) for each in owner.bases) or (
            self._may_hold_tests and "Test" in " ".join([owner.name, *map(last_name, owner.bases)])
        )
        is_callable = Modifier.EXPORTED in function.modifiers and Modifier.ABSTRACT not in function.modifiers
        return is_case and is_callable and not function.parameters and function.returns is ABSENT

    def _property(self, declaration: _Declaration) -> None:
        """A property is a field. Each accessor that it has is a definition too."""
        raw, owner = declaration.raw, declaration.scope.owner
        is_member, code = bool(owner and owner.is_type), raw.children[-1]
        has_code = code.type in ("computed_property", "willset_didset_block")
        declared = (
            [Variable(target.text, type_, value) for target, type_, value in bindings(raw)]
            if is_member or has_code
            else []
        )
        if owner and is_member:
            owner.fields = [*owner.fields, *declared]
        for accessor in (accessors_of(code) or [code]) if has_code and declared else ():
            is_getter = accessor.type in ("computed_property", "computed_getter")
            definition = self._define(declaration, declared[-1].name, block(accessor, gives_value=is_getter))
            definition.modifiers |= {Modifier.PROPERTY}
            if is_getter:
                definition.returns = declared[-1].type
            else:
                implied = "oldValue" if accessor.type == "didset_clause" else "newValue"
                definition.parameters = [Variable(text_of(child_of_type(accessor, "simple_identifier")) or implied)]
                definition.line = line_of(accessor)

    def _define(self, declaration: _Declaration, name: str, body: Node) -> Definition:
        raw, scope = declaration.raw, declaration.scope
        written = _written_modifiers(raw)
        decorators = [lower(each) for each in written if each.type == "attribute"]
        modifiers = {
            *scope.inherited,
            *_traits(decorators),
            *[_KEYWORDS[word] for word in map(text_of, written) if word in _KEYWORDS],
        }
        if raw.type not in TYPES and child_of_type(raw, "class"):
            modifiers.add(Modifier.STATIC)
        if not (scope.is_private or _is_private(raw)):
            modifiers.add(Modifier.EXPORTED)
        is_method = scope.owner and scope.owner.is_type and raw.type not in TYPES and Modifier.STATIC not in modifiers
        definition = Definition(
            name=name,
            qualified=f"{scope.owner.qualified}.{name}" if scope.owner else name,
            is_type=False,
            owner=scope.owner,
            first_line=line_of(raw),
            line=line_of(raw.child_by_field_name("name") or raw),
            end_line=raw.end_point[0] + 1,
            body=body,
            doc=declaration.doc,
            modifiers=frozenset(modifiers),
            decorators=decorators,
            receiver="self" if is_method else "",
        )
        self.definitions.append(definition)
        return definition


def _parsed(text: str) -> Raw:
    """The grammar cannot read `for x in try a.b {`, so that `try` is blanked, which moves nothing."""
    root = GRAMMAR.parse(text)
    if root.has_error and _TRIED_SEQUENCE.search(text):
        eased = GRAMMAR.parse(_TRIED_SEQUENCE.sub(lambda found: found[1].ljust(len(found[0])), text))
        return min(root, eased, key=lambda each: len(_unread(each)))
    return root


def _unread(top: Raw) -> list[tuple[int, int]]:
    """The grammar reports an error in every `()`, though it reads all around it rightly."""
    return unread_lines(top, is_unit)


def _follow(directive: str, scopes: list[_SwiftScope]) -> None:
    """Keep one scope for each `#if` that is open."""
    if directive.startswith(("#else", "#endif")) and len(scopes) > 1:
        scopes.pop()
    if directive.startswith(("#if", "#else")):
        added = (
            {Modifier.CONDITIONAL, Modifier.TEST_ONLY} if _FOR_DEBUGGING.match(directive) else {Modifier.CONDITIONAL}
        )
        scopes.append(scopes[-1]._replace(inherited=scopes[-1].inherited | added))


def _is_extension(raw: Raw) -> bool:
    return field_text(raw, "declaration_kind") == "extension"


def _written_modifiers(raw: Raw) -> list[Raw]:
    first = raw.children[0]
    return named(first) if first.type == "modifiers" else []


def _is_private(raw: Raw) -> bool:
    return any(each.text in (b"private", b"fileprivate") for each in _written_modifiers(raw))


def _traits(decorators: Sequence[Node]) -> set[str]:
    """`.disabled(if:)` and `.disabled { … }` switch a test off only sometimes."""
    return {
        Modifier.SKIPPED
        for decorator in decorators
        if last_name(decorator) in ("Test", "Suite")
        for trait in decorator.children[1:]
        if last_name(trait) == "disabled"
        and all(each.kind in (Kind.STRING, Kind.TEMPLATE) for each in trait.children[1:])
    }


def _function_modifiers(raw: Raw, name: str) -> Iterator[str]:
    if raw.child_by_field_name("body") is None and child_of_type(raw, "computed_property") is None:
        yield Modifier.ABSTRACT
    if child_of_type(raw, "async"):
        yield Modifier.ASYNC
    if raw.type == "init_declaration":
        yield Modifier.CONSTRUCTOR
    if "function" not in raw.type or not any(character.isalnum() for character in name):
        yield Modifier.SPECIAL
