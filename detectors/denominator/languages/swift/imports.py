"""How Swift files use each other. A module is the folder of its name, and spans the folders below it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from denominator.patterns import regex
from denominator.source.imports import Imports, ProjectFiles
from denominator.source.module import Definition, Modifier, Module
from denominator.source.uses import IDENTIFIER, FileGraph, Uses, declared_names

_PRIVATE = regex(r"\s*(?:file)?private\b")


class SwiftImports(Imports):
    shares_packages = overloads = public_is_api = True
    companion = package_entry = library_entry = export_list = None
    program_entry = regex(r"(?:^|/)(?:[mM]ain|\w*App(?:lication|Delegate)?)\.swift$")
    attached = regex(r"^(?:\w+ )?extension (\w+)")
    finds_subtypes = False

    def is_library(self, files: ProjectFiles, path: str) -> bool:
        manifest = files.nearest(path, "Package.swift")
        return ".library(" in files.text(manifest) if manifest else super().is_library(files, path)

    def resolve(self, files: ProjectFiles, path: str, module: str) -> list[str]:
        return files.once(_modules).get(module, [])

    def is_missing(self, files: ProjectFiles, path: str, module: str) -> bool:
        # The project's modules are imported just as a library's are.
        return False

    def submodule(self, module: str, name: str) -> None:
        return None

    def module_of(self, chain: tuple[str, ...]) -> None:
        return None

    def package_of(self, path: str) -> str:
        return ""

    def passes_on(self, path: str, line: str) -> bool:
        return "@_exported" in line

    def is_public(self, name: str, line: str) -> bool:
        return bool(re.search(r"\b(?:public|open)\b", line))

    def is_implicit(self, definition: Definition, module: Module) -> bool:
        return definition.name == "main"

    def names_in(self, module: Module, code: str) -> Iterable[str]:
        return IDENTIFIER.findall(code)

    def declared(self, module: Module) -> Iterator[str]:
        visible = []
        for each in module.definitions:
            if _is_extension(each, module):
                yield from (field.name for field in each.fields)
                # Conformances, initialisers and operators are used without a name of their own.
                if each.bases or any(Modifier.SPECIAL in member.modifiers for member in module.members(each)):
                    yield each.name.rpartition(".")[2]
            elif each.owner is None or _is_extension(each.owner, module):
                visible += [] if _PRIVATE.match(module.lines[each.line - 1]) else [each]
        yield from declared_names(module, visible)

    def registers(self, module: Module) -> bool:
        return False

    def used_files(self, graph: FileGraph, path: str, uses: Uses) -> Iterable[str]:
        others = set(uses.named).difference(uses.declared)
        return (other for name in others for other, _ in graph.declarers(path, name))


def _is_extension(definition: Definition, module: Module) -> bool:
    return bool(re.search(rf"\bextension\s+[\w.]*{re.escape(definition.name)}\b", module.lines[definition.line - 1]))


def _modules(files: ProjectFiles) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in files.sources:
        for folder in set(path.split("/")[:-1]) if path.endswith(".swift") else ():
            found.setdefault(folder, []).append(path)
    return found


IMPORTS = SwiftImports()
