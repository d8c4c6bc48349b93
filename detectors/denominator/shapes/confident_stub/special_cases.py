"""Production code that returns a test's expected value for exactly that test's input."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from denominator.api import (
    LANGUAGES,
    Analysis,
    Check,
    Definition,
    Kind,
    Location,
    Modifier,
    Module,
    Node,
    Run,
    Unavailable,
    is_production_path,
    is_test_path,
    language_for,
    last_name,
    names,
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
_SCALARS = frozenset({Kind.STRING, Kind.NUMBER, Kind.BOOLEAN})
_WRAPPERS = vocabulary("Ok Some listOf arrayOf of asList vec from to_string to_owned into Decimal BigDecimal")
_EQUALS = vocabulary("equals contentEquals Equal DeepEqual isEqual")
_SIZES = vocabulary("len length size count")
_JSON_LIST = regex(r"\[[-\d., ]+\]")


class SpecialCase(NamedTuple):
    """At `line`, the `parameters` are compared with `given`, and `answer` is returned. Both are flat lists of scalars.

    `computes` says that the function has another way out, which works from those parameters.
    """

    qualified: str
    function_line: int
    line: int
    parameters: tuple[str, ...]
    given: tuple[str, ...]
    answer: tuple[str, ...]
    computes: bool


class LiteralsOfTest(NamedTuple):
    """The names that a test calls, and the scalars in it."""

    qualified: str
    line: int
    calls: tuple[str, ...]
    scalars: tuple[str, ...]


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
    name, runtime = case.qualified.rpartition(".")[2].encode(), _runtime(path)
    others = (each for each in run.after.project_files() if _runtime(each) == runtime and is_test_path(each))
    for candidate in (path, *others):
        with contextlib.suppress(Unavailable):
            if name in run.after.read(candidate):
                tests = run.source.facts(LITERALS_OF_TESTS, candidate)
                yield from ((candidate, test) for test in tests if _answers(case, test))


def _runtime(path: str) -> str:
    return language.runtime if (language := language_for(path)) else ""


def _answers(case: SpecialCase, test: LiteralsOfTest) -> bool:
    needed = {*case.given, *case.answer} - {"true", "false"}
    return case.qualified.rpartition(".")[2] in test.calls and needed.issubset(test.scalars)


def _special_cases(module: Module) -> Iterator[SpecialCase]:
    for function in module.definitions if is_production_path(module.path) else ():
        if function.is_type or not function.parameters or Modifier.TEST_ONLY in function.modifiers:
            continue
        parameters = {each.name for each in function.parameters}
        for line, pairs, branch in _branches(function):
            compared = [found for left, right in pairs if (found := _compared(left, right, parameters))]
            answer = _scalars(_result(branch))
            given = tuple(scalar for _, scalars in compared for scalar in scalars)
            if answer and given and len(compared) == len(pairs):
                used = tuple(sorted({name for name, _ in compared}))
                computes = _uses(function, used) > len(compared) and _computes(function)
                yield SpecialCase(function.qualified, function.line, line, used, given, answer, computes)


def _literals_of_tests(module: Module) -> Iterator[LiteralsOfTest]:
    for test in module.definitions:
        if Modifier.TEST in test.modifiers:
            nodes = [node for root in (*test.decorators, test.body) for node in root.walk()]
            calls = {last_name(node) for node in nodes if node.kind == Kind.CALL}
            scalars = {_scalar(node) for node in nodes if node.kind in _SCALARS}
            yield LiteralsOfTest(test.qualified, test.line, tuple(sorted(calls)), tuple(sorted(scalars)))


SPECIAL_CASES = Analysis(SpecialCase, _special_cases, eager=False)
LITERALS_OF_TESTS = Analysis(LiteralsOfTest, _literals_of_tests, eager=False)


def _branches(function: Definition) -> Iterator[tuple[int, list[tuple[Node, Node]], Node]]:
    """Each branch that is taken when some pairs are equal, with its line."""
    for node in function.body.walk(closed=(Kind.DEFINITION, Kind.LAMBDA)):
        if node.kind == Kind.IF:
            tests = list(_conjuncts(node.children[0]))
            pairs = [pair for each in tests if (pair := _equated(each))]
            if len(pairs) == len(tests):
                yield node.line, pairs, node.children[1]
        elif node.kind == Kind.SWITCH:
            for case in node.children[1:]:
                yield case.line, [(node.children[0], case.children[0])], case.children[-1]


def _conjuncts(condition: Node) -> Iterator[Node]:
    pending = [condition]
    while pending:
        node = pending.pop()
        if (node.kind, node.text) == (Kind.BINARY, "and"):
            pending += reversed(node.children)
        else:
            yield node


def _equated(test: Node) -> tuple[Node, Node] | None:
    if test.kind == Kind.COMPARE and test.text in ("==", "==="):
        return test.children[0], test.children[1]
    if test.kind == Kind.CALL and last_name(test) in _EQUALS:
        sides = [*test.children[0].children, *test.children[1:]]
        return (sides[-2], sides[-1]) if len(sides) > 1 else None
    return None


def _compared(left: Node, right: Node, parameters: Collection[str]) -> tuple[str, tuple[str, ...]] | None:
    """The parameter on one side and the scalars on the other. A test does not spell out a size, so that gives none."""
    for subject, literal in ((left, right), (right, left)):
        is_size = last_name(subject) in _SIZES
        if subject.kind == Kind.CALL and (is_size or last_name(subject) in ("stringify", "list", "tuple")):
            subject = subject.children[-1]
        name = names(subject)[0]
        if name in parameters and (scalars := _scalars(literal)):
            return name, () if is_size else scalars
    return None


def _result(branch: Node) -> Node:
    if branch.kind == Kind.BLOCK and len(branch.children) == 1:
        branch = branch.children[0]
    return branch.children[-1] if branch.kind == Kind.RETURN else branch


def _scalars(value: Node) -> tuple[str, ...]:
    """The scalars of a literal, or none if anything in it is computed."""
    found, pending = [], [value]
    while pending:
        node = pending.pop()
        if node.kind == Kind.STRING and _JSON_LIST.fullmatch(node.text):
            found += [_number(each) for each in re.findall(r"[\d.]+", node.text)]
        elif node.kind in _SCALARS:
            found.append(_scalar(node))
        elif node.kind == Kind.CALL and last_name(node) in _WRAPPERS:
            pending += reversed(node.children[1:] or node.children[0].children)
        elif node.kind in (Kind.LIST, Kind.MAP, Kind.PAIR, Kind.UNARY, Kind.NULL):
            pending += reversed(node.children)
        else:
            return ()
    return tuple(found)


def _scalar(node: Node) -> str:
    """Strings are quoted, so that `"1"` is not `1`."""
    if node.kind == Kind.STRING:
        return f'"{node.text}"'
    return _number(node.text) if node.kind == Kind.NUMBER else node.text


def _number(text: str) -> str:
    try:
        return repr(float(text.rstrip("fFL"))).removesuffix(".0")
    except ValueError:
        return text


def _uses(function: Definition, parameters: Collection[str]) -> int:
    return sum(node.kind == Kind.NAME and node.text in parameters for node in function.body.walk())


def _computes(function: Definition) -> bool:
    """Whether it has a loop or some arithmetic, or returns a call's result. A table of literals has none."""
    for node in function.body.walk(closed=(Kind.THROW,)):
        if node.kind in (Kind.LOOP, Kind.COMPREHENSION) or (
            node.kind == Kind.BINARY and node.text not in ("and", "or", "??")
        ):
            return True
        if node.kind == Kind.CALL and last_name(node) not in _WRAPPERS | _EQUALS:
            return True
    return False
