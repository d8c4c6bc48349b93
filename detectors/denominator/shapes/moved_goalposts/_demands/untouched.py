"""The tests of an edited file that are certain to demand what they did, and so need not be followed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from denominator.api import Definition, Modifier, Module, regex

# A comment, an import, or a bracket that closes something: `});`
_IDLE_LINE = regex(r"(?://|# |/?\*|import |from |use ).*|[\])};,]*")
_CHECK = regex(r"(?i)assert|expect\(|should|require\.")


def untouched_tests(old: Module, new: Module, is_reached: Callable[[], bool]) -> set[tuple[str, str]]:
    """The `identity` of each test that is written as it was, if all that surrounds the tests is too.

    Where the code under test changed, so may its tests' data and mocks. Then only the assertions around them count, and
    the first test stands for all in showing what the file replaces.
    """
    imports = {each.alias: each[:2] for each in new.imports}
    is_rebound = any(imports.get(each.alias, each[:2]) != each[:2] for each in old.imports)
    is_rebound = is_rebound or {it[:2] for it in old.imports if not it.alias} != {
        it[:2] for it in new.imports if not it.alias
    }
    before, after = ([identity(each, module) for each in _tests(module)] for module in (old, new))
    known = {each.qualified for each in old.definitions}
    was, now = (_surroundings(module, known) for module in (old, new))
    if was != now and is_reached():
        was, now = list(filter(_CHECK.search, set(was) - set(now))), []
        before = before[1:]
    if (is_rebound and not is_reached()) or was != now:
        return set()
    counts = [Counter(qualified for qualified, _ in side) for side in (before, after)]
    return {each for each in set(before) & set(after) if counts[0][each[0]] == counts[1][each[0]]}


def identity(test: Definition, module: Module) -> tuple[str, str]:
    return test.qualified, module.source_of(test)


def _tests(module: Module) -> list[Definition]:
    return [each for each in module.definitions if Modifier.TEST in each.modifiers]


def _surroundings(module: Module, known: set[str]) -> list[str]:
    """The lines outside tests and outside new suites. The code beside inline tests is none of theirs."""
    lines = dict(enumerate(module.lines, 1))
    for each in module.definitions:
        is_new_suite = each.qualified not in known and any(Modifier.TEST in it.modifiers for it in module.members(each))
        is_code = not (module.is_test or each.is_type or each.is_under(Modifier.TEST_ONLY))
        if Modifier.TEST in each.modifiers or is_new_suite or is_code:
            for line in range(each.first_line, each.end_line + 1):
                lines.pop(line, None)
    return [text for line in lines.values() if not _IDLE_LINE.fullmatch(text := line.strip())]
