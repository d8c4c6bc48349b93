"""How Svelte components use other files."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.languages.javascript.imports import ScriptImports
from denominator.patterns import regex
from denominator.source.module import Module
from denominator.source.syntax import Kind
from denominator.source.uses import all_nodes

# `$cart` reads the store `cart`.
_STORE = regex(r"\$(\w+)")


class SvelteImports(ScriptImports):
    is_component = True

    def names_in(self, module: Module, code: str) -> Iterator[str]:
        yield from super().names_in(module, code)
        stores = (_STORE.fullmatch(node.text) for node in all_nodes(module) if node.kind == Kind.NAME)
        yield from (store[1] for store in stores if store)


IMPORTS = SvelteImports()
