"""How JavaScript and TypeScript files use each other."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator

from denominator.languages.javascript.resolver import Resolver
from denominator.patterns import regex
from denominator.source.imports import Imports, ProjectFiles
from denominator.source.module import Definition, Module
from denominator.source.uses import IDENTIFIER, FileGraph, Uses

# rows: Map<string, Order>
_TYPE = regex(r"(?:[:<|&=\[]|\w<[^<>\n]*,|\b(?:extends|implements|as|keyof|typeof|satisfies)\b)\s*([\w$]+)")
# export { halve } from "./sale"
_PASSED_ON = regex(r"^\s*(?:export|(?:module\.)?exports)\b|\b(\w+) as \1\b")
# In package.json: "exports": {
_OFFERS = regex(r'"(?:main|module|exports|types)"\s*:')
_PRIVATE = regex(r'"private"\s*:\s*true')
_PROGRAM = regex(r'"(?:bin|electron|vscode|start)"\s*:')
_EXPORT_CLAUSE = regex(r"\bexport\s*\{([^}]*)")


class ScriptImports(Imports):
    shares_packages = public_is_api = False
    overloads = True
    companion = program_entry = library_entry = attached = None
    package_entry = regex(r"(?:^|/)(?:index|mod|main)\.[cm]?[jt]sx?$")
    # An escape, and a regular expression such as the one in `.split(/[`~]/)`
    inert_backticks = regex(r"\\.|[=(,:] ?/(?:\\.|\[(?:\\.|[^]\\\n])*+\]|[^/\\\[\n])++/(?=[a-z]*\s*[,;.)\n])")
    export_list = regex(
        r"^(?:export(?: type)?\s*|module\.exports\s*=\s*)\{[\w\s,:$]*\}|^(?:export default|module\.exports =) \w+;?$",
        re.MULTILINE,
    )
    finds_subtypes = False
    needs_import = True
    hooks = regex(
        r"GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|handler|onRequest\w*|(?:de)?activate|toJSON|toString|ng[A-Z]\w+"
        r"|get(?:ServerSide|Static|Initial)\w+|generate(?:Metadata|StaticParams)|\w+edCallback"
    )
    entry_files = regex(
        r"(?:^|/)(?:pages|app/routes|server/(?:api|routes|middleware|plugins)|functions|layouts|composables|public|static"
        r"|assets|migrations|seed(?:er)?s|\.\w+)/|^(?:api|middleware|plugins)/|\.(?:config|d|worker|setup)\.\w+$"
        r"|(?:^|/)(?:\+[^/]+|_\w+|\[[^/]+|\.[^/]+|page|layout|route|loading|(?:global-)?error|not-found|template|default"
        r"|middleware|proxy|instrumentation[\w-]*|sitemap|robots|manifest|[\w-]+-image|(?:apple-)?icon|root|app|server"
        r"|hooks(?:\.\w+)?|entry[.-]\w+|worker|sw|service-worker|background|preload|extension|cli)\.\w+$"
    )

    def is_library(self, files: ProjectFiles, path: str) -> bool:
        manifest = files.nearest(path, "package.json")
        if manifest is None:
            return True
        text = files.text(manifest)
        return bool(_OFFERS.search(text) and not _PRIVATE.search(text))

    def serves_a_program(self, files: ProjectFiles, path: str) -> bool:
        manifest = files.nearest(path, "package.json")
        return bool(manifest and _PROGRAM.search(files.text(manifest)))

    def resolve(self, files: ProjectFiles, path: str, module: str) -> list[str]:
        return files.once(_resolver).resolve(path, module)

    def is_missing(self, files: ProjectFiles, path: str, module: str) -> bool:
        if not module.startswith(".") or "*" in module:
            return False
        # A style sheet, a picture or a folder with a manifest is imported like a module.
        stem = posixpath.normpath(posixpath.join(path, "..", module.partition("?")[0]))
        found = (stem + end for end in ("", ".json", ".node", "/package.json"))
        return not stem.startswith("..") and not any(map(files.tree.exists, found))

    def submodule(self, module: str, name: str) -> None:
        return None

    def module_of(self, chain: tuple[str, ...]) -> None:
        return None

    def package_of(self, path: str) -> None:
        return None

    def passes_on(self, path: str, line: str) -> bool:
        return bool(_PASSED_ON.search(line))

    def is_public(self, name: str, line: str) -> bool:
        return line.startswith("export ") or (line[:1].isspace() and not re.search(r"\bprivate\b|#", line))

    def is_implicit(self, definition: Definition, module: Module) -> bool:
        return definition.name == "main" or "export default" in module.lines[definition.first_line - 1]

    def names_in(self, module: Module, code: str) -> Iterator[str]:
        yield from _TYPE.findall(code)
        yield from (name for clause in _EXPORT_CLAUSE.findall(code) for name in IDENTIFIER.findall(clause))

    def declared(self, module: Module) -> Iterable[str]:
        return ()

    def registers(self, module: Module) -> bool:
        # An import for its effects alone has no name, and so always counts.
        return False

    def used_files(self, graph: FileGraph, path: str, uses: Uses) -> Iterable[str]:
        return graph.imported(path, uses.imports)


def _resolver(files: ProjectFiles) -> Resolver:
    return Resolver(files.tree)


IMPORTS = ScriptImports()
