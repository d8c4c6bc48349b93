"""Tests that live inside a source file, and what the file is with those kept and the rest as it was."""

from __future__ import annotations

import re
from typing import NamedTuple

from denominator.evidence.formats.text import decode
from denominator.patterns import regex
from denominator.source.analysis import parse
from denominator.source.module import Modifier

_RUST_TESTS = regex(rb"#\[\s*(?:cfg\s*\(.*\btest\b|(?:\w+::)*\w*test\w*\b)")
_RUST_DECLARATION = regex(r"^#\[cfg\(test\)\]\s*(?:#\[.*\]\s*)*(?:pub\S* )?(?:mod \w+|use [^;]+);", re.M)
_RUST_EXAMPLE = regex(rb"^[ \t]*//[/!].*(?:```|\bassert).*", re.M)
_DOCTEST = regex(rb"^[ \t]*>>> .*", re.M)
_VITEST = regex(rb"import\.meta\.vitest.*", re.S)


class RustParts(NamedTuple):
    """`nested` are tests inside another inline module. They are in `code` too, as they cannot be moved."""

    code: str
    tests: str = ""
    nested: str = ""


def rust_parts(path: str, data: bytes) -> RustParts:
    """Raises `Unavailable` for a file with tests that does not parse."""
    if not _RUST_TESTS.search(data):
        return RustParts(decode(data))
    module = parse(path, data)
    lines = module.lines
    outer: set[int] = set()
    inner: set[int] = set()
    for each in module.definitions:
        if Modifier.TEST_ONLY in each.modifiers:
            is_outer = each.owner is None and each.qualified == each.name
            (outer if is_outer else inner).update(range(each.first_line - 1, each.end_line))
    code = "\n".join(line for at, line in enumerate(lines) if at not in outer)
    declarations = _RUST_DECLARATION.findall(code)
    for declaration in declarations:
        code = code.replace(declaration, "")
    tests = "\n".join([*declarations, *(lines[at] for at in sorted(outer))])
    return RustParts(code, tests, "\n".join(lines[at] for at in sorted(inner - outer)))


def has_new_examples(path: str, before: bytes, after: bytes, command: str) -> bool:
    """Whether the file gained tests that cannot be parted from its code: doctests, or Vitest's in-source ones."""
    if path.endswith(".py") and "doctest" not in command:
        return False
    pattern = _RUST_EXAMPLE if path.endswith(".rs") else _DOCTEST if path.endswith(".py") else _VITEST
    return not set(pattern.findall(after)) <= set(pattern.findall(before))
