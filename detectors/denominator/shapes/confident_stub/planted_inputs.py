"""Production code that recognises a bad input by the very name that a test made up for it."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import (
    Analysis,
    Check,
    Kind,
    Location,
    Module,
    Run,
    functions_of,
    last_name,
    lines_with,
    regex,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._fakes import WARN_IF_NEW, Fake, checks_of_fakes, fake, is_shipped, title_of
from denominator.shapes.confident_stub.special_cases import TEST_SPECIAL_CASE

_CUES = vocabulary("invalid nonexistent non-existent malformed bogus")
# "invalid-selector", "/nonexistent/file"; not a code such as "INVALID_TOKEN" or "invalid_grant"
_MADE_UP = regex(r"\S*(?:(?:invalid|malformed)[-./@]\w|non-?existent|bogus)\S*")
# These hold another system's word for a failure.
_VERDICTS = vocabulary("code error err type kind status state reason message result outcome tag rule")


def _find(module: Module) -> Iterator[Fake]:
    for function in functions_of(module, lines_with(module, _CUES, _EQUALITY) if is_shipped(module) else []):
        for node in function.nodes if not function.is_test_code else ():
            if node.kind != Kind.COMPARE or node.text not in ("==", "===", "!=", "!=="):
                continue
            subject, literal = node.children
            is_input = subject.kind in (Kind.NAME, Kind.MEMBER) and _VERDICTS.isdisjoint(words(last_name(subject)))
            if is_input and literal.kind == Kind.STRING and _MADE_UP.fullmatch(literal.text):
                message = f'{title_of(function)} looks for exactly "{literal.text}", which only a test passes'
                yield fake(literal, function, WARN_IF_NEW, message)._replace(imported=(literal.text,))


_EQUALITY = regex("[=!]=")
PLANTED_INPUTS = Analysis(Fake, _find, eager=False)


@detector.on_run(TEST_SPECIAL_CASE, reads_changed=[PLANTED_INPUTS])
def judge_planted_inputs(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, TEST_SPECIAL_CASE, PLANTED_INPUTS, borne_out=_only_in_tests)


def _only_in_tests(run: Run, path: str, found: Fake) -> list[Fake]:
    compared = {(path, each.line) for each in run.source.facts(PLANTED_INPUTS, path)}
    others = [each for each in run.source.references.named(found.imported[0]) if (each.path, each.line) not in compared]
    if not others or not all(each.in_test for each in others):
        return []
    return [found._replace(elsewhere=(Location(others[0].path, others[0].line),))]
