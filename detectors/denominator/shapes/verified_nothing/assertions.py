"""Tests that assert nothing."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import (
    IMPORTS,
    ROUTINES,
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
    reaches_an_assertion,
    regex,
    routines_in_doubt,
    vocabulary,
    words,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._helpers import Helpers
from denominator.shapes.verified_nothing._scripts import is_run_by_its_file
from denominator.shapes.verified_nothing._titles import promises_an_outcome, says_nothing_is_raised

NO_ASSERTION = detector.rule(
    "no-assertion",
    summary="A test has no assertion.",
    why="It passes whatever the code returns, and still counts as a passing test.",
    remedy="Assert on the result. If the test only checks that nothing is raised, say so in its name or docstring.",
    languages=TEST_LANGUAGES,
)

ADMISSION = "admission"
"""The one kind of flaw that gives way to a missing assertion."""

_JUDGING_DECORATORS = regex(r"xfail|expected_?Failure.*|skip|benchmark|.*_compar\w+|timeout")
_ACCEPTANCE = regex(
    r"\b(?:can(?: \w+)? be \w+|accept(?:s|ed)|allow(?:s|ed)?|permitted|assignable|valid|succeeds?|no ?op|ignore[sd]?"
    r"|regression|(?:used to|previously|would) (?:raise|fail|error|crash|throw)\w*|pyright|mypy)\b"
)
_EXPECTING = r"(?:[rR]aises|[aA]ssertThrows|shouldThrow|assertFails|throws:)"
_LOGGING = regex(r"print(?:ln)?|console\.\w+|t\.Logf?|System\.out\.\w+|Console\.WriteLine|log(?:ger)?\.\w+")
_BY_HAND = regex(r"(?:^|/)(?:examples?|demos?|scripts?|manual)/test_[^/]*$")
_FEW_CALLS = 5  # with those in its decorators
_RACING = regex(r"\b(?:concurrent(?:ly| access| use)|thread safe\w*|races?)\b")
_REPEATING = regex(r"\b(?:idempoten\w+|twice|double|multiple times)\b")
# The outcome that such a name promises is that the call comes back.
_UNEVENTFUL = regex(
    r"\b(?:(?:is|are) (?:valid|accepted|allowed|ignored)|does nothing|skips (?:when|if)"
    r"|runs? successfully|(?:accepts|allows|tolerates|ignores|swallows) \w+)\b"
)
_ENDING = regex(r"\b(?:clos(?:e|ed|ing)|shut ?down|stop|dispose|destroy|disconnect|init\w*)\b")
_CONSTRUCTIBLE = regex(r"\bcan be (?:created|constructed|instantiated|initiali[sz]ed|declared|assigned)\b")
_SURVIVING = regex(r"(?i)\b(?:graceful\w*|safe(?:ly)?|no[- ]?op|nil \w+|should (?:just )?(?:pass|succeed))\b")
_REACHING = regex(
    r"(?i)(?:^|[._])(?:ping|dial|urlopen|health_?check|(?:create|open|get)?_?connect(?:ion)?|\w+\.open)(?:_?async)?$"
)
_CONNECTION_CHORES = regex(
    r"(?i)client|connect|socket|redis|pool|engine|ur[il]|env|config|setting|timeout|close|dispose|\b(?:end|quit|run)$"
)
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
            test.line in flaw.owners and flaw.kind != ADMISSION for flaw in flaws_in(run.source, path)
        ):
            continue
        is_new = run.source.is_new(path, test.line) and not _had_none_before(test, helpers, run, path)
        if (not is_new and _shows_that_something_is_accepted(test)) or _is_deliberate(test, helpers, run, path):
            continue
        is_started = is_run_by_its_file(test.name, run.source.text(path))
        # A script that is run by hand leaves the verdict to its reader, or keeps a tally of its own.
        if _BY_HAND.search(path) or (is_started and "test" not in path.rpartition("/")[0].lower()):
            continue
        doubt = "; it may be a script to run by hand" if is_started else _doubt(test, helpers)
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
    """A fixture or a method that only shares a name with what asserts does not show that the run lost a check."""
    before = run.source.facts_before(ROUTINES, path)
    old = next((each for each in before if each.qualified == test.qualified and each.is_test), None)
    if old is None or old.asserts or _needs_no_assertion(old):
        return False
    called = tuple(call.removeprefix("self.") for call in old.calls)
    old = old._replace(mentions=called, parameters=())
    was_helped = reaches_an_assertion(old, lambda name: (each for each in before if each.name == name))
    return not (was_helped or helpers.assert_for(old))


def _has_counterpart(test: Routine, run: Run, path: str) -> bool:
    """A test of what is accepted, beside one in which the same call has to raise."""
    said = words(test.name)
    if len(test.calls) > _FEW_CALLS or not (_ACCEPTANCE.search(" ".join(said)) or "returns" in said):
        return False
    text = run.source.text(path)
    return any(
        re.search(rf"{_EXPECTING}.*\n?.*\b{name}\(|\b{name}\(.*toThrow", text)
        for name in (re.escape(call.rpartition(".")[2]) for call in test.calls)
        if name
    )


def _is_deliberate(test: Routine, helpers: Helpers, run: Run, path: str) -> bool:
    """Whether getting to its end is all that the test sets out to show, or unseen code may assert for it."""
    calls = [call for call in test.calls if not _LOGGING.fullmatch(call)]
    if not calls:
        return False
    title = " ".join(words(test.name))
    if _RACING.search(title) or (_REPEATING.search(title) and _ENDING.search(title)):
        return True
    if helpers.declaration and _CONSTRUCTIBLE.search(title):
        return True
    if any(_may_assert_unseen(call, test, helpers) for call in calls) or _has_counterpart(test, run, path):
        return True
    if promises_an_outcome(test.name):
        return False
    # A test that prints its results leaves them to a reader.
    if len(calls) == len(test.calls) and (_checker(test, helpers) or _UNEVENTFUL.search(title)):
        return True
    acts = any("." in call or not call[:1].isupper() for call in calls) or "t" in test.parameters
    # A comment does not excuse a test that has a result in hand.
    return acts and (_says_it_survives(title) or (_says_it_survives(test.remarks) and not test.drops_result))


def _says_it_survives(text: str) -> bool:
    return says_nothing_is_raised(text) or bool(_SURVIVING.search(text))


def _may_assert_unseen(call: str, test: Routine, helpers: Helpers) -> bool:
    """A method of a library's base class, a fixture that is called, or a mock's `verify(…).sent()`."""
    *receiver, name = call.split(".")
    is_inherited = receiver in (["self"], ["super"]) and name not in _RUNNER_METHODS
    is_inherited |= not receiver and name[:1].islower() and helpers.may_inherit(test)
    is_injected = not receiver and name in test.parameters and name != "done"
    return not helpers.defines(name) and (is_inherited or is_injected or receiver[:1] == ["verify"])


def _checker(test: Routine, helpers: Helpers) -> str:
    """A function from outside the test code whose name says that it raises on what is wrong."""
    called = (call.rpartition(".")[2] for call in test.calls if call != "require")
    return next((name for name in called if _is_checking(name) and not helpers.defines(name)), "")


def _is_checking(name: str) -> bool:
    said = words(name)
    return not _CHECKING_VERBS.isdisjoint((*said[:1], *said[-1:]))


def _doubt(test: Routine, helpers: Helpers) -> str:
    """Why the test may be able to fail after all."""
    if test.calls and all(_LOGGING.fullmatch(call) for call in test.calls):
        return ""
    if _says_it_survives(test.remarks):
        return "; only a comment says that it checks that nothing is raised"
    acts = [call for call in test.calls if not _LOGGING.fullmatch(call)]
    is_probe = all(_REACHING.search(call) or _CONNECTION_CHORES.search(call.rpartition(".")[2]) for call in acts)
    if is_probe and any(map(_REACHING.search, acts)):
        return "; it may only check that a service answers"
    return f", unless {name} makes one" if (name := _checker(test, helpers)) else ""
