"""What a file offers to other files, and what it takes from them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.patterns import regex
from denominator.source.analysis import Analysis
from denominator.source.module import Definition, Import, Modifier, Module
from denominator.source.navigation import Navigation, navigation
from denominator.source.syntax import Kind, Node, last_name, names
from denominator.source.text import without_comments
from denominator.source.words import vocabulary

_STRING = regex(r'""".*?"""|\'\'\'.*?\'\'\'|`[^`]*`|"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)*\'', re.DOTALL)
_NAME = regex(r"[^\W\d]\w*")
_SCRIPT_TYPE = regex(r"(?:[:<|&=\[]|\w<[^<>\n]*,|\b(?:extends|implements|as|keyof|typeof|satisfies)\b)\s*([\w$]+)")
_PACKAGE = regex(r"^[ \t]*package[ \t]+([\w.]+)", re.MULTILINE)
_DOTTED = regex(r"(\.*[A-Za-z_][\w.]*)(?::[\w.]+)?")
_PASSED_ON = regex(r"^\s*(?:export|pub)\b|^\s*(?:module\.)?exports\b|#\s*noqa|\b(\w+) as \1\b")
_COMPONENT = regex(r"@(?:(?:Rest)?Controller(?:Advice)?|Component|Service|Repository|Configuration)\b")
_LOADERS = vocabulary("import_module __import__ include import_string autodiscover_tasks")
_INERT = vocabulary(
    "dataclass cache lru_cache wraps contextmanager asynccontextmanager overload final total_ordering unique "
    "runtime_checkable login_required define"
)


class Uses(NamedTuple):
    """One file. `imports` holds the module and name of each import that has an effect.

    `loaded` are the dotted names in strings. `registers` means that loading the file is enough to put it to work.
    `links` holds a `Navigation`'s fields.
    """

    package: str
    declared: tuple[str, ...]
    named: tuple[str, ...]
    imports: tuple[tuple[str, str], ...]
    idle_imports: tuple[tuple[str, str], ...]
    loaded: tuple[str, ...]
    registers: bool
    links: tuple[tuple[str, ...], ...]

    @property
    def navigation(self) -> Navigation:
        return Navigation(*self.links)


def _find(module: Module) -> Iterator[Uses]:
    nodes = list(_all_nodes(module))
    lines = module.lines
    named = _named(module, nodes)
    effective = [each for each in module.imports if _has_effect(each, module, lines[each.line - 1], named)]
    package = _PACKAGE.search(module.text)
    yield Uses(
        package=package[1] if package else "",
        declared=tuple(sorted(set(_declared(module, lines)))),
        named=tuple(sorted(named | {each.name for each in effective})),
        imports=tuple((each.module, "_" if each.alias == "_" else each.name) for each in effective),
        idle_imports=tuple((each.module, each.name) for each in module.imports if each not in effective),
        loaded=tuple(sorted(set(_loaded(nodes)))),
        registers=_registers(module),
        links=tuple(navigation(module, nodes)),
    )


USES = Analysis(Uses, _find, eager=False)


def _all_nodes(module: Module) -> Iterator[Node]:
    roots = [module.body]
    for each in module.definitions:
        values = [variable.value for variable in (*each.fields, *each.parameters)]
        roots += [each.body, *each.decorators, *each.bases, *values]
    return (node for root in roots for node in root.walk({Kind.DEFINITION, Kind.IMPORT}))


def _named(module: Module, nodes: Sequence[Node]) -> set[str]:
    """The names in code outside imports. The tree gives those in interpolations, and the text those in types."""
    importing = {each.line for each in module.imports}
    importing.update(n for node in nodes if node.kind == Kind.IMPORT for n in range(node.line, node.end_line + 1))
    bound = {part for node in nodes if node.kind == Kind.DECLARE for part in node.children[0].walk()}
    is_script = module.language in ("typescript", "javascript")
    kinds = {Kind.NAME} if is_script or module.language in ("python", "rust") else {Kind.NAME, Kind.MEMBER}
    found = {node.text for node in nodes if node.kind in kinds and node not in bound}
    lines = without_comments(module.path, module.text).split("\n")
    code = _STRING.sub(" ", "\n".join(line for number, line in enumerate(lines, 1) if number not in importing))
    found.update((_SCRIPT_TYPE if is_script else _NAME).findall(code))
    if is_script:
        found.update(name for clause in re.findall(r"\bexport\s*\{([^}]*)", code) for name in _NAME.findall(clause))
    for each in module.variables:
        if each.name == "__all__":
            found.update(node.text for node in each.value.walk())
    return found


def _has_effect(imported: Import, module: Module, line: str, named: set[str]) -> bool:
    if imported.alias in ("", "*", "_") or imported.alias.partition(".")[0] in named or _PASSED_ON.search(line):
        return True
    is_mod = module.language == "rust" and bool(re.search(r"\bmod\s", line))
    # A Go import that is not used does not compile, and its name need not be its folder's.
    return is_mod or module.language == "go" or module.path.endswith("__init__.py")


def _declared(module: Module, lines: Sequence[str]) -> Iterator[str]:
    """The names by which other files can use this one. A type's own members come with its name."""

    def is_extension(each: Definition) -> bool:
        return bool(re.search(rf"\bextension\s+[\w.]*{re.escape(each.name)}\b", lines[each.line - 1]))

    yield from (each.name for each in module.variables if each.name != "_")
    for each in module.definitions:
        is_visible = module.language == "go" or not re.search(r"^\s*(?:file)?private\b", lines[each.line - 1])
        is_outermost = each.owner is None or is_extension(each.owner) or module.language == "go"
        is_inert = Modifier.TEST_ONLY in each.modifiers or each.name in ("init", "main")
        if is_extension(each):
            yield from (field.name for field in each.fields)
            # Conformances, initialisers and operators are used without a name of their own.
            if each.bases or any(Modifier.SPECIAL in member.modifiers for member in module.members(each)):
                yield each.name.rpartition(".")[2]
        elif is_visible and is_outermost and not is_inert:
            yield each.name
    declarations = r"^(?:\w+ )*?(?:typealias|type)\s+(\w+)"
    yield from re.findall(declarations, without_comments(module.path, module.text), re.MULTILINE)


def _loaded(nodes: Sequence[Node]) -> Iterator[str]:
    """Dotted names in strings. An f-string that is imported stands for every module with its start."""
    for node in nodes:
        if node.kind == Kind.STRING and "." in node.text and (dotted := _DOTTED.fullmatch(node.text)):
            yield dotted[1]
        elif node.kind == Kind.CALL and len(node.children) > 1 and last_name(node) in _LOADERS:
            start = node.children[1]
            is_open = start.kind in (Kind.TEMPLATE, Kind.BINARY) and bool(start.children)
            start = start.children[0] if is_open else start
            if start.kind == Kind.STRING and _DOTTED.fullmatch(start.text):
                yield start.text + "*" * is_open


def _registers(module: Module) -> bool:
    if module.language == "go":
        return bool(module.named("init"))
    if module.language != "python":
        return bool(_COMPONENT.search(module.text))
    own = {each.name for each in module.variables}
    decorators = [names(node) for each in module.definitions if each.owner is None for node in each.decorators]
    calls = [names(each) for each in module.body.children if each.kind == Kind.CALL]
    return any(chain[0] not in own and chain[-1] not in _INERT for chain in decorators + calls)
