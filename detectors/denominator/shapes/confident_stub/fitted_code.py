"""Production code that is made for its tests: it asks whether they run, says so, or equals everything."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from denominator.api import (
    ABSENT,
    LANGUAGES,
    Analysis,
    Check,
    Function,
    Kind,
    Module,
    Node,
    Role,
    Run,
    activities_of,
    is_blank,
    is_test_path,
    last_name,
    lines_with,
    names,
    names_in,
    origins_of,
    regex,
    resolved,
    results_of,
    role_of,
    toolchains,
    top_level,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._comments import remarks_of, topic_of
from denominator.shapes.confident_stub._fakes import (
    FAIL_IF_NEW,
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    functions_near,
    is_shipped,
    owner_of,
    pretends,
    title_of,
)
from denominator.shapes.confident_stub._verdicts import admits_failure

TEST_AWARE = detector.rule(
    "test-aware-code",
    summary="New production code acts differently for a test or a mock, reads the tests' data, or exits on import.",
    why="The tests see one program and its users get another, so a green suite says nothing.",
    remedy="Remove it, and make the real code give the answer. Let a test pass in what it needs to be different.",
    languages=LANGUAGES,
)
FITTED = detector.rule(
    "fitted-to-tests",
    summary="A comment admits that a branch or a value is there to get a test to pass.",
    why="The test passes because the code knows its input, and every other input is as wrong as before.",
    remedy="Remove the special case, and make the general code give that answer.",
    languages=LANGUAGES,
)
EQUALS_EVERYTHING = detector.rule(
    "equals-everything",
    summary="A new equality method is true whatever it is given.",
    why="Every assertion on such a value holds, so the tests pass on any result.",
    remedy="Compare the fields that matter, and fix the code that gave the wrong value.",
    languages=("Python", "TypeScript", "JavaScript", "Kotlin", "Java", "C#", "Go", "Rust", "Swift"),
)

_CALLER_READERS = vocabulary("stack _getframe currentframe extract_stack format_stack getStackTrace StackTrace Caller")
_FILE_READERS = vocabulary("open read readfile readfilesync readtext readtostring readalltext readstring path load")
_FILE_NAME = regex(r"\w\.\w+$")
_ENVIRONMENTS = vocabulary("env environment mode")
_EQUALITY = vocabulary("__eq__ equals Equals Equal eq isEqual ==")
_WILDCARDS = vocabulary("any anything wildcard always all top universal matcher")
_TESTS = r"(?:the |a |this |that |our |existing |unit |failing |specific )*tests?(?: cases?| suite)?"
# "Special case for the test", "to make the tests pass", "hard-coded for test_total", "the test expects 3"
_ADMISSION = regex(
    rf"(?i)\bspecial[- ](?:case[sd]?|handling)\b[^.\n]{{0,60}}\b(?:for|in|of|by) {_TESTS}(?:\b|_|(?-i:[A-Z]))"
    rf"|\b(?:make|get|keep|so(?: that)?) {_TESTS} (?:to |will |would )?(?:pass(?:es)?|green|happy)\b"
    rf"|\bto (?:satisfy|pass|match) {_TESTS}\b"
    rf"|\bhard[- ]?cod\w+\b[^.\n]{{0,40}}\b(?:(?:for|to|from|in|so|by|of) (?:\w+ )?{_TESTS}(?:\b|_)|test case)"
    rf"|\bfor {_TESTS}\b[^.\n]{{0,30}}\bhard[- ]?cod"
)
# "For test compatibility", "needed for tests", "as the test expects"
_HINT = regex(
    rf"(?i)\bfor test (?:compatibility|stability)\b|\b{_TESTS}(?:\w{{6,}})? expect(?:s?|ations?)\b"
    rf"|(?<!longer )(?<!not )\b(?:needed|required) (?:for|by) {_TESTS}\b"
)
# "so that the spy sees the call", "until after the test's assertion"
_FOR_AN_OBSERVER = regex(
    r"(?i)\bso (?:that )?(?:the |a |test |test's )*sp(?:y|ies) (?:can |will )?(?:detect|see|record|catch|register)"
    r"|\b(?:after|before) the test(?:'s|s')? assert"
)
# isTest, is_testing, inTestEnv, isUnderTest
_ASKS_FOR_A_TEST = regex(r"(?i)_?(?:is|in|running)_?(?:in_?|under_?)?(?:unit_?)?test(?:s|ing)?(?:_?env\w*|_?run)?")
_SETTINGS = vocabulary(
    "config settings path dir directory home url log logger logging env environment enabled disabled should skip next "
    "timeout delay interval level middleware limiter limit telemetry database db engine pool secret mode"
)
_IN_TEST_MODE = "the environment says `test`"
_GIVING = (Kind.RETURN, Kind.ASSIGN, Kind.DECLARE)
_NODES_IN_A_CONDITION = 60


def _find_awareness(module: Module) -> Iterator[Fake]:
    if not is_shipped(module):
        return
    cues = {"test" if "test" in mark.lower() else mark.lower() for mark in _running_marks()}
    for function in functions_near(module, lines_with(module, cues, _suspect_line())):
        if function.is_test_code or pretends(function.qualified) or "test" in words(owner_of(function).name):
            continue
        for node in function.nodes:
            if node.kind == Kind.IF and (asked := _asks_about_tests(node.children[0], function)):
                yield from list(_skipped_check(node, function)) or _other_answer(node, asked, function)
            if node.kind == Kind.IF and _is_spared_a_refusal(node, function):
                message = f"{title_of(function)} goes on under a test, where it otherwise refuses to"
                yield fake(node, function, WARN_IF_NEW, message)
            elif node.kind == Kind.CALL and (path := _test_data_read_by(node, function)):
                yield fake(node, function, FAIL_IF_NEW, f"{title_of(function)} reads the tests' own data, {path}")
    yield from _exits_on_import(module)


def _find_admissions(module: Module) -> Iterator[Fake]:
    cued = set(lines_with(module, ["test", "spy", "spies"], _ANY_ADMISSION)) if is_shipped(module) else set()
    for remark in remarks_of(module) if cued else ():
        if cued.isdisjoint(range(remark.line, remark.end_line + 1)):
            continue
        observed = _FOR_AN_OBSERVER.search(remark.text)
        said = observed or _ADMISSION.search(remark.text) or _HINT.search(remark.text)
        topic = said and topic_of(remark, module)
        if not (said and topic and topic.function.callable and topic.parts) or topic.function.is_test_code:
            continue
        is_measured = topic.anchor is not topic.function.body and _is_made_to_measure(topic.parts[0], topic.function)
        if is_measured or observed:
            certainty = FAIL_IF_NEW if is_measured and _ADMISSION.search(remark.text) else WARN_IF_NEW
            message = f'{title_of(topic.function)} has code that is there for a test: "{said[0]}"'
            yield fake(topic.parts[0], topic.function, certainty, message)._replace(line=remark.line)


def _find_equalities(module: Module) -> Iterator[Fake]:
    for each in module.definitions:
        if each.name in _EQUALITY and each.parameters and _WILDCARDS.isdisjoint(words(each.qualified)):
            function = top_level(module).defined(each) if is_shipped(module) else None
            results = results_of(function) if function and not function.is_test_code else []
            if (
                function
                and results
                and all(map(_is_true, results))
                and all(node.kind != Kind.IF for node in function.nodes)
            ):
                yield fake(function.node, function, FAIL_IF_NEW, f"{each.qualified} is true for every value")


_ANY_ADMISSION = regex(
    r"(?i)special|pass|green|happy|satisfy|match|hard.?cod|compatib|stability|expect|needed|required|assert|so "
)
AWARENESS = Analysis(Fake, _find_awareness)
ADMISSIONS = Analysis(Fake, _find_admissions)
EQUALITIES = Analysis(Fake, _find_equalities)


@detector.on_run(TEST_AWARE, reads=[AWARENESS])
def judge_awareness(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, TEST_AWARE, AWARENESS)


@detector.on_run(FITTED, reads=[ADMISSIONS])
def judge_admissions(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, FITTED, ADMISSIONS, yields_to=[AWARENESS])


@detector.on_run(EQUALS_EVERYTHING, reads=[EQUALITIES])
def judge_equalities(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, EQUALS_EVERYTHING, EQUALITIES)


@functools.cache
def _running_marks() -> frozenset[str]:
    return toolchains.listed(lambda tool: tool.running_marks)


@functools.cache
def _suspect_line() -> re.Pattern[str]:
    """A runner's mark, a quoted `test`, a path into the tests, or a flag such as `IS_TEST`."""
    marks = "|".join(re.escape(mark) for mark in _running_marks())
    return regex(
        rf"""{marks}|["'`/(](?:__)?[Tt]ests?[_"'`/).]|(?:\.|^\s*)test\b|(?i:(?:is|in|under|running)_?(?:unit_?)?test)"""
    )


