"""Java's tests: JUnit, TestNG, AssertJ, Truth, Hamcrest and Mockito."""

from __future__ import annotations

import re
from collections.abc import Sequence

from denominator.languages._testing import (
    NOT_MATCHERS,
    TEXTS,
    AssertionReader,
    Clues,
    Link,
    Testing,
    among,
    renamed,
)
from denominator.patterns import regex
from denominator.source.assertions import Assertion, Claim, Meaning
from denominator.source.module import Definition, Modifier, Module
from denominator.source.syntax import Kind, Node, last_name, names_in
from denominator.source.words import vocabulary, words

_VERIFIERS = regex(
    r"(?:co)?[vV]erify(?:All|Order|Sequence|Static|Blocking|No\w*Interactions|ZeroInteractions)?|confirmVerified"
)
_MOCKITO_VERIFY = regex(r"import static org\.mockito\.Mockito\.(?:verify|\*);")
_MESSAGES = vocabulary("message msg description reason label")
_PICTURES = vocabulary("screenshot screenshots snapshot snapshots golden")
# A failed assertion is an `Error`, and no `Exception`.
_FAILURES = vocabulary("Throwable Error AssertionError AssertionFailedError")
_OTHER_RUNNER = regex(r"import org\.(?:junit|testng\.annotations)\.Test\b")
RETURNS_A_VALUE = "JUnit passes over a method that returns a value"
CLUES = (
    r"\.is(?:Not)?EqualTo\(|\b(?:softly|BDDAssertions)\.then|\bawait\([^;]{0,300}\.until\w*\s*[({]|\bintended\("
    r"|\.verify(?:Complete|Error\w*|Timeout)\(|\b(?:\w+Verifier|Approvals|EasyMock)\.[^;]{0,500}\bverify\w*\("
    r"|\.test(?:Equals|Nulls|All\w+)\(|\.check\((?:matches|doesNotExist)\(|\.checkThat\(|\bnew \w*Verifications\w*\("
)
_STARTS_THE_APPLICATION = (
    r"(?:void|fun) `?[\w ]*(?:(?:[cC]ontext\w*|[aA]pp(?:lication)?) ?(?:[lL]oad|[sS]tart)|[lL]oads?\w*Context)"
)
HARNESSES = {
    "BDDAssertions": r"(?<![\w.])then[A-Z]\w*\s*[({]",
    "restassured": r"\.then\(\)\s*\.(?!extract\b)|\bThen\s*\{",
    "awaitility": r"\buntil(?:[A-Z]\w*)?\s*[({]",
    "openrewrite": r"\brewriteRun\(",
    "TestHelper": r"\.doTest\(",
    "ertx": r"\.(?:succeeding\w*|failing\w*|failNow|verify|checkpoint|asyncAssert\w+) ?[({]|::failNow\b",
    # Starting the application is the check.
    **dict.fromkeys(("org.springframework", "@SpringBootTest"), _STARTS_THE_APPLICATION),
    # The name is Spring's own, and a base class or the project's annotation may carry the mark.
    "contextLoads": r" contextLoads\(",
    **dict.fromkeys(("wiremock", "MockRestServiceServer", "InOrder", "koin.test"), r"\bverify\("),
}


class JvmReader(AssertionReader):
    def links(self, node: Node, module: Module) -> list[Link]:
        links = super().links(node, module)
        is_bdd = links[0][0] == "then" and "BDDAssertions" in module.text
        return renamed(links, {"then": ("assertThat",)}) if is_bdd else links

    def is_unfinished(self, node: Node, module: Module) -> bool:
        return _is_bare_verify(self.links(node, module), module) or super().is_unfinished(node, module)

    def lacks_matcher(self, links: Sequence[Link], start: int) -> bool:
        if start < len(links) - 1:
            return links[-1][1] is not None and all(link[0] in NOT_MATCHERS for link in links[start + 1 :])
        return super().lacks_matcher(links, start)

    def arranged(self, sense: Meaning, arguments: Sequence[Node], module: Module) -> tuple[Meaning, Sequence[Node]]:
        """JUnit 4 puts the message first, and JUnit 5 last."""
        has_message = len(arguments) == sense.arity + 1 > 1
        # With two operands, a third argument may be a tolerance.
        is_sure = has_message and (sense.arity == 1 or not _MESSAGES.isdisjoint(words(last_name(arguments[0]))))
        if is_sure and "org.junit.Assert" in module.text and "jupiter.api.Assertions" not in module.text:
            return sense, [*arguments[1:], arguments[0]]
        is_first = has_message and arguments[0].kind in TEXTS
        last = arguments[-1].kind if is_first else Kind.LAMBDA
        if last != Kind.LAMBDA and (last not in TEXTS or "org.junit.Assert" in module.text):
            return sense, [*arguments[1:], arguments[0]]
        return sense, arguments

    def otherwise(self, node: Node, links: Sequence[Link], module: Module) -> Assertion | None:
        if _verifies(links) and not _is_bare_verify(links, module):
            operands = [each for link in links for each in link[1] or ()]
            # Once is what it demands by default.
            once = (each for each in operands[1:2] if [it.text for it in each.children] == ["times", "1"])
            modes = [*once, *(never := [each for each in operands[1:2] if last_name(each) == "never"])]
            operands = [each for each in operands if each not in modes]
            return Assertion(node, node.line, Claim.CALLED, operands, "verify", bool(never))
        return None


