"""What a Rust file offers, and where a module is looked for."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from denominator.patterns import regex
from denominator.source.imports import imports_of
from denominator.source.module import Import
from denominator.source.supply import Supplier, Supply
from denominator.source.uses import IDENTIFIER
from denominator.toolchains._dependencies import CARGO

_ITEM = r"(?:fn|struct|enum|trait|type|const|static(?: mut)?|union|mod)"
_DECLARED = regex(rf'(?m)^pub(?:\([\w :]+\))? (?:(?:async|unsafe|const|extern(?: "\w+")?) )*{_ITEM} (\w+)')
_PASSED_ON = regex(r"(?m)^pub(?:\([\w :]+\))? use ([^;]*;)")
_BOUND = regex(r"(\w+)\s*[,};]")
# A macro among the items may define any name.
_MACRO = regex(r"(?m)^(?!macro_rules)[\w:]+!")
_ROOTS = ("lib.rs", "main.rs", "mod.rs", "build.rs")
_BUILT_IN = ("crate", "self", "super", "std", "core", "alloc", "proc_macro", "test")


class RustSupplier(Supplier):
    ecosystem = CARGO

    def offered(self, code: str) -> set[str]:
        passed_on = (name for each in _PASSED_ON.findall(code) for name in _BOUND.findall(each))
        return {*_DECLARED.findall(code), *passed_on} - {"self"}

    def may_offer(self, supply: Supply, path: str, name: str) -> bool:
        code = supply.code(path)
        return bool(_MACRO.search(code) or re.search(rf"\b(?:{_ITEM}|macro_rules!|as|use [^;]*)\s*\b{name}\b", code))

    def has(self, supply: Supply, path: str, module: str, name: str) -> bool | None:
        found = super().has(supply, path, module, name)
        # A macro that any file exports stands at the crate's root.
        if found is False and any(
            f"macro_rules! {name}" in supply.files.text(each) for each in supply.files_with(name)
        ):
            return None
        return found

    def places(self, supply: Supply, path: str, imported: Import) -> Sequence[str]:
        folder, file = posixpath.split(path)
        lines = supply.files.text(path).split("\n")
        if re.match(rf"(?:pub\S* )?mod {re.escape(imported.alias)};", lines[imported.line - 1]):
            if (
                imported.line > 1
                and lines[imported.line - 2].startswith("#[")
                and "cfg(test)" not in lines[imported.line - 2]
            ):
                return ()
            # A manifest may make any file a crate's root, whose modules stand beside it.
            homes = [folder] if file in _ROOTS else [folder, path.removesuffix(".rs")]
            return [posixpath.join(home, imported.alias) + end for home in homes for end in (".rs", "/mod.rs")]
        # Elsewhere, only the manifest says which file is the crate's root.
        is_in_source = "/src/" in f"/{path}" and "/bin/" not in path
        if is_in_source and imports_of(path).is_missing(supply.files, path, imported.module):
            parent, _, name = imported.module.rpartition("::")
            holders = supply.files.imported(path, parent)
            if not any(_MACRO.search(supply.code(each)) for each in holders):
                return [posixpath.join(posixpath.dirname(each), f"{name}.rs") for each in holders]
        return ()

    def package(self, supply: Supply, path: str, imported: Import) -> str | None:
        first = imported.module.lstrip(":").partition("::")[0]
        return first if IDENTIFIER.fullmatch(first) and first.islower() and first not in _BUILT_IN else None

    def may_be_local(self, supply: Supply, path: str, package: str) -> bool:
        return package in supply.local_names or package in set(_names_in_scope(supply, path))


def _names_in_scope(supply: Supply, path: str) -> Iterator[str]:
    """A path may start with a module that the file declares or imports."""
    code, imports = supply.code(path), supply.imports(path)
    yield from re.findall(r"\b(?:mod|as) (\w+)", code)
    yield from (each.alias for each in imports if each.name)
    if any(each.name == "*" for each in imports):
        yield from re.findall(r"(?m)^[ \t]+use (\w+)", code)


SUPPLIER = RustSupplier()