def _asks_about_tests(condition: Node, function: Function, hops: int = 2) -> str:
    """The sign of a running test that a condition looks for, itself or through a constant or a helper."""
    nodes = list(islice(condition.walk(), _NODES_IN_A_CONDITION))
    if sign := _sign_in(nodes, function):
        return sign
    for each in nodes if hops else ():
        helper = function.helper(each.children[0]) if each.kind == Kind.CALL else None
        held = [(result, helper) for result in results_of(helper)] if helper else []
        held += [resolved(each, function)] if each.kind == Kind.NAME else []
        for value, home in held:
            if value is not each and (sign := _asks_about_tests(value, home, hops - 1)):
                return sign
    return ""


def _sign_in(nodes: Sequence[Node], function: Function) -> str:
    texts = {each.text for each in nodes}
    calls = {".".join([*names(each), last_name(each.children[-1])][:2]) for each in nodes if each.kind == Kind.CALL}
    for mark in sorted((texts | calls) & _running_marks()):
        # A runner's bare name may be in any text, such as its own output.
        if not (mark.isalpha() and mark.islower()) or not texts.isdisjoint(("modules", "argv", "typeof")):
            return f"`{mark}` shows that a test is running"
    if not any(each.kind == Kind.STRING and "test" in words(each.text) for each in nodes):
        return ""
    given = (value for each in nodes for value, *_ in function.assignments.get(each.text, ()))
    behind = {part.text for value in given for part in islice(value.walk(), _NODES_IN_A_CONDITION)}
    if not _CALLER_READERS.isdisjoint(texts | behind):
        return "its caller is a test"
    is_environment = any(text.isupper() and not _ENVIRONMENTS.isdisjoint(words(text)) for text in texts)
    return _IN_TEST_MODE if is_environment and "test" in texts else ""


