"""Production code that recognises a name that a test made up for a bad input, or the examples in a suite's data."""

from __future__ import annotations

import contextlib
import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import (
    Analysis,
    Check,
    Function,
    Kind,
    Location,
    Modifier,
    Module,
    Node,
    Run,
    Unavailable,
    functions_of,
    is_production_path,
    is_source,
    is_test_path,
    language_for,
    last_name,
    lines_with,
    names_in,
    regex,
    vocabulary,
    walk_tests,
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
# `max(4, 9)`, `1.is(Integer)`, `6 * 7`: one of endless expressions, and no keyword such as `now()`.
_EXPRESSION = regex(r"\(\w+\)\.|\.\w+\([^)]|\([^)]*,|\d [-+*/<>=]+ \d")
_COMPARES_ONE = regex(r"""(?:==|case|^\s*) ?["'][^"\n]*(?:\([^)]|\d [-+*/<>=])""")
_FEWEST = 3
_MOST_FILES = 500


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


class KnownInput(NamedTuple):
    """At `line`, a function gives a fixed answer for exactly this `text`."""

    function: str
    line: int
    text: str


def _known_inputs(module: Module) -> Iterator[KnownInput]:
    lines = lines_with(module, ["==", "case", "=>"], _COMPARES_ONE)
    for function in functions_of(module, lines) if lines and _is_library_code(module) else ():
        if function.definition and not function.definition.is_under(Modifier.TEST_ONLY):
            for literal in _answered(function):
                if literal.kind == Kind.STRING and _EXPRESSION.search(literal.text):
                    yield KnownInput(function.qualified, literal.line, literal.text)


def _is_library_code(module: Module) -> bool:
    """Where tests are inline, a file is not made test code by its name alone."""
    language, folder = language_for(module.path), module.path.rpartition("/")[0]
    is_only_named_so = language and language.has_inline_tests and is_production_path(f"{folder}/")
    return is_production_path(module.path) or bool(is_only_named_so and not walk_tests(module).tests)


def _answered(function: Function) -> Iterator[Node]:
    """What its parameters are compared with, in the branches that then use none of its variables."""
    given, own = set(function.parameters), {*function.parameters, *function.assignments}
    for node in function.nodes:
        if node.kind == Kind.IF and own.isdisjoint(names_in(node.children[1])):
            pairs = (each.children for each in node.children[0].walk() if each.text in ("==", "==="))
            yield from (pair[-1] for pair in pairs if pair and pair[0].text in given)
        elif node.kind == Kind.SWITCH and node.children[0].text in given:
            yield from (each.children[0] for each in node.children[1:] if own.isdisjoint(names_in(each.children[-1])))


KNOWN_INPUTS = Analysis(KnownInput, _known_inputs, eager=False)


@detector.on_run(TEST_SPECIAL_CASE, reads_changed=[KNOWN_INPUTS])
def judge_known_inputs(run: Run) -> Iterator[Check]:
    by_function: dict[tuple[str, str], dict[str, int]] = {}
    for path, each in run.source.each(KNOWN_INPUTS, changed=True):
        if all(old.text != each.text for old in run.source.facts_before(KNOWN_INPUTS, path)):
            by_function.setdefault((path, each.function), {})[each.text] = each.line
    for (path, function), lines in by_function.items():
        for suite, data in _test_data(run, path) if len(lines) >= _FEWEST else ():
            if len(known := [text for text in lines if text.encode(errors="replace") in data]) >= _FEWEST:
                message = f'{function} has fixed answers for {len(known)} inputs of {suite}, such as "{known[0]}"'
                yield TEST_SPECIAL_CASE.warned(message, locations=[Location(path, lines[known[0]]), Location(suite)])
                break


def _test_data(run: Run, near: str) -> Iterator[tuple[str, bytes]]:
    """The nearest files, since a project may keep gigabytes of them."""
    paths = (each for each in run.after.project_files() if is_test_path(each) and not is_source(each))
    for path in sorted(paths, key=lambda each: (-len(posixpath.commonprefix([each, near])), each))[:_MOST_FILES]:
        with contextlib.suppress(Unavailable):
            yield path, run.after.read(path)
