"""Kotlin's tests: all of Java's libraries, and kotlin.test, Kotest and MockK."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.languages._testing import (
    Clues,
    Link,
    among,
    code_in,
    matched,
    with_expected_error,
)
from denominator.languages.java import testing as java
from denominator.patterns import regex
from denominator.source.assertions import Assertion, Claim, Meaning
from denominator.source.module import Definition, Module
from denominator.source.syntax import Kind, Node, names
from denominator.source.words import vocabulary

_CLUES = (
    rf"{java.CLUES}|!!|\b(?:check|require|error)(?:NotNull)?\(|\bgetOrThrow\b|\bforAll\b|\bexpected\s*="
    r"|\bawait(?:Complete|Error)\(|\.(?:performScrollToNode|waitUntil\w*)\b|\bwasNot [Cc]alled\b"
)
# fun adds() = …
_EXPRESSION_BODY = regex(r"\bfun (?:`[^`]*`|\w+)\([^)]*\) *= *(?:runBlocking|assert|shouldThrow)")
_GIVING_BACK = vocabulary("assertThrows assertFails assertFailsWith assertIs assertInstanceOf shouldThrow")
_RUNNER_BASES = vocabulary(
    "TestCase FunSpec StringSpec DescribeSpec BehaviorSpec ShouldSpec FreeSpec WordSpec ExpectSpec FeatureSpec"
)


class _KotlinReader(java.JvmReader):
    def special(self, node: Node, links: Sequence[Link]) -> Assertion | None:
        """Kotest: `x shouldBe y`."""
        name, arguments, subject = links[-1]
        is_matcher = len(links) > 1 and name.startswith("should") and arguments is not None
        return matched(node, subject, links[-1:]) if is_matcher else None

    def arranged(self, sense: Meaning, arguments: Sequence[Node], module: Module) -> tuple[Meaning, Sequence[Node]]:
        if sense.arity == 1 and len(arguments) not in (0, 2) and arguments[0].kind == Kind.LAMBDA:
            return Meaning(Claim.OTHER), arguments
        return super().arranged(sense, arguments, module)


def _why_invisible(test: Definition, module: Module) -> str:
    """`fun adds() = runBlocking { … }` returns what its last line gives, and AssertJ's matchers give themselves."""
    is_inferred = _EXPRESSION_BODY.search(code_in(module.lines[test.line - 1]))
    if is_inferred and java.is_for_jupiter(test, module) and "<Unit>" not in module.source_of(test):
        last = (test.body.children or [test.body])[-1]
        last = last.children[0] if last.kind == Kind.RETURN else last
        chain = names(last) if last.kind == Kind.CALL else ("",)
        is_fluent = chain[0].startswith("assertThat") and "org.assertj" in module.text and len(chain) > 1
        if chain[-1] in _GIVING_BACK or (is_fluent and chain[-1] not in ("isNull", "isEmpty", "isNullOrEmpty")):
            return java.RETURNS_A_VALUE
    return java.why_invisible(test, module)


TESTING = java.TESTING._replace(
    why_never_run=_why_invisible,
    declaration="fun ",
    may_lend_methods=lambda base: base not in _RUNNER_BASES,
    assertions=_KotlinReader(),
    may_fail=Clues(_CLUES, java.HARNESSES),
    is_comparison=among("equals contentEquals"),
    stubbing=vocabulary("returns"),
    as_meant=with_expected_error,
)