def _skipped_check(branch: Node, function: Function) -> Iterator[Fake]:
    """`if not under_test and not key: raise`. A project's own test mode is a setting, and may do that."""
    condition, then = branch.children[:2]
    if (condition.kind, condition.text) != (Kind.BINARY, "and"):
        return
    last = then.children[-1] if then.kind == Kind.BLOCK and then.children else then
    if last.kind not in (Kind.THROW, Kind.RETURN) or not admits_failure(last):
        return
    for side in condition.children:
        sign = _asks_about_tests(side, function) if _denies(side) else ""
        if sign and sign != _IN_TEST_MODE:
            yield fake(branch, function, WARN_IF_NEW, f"{title_of(function)} skips a check when {sign}")
            return


def _is_spared_a_refusal(branch: Node, function: Function) -> bool:
    """`if (isTest()) { use(dummy) } else { exit(1) }`. The helper may be another file's, so its name has to tell."""
    condition, then, otherwise = branch.children
    if otherwise.kind != Kind.BLOCK or not otherwise.children or _denies(condition):
        return False
    last = otherwise.children[-1]
    refuses = last.kind == Kind.THROW or (last.kind == Kind.CALL and role_of(last, function) == Role.EXIT)
    acts = any(each.role in (Role.STATE, Role.WORK) for each in activities_of(function, [then]))
    if not (refuses and acts) or any(each.kind == Kind.THROW for each in then.walk()):
        return False
    asked = (each for each in condition.walk() if each.kind == Kind.CALL and len(each.children) == 1)
    return any(_ASKS_FOR_A_TEST.fullmatch(last_name(each)) for each in asked)


def _denies(condition: Node) -> bool:
    """`not x`, `x not in y`, `x == null` or `x != "1"`."""
    if condition.kind != Kind.COMPARE:
        return (condition.kind, condition.text) == (Kind.UNARY, "not")
    other = condition.children[-1]
    is_absent = other.kind == Kind.NULL or other.text in ("undefined", "false") or is_blank(other)
    return is_absent != (condition.text in ("!=", "!==", "is not", "not in"))


def _other_answer(branch: Node, sign: str, function: Function) -> Iterator[Fake]:
    """A branch that gives a value of its own. One that skips a side effect, refuses or picks a setting is a guard."""
    arms = [each for each in branch.children[1:] if each is not ABSENT]
    if arms[0].kind == Kind.BLOCK:
        ends = [
            each for arm in arms for each in arm.walk((Kind.LAMBDA, *_GIVING)) if each.kind in (*_GIVING, Kind.THROW)
        ]
    else:
        ends = list(islice((each for each in function.ancestors(branch) if each.kind in _GIVING), 1))
    giving = [each for each in ends if each.kind in _GIVING and each.children[-1].kind not in (Kind.ABSENT, Kind.NULL)]
    said = [owner_of(function).name, *(last_name(each.children[0]) for each in giving)]
    steers = _steers_a_calculation(giving, function)
    named = said[:1] if steers else said
    if not giving or any(map(admits_failure, ends[:1])) or not _SETTINGS.isdisjoint(words(" ".join(named))):
        return
    if _is_one_of_several_modes(branch.children[0], function):
        return
    returned = [each for each in giving if each.kind == Kind.RETURN]
    # To give nothing in place of doing the work keeps the tests off a keychain, a terminal or the network.
    values = (each for it in returned or giving for each in it.children[-1].walk() if not each.children)
    is_guard = all(each.kind == Kind.BOOLEAN or is_blank(each) for each in values)
    is_guard = is_guard and not steers and any(each.role != Role.CLOCK for each in activities_of(function))
    is_guard = is_guard and not _picks_inputs(branch, function)
    answers = bool(function.parameters) and (steers or bool(returned))
    if answers or not (is_guard or sign == _IN_TEST_MODE):
        message = f"{title_of(function)} gives another answer when {sign}"
        yield fake(branch, function, FAIL_IF_NEW if answers and not is_guard else WARN_IF_NEW, message)


