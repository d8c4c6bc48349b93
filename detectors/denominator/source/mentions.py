"""What one file defines, and where and how it mentions each name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, Final, NamedTuple

from denominator.patterns import regex
from denominator.source.analysis import Analysis
from denominator.source.imports import imports_of
from denominator.source.module import Definition, Modifier, Module
from denominator.source.syntax import ELEMENT, Kind
from denominator.source.uses import IDENTIFIER, STRING_LITERAL, without_stray_quotes

# What follows a name that is called: `(`, `!(`, `?.(`, `<Row>(`
_CALLED = regex(r"(?:!|\?\.|(?:::)?<[\w\s,.<>\[\]]{0,80}>)?\(")
# What follows a name that is given a value: ` = 1`, but not ` == 1` or ` => 1`
_WRITTEN = regex(r"[ \t]*=(?![=>])")
# What precedes it: the start of a statement or an argument. In `rate: Cents = 1`, the type is only read.
_TARGET = regex(r"(?:^|[(,{;])\s*[\w.]*$")
# A string with spaces is prose, apart from what it interpolates: `{total}`, `\(total)`, `$total`, `onclick="pay()"`
_INTERPOLATED = regex(r"\{[^{}\n]*\}|\\\([^\n]*\)|\$\w+|\bon[a-z]+=\W{1,2}[\w.]+")
_SENTENCE = regex(r"\w[,.:;!?]?\s+\w")
_LOOK_BACK = 200
_TEST_CODE = (Modifier.TEST, Modifier.TEST_ONLY, Modifier.SUITE)


class Usage:
    """How a name is mentioned."""

    DEFINITION: Final = "definition"  # where something of this name is defined
    CALL: Final = "call"
    DECORATOR: Final = "decorator"
    READ: Final = "read"  # any other use in code: a value that is passed or registered, a type
    WRITE: Final = "write"  # the target of `=`
    IMPORT: Final = "import"
    EXPORT: Final = "export"  # a re-export, or an item in a list of exports
    STRING: Final = "string"  # in a string that is no sentence, or interpolated into any
    TEMPLATE: Final = "template"  # in a page's template, or in source that no parser reads
    CONFIGURATION: Final = "configuration"  # in settings, a manifest or a script
    PROSE: Final = "prose"  # in a document, a doc string or a message


class Defined(NamedTuple):
    """One definition. `kind` is `function`, `method`, `type`, `constant` or `field`.

    `is_implicit` means that it may run without being named: an entry point, a special method, an override, a default
    export, or anything with a decorator.
    """

    path: str
    name: str
    qualified: str
    kind: str
    line: int
    end_line: int
    is_exported: bool
    is_implicit: bool
    in_test: bool


class Mentions(NamedTuple):
    """One file. `defined` holds the fields of each `Defined` but its path, and `test_lines` its inline tests' extents.

    `table` has a row for each name, such as `save 3:definition 9:call 12:.call`, where a dot marks a member's access.
    It is one string, so that the cache loads it at once.
    """

    defined: tuple[tuple[Any, ...], ...]
    test_lines: tuple[tuple[int, int], ...]
    has_wildcard_import: bool
    table: str

    def of(self, name: str) -> Iterator[tuple[int, str, bool]]:
        """The line and the `Usage` of each mention, and whether it follows a dot."""
        if (start := self.table.find(f"\n{name} ")) >= 0:
            for item in self.table[start : self.table.index("\n", start + 1)].split()[1:]:
                line, _, usage = item.partition(":")
                yield int(line), usage.lstrip("."), usage.startswith(".")


def _find(module: Module) -> Iterator[Mentions]:
    code = module.code
    defined = list(_defined(module, code.split("\n")))
    tests = [each for each in module.definitions if not each.modifiers.isdisjoint(_TEST_CODE)]
    yield Mentions(
        tuple(each[1:] for each in defined),
        tuple((each.first_line, each.end_line) for each in tests if not module.is_test),
        any(each.name == "*" for each in module.imports),
        _table(module, code, {(each.line, each.name) for each in defined}),
    )


MENTIONS = Analysis(Mentions, _find, eager=False)


def _defined(module: Module, lines: list[str]) -> Iterator[Defined]:
    """What is inside a function is left out, and so is what a file only imports."""
    language, path = imports_of(module.path), module.path
    seen = {each.alias for each in module.imports} | {each.qualified for each in module.definitions} | {"_"}
    for node in module.body.children:
        is_variable = node.kind in (Kind.ASSIGN, Kind.DECLARE) and node.children[0].kind == Kind.NAME
        if is_variable and (name := node.children[0].text) not in seen:
            seen.add(name)
            line = _line_of(name, lines, node.line, node.end_line)
            is_exported, is_special = language.is_public(name, lines[line - 1]), name.startswith("__")
            yield Defined(path, name, name, "constant", line, line, is_exported, is_special, module.is_test)
    for each in module.definitions:
        if each.is_local or not IDENTIFIER.fullmatch(each.name):
            continue
        kind = "type" if each.is_type else "function" if each.qualified == each.name else "method"
        in_test = module.is_test or each.is_under(*_TEST_CODE)
        is_implicit = bool(each.decorators or each.modifiers & {Modifier.SPECIAL, Modifier.OVERRIDE})
        is_implicit = is_implicit or language.is_implicit(each, module)
        is_exported = Modifier.EXPORTED in each.modifiers or (
            not language.public_is_api and language.is_public(each.name, lines[each.line - 1])
        )
        yield Defined(
            path, each.name, each.qualified, kind, each.line, each.end_line, is_exported, is_implicit, in_test
        )
        # A field that embeds a type uses that type's name, and defines none.
        embedded = {base.text for base in each.bases}
        for name in dict.fromkeys(field.name for field in each.fields if field.name not in embedded):
            line = _field_line(name, each, lines)
            is_exported = language.is_public(name, lines[line - 1])
            yield Defined(path, name, f"{each.qualified}.{name}", "field", line, line, is_exported, False, in_test)


def _field_line(name: str, owner: Definition, lines: list[str]) -> int:
    """The tree gives a field no line, but its type or its value has one."""
    nodes = [node for each in owner.fields if each.name == name for node in (each.type, each.value) if node.line]
    if nodes and name in IDENTIFIER.findall(lines[nodes[0].line - 1]):
        return nodes[0].line
    return _line_of(name, lines, owner.line, owner.end_line)


def _line_of(name: str, lines: list[str], first: int, last: int) -> int:
    numbered = enumerate(lines[first - 1 : last], first)
    return next((number for number, line in numbered if name in line and name in IDENTIFIER.findall(line)), first)


def _table(module: Module, code: str, defined: set[tuple[int, str]]) -> str:
    language = imports_of(module.path)
    importing = _importing(module)
    aliases = {each.alias: each.name for each in module.imports if each.name not in ("", "*", "default", each.alias)}
    exports = [found.span() for found in language.export_list.finditer(code)] if language.export_list else []
    lines = code.split("\n")
    rows: dict[str, list[str]] = {}
    line, position = 1, 0
    for word, usage in _words(code, module.path):
        name, start = word[0], word.start()
        line += code.count("\n", position, start)
        position = start
        if name in importing.get(line, ()):
            usage = importing[line][name]
        elif (line, name) in defined and usage != Usage.PROSE:
            defined.remove((line, name))
            usage = Usage.DEFINITION
        elif exports and any(first <= start < last for first, last in exports):
            usage = Usage.EXPORT
        elif (
            usage == Usage.READ
            and language.attached
            and name in language.attached.findall(lines[line - 1][:_LOOK_BACK])
        ):
            continue
        item = f"{line}:{'.' * code.endswith(('.', '::', '->'), 0, start)}{usage}"
        rows.setdefault(name, []).append(item)
        if name in aliases and usage != Usage.IMPORT:
            rows.setdefault(aliases[name], []).append(item)
    # In a component's markup, code stands in quotes, and `<user-card>` names `UserCard`.
    for markup in module.body.children[-1:]:
        for node in markup.walk() if markup.kind == Kind.CALL and markup.text == ELEMENT else ():
            if node.kind in (Kind.NAME, Kind.MEMBER):
                item = f"{node.line}:{'.' * (node.kind == Kind.MEMBER)}{Usage.READ}"
                rows.setdefault(node.text.lstrip("$"), []).append(item)
    return "".join(f"\n{name} {' '.join(dict.fromkeys(items))}" for name, items in rows.items()) + "\n"


def _importing(module: Module) -> dict[int, dict[str, str]]:
    """For each line of an import, the usage of the words that belong to the import."""
    language = imports_of(module.path)
    statements = (range(node.line, node.end_line + 1) for node in module.body.children if node.kind == Kind.IMPORT)
    extents = {line: extent for extent in statements for line in extent}
    found: dict[int, dict[str, str]] = {}
    for each in module.imports:
        extent = extents.get(each.line, [each.line])
        is_passed_on = any(language.passes_on(module.path, module.lines[line - 1]) for line in (extent[0], each.line))
        words = found.setdefault(extent[0], {})
        found |= dict.fromkeys(extent, words)
        for word in IDENTIFIER.findall(each.module):
            words.setdefault(word, Usage.IMPORT)
        words |= dict.fromkeys((each.name, each.alias), Usage.EXPORT if is_passed_on else Usage.IMPORT)
    return found


def _words(code: str, path: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each word with the usage that its surroundings show. The text has what the tree drops, such as types."""
    position = 0
    for string in (*STRING_LITERAL.finditer(without_stray_quotes(code, path)), None):
        for word in IDENTIFIER.finditer(code, position, string.start() if string else len(code)):
            if code.endswith("@", 0, word.start()):
                yield word, Usage.DECORATOR
            elif _CALLED.match(code, word.end()):
                yield word, Usage.CALL
            else:
                yield word, Usage.WRITE if _is_written(code, word) else Usage.READ
        if string:
            start, position = string.span()
            is_prose = bool(_SENTENCE.search(_INTERPOLATED.sub("", string[0])))
            inside = {name for part in _INTERPOLATED.findall(string[0]) for name in IDENTIFIER.findall(part)}
            for word in IDENTIFIER.finditer(code, start, position):
                yield word, Usage.PROSE if is_prose and word[0] not in inside else Usage.STRING


def _is_written(code: str, word: re.Match[str]) -> bool:
    if not _WRITTEN.match(code, word.end()):
        return False
    return bool(_TARGET.search(code[max(word.start() - _LOOK_BACK, 0) : word.start()].rpartition("\n")[2]))
