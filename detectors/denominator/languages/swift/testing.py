"""Swift's tests: XCTest, Swift Testing and Nimble."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection, Mapping, Sequence

from denominator.languages._testing import (
    ONLY_A_BOUND,
    AssertionReader,
    Clues,
    FailedCall,
    Link,
    Listing,
    Testing,
    among,
)
from denominator.patterns import regex
from denominator.source.assertions import Assertion, Claim, Meaning, normal, of_condition
from denominator.source.module import Definition, Modifier, Module
from denominator.source.skips import skip_by_directive
from denominator.source.syntax import Kind, Node, last_name, names, unwrapped
from denominator.source.words import vocabulary

_PLACES = vocabulary("file line sourceLocation")
_CLUES = (
    r"\btry\b(?!\?)|\b(?:wait|waitForExpectations|fulfillment|measure|confirmation)\s*[({]"
    rf"|\b(?:precondition(?:Failure)?|fatalError)\(|\bfunc{ONLY_A_BOUND}|\blet _\w*: "
)


class _SwiftReader(AssertionReader):
    kinds = (Kind.CALL, Kind.COMPARE)

    def read(self, node: Node, module: Module) -> Assertion | None:
        if node.kind == Kind.CALL:
            return super().read(node, module)
        opening, *expected = node.children
        if names(opening) != ("expect",):
            return None
        # Nimble: expect(x) == y.
        condition = Node(node.kind, node.text, node.line, node.end_line, [*opening.children[-1:], *expected])
        return of_condition(node, "expect", condition)

    def is_failure(self, call: Node, module: Module) -> bool:
        name = last_name(call)
        return name == "XCTFail" or (name == "record" and names(call)[0] == "Issue") or super().is_failure(call, module)

    def special(self, node: Node, links: Sequence[Link]) -> Assertion | None:
        name, arguments, _ = links[-1]
        if name not in ("assert", "expect", "require") or len(links) > 1 or not arguments:
            return None
        first, *rest = arguments
        if first.kind == Kind.KEYWORD and first.text == "throws":
            return normal(node, name, Meaning(Claim.RAISES), arguments, last_name(first.children[0]) == "Never")
        # `expect(2, passes: .even)` is a project's helper, and its first argument is no condition.
        is_helper = first.kind == Kind.KEYWORD or any(
            each.kind == Kind.KEYWORD and each.text not in _PLACES for each in rest
        )
        return normal(node, name, Meaning(Claim.OTHER) if is_helper else Meaning(Claim.TRUTHY, 1), arguments)

    def direct(self, node: Node, name: str, arguments: Sequence[Node], module: Module) -> Assertion:
        arguments = [each for each in arguments if each.text not in _PLACES or each.kind != Kind.KEYWORD]
        return super().direct(node, name, arguments, module)


def _failed_call(statement: Node, values: Mapping[str, Node]) -> FailedCall | None:
    """`guard let x = f() else { … }`."""
    if statement.kind != Kind.IF or statement.children[0].text != "not":
        return None
    binding = statement.children[0].children[0]
    is_call = binding.kind == Kind.DECLARE and unwrapped(binding.children[-1]).kind == Kind.CALL
    return FailedCall(last_name(binding.children[-1]), True) if is_call else None


# fault as? Empty != nil
_CAST = regex(r"\bas\? (\w+)\)? != nil")


def _as_meant(found: Assertion, is_statement: bool, module: Module) -> Assertion:
    """A `#require` whose value is used unwraps it. `isEmpty` is a question, which other languages ask by a call."""
    if found.claim == Claim.NOT_NULL and (cast := _CAST.search(module.lines[found.line - 1])):
        return found._replace(
            claim=Claim.TYPE, operands=[*found.operands, Node(Kind.NAME, cast[1], found.line, found.line)]
        )
    if found.claim != Claim.TRUTHY or not found.operands:
        return found
    if found.name == "require" and not is_statement:
        return found._replace(claim=Claim.NOT_NULL)
    asked = found.operands[0]
    if asked.kind == Kind.MEMBER and asked.text in ("isEmpty", "isZero"):
        return found._replace(operands=[Node(Kind.CALL, "", asked.line, asked.end_line, [asked])])
    return found


def _why_never_run(test: Definition, module: Module) -> str:
    if not test.name.startswith("test") or test.modifiers & {Modifier.TEST, Modifier.EXPORTED, Modifier.PROPERTY}:
        return ""
    is_in_suite = test.owner is not None and any(last_name(each) == "XCTestCase" for each in test.owner.bases)
    is_unused = is_in_suite and not test.parameters and module.text.count(test.name) == 1
    return "XCTest passes over a private method" if is_unused else ""


def _omission(path: str, paths: Collection[str], read: Callable[[str], str]) -> str:
    """An Xcode project that lists a file's neighbours one by one, and not the file. A generated one may be stale."""
    folder, name = posixpath.split(path)
    beside = [posixpath.basename(each) for each in paths if posixpath.dirname(each) == folder and each != path]
    for project in (each for each in paths if each.endswith(".xcodeproj/project.pbxproj")):
        home = posixpath.dirname(posixpath.dirname(project))
        makers = (posixpath.join(home, each) for each in ("project.yml", "Project.swift", "Package.swift"))
        if not path.startswith(home) or any(each in paths for each in makers):
            continue
        text = read(project)
        # A file is declared once, and then listed in a target.
        is_unlisted = f" {name} in Sources */ =" in text and text.count(f" {name} in Sources") == 1
        is_unknown = f" {name} in Sources" not in text and any(f" {each} in Sources" in text for each in beside)
        if is_unknown or (is_unlisted and "PBXSourcesBuildPhase" in text):
            return f"{project} does not build it"
    return ""


TESTING = Testing(
    only_in_test_files=False,
    is_uncollected=None,
    why_never_run=_why_never_run,
    listing=Listing((".pbxproj",), _omission),
    redefinition_hides=False,
    split=None,
    examples=None,
    declaration="func ",
    may_lend_methods=lambda base: base not in ("XCTestCase", "TestCase"),
    skips=vocabulary("XCTSkip"),
    skip_of_file=None,
    skip_of_test=skip_by_directive,
    error_variable=None,
    failed_call=_failed_call,
    assertions=_SwiftReader(),
    may_fail=Clues(_CLUES, {"TestStore": r"\.(?:send|receive)\("}),
    is_checking_call=None,
    is_comparison=among("isEqual elementsEqual"),
    catches_failures=None,
    plan=None,
    as_meant=_as_meant,
    unwraps=vocabulary("require XCTUnwrap"),
    is_ordinary=None,
    ends_in_assertion=None,
    stubbing=frozenset(),
    mocks_accept_any_name=False,
    has_callbacks=True,
    follows_unpacking=True,
    result_is_verdict=True,
    declarations_convert=True,
    must_use_variables=False,
)
