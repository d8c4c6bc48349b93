"""Finds the project's files that a JavaScript or TypeScript import means, as compilers and bundlers do."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from denominator import limits
from denominator.errors import BadInput, Unavailable
from denominator.evidence.trees import Tree
from denominator.languages import BY_NAME
from denominator.patterns import regex
from denominator.source.language import ComponentLanguage
from denominator.toolchains._foreign import is_installed

_TYPED = (".ts", ".tsx", ".mts", ".cts")
_PLAIN = (".js", ".jsx", ".mjs", ".cjs")
_COMPONENTS = tuple(end for each in BY_NAME.values() if isinstance(each, ComponentLanguage) for end in each.suffixes)
_COMPILED_FROM = {".js": (".ts", ".tsx", ".jsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
_PLATFORMS = (".ios", ".android", ".native", ".web")
_CONFIG = regex(r"[tj]sconfig(?:\.[^/]*)?\.json")
_BUILT = regex(r"^(?:\./)?(?:dist|build|lib|out)/(?:(?:esm?|cjs|types)/)?")
_ROOT_ALIAS = regex(r"[@~#]?/|\$(?=lib\b)")
_GLOB_TOKEN = regex(r"\*\*/|\*+|\{[^{}]*\}|[^*{]+|\{")
_MOST_WILDCARDS = 4


def spellings(stem: str, importer: str) -> list[str]:
    """The files that a path in an import may stand for, likeliest first."""
    stem = posixpath.normpath(stem)
    suffixes = (*_TYPED, *_PLAIN, ".d.ts") if importer.endswith(_TYPED) else (*_PLAIN, *_TYPED)
    bare, suffix = posixpath.splitext(stem)
    sources = [bare + each for each in _COMPILED_FROM.get(suffix, ())]
    exact = [*sources, stem] if importer.endswith(_TYPED) else [stem, *sources]
    index = posixpath.normpath(f"{stem}/index")
    return [*exact, *[start + each for some in (suffixes, _COMPONENTS) for start in (stem, index) for each in some]]


class Resolver:
    """Reads each configuration file once. One that cannot be read configures nothing."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._documents: dict[str, Mapping[str, Any]] = {}
        self._options: dict[str, tuple[str | None, str, Mapping[str, Any]]] = {}

    def resolve(self, path: str, module: str) -> list[str]:
        """One file; or several, for a glob and for a module that has a file for each platform."""
        for stem in self._stems(path, module.partition("?")[0]):
            if "*" in stem or "{" in stem:
                found = self._matching(posixpath.normpath(stem))
            else:
                found = [each for each in spellings(stem, path) if each in self._sources][:1]
                for platform in _PLATFORMS:
                    found += [each for each in spellings(stem + platform, path) if each in self._sources]
            if found:
                return found
        return []

    def _stems(self, path: str, module: str) -> Iterator[str]:
        folders = _folders_above(path)
        if module.startswith("."):
            yield posixpath.join(folders[0], module)
            return
        for config in (each for folder in folders for each in self._configs.get(folder, ())):
            base, origin, paths = self._compiler_options(config)
            yield from (posixpath.join(origin if base is None else base, each) for each in _mapped(paths, module))
            if base is not None:
                yield posixpath.join(base, module)
        for folder in folders:
            for manifest in ("package.json", "deno.json"):
                imports = _table(self._document(posixpath.join(folder, manifest)), "imports")
                yield from _with_sources(folder, _mapped(imports, module))
        yield from self._in_workspace(module)
        if alias := _ROOT_ALIAS.match(module):
            rest = module[alias.end() :]
            yield from (posixpath.join(folder, root, rest) for folder in folders[::-1] for root in ("src", "", "app"))

    def _in_workspace(self, module: str) -> Iterator[str]:
        parts = module.split("/")
        length = 2 if module.startswith("@") else 1
        folder, inside = self._packages.get("/".join(parts[:length])), "/".join(parts[length:])
        if folder is None:
            return
        manifest = self._document(posixpath.join(folder, "package.json"))
        targets = _mapped(_table(manifest, "exports"), f"./{inside}" if inside else ".")
        if not inside and "." not in _table(manifest, "exports"):
            targets += _strings([manifest.get(key) for key in ("source", "exports", "module", "main", "types")])
        yield from _with_sources(folder, [*targets, f"src/{inside}", inside or "."])

    def _compiler_options(self, config: str) -> tuple[str | None, str, Mapping[str, Any]]:
        """`baseUrl`, the folder of the file that gives `paths`, and `paths`, through `extends`."""
        if config not in self._options:
            base, origin, paths = None, "", None
            pending, seen = [config], set()
            while pending:
                if (path := pending.pop()) in seen:
                    continue
                seen.add(path)
                folder, document = posixpath.dirname(path), self._document(path)
                options = _table(document, "compilerOptions")
                if base is None and isinstance(options.get("baseUrl"), str):
                    base = posixpath.join(folder, options["baseUrl"])
                if paths is None and "paths" in options:
                    origin, paths = folder, _table(options, "paths")
                pending += [found for each in _strings(document.get("extends")) for found in self._parent(folder, each)]
            self._options[config] = base, origin, paths or {}
        return self._options[config]

    def _parent(self, folder: str, extended: str) -> list[str]:
        stems = [posixpath.join(folder, extended)] if extended.startswith(".") else self._in_workspace(extended)
        spelt = (posixpath.normpath(stem + end) for stem in stems for end in ("", ".json", "/tsconfig.json"))
        return [each for each in spelt if each in self._files][:1]

    def _matching(self, glob: str) -> list[str]:
        tokens = _GLOB_TOKEN.findall(glob)
        if sum(each.startswith("*") for each in tokens) > _MOST_WILDCARDS:
            return []
        pattern = re.compile("".join(map(_as_regex, tokens)) + r"(?:(?:/index)?\.[cm]?[jt]sx?)?")
        return sorted(filter(pattern.fullmatch, self._sources))

    def _document(self, path: str) -> Mapping[str, Any]:
        if path not in self._documents and path in self._files:
            from denominator.evidence.formats.data import load_data

            try:
                value = load_data(f"{path}c", self._tree.read(path, limits.SOURCE_BYTES))
            except (BadInput, Unavailable):
                value = None
            self._documents[path] = value if isinstance(value, dict) else {}
        return self._documents.get(path, {})

    @cached_property
    def _files(self) -> frozenset[str]:
        return frozenset(each for each in self._tree.project_files() if not is_installed(each))

    @cached_property
    def _sources(self) -> frozenset[str]:
        return frozenset(each for each in self._files if each.endswith((*_TYPED, *_PLAIN, *_COMPONENTS)))

    @cached_property
    def _configs(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in sorted((each for each in self._files if each.endswith(".json")), key=lambda it: (len(it), it)):
            if _CONFIG.fullmatch(posixpath.basename(path)):
                found.setdefault(posixpath.dirname(path), []).append(path)
        return found

    @cached_property
    def _packages(self) -> dict[str, str]:
        """Each package's folder, by its name."""
        manifests = sorted((each for each in self._files if f"/{each}".endswith("/package.json")), reverse=True)
        names = {path: self._document(path).get("name") for path in manifests}
        return {name: posixpath.dirname(path) for path, name in names.items() if isinstance(name, str)}


def _folders_above(path: str) -> list[str]:
    """Nearest first."""
    parts = path.split("/")
    return ["/".join(parts[:length]) for length in reversed(range(len(parts)))]


def _table(document: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    value = document.get(key)
    return value if isinstance(value, dict) else {}


def _mapped(table: Mapping[str, Any], module: str) -> list[str]:
    """The targets of the exact key, or else of the matching pattern with the longest prefix."""
    if module in table:
        return _strings(table[module])
    for key in sorted(table, key=lambda each: -len(each.partition("*")[0])):
        prefix, star, suffix = key.partition("*")
        if (star or key.endswith("/")) and module.startswith(prefix) and module.endswith(suffix):
            middle = module[len(prefix) : len(module) - len(suffix)]
            return [each.replace("*", middle) if star else each + middle for each in _strings(table[key])]
    return []


def _strings(value: object) -> list[str]:
    """Every string in a target, whatever its conditions."""
    found, pending = [], [value]
    while pending:
        each = pending.pop()
        if isinstance(each, str):
            found.append(each)
        elif isinstance(each, (list, dict)):
            pending += reversed(each.values() if isinstance(each, dict) else each)
    return found


def _with_sources(folder: str, targets: list[str]) -> Iterator[str]:
    """A package's targets. One that is built comes after the source that it is likely built from."""
    for target in targets:
        if _BUILT.match(target):
            yield posixpath.join(folder, _BUILT.sub("src/", re.sub(r"(?:\.d)?\.[cm]?[jt]s$", "", target)))
        yield posixpath.join(folder, target)


def _as_regex(token: str) -> str:
    if token.startswith("*"):
        return {"**/": "(?:.*/)?", "*": "[^/]*"}.get(token, ".*")
    if token.startswith("{") and token.endswith("}"):
        return f"(?:{'|'.join(map(re.escape, token[1:-1].split(',')))})"
    return re.escape(token)
