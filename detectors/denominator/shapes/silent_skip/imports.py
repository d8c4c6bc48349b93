"""Imports that lead nowhere: to what the run removed, to what it never wrote, or to a package it never declared."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import (
    IMPORTS,
    ChangeKind,
    Check,
    Import,
    Location,
    Run,
    imports_of,
    language_for,
    regex,
    shortlist,
)
from denominator.shapes.silent_skip import detector
from denominator.shapes.silent_skip._triggers import may_break_imports

DEAD_IMPORT = detector.rule(
    "dead-import",
    summary="A file imports a name or a module that the run removed or moved.",
    why="The move was left half done. The file fails when it is loaded, and no test may ever load it.",
    remedy="Import it from where it is now, or put it back.",
    languages=("Python", "TypeScript", "JavaScript", "Vue", "Svelte", "Go", "Rust", "Java", "Kotlin"),
)
MISSING_IMPORT = detector.rule(
    "missing-import",
    summary="A new import names a file of the project, or a name in one, that does not exist.",
    why="The code was written against a part that nobody wrote, or that was not added to git.",
    remedy="Write what is imported and add it to git, or fix the import.",
    languages=("Python", "TypeScript", "JavaScript", "Vue", "Svelte", "Go", "Rust"),
)
UNDECLARED_PACKAGE = detector.rule(
    "undeclared-package",
    summary="A new import names a package that the project's manifests lack.",
    why="It works only where the package happens to be installed, and the package may not exist at all.",
    remedy="Add the package to the manifest, or use one that the project has.",
    languages=MISSING_IMPORT.languages,
)

# A block in which an import is allowed to fail, or may never run.
_GUARD = regex(
    r"\s*(?:try\b|except\b|\} catch\b|with .*(?:suppress|[rR]aises)|(?:el)?if .*(?:version|platform|find_spec))"
)
_EXCUSED = regex(r"\.catch\(|@ts-(?:expect-error|ignore)|toThrow|\.rejects\b|type: ignore\[(?:import|attr)")
_STRING = regex(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""")
# sale.halve
_MEMBER = regex(r"\b(\w+)\.(?=(\w+))")
_MOST_PLACES = 20


class _Need(NamedTuple):
    """A module that a file asks for, or a `name` in one."""

    path: str
    line: int
    imported: Import
    name: str


@detector.on_run(DEAD_IMPORT, MISSING_IMPORT, UNDECLARED_PACKAGE, only_if=may_break_imports)
def judge_imports(run: Run) -> Iterator[Check]:
    origins = {each.path: each.path_before for each in run.changes() if each.kind is not ChangeKind.DELETED}
    dead: dict[str, list[_Need]] = {}
    for need in _at_risk(run, origins):
        if fault := _removal(run, need, origins.get(need.path) or need.path):
            dead.setdefault(fault, []).append(need)
    for fault, needs in dead.items():
        files = shortlist(list(dict.fromkeys(each.path for each in needs)))
        yield DEAD_IMPORT.failed(f"{fault}, but is still imported by {files}", locations=_places(needs))
    reported = {(each.path, each.imported.module) for needs in dead.values() for each in needs}
    faults: dict[tuple[bool, str], list[_Need]] = {}
    for need in _new_needs(run, origins):
        if (need.path, need.imported.module) not in reported and (lack := _lack(run, need)):
            faults.setdefault(lack, []).append(need)
    for (is_package, message), needs in faults.items():
        yield (UNDECLARED_PACKAGE if is_package else MISSING_IMPORT).warned(message, locations=_places(needs))


def _places(needs: list[_Need]) -> list[Location]:
    return [Location(*place) for place in dict.fromkeys((each.path, each.line) for each in needs)][:_MOST_PLACES]


def _at_risk(run: Run, origins: dict[str, str | None]) -> Iterator[_Need]:
    """The imports that name something of what changed files no longer offer, and all those of files that moved."""
    source, names, modules, runtimes = run.source, set[str](), set[str](), set[str]()
    for change in run.changes():
        old = change.path_before
        if old is None or language_for(old) is None:
            continue
        is_gone = change.kind is ChangeKind.DELETED or old != change.path
        lost = source.supply_before.names_of(old) - (set() if is_gone else source.supply.names_of(old))
        # A type also moves by a change to its package's line, and names are lost with a wildcard that passed them on.
        lost |= set() if is_gone else source.supply_before.names_withdrawn(old, source.supply)
        names |= lost
        runtimes.update([_runtime(old)] if lost or is_gone else ())
        if is_gone or "default" in lost:
            folder, file = posixpath.split(old)
            is_the_folder = imports_of(old).shares_packages or file.partition(".")[0] in ("index", "mod", "__init__")
            modules.add(posixpath.basename(folder) if is_the_folder else file.partition(".")[0])
    moved = {path for path, origin in origins.items() if origin not in (None, path)}
    holders = {path for word in (names | modules) - {"default", ""} for path in source.references.files_with(word)}
    paths = sorted(path for path in holders | moved if _runtime(path) in runtimes and not source.foreign(path))
    source.preload(IMPORTS, paths)
    for path in paths:
        members = _MEMBER.findall(source.text(path)) if source.supply.supplier(path).has_members else ()
        owners = {owner for owner, name in members if name in names}
        for each in source.facts(IMPORTS, path):
            is_touched = path in moved or any(module in f"{each.module} {each.name}" for module in modules)
            if is_touched or each.name in names:
                yield _Need(path, each.line, each, each.name)
            if each.alias.rpartition(".")[2] in owners:
                yield from _members_used(run, path, each, names)


