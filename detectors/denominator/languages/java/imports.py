"""How Java files use each other, and Kotlin's."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator

from denominator.languages._jvm import import_targets
from denominator.patterns import regex
from denominator.source.imports import Imports, ProjectFiles
from denominator.source.module import Definition, Module
from denominator.source.uses import IDENTIFIER, FileGraph, Uses, declared_names

# @RestController
_COMPONENT = regex(r"@(?:(?:Rest)?Controller(?:Advice)?|Component|Service|Repository|Configuration)\b")
_PRIVATE = regex(r"\s*private\b")

# A container starts such a module, which needs no `main`.
_SERVER_SETTINGS = ("webapp/WEB-INF/web.xml", "resources/application.properties", "resources/application.yml")


class JavaImports(Imports):
    shares_packages = overloads = public_is_api = True
    package_entry = library_entry = attached = export_list = None
    companion: str | None = None
    program_entry = regex(r"(?:^|/)(?:[mM]ain(?:Activity)?|\w*App(?:lication|Delegate)?)\.\w+$")
    marks_overrides = True
    finds_subtypes = False
    hooks = regex(
        r"(?:read|write)(?:Object|Resolve|Replace)|premain|agentmain|invoke|component\d|(?:get|set|is)[A-Z]\w*"
    )

    def is_library(self, files: ProjectFiles, path: str) -> bool:
        # One module of a build may be a program and the others libraries, but an Android app's are all its own.
        module = f"/{path}".partition("/src/")[0][1:] if "src/" in path else ""
        if any(files.tree.exists(posixpath.join(module, "src/main", each)) for each in _SERVER_SETTINGS):
            return False
        return not any(each.startswith(module) or "MainActivity." in each for each in self.programs(files))

    def resolve(self, files: ProjectFiles, path: str, module: str) -> list[str]:
        return files.matching(path, import_targets(path, module))

    def is_missing(self, files: ProjectFiles, path: str, module: str) -> bool:
        # A build generates classes into the project's packages, and a library may share one.
        return False

    def submodule(self, module: str, name: str) -> None:
        return None

    def module_of(self, chain: tuple[str, ...]) -> None:
        return None

    def package_of(self, path: str) -> str:
        return posixpath.dirname(path)

    def passes_on(self, path: str, line: str) -> bool:
        return False

    def is_public(self, name: str, line: str) -> bool:
        return not re.search(r"\bprivate\b", line)

    def is_implicit(self, definition: Definition, module: Module) -> bool:
        return definition.name == "main"

    def names_in(self, module: Module, code: str) -> Iterable[str]:
        return IDENTIFIER.findall(code)

    def declared(self, module: Module) -> Iterable[str]:
        outermost = (each for each in module.definitions if each.owner is None)
        return declared_names(module, (each for each in outermost if not _PRIVATE.match(module.lines[each.line - 1])))

    def registers(self, module: Module) -> bool:
        return bool(_COMPONENT.search(module.text))

    def used_files(self, graph: FileGraph, path: str, uses: Uses) -> Iterator[str]:
        imports = {whole for module, name in uses.imports for whole in (module, f"{module}.{name}")}
        named = {*uses.named, *(dotted.rpartition(".")[2] for dotted in uses.loaded)}
        if "SpringBootApplication" in named:
            # Spring finds its components without their being named.
            named.add("")
        text = graph.files.text(path)
        for name in named:
            for other, theirs in graph.declarers(path, name):
                if theirs.package == uses.package:
                    is_used = name not in uses.declared
                else:
                    is_used = not name or f"{theirs.package}.*" in imports or f"{theirs.package}.{name}" in text
                if is_used:
                    yield other


IMPORTS = JavaImports()
