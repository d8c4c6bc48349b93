"""What a language's `testing.py` declares, and the parts that it is built from."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from denominator.patterns import regex
from denominator.source.assertions import (
    OPENERS,
    Assertion,
    Claim,
    Meaning,
    is_assertion_name,
    meaning,
    normal,
)
from denominator.source.module import Definition, Module
from denominator.source.skips import Skip
from denominator.source.syntax import LONGEST_CHAIN, Kind, Node, last_name
from denominator.source.words import vocabulary, words

Link = tuple[str, Sequence[Node] | None, Node]
"""One step of a chain: its name, its arguments if it is called, and the node that it is applied to."""


class Testing(NamedTuple):
    """How tests are written in one language. No field has a default: None says that the language has no such thing.

    Which definitions are tests, and which are skipped or focused by a mark, is in the modifiers that `parse.py` sets.
    """

    # Finding tests.
    only_in_test_files: bool  # the runner finds tests by name, so elsewhere that name means nothing
    is_uncollected: Callable[[Definition, Module], bool] | None  # it looks like a test, and the runner passes it over
    why_never_run: Callable[[Definition, Module], str] | None  # the same for one that still counts as a test, in words
    listing: Listing | None  # a file of tests is built only if another file names it
    redefinition_hides: bool  # a second definition of a name silently replaces the first
    split: Callable[[str, bytes], Parts] | None  # parts a file's inline tests from its code
    examples: Callable[[bytes, str], Iterable[bytes]] | None  # tests that cannot be parted, if this command runs them
    # Helpers.
    declaration: str | None  # a pattern for what opens a function, where a package's files need no imports
    may_lend_methods: Callable[[str], bool] | None  # a suite's base whose helpers are called with no receiver
    # Skipping and leaving.
    skips: frozenset[str] | None  # calls that skip, besides `skip`; None if a running test cannot skip itself
    skip_of_file: Callable[[Module], Skip] | None
    skip_of_test: Callable[[Definition, Module], Skip] | None  # by what is no mark or call, such as `#if false`
    error_variable: str | None  # the usual name of a returned error
    failed_call: Callable[[Node, Mapping[str, Node]], FailedCall | None] | None  # given a branch and the variables
    # Assertions.
    assertions: AssertionReader
    may_fail: Callable[[str, Module], bool]  # a function's text holds a check that states no claim, such as an unwrap
    is_checking_call: Callable[[Node, Module], bool] | None  # the same, for a call
    is_comparison: Callable[[Node], bool]  # a call that only returns a verdict: `equals`
    catches_failures: Callable[[Node], bool] | None  # a handler of this type catches a failed assertion
    plan: re.Pattern[str] | None  # a test's text has the runner count its assertions
    as_meant: (
        Callable[[Assertion, bool, Module], Assertion] | None
    )  # adds what the tree lacks; told if it is a statement
    unwraps: frozenset[str] | None  # assertions that return their optional's value
    # Shortcuts, which spare most tests of a large project from being lowered.
    is_ordinary: Callable[[Definition], bool] | None  # no branch, `try` or `return`, and each assertion can fail
    ends_in_assertion: Callable[[str], bool] | None
    # Mocks.
    stubbing: frozenset[str]  # methods that set what a mock returns, besides Mockito's
    mocks_accept_any_name: bool
    # The language itself.
    has_callbacks: bool  # a lambda can hold statements, and so assertions
    follows_unpacking: bool  # in `a, b = f()`, each name is taken for the call's result
    result_is_verdict: bool  # a test with a declared return type fails by its result
    declarations_convert: bool  # a declared type may change a variable's value
    must_use_variables: bool  # an unused variable does not compile


class Listing(NamedTuple):
    """`files` are the endings of those that list others.

    `omission` is given a file, the project's paths and a reader of text. It says what leaves the file out, if anything.
    """

    files: tuple[str, ...]
    omission: Callable[[str, Collection[str], Callable[[str], str]], str]


class Parts(NamedTuple):
    """A file's code and inline tests. `nested` tests are in `code` too, as they cannot be moved."""

    code: str
    tests: str = ""
    nested: str = ""


class FailedCall(NamedTuple):
    """A branch that is taken because a call failed. `is_own` says that the call is surely to the code under test."""

    name: str
    is_own: bool


def among(listed: str) -> Callable[[Node], bool]:
    """Tests whether a call has one of these names."""
    known = vocabulary(listed)
    return lambda call: last_name(call) in known


