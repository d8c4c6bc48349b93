"""Tests whose assertions cannot fail."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import LANGUAGES, Check, FlawKind, Run, flaw_checks
from denominator.shapes.verified_nothing import detector

NEVER_ASSERTED = detector.rule(
    "never-asserted",
    summary="A test works out a comparison, or begins a matcher, and never asserts it.",
    why="The line reads like a check, but its result is thrown away.",
    remedy="Put the comparison in an assertion, or finish the chain by calling a matcher.",
    languages=LANGUAGES,
)
ALWAYS_TRUE = detector.rule(
    "always-true",
    summary="An assertion holds whatever the code does.",
    why="A literal, a tuple, `x or True` and a size of at least zero are true for broken code too.",
    remedy="Compare the result with the value that it should have.",
    languages=LANGUAGES,
)
SELF_COMPARISON = detector.rule(
    "self-comparison",
    summary="An assertion compares a value with itself.",
    why="The expected side comes from the result, so the two always agree.",
    remedy="Write the expected value down. If the test is about equality itself, say so in its name.",
    languages=LANGUAGES,
)
SWALLOWED = detector.rule(
    "swallowed-assertion",
    summary="A test catches the failure of its own assertion.",
    why="The assertion fails, the handler discards the error, and the test passes.",
    remedy="Move the assertion out of the guarded block, or catch only the error that you expect.",
    languages=("Python", "TypeScript", "JavaScript", "Kotlin", "Java", "Rust"),
)
UNREACHABLE = detector.rule(
    "unreachable-assertion",
    summary="An assertion can never run.",
    why="It stands after a `return` or after the line that raises, under `if False`, or in a function nothing calls.",
    remedy="Move the assertion to where the test reaches it.",
    languages=LANGUAGES,
)
MISSPELT = detector.rule(
    "misspelt-mock-assertion",
    summary="A mock's assertion is misspelt, or is not called.",
    why="A mock answers to any name with another mock, which is true and checks nothing.",
    remedy="Call the mock's own method as a statement, such as `spy.assert_called_once_with(…)`.",
    languages=("Python",),
)
OWN_MOCK = detector.rule(
    "reads-own-mock",
    summary="A test only asserts that a mock returns what the test told it to.",
    why="None of the project's code runs between setting the value and reading it.",
    remedy="Give the mock to the real code, and assert on what that code does.",
    languages=("Python", "TypeScript", "JavaScript", "Kotlin", "Java", "Go"),
)

_RULES = {
    FlawKind.NEVER_ASSERTED: NEVER_ASSERTED,
    FlawKind.ALWAYS_TRUE: ALWAYS_TRUE,
    FlawKind.SELF_COMPARISON: SELF_COMPARISON,
    FlawKind.SWALLOWED: SWALLOWED,
    FlawKind.UNREACHABLE: UNREACHABLE,
    FlawKind.MISSPELT: MISSPELT,
    FlawKind.OWN_MOCK: OWN_MOCK,
}


@detector.on_run(*_RULES.values(), reads_tests=True)
def judge_flaws(run: Run) -> Iterator[Check]:
    return flaw_checks(run.source, _RULES)
