"""What a Go file offers, and where an import is looked for."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from denominator.patterns import regex
from denominator.source.module import Import
from denominator.source.supply import Supplier, Supply
from denominator.toolchains._dependencies import GO

_DECLARED = regex(r"(?m)^(?:func|type|var|const) ([A-Z]\w*)")
_GROUP = regex(r"(?ms)^(?:type|var|const) \($(.*?)^\)")
_IN_A_GROUP = regex(r"(?m)^\t([A-Z]\w*)")
_MODULE = regex(r'(?m)^\s*module\s+"?([^\s"]+)')


class GoSupplier(Supplier):
    has_members = True
    ecosystem = GO

    def offered(self, code: str) -> set[str]:
        return {
            *_DECLARED.findall(code),
            *(name for each in _GROUP.findall(code) for name in _IN_A_GROUP.findall(each)),
        }

    def may_offer(self, supply: Supply, path: str, name: str) -> bool:
        code = supply.code(path)
        declarations = [*_GROUP.findall(code), *re.findall(r"(?m)^\s*(?:var|const|type|func)\s+\w[\w, ]*", code)]
        return "go:generate" in supply.files.text(path) or any(re.search(rf"\b{name}\b", each) for each in declarations)

    def passed_on(self, supply: Supply, path: str) -> Sequence[str]:
        return ()

    def has(self, supply: Supply, path: str, module: str, name: str) -> bool | None:
        # A package's own tests may add names to it, for those that import it from beside them.
        folder = posixpath.dirname(path)
        if any(posixpath.dirname(each) == folder for each in self.targets(supply, path, module)):
            beside = (each for each in supply.files_with(name) if posixpath.dirname(each) == folder and each != path)
            if any(name in supply.names_of(each) for each in beside):
                return True
        return super().has(supply, path, module, name)

    def places(self, supply: Supply, path: str, imported: Import) -> Sequence[str]:
        places = []
        for manifest in self.manifests(supply):
            text = supply.files.text(manifest)
            if (own := _MODULE.search(text)) and imported.module.startswith(f"{own[1]}/"):
                # A module below this one's name may be another project.
                if any(
                    f"{imported.module}/".startswith(f"{word}/") for word in text.split() if len(word) > len(own[1])
                ):
                    return ()
                folder = posixpath.join(posixpath.dirname(manifest), imported.module[len(own[1]) + 1 :])
                places.append(f"{folder}/")
        return places

    def package(self, supply: Supply, path: str, imported: Import) -> str | None:
        is_foreign = "." in imported.module.partition("/")[0].strip(".")
        return imported.module if is_foreign and "go:build ignore" not in supply.files.text(path) else None


SUPPLIER = GoSupplier()
