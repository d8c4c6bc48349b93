"""Whether a run only added functions to its tests, which leaves every old test as it was."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from denominator.errors import Unavailable
from denominator.evidence.history import Change, ChangeKind
from denominator.languages import is_source
from denominator.patterns import regex
from denominator.plugin.run import Run
from denominator.source.analysis import Analysis
from denominator.source.module import Modifier, Module
from denominator.source.text import decode

# setUpModule, teardown_function, pytest_generate_tests, TestMain, init, __getattr__
_CALLED_BY_NAME = regex(r"(?i)set_?up|tear_?down|before|after|^(?:\w+test_|load_tests|testmain|init|main|__)")


class Inert(NamedTuple):
    """A test, or a free function that runs only if something names it."""

    name: str
    first_line: int
    end_line: int


def _find(module: Module) -> Iterator[Inert]:
    for each in module.definitions:
        is_test = Modifier.TEST in each.modifiers and Modifier.FOCUSED not in each.modifiers
        is_free = not (each.owner or each.decorators or each.receiver or _CALLED_BY_NAME.search(each.name))
        # Another statement may share the only line of a function.
        if not each.is_type and each.end_line > each.line and (is_test or is_free):
            yield Inert(each.name, each.first_line, each.end_line)


_INERT = Analysis(Inert, _find, eager=False)


def only_adds_functions(run: Run, change: Change) -> bool:
    """Whether a file is its old self but for whole functions, under names that it did not hold."""
    return run.once(_only_adds_functions, change)


def _only_adds_functions(run: Run, change: Change) -> bool:
    if change.kind is not ChangeKind.MODIFIED or not is_source(change.path):
        return False
    try:
        before = decode(run.before.read(change.path))
    except Unavailable:
        return False
    added = [each for each in run.source.facts(_INERT, change.path) if each.name not in before]
    skipped = {line for each in added for line in range(each.first_line, each.end_line + 1)}
    lines = enumerate(run.source.text(change.path).split("\n"), 1)
    kept = [line.rstrip() for number, line in lines if number not in skipped and line.strip()]
    return bool(added) and kept == [line.rstrip() for line in before.split("\n") if line.strip()]
