"""The marks that each test carries."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import Analysis, Modifier, Module, Run, is_source, names
from denominator.shapes.moved_goalposts._suite import ChangedTests


class MarkedTest(NamedTuple):
    name: str
    line: int
    marks: tuple[str, ...]


def _find(module: Module) -> Iterator[MarkedTest]:
    of_file = [node for each in module.variables if each.name.endswith("testmark") for node in each.value.walk()]
    for test in module.definitions:
        if Modifier.TEST in test.modifiers:
            chains = map(names, [*of_file, *(node for each in test.outwards() for node in each.decorators)])
            marks = {chain[-1] for chain in chains if chain[-2:-1] == ("mark",)}
            yield MarkedTest(test.name, test.first_line, tuple(sorted(marks)))


MARKED_TESTS = Analysis(MarkedTest, _find, eager=False)


def is_only_on_new_tests(run: Run, mark: str) -> bool:
    """Whether some tests carry a mark, and the run added them all."""
    source = run.source
    added = {(each.path, each.outline.name) for each in run.once(ChangedTests).added}
    paths = filter(is_source, source.references.files_with(mark, tests=True))
    holders = [
        {(path, each.name) for each in source.facts(MARKED_TESTS, path) if mark in each.marks}
        for path in paths
        if f"mark.{mark}" in source.text(path) or "add_marker" in source.text(path)
    ]
    return bool(holders) and all(each and each <= added for each in holders)
