"""Finds the definitions and imports of a JavaScript or TypeScript file, entering only what may hold one."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from denominator.languages._tree_sitter import Raw, leaf, line_of, named, text_of
from denominator.languages.javascript import bindings, shapes, test_calls
from denominator.languages.javascript.definitions import describe, doc_before, wrapped
from denominator.languages.javascript.nodes import body, lower
from denominator.languages.javascript.shapes import chain, name_of, part, spelling
from denominator.patterns import regex
from denominator.source.module import Definition, Import, Modifier
from denominator.source.syntax import Kind

_MARKS = rb"=>|function|class|interface|enum|import|export|require|\)\s*[{:]"
_MARK = regex(_MARKS)
_MARK_IN_TESTS = regex(_MARKS + rb"|it[.(]|[tT]est[.(]|describe[.(]|specify[.(]")
# Inside a function, a statement with none of these holds only callbacks, which have no names.
_MAY_NAME = regex(
    rb"const\s|let\s|var\s|function[ *]+\w|class\b|import|require|exports|prototype|this\.\w+\s*=|return[\s(]*\{"
    rb"|=>\s*\(\s*\{|it[.(]|[tT]est[.(]|describe|specify|suite|context[.(]"
)
_NOTHING: frozenset[str] = frozenset()
_EXPORTED = frozenset({Modifier.EXPORTED})
_INHERITED = frozenset({Modifier.ABSTRACT, Modifier.TEST_ONLY})
_BRANCHING = frozenset({"if_statement", "try_statement", "switch_statement"})
_TYPE_ONLY = frozenset({"type_alias_declaration", "type_annotation", "type_arguments", "string"})


class _Place(NamedTuple):
    """Where a node stands. `anchor` is the statement that its doc comment and first line belong to."""

    owner: Definition | None = None
    modifiers: frozenset[str] = _NOTHING
    anchor: Raw | None = None
    decorators: Sequence[Raw] = ()
    in_function: bool = False

    def within(self, owner: Definition | None) -> _Place:
        is_function = owner is self.owner or owner is None or not owner.is_type or Modifier.SUITE in owner.modifiers
        return _Place(owner, self.modifiers & _INHERITED, in_function=self.in_function or is_function)


class ScriptOutline:
    def __init__(self, path: str, text: str, root: Raw) -> None:
        self.definitions: list[Definition] = []
        self.imports: list[Import] = []
        self._data = text.encode(errors="replace")
        self._runners = test_calls.runner_names(path, text)
        marks = (_MARK_IN_TESTS if self._runners else _MARK).finditer(self._data)
        self._marks = [*[match.start() for match in marks], len(self._data)]
        self._exported: set[str] = set()
        self._pending: list[tuple[Raw, _Place]] = []
        is_declarations = re.search(r"\.d\.[cm]?ts$", path)
        self._enter(root.named_children, _Place(None, frozenset({Modifier.ABSTRACT} if is_declarations else ())))
        while self._pending:
            self._visit(*self._pending.pop())
        self.definitions.sort(key=lambda each: each.first_line)
        self.imports.sort(key=lambda each: each.line)
        for each in self.definitions:
            if each.qualified in self._exported:
                each.modifiers |= _EXPORTED

    def _enter(self, raws: Iterable[Raw | None], place: _Place) -> None:
        marks = self._marks
        marked = [(raw, place) for raw in raws if raw and marks[bisect_left(marks, raw.start_byte)] < raw.end_byte]
        self._pending += reversed(marked)

    def _visit(self, raw: Raw, place: _Place) -> None:
        kind = raw.type
        if raw is place.anchor:
            self._member(raw, place)
        elif kind in ("call_expression", "new_expression"):
            self._call(raw, place)
        elif kind in ("expression_statement", "lexical_declaration", "variable_declaration"):
            self._statement(raw, place)
        elif kind == "variable_declarator":
            self._declarator(raw, place)
        elif kind in shapes.FUNCTION_VALUES or kind == "method_definition":
            self._function_body(raw, place.within(place.owner))
        elif kind in shapes.FUNCTION_STATEMENTS or kind in shapes.TYPES or kind == "class":
            self._define(name_of(raw), raw, place)
        elif kind == "import_statement" or (kind == "export_statement" and raw.child_by_field_name("source")):
            self.imports += bindings.of_statement(raw)
        elif kind == "export_statement":
            self._export(raw, place)
        elif kind == "assignment_expression":
            self._assignment(raw, place)
        elif kind == "return_statement":
            self._returned(next(iter(named(raw)), None), place)
        elif kind == "ambient_declaration":
            self._enter(raw.named_children, place._replace(modifiers=place.modifiers | {Modifier.ABSTRACT}))
        elif kind not in _TYPE_ONLY:
            modifiers = place.modifiers - _EXPORTED
            if kind in _BRANCHING:
                is_for_tests = text_of(part(raw, "condition")) == "import.meta.vitest"
                modifiers |= {Modifier.TEST_ONLY if is_for_tests else Modifier.CONDITIONAL}
            self._enter(raw.named_children, _Place(place.owner, modifiers, in_function=place.in_function))

    def _statement(self, raw: Raw, place: _Place) -> None:
        if not place.in_function or _MAY_NAME.search(self._data, raw.start_byte, raw.end_byte):
            inner = _Place(place.owner, place.modifiers, place.anchor or raw, (), place.in_function)
            self._enter(raw.named_children, inner)

    def _call(self, raw: Raw, place: _Place) -> None:
        test = test_calls.declared(raw, self._runners) if self._runners else None
        if test is None:
            self.imports += bindings.of_call(raw)
            self._enter(raw.named_children, place)
            return
        is_suite, callback = Modifier.SUITE in test.modifiers, test.callback
        definition = self._start(test.title, raw, raw, place, is_suite)
        definition.modifiers |= test.modifiers
        definition.decorators = [lower(part(raw, "function"))]
        if callback is not None and (callback.type in shapes.FUNCTION_VALUES or callback.type in shapes.METHODS):
            definition.body = body(callback)
            describe(definition, callback)
        elif callback is not None:
            called = lower(callback)
            called = called if called.kind == Kind.CALL else leaf(Kind.CALL, "", callback, [called])
            definition.body = leaf(Kind.BLOCK, "", callback, [called])
        self._enter([callback], place.within(definition))

    def _declarator(self, raw: Raw, place: _Place) -> None:
        target, value = part(raw, "name"), part(raw, "value")
        if target is None or value is None:
            return
        if imports := bindings.of_binding(target, value):
            self.imports += imports
        elif target.type != "identifier":
            self._enter([value], place)
        elif (made := self._bind(target, value, place)) and value.type == "object":
            made.bases = [lower(each) for each in raw.children_by_field_name("type")]

    def _export(self, raw: Raw, place: _Place) -> None:
        decorators = raw.children_by_field_name("decorator")
        inner = place._replace(modifiers=place.modifiers | _EXPORTED, anchor=raw, decorators=decorators)
        if declaration := part(raw, "declaration"):
            self._enter([declaration], inner)
        elif value := part(raw, "value") or next(map(shapes.bare, named(raw)), None):
            self._export_value(value, inner)

    def _export_value(self, value: Raw, place: _Place) -> None:
        if value.type == "export_clause":
            self._exported.update(text_of(name_of(each)) for each in named(value))
        elif value.type == "identifier":
            self._exported.add(text_of(value))
        else:
            function = wrapped(value, known_only=False) or value
            self._bind(function.child_by_field_name("name"), value, place)

    def _assignment(self, raw: Raw, place: _Place) -> None:
        target, value = part(raw, "left"), part(raw, "right")
        if target is None or value is None:
            return
        names = chain(target)
        names = names[1:] if names[:2] == ["module", "exports"] else names
        if names[0] == "exports":
            place = place._replace(modifiers=place.modifiers | _EXPORTED)
        name, owner = part(target, "property"), place.owner
        if names == ["exports"] and value.type == "object":
            self._exported.update(text_of(part(each, "value") or each) for each in named(value))
            self._members(value, place._replace(anchor=None))
        elif names == ["exports"]:
            self._export_value(value, place)
        elif names[0] == "this" and len(names) == 2 and owner and Modifier.CONSTRUCTOR in owner.modifiers:
            self._bind(name, value, place._replace(owner=owner.owner))
        elif name is None or names[0] in ("", "this", "console", "process"):
            self._enter([value], place)
        elif names[0] == "exports" and value.type == "identifier":
            self._exported.add(text_of(value))
        elif names[-1] == "prototype" and value.type == "object":
            self._bind(part(target, "object"), value, place)
        elif names[0] == "exports" or "prototype" in names or not place.in_function:
            self._bind(name, value, place, [each for each in names[:-1] if each not in ("exports", "prototype")])
        else:
            self._enter([value], place)

    def _bind(self, name: Raw | None, value: Raw, place: _Place, holders: Sequence[str] = ()) -> Definition | None:
        """Define a value under a name, if it is a function, a class or an object with methods."""
        inner = wrapped(value, known_only=place.in_function)
        if inner is None or (inner.type == "object" and not shapes.has_functions(inner)):
            self._enter([value], place._replace(modifiers=place.modifiers - _EXPORTED, anchor=None, decorators=()))
            return None
        if inner != value:
            self._enter([each for each in shapes.arguments(value) if not _holds(each, inner)], place.within(None))
            place = place._replace(decorators=[*place.decorators, *value.children_by_field_name("function")])
        return self._define(name, inner, place, holders)

    def _define(self, name: Raw | None, raw: Raw, place: _Place, holders: Sequence[str] = ()) -> Definition:
        is_type = raw.type in shapes.TYPES or raw.type in ("class", "object")
        definition = self._start(spelling(name) or "default", name or raw, raw, place, is_type, holders)
        definition.decorators = [lower(each) for each in (*place.decorators, *raw.children_by_field_name("decorator"))]
        definition.body = leaf(Kind.BLOCK, "", raw, [lower(raw)]) if raw.type == "object" else body(raw)
        is_member = place.owner is not None and place.owner.is_type and Modifier.SUITE not in place.owner.modifiers
        if not is_type and (is_member or holders):
            definition.receiver = "this"
        describe(definition, raw, place.anchor)
        inner = place.within(definition)
        if not is_type:
            self._function_body(raw, inner)
        elif members := raw if raw.type == "object" else part(raw, "body"):
            self._members(members, inner._replace(modifiers=inner.modifiers | (definition.modifiers & _EXPORTED)))
        return definition

    def _start(
        self, name: str, named_at: Raw, raw: Raw, place: _Place, is_type: bool, holders: Sequence[str] = ()
    ) -> Definition:
        first = min([raw, place.anchor or raw, *place.decorators], key=lambda each: each.start_byte)
        definition = Definition(
            name=name,
            qualified=".".join([place.owner.qualified, *holders, name] if place.owner else [*holders, name]),
            is_type=is_type,
            owner=place.owner,
            first_line=line_of(first),
            line=line_of(named_at),
            end_line=raw.end_point[0] + 1,
            body=leaf(Kind.BLOCK, "", raw),
            doc=doc_before(self._data, first.start_byte),
            modifiers=place.modifiers,
        )
        if is_type or not raw.has_error:
            self.definitions.append(definition)
        return definition

    def _members(self, container: Raw, place: _Place) -> None:
        decorators: list[Raw] = []
        found = []
        for member in named(container):
            if member.type == "decorator":
                decorators.append(member)
                continue
            own = member.children_by_field_name("decorator") if member.type in shapes.FIELDS else []
            # A member is its own anchor, which is how `_visit` knows one.
            found.append((member, place._replace(anchor=member, decorators=[*decorators, *own])))
            decorators = []
        self._pending += reversed(found)

    def _member(self, raw: Raw, place: _Place) -> None:
        if raw.type in shapes.METHODS:
            self._define(name_of(raw), raw, place)
        elif value := part(raw, "value"):
            self._bind(name_of(raw), value, place)
        else:
            self._enter(raw.named_children, place.within(place.owner))

    def _function_body(self, function: Raw, place: _Place) -> None:
        raw = part(function, "body")
        if raw is not None and raw.type == "statement_block":
            self._enter(raw.named_children, place)
        else:
            self._returned(raw, place)

    def _returned(self, value: Raw | None, place: _Place) -> None:
        """The methods of an object that a factory returns belong to the factory."""
        owner = place.owner
        if value and owner and not owner.is_type and shapes.bare(value).type == "object":
            self._members(shapes.bare(value), place)
        else:
            self._enter([value], place)


def _holds(outer: Raw, inner: Raw) -> bool:
    return outer.start_byte <= inner.start_byte < outer.end_byte
