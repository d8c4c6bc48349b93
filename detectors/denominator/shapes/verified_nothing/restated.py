"""Tests that say that they repeat the code's logic, and then assert on the repeat."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence

from denominator.api import (
    LITERALS,
    TEST_LANGUAGES,
    Assertion,
    Check,
    Definition,
    Flaw,
    FlawFinder,
    Kind,
    Modifier,
    Module,
    Node,
    Run,
    assertions_in,
    asserts,
    last_name,
    names,
    regex,
    unwrapped,
    vocabulary,
    walk_tests,
)
from denominator.shapes.verified_nothing import detector, no_code
from denominator.shapes.verified_nothing._triggers import changes_tests
from denominator.shapes.verified_nothing.copies import judge_copies

RESTATED = detector.rule(
    "restates-logic",
    summary="A test says that it copies the code's logic, and asserts on that copy.",
    why="The real logic never runs, so it can change or break while the test passes.",
    remedy="Call the real code. If it cannot be reached, move it into a function that can.",
    languages=TEST_LANGUAGES,
)

_REPEATS = r"(?:simulat|replicat|mirror|mimic|re-?implement|re-?creat|reproduc|duplicat|inlin|extract|cop[yi])\w*"
# "Simulate the filtering logic", "the same logic as in Cart", "mirrors what total() does"
_ADMISSION = regex(
    rf"(?i)\b{_REPEATS} (?:[^\n]{{0,50}}\b(?:logic|implementation|calculation|algorithm|formula)\b"
    r"|what [^\n]{1,50} does\b)"
    rf"|\bsame (?:\w+ )?(?:logic|calculation|formula) (?:as|used|from)\b|\blogic (?:{_REPEATS}|taken) from\b"
)
_COPIED = regex(r"(?i)\b(?:copied|copy|duplicated|replicated|extracted|re-?implemented) (?:here )?(?:from|of|for test)")
_WANTED = regex(r"(?i)want|expect")
_COMPUTING = (Kind.BINARY, Kind.COMPARE, Kind.IF, Kind.COMPREHENSION, Kind.TEMPLATE, Kind.UNARY, Kind.SWITCH)
_STANDARD = vocabulary(
    """filter map reduce some every sort slice join replace split trim strip includes startsWith startswith endsWith
    test min max sum round floor ceil any all sorted collect toList ToList Where Select Since Sprintf Contains
    HasPrefix"""
)
_LINES_ABOVE = 4


def _find(module: Module) -> Iterator[Flaw]:
    tests = walk_tests(module).tests
    if not tests or not (_ADMISSION.search(module.text) or _COPIED.search(module.text)):
        return
    admitted = [each.end_line for each in module.comments if _ADMISSION.search(each.text)]
    copies = {each.name for each in module.definitions if _is_a_copy(each, module)}
    reported = {flaw.owners for flaw in no_code.FLAWS.find(module)}
    for test in tests:
        line = next((each for each in admitted if test.line < each < test.end_line), 0)
        if (line or copies) and (test.line,) not in reported and (found := _on_the_repeat(test, line, copies, module)):
            detail = "asserts on its own copy of the code's logic, as a comment admits"
            yield Flaw(RESTATED.code, found.line, detail, is_certain=False).of(test)


FLAWS = FlawFinder(_find, gives_way=True, only_new=True)


@detector.on_run(RESTATED, reads_tests=True, only_if=changes_tests, reads_changed=[FLAWS])
def judge_restated(run: Run) -> Iterator[Check]:
    copied = functools.cache(lambda: {each.locations[0].path for each in judge_copies(run)})
    return FLAWS.checks(run.source, {RESTATED.code: RESTATED}, lambda path, _: path not in copied())


def _is_a_copy(function: Definition, module: Module) -> bool:
    is_test_code = module.is_test or Modifier.TEST_ONLY in function.modifiers
    if function.is_type or not function.parameters or Modifier.TEST in function.modifiers or not is_test_code:
        return False
    above = range(function.first_line - _LINES_ABOVE, function.line + 2)
    said = " ".join([function.doc, *(each.text for each in module.comments if each.end_line in above)])
    return bool(_ADMISSION.search(said) or _COPIED.search(said)) and not asserts(module, function.body)


def _on_the_repeat(test: Definition, line: int, copies: set[str], module: Module) -> Assertion | None:
    """The first assertion after the admission at `line`, if it holds the repeat against a written value."""
    found = next((each for each in assertions_in(test.body, module) if each.line > line), None)
    subjects = [each for each in found.operands if not _is_written(each)] if found else []
    if found is None or len(subjects) != 1:
        return None
    subject = unwrapped(subjects[0])
    bindings = (each for each in test.body.walk() if each.kind in (Kind.ASSIGN, Kind.DECLARE))
    given = [
        unwrapped(each.children[-1])
        for each in bindings
        if line < each.line <= found.line and names(subject)[0] in _targets(each)
    ]
    if any(each.kind == Kind.CALL and names(each)[0] in copies for each in (subject, *given)):
        return found
    return found if line and given and _is_worked_out(given) else None


def _targets(binding: Node) -> list[str]:
    target = binding.children[0]
    return [each.text for each in (target.children if target.kind == Kind.LIST else [target]) if each.kind == Kind.NAME]


def _is_written(operand: Node) -> bool:
    is_data = operand.kind in (*LITERALS, Kind.LIST, Kind.MAP, Kind.UNARY) and not any(
        each.kind == Kind.CALL for each in operand.walk()
    )
    return is_data or (
        operand.kind != Kind.CALL and len(names(operand)) > 1 and bool(_WANTED.search(last_name(operand)))
    )


def _is_worked_out(values: Sequence[Node]) -> bool:
    """Whether a variable's values come from the test's own operators and branches, and not from one call."""
    if any(each.kind == Kind.CALL and last_name(each) not in _STANDARD for each in values):
        return False
    return len(values) > 1 or values[0].kind in (*_COMPUTING, Kind.CALL)
