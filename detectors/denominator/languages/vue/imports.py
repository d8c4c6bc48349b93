"""How Vue components use other files. Nuxt and its like find a component by its file's name, with no import."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable

from denominator.languages._components import capitalised
from denominator.languages.javascript.imports import ScriptImports
from denominator.source.module import Module
from denominator.source.uses import FileGraph, Uses


class VueImports(ScriptImports):
    is_component = True
    needs_import = False

    def declared(self, module: Module) -> Iterable[str]:
        """`components/shop/cart-row.vue` is `CartRow` and `ShopCartRow`."""
        _, is_found, inside = f"/{module.path}".partition("/components/")
        stem = inside.partition(".")[0].removesuffix("/index")
        return {capitalised(posixpath.basename(stem)), capitalised(stem.replace("/", "-"))} if is_found else ()

    def used_files(self, graph: FileGraph, path: str, uses: Uses) -> Iterable[str]:
        yield from graph.imported(path, uses.imports)
        for name in uses.named:
            if name[:1].isupper():
                yield from (other for other, _ in graph.declarers(path, name.removeprefix("Lazy")))


IMPORTS = VueImports()
