"""C#'s tests: xUnit, NUnit, MSTest and TUnit; FluentAssertions and Shouldly; Moq, NSubstitute and FakeItEasy."""

from __future__ import annotations

import re
from collections.abc import Sequence

from denominator.languages._testing import AssertionReader, Clues, Link, Testing, among, with_expected_error
from denominator.patterns import regex
from denominator.source.assertions import Assertion, Claim, Meaning, meaning, normal
from denominator.source.module import Definition, Modifier, Module
from denominator.source.skips import skip_by_directive
from denominator.source.syntax import Kind, Node, last_name, names
from denominator.source.words import vocabulary

_SKIPS = vocabulary("Skip Ignore Inconclusive")
# Members of `Assert` that claim nothing themselves.
_NO_CLAIM = _SKIPS | vocabulary("SkipWhen SkipUnless Multiple EnterMultipleScope Scope Warn Equals ReferenceEquals")
# ShouldBe, ShouldNotBeNull; `ShouldRetry` is a domain's own word, unless it stands as a statement.
_SHOULDLY = regex(r"Should(?:Not)?(?:Be|Equal|Contain|Throw|Have|Match|Start|End|All|Satisfy|Complete)(?:[A-Z]\w*)?")
_VERIFIES = regex(r"Verify(?:All|Get|Set|Add|Remove|NoOtherCalls)?|Must(?:Not)?HaveHappened\w*")
_RECEIVED = regex(r"(?:Received|DidNotReceive)(?:WithAnyArgs)?")
# What other libraries spell otherwise: AreEqual, BeEquivalentTo, ThrowsAsync, IsInstanceOfType, IsAssignableFrom
_USUAL = {"Are": "", "Async": "", "Equivalent": "Equal", "InstanceOfType": "InstanceOf", "AssignableFrom": "Type"}
_UNUSUAL = regex(r"^Are(?=[A-Z])|Async$|Equivalent|InstanceOfType|AssignableFrom")
_NUNIT = regex(r"\bNUnit\b|\[Test(?:Case)?[](,]")
_FAILURES = vocabulary("Exception XunitException AssertionException AssertFailedException ShouldAssertException")


class CSharpReader(AssertionReader):
    def read(self, node: Node, module: Module) -> Assertion | None:
        links = self.links(node, module)
        name, arguments, subject = links[-1]
        if arguments is None:
            return None
        for place, (each, given, owner) in enumerate(links[1:], 1):
            is_last, holder = place == len(links) - 1, links[place - 1][0]
            if each == "Should" and given is not None:
                return None if is_last else _fluent(node, owner, links[place + 1 :])
            if each == "That" and holder == "Assert" and given:
                return (
                    self._constrained(node, given, module) if is_last else _fluent(node, given[0], links[place + 1 :])
                )
            if _RECEIVED.fullmatch(each) and given is not None and not is_last:
                return Assertion(node, node.line, Claim.CALLED, [owner, *arguments], each, each.startswith("Did"))
        owner_name = links[-2][0] if len(links) > 1 else ""
        if owner_name.endswith("Assert") or owner_name == "Should":
            return None if name in _NO_CLAIM else _direct(node, name, arguments)
        if owner_name and _SHOULDLY.fullmatch(name):
            return _fluent(node, subject, links[-1:])
        if _VERIFIES.fullmatch(name) or (owner_name, name) == ("Received", "InOrder"):
            claim = Claim.SNAPSHOT if owner_name in ("", "Verifier") else Claim.CALLED
            return Assertion(node, node.line, claim, [subject, *arguments] if owner_name else arguments, name)
        return Assertion(node, node.line, Claim.OTHER, arguments, name) if name.startswith("Assert") else None

    def is_unfinished(self, node: Node, module: Module) -> bool:
        """`total.Should();` and `mailer.Received();` check nothing."""
        links = self.links(node, module)
        name, arguments, _ = links[-1]
        return len(links) > 1 and arguments is not None and (name == "Should" or bool(_RECEIVED.fullmatch(name)))

    def is_pending(self, found: Assertion, module: Module) -> bool:
        """NUnit's `ThrowsAsync` waits by itself."""
        return (
            last_name(found.node).endswith("Async") and found.claim == Claim.RAISES and not _NUNIT.search(module.text)
        )

    def is_failure(self, call: Node, module: Module) -> bool:
        return names(call)[-2:] == ("Assert", "Fail")

    def _constrained(self, node: Node, arguments: Sequence[Node], module: Module) -> Assertion:
        """NUnit's `Assert.That(total, Is.Not.EqualTo(3))`, or `Assert.That(condition)`."""
        if len(arguments) == 1 or arguments[1].kind in (Kind.STRING, Kind.TEMPLATE):
            return normal(node, "That", Meaning(Claim.TRUTHY, 1), arguments)
        links = self.links(arguments[1], module)
        if links[0][0] == "Throws":
            return Assertion(node, node.line, Claim.RAISES, arguments, "Throws", links[-1][0] == "Nothing")
        if links[0][0] not in ("Is", "Does") or len(links) == 1:
            return Assertion(node, node.line, Claim.OTHER, arguments, links[-1][0])
        return _fluent(node, arguments[0], links[1:])


