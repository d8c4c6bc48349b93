"""Recognises an assertion: a statement, a call, a chain of matchers, or an `if` that fails the test."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from denominator.patterns import regex
from denominator.source.assertions._aliases import aliases_in, is_assert_module
from denominator.source.assertions._claims import Assertion, Claim, Meaning, meaning, normal, of_condition
from denominator.source.module import Module
from denominator.source.syntax import LONGEST_CHAIN, Kind, Node, last_name, names
from denominator.source.words import vocabulary, words

# One step of a chain: its name, and its arguments if it is called.
_Link = tuple[str, Sequence[Node] | None, Node]


def assertions_in(body: Node, module: Module) -> Iterator[Assertion]:
    """In source order, with those in callbacks and nested functions. Helpers are not followed."""
    pending = [body]
    while pending:
        node = pending.pop()
        found = assertion_of(node, module)
        if found:
            yield found
        pending.extend(reversed(inner_nodes(found, module) if found else node.children))


def assertion_of(node: Node, module: Module) -> Assertion | None:
    """The assertion that this very node makes."""
    kind = node.kind
    if kind == Kind.CALL:
        if module.language == "python":
            name = last_name(node)
            return _direct(node, name, node.children[1:], module) if _is_direct(name) else _python_only(node, name)
        return _of_chain(node, module)
    if kind == Kind.ASSERT:
        return of_condition(node, "assert", node.children[0])
    if kind == Kind.IF:
        condition, then = node.children[:2]
        is_guard = then.kind == Kind.BLOCK and any(_fails(each, module) for each in then.children)
        return of_condition(node, "if", condition, negated=True) if is_guard else None
    if kind == Kind.MEMBER and module.language in _SCRIPTS:
        return _of_chain(node, module)
    if kind == Kind.COMPARE and module.language == "swift" and names(node.children[0]) == ("expect",):
        # Nimble: expect(x) == y.
        opening, *expected = node.children
        return of_condition(
            node, "expect", Node(kind, node.text, node.line, node.end_line, [*opening.children[-1:], *expected])
        )
    return None


def inner_nodes(found: Assertion, module: Module) -> Sequence[Node]:
    """The parts of an assertion that may hold further ones."""
    node = found.node
    if node.kind == Kind.IF:
        condition, then, *rest = node.children
        return [condition, *[each for each in then.children if not _fails(each, module)], *rest]
    return [*found.operands, *found.surplus]


def is_unfinished(node: Node, module: Module) -> bool:
    """Whether this statement opens an assertion and applies no matcher: `expect(x)`, `expect(x).toBe`."""
    if module.language in ("python", "rust") or node.kind not in (Kind.CALL, Kind.MEMBER):
        return False
    links = _links(node, module)
    start = _opening(links, module)
    return _is_bare_verify(links, module) or (start is not None and _lacks_matcher(links, start, module))


def _lacks_matcher(links: Sequence[_Link], start: int, module: Module) -> bool:
    # The compiler checks `expectTypeOf<T>(x)` as it stands.
    if module.language == "rust" or links[start][0] == "expectTypeOf":
        return False
    name, arguments, _ = links[-1]
    if start == len(links) - 1:
        if name == "expect":
            return len(arguments or ()) <= 2
        return arguments is not None and len(arguments) == 1 and arguments[0].kind != Kind.LAMBDA
    if arguments is None:
        return module.language in _SCRIPTS and bool(_NEEDS_A_CALL.fullmatch(name))
    return module.language in ("java", "kotlin") and all(link[0] in _NOT_MATCHERS for link in links[start + 1 :])


def names_an_assertion(name: str) -> bool:
    return _is_direct(name) or name in _OPENERS


_SCRIPTS = ("typescript", "javascript")
_DIRECT = regex(
    r"_*(?:debug_|prop_)?assert.*|XCT(?:Assert.*|Fail|Unwrap)|fail(?:If|Unless)\w*|fail"
    r"|should(?:Not)?(?:Throw|Fail)\w*"
)
_PYTEST = vocabulary("raises warns deprecated_call RaisesGroup")
_OPENERS = vocabulary("expect Expect expectThat expectTypeOf assertThat assertWithMessage assertThatCode should Ω")
_LIBRARIES = vocabulary("assert require Require Assert")
_VERIFIERS = regex(
    r"(?:co)?[vV]erify(?:All|Order|Sequence|Static|Blocking|No\w*Interactions|ZeroInteractions)?|confirmVerified"
)
_MOCKITO_VERIFY = regex(r"import static org\.mockito\.Mockito\.(?:verify|\*);")
_GO_FAILURES = vocabulary("Error Errorf Fatal Fatalf Fail FailNow")
_GO_HANDLES = vocabulary("t tb b f tt T c")
_GO_HANDLE_DECLARATION = regex(r"\b(\w++) +\*?testing\.(?:T|B|F|TB)\b")
_FAILURES = vocabulary("fail XCTFail panic unreachable")
_WRAPPERS = vocabulary("to toNot notTo toEventually To ToNot NotTo Should ShouldNot should shouldNot is not Is")
_NEEDS_A_CALL = regex(
    r"to[A-Z]\w+|to|not|be|have|deep|resolves|rejects|equals?|eql|eq|includes?|contains?|throws?|match|above|below"
)
_NOT_MATCHERS = vocabulary("as describedAs withFailMessage overridingErrorMessage usingRecursiveComparison that equals")
_CONTEXT_METHODS = regex(
    r"strict(?:Not)?Same|(?:has|notHas)(?:[A-Z]\w*)?|like|ifErr(?:or)?|resolves|resolveMatch|emits"
)
_PLACES = vocabulary("file line sourceLocation")
_TEXTS = (Kind.STRING, Kind.TEMPLATE)
_LOOKUPS = vocabulary("exist exists defined ok")


@lru_cache(maxsize=8192)
def _is_direct(name: str) -> bool:
    return bool(_DIRECT.fullmatch(name))


@lru_cache(maxsize=1)
def _declared_handles(text: str) -> frozenset[str]:
    return frozenset(_GO_HANDLE_DECLARATION.findall(text))


def _python_only(node: Node, name: str) -> Assertion | None:
    return normal(node, name, Meaning(Claim.RAISES), node.children[1:]) if name in _PYTEST else None


def _direct(node: Node, name: str, arguments: Sequence[Node], module: Module) -> Assertion:
    sense = meaning(name)
    if module.language == "swift":
        arguments = [each for each in arguments if each.text not in _PLACES or each.kind != Kind.KEYWORD]
    if sense.claim == Claim.CALLED and (callee := node.children[0]).kind == Kind.MEMBER:
        arguments = [callee.children[0], *arguments]
    elif sense.arity == 1 and arguments and arguments[0].kind in _TEXTS and _text_is_no_operand(name, arguments):
        sense = Meaning(Claim.OTHER)
    elif module.language in ("java", "kotlin") and len(arguments) == sense.arity + 1 > 1:
        # JUnit 4 puts the message first, and JUnit 5 last.
        is_first = arguments[0].kind in _TEXTS and arguments[-1].kind != Kind.LAMBDA
        if is_first and (arguments[-1].kind not in _TEXTS or "org.junit.Assert" in module.text):
            arguments = [*arguments[1:], arguments[0]]
    elif module.language == "kotlin" and sense.arity == 1 and arguments and arguments[0].kind == Kind.LAMBDA:
        sense = Meaning(Claim.OTHER)
    return normal(node, name, sense, arguments)


def _text_is_no_operand(name: str, arguments: Sequence[Node]) -> bool:
    """It is a helper's address in `assertExists("out.csv")`, and the message in Kotlin's `assertTrue("why") { … }`."""
    said = words(name)
    return not _LOOKUPS.isdisjoint(said) or (said[-1] in ("true", "false") and arguments[-1].kind == Kind.LAMBDA)


def _links(node: Node, module: Module) -> list[_Link]:
    """`a.b(x).c` gives a, b(x), c. Each comes with the node that it is applied to."""
    found: list[_Link] = []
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
    root = node.text if node.kind == Kind.NAME else ""
    if root == "require" and arguments and arguments[0].kind == Kind.STRING and is_assert_module(arguments[0].text):
        root, arguments = "assert", arguments[1:] or None
    usual = aliases_in(module).get(root)
    # Mockito has a `then` too, which goes on with `should`.
    if usual is None or (found and found[-1][0].startswith("should")):
        found.append((root, arguments, node))
    else:
        found += [(usual[-1], arguments, node), *[(owner, None, node) for owner in usual[:-1]]]
    return found[::-1]


def _opening(links: Sequence[_Link], module: Module) -> int | None:
    """Where `expect(x)` or `assertThat(x)` stands in a chain."""
    for place, (name, arguments, _) in enumerate(links):
        if name == "soft" and place == 1 and links[0][0] == "expect":
            return place
        if arguments and name in _OPENERS and (place == 0 or name.startswith("assert")):
            is_whole = name == "expect" and module.language not in _SCRIPTS and len(links) == 1
            return None if is_whole else place
    return None


def _of_chain(node: Node, module: Module) -> Assertion | None:
    links = _links(node, module)
    name, arguments, receiver = links[-1]
    start = _opening(links, module)
    if start is not None:
        return _fluent(node, links, start, module)
    if module.language in (*_SCRIPTS, "kotlin"):
        for place, (word, _, subject) in enumerate(links):
            if place and word.startswith("should") and _is_should(word, place == len(links) - 1, arguments, module):
                return _matched(node, subject, links[place:])
    if arguments is None:
        return None
    if module.language == "swift" and name in ("assert", "expect", "require") and len(links) == 1 and arguments:
        return _swift_condition(node, name, arguments)
    if _is_direct(name):
        return _direct(node, name, arguments, module)
    if len(links) > 1 and _is_library(links, module):
        if module.language == "go" and arguments and last_name(arguments[0]) in _GO_HANDLES:
            is_handle = len(arguments) > meaning(name).arity or arguments[0].text == "t"
            arguments = arguments[is_handle:]
        return normal(node, name, meaning(name), arguments)
    if name == "expect" and module.language in _SCRIPTS and len(links) > 1:
        return Assertion(node, node.line, Claim.EQUAL, [receiver, *arguments], "expect")
    if module.language in ("java", "kotlin") and _verifies(links) and not _is_bare_verify(links, module):
        return Assertion(node, node.line, Claim.CALLED, [each for link in links for each in link[1] or ()], "verify")
    return Assertion(node, node.line, Claim.OTHER, arguments, "fail") if _fails(node, module) else None


def _swift_condition(node: Node, name: str, arguments: Sequence[Node]) -> Assertion:
    first, *rest = arguments
    if first.kind == Kind.KEYWORD and first.text == "throws":
        return normal(node, name, Meaning(Claim.RAISES), arguments, last_name(first.children[0]) == "Never")
    # `expect(2, passes: .even)` is a project's helper, and its first argument is no condition.
    is_helper = first.kind == Kind.KEYWORD or any(
        each.kind == Kind.KEYWORD and each.text not in _PLACES for each in rest
    )
    return normal(node, name, Meaning(Claim.OTHER) if is_helper else Meaning(Claim.TRUTHY, 1), arguments)


def _is_should(word: str, is_last: bool, arguments: Sequence[Node] | None, module: Module) -> bool:
    if module.language == "kotlin":
        return arguments is not None and is_last
    return word == "should" and (not is_last or arguments is not None)


def _is_library(links: Sequence[_Link], module: Module) -> bool:
    """`assert.equal`, `require.NoError`, and the same on a testify suite or an AVA context."""
    owner, name = links[-2][0], links[-1][0]
    if owner in _LIBRARIES or (owner == "strict" and links[0][0] == "assert"):
        return name != "New" and not (owner == "require" and module.language != "go")
    if module.language == "go":
        return len(links) == 2 and owner in ("s", "suite", "is", "a", "r") and _is_suite_method(name, module)
    is_context = module.language in _SCRIPTS and len(links) == 2 and owner == "t"
    return is_context and (meaning(name).claim != Claim.OTHER or bool(_CONTEXT_METHODS.fullmatch(name)))


def _is_suite_method(name: str, module: Module) -> bool:
    is_known = name in ("Len", "Empty", "NotEmpty", "NoErr", "Zero") or meaning(name).arity or name == "NoError"
    return bool(is_known) and "testify" in module.text


def _verifies(links: Sequence[_Link]) -> bool:
    first = 1 if links[0][0] in ("Mockito", "inOrder", "BDDMockito") and len(links) > 1 else 0
    return bool(_VERIFIERS.fullmatch(links[first][0])) or (links[first][0] == "then" and len(links) > first + 2)


def _is_bare_verify(links: Sequence[_Link], module: Module) -> bool:
    """Mockito's `verify(mock)` checks nothing until a method is called on it."""
    name, arguments, _ = links[-1]
    if name != "verify" or not arguments or arguments[0].kind != Kind.NAME or arguments[-1].kind == Kind.LAMBDA:
        return False
    owners = [link[0] for link in links[:-1]]
    return owners == ["Mockito"] or (not owners and bool(_MOCKITO_VERIFY.search(module.text)))