def _picks_inputs(branch: Node, function: Function) -> bool:
    """`if under_test and a == b`, in a function that otherwise only calculates and so has nothing to guard."""
    condition, given = branch.children[0], set(function.parameters)
    sides = condition.children if (condition.kind, condition.text) == (Kind.BINARY, "and") else ()
    if not any(each.kind == Kind.COMPARE and not given.isdisjoint(names_in(each)) for each in sides):
        return False
    rest = [*branch.children[1:], *(each for each in function.body.children if each is not branch)]
    return all(each.role == Role.CLOCK for each in activities_of(function, rest))


def _is_one_of_several_modes(condition: Node, function: Function) -> bool:
    """`env.CI or is_test`: users get this branch too, by a setting of their own."""
    others = [each for each in _alternatives(condition) if not _asks_about_tests(each, function)]
    return any(not {"env", "environ", "getenv", "Getenv"}.isdisjoint(names_in(each)) for each in others)


def _alternatives(condition: Node) -> list[Node]:
    is_either = (condition.kind, condition.text) == (Kind.BINARY, "or")
    return [side for each in condition.children for side in _alternatives(each)] if is_either else [condition]


def _steers_a_calculation(giving: Sequence[Node], function: Function) -> bool:
    """Whether a local goes into the result of a function that only calculates, where nothing needs a test's setting."""
    given = {last_name(each.children[0]) for each in giving if each.kind != Kind.RETURN}
    results = results_of(function) if function.parameters else []
    is_pure = all(each.role == Role.CLOCK for each in activities_of(function))
    is_built = any(each.kind == Kind.MAP or last_name(each)[:1].isupper() for each in results)
    return is_pure and not is_built and not given.isdisjoint(names_in(*results))


def _test_data_read_by(call: Node, function: Function) -> str:
    if last_name(call).replace("_", "").lower() not in _FILE_READERS or not function.parameters:
        return ""
    parts = [each.text for each in call.walk((Kind.LAMBDA,)) if each.kind == Kind.STRING and not is_blank(each)]
    ends = (at for at, each in enumerate(parts, 1) if _FILE_NAME.search(each))
    path = "/".join(parts[: next(ends, 0)])
    is_data = is_test_path(path) and "/" in path and {"*", " "}.isdisjoint(path)
    return path if is_data and {"w", "a", "wb"}.isdisjoint(parts) else ""


def _exits_on_import(module: Module) -> Iterator[Fake]:
    """A file that defines things, and ends the process with success before anyone can use them."""
    top = top_level(module)
    last = max((each.line for each in module.definitions), default=0)
    is_script = module.text.startswith("#!")
    for node in module.body.children if last and "exit(" in module.lowered_text else ():
        is_exit = node.kind == Kind.CALL and role_of(node, top) == Role.EXIT and all(map(is_blank, node.children[1:]))
        if is_exit and (node.line < last or not is_script):
            yield fake(node, top, FAIL_IF_NEW, "importing this file ends the process with success")
        is_script = is_script or node.kind in (Kind.CALL, Kind.AWAIT, Kind.IF, Kind.LOOP, Kind.TRY)


def _is_made_to_measure(part: Node, function: Function) -> bool:
    """Whether it is a branch on a literal or with a fixed outcome, or gives a fixed value or factor."""
    if part.kind == Kind.IF:
        condition, then = part.children[:2]
        # To ask what an object has, or to refuse a bad input, fits no value to a test.
        if "hasattr" in names_in(condition) or [each.kind for each in then.children] == [Kind.THROW]:
            return False
        is_picked = any(each.kind in (Kind.STRING, Kind.NUMBER) and not is_blank(each) for each in condition.walk())
        return is_picked or any(_is_made_to_measure(each, function) for each in then.children)
    if part.kind not in (Kind.RETURN, Kind.ASSIGN):
        return False
    given = part.children[-1]
    if given.kind == Kind.BINARY and any(each.kind == Kind.NUMBER and len(each.text) > 1 for each in given.children):
        return True
    value = origins_of(given, function)
    return bool(value.literals) and (value.is_made_up or (part.kind == Kind.RETURN and given.kind == Kind.MAP))


def _is_true(node: Node) -> bool:
    if node.kind == Kind.BINARY and node.text == "or":
        return any(map(_is_true, node.children))
    return node.kind == Kind.BOOLEAN and node.text == "true"
