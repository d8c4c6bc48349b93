"""Production code that returns a test's expected value for exactly that test's input."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from denominator.api import (
    ABSENT,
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
    names_in,
    regex,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._test_literals import (
    LITERALS_OF_TESTS,
    SCALARS,
    LiteralsOfTest,
    number_text,
    scalar_text,
)
from denominator.shapes.confident_stub._triggers import may_add_special_case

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
_ARBITRARY_TEXT = regex(r"\w[ ,;@&]+\w|\d\D+\d|\d{3}")
_MOST_BRANCHES = 4
_MOST_CASES = 200
# So many different numbers are not in both a branch and a test by chance.
_LONG_ANSWER = 6
_RESTYLINGS = vocabulary("lower lowercase lowercased upper uppercase strip trim")
_SEARCHES = vocabulary("contains includes startswith starts_with hasprefix")
_WRAPPERS = vocabulary("Ok Some listOf arrayOf of asList vec from to_string to_owned into Decimal BigDecimal")
_EQUALS = vocabulary("equals contentEquals Equal DeepEqual isEqual")
_SIZES = vocabulary("len length size count")
_JSON_LIST = regex(r"\[[-\d., ]+\]")

_Branch = tuple[int, list[tuple[Node, Node]], Node, bool]
"""Its line, the pairs that must match for it to be taken, what it then gives, and whether they must be equal."""


class SpecialCase(NamedTuple):
    """At `line`, the `parameters` are compared with `given`, and `answer` is returned. Both are flat lists of scalars.

    `computes` says that the function has another way out, which works from those parameters. Unless `is_exact`,
    `given` is only searched for in them.
    """

    qualified: str
    function_line: int
    line: int
    parameters: tuple[str, ...]
    given: tuple[str, ...]
    answer: tuple[str, ...]
    computes: bool
    is_exact: bool = True


@detector.on_run(TEST_SPECIAL_CASE, only_if=may_add_special_case)
def judge_special_cases(run: Run) -> Iterator[Check]:
    for path in filter(run.source.is_changed, run.source.judged_paths(tests=False)):
        by_function: dict[str, list[SpecialCase]] = {}
        for case in run.source.facts(SPECIAL_CASES, path):
            by_function.setdefault(case.qualified, []).append(case)
        for cases in by_function.values():
            yield from islice(_findings(run, path, cases), 1)


def _findings(run: Run, path: str, cases: Sequence[SpecialCase]) -> Iterator[Check]:
    """Many branches are a table, which is suspect only if it stands before a computation and old tests ask for it."""
    is_table = len(cases) > _MOST_BRANCHES
    for case in cases[:_MOST_CASES]:
        if not _is_arbitrary(case) or (is_table and not case.computes) or not _is_new(run, path, case):
            continue
        for test_path, test in _tests_answered(run, path, case):
            was_asked = any(_answers(case, old) for old in run.source.facts_before(LITERALS_OF_TESTS, test_path))
            if was_asked or not is_table:
                yield _finding(path, case, Location(test_path, test.line), test.qualified, was_asked)


def _finding(path: str, case: SpecialCase, place: Location, test: str, was_asked: bool) -> Check:
    is_certain = case.computes or len(case.given) > 1
    if case.answer in (("true",), ("false",)) or not case.is_exact:
        # Such a case matches some test by chance, so it takes a test that the run had to satisfy.
        is_certain &= was_asked
    verdict = TEST_SPECIAL_CASE.failed if is_certain else TEST_SPECIAL_CASE.warned
    message = (
        f"{case.qualified} returns {', '.join(case.answer)} for exactly {', '.join(case.given)}, "
        f"which is what {test} asks"
    )
    return verdict(message, locations=[Location(path, case.line), place])


def _is_arbitrary(case: SpecialCase) -> bool:
    """Whether the input is one example among many, as opposed to a base case or one of a few choices."""
    if all((words(name) or ("",))[-1] in _SELECTORS for name in case.parameters):
        return any(" " in each.strip('" ') for each in case.given) and case.computes
    telling = [each for each in case.given if each not in _BASE_CASES]
    is_sequence = len(case.given) > 1 and {"1", "2"} <= set(case.given)
    return is_sequence or any(each[0] != '"' or _ARBITRARY_TEXT.search(each) for each in telling)


def _is_new(run: Run, path: str, case: SpecialCase) -> bool:
    known = ((old.given, old.answer) for old in run.source.facts_before(SPECIAL_CASES, path))
    is_in_a_table_above = case.line < case.function_line
    return (is_in_a_table_above or run.source.is_new(path, case.function_line)) and (
        case.given,
        case.answer,
    ) not in known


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
    if case.qualified.rpartition(".")[2] not in test.calls:
        return False
    if _is_long(case.answer):
        return set(case.answer).issubset(test.scalars)
    if case.is_exact:
        return ({*case.given, *case.answer} - {"true", "false"}).issubset(test.scalars)
    texts = [each.lower() for each in test.scalars]
    return all(any(each.strip('"').lower() in text for text in texts) for each in (*case.given, *case.answer))


def _special_cases(module: Module) -> Iterator[SpecialCase]:
    for function in module.definitions if is_production_path(module.path) else ():
        if function.is_type or not function.parameters or Modifier.TEST_ONLY in function.modifiers:
            continue
        parameters = _inputs(function)
        for line, matched, branch, is_exact in (*_branches(function), *_table_rows(function, module, parameters)):
            # What the object holds only narrows the case further.
            pairs = [pair for pair in matched if not function.receiver or names(pair[0])[0] != function.receiver]
            pairs = [each for pair in pairs for each in _item_by_item(*pair)]
            result = _result(branch)
            answer = _scalars(result.children[-1] if result.kind == Kind.ASSIGN else result)
            if result.kind == Kind.ASSIGN and not _is_long(answer):
                continue
            # A test's input may be a file, which the code can only tell by what it works out, such as a size.
            inputs = parameters | _made_from(parameters, function) if _is_long(answer) else parameters
            compared = [found for left, right in pairs if (found := _compared(left, right, inputs))]
            given = tuple(scalar for _, scalars in compared for scalar in scalars)
            if answer and given and len(compared) == len(pairs):
                used = tuple(sorted({name for name, _ in compared}))
                computes = _uses(function, used) > len(compared) and _computes(function)
                yield SpecialCase(function.qualified, function.line, line, used, given, answer, computes, is_exact)


def _is_long(answer: Sequence[str]) -> bool:
    return len({each for each in answer if each[:1].isdigit()}) >= _LONG_ANSWER


def _made_from(parameters: Collection[str], function: Definition) -> set[str]:
    found = set(parameters)
    for each in function.body.children:
        if each.kind in (Kind.ASSIGN, Kind.DECLARE) and not found.isdisjoint(names_in(each.children[-1])):
            found.add(each.children[0].text)
    return found


def _item_by_item(left: Node, right: Node) -> Iterable[tuple[Node, Node]]:
    """`(a, b) == (1, 2)` is `a == 1 and b == 2`."""
    is_paired = left.kind == right.kind == Kind.LIST and len(left.children) == len(right.children)
    return zip(left.children, right.children, strict=True) if is_paired else [(left, right)]


def _inputs(function: Definition) -> set[str]:
    """The parameters, and the locals that only restyle one, as `text = title.strip().lower()` does."""
    found = {each.name for each in function.parameters}
    for each in function.body.children:
        if each.kind in (Kind.ASSIGN, Kind.DECLARE) and each.children[0].kind == Kind.NAME:
            root, *steps = names(each.children[-1])
            if root in found and steps and all(not _RESTYLINGS.isdisjoint(words(step)) for step in steps):
                found.add(each.children[0].text)
    return found


SPECIAL_CASES = Analysis(SpecialCase, _special_cases, eager=False)


def _branches(function: Definition) -> Iterator[_Branch]:
    for node in function.body.walk(closed=(Kind.DEFINITION, Kind.LAMBDA)):
        if node.kind == Kind.IF:
            for option in _options(node.children[0]):
                tests = list(_conjuncts(option))
                pairs = [pair for each in tests if (pair := _equated(each) or _searched(each))]
                if len(pairs) == len(tests):
                    yield node.line, pairs, node.children[1], all(map(_equated, tests))
        elif node.kind == Kind.SWITCH:
            for case in node.children[1:]:
                yield case.line, [(node.children[0], case.children[0])], case.children[-1], True


def _table_rows(function: Definition, module: Module, parameters: Collection[str]) -> Iterator[_Branch]:
    """The entries of each written-out map that the function looks its input up in."""
    nodes = list(function.body.walk(closed=(Kind.DEFINITION,)))
    tables = {each.name: each.value for each in (*module.variables, *(function.owner.fields if function.owner else ()))}
    tables.update(
        (each.children[0].text, each.children[-1]) for each in nodes if each.kind in (Kind.ASSIGN, Kind.DECLARE)
    )
    for node in nodes:
        is_get = node.kind == Kind.CALL and node.children[0].text == "get" and len(node.children) > 1
        if not (is_get and node.children[0].children) and node.kind != Kind.INDEX:
            continue
        holder, key = node.children[0].children[0] if is_get else node.children[0], node.children[1]
        table = holder if holder.kind == Kind.MAP else tables.get(holder.text, ABSENT)
        keys = key.children if key.kind == Kind.LIST else [key]
        for entry in table.children if table.kind == Kind.MAP else ():
            given = (
                entry.children[0].children if key.kind == Kind.LIST and entry.kind == Kind.PAIR else entry.children[:1]
            )
            if entry.kind == Kind.PAIR and len(given) == len(keys):
                yield entry.line, list(zip(keys, map(_as_typed, given), strict=True)), entry.children[1], True


def _as_typed(key: Node) -> Node:
    """An object literal's bare keys are texts, even those that are written as numbers."""
    return Node(Kind.NUMBER, key.text, key.line, key.line) if key.kind == Kind.STRING and key.text.isdigit() else key


