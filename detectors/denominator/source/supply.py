"""Whether a project has what an import asks for: the name, the file, or the package in a manifest."""

from __future__ import annotations

import bisect
import posixpath
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property
from importlib.util import find_spec
from typing import cast

from denominator.errors import Unavailable
from denominator.evidence.globs import Globs
from denominator.languages import language_for
from denominator.patterns import regex
from denominator.source.imports import ProjectFiles, imports_of
from denominator.source.language import Language
from denominator.source.module import Import
from denominator.source.roles import foreign_by_path
from denominator.source.text import without_comments
from denominator.toolchains import _foreign
from denominator.toolchains._dependencies import Ecosystem

# path = libs/parser
_SUBMODULE = regex(r"(?m)^\s*path\s*=\s*(\S+)")
# package shop.cart
_PACKAGE_LINE = regex(r"(?m)^package .*")
# export * from "./sale"
_WILDCARD_LINE = regex(r"(?m)^(?:export|from|pub) .*\*.*")
_BLOCK = regex(r'(?s)""".*?"""|\'\'\'.*?\'\'\'|`[^`]*`')


class Supplier:
    """A language's `supply.py` holds one of these as `SUPPLIER`. This one leaves everything in doubt."""

    ecosystem: Ecosystem | None = None
    has_members = False
    """Whether `module.name` reaches a name of a module that was imported whole."""
    is_complete = False
    """Whether a name that `has` cannot find is missing, even if it never was there."""

    def offered(self, code: str) -> Collection[str]:
        """The names that a file surely offers to others. It is quick, and copes with comments."""
        return ()

    def may_offer(self, supply: Supply, path: str, name: str) -> bool:
        """Whether a file may offer a name that `offered` does not list, but for those of its wildcard imports."""
        return True

    def passed_on(self, supply: Supply, path: str) -> Iterable[str]:
        """The modules of which a file offers every name."""
        return (each.module for each in supply.imports(path) if each.name == "*")

    def targets(self, supply: Supply, path: str, module: str) -> list[str]:
        """The project's files that an import means."""
        return supply.files.imported(path, module)

    def has(self, supply: Supply, path: str, module: str, name: str) -> bool | None:
        """Whether a module of the project has a name. None in doubt, and for a module that is not found."""
        submodule = imports_of(path).submodule(module, name)
        if submodule and self.targets(supply, path, submodule):
            return True
        return _any([supply.offers(each, name) for each in self.targets(supply, path, module)] or [None])

    def places(self, supply: Supply, path: str, imported: Import) -> Sequence[str]:
        """Where a module would be that can only be the project's own. One that ends in `/` or `.` is a prefix."""
        return ()

    def package(self, supply: Supply, path: str, imported: Import) -> str | None:
        """The package that a manifest must declare for an import. None for the standard library, and for an alias."""
        return None

    def manifests(self, supply: Supply) -> Sequence[str]:
        """The files that declare the project's packages."""
        return supply.manifests(self.ecosystem) if self.ecosystem else ()

    def may_be_local(self, supply: Supply, path: str, package: str) -> bool:
        """Whether what looks like a package may be a part of the project that `targets` cannot find."""
        return False