class Clues:
    """A `may_fail` made of patterns. Those of `harnesses` count only in a file that holds their key."""

    def __init__(self, pattern: str | None, harnesses: Mapping[str, str]) -> None:
        always = [regex(pattern)] if pattern else []
        patterns = {library: regex(clue) for library, clue in harnesses.items()}
        self._used = lru_cache(1)(lambda text: always + [clue for key, clue in patterns.items() if key in text])

    def __call__(self, text: str, module: Module) -> bool:
        clues = self._used(module.text)
        code = code_in(text) if clues else ""
        return any(clue.search(code) for clue in clues)


def code_in(text: str) -> str:
    """The text without comments, and with its strings emptied."""
    return _NOT_CODE.sub(lambda found: "" if found[0].startswith("/") else '""', text)


class AssertionReader:
    """Reads the spellings that many languages share: `assertEquals(a, b)`, `assert.equal(a, b)`, `expect(a).toBe(b)`.

    A language overrides the steps in which its libraries differ.
    """

    kinds: tuple[str, ...] = (Kind.CALL,)
    """The kinds of node that `read` is given."""

    def read(self, node: Node, module: Module) -> Assertion | None:
        links = self.links(node, module)
        if (start := self.opening(links)) is not None:
            return None if self.lacks_matcher(links, start) else self.fluent(node, links, start)
        if found := self.special(node, links):
            return found
        name, arguments, _ = links[-1]
        if arguments is None:
            return None
        if is_assertion_name(name):
            return self.direct(node, name, arguments, module)
        if found := self.library(node, links, module) if len(links) > 1 else None:
            return found
        if found := self.otherwise(node, links, module):
            return found
        return Assertion(node, node.line, Claim.OTHER, arguments, "fail") if self.fails(node, module) else None

    def is_unfinished(self, node: Node, module: Module) -> bool:
        """Whether this statement opens an assertion and applies no matcher: `expect(x)`, `expect(x).toBe`."""
        links = self.links(node, module)
        start = self.opening(links)
        return start is not None and self.lacks_matcher(links, start)

    def is_pending(self, found: Assertion, module: Module) -> bool:
        """Whether an assertion gives its verdict later, and only to what awaits it."""
        return False

    def starts_a_thread(self, statement: Node) -> bool:
        """Whether this is the language's own statement for running something beside the test."""
        return False

    def fails(self, statement: Node, module: Module) -> bool:
        """Whether this statement fails the test outright."""
        node = statement.children[0] if statement.kind == Kind.RETURN else statement
        return node.kind == Kind.CALL and self.is_failure(node, module)

    def is_failure(self, call: Node, module: Module) -> bool:
        return last_name(call) in ("fail", "panic", "unreachable")

    def links(self, node: Node, module: Module) -> list[Link]:
        """`a.b(x).c` gives a, b(x), c."""
        found: list[Link] = []
        arguments: Sequence[Node] | None = None
        for _ in range(LONGEST_CHAIN):
            if node.kind == Kind.CALL:
                arguments = [*node.children[1:], *(arguments or ())]
            elif node.kind == Kind.MEMBER:
                found.append((node.text, arguments, node.children[0]))
                arguments = None
            elif node.kind != Kind.AWAIT:
                break
            node = node.children[0]
        return [(node.text if node.kind == Kind.NAME else "", arguments, node), *reversed(found)]

    def opening(self, links: Sequence[Link]) -> int | None:
        """Where `expect(x)` or `assertThat(x)` stands in a chain."""
        for place, (name, arguments, _) in enumerate(links):
            if name in ("soft", "poll") and place and links[place - 1][0] == "expect":
                return place
            if arguments and name in OPENERS and (place == 0 or name.startswith("assert")):
                return None if name == "expect" and len(links) == 1 else place
        return None

    def lacks_matcher(self, links: Sequence[Link], start: int) -> bool:
        name, arguments, _ = links[-1]
        if start < len(links) - 1:
            return False
        if name == "expect":
            return len(arguments or ()) <= 2
        return arguments is not None and len(arguments) == 1 and arguments[0].kind != Kind.LAMBDA

    def fluent(self, node: Node, links: Sequence[Link], start: int) -> Assertion:
        if links[start][0] == "assertWithMessage" and start + 2 < len(links):
            start += 1
        arguments = links[start][1] or ()
        if start + 1 < len(links) and arguments:
            return matched(node, arguments[0], links[start + 1 :])
        if len(arguments) > 1 and arguments[-1].kind == Kind.CALL:
            # Hamcrest: assertThat(x, is(y)).
            return matched(node, arguments[-2], [("is", arguments[-1:], node)])
        return Assertion(node, node.line, Claim.OTHER, arguments, links[start][0])

    def special(self, node: Node, links: Sequence[Link]) -> Assertion | None:
        """The language's own spellings that go before the shared ones."""
        return None

    def direct(self, node: Node, name: str, arguments: Sequence[Node], module: Module) -> Assertion:
        """One call that holds both the claim and its operands."""
        sense = meaning(name)
        if sense.claim == Claim.CALLED and (callee := node.children[0]).kind == Kind.MEMBER:
            arguments = [callee.children[0], *arguments]
        elif sense.arity == 1 and arguments and arguments[0].kind in TEXTS and _text_is_no_operand(name, arguments):
            sense = Meaning(Claim.OTHER)
        else:
            sense, arguments = self.arranged(sense, arguments, module)
        return normal(node, name, sense, arguments)

    def arranged(self, sense: Meaning, arguments: Sequence[Node], module: Module) -> tuple[Meaning, Sequence[Node]]:
        """A direct assertion's arguments, with the operands first."""
        return sense, arguments

    def library(self, node: Node, links: Sequence[Link], module: Module) -> Assertion | None:
        name, arguments, _ = links[-1]
        return normal(node, name, meaning(name), arguments or ()) if self.is_library(links, module) else None

    def is_library(self, links: Sequence[Link], module: Module) -> bool:
        """Whether the last link is a function of an assertion library: `assert.equal`."""
        return links[-2][0] in ("assert", "Assert", "Require") and links[-1][0] != "New"

    def otherwise(self, node: Node, links: Sequence[Link], module: Module) -> Assertion | None:
        """The language's own calls that go after the shared ones."""
        return None


