"""The names that one file gives to its assertion library, and the usual spelling of each."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache

from denominator.patterns import regex
from denominator.source.module import Module

_Alias = tuple[str, tuple[str, ...]]

_ASSERT_MODULES = regex(r"(?:node:)?assert(?:/strict)?|uvu/assert|power-assert|(?:tiny-)?invariant")
_TAKEN_APART = regex(r"\{([^{}]{1,500})\}\s*=\s*(?:(tspl)\(|assert\b(?:\.strict\b)?(?![.(]))")
_PART = regex(r"(\w+)(?:\s*:\s*(\w+))?")
# A context of tap, tape, AVA or node:test: a test's parameter, or what `tspl` makes of one.
_CONTEXT = regex(
    r"""\b(\w++) = tspl\(|\btest\((?:'[^'\n]*'|"[^"\n]*"|`[^`\n]*`), (?:async )?(?:function ?)?\(?(\w++)(?:\)| =>)"""
)


@lru_cache(maxsize=1)
def aliases_in(module: Module) -> Mapping[str, tuple[str, ...]]:
    """After `import { equal as same } from "assert"`, `same` stands for assert, equal."""
    if module.language in ("typescript", "javascript"):
        return {alias: usual for alias, usual in _of_script(module) if (alias,) != usual}
    if module.language in ("java", "kotlin") and "BDDAssertions" in module.text:
        return {"then": ("assertThat",)}
    return {}


def is_assert_module(name: str) -> bool:
    return bool(_ASSERT_MODULES.fullmatch(name))


def _of_script(module: Module) -> Iterator[_Alias]:
    for names in _CONTEXT.findall(module.text) if "test(" in module.text or "tspl(" in module.text else ():
        if (name := "".join(names)) not in ("done", "assert"):
            yield name, ("t",)
    for parts, plan in _TAKEN_APART.findall(module.text) if "= assert" in module.text or "tspl(" in module.text else ():
        yield from ((alias or name, ("t" if plan else "assert", name)) for name, alias in _PART.findall(parts))
    for each in module.imports:
        if each.name in ("expect", "assert"):
            yield each.alias, (each.name,)
        elif each.alias and not each.name[:1].isupper() and is_assert_module(each.module):
            yield each.alias, ("assert",) if each.name in ("", "default", "strict") else ("assert", each.name)
