"""JavaScript's and TypeScript's tests: Jest, Vitest, Mocha and Chai, node:test, AVA, tap and Sinon."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from denominator.languages._testing import (
    AssertionReader,
    Clues,
    Link,
    Testing,
    among,
    matched,
    renamed,
)
from denominator.patterns import regex
from denominator.source.assertions import Assertion, Claim, meaning
from denominator.source.constants import constant_of, truth_of
from denominator.source.module import Definition, Module, once_per_module
from denominator.source.skips import Skip, Skipped
from denominator.source.syntax import Kind, Node, names
from denominator.source.words import vocabulary

_ASSERT_MODULES = regex(r"(?:node:)?assert(?:/strict)?|uvu/assert|power-assert|(?:tiny-)?invariant")
_TAKEN_APART = regex(r"\{([^{}]{1,500})\}\s*=\s*(?:(tspl)\(|assert\b(?:\.strict\b)?(?![.(]))")
_PART = regex(r"(\w+)(?:\s*:\s*(\w+))?")
# A context of tap, tape, AVA or node:test: a test's parameter, or what `tspl` makes of one.
_CONTEXT = regex(
    r"""\b(\w++) = tspl\(|\btest\((?:'[^'\n]*'|"[^"\n]*"|`[^`\n]*`), (?:async )?(?:function ?)?\(?(\w++)(?:\)| =>)"""
)
_NEEDS_A_CALL = regex(
    r"to[A-Z]\w+|to|not|be|have|deep|resolves|rejects|equals?|eql|eq|includes?|contains?|throws?|match|above|below"
)
_CONTEXT_METHODS = regex(
    r"strict(?:Not)?Same|(?:has|notHas)(?:[A-Z]\w*)?|like|ifErr(?:or)?|resolves|resolveMatch|emits"
)
_PLAN = regex(r"^\s*+(?:\w++\.plan|expect\.(?:assertions|hasAssertions))\(|= tspl\(", re.MULTILINE)
_PROMISED = vocabulary("resolves rejects doesNotReject throwsAsync notThrowsAsync poll eventually rejectedWith")
# Playwright's matchers on a page or a locator: toBeVisible, toHaveText
_RETRYING = regex(
    r"toBe(?:Attached|Checked|Disabled|Editable|Empty|Enabled|Focused|Hidden|InViewport|Visible|OK)|toContainText|toPass"
    r"|toHave(?:Attribute|Class|Count|CSS|Id|JSProperty|Role|Screenshot|Text|Title|URL|Values?|Accessible\w+)"
)
_SWITCHES = ("skip", "todo", "fails")
_VITEST = regex(rb"import\.meta\.vitest.*", re.S)
_CLUES = (
    r"@ts-expect-error|\bsatisfies\b|\b(?:Expect|Assert\w*|Equals?)<|\b(?:get|find)(?:All)?By[A-Z]|\bwaitFor|\bthrow\b"
    r"|\bcy\.(?:get|contains)\(|[(,:]\s*(?:done|reject)\s*[,)}](?!\s*(?:=>|\{))|\b(?:done|reject)(?:\.fail)?\(\s*[^\s)]"
    r"|\bI\.(?:see|dontSee)\w*\(|\)\.must\.|\battest[(<]|\b(?:const|let) _\w*: "
)
_HARNESSES = {
    "nock": r"\w\.done\(\)",
    "RuleTester": r"\.run\(",
    "child_process": r"\bexec(?:File)?Sync\(",
    **dict.fromkeys(("sinon", "testdouble", "mockito"), r"\bverify\("),
}


def _is_about_a_reply(arguments: Sequence[Node]) -> bool:
    """Whether `expect` is given a status, a header, a body or a callback, where a runner's takes a result."""
    is_written_out = arguments[0].kind in (Kind.NUMBER, Kind.STRING, Kind.MAP, Kind.LAMBDA)
    return is_written_out or any(each.kind not in (Kind.STRING, Kind.TEMPLATE) for each in arguments[1:])


class _ScriptReader(AssertionReader):
    # Chai's matchers may be properties: `expect(x).to.be.true`.
    kinds = (Kind.CALL, Kind.MEMBER)

    def links(self, node: Node, module: Module) -> list[Link]:
        links = super().links(node, module)
        name, given, root = links[0]
        if name == "require" and given and given[0].kind == Kind.STRING and _ASSERT_MODULES.fullmatch(given[0].text):
            links[0] = "assert", given[1:] or None, root
        return renamed(links, _aliases(module))

    def opening(self, links: Sequence[Link]) -> int | None:
        if len(links) > 1 and (links[0][0], links[1][0]) == ("test", "expect") and links[1][1]:
            # A request named `test` takes its checks as arguments: `test.expect(413, done)`.
            is_of_request = all(name in ("expect", "end", "then") for name, _, _ in links[2:])
            return None if is_of_request and _is_about_a_reply(links[1][1]) else 1
        return 0 if links[0][0] == "expect" and links[0][1] else super().opening(links)

    def is_pending(self, found: Assertion, module: Module) -> bool:
        chain = names(found.node)
        if not _PROMISED.isdisjoint(chain[1:]):
            return chain[0] != "expectTypeOf"
        # Other libraries have matchers of these names, which answer at once.
        return "playwright" in module.text and "jest-dom" not in module.text and bool(_RETRYING.fullmatch(chain[-1]))

    def lacks_matcher(self, links: Sequence[Link], start: int) -> bool:
        # The compiler checks `expectTypeOf<T>(x)` as it stands.
        if links[start][0] == "expectTypeOf":
            return False
        if start < len(links) - 1 and links[-1][1] is None:
            return bool(_NEEDS_A_CALL.fullmatch(links[-1][0]))
        return super().lacks_matcher(links, start)

    def fluent(self, node: Node, links: Sequence[Link], start: int) -> Assertion:
        if start == len(links) - 1:
            return Assertion(node, node.line, Claim.OTHER, links[start][1] or (), links[start][0])
        return super().fluent(node, links, start)

    def special(self, node: Node, links: Sequence[Link]) -> Assertion | None:
        for place, (name, arguments, subject) in enumerate(links):
            if place and name == "should" and (place < len(links) - 1 or arguments is not None):
                return matched(node, subject, links[place:])
        return None

    def is_library(self, links: Sequence[Link], module: Module) -> bool:
        owner, name = links[-2][0], links[-1][0]
        if len(links) == 2 and owner == "t":
            return meaning(name).claim != Claim.OTHER or bool(_CONTEXT_METHODS.fullmatch(name))
        return (owner == "strict" and links[0][0] == "assert") or super().is_library(links, module)

    def otherwise(self, node: Node, links: Sequence[Link], module: Module) -> Assertion | None:
        """SuperTest: `request(app).get("/").expect(200)`."""
        name, arguments, receiver = links[-1]
        if name == "expect" and len(links) > 1:
            return Assertion(node, node.line, Claim.EQUAL, [receiver, *(arguments or ())], "expect")
        return None


@once_per_module
def _aliases(module: Module) -> Mapping[str, tuple[str, ...]]:
    """After `import { equal as same } from "assert"`, `same` stands for assert, equal."""
    return {alias: usual for alias, usual in _spellings(module) if (alias,) != usual}


def _spellings(module: Module) -> Iterator[tuple[str, tuple[str, ...]]]:
    for groups in _CONTEXT.findall(module.text) if "test(" in module.text or "tspl(" in module.text else ():
        if (name := "".join(groups)) not in ("done", "assert"):
            yield name, ("t",)
    for parts, plan in _TAKEN_APART.findall(module.text) if "= assert" in module.text or "tspl(" in module.text else ():
        yield from ((alias or name, ("t" if plan else "assert", name)) for name, alias in _PART.findall(parts))
    for each in module.imports:
        if each.name in ("expect", "assert"):
            yield each.alias, (each.name,)
        elif each.alias and not each.name[:1].isupper() and _ASSERT_MODULES.fullmatch(each.module):
            yield each.alias, ("assert",) if each.name in ("", "default", "strict") else ("assert", each.name)


def _skip_by_option(test: Definition, module: Module) -> Skip:
    """`test("adds", { skip: LATER }, …)`."""
    if not any(f"{key}:" in " ".join(module.lines[test.first_line - 1 : test.body.line]) for key in _SWITCHES):
        return Skip()
    calls = (test.owner.body if test.owner else module.body).children
    options = (
        each for call in calls if call.line == test.first_line for each in call.children if each.kind == Kind.MAP
    )
    for pair in (pair for each in options for pair in each.children if pair.kind == Kind.PAIR):
        key, value = pair.children[0].text, constant_of(pair.children[1], module)
        truth = bool(value.text) if value.kind == Kind.STRING else truth_of(value, module)
        if key in _SWITCHES and truth is not False:
            return Skip(Skipped.ALWAYS if truth else Skipped.SOMETIMES, pair.line)
    return Skip()


TESTING = Testing(
    only_in_test_files=False,
    is_uncollected=None,
    why_never_run=None,
    listing=None,
    redefinition_hides=False,
    split=None,
    examples=lambda data, _: _VITEST.findall(data),
    declaration=None,
    may_lend_methods=lambda base: base != "TestCase",
    skips=frozenset(),
    skip_of_file=None,
    skip_of_test=_skip_by_option,
    error_variable=None,
    failed_call=None,
    assertions=_ScriptReader(),
    may_fail=Clues(_CLUES, _HARNESSES),
    is_checking_call=None,
    is_comparison=among("calledWith calledOnceWith calledWithExactly calledOnceWithExactly"),
    catches_failures=lambda _: True,
    plan=_PLAN,
    as_meant=None,
    unwraps=None,
    is_ordinary=None,
    ends_in_assertion=None,
    stubbing=vocabulary("mockReturnValue mockReturnValueOnce mockResolvedValue mockResolvedValueOnce resolves"),
    mocks_accept_any_name=False,
    has_callbacks=True,
    follows_unpacking=True,
    result_is_verdict=True,
    declarations_convert=False,
    must_use_variables=False,
)