def _verifies(links: Sequence[Link]) -> bool:
    first = 1 if links[0][0] in ("Mockito", "inOrder", "BDDMockito") and len(links) > 1 else 0
    return bool(_VERIFIERS.fullmatch(links[first][0])) or (links[first][0] == "then" and len(links) > first + 2)


def _is_bare_verify(links: Sequence[Link], module: Module) -> bool:
    """Mockito's `verify(mock)` checks nothing until a method is called on it."""
    name, arguments, _ = links[-1]
    if name != "verify" or not arguments or arguments[0].kind != Kind.NAME or arguments[-1].kind == Kind.LAMBDA:
        return False
    owners = [link[0] for link in links[:-1]]
    return owners == ["Mockito"] or (not owners and bool(_MOCKITO_VERIFY.search(module.text)))


def _captures_a_screenshot(call: Node, module: Module) -> bool:
    """Screenshot libraries compare with the recorded picture as they capture."""
    name = last_name(call)
    return name.startswith("capture") and ("Robo" in name or not _PICTURES.isdisjoint(words(module.path)))


def why_invisible(test: Definition, module: Module) -> str:
    """JUnit 5 passes over these in silence, where JUnit 4 stops with an error."""
    if not is_for_jupiter(test, module):
        return ""
    if Modifier.EXPORTED not in test.modifiers and re.search(r"\bprivate\b", _head_of(test, module)):
        return "JUnit passes over a private method"
    if Modifier.STATIC in test.modifiers:
        return "JUnit passes over a static method"
    if test.returns.kind not in (Kind.ABSENT, Kind.NULL) and test.returns.text != "Unit":
        return RETURNS_A_VALUE
    owner = test.owner
    if owner and owner.owner and not (owner.decorators or module.text.count(owner.name) > 1):
        head = _head_of(owner, module)
        is_inner = "inner " in head if module.language == "kotlin" else not re.search(r"\b(?:static|interface) ", head)
        return "JUnit passes over an inner class without `@Nested`" if is_inner else ""
    return ""


def is_for_jupiter(test: Definition, module: Module) -> bool:
    is_marked = any(last_name(each) in ("Test", "ParameterizedTest", "RepeatedTest") for each in test.decorators)
    return is_marked and "org.junit.jupiter" in module.text and not _OTHER_RUNNER.search(module.text)


def _head_of(definition: Definition, module: Module) -> str:
    return module.lines[definition.line - 1].partition(definition.name)[0]


TESTING = Testing(
    only_in_test_files=False,
    is_uncollected=None,
    why_never_run=why_invisible,
    listing=None,
    redefinition_hides=False,
    split=None,
    examples=None,
    declaration="(?:void|static|protected|public) ",
    may_lend_methods=lambda base: base != "TestCase",
    skips=frozenset(),
    skip_of_file=None,
    skip_of_test=None,
    error_variable=None,
    failed_call=None,
    assertions=JvmReader(),
    may_fail=Clues(rf"{CLUES}|\bexpected(?:Exceptions)?\s*=|\borElseThrow\b|\brequireNonNull\b|@Property\b", HARNESSES),
    is_checking_call=_captures_a_screenshot,
    is_comparison=among("equals deepEquals contentEquals equalsIgnoreCase"),
    catches_failures=lambda caught: not _FAILURES.isdisjoint(names_in(caught)),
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
