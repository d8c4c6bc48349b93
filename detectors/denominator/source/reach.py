"""Which files some entry points use, directly or not, and where those files navigate."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from denominator.errors import Unavailable
from denominator.evidence.trees import Tree
from denominator.languages import is_source, language_of
from denominator.source.analyses.uses import USES, Uses
from denominator.source.index import SourceIndex
from denominator.source.module import Import
from denominator.source.navigation import (
    Navigation,
    fixed_segments,
    leads_to,
    markup_navigation,
    plain_address,
    plain_route,
)
from denominator.source.roles import is_test_path

# In these languages a file uses another by naming something that it declares.
_FAMILIES = {"go": "go", "java": "jvm", "kotlin": "jvm", "swift": "swift"}
_COMPONENT_FILES = (".vue", ".svelte", ".astro", ".mdx")


class Reach:
    """`files` are those in use. `opaque` are the ones among them that could not be read, and so may use any other."""

    def __init__(self, source: SourceIndex, tree: Tree, entries: Sequence[str]) -> None:
        self._source = source
        self._tree = tree
        self._entries = entries
        self._uses: dict[str, Uses] = {}
        self._edges: dict[str, set[str]] = {}
        self._declarers: dict[str, dict[str, list[str]]] = {}
        self._markup: dict[str, Navigation] = {}
        self._first_users: dict[str, str] = {}
        self.opaque: list[str] = []
        self.files = self._from_entries()

    def links_to(self, route: str, page: str) -> bool:
        """Whether code that is in use without `page` navigates to its route."""
        if leads_to("/", route) or self._is_plainly_linked(route, page):
            return True
        if not any(leads_to(address, route) for address in self._addresses_near(route)):
            return False
        others = self._from_entries(without=page)
        found = [self._uses[path].navigation for path in others if path in self._uses]
        found += self._templates(found)
        through = {name for each in found for name in each.names}
        holders = (*found, *([self._uses[page].navigation] if page in self._uses else ()))
        constants = (constant.partition("=") for each in holders for constant in each.constants)
        addresses = {address for each in found for address in each.addresses}
        addresses.update(text for name, _, text in constants if name in through)
        return any(leads_to(address, route) for address in addresses)

    def _is_plainly_linked(self, route: str, page: str) -> bool:
        """A shortcut that spares a walk of the whole project for each page. False says nothing."""
        for address, path in self._links.get(plain_route(route), ()):
            while path != page and path in self._first_users:
                path = self._first_users[path]
            if path != page and leads_to(address, route):
                return True
        return False

    def _addresses_near(self, route: str) -> Iterable[str]:
        """Of all that could be a link, those with the route's rarest fixed segment: an unlinked page needs no walk."""
        holders = (self._addresses.get(segment, ()) for segment in fixed_segments(route))
        return min(holders, key=len, default=self._addresses.get(None, ()))

    @cached_property
    def _addresses(self) -> dict[str | None, list[str]]:
        """By each of their segments, and all under None."""
        found = [self._uses[path].navigation for path in self.files & self._uses.keys()]
        found += list(self._templates(found))
        texts = {address for each in found for address in each.addresses}
        texts.update(constant.partition("=")[2] for each in found for constant in each.constants)
        index: dict[str | None, list[str]] = {}
        for text in texts:
            for segment in (None, *plain_address(text)):
                index.setdefault(segment, []).append(text)
        return index

    @cached_property
    def _links(self) -> dict[tuple[str, ...], list[tuple[str, str]]]:
        found: dict[tuple[str, ...], list[tuple[str, str]]] = {}
        for path in self.files & self._uses.keys():
            for address in self._uses[path].navigation.addresses:
                found.setdefault(plain_route(address), []).append((address, path))
        return found

    def _from_entries(self, without: str = "") -> set[str]:
        seen, wave = set(self._entries), list(self._entries)
        while wave:
            self._source.preload(USES, [path for path in wave if language_of(path)])
            users = {other: path for path in wave for other in self._used_by(path) if other not in seen}
            if not without:
                self._first_users |= users
            wave = sorted(users.keys() - {without})
            seen.update(wave)
        return seen

    def _used_by(self, path: str) -> set[str]:
        if path not in self._edges:
            uses = self._read(path)
            if uses is None:
                self.opaque += [path] if is_source(path) or path in self._entries else []
                self._edges[path] = set()
            elif language_of(path) in _FAMILIES:
                self._edges[path] = set(self._by_name(path, uses))
            else:
                self._edges[path] = set(self._by_import(path, uses))
        return self._edges[path]

    def _read(self, path: str) -> Uses | None:
        if path not in self._uses and language_of(path):
            try:
                # Generated files have no stored facts, but a generated route table uses files like any other.
                [self._uses[path]] = self._source.facts(USES, path) or USES.find(self._source.module(path))
            except (Unavailable, RecursionError):
                return None
        return self._uses.get(path)

    def _by_import(self, path: str, uses: Uses) -> Iterator[str]:
        for module, name in uses.imports:
            if module.endswith(_COMPONENT_FILES):
                self.opaque.append(posixpath.basename(module))
            yield from self._imported(path, module, name)
        if language_of(path) != "python":
            return
        for module, name in uses.idle_imports:
            for other in self._imported(path, module, name):
                is_whole = not name or other.endswith((f"/{name}.py", f"/{name}/__init__.py"))
                if is_whole and (theirs := self._read(other)) and theirs.registers:
                    yield other
        for dotted in uses.loaded:
            if dotted.endswith("*"):
                start = "/" + dotted.strip(".*").replace(".", "/")
                yield from (other for other in self._source.all_paths() if start in f"/{other}")
            else:
                yield from self._imported(path, dotted, "") or self._imported(path, dotted.rpartition(".")[0], "")
        folder = posixpath.dirname(path)
        while folder and self._tree.exists(f"{folder}/__init__.py"):
            yield f"{folder}/__init__.py"
            folder = posixpath.dirname(folder)

    def _imported(self, path: str, module: str, name: str) -> list[str]:
        language = language_of(path)
        modules = [module] if module else []
        if name and language in ("python", "rust"):
            modules.append(Import(module, name, "", 0).submodule if language == "python" else f"{module}::{name}")
        found = (self._source.imported_files(path, each) for each in modules)
        return [
            other for each, files in zip(modules, found, strict=True) for other in files[: None if "*" in each else 1]
        ]

    def _by_name(self, path: str, uses: Uses) -> Iterator[str]:
        family = _FAMILIES[language_of(path) or ""]
        declarers = self._declarers_of(family)
        folders = {posixpath.dirname(path)}
        if family == "go":
            for module, name in uses.imports:
                imported = self._source.imported_files(path, module)
                folders.update(map(posixpath.dirname, imported))
                yield from (other for other in imported if name == "_")
        imports = {whole for module, name in uses.imports for whole in (module, f"{module}.{name}")}
        named = {*uses.named, *(dotted.rpartition(".")[2] for dotted in uses.loaded if family == "jvm")}
        # A Go package's `init` functions run, and Spring finds its components, without being named.
        wanted = named | ({""} if family == "go" or "SpringBootApplication" in named else set())
        text = self._source.text(path) if family == "jvm" else ""
        for name in wanted:
            for other in declarers.get(name, ()):
                package = self._uses[other].package
                if name in uses.declared and family != "go" and package == uses.package:
                    continue
                if family == "go":
                    is_visible = posixpath.dirname(other) in folders
                else:
                    is_visible = not name or package == uses.package or f"{package}.*" in imports
                    is_visible = is_visible or f"{package}.{name}" in text
                if is_visible:
                    yield other

    def _declarers_of(self, family: str) -> dict[str, list[str]]:
        """The files that declare each name. Those that register themselves are under the empty name."""
        if family not in self._declarers:
            found = self._declarers[family] = {}
            paths = [path for path in self._source.all_paths() if _FAMILIES.get(language_of(path) or "") == family]
            paths = [path for path in paths if not is_test_path(path) or any(map(is_test_path, self._entries))]
            self._source.preload(USES, paths)
            for path in paths:
                if uses := self._read(path):
                    for name in (*uses.declared, *[""] * uses.registers):
                        found.setdefault(name, []).append(path)
        return self._declarers[family]

    def _templates(self, renderers: Iterable[Navigation]) -> Iterator[Navigation]:
        pending, seen = [name for each in renderers for name in each.templates], set()
        while pending:
            name = pending.pop().lstrip("./")
            for path in self._by_file_name.get(posixpath.basename(name), ()):
                if path not in seen and f"/{path}".endswith(f"/{name}"):
                    seen.add(path)
                    if path not in self._markup:
                        self._markup[path] = markup_navigation(self._source.text(path))
                    pending += self._markup[path].templates
                    yield self._markup[path]

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._tree.project_files():
            found.setdefault(posixpath.basename(path), []).append(path)
        return found