class Supply:
    """One tree: `run.source.supply` is the present, and `supply_before` the base."""

    def __init__(
        self,
        files: ProjectFiles,
        imports: Callable[[str], list[Import]],
        files_with: Callable[[str], Iterable[str]],
    ) -> None:
        self.files = files
        self.imports = imports
        self.files_with = files_with
        self.code = cache(lambda path: without_comments(path, files.text(path)))
        """A file's text less its comments."""
        self.surely_offered = cache(lambda path: self.supplier(path).offered(self.code(path)))
        self.package_line = cache(lambda path: "".join(_PACKAGE_LINE.findall(files.text(path))[:1]))
        self._manifests: dict[Ecosystem, list[str]] = {}
        self._declared: dict[Ecosystem, Callable[[str], bool]] = {}
        self._ignored: dict[str, Globs] = {}
        self._offered: dict[tuple[str, str], bool | None] = {}

    def supplier(self, path: str) -> Supplier:
        return _supplier(language_for(path))

    def names_of(self, path: str) -> set[str]:
        """The names that a file seems to offer. Nothing is parsed."""
        return set(self.supplier(path).offered(self.files.text(path)))

    def code_without_blocks(self, path: str) -> str:
        """A file's text less its comments, and less the strings that may span lines."""
        return _BLOCK.sub(lambda found: "\n" * found[0].count("\n"), self.code(path))

    def names_withdrawn(self, path: str, later: Supply) -> set[str]:
        """The names that a file stops offering in a `later` tree by leaving its package, or by dropping a wildcard."""
        if self.package_line(path) != later.package_line(path):
            return self.names_of(path)
        then, now = self.files.text(path), later.files.text(path)
        if set(_WILDCARD_LINE.findall(then)) <= set(_WILDCARD_LINE.findall(now)):
            return set()
        dropped = set(self.supplier(path).passed_on(self, path)) - set(later.supplier(path).passed_on(later, path))
        return {name for module in dropped for each in self.targets(path, module) for name in self.names_of(each)}

    def targets(self, path: str, module: str) -> list[str]:
        return self.supplier(path).targets(self, path, module)

    def has(self, path: str, module: str, name: str) -> bool | None:
        """Whether a module of the project, as `path` spells it, has a name. None where that cannot be told."""
        return self.supplier(path).has(self, path, module, name)

    def offers(self, path: str, name: str) -> bool | None:
        """Whether a file offers a name, its own or another's."""
        if (path, name) not in self._offered:
            self._offered[path, name] = None  # Files may pass each other's names on in a circle.
            self._offered[path, name] = self._offers(path, name)
        return self._offered[path, name]

    def _offers(self, path: str, name: str) -> bool | None:
        supplier = self.supplier(path)
        if name in self.surely_offered(path):
            return True
        try:
            is_whole = not self.files.module(path).unread
        except Unavailable:
            return None
        if not is_whole or supplier.may_offer(self, path, name):
            return None
        return _any([self.has(path, module, name) for module in supplier.passed_on(self, path)])

    def lacks_file(self, path: str, imported: Import) -> bool:
        """Whether an import can only mean a file of the project, which is not there and which no build makes."""
        if self.targets(path, imported.module):
            return False
        places = self.supplier(path).places(self, path, imported)
        # A project that ignores `*.js` or `*.d.ts` does so for what it compiles, so only the likeliest places count.
        return bool(places) and not any(map(self._exists, places)) and not any(map(self.is_made, places[:2]))

    def may_exist(self, place: str) -> bool:
        """Whether there is a file at one of `Supplier.places`, or may be one that git does not hold."""
        return self._exists(place) or self.is_made(place)

    def _exists(self, place: str) -> bool:
        at = bisect.bisect_left(self.paths, place)
        if place.endswith(("/", ".")) and self.paths[at : at + 1] and self.paths[at].startswith(place):
            return True
        return self.files.tree.exists(place)

    def is_made(self, place: str) -> bool:
        """Whether a build or a person may put a file there: it is ignored, or named like an output."""
        if place.startswith(("../", "/")) or foreign_by_path(place) or _foreign.BUILT.search(place):
            return True
        parts = place.split("/")
        for depth in range(len(parts)):
            folder, inside = "/".join(parts[:depth]), "/".join(parts[depth:])
            # A folder that is itself a file is a link or a submodule.
            if folder in self._opaque or self._ignored_in(folder).matches(inside.rstrip("/")):
                return True
        return False

    def missing_package(self, path: str, imported: Import) -> tuple[str, str] | None:
        """The package that an import needs and that no manifest declares, with the nearest manifest."""
        supplier = self.supplier(path)
        package = supplier.package(self, path, imported)
        if package is None or self.targets(path, imported.module):
            return None
        above = [each for each in supplier.manifests(self) if path.startswith(each[: each.rfind("/") + 1])]
        if not above or self.is_declared(supplier, package) or supplier.may_be_local(self, path, package):
            return None
        return package, max(above, key=lambda each: each.count("/"))

    def is_nowhere(self, path: str, imported: Import) -> bool:
        """Whether an import that leads to no file means neither the standard library nor a declared package."""
        supplier = self.supplier(path)
        package = supplier.package(self, path, imported)
        return package is not None and not self.is_declared(supplier, package)

    def may_be_a_package(self, path: str, imported: Import) -> bool:
        """Whether an import that leads to a lone file of the project may as well mean an installed namesake."""
        package = self.supplier(path).package(self, path, imported)
        return package == imported.module and not all(
            path.startswith(each[: each.rfind("/") + 1]) for each in self.targets(path, imported.module)
        )

    def manifests(self, ecosystem: Ecosystem) -> list[str]:
        if ecosystem not in self._manifests:
            self._manifests[ecosystem] = list(filter(ecosystem.manifest.search, self.paths))
        return self._manifests[ecosystem]

    def is_declared(self, supplier: Supplier, package: str) -> bool:
        if (ecosystem := supplier.ecosystem) is None:
            return True
        if ecosystem not in self._declared:
            self._declared[ecosystem] = ecosystem.read(self.paths, self.files.text)
        return self._declared[ecosystem](package)

    def _ignored_in(self, folder: str) -> Globs:
        """What a folder's `.gitignore` may hide, by paths from that folder."""
        if folder not in self._ignored:
            text = self.files.text(posixpath.join(folder, ".gitignore"))
            lines = [line for each in text.split("\n") if (line := each.strip().rstrip("/")) and line[0] not in "#!"]
            globs = [line.lstrip("/") if "/" in line else f"**/{line}" for line in lines]
            self._ignored[folder] = Globs(each + inside for each in globs for inside in ("", "/**"))
        return self._ignored[folder]

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self.files.tree.project_files())

    @cached_property
    def local_names(self) -> frozenset[str]:
        """The name of each folder, and of each file less its suffixes."""
        folders = {part for folder in set(map(posixpath.dirname, self.paths)) for part in folder.split("/")}
        return frozenset(folders | {posixpath.basename(path).partition(".")[0] for path in self.paths})

    @cached_property
    def _opaque(self) -> frozenset[str]:
        return frozenset([*self.paths, *_SUBMODULE.findall(self.files.text(".gitmodules"))])


@cache
def _supplier(language: Language | None) -> Supplier:
    if language and find_spec(f"denominator.languages.{language.family}.supply"):
        return cast(Supplier, language.part("supply").SUPPLIER)
    return Supplier()


def _any(answers: Sequence[bool | None]) -> bool | None:
    return True if True in answers else None if None in answers else False
