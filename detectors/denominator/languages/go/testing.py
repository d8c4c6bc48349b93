"""Go's tests: the testing package, testify and Gomega."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from denominator.languages._testing import (
    AssertionReader,
    FailedCall,
    Link,
    Testing,
    code_in,
)
from denominator.patterns import regex
from denominator.source.assertions import Assertion, meaning, normal
from denominator.source.module import Module
from denominator.source.skips import Skip, Skipped
from denominator.source.syntax import Kind, Node, last_name, names
from denominator.source.words import vocabulary

_FAILURES = vocabulary("Error Errorf Fatal Fatalf Fail FailNow")
_HANDLES = vocabulary("t tb b f tt T c")
_HANDLE_DECLARATION = regex(r"\b(\w++) +\*?testing\.(?:T|B|F|TB)\b")
_NEVER_SET = vocabulary("ignore ignored never skip false disabled broken")
_BUILD_TAG = regex(r"^//(?:go:| \+)build (.*)", re.MULTILINE)
_CLUES = regex(r"\bpanic\(|[(,]\s*t\s*[,)]|:\s*t\s*[,}]|\.T\(\)[,)]|\blog\.(?:Fatal|Panic)|\bos\.Exit\(|\bvar _ [^=]")
# `requireBinary(t)`
_SET_UP = regex(r"\b(?:[rR]equire|[nN]ew|[sS]et[uU]p|[sS]kip)\w*\(t\)")


class _GoReader(AssertionReader):
    def is_failure(self, call: Node, module: Module) -> bool:
        name = last_name(call)
        if name not in _FAILURES:
            return super().is_failure(call, module)
        receiver = "".join(names(call)[-2:-1])
        # Errors have an `Error()` too, so only a declared handle's counts.
        is_likely = receiver in _HANDLES and (name != "Error" or len(call.children) > 1)
        return is_likely or receiver in _declared_handles(module.text)

    def starts_a_thread(self, statement: Node) -> bool:
        return (statement.kind, statement.text) == (Kind.OTHER, "go")

    def library(self, node: Node, links: Sequence[Link], module: Module) -> Assertion | None:
        """testify: `require.NoError(t, err)`, or the same on a suite."""
        owner, name, arguments = links[-2][0], links[-1][0], links[-1][1] or ()
        is_suite = len(links) == 2 and owner in ("s", "suite", "is", "a", "r") and _is_suite_method(name, module)
        if not (is_suite or (owner == "require" and name != "New") or self.is_library(links, module)):
            return None
        if arguments and last_name(arguments[0]) in _HANDLES:
            is_handle = len(arguments) > meaning(name).arity or arguments[0].text == "t"
            arguments = arguments[is_handle:]
        return normal(node, name, meaning(name), arguments)


@lru_cache(maxsize=1)
def _declared_handles(text: str) -> frozenset[str]:
    return frozenset(_HANDLE_DECLARATION.findall(text))


def _is_suite_method(name: str, module: Module) -> bool:
    is_known = name in ("Len", "Empty", "NotEmpty", "NoErr", "NoError", "Zero", "InDelta") or meaning(name).arity
    return bool(is_known) and "testify" in module.text


def _skip_by_build_tag(module: Module) -> Skip:
    if not (tag := _BUILD_TAG.search(module.text)):
        return Skip()
    terms = {each.strip() for each in tag[1].split("&&")} if "||" not in tag[1] and "(" not in tag[1] else set()
    never_holds = any(each in _NEVER_SET or f"!{each}" in terms for each in terms)
    when = Skipped.ALWAYS if never_holds else Skipped.SOMETIMES
    return Skip(when, module.text.count("\n", 0, tag.start()) + 1)


def _failed_call(statement: Node, values: Mapping[str, Node]) -> FailedCall | None:
    """`if err != nil` after a call within the package. Only an exported function is surely the one under test."""
    origin = values.get("err")
    if statement.kind != Kind.IF or origin is None or origin.kind != Kind.CALL or len(names(origin)) > 1:
        return None
    condition, name = statement.children[0], last_name(origin)
    is_checked = (condition.kind, condition.text) == (Kind.COMPARE, "!=") and condition.children[0].text == "err"
    return FailedCall(name, name[:1].isupper()) if is_checked else None


def _is_comparison(call: Node) -> bool:
    return last_name(call) in ("DeepEqual", "Equal") and names(call)[0] in ("reflect", "bytes", "slices", "cmp")


def _may_fail(text: str, module: Module) -> bool:
    """A helper that is given `t` and nothing else has no result to check, if it only sets up a test that logs."""
    code = code_in(text)
    return bool(_CLUES.search(_SET_UP.sub("", code) if ".Log" in code else code))


TESTING = Testing(
    only_in_test_files=False,
    is_uncollected=None,
    why_never_run=None,
    listing=None,
    redefinition_hides=False,
    split=None,
    examples=None,
    declaration=r"func (?:\([^)\n]*\) )?",
    may_lend_methods=lambda base: base != "TestCase",
    skips=vocabulary("Skip Skipf SkipNow"),
    skip_of_file=_skip_by_build_tag,
    skip_of_test=None,
    error_variable="err",
    failed_call=_failed_call,
    assertions=_GoReader(),
    may_fail=_may_fail,
    is_checking_call=None,
    is_comparison=_is_comparison,
    catches_failures=None,
    plan=None,
    as_meant=None,
    unwraps=None,
    is_ordinary=None,
    ends_in_assertion=None,
    stubbing=vocabulary("Return"),
    mocks_accept_any_name=False,
    has_callbacks=True,
    follows_unpacking=True,
    result_is_verdict=True,
    declarations_convert=False,
    must_use_variables=True,
)
