"""Tests that check only their own mocks."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import (
    Check,
    Claim,
    Definition,
    Flaw,
    FlawFinder,
    FlawKind,
    Kind,
    Module,
    Run,
    Walk,
    last_name,
    walk_tests,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._mocks import may_stub, read_backs
from denominator.shapes.verified_nothing.lost_assertions import find_lost
from denominator.shapes.verified_nothing.vacuous import sound_claims, suspected

OWN_MOCK = detector.rule(
    "reads-own-mock",
    summary="A test only asserts that a mock returns what the test told it to.",
    why="None of the project's code runs between setting the value and reading it.",
    remedy="Give the mock to the real code, and assert on what that code does.",
    languages=("Python", "TypeScript", "JavaScript", "Kotlin", "Java", "C#", "Go"),
)

_FACTORIES = ("Mock", "MagicMock", "AsyncMock", "fn", "spyOn")
_LIBRARIES = ("mock", "jest", "vi", "expect", "self", "console")


def _find(module: Module) -> Iterator[Flaw]:
    walk = walk_tests(module)
    for test in walk.tests if walk.tests and (may_stub(module.text, module) or _may_make_mocks(module.text)) else ():
        echoes = {each: name for each, name in read_backs(walk, test).items() if not suspected(each, walk)}
        if echoes and sound_claims(walk, test) <= {Claim.CALLED}:
            for each, name in echoes.items():
                detail = f"only asserts that {name} returns what the test told it to"
                yield Flaw(FlawKind.OWN_MOCK, (each.assertion or each.node).line, detail).of(test)
        elif (
            not echoes and _uses_only_mocks(walk, test) and sound_claims(walk, test) and not _has_other_flaw(walk, test)
        ):
            yield Flaw(FlawKind.OWN_MOCK, test.line, "uses nothing but the mocks that it made").of(test)


FLAWS = FlawFinder(_find)


@detector.on_run(OWN_MOCK, reads_tests=True, reads=[FLAWS])
def judge_own_mocks(run: Run) -> Iterator[Check]:
    return FLAWS.checks(run.source, {FlawKind.OWN_MOCK: OWN_MOCK})


def _has_other_flaw(walk: Walk, test: Definition) -> bool:
    is_vacuous = any(suspected(each, walk) for each in walk.statements_of(test))
    return is_vacuous or any(test.line in flaw.owners for flaw in find_lost(walk.module))


def _may_make_mocks(text: str) -> bool:
    return "Mock(" in text or "fn(" in text or "fn<" in text or "spyOn(console" in text


def _uses_only_mocks(walk: Walk, test: Definition) -> bool:
    """Whether a test names nothing but the mocks that it made and its assertions."""
    if not _may_make_mocks(walk.module.source_of(test)):
        return False
    values = next((values for _, values in list(walk.with_values(test))), {})
    mocks = {name for name, value in values.items() if value.kind == Kind.CALL and last_name(value) in _FACTORIES}
    own = mocks | {name for name, value in values.items() if value.kind in (Kind.NUMBER, Kind.STRING)}
    return bool(mocks) and all(
        node.text in own or node.text in _FACTORIES or node.text in _LIBRARIES
        if node.kind == Kind.NAME
        else node.kind != Kind.MEMBER or node.children[0].text != "self" or node.text.startswith("assert")
        for node in test.body.walk()
    )