def renamed(links: list[Link], aliases: Mapping[str, tuple[str, ...]]) -> list[Link]:
    """The chain with its first name in its usual spelling."""
    name, arguments, root = links[0]
    usual = aliases.get(name)
    # Mockito has a `then` too, which goes on with `should`.
    if usual is None or (len(links) > 1 and links[1][0].startswith("should")):
        return links
    return [*[(owner, None, root) for owner in usual[:-1]], (usual[-1], arguments, root), *links[1:]]


def matched(node: Node, subject: Node, links: Sequence[Link]) -> Assertion:
    """The assertion that a chain of matchers makes about a subject."""
    negated = any(link[0] == "not" for link in links[:-1])
    name, arguments = links[-1][0], links[-1][1] or ()
    while name in _WRAPPERS and len(arguments) == 1 and arguments[0].kind == Kind.CALL:
        negated = negated != meaning(name).negated
        name, arguments = last_name(arguments[0]), arguments[0].children[1:]
    sense = Meaning(Claim.EQUAL, 2, "", True) if name == "not" else meaning(name)
    if name in ("a", "an"):
        sense = Meaning(Claim.TYPE, 2)
    elif any(link[0] == "rejects" for link in links):
        sense = Meaning(Claim.RAISES)
    elif (
        (sense.arity == 1 and arguments)
        or (sense.arity == 2 and not arguments)
        or any(link[1] is not None and link[0] not in NOT_MATCHERS for link in links[:-1])
        or any(link[0] in ("length", "lengthOf", "size") for link in links[:-1])
    ):
        # The matcher is about something derived from the subject, or is one of several.
        every = [each for link in links for each in link[1] or ()]
        return Assertion(node, node.line, Claim.OTHER, [subject, *every], name, negated)
    return normal(node, name, sense, [subject, *arguments], negated)


def with_expected_error(found: Assertion, is_statement: bool, module: Module) -> Assertion:
    """The tree has no type arguments, and some libraries name the expected error in one."""
    if found.claim != Claim.RAISES:
        return found
    error = re.search(rf"{re.escape(found.name)}<(\w+)>", module.lines[found.line - 1])
    return found._replace(operands=[Node(Kind.NAME, error[1], 0, 0), *found.operands]) if error else found


def _text_is_no_operand(name: str, arguments: Sequence[Node]) -> bool:
    """It is a helper's address in `assertExists("out.csv")`, and the message in Kotlin's `assertTrue("why") { … }`."""
    said = words(name)
    return not _LOOKUPS.isdisjoint(said) or (said[-1] in ("true", "false") and arguments[-1].kind == Kind.LAMBDA)


TEXTS = (Kind.STRING, Kind.TEMPLATE)
NOT_MATCHERS = vocabulary("as describedAs withFailMessage overridingErrorMessage usingRecursiveComparison that equals")
# A function with a bound and no body is there for the compiler to check the bound.
ONLY_A_BOUND = r" \w+<[^{}>]*:[^{}]*\{\s*\}"
_WRAPPERS = vocabulary("to toNot notTo toEventually To ToNot NotTo Should ShouldNot should shouldNot is not Is")
_LOOKUPS = vocabulary("exist exists defined ok")
# A comment that speaks to the type checker is kept.
_NOT_CODE = regex(r"""//(?! ?@ts-expect-error).*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|(?<![\w&<])'(?:[^'\\\n]|\\.)*'""")
