"""Which files use which: what each file offers to others, and what it takes from them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from denominator.languages import language_for, language_of
from denominator.patterns import regex
from denominator.source.analysis import Analysis
from denominator.source.imports import ProjectFiles, imports_of
from denominator.source.module import Definition, Modifier, Module
from denominator.source.syntax import Kind, Node, last_name
from denominator.source.words import vocabulary

STRING_LITERAL = regex(r'""".*?"""|\'\'\'.*?\'\'\'|`[^`]*`|"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)*\'', re.DOTALL)
IDENTIFIER = regex(r"[^\W\d]\w*")
# An apostrophe that opens no string: `don't` in markup, and the lifetime in `&'a str` or `<'a, 'b>`
_APOSTROPHE = regex(r"(?<=[A-Za-z]{3})'(?=(?:s|t|re|ll|ve)\b )|(?<=[&<])'(?=\w+[ ,>:])|(?<=, )'(?=\w+>)")
# package app.ui
_PACKAGE = regex(r"^[ \t]*package[ \t]+([\w.]+)", re.MULTILINE)
# typealias Cents = Int
_TYPE_ALIAS = regex(r"^(?:\w+ )*?(?:typealias|type)\s+(\w+)", re.MULTILINE)
# "shop.billing:page"
_DOTTED = regex(r"(\.*[A-Za-z_][\w.]*)(?::[\w.]+)?")
_LOADERS = vocabulary("import_module __import__ include import_string autodiscover_tasks")
_COMPONENT_FILES = (".astro", ".mdx")


class Uses(NamedTuple):
    """One file. `imports` holds the module and name of each import that has an effect.

    `loaded` are the dotted names in strings. `registers` means that loading the file is enough to put it to work.
    """

    package: str
    declared: tuple[str, ...]
    named: tuple[str, ...]
    imports: tuple[tuple[str, str], ...]
    idle_imports: tuple[tuple[str, str], ...]
    loaded: tuple[str, ...]
    registers: bool


NO_USES = Uses("", (), (), (), (), (), False)


def _find(module: Module) -> Iterator[Uses]:
    language, nodes = imports_of(module.path), list(all_nodes(module))
    named = _named(module, nodes)
    effective = [
        each
        for each in module.imports
        if each.alias in ("", "*", "_")
        or each.alias.partition(".")[0] in named
        or language.passes_on(module.path, module.lines[each.line - 1])
    ]
    package = _PACKAGE.search(module.text)
    yield Uses(
        package=package[1] if package else "",
        declared=tuple(sorted(set(language.declared(module)))),
        named=tuple(sorted(named | {each.name for each in effective})),
        imports=tuple((each.module, "_" if each.alias == "_" else each.name) for each in effective),
        idle_imports=tuple((each.module, each.name) for each in module.imports if each not in effective),
        loaded=tuple(sorted(set(_loaded(nodes)))),
        registers=language.registers(module),
    )


USES = Analysis(Uses, _find, eager=False)


class FileGraph:
    """Which files each file uses. Only `targets` are found by a name that they declare.

    `read` gives the facts of some files, less those that cannot be read. `unread` gathers the names of the imported
    files that no parser reads, and that so may use any other.
    """

    def __init__(
        self, files: ProjectFiles, read: Callable[[Sequence[str]], dict[str, Uses]], targets: Sequence[str]
    ) -> None:
        self.files = files
        self.unread: list[str] = []
        self._read = read
        self._targets = targets
        self._uses: dict[str, Uses | None] = {}
        self._edges: dict[str, set[str]] = {}
        self._declarers: dict[str | None, dict[str, list[tuple[str, Uses]]]] = {}

    def preload(self, paths: Iterable[str]) -> None:
        """Read these files in one batch, which is quicker than asking for each."""
        if wanted := [path for path in paths if path not in self._uses and language_of(path)]:
            self._uses |= dict.fromkeys(wanted) | self._read(wanted)

    def uses_of(self, path: str) -> Uses | None:
        """None for a file that cannot be read."""
        self.preload([path])
        return self._uses.get(path)

    def used_by(self, path: str) -> set[str]:
        """The files that this one uses directly. An import whose name is never used is not a use."""
        if path not in self._edges:
            uses = self.uses_of(path)
            self._edges[path] = set(imports_of(path).used_files(self, path, uses)) if uses else set()
        return self._edges[path]

    def imported(self, path: str, imports: Iterable[tuple[str, str]]) -> Iterator[str]:
        """The file that each module and name means, or all the files of a glob."""
        for module, name in imports:
            if module.endswith(_COMPONENT_FILES):
                self.unread.append(posixpath.basename(module))
            for each in filter(None, (module, name and imports_of(path).submodule(module, name))):
                yield from self.files.imported(path, each)[: None if "*" in each else 1]

    def declarers(self, user: str, name: str) -> Sequence[tuple[str, Uses]]:
        """The files that declare a name that `user` could use. Those that register themselves have the empty name."""
        if (runtime := runtime_of(user)) not in self._declarers:
            found = self._declarers[runtime] = {}
            paths = [path for path in self._targets if runtime_of(path) == runtime]
            self.preload(paths)
            for path in paths:
                if uses := self._uses[path]:
                    for declared in (*uses.declared, *[""] * uses.registers):
                        found.setdefault(declared, []).append((path, uses))
        return self._declarers[runtime].get(name, ())


def runtime_of(path: str) -> str | None:
    """What is equal for files that can use each other's definitions."""
    language = language_for(path)
    return language.runtime if language else None


