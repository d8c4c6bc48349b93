"""Functions that a test file defines and that its tests assert on as if they were the product."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from denominator.source.analysis import Analysis
from denominator.source.assertions import assertions_in
from denominator.source.flaws import asserts, mentioned, source_of
from denominator.source.module import Definition, Modifier, Module
from denominator.source.syntax import Kind, Node, names


class LocalSubject(NamedTuple):
    """`mentions` are the other names that the function and its `tests` (their lines) use."""

    name: str
    line: int
    end_line: int
    arity: int
    tests: tuple[int, ...]
    mentions: tuple[str, ...]


def _find(module: Module) -> Iterator[LocalSubject]:
    tests = [each for each in module.definitions if Modifier.TEST in each.modifiers]
    for function in module.definitions if tests else ():
        if not _may_be_a_copy(function, module):
            continue
        # Named through its module, the real one is in use too.
        if f".{function.name}(" in module.text or f"::{function.name}(" in module.text:
            continue
        call = re.compile(rf"{re.escape(function.name)}\(")
        callers = [each for each in tests if call.search(source_of(each, module))]
        if not callers or asserts(module, function.body):
            continue
        if users := [each for each in callers if _tests(each, function, module)]:
            mentions = mentioned(function.body, *[each.body for each in users]) - {function.name}
            mentions -= {each.name for user in (function, *users) for each in user.parameters}
            lines = tuple(each.line for each in users)
            arity = len(function.parameters)
            yield LocalSubject(function.name, function.line, function.end_line, arity, lines, tuple(sorted(mentions)))


LOCAL_SUBJECTS = Analysis(LocalSubject, _find)


def _may_be_a_copy(function: Definition, module: Module) -> bool:
    if function.is_type or not function.parameters or function.modifiers & _NOT_PLAIN:
        return False
    if module.language == "python":
        return function.owner is None and not function.decorators and module.is_test
    is_test_code = module.is_test or Modifier.TEST_ONLY in function.modifiers
    return is_test_code and (function.owner is None or function.owner.is_type)


_NOT_PLAIN = frozenset({Modifier.TEST, Modifier.FIXTURE, Modifier.OVERRIDE, Modifier.ABSTRACT, Modifier.SPECIAL})


def _tests(test: Definition, function: Definition, module: Module) -> bool:
    """Whether an assertion is on the function's own result, and every one is."""

    @functools.cache
    def results() -> set[str]:
        bindings = (each.children for each in test.body.walk() if each.kind in (Kind.ASSIGN, Kind.DECLARE))
        return {parts[0].text for parts in bindings if _calls(parts[-1], function)}

    verdicts = (
        any(_calls(each, function) or (each.kind == Kind.NAME and each.text in results()) for each in found.operands)
        for found in assertions_in(test.body, module)
    )
    return next(verdicts, False) and all(verdicts)


def _calls(node: Node, function: Definition) -> bool:
    return node.kind in (Kind.CALL, Kind.AWAIT) and names(node) == (function.name,)
