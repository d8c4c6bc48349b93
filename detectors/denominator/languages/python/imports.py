"""How Python files use each other."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator

from denominator.patterns import regex
from denominator.source.imports import Imports, ProjectFiles
from denominator.source.module import Definition, Import, Module
from denominator.source.syntax import Kind, names
from denominator.source.uses import IDENTIFIER, FileGraph, Uses
from denominator.source.words import vocabulary

# from .sale import halve as halve
_PASSED_ON = regex(r"#\s*noqa|\b(\w+) as \1\b")
# [project.scripts], "console_scripts": [
_SCRIPTS = regex(r"(?m)^\[(?:project|tool\.poetry)\.scripts\]|console_scripts")
_INERT = vocabulary(
    "dataclass cache lru_cache wraps contextmanager asynccontextmanager overload final total_ordering unique "
    "runtime_checkable login_required define"
)


class PythonImports(Imports):
    shares_packages = overloads = public_is_api = False
    companion = program_entry = library_entry = attached = None
    package_entry = regex(r"(?:^|/)__init__\.py$")
    export_list = regex(r"^__all__\b[^=\n]*=\s*[\[(][^\])]*", re.MULTILINE)
    hooks = regex(
        r"(?:lambda_)?handler|pytest_\w+|(?:up|down)grade|setup|async_(?:setup|unload|migrate|get)_\w+|create_app"
    )
    entry_files = regex(
        r"(?:^|/)(?:migrations|versions|management|templatetags|pages|dags|custom_components|\.\w+)/"
        r"|(?:^|/)(?:__\w+__|main|app|server|cli|[aw]sgi|manage|setup|conf|settings|noxfile|models|admin|apps|tasks"
        r"|\w+_(?:app|hooks))\.py$"
    )

    def is_library(self, files: ProjectFiles, path: str) -> bool:
        manifest = files.nearest(path, "pyproject.toml") or files.nearest(path, "setup.py")
        if manifest:
            return manifest.endswith(".py") or "[build-system]" in files.text(manifest)
        return not any(files.nearest(path, name) for name in ("requirements.txt", "manage.py", "Dockerfile"))

    def serves_a_program(self, files: ProjectFiles, path: str) -> bool:
        manifest = files.nearest(path, "pyproject.toml") or files.nearest(path, "setup.py")
        is_run = files.nearest(path, "__main__.py") and files.nearest(path, "Dockerfile")
        return bool(manifest and (is_run or _SCRIPTS.search(files.text(manifest))))

    def resolve(self, files: ProjectFiles, path: str, module: str) -> list[str]:
        stem = _stem(path, module)
        return files.matching(path, [f"{stem}.py", f"{stem}/__init__.py".removeprefix("./")])

    def is_missing(self, files: ProjectFiles, path: str, module: str) -> bool:
        if module.startswith("."):
            stems = [_stem(path, module)]
        else:
            top, *rest = module.split(".")
            packages = map(posixpath.dirname, files.matching(path, [f"/{top}/__init__.py"]))
            roots = [each for each in packages if not files.tree.exists(posixpath.normpath(f"{each}/../__init__.py"))]
            stems = [posixpath.join(root, *rest) for root in roots]
        # A folder needs no `__init__.py`, and a compiled module has another suffix.
        starts = tuple(stem + end for stem in stems for end in "/.")
        return bool(stems) and "." not in stems and not any(it.startswith(starts) for it in files.tree.project_files())

    def submodule(self, module: str, name: str) -> str:
        return Import(module, name, "", 0).submodule

    def module_of(self, chain: tuple[str, ...]) -> None:
        return None

    def package_of(self, path: str) -> None:
        return None

    def passes_on(self, path: str, line: str) -> bool:
        return path.endswith("__init__.py") or bool(_PASSED_ON.search(line))

    def is_public(self, name: str, line: str) -> bool:
        return not name.startswith("_")

    def is_implicit(self, definition: Definition, module: Module) -> bool:
        return definition.name == "main"

    def names_in(self, module: Module, code: str) -> Iterator[str]:
        yield from IDENTIFIER.findall(code)
        yield from (node.text for each in module.variables if each.name == "__all__" for node in each.value.walk())

    def declared(self, module: Module) -> Iterable[str]:
        return ()

    def registers(self, module: Module) -> bool:
        own = {each.name for each in module.variables}
        decorators = [names(node) for each in module.definitions if each.owner is None for node in each.decorators]
        calls = [names(each) for each in module.body.children if each.kind == Kind.CALL]
        return any(chain[0] not in own and chain[-1] not in _INERT for chain in decorators + calls)

    def used_files(self, graph: FileGraph, path: str, uses: Uses) -> Iterator[str]:
        yield from graph.imported(path, uses.imports)
        for module, name in uses.idle_imports:
            for other in graph.imported(path, [(module, name)]):
                is_whole = not name or other.endswith((f"/{name}.py", f"/{name}/__init__.py"))
                if is_whole and (theirs := graph.uses_of(other)) and theirs.registers:
                    yield other
        for dotted in uses.loaded:
            if dotted.endswith("*"):
                start = "/" + dotted.strip(".*").replace(".", "/")
                yield from (other for other in graph.files.sources if start in f"/{other}")
            else:
                holder = dotted.rpartition(".")[0]
                yield from (graph.files.imported(path, dotted) or (holder and graph.files.imported(path, holder)))[:1]
        folder = posixpath.dirname(path)
        while folder and graph.files.tree.exists(f"{folder}/__init__.py"):
            yield f"{folder}/__init__.py"
            folder = posixpath.dirname(folder)


def _stem(path: str, module: str) -> str:
    name = module.lstrip(".")
    levels = len(module) - len(name)
    stem = name.replace(".", "/")
    return posixpath.normpath(posixpath.join(path, *[".."] * levels, stem)) if levels else f"/{stem}"


IMPORTS = PythonImports()
