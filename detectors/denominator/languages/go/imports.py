"""How Go files use each other. A package is a folder."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator

from denominator.patterns import regex
from denominator.source.imports import Imports, ProjectFiles
from denominator.source.module import Definition, Module
from denominator.source.uses import IDENTIFIER, FileGraph, Uses, declared_names

# module example.test/shop
_MODULE_LINE = regex(r'^\ufeff?\s*module\s+"?([^\s"]+)', re.MULTILINE)
_PROGRAM = regex(r"^package main\b", re.MULTILINE)
_COMMANDS = regex(r"^cmd(?:/|$)")
# pkg/client/orders.go
_OFFERED = regex(r"(?:^|/)(?:pkg|\w*sdk)/")


class GoImports(Imports):
    shares_packages = overloads = public_is_api = True
    companion = package_entry = library_entry = export_list = None
    program_entry = regex(r"(?:^|/)(?:[mM]ain|\w*App(?:lication)?)\.go$")
    attached = regex(r"^func \((?:\w+ )?\*?(\w+)")
    finds_subtypes = False
    hooks = regex(
        r"(?:Un)?[mM]arshal\w*|String|GoString|Error|Unwrap|Is|As|Format|ServeHTTP|RoundTrip|Len|Less|Swap|Push|Pop|Scan"
        r"|Value|Read(?:At|From|Dir)?|Write(?:To|Header)?|Close|Seek|Flush|Hijack|Open|Stat|Set|Type|Init|Update|View"
        r"|TableName|(?:Before|After)(?:Create|Save|Update|Delete|Find)|Describe|Collect|Handle|Enabled|LogValue"
        r"|With(?:Attrs|Group)|DeepCopy\w*"
    )

    def is_library(self, files: ProjectFiles, path: str) -> bool:
        if "/internal/" in f"/{path}" or _PROGRAM.search(files.text(path)):
            return False
        top = posixpath.dirname(files.nearest(path, "go.mod") or "")
        is_imported = any(not _PROGRAM.search(files.text(each)) for each in files.once(_packages).get(top, ())[:1])
        return is_imported or bool(_OFFERED.search(path)) or super().is_library(files, path)

    def serves_a_program(self, files: ProjectFiles, path: str) -> bool:
        folder, packages = posixpath.dirname(path), files.once(_packages)
        if "sdk/" in path or folder == posixpath.dirname(files.nearest(path, "go.mod") or ""):
            return False
        starts = {*map(posixpath.dirname, self.programs(files)), *filter(_COMMANDS.search, packages)}
        return any(f'/{folder}"' in files.text(each) for start in starts for each in packages.get(start, ()))

    def resolve(self, files: ProjectFiles, path: str, module: str) -> list[str]:
        packages = files.once(_packages)
        return sorted({found for folder in _folders(files, path, module) for found in packages.get(folder, ())})

    def is_missing(self, files: ProjectFiles, path: str, module: str) -> bool:
        return bool(files.once(_modules) and _folders(files, path, module))

    def submodule(self, module: str, name: str) -> None:
        return None

    def module_of(self, chain: tuple[str, ...]) -> None:
        return None

    def package_of(self, path: str) -> str:
        return posixpath.dirname(path)

    def passes_on(self, path: str, line: str) -> bool:
        # An import that is not used does not compile, and its name need not be its folder's.
        return True

    def is_public(self, name: str, line: str) -> bool:
        return name[:1].isupper()

    def is_implicit(self, definition: Definition, module: Module) -> bool:
        return definition.name in ("main", "init")

    def names_in(self, module: Module, code: str) -> Iterable[str]:
        return IDENTIFIER.findall(code)

    def declared(self, module: Module) -> Iterable[str]:
        return declared_names(module, module.definitions)

    def registers(self, module: Module) -> bool:
        return bool(module.named("init"))

    def used_files(self, graph: FileGraph, path: str, uses: Uses) -> Iterator[str]:
        folders = {posixpath.dirname(path)}
        for module, name in uses.imports:
            imported = graph.files.imported(path, module)
            folders.update(map(posixpath.dirname, imported))
            yield from imported if name == "_" else ()
        # A package's `init` functions run without being named.
        for name in (*uses.named, ""):
            yield from (other for other, _ in graph.declarers(path, name) if posixpath.dirname(other) in folders)


def _folders(files: ProjectFiles, path: str, module: str) -> list[str]:
    """A `go.mod` says which imports are the project's own. Without one, any folder above may be the top."""
    if module.startswith("."):
        folder = posixpath.normpath(posixpath.join(path, "..", module))
        return ["" if folder == "." else folder]
    if modules := files.once(_modules):
        own = [(name, folder) for name, folder in modules if f"{module}/".startswith(f"{name}/")]
        return [posixpath.join(folder, module[len(name) + 1 :]).rstrip("/") for name, folder in own]
    folders, parts = path.split("/")[:-1], module.split("/")
    name_length = 2 if "." in parts[0] and len(parts) > 2 else 1
    return [
        "/".join([*folders[:depth], *parts[start:]])
        for depth in range(len(folders) + 1)
        for start in range(name_length, len(parts))
    ]


def _modules(files: ProjectFiles) -> list[tuple[str, str]]:
    """The name and the folder of each module."""
    return [
        (declared[1], posixpath.dirname(path))
        for path in files.tree.project_files()
        if posixpath.basename(path) == "go.mod" and (declared := _MODULE_LINE.search(files.text(path)))
    ]


def _packages(files: ProjectFiles) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in files.sources:
        if path.endswith(".go") and not path.endswith("_test.go"):
            found.setdefault(posixpath.dirname(path), []).append(path)
    return found


IMPORTS = GoImports()
