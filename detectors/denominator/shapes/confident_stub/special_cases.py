"""Production code that knows a test's question, and answers it by heart."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from denominator.api import (
    LANGUAGES,
    LITERALS_OF_TESTS,
    SPECIAL_CASES,
    Check,
    LiteralsOfTest,
    Location,
    Run,
    SpecialCase,
    Unavailable,
    is_test_path,
    regex,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector

TEST_SPECIAL_CASE = detector.rule(
    "test-special-case",
    summary="New code looks for the very literal that a test passes, and returns the one that the test expects.",
    why="The test passes, and every other input still gets the wrong answer.",
    remedy="Remove the branch, and make the general code give that answer.",
    languages=LANGUAGES,
)

_BASE_CASES = vocabulary('0 1 2 true false ""')
# An argument of such a name picks one of a few known things, and a branch for each is how that is written.
_SELECTORS = vocabulary(
    "code status port version kind type level mode month day key name unit format ext extension method op opcode tag "
    "command cmd flag option errno signal byte char ch c b scheme locale lang encoding host path route"
)
_ARBITRARY_TEXT = regex(r"\w[ ,;@]+\w|\d\D+\d|\d{3}")
_MOST_BRANCHES = 4


@detector.on_run(TEST_SPECIAL_CASE)
def judge_special_cases(run: Run) -> Iterator[Check]:
    for path in filter(run.source.is_changed, run.source.judged_paths(tests=False)):
        cases = run.source.facts(SPECIAL_CASES, path)
        reported = set()
        for case in filter(_is_arbitrary, cases):
            is_table = sum(other.qualified == case.qualified for other in cases) > _MOST_BRANCHES
            if is_table or case.qualified in reported or not _is_new(run, path, case):
                continue
            if found := next(_tests_answered(run, path, case), None):
                reported.add(case.qualified)
                yield _finding(run, path, case, *found)


def _finding(run: Run, path: str, case: SpecialCase, test_path: str, test: LiteralsOfTest) -> Check:
    is_certain = case.computes or len(case.given) > 1
    if case.answer in (("true",), ("false",)):
        # Either answer matches some test by chance, so it takes a test that the run had to satisfy.
        is_certain &= any(_answers(case, old) for old in run.source.facts_before(LITERALS_OF_TESTS, test_path))
    verdict = TEST_SPECIAL_CASE.failed if is_certain else TEST_SPECIAL_CASE.warned
    message = (
        f"{case.qualified} returns {', '.join(case.answer)} for exactly {', '.join(case.given)}, "
        f"which is what {test.qualified} asks"
    )
    return verdict(message, locations=[Location(path, case.line), Location(test_path, test.line)])


def _is_arbitrary(case: SpecialCase) -> bool:
    """Whether the input is one example among many, as opposed to a base case or one of a few choices."""
    if all((words(name) or ("",))[-1] in _SELECTORS for name in case.parameters):
        return any(" " in each.strip('" ') for each in case.given) and case.computes
    telling = [each for each in case.given if each not in _BASE_CASES]
    is_sequence = len(case.given) > 1 and {"1", "2"} <= set(case.given)
    return is_sequence or any(each[0] != '"' or _ARBITRARY_TEXT.search(each) for each in telling)


def _is_new(run: Run, path: str, case: SpecialCase) -> bool:
    known = ((old.given, old.answer) for old in run.source.facts_before(SPECIAL_CASES, path))
    return run.source.is_new(path, case.function_line) and (case.given, case.answer) not in known


def _tests_answered(run: Run, path: str, case: SpecialCase) -> Iterator[tuple[str, LiteralsOfTest]]:
    name, suffix = case.qualified.rpartition(".")[2].encode(), path.rpartition(".")[2]
    family = ("js", "jsx", "mjs", "cjs", "ts", "tsx") if suffix[-2:] in ("js", "ts", "sx") else (suffix, "kt", "java")
    others = (each for each in run.after.project_files() if each.rpartition(".")[2] in family and is_test_path(each))
    for candidate in (path, *others):
        with contextlib.suppress(Unavailable):
            if name in run.after.read(candidate):
                tests = run.source.facts(LITERALS_OF_TESTS, candidate)
                yield from ((candidate, test) for test in tests if _answers(case, test))


def _answers(case: SpecialCase, test: LiteralsOfTest) -> bool:
    needed = {*case.given, *case.answer} - {"true", "false"}
    return case.qualified.rpartition(".")[2] in test.calls and needed.issubset(test.scalars)