def _meaning(name: str) -> Meaning:
    return meaning(_UNUSUAL.sub(lambda found: _USUAL[found[0]], name))


def _direct(node: Node, name: str, arguments: Sequence[Node]) -> Assertion:
    if name == "Pass":
        return normal(
            node, name, Meaning(Claim.TRUTHY, 1), [Node(Kind.BOOLEAN, "true", node.line, node.line, column=0)]
        )
    values = [each.children[0] if each.kind == Kind.KEYWORD else each for each in arguments]
    if name == "Equal" and len(values) == 3 and values[2].kind == Kind.NUMBER and values[2].text.isdecimal():
        # xUnit takes a whole number for decimal places, and a fraction for a tolerance.
        name = "AlmostEqual"
    return normal(node, "fail" if name == "Fail" else name, _meaning(name), values)


def _fluent(node: Node, subject: Node, links: Sequence[Link]) -> Assertion:
    """What follows `Should()` or `Is`. Several matchers in a row make no one claim."""
    matchers = [link for link in links if link[0] != "Not"] or links
    name, arguments, _ = matchers[0]
    sense, negated = _meaning(name), len(matchers) < len(links)
    given = [each for link in matchers for each in link[1] or ()]
    later = [link[0] for link in matchers[1:]]
    if name == "EqualTo" and set(later) == {"Or", name} and not negated:
        name, sense, given = "AnyOf", Meaning(Claim.OTHER), [Node(Kind.LIST, "list", node.line, node.end_line, given)]
    elif later not in ([], ["Within"]) and sense.claim != Claim.RAISES:
        sense, negated = Meaning(Claim.OTHER), False
    if sense.arity == 2 and not arguments and sense.claim != Claim.TYPE:
        sense = Meaning(Claim.OTHER)
    return normal(node, name, sense, [subject, *given], negated)


def _why_never_run(test: Definition, module: Module) -> str:
    if not any(last_name(each).endswith("TestMethod") for each in test.decorators):
        return ""
    if Modifier.STATIC in test.modifiers or Modifier.EXPORTED not in test.modifiers:
        return "MSTest passes over a method that is private or static"
    owner = test.owner
    if owner and not any(last_name(each).endswith("Class") for each in owner.decorators):
        is_lent = re.search(r"\b(?:abstract|partial) |Base\b|\bBase", module.lines[owner.line - 1])
        return "" if is_lent else "MSTest passes over a class without `[TestClass]`"
    return ""


TESTING = Testing(
    only_in_test_files=False,
    is_uncollected=None,
    why_never_run=_why_never_run,
    listing=None,
    redefinition_hides=False,
    split=None,
    examples=None,
    declaration="(?:void|static|protected|public|internal) ",
    may_lend_methods=lambda base: True,
    skips=_SKIPS,
    skip_of_file=None,
    skip_of_test=skip_by_directive,
    error_variable=None,
    failed_call=None,
    assertions=CSharpReader(),
    may_fail=Clues(
        r"\bExpected(?:Exception|Result)\b|\.Should[A-Z]\w*[(<]|\.EnsureSuccessStatusCode\(|\bExpect\(|\.Single\("
        r"|\.(?:MatchSnapshot|MarkupMatches|QuickCheckThrowOnFailure)\(|\bVerify\w*[(<]|\.GetRequired\w+[(<]"
        # A task that the set-up started holds the verdict.
        r"|\bTask \w+\(\)\s*=>\s*(?:await )?\w+;|\b(?:await|return) _\w+;",
        {"CodeAnalysis": r"\.RunAsync\("},
    ),
    is_checking_call=None,
    is_comparison=among("Equals SequenceEqual ReferenceEquals"),
    # A failed assertion is an `Exception` like any other.
    catches_failures=lambda caught: caught.kind == Kind.ABSENT or last_name(caught) in _FAILURES,
    plan=None,
    as_meant=with_expected_error,
    unwraps=None,
    is_ordinary=None,
    ends_in_assertion=None,
    stubbing=vocabulary("Returns ReturnsAsync"),
    mocks_accept_any_name=False,
    has_callbacks=True,
    follows_unpacking=True,
    result_is_verdict=True,
    declarations_convert=False,
    must_use_variables=False,
)
