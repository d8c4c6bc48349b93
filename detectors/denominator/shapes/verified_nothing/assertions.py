"""Tests that assert nothing."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import (
    IMPORTS,
    TEST_LANGUAGES,
    Analysis,
    Check,
    Location,
    Modifier,
    Module,
    Routine,
    Run,
    asserts,
    flaws_in,
    regex,
    routines_in_doubt,
    vocabulary,
    words,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._helpers import Helpers
from denominator.shapes.verified_nothing.vacuous import says_nothing_is_raised

NO_ASSERTION = detector.rule(
    "no-assertion",
    summary="A test has no assertion.",
    why="It passes whatever the code returns, and still counts as a passing test.",
    remedy="Assert on the result. If the test only checks that nothing is raised, say so in its name or docstring.",
    languages=TEST_LANGUAGES,
)

_JUDGING_DECORATORS = regex(r"xfail|expected_?Failure.*|skip|benchmark|.*_compar\w+|timeout")
_ACCEPTANCE = regex(
    r"\b(?:can(?: \w+)? be \w+|accept(?:s|ed)|allow(?:s|ed)?|permitted|assignable|valid|succeeds?|no ?op|ignore[sd]?"
    r"|regression|(?:used to|previously|would) (?:raise|fail|error|crash|throw)\w*|pyright|mypy)\b"
)
_EXPECTING = r"(?:[rR]aises|[aA]ssertThrows|shouldThrow|assertFails|throws:)"
_LOGGING = regex(r"print(?:ln)?|console\.\w+|t\.Logf?|System\.out\.\w+|Console\.WriteLine|log(?:ger)?\.\w+")
_FEW_CALLS = 5  # with those in its decorators
_RACING = regex(r"\b(?:concurrently|thread safe\w*|race condition|data race)\b")
_REPEATING = regex(r"\b(?:idempoten\w+|twice|double|multiple times)\b")
_ENDING = regex(r"\b(?:clos(?:e|ed|ing)|shut ?down|stop|dispose|destroy|disconnect)\b")
_CONSTRUCTIBLE = regex(r"\bcan be (?:created|constructed|instantiated|initiali[sz]ed|declared|assigned)\b")
_CHECKING_VERBS = vocabulary("check verify validate ensure compare require")
_RUNNER_METHODS = vocabulary("subTest addCleanup skipTest enterContext id setUp tearDown settings")


def _find(module: Module) -> list[Routine]:
    return routines_in_doubt(module, _needs_no_assertion)


class AssertingDecorator(NamedTuple):
    name: str


def _find_decorators(module: Module) -> Iterator[AssertingDecorator]:
    """The top-level functions that assert, and that could be given a test."""
    for each in module.definitions:
        if each.owner is None and Modifier.TEST not in each.modifiers and asserts(module, each.body):
            yield AssertingDecorator(each.name)


SUSPECTS = Analysis(Routine, _find)
_DECORATORS = Analysis(AssertingDecorator, _find_decorators, eager=False)


@detector.on_run(NO_ASSERTION, reads_tests=True, reads=[SUSPECTS])
def judge_assertions(run: Run) -> Iterator[Check]:
    helpers_of = functools.lru_cache(1)(lambda path: Helpers(run, path, run.source.facts(SUSPECTS, path)))
    for path, test in run.source.each(SUSPECTS):
        if not test.is_test or not run.source.is_judged(path, test.line) or _needs_no_assertion(test):
            continue
        if not run.source.is_new(path, test.line) and _shows_that_something_is_accepted(test):
            continue
        if (helpers := helpers_of(path)).assert_for(test):
            continue
        if _is_judged_by_decorator(test, run, path) or any(
            test.line in flaw.owners for flaw in flaws_in(run.source, path)
        ):
            continue
        doubt = _doubt(test, helpers)
        is_new = run.source.is_new(path, test.line) and not _had_none_before(test, helpers, run, path)
        if not is_new and _shows_that_something_is_accepted(test):
            continue
        doubt = doubt or _counterpart(test, run, path)
        is_certain = is_new and not doubt
        yield (NO_ASSERTION.failed if is_certain else NO_ASSERTION.warned)(
            f"{test.qualified} has no assertion{doubt}", locations=[Location(path, test.line, test.end_line)]
        )


def _is_judged_by_decorator(test: Routine, run: Run, path: str) -> bool:
    """Whether a decorator of the test or its class asserts, wherever the project defines it."""
    imports = [each for each in run.source.facts(IMPORTS, path) if each.alias in test.decorators]
    wanted = {*test.decorators, *(each.name for each in imports)}
    homes = [home for each in imports for home in run.source.imported_files(path, each.module)[:1]]
    if any(each.qualified.partition(".")[0] in wanted for each in run.source.facts(SUSPECTS, path)):
        homes.append(path)
    known = (each for home in homes for each in run.source.facts(_DECORATORS, home))
    return any(each.name in wanted for each in known)


def _needs_no_assertion(test: Routine) -> bool:
    return (
        test.always_skips
        or says_nothing_is_raised(test.name)
        or says_nothing_is_raised(test.doc)
        or any(map(_JUDGING_DECORATORS.fullmatch, test.decorators))
    )


def _shows_that_something_is_accepted(test: Routine) -> bool:
    """Too weak an excuse for a new test, and enough to leave an old one in peace."""
    said = " ".join(words(f"{test.name} {test.doc} {test.remarks}"))
    return says_nothing_is_raised(said) or bool(_ACCEPTANCE.search(said))


def _had_none_before(test: Routine, helpers: Helpers, run: Run, path: str) -> bool:
    return any(
        old.qualified == test.qualified and old.is_test and not (_needs_no_assertion(old) or helpers.assert_for(old))
        for old in run.source.facts_before(SUSPECTS, path)
    )


def _counterpart(test: Routine, run: Run, path: str) -> str:
    """A test of what is accepted, beside one in which the same call has to raise."""
    said = words(test.name)
    if len(test.calls) > _FEW_CALLS or not (_ACCEPTANCE.search(" ".join(said)) or "returns" in said):
        return ""
    text = run.source.text(path)
    for name in (call.rpartition(".")[2] for call in test.calls):
        if name and re.search(rf"{_EXPECTING}.*\n?.*\b{re.escape(name)}\(|\b{re.escape(name)}\(.*toThrow", text):
            return f"; it only shows that {name} does not raise"
    return ""


def _doubt(test: Routine, helpers: Helpers) -> str:
    """Why the test may be able to fail after all."""
    if test.calls and all(_LOGGING.fullmatch(call) for call in test.calls):
        return ""
    if says_nothing_is_raised(test.remarks):
        return "; only a comment says that it checks that nothing is raised"
    title = " ".join(words(test.name))
    if test.calls and _RACING.search(title):
        return "; it only shows that running concurrently does not crash"
    if test.calls and _REPEATING.search(title) and _ENDING.search(title):
        return "; it only shows that closing twice does not crash"
    if test.calls and helpers.declaration and _CONSTRUCTIBLE.search(title):
        return "; it only shows that the code compiles and runs"
    has_foreign_base = helpers.may_inherit(test)
    for call in test.calls:
        *receiver, name = call.split(".")
        is_inherited = receiver in (["self"], ["super"]) and name not in _RUNNER_METHODS
        is_inherited |= not receiver and name[:1].islower() and has_foreign_base
        is_injected = not receiver and name in test.parameters and name != "done"
        if not helpers.defines(name) and (is_inherited or is_injected or _CHECKING_VERBS & set(words(name)[:1])):
            return f", unless {name} makes one"
    return ""
