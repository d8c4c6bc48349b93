"""How C# files use each other: by the names of types, since a `using` names a namespace and no file."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from denominator.patterns import regex
from denominator.source.imports import Imports, ProjectFiles
from denominator.source.module import Definition, Module
from denominator.source.syntax import last_name
from denominator.source.uses import IDENTIFIER, FileGraph, Uses

# public static int Halved(this int price)
_EXTENSION = regex(r"(\w+)(?:<[^<>()]*>)?\(\s*this\s")
_DELEGATE = regex(r"\bdelegate\s[^(){};=]*?(\w+)(?:<[^<>()]*>)?\(")
# The bases of the types that ASP.NET, Entity Framework and their like find by scanning an assembly.
_SCANNED = regex(
    r"\w*(?:Controller(?:Base)?|PageModel|ViewComponent|TagHelper|ComponentBase|Migration|Profile|Validator|Handler"
    r"|Consumer|Endpoint\w*|Grain|TypeConfiguration|DbContextFactory|MonoBehaviour)"
)
_BY_CONVENTION = regex(r"Main|Program|Startup|Configure(?:Services)?|Invoke(?:Async)?|On(?:Get|Post|Put|Delete)\w*")
_VISIBLE = regex(r"\b(?:public|internal|protected)\b")
# IPricing, IOAuthClient
_INTERFACE = regex(r"I[A-Z]+[a-z]\w*")


class CSharpImports(Imports):
    shares_packages = overloads = public_is_api = True
    companion = package_entry = library_entry = attached = export_list = None
    program_entry = regex(r"(?:^|/)(?:Program|Startup|App\.xaml)\.cs$")

    def resolve(self, files: ProjectFiles, path: str, module: str) -> list[str]:
        """The file of a type that is named by `using static` or given an alias."""
        return files.matching(path, [f"/{module.rpartition('.')[2]}.cs"])

    def is_missing(self, files: ProjectFiles, path: str, module: str) -> bool:
        # Any package or source generator may add to any namespace.
        return False

    def submodule(self, module: str, name: str) -> None:
        return None

    def module_of(self, chain: tuple[str, ...]) -> None:
        return None

    def package_of(self, path: str) -> str:
        # Neither a namespace nor a partial class is bound to a folder.
        return ""

    def passes_on(self, path: str, line: str) -> bool:
        return line.startswith("global ")

    def is_public(self, name: str, line: str) -> bool:
        return bool(_VISIBLE.search(line)) or (name[:1].isupper() and not re.search(r"\b(?:private|const)\b", line))

    def is_implicit(self, definition: Definition, module: Module) -> bool:
        """Nothing marks the method that an interface asks for, so any visible one of such a type may be."""
        if _BY_CONVENTION.fullmatch(definition.name):
            return True
        if definition.is_type:
            # A class of extension methods is never named.
            return _is_scanned(definition) or bool(_EXTENSION.search(module.source_of(definition)))
        owner = definition.owner
        if owner is None or not definition.receiver or not _VISIBLE.search(module.lines[definition.line - 1]):
            return False
        return _is_scanned(owner) or any(_INTERFACE.fullmatch(last_name(each)) for each in owner.bases)

    def names_in(self, module: Module, code: str) -> Iterable[str]:
        return IDENTIFIER.findall(code)

    def declared(self, module: Module) -> Iterator[str]:
        yield from (each.name for each in module.definitions if each.is_type and each.owner is None)
        yield from (*_EXTENSION.findall(module.text), *_DELEGATE.findall(module.text))

    def registers(self, module: Module) -> bool:
        return any(each.is_type and _is_scanned(each) for each in module.definitions)

    def used_files(self, graph: FileGraph, path: str, uses: Uses) -> Iterator[str]:
        named = {*uses.named, *(module.rpartition(".")[2] for module, name in uses.imports)}
        if not named.isdisjoint(("CreateBuilder", "CreateDefaultBuilder", "CreateApplicationBuilder")):
            # A host finds its controllers and handlers without their being named.
            named.add("")
        return (other for name in named for other, _ in graph.declarers(path, name) if other != path)


def _is_scanned(kind: Definition) -> bool:
    return any(_SCANNED.fullmatch(last_name(each)) for each in kind.bases)


IMPORTS = CSharpImports()
