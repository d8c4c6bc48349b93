"""What keeps a Rust test out of the build: a `cfg` that never holds, or a file that no `mod` line names."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Collection
from itertools import chain

from denominator.languages._testing import code_in
from denominator.patterns import regex
from denominator.source.module import Definition, Module
from denominator.source.skips import Skip, Skipped

# #[cfg(unix)], #![cfg(any())], #[cfg_attr(windows, ignore)]
_CONDITION = regex(r"#!?\[cfg\((.*)\)\]|#\[cfg_attr\((.*), ?ignore\b")
_FILE_CONDITION = regex(r"^#!\[cfg\(.*", re.MULTILINE)
_INNERMOST = regex(r"(all|any|not)\(([^()]*)\)")
_KNOWN = {"test": "true", "FALSE": "false", "never": "false", "ignore": "false", "disabled": "false"}
_ROOTS = ("lib.rs", "main.rs", "build.rs")


def skip_by_cfg(test: Definition, module: Module) -> Skip:
    """By the attributes of the test, of the inline modules around it, and of its file."""
    written = ["\n".join(module.lines[test.first_line - 1 : test.line]), *_FILE_CONDITION.findall(module.text)]
    for name in test.qualified.split(".")[:-1]:
        written += re.findall(rf"((?:#\[.*\]\s*)+)(?:pub\S* )?mod {re.escape(name)} ?\{{", module.text)[:1]
    when = max(map(_when, written))
    return Skip(when, test.first_line) if when else Skip()


def omission(path: str, paths: Collection[str], read: Callable[[str], str]) -> str:
    """Cargo finds the roots of a crate by their place. Any other file needs a `mod` line, or its path written out."""
    folder, file = posixpath.split(path)
    folders = ["/".join(path.split("/")[:depth]) for depth in range(path.count("/"), -1, -1)]
    crate = next((each for each in folders if posixpath.join(each, "Cargo.toml") in paths), None)
    inside = path[len(crate or "") :].lstrip("/").split("/")
    if crate is None or inside[0] not in ("src", "tests") or file in _ROOTS:
        return ""
    if inside[:-1] in (["tests"], ["src", "bin"]):
        return ""
    name = posixpath.basename(folder) if file == "mod.rs" else file.removesuffix(".rs")
    declaration = re.compile(rf"((?:#\[.*\]\s*)*)(?:pub\S* )?\bmod (?:r#)?{re.escape(name)} ?;")
    above = posixpath.dirname(folder) if file == "mod.rs" else folder
    # The usual parents come first, which spares reading the whole crate.
    usual = [f"{above}.rs", *(f"{above}/{each}" for each in ("mod.rs", *_ROOTS))]
    for other in chain(filter(paths.__contains__, usual), paths):
        if other == path or not other.startswith(crate) or not other.endswith((".rs", "Cargo.toml")):
            continue
        text = read(other)
        if f'{posixpath.basename(path)}"' in text or "automod::" in text:
            return ""
        is_parent = posixpath.dirname(other) == above or f"{above}/".startswith(f"{other.removesuffix('.rs')}/")
        is_parent = is_parent or f"mod {posixpath.basename(above)} {{" in text
        is_declared = (
            any(_when(each) != Skipped.ALWAYS for each in declaration.findall(code_in(text)))
            if is_parent and name in text
            else False
        )
        # A macro may write the line.
        if is_declared or (is_parent and "mod $" in text):
            # A module that is left out takes its own with it.
            return omission(other, paths, read) if other in (f"{above}.rs", f"{above}/mod.rs") else ""
    return f"no `mod {name};` brings it into the crate"


def _when(attributes: str) -> int:
    found: int = Skipped.NEVER
    for built_if, ignored_if in _CONDITION.findall(attributes):
        runs = _value(built_if or f"not({ignored_if})")
        found = max(found, {"true": Skipped.NEVER, "false": Skipped.ALWAYS}.get(runs, Skipped.SOMETIMES))
    return found


def _value(predicate: str) -> str:
    """`true`, `false`, or anything else if it depends on the build."""
    predicate, count = predicate.replace(" ", ""), 1
    while count:
        predicate, count = _INNERMOST.subn(_folded, predicate)
    return _KNOWN.get(predicate, predicate)


def _folded(found: re.Match[str]) -> str:
    values = {_KNOWN.get(each, each) for each in found[2].split(",") if each}
    if found[1] == "not":
        return {"true": "false", "false": "true"}.get(value := "".join(values), f"!{value}")
    decisive, neutral = ("false", "true") if found[1] == "all" else ("true", "false")
    if decisive in values or any(f"!{each}" in values for each in values):
        return decisive
    return "?".join(sorted(values - {neutral})) or neutral