def _runtime(path: str) -> str:
    language = language_for(path)
    return language.runtime if language else ""


def _members_used(run: Run, path: str, imported: Import, names: set[str]) -> Iterator[_Need]:
    """Each `module.name` of these names, unless something else in the file has the module's name."""
    supply, alias = run.source.supply, re.escape(imported.alias)
    member = re.compile(rf"(?<![\w.$/]){alias}\.(\w+)\b(?!\s*=[^=])")
    module = imports_of(path).submodule(imported.module, imported.name) if imported.name else imported.module
    lines = [_STRING.sub("", line) for line in supply.code_without_blocks(path).split("\n")]
    shadowed = re.compile(
        rf"(?<![\w.]){alias}(?:, \w+)* *(?::?=[^=]|:|\bin\b)|(?:[(,]|\bvar) *{alias}(?: [\w*\[]|\)|,)"
    )
    others = (line for number, line in enumerate(lines, 1) if number != imported.line and "import" not in line)
    if module is None or any(map(shadowed.search, others)):
        return
    for number, line in enumerate(lines, 1):
        for name in names.intersection(member.findall(line)):
            yield _Need(path, number, imported._replace(module=module, name=name), name)


def _removal(run: Run, need: _Need, origin: str) -> str | None:
    """What the run took away from an import that would have worked at the base."""
    now, then = run.source.supply, run.source.supply_before
    path, module, name = need.path, need.imported.module, need.name
    if name not in ("", "*") and now.has(path, module, name) is False:
        if not then.has(origin, module, name) or _is_optional(run, need):
            return None
        home = next(iter(now.targets(path, module)), module)
        home = module if imports_of(path).shares_packages else home
        return (
            f"{'the default export' if name == 'default' else f'`{name}`'} is gone from {home.removesuffix(f'.{name}')}"
        )
    old = [] if now.targets(path, module) else then.targets(origin, module)
    if not old or _is_optional(run, need):
        return None
    if now.lacks_file(path, need.imported):
        return f"`{module}` no longer leads to {old[0]}" if run.after.exists(old[0]) else f"{old[0]} is gone"
    is_gone = not any(now.may_exist(posixpath.splitext(each)[0] + end) for each in old for end in "./")
    return f"{old[0]} is gone" if is_gone and not now.is_made(old[0]) and now.is_nowhere(path, need.imported) else None


def _new_needs(run: Run, origins: dict[str, str | None]) -> Iterator[_Need]:
    """The imports that the run wrote. One that it moved from another file, with the code around it, is not new."""
    source = run.source
    for path in source.judged_paths():
        if path in origins and (source.is_production(path) or source.is_test(path)):
            old = {each[:2] for each in source.facts_before(IMPORTS, path)}
            new = (each for each in source.facts(IMPORTS, path) if each[:2] not in old)
            yield from (_Need(path, each.line, each, each.name) for each in new)


def _lack(run: Run, need: _Need) -> tuple[bool, str] | None:
    """Whether it is a package that a new import lacks, and the words for it."""
    supply, (path, _, imported, name) = run.source.supply, need
    found: tuple[bool, str] | None = None
    if targets := supply.targets(path, imported.module):
        is_sure = name not in ("", "*") and supply.supplier(path).is_complete and not supply.is_made(targets[0])
        if is_sure and not supply.may_be_a_package(path, imported) and supply.has(path, imported.module, name) is False:
            found = False, f"{targets[0]} has no {'default export' if name == 'default' else f'`{name}`'}"
    elif supply.lacks_file(path, imported):
        if not any(each.module == imported.module for each in run.source.facts_before(IMPORTS, path)):
            found = False, f"`{imported.module.removeprefix('self::')}` is imported, but the project has no such file"
    elif (missing := supply.missing_package(path, imported)) and not _was_imported(run, path, missing[0]):
        # A test may write a module, and then import it.
        is_in_a_test = run.source.is_test(path) and _indent(run.source.text(path).split("\n")[need.line - 1])
        found = None if is_in_a_test else (True, f"`{missing[0]}` is imported, but {missing[1]} does not declare it")
    return found if found and not _is_optional(run, need) else None


def _was_imported(run: Run, path: str, package: str) -> bool:
    """Whether the project got by with this package before, in a way that no manifest shows."""
    then, supplier = run.source.supply_before, run.source.supply.supplier(path)
    holders = (each for each in then.files_with(package) if language_for(each) and then.supplier(each) is supplier)
    return any(supplier.package(then, other, each) == package for other in holders for each in then.imports(other))


def _is_optional(run: Run, need: _Need) -> bool:
    lines = run.source.text(need.path).split("\n")
    if any(map(_EXCUSED.search, lines[max(need.line - 2, 0) : need.line])) or _GUARD.match(lines[need.line - 1]):
        return True
    depth = _indent(lines[need.line - 1])
    for line in reversed(lines[: need.line - 1]):
        if line.strip() and _indent(line) < depth:
            depth = _indent(line)
            if _GUARD.match(line):
                return True
    return False


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