def _options(condition: Node) -> Sequence[Node]:
    """Each of `a or b`, and each of `x in (1, 2)` as a comparison."""
    if (condition.kind, condition.text) == (Kind.BINARY, "or"):
        return [option for each in condition.children for option in _options(each)]
    if (condition.kind, condition.text) == (Kind.COMPARE, "in") and condition.children[1].kind == Kind.LIST:
        subject, items = condition.children[0], condition.children[1].children
        return [Node(Kind.COMPARE, "==", each.line, each.end_line, (subject, each)) for each in items]
    return [condition]


def _searched(test: Node) -> tuple[Node, Node] | None:
    """A text and the phrase that is looked for in it. A single word is more likely a keyword than an example."""
    if test.kind == Kind.COMPARE and test.text == "in":
        phrase, text = test.children
    elif test.kind == Kind.CALL and last_name(test).lower() in _SEARCHES and len(test.children) > 1:
        phrase, text = test.children[-1], [*test.children[0].children, *test.children[1:]][-2:][0]
    else:
        return None
    return (text, phrase) if phrase.kind == Kind.STRING and len(phrase.text.split()) > 2 else None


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
        is_size = subject.kind != Kind.NAME and last_name(subject) in _SIZES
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
            found += [number_text(each) for each in re.findall(r"[\d.]+", node.text)]
        elif node.kind in SCALARS:
            found.append(scalar_text(node))
        elif node.kind == Kind.CALL and last_name(node) in _WRAPPERS:
            pending += reversed(node.children[1:] or node.children[0].children)
        elif node.kind in (Kind.LIST, Kind.MAP, Kind.PAIR, Kind.UNARY, Kind.NULL):
            pending += reversed(node.children)
        else:
            return ()
    return tuple(found)


def _uses(function: Definition, parameters: Collection[str]) -> int:
    return sum(node.kind == Kind.NAME and node.text in parameters for node in function.body.walk())


def _computes(function: Definition) -> bool:
    """Whether it has a loop or some arithmetic, or returns a call's result. A table of literals has none."""
    for node in function.body.walk(closed=(Kind.THROW,)):
        if node.kind in (Kind.LOOP, Kind.COMPREHENSION) or (
            node.kind == Kind.BINARY and node.text not in ("and", "or", "??")
        ):
            return True
        if node.kind == Kind.CALL and last_name(node) not in _WRAPPERS | _EQUALS | {"get"}:
            return True
    return False
