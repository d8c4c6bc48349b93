"""The lines on which a file calls a function or imports a module."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from denominator.source.aliases import Aliases, Chain, chain_of, ends_like, is_like, segments
from denominator.source.flow.functions import Function, top_level
from denominator.source.imports import ProjectFiles
from denominator.source.module import Import, Module
from denominator.source.syntax import ELEMENT, RECORD, Kind, Node, last_name

_INVOKERS = ("call", "apply", "bind")
_LOADERS = ("import_module", "__import__")


def telling_word(pattern: str) -> str:
    """A text that every file with such a call or import holds."""
    parts = [part for segment in segments(pattern) for part in segment.split("*") if part]
    return parts[-1] if parts else ""


def calls_in(module: Module, pattern: str, aliases: Aliases) -> list[int]:
    """A line for each call. A method that is handed on, as in `items.forEach(log.debug)`, counts as one."""
    wanted, lines = segments(pattern), []
    called: set[str] = set()
    handed: list[tuple[Node, str]] = []
    for node, scope in _nodes(module):
        if node.kind == Kind.CALL and node.text not in (ELEMENT, RECORD) and node.children[0].kind != Kind.CALL:
            chain = chain_of(node.children[0])
            forms = [chain, chain[:-1]] if len(chain) > 1 and chain[-1] in _INVOKERS else [chain]
            if any(_means(wanted, each, scope, aliases) for each in forms):
                lines.append(node.line)
                called.add(chain[0])
        elif node.kind == Kind.MEMBER and node.text == wanted[-1] and len(wanted) > 1 and "*" not in pattern:
            holder = scope.above(node)
            is_stored = holder.kind in (Kind.ASSIGN, Kind.DECLARE) and node is holder.children[-1]
            is_passed = holder.kind in (Kind.CALL, Kind.PAIR) and node is not holder.children[0]
            is_given = is_passed or holder.kind in (Kind.KEYWORD, Kind.RETURN)
            if (is_stored or is_given) and _means(wanted, chain_of(node), scope, aliases):
                handed.append((node, holder.children[0].text if is_stored else ""))
    # An alias that is called here has been counted by its calls.
    return sorted(lines + [node.line for node, alias in handed if not alias or alias not in called])


def _means(wanted: Chain, chain: Chain, scope: Function, aliases: Aliases) -> bool:
    if len(wanted) > 1:
        return any(ends_like(wanted, each.chain) for each in aliases.meanings(chain, scope))
    # A bare name is a function, so `eval` is not `model.eval()`.
    if len(chain) == 2 and scope.is_own_object(Node(Kind.NAME, chain[0], 0, 0)):
        return ends_like(wanted, chain)
    is_of_module = len(chain) == 2 and any(each.alias == chain[0] and not each.name for each in scope.module.imports)
    return any(
        ends_like(wanted, each.chain) and (1 in (len(chain), len(each.chain)) or is_of_module)
        for each in aliases.meanings(chain, scope)
    )


def _nodes(module: Module) -> Iterator[tuple[Node, Function]]:
    """Every node once, with its function. The tree leaves out default values, and some languages' decorators."""
    top, seen = top_level(module), set()
    for function in top.walk():
        for node in function.nodes:
            if node.kind == Kind.CALL:
                seen.add((node.line, node.column))
            yield node, function
    for definition in module.definitions:
        defaults = (each.value for each in (*definition.parameters, *definition.fields))
        for outside in (*definition.decorators, *definition.bases, *defaults):
            fresh = [each for each in outside.walk() if each.kind == Kind.CALL and (each.line, each.column) not in seen]
            seen.update((each.line, each.column) for each in fresh)
            yield from ((each, top) for each in fresh)


def imports_in(module: Module, pattern: str, files: ProjectFiles) -> list[int]:
    """A line for each statement that imports the module, a part of it, or the project's file of that path."""
    imports = list(module.imports)
    if any(loader in module.text for loader in _LOADERS):
        for call in module.body.walk():
            if call.kind == Kind.CALL and last_name(call) in _LOADERS:
                imports += [Import(it.text, "", "", call.line) for it in call.children[1:2] if it.kind == Kind.STRING]
    found = {(each.line, each.module) for each in imports if _is_of(each, pattern, module, files)}
    return sorted(line for line, _ in found)


def _is_of(imported: Import, pattern: str, module: Module, files: ProjectFiles) -> bool:
    # In a quoted path a dot is part of a name: `lodash.get` is another package than `lodash`.
    if any(f"{quote}{imported.module}{quote}" in module.lines[imported.line - 1] for quote in "\"'") or (
        "/" in imported.module
    ):
        wanted, written = pattern.split("/"), imported.module.removeprefix("node:").split("/")
        wanted[0] = wanted[0].removeprefix("node:")
    else:
        wanted = [""] * pattern.startswith(".") + list(segments(pattern))
        written = [""] * imported.module.startswith(".") + [*segments(imported.module), imported.name]
    if len(written) >= len(wanted) and all(map(is_like, wanted, written)):
        return True
    if len(segments(pattern)) < 2 or not imported.module:
        return False
    for source in (imported.module, imported.submodule):
        for path in files.imported(module.path, source)[:1]:
            stem = posixpath.splitext(path)[0]
            if any(ends_like(segments(pattern), segments(each)) for each in (path, stem, posixpath.dirname(path))):
                return True
    return False