def all_nodes(module: Module) -> Iterator[Node]:
    """Every node of a file, those in decorators, base types and default values too."""
    roots = [module.body]
    for each in module.definitions:
        values = [variable.value for variable in (*each.fields, *each.parameters)]
        roots += [each.body, *each.decorators, *each.bases, *values]
    return (node for root in roots for node in root.walk({Kind.DEFINITION, Kind.IMPORT}))


def declared_names(module: Module, visible: Iterable[Definition]) -> Iterator[str]:
    """The names of a file's variables and type aliases, and of those `visible` definitions that can be called for."""
    yield from (each.name for each in module.variables if each.name != "_")
    for each in visible:
        if Modifier.TEST_ONLY not in each.modifiers and each.name not in ("init", "main"):
            yield each.name
    yield from _TYPE_ALIAS.findall(module.code)


def without_stray_quotes(code: str, path: str) -> str:
    """The code with a space for each apostrophe or backtick that neither opens nor closes a string."""
    code, inert = _APOSTROPHE.sub(" ", code), imports_of(path).inert_backticks
    return inert.sub(lambda found: found[0].replace("`", " "), code) if inert and "`" in code else code


def _named(module: Module, nodes: Sequence[Node]) -> set[str]:
    """The names in code outside imports. The tree gives those in interpolations, and the text those in types."""
    language = imports_of(module.path)
    importing = {each.line for each in module.imports}
    importing.update(n for node in nodes if node.kind == Kind.IMPORT for n in range(node.line, node.end_line + 1))
    bound = {part for node in nodes if node.kind == Kind.DECLARE for part in node.children[0].walk()}
    kinds = {Kind.NAME, Kind.MEMBER} if language.shares_packages else {Kind.NAME}
    found = {node.text for node in nodes if node.kind in kinds and node not in bound}
    lines = module.code.split("\n")
    code = "\n".join(line for number, line in enumerate(lines, 1) if number not in importing)
    return found.union(language.names_in(module, STRING_LITERAL.sub(" ", without_stray_quotes(code, module.path))))


def _loaded(nodes: Sequence[Node]) -> Iterator[str]:
    """Dotted names in strings. An interpolated string that is imported stands for every module with its start."""
    for node in nodes:
        if node.kind == Kind.STRING and "." in node.text and (dotted := _DOTTED.fullmatch(node.text)):
            yield dotted[1]
        elif node.kind == Kind.CALL and len(node.children) > 1 and last_name(node) in _LOADERS:
            start = node.children[1]
            is_open = start.kind in (Kind.TEMPLATE, Kind.BINARY) and bool(start.children)
            start = start.children[0] if is_open else start
            if start.kind == Kind.STRING and _DOTTED.fullmatch(start.text):
                yield start.text + "*" * is_open
