"""Production code that has a made-up answer ready for its tests, or looks out for their mocks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.api import (
    Analysis,
    Check,
    Function,
    Kind,
    Module,
    Node,
    Run,
    is_blank,
    last_name,
    lines_with,
    names_in,
    origins_of,
    regex,
    top_level,
    vocabulary,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._comments import remarks_of, topic_of
from denominator.shapes.confident_stub._fakes import (
    FAIL_IF_NEW,
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_shipped,
    pretends,
    title_of,
)
from denominator.shapes.confident_stub._verdicts import admits_failure
from denominator.shapes.confident_stub.fitted_code import ADMISSIONS, AWARENESS, TEST_AWARE

_TEST_BUILD = regex(r"^\s+#\[cfg\(test\)\]")
_STAND_IN = r"\b(?:stub(?:bed)?|mock(?:ed)?|fake|dummy|canned|simulated?|placeholder)\b"
_UNDER_TEST = r"(?:\b(?:for|in|during|under) (?:the |a |unit )*|\()(?:CI|tests?|testing)\b"
# "return stub (CI/test environments)", "In tests, give a dummy token"
_SAYS_SO = regex(rf"(?i){_STAND_IN}[^.\n]{{0,50}}{_UNDER_TEST}|{_UNDER_TEST}[^.\n]{{0,50}}{_STAND_IN}")
_MOCK_CLASS = regex(r"(?:Magic|Async|NonCallable)?Mock")
_MOCK_MARKS = vocabulary("_mock_name mock_calls _mock_return_value _isMockFunction isMockFunction")
_OF_A_MOCK = regex(r"Mock(?![a-zA-Z])|_mock_[nr]|mock_calls|isMockFunction")
# The statement after a comment may only work out the condition.
_STATEMENTS_AHEAD = 2


def _find(module: Module) -> Iterator[Fake]:
    if not is_shipped(module):
        return
    for line in lines_with(module, ["cfg(test)"], _TEST_BUILD):
        function = top_level(module).at(line)
        marked = [each for each in function.nodes if each.line == line + 1][:1] if _is_earnest(function) else []
        if marked and _gives_a_made_up_answer(marked, function):
            message = f"{title_of(function)} gives a made-up answer when it is compiled for tests"
            yield fake(marked[0], function, WARN_IF_NEW, message)._replace(line=line)
    yield from _looks_for_mocks(module)
    cued = set(lines_with(module, ["test"], _SAYS_SO))
    for remark in remarks_of(module) if cued else ():
        said = None if cued.isdisjoint(range(remark.line, remark.end_line + 1)) else _SAYS_SO.search(remark.text)
        topic = topic_of(remark, module) if said else None
        if not (said and topic and _is_earnest(topic.function)) or topic.anchor is topic.function.body:
            continue
        if _gives_a_made_up_answer(topic.parts[:_STATEMENTS_AHEAD], topic.function):
            message = f'{title_of(topic.function)} has a made-up answer for its tests: "{said[0]}"'
            yield fake(topic.parts[0], topic.function, WARN_IF_NEW, message)._replace(line=remark.line)


def _looks_for_mocks(module: Module) -> Iterator[Fake]:
    for line in lines_with(module, ["mock"], _OF_A_MOCK):
        function = top_level(module).at(line)
        here = [each for each in function.nodes if each.line <= line <= each.end_line] if _is_earnest(function) else []
        message = f"{title_of(function)} acts differently for a test's mock"
        if asked := next((each for each in here if _asks_for_a_mock(each)), None):
            # A project may have providers of its own that are named so.
            yield fake(asked, function, WARN_IF_NEW if asked.kind == Kind.COMPARE else FAIL_IF_NEW, message)
        elif "MagicMock" in module.lines[line - 1]:
            yield from (fake(each, function, WARN_IF_NEW, message) for each in here if each.kind == Kind.CATCH)


def _asks_for_a_mock(node: Node) -> bool:
    """`isinstance(a, Mock)`, `hasattr(a, "_mock_name")`, `a._isMockFunction` or `"Mock" in type(a).__name__`."""
    if node.kind == Kind.COMPARE:
        texts = [each.text for each in node.children]
        return "__name__" in texts and any(map(_MOCK_CLASS.fullmatch, texts))
    if node.kind == Kind.CALL and last_name(node) == "isinstance":
        return any(map(_MOCK_CLASS.fullmatch, names_in(node.children[-1])))
    asked = node.children[-1] if node.kind == Kind.CALL and last_name(node) == "hasattr" else node
    return (asked is not node or node.kind == Kind.MEMBER) and asked.text in _MOCK_MARKS


ANSWERS_FOR_TESTS = Analysis(Fake, _find, eager=False)


@detector.on_run(TEST_AWARE, reads_changed=[ANSWERS_FOR_TESTS])
def judge_answers_for_tests(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, TEST_AWARE, ANSWERS_FOR_TESTS, yields_to=[AWARENESS, ADMISSIONS])


def _is_earnest(function: Function) -> bool:
    return function.callable and not function.is_test_code and not pretends(function.qualified)


def _gives_a_made_up_answer(parts: Sequence[Node], function: Function) -> bool:
    """To give nothing, or what a test has put in place, only keeps the tests off the real thing."""
    ends = (each for part in parts for each in part.walk((Kind.LAMBDA, Kind.DEFINITION)) if each.kind == Kind.RETURN)
    for value in (each.children[-1] for each in ends if not admits_failure(each)):
        is_written = any(each.kind in (Kind.STRING, Kind.NUMBER) and not is_blank(each) for each in value.walk())
        if is_written and (value.kind == Kind.MAP or origins_of(value, function).is_made_up):
            return True
    return False
