"""What a Java or Kotlin file offers. A build generates classes too, so only one that is gone is surely missing."""

from __future__ import annotations

import re

from denominator.languages import is_source
from denominator.patterns import regex
from denominator.source.supply import Supplier, Supply
from denominator.source.uses import runtime_of

# record Order(;  fun <T> List<T>.halve(;  static final int MOST =
_DECLARED = regex(
    r"\b(?:class|interface|enum|record|object|typealias) +(?!class\b)(\w+)"
    r"|\b(?:fun|val|var) +(?!interface\b)(?:<[^\n(]*?> *)?(?:[\w.]+(?:<[^\n(=]*>)?\??\.)?(\w+)"
    r"|\bstatic [^\n(=;{]*?(\w+) *[(=;]"
)
_PACKAGE = regex(r"(?m)^[ \t]*package[ \t]+([\w.`]+)")
# What a type inherits, or an annotation adds to it, is not in its file.
_HAS_MORE = regex(r"\b(?:extends|implements|lombok)\b|\b(?:class|object)\b[^\n{]*:")
_SCHEMAS = (".proto", ".avsc", ".thrift", ".sq", ".xsd")


class JvmSupplier(Supplier):
    def offered(self, code: str) -> set[str]:
        return {"".join(groups) for groups in _DECLARED.findall(code)}

    def targets(self, supply: Supply, path: str, module: str) -> list[str]:
        # An import names a type, whichever file holds it.
        return []

    def has(self, supply: Supply, path: str, module: str, name: str) -> bool | None:
        package, _, outermost = module.rpartition(".")
        if not outermost[:1].isupper():
            package, outermost = module, name
        holders = [each for each in supply.files_with(outermost) if _package_of(supply, each, path) == package]
        declaring = [each for each in holders if outermost in supply.surely_offered(each)]
        if not declaring:
            return None if self._may_be_generated(supply, outermost) else False
        codes = [supply.code(each) for each in declaring]
        if any(name in supply.surely_offered(each) for each in declaring):
            return True
        return None if any(re.search(rf"\b{re.escape(name)}\b", it) or _HAS_MORE.search(it) for it in codes) else False

    def _may_be_generated(self, supply: Supply, name: str) -> bool:
        """Whether a schema or an API's description names it."""
        described = [each for each in supply.files_with(name) if not is_source(each) and re.search("api|graphql", each)]
        return bool(described) or any(
            name in supply.files.text(each) for each in supply.paths if each.endswith(_SCHEMAS)
        )


def _package_of(supply: Supply, path: str, importer: str) -> str | None:
    found = _PACKAGE.search(supply.package_line(path)) if runtime_of(path) == runtime_of(importer) else None
    return found[1].replace("`", "") if found else None


SUPPLIER = JvmSupplier()
