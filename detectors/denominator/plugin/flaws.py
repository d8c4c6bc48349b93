"""Flaws of tests: how a rule declares the ones that it finds, and how they become checks."""

from __future__ import annotations

import functools
import importlib
import pkgutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Final, NamedTuple

from denominator.languages import language_for
from denominator.model import Check, Location, Rule
from denominator.source.analysis import Analysis, is_built_in
from denominator.source.module import Definition, Module

if TYPE_CHECKING:
    from denominator.source.index import SourceIndex


class FlawKind:
    """The kinds that are known by name. Any other string will do for a new one, such as its rule's code."""

    NEVER_ASSERTED: Final = "never-asserted"
    ALWAYS_TRUE: Final = "always-true"
    SELF_COMPARISON: Final = "self-comparison"
    SWALLOWED: Final = "swallowed"
    UNREACHABLE: Final = "unreachable"
    MISSPELT: Final = "misspelt"
    OWN_MOCK: Final = "own-mock"
    RETURNS_EARLY: Final = "returns-early"
    SKIPS_ON_ERROR: Final = "skips-on-error"
    SHADOWED: Final = "shadowed"
    FOCUSED: Final = "focused"


class Flaw(NamedTuple):
    """`detail` completes a sentence that starts with the test's name. `owners` are the lines of the tests at fault.

    A certain flaw fails in a test that the run wrote. In old code it is often a choice, and fails only if it
    `is_never_meant`. One that `is_in_name` is the run's even if the run only renamed or marked the test.
    """

    kind: str
    line: int
    detail: str
    is_certain: bool = True
    test: str = ""
    owners: tuple[int, ...] = ()
    is_never_meant: bool = False
    is_in_name: bool = False

    def of(self, test: Definition) -> Flaw:
        return self._replace(test=test.qualified, owners=(test.line,))


class FlawFinder(Analysis[Flaw]):
    """An analysis that finds flaws, usually in `walk_tests(module)`. A line of a test is reported once.

    With `gives_way`, its flaws are left out on a line where a finder without it has one.
    With `only_new`, it reads only changed files, and leaves old tests in peace even under `--all`.
    """

    def __init__(
        self, find: Callable[[Module], Iterable[Flaw]], *, gives_way: bool = False, only_new: bool = False
    ) -> None:
        super().__init__(Flaw, find, eager=not only_new)
        self.gives_way = gives_way
        self.module: str = sys._getframe(1).f_globals["__name__"]
        _finders[self.name] = self

    def checks(
        self, source: SourceIndex, rules: Mapping[str, Rule], stands: Callable[[str, Flaw], bool] | None = None
    ) -> Iterator[Check]:
        """A check for each of its flaws in a judged test. `rules` gives the rule for each kind.

        `stands` is asked, with the path, about a flaw that other files may excuse.
        """
        for path in dict(source.each(self)) if self.eager else self._changed_paths(source):
            for flaw in _reported(self, functools.partial(_found_in, source, path)):
                found = _check(source, self, path, flaw, rules) if self.eager or self.is_new(source, path, flaw) else ()
                yield from (check for check in found if stands is None or stands(path, flaw))

    def _changed_paths(self, source: SourceIndex) -> list[str]:
        paths = changed_files_of_tests(source)
        source.preload(self, paths)
        return [path for path in paths if source.facts(self, path)]

    def is_new(self, source: SourceIndex, path: str, flaw: Flaw) -> bool:
        """Whether the run brought a flaw in."""
        return _is_new(source, self, path, flaw)


_finders: dict[str, FlawFinder] = {}
_expected_modules: list[str] = []


def finder_modules() -> list[str]:
    """The modules that have declared a finder."""
    return sorted({finder.module for finder in _finders.values()})


def expect_finders(modules: Iterable[str]) -> None:
    """Have these modules imported before all finders are consulted."""
    _expected_modules[:] = modules


def _all_finders() -> list[FlawFinder]:
    while _expected_modules:
        importlib.import_module(_expected_modules.pop())
    return list(_finders.values())


def flaws_in(source: SourceIndex, path: str) -> list[Flaw]:
    """What all the declared finders found in a file."""
    return [flaw for finder in _all_finders() for flaw in _found_in(source, path, finder)]


def changed_files_of_tests(source: SourceIndex) -> list[str]:
    """The judged files that the run changed and that may hold tests."""
    changed = filter(source.is_changed, source.judged_paths())
    return [path for path in changed if source.is_test(path) or _has_inline_tests(source, path)]


def _has_inline_tests(source: SourceIndex, path: str) -> bool:
    return (language := language_for(path)) is not None and language.has_inline_tests and "test" in source.text(path)


def _found_in(source: SourceIndex, path: str, finder: FlawFinder) -> list[Flaw]:
    return source.facts(finder, path) if finder.eager or source.is_changed(path) else []


def flaw_checks(source: SourceIndex, rules: Mapping[str, Rule]) -> Iterator[Check]:
    """A check for each built-in flaw in a judged test whose `FlawKind` is among the keys."""
    for path, flaw in source.each(TEST_FLAWS):
        yield from _check(source, TEST_FLAWS, path, flaw, rules)


def _reported(finder: FlawFinder, found_by: Callable[[FlawFinder], Iterable[Flaw]]) -> list[Flaw]:
    """The finder's last flaw on each line, less those that give way."""
    rivals = [each for each in _all_finders() if finder.gives_way and not each.gives_way and is_built_in(each.name)]
    taken = {(flaw.line, flaw.owners) for rival in rivals for flaw in found_by(rival)}
    last = {(flaw.line, flaw.owners): flaw for flaw in found_by(finder)}
    return [last[place] for place in sorted(last.keys() - taken)]


def _is_new(source: SourceIndex, analysis: Analysis[Flaw], path: str, flaw: Flaw) -> bool:
    """Editing a test does not make its old flaw the run's."""
    if not source.is_changed(path) or not (flaw.is_in_name or any(source.is_new(path, line) for line in flaw.owners)):
        return False
    return all((old.kind, old.test) != (flaw.kind, flaw.test) for old in source.facts_before(analysis, path))


def _check(
    source: SourceIndex, analysis: Analysis[Flaw], path: str, flaw: Flaw, rules: Mapping[str, Rule]
) -> Iterator[Check]:
    if flaw.kind not in rules:
        return
    is_edited = any(source.is_new(path, line) for line in flaw.owners)
    is_new = _is_new(source, analysis, path, flaw)
    if is_new or source.is_judged(path, flaw.owners[0]):
        rule = rules[flaw.kind]
        report = rule.failed if flaw.is_certain and (is_new or (flaw.is_never_meant and not is_edited)) else rule.warned
        yield report(f"{flaw.test} {flaw.detail}", locations=[Location(path, flaw.line)])


def _built_in_flaws(module: Module) -> list[Flaw]:
    found = [flaw for finder in _built_in_finders() for flaw in _reported(finder, lambda each: each.find(module))]
    return sorted(found, key=lambda flaw: flaw.line)


@functools.cache
def _built_in_finders() -> list[FlawFinder]:
    shapes = importlib.import_module("denominator.shapes")
    for each in pkgutil.walk_packages(shapes.__path__, f"{shapes.__name__}."):
        importlib.import_module(each.name)
    return [finder for name, finder in sorted(_finders.items()) if is_built_in(name)]


TEST_FLAWS = Analysis(Flaw, _built_in_flaws, eager=False)
"""Every built-in flaw of a file, for plugins."""
