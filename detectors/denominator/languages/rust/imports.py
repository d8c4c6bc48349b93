"""How Rust files use each other."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Sequence

from denominator.patterns import regex
from denominator.source.imports import Imports, ProjectFiles
from denominator.source.module import Definition, Module
from denominator.source.uses import IDENTIFIER, FileGraph, Uses

# pub use sale::halve;  mod sale;
_PASSED_ON = regex(r"^\s*pub\b|\bmod\s")
_UNPUBLISHED = regex(r"^publish\s*=\s*false|^tauri\b", re.MULTILINE)
_CRATE_ROOTS = ("lib.rs", "main.rs")
_TARGET_FOLDERS = frozenset({"tests", "examples", "benches", "bin"})


class RustImports(Imports):
    shares_packages = False
    overloads = public_is_api = True
    companion = export_list = None
    package_entry = regex(r"(?:^|/)lib\.rs$")
    program_entry = regex(r"(?:^|/)(?:[mM]ain|\w*App(?:lication)?)\.rs$")
    library_entry = regex(r"/lib\.rs$")
    attached = regex(r"^\s*impl\b(?:.* for |(?:<[^>]*>)? )(\w+)")
    marks_overrides = True
    finds_subtypes = False

    def is_library(self, files: ProjectFiles, path: str) -> bool:
        manifest = files.nearest(path, "Cargo.toml")
        if manifest is None:
            return super().is_library(files, path)
        text = files.text(manifest)
        # The registry takes no crate without a description, so beside a program such a crate is a part of it.
        if "description" not in text and self.programs(files):
            return False
        return not _UNPUBLISHED.search(text) and ("[lib]" in text or bool(files.nearest(path, "lib.rs")))

    def serves_a_program(self, files: ProjectFiles, path: str) -> bool:
        manifest = files.nearest(path, "Cargo.toml")
        return bool(manifest and ("[[bin]]" in files.text(manifest) or files.nearest(path, "main.rs")))

    def resolve(self, files: ProjectFiles, path: str, module: str) -> list[str]:
        return files.matching(path, _targets(path, module))

    def is_missing(self, files: ProjectFiles, path: str, module: str) -> bool:
        # A path may also lead through an inline module or a type, which some file then names.
        parent, _, name = module.rpartition("::")
        holders = files.imported(path, parent) if parent.partition("::")[0] == "crate" else []
        texts = [files.text(holder) for holder in holders]
        return bool(holders) and not any(name in IDENTIFIER.findall(text) or "::*" in text for text in texts)

    def submodule(self, module: str, name: str) -> str:
        return f"{module}::{name}"

    def module_of(self, chain: tuple[str, ...]) -> str | None:
        return "::".join(chain[:-1]) if chain[0] in ("crate", "super") else None

    def package_of(self, path: str) -> str:
        return posixpath.dirname(path)

    def passes_on(self, path: str, line: str) -> bool:
        return bool(_PASSED_ON.search(line))

    def is_public(self, name: str, line: str) -> bool:
        return bool(re.search(r"\bpub\b", line))

    def is_implicit(self, definition: Definition, module: Module) -> bool:
        return definition.name == "main"

    def names_in(self, module: Module, code: str) -> Iterable[str]:
        return IDENTIFIER.findall(code)

    def declared(self, module: Module) -> Iterable[str]:
        return ()

    def registers(self, module: Module) -> bool:
        return False

    def used_files(self, graph: FileGraph, path: str, uses: Uses) -> Iterable[str]:
        return graph.imported(path, uses.imports)


def _targets(path: str, module: str) -> Sequence[str]:
    """`module` is a path such as `crate::a::b`, or the file that a `#[path]` names."""
    folder, file = posixpath.split(path)
    if module.endswith(".rs"):
        return [posixpath.normpath(posixpath.join(folder, module))]
    is_root = file in (*_CRATE_ROOTS, "mod.rs", "build.rs") or posixpath.basename(folder) in _TARGET_FOLDERS
    own = folder if is_root else path.removesuffix(".rs")
    first, *rest = parts = module.split("::")
    if first == "crate":
        head, source, _ = f"/{path}".rpartition("/src/")
        is_in_source = source and posixpath.basename(folder) != "bin"
        return _module_files(f"{head}/src"[1:] if is_in_source else folder, rest)
    if first in ("self", "super"):
        return _module_files(own, [".." if part == "super" else part for part in parts if part != "self"])
    # Another crate's folder is named for it, or for its last word. A package's tests and programs name its library.
    crates = [f"/{name}/src" for name in dict.fromkeys((first, first.replace("_", "-"), first.rpartition("_")[2]))]
    if first not in ("std", "core", "alloc") and (file == "main.rs" or posixpath.basename(folder) in _TARGET_FOLDERS):
        crates.append(posixpath.join(posixpath.dirname(folder).removesuffix("src"), "src"))
    elsewhere = (
        [] if first in ("std", "core", "alloc") else [each for crate in crates for each in _module_files(crate, rest)]
    )
    return [*_module_files(own, parts), *[each for each in elsewhere if not each.endswith("main.rs")]]


def _module_files(folder: str, parts: Sequence[str]) -> list[str]:
    stem = posixpath.normpath(posixpath.join(folder, *parts))
    roots = _CRATE_ROOTS if not parts or parts[-1] == ".." else ()
    return [f"{stem}.rs", *[posixpath.normpath(f"{stem}/{name}") for name in ("mod.rs", *roots)]]


IMPORTS = RustImports()