def _fluent(node: Node, links: Sequence[_Link], start: int, module: Module) -> Assertion | None:
    if _lacks_matcher(links, start, module):
        return None
    if links[start][0] == "assertWithMessage" and start + 2 < len(links):
        start += 1
    arguments = links[start][1] or ()
    if start + 1 < len(links) and arguments:
        return _matched(node, arguments[0], links[start + 1 :])
    if len(arguments) > 1 and arguments[-1].kind == Kind.CALL and module.language not in _SCRIPTS:
        # Hamcrest: assertThat(x, is(y)).
        return _matched(node, arguments[-2], [("is", arguments[-1:], node)])
    return Assertion(node, node.line, Claim.OTHER, arguments, links[start][0])


def _matched(node: Node, subject: Node, links: Sequence[_Link]) -> Assertion:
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
        or any(link[1] is not None and link[0] not in _NOT_MATCHERS for link in links[:-1])
        or any(link[0] in ("length", "lengthOf", "size") for link in links[:-1])
    ):
        # The matcher is about something derived from the subject, or is one of several.
        every = [each for link in links for each in link[1] or ()]
        return Assertion(node, node.line, Claim.OTHER, [subject, *every], name, negated)
    return normal(node, name, sense, [subject, *arguments], negated)


def _fails(node: Node, module: Module) -> bool:
    """Whether this statement fails the test outright."""
    if node.kind == Kind.RETURN:
        node = node.children[0]
    if node.kind != Kind.CALL:
        return False
    name = last_name(node)
    if module.language == "go" and name in _GO_FAILURES:
        receiver = "".join(names(node)[-2:-1])
        # Errors have an `Error()` too, so only a declared handle's counts.
        is_likely = receiver in _GO_HANDLES and (name != "Error" or len(node.children) > 1)
        return is_likely or receiver in _declared_handles(module.text)
    return name in _FAILURES or (name == "record" and names(node)[0] == "Issue")
