"""Rust's tests: `#[test]`, the assertion macros, inline test modules and doctests."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from denominator.evidence.formats.text import decode
from denominator.languages._testing import (
    ONLY_A_BOUND,
    AssertionReader,
    FailedCall,
    Link,
    Listing,
    Parts,
    Testing,
    among,
    code_in,
)
from denominator.languages.rust import building
from denominator.patterns import regex
from denominator.source.analysis import parse
from denominator.source.module import Modifier, Module
from denominator.source.syntax import Kind, Node, names_in
from denominator.source.words import vocabulary

_TESTS = regex(rb"#\[\s*(?:cfg\s*\(.*\btest\b|(?:\w+::)*\w*test\w*\b)")
_DECLARATION = regex(r"^#\[cfg\(test\)\]\s*(?:#\[.*\]\s*)*(?:pub\S* )?(?:mod \w+|use [^;]+);", re.M)
_EXAMPLE = regex(rb"^[ \t]*//[/!].*(?:```|\bassert).*", re.M)
_CLUES = regex(
    r"\.unwrap(?:_err)?\(|[\w)]\?|should_panic|assert\w*!|(?:panic|unimplemented|unreachable)!|#\[quickcheck|->"
    rf"|\b(?:try(?:build|cmd)|loom)::|\bTestCases::|\blet _:|\bfn{ONLY_A_BOUND}"
    r"|\bfn \w+\([^)]*\bdyn\b|\blet _\w+: "
)
_MACRO = regex(r"(?m)(?:^|[{;])[ \t]*(?:\w++::)*(\w++)![ \t]*[(\[{]")
_HARMLESS_MACROS = vocabulary(
    "print println eprint eprintln dbg write writeln format vec matches json pin join trace debug info warn error todo"
)


class _RustReader(AssertionReader):
    def lacks_matcher(self, links: Sequence[Link], start: int) -> bool:
        return False


def _may_fail(text: str, module: Module) -> bool:
    code = code_in(text)
    return bool(_CLUES.search(code)) or any(_macro_may_fail(name, module) for name in _MACRO.findall(code))


def _macro_may_fail(name: str, module: Module) -> bool:
    """A macro from elsewhere that stands as a statement gets the benefit of the doubt."""
    if name in _HARMLESS_MACROS:
        return False
    defined = re.search(rf"(?ms)^([ \t]*)macro_rules! {name}\b(.*?)^\1\}}", module.text)
    if defined is None:
        return True
    return bool(_CLUES.search(defined[2])) or not _HARMLESS_MACROS.issuperset(_MACRO.findall(defined[2]))


def _failed_call(statement: Node, values: Mapping[str, Node]) -> FailedCall | None:
    """An `Err(_) =>` arm that returns."""
    cases = [each for each in statement.walk((Kind.LAMBDA, Kind.DEFINITION, Kind.LOOP)) if each.kind == Kind.CASE]
    failed = [each.children[2] for each in cases if "Err" in names_in(each.children[0])]
    return FailedCall("", True) if any(each.kind == Kind.RETURN for arm in failed for each in arm.children) else None


def _split(path: str, data: bytes) -> Parts:
    """Raises `Unavailable` for a file with tests that does not parse."""
    if not _TESTS.search(data):
        return Parts(decode(data))
    module = parse(path, data)
    lines = module.lines
    outer: set[int] = set()
    inner: set[int] = set()
    for each in module.definitions:
        if Modifier.TEST_ONLY in each.modifiers:
            is_outer = each.owner is None and each.qualified == each.name
            (outer if is_outer else inner).update(range(each.first_line - 1, each.end_line))
    code = "\n".join(line for at, line in enumerate(lines) if at not in outer)
    declarations = _DECLARATION.findall(code)
    for declaration in declarations:
        code = code.replace(declaration, "")
    tests = "\n".join([*declarations, *(lines[at] for at in sorted(outer))])
    return Parts(code, tests, "\n".join(lines[at] for at in sorted(inner - outer)))


TESTING = Testing(
    only_in_test_files=False,
    is_uncollected=None,
    why_never_run=None,
    listing=Listing((".rs", "Cargo.toml"), building.omission),
    redefinition_hides=False,
    split=_split,
    examples=lambda data, _: _EXAMPLE.findall(data),
    declaration="fn ",
    may_lend_methods=lambda base: base != "TestCase",
    skips=None,
    skip_of_file=None,
    skip_of_test=building.skip_by_cfg,
    error_variable=None,
    failed_call=_failed_call,
    assertions=_RustReader(),
    may_fail=_may_fail,
    is_checking_call=None,
    is_comparison=among("matches"),
    catches_failures=None,
    plan=None,
    as_meant=None,
    unwraps=None,
    is_ordinary=None,
    ends_in_assertion=None,
    stubbing=frozenset(),
    mocks_accept_any_name=False,
    has_callbacks=True,
    follows_unpacking=True,
    result_is_verdict=True,
    declarations_convert=False,
    must_use_variables=False,
)
