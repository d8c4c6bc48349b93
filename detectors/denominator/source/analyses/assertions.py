"""The functions of test code: whether each asserts, and what it calls if it does not."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from denominator.languages import BY_NAME
from denominator.patterns import regex
from denominator.source.analysis import Analysis
from denominator.source.assertions import assertion_of
from denominator.source.module import Definition, Modifier, Module
from denominator.source.skips import Skipped, skip_of
from denominator.source.syntax import Kind, Node, last_name, names
from denominator.source.words import vocabulary, words


class Routine(NamedTuple):
    """A test, fixture or helper. The fields after `asserts` are filled in only when it does not assert by itself.

    `mentions` are the names that it uses, `calls` the dotted names that it calls, `remarks` the comments in a test.
    """

    name: str
    qualified: str
    line: int
    end_line: int
    is_test: bool
    is_fixture: bool
    asserts: bool
    mentions: tuple[str, ...] = ()
    calls: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()
    decorators: tuple[str, ...] = ()
    bases: tuple[str, ...] = ()
    always_skips: bool = False
    doc: str = ""
    remarks: str = ""


_ASSERTING_WORDS = vocabulary("assert asserts expect should raises warns snapshot benchmark regression fnmatch")
_ASSERTING_NAMES = regex(
    r"_*assert.*|x?fail(?:If|Unless)?(?:[A-Z]\w*)?|deprecated_call|raise_for_status|re_match_lines"
)
_COMMENT_MARK = regex(r"#|//|/\*")
_STATEMENTS = frozenset({Kind.BLOCK, Kind.WITH, Kind.LOOP, Kind.IF, Kind.TRY, Kind.CATCH, Kind.SWITCH, Kind.CASE})


@lru_cache(maxsize=1)
def _find(module: Module) -> list[Routine]:
    """Kept for a module's other analyses, which start from these."""
    return list(_routines(module))


def _routines(module: Module) -> Iterator[Routine]:
    for function in module.definitions if module.is_test or BY_NAME[module.language].has_inline_tests else ():
        # What is defined inside a function counts as part of that function.
        if function.is_type or function.is_local:
            continue
        if not module.is_test and function.modifiers.isdisjoint((Modifier.TEST, Modifier.TEST_ONLY)):
            continue
        is_test, is_fixture = Modifier.TEST in function.modifiers, Modifier.FIXTURE in function.modifiers
        routine = Routine(
            function.name, function.qualified, function.line, function.end_line, is_test, is_fixture, asserts=True
        )
        shortcut = module.testing.ends_in_assertion
        is_plain = (shortcut and shortcut(module.source_of(function))) or _a_statement_asserts(function.body, module)
        yield routine if is_plain else _examined(module, function, routine)


ROUTINES = Analysis(Routine, _find)
"""The tests, fixtures and helpers of test code, and whether each asserts."""


@lru_cache(maxsize=4096)
def _names_an_assertion(name: str) -> bool:
    return bool(_ASSERTING_NAMES.fullmatch(name)) or not _ASSERTING_WORDS.isdisjoint(words(name))


def _is_named_so(node: Node) -> bool:
    return node.kind == Kind.CALL and _names_an_assertion(last_name(node))


def _a_statement_asserts(body: Node, module: Module) -> bool:
    """The quick answer for most tests: it enters no expression, and starts at the end, where assertions are."""
    pending = [body]
    while pending:
        node = pending.pop()
        if node.kind in _STATEMENTS:
            pending.extend(node.children)
        elif node.kind == Kind.THROW or _is_named_so(node) or assertion_of(node, module):
            return True
    return False


def _examined(module: Module, function: Definition, routine: Routine) -> Routine:
    testing = module.testing
    if testing.may_fail(module.source_of(function), module):
        return routine
    mentions, calls = set(), set()
    for node in (inner for root in (function.body, *function.decorators) for inner in root.walk()):
        if node.kind == Kind.ASSERT or (
            testing.has_callbacks and (node.kind == Kind.THROW or assertion_of(node, module))
        ):
            return routine
        if node.kind in (Kind.NAME, Kind.MEMBER):
            mentions.add(node.text)
        elif node.kind == Kind.CALL:
            chain = names(node)
            if _names_an_assertion(chain[-1]) or _names_an_assertion(chain[0]):
                return routine
            if testing.is_checking_call and testing.is_checking_call(node, module):
                return routine
            calls.add(".".join(("self", *chain[1:]) if chain[0] == function.receiver != "" else chain))
    # Passed on, as in `run(self.assertEqual)`, raised from a nested function, or used as a decorator.
    if any(name.lower().startswith(("assert", "benchmark")) for name in mentions):
        return routine
    routine = routine._replace(
        asserts=False,
        mentions=tuple(sorted(mentions - _set_ups(function) if routine.is_test else mentions)),
        parameters=tuple(parameter.name for parameter in function.parameters),
    )
    if not routine.is_test:
        return routine
    span = range(function.first_line, function.end_line + 1)
    # Finding comments takes another pass over the whole file.
    comments = module.comments if _COMMENT_MARK.search(module.source_of(function)) else ()
    decorators = [*function.decorators, *(function.owner.decorators if function.owner else ())]
    return routine._replace(
        calls=tuple(sorted(calls)),
        decorators=tuple(text for decorator in decorators for text in _name_and_strings(decorator)),
        bases=tuple(last_name(base) for base in (function.owner.bases if function.owner else ())),
        always_skips=function.is_under(Modifier.SKIPPED)
        or skip_of(function, module).when == Skipped.ALWAYS
        or any(last_name(each) in ("skip", *(testing.skips or ())) for each in function.body.children),
        doc=function.doc,
        remarks=" ".join(comment.text for comment in comments if comment.line in span),
    )


def _set_ups(test: Definition) -> set[str]:
    """The helpers that get the test's handle and nothing to check. `may_fail` has passed them over."""
    handles = [each.name for each in test.parameters if last_name(each.type) == "T"]
    calls = (each for each in test.body.walk() if each.kind == Kind.CALL) if handles else ()
    return {last_name(call) for call in calls if [each.text for each in call.children[1:]] == handles}


def _name_and_strings(decorator: Node) -> list[str]:
    """`@mark.usefixtures("db")` gives `usefixtures` and `usefixtures:db`."""
    name = last_name(decorator)
    arguments = decorator.children[1:] if decorator.kind == Kind.CALL else ()
    return [name, *(f"{name}:{argument.text}" for argument in arguments if argument.kind == Kind.STRING)]
