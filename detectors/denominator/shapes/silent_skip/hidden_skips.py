"""Tests that a fixture, a helper or a mark from another file switches off."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import (
    IMPORTS,
    OUTLINES,
    Analysis,
    Check,
    Kind,
    Location,
    Modifier,
    Module,
    Run,
    Skipped,
    SourceIndex,
    counted,
    fixtures_named_by,
    is_automatic,
    language_for,
    last_name,
    regex,
    shortlist,
    skip_by_mark,
    skip_of,
    unwrapped,
)
from denominator.shapes.silent_skip import detector
from denominator.shapes.silent_skip._triggers import changes_test_code

HIDDEN_SKIP = detector.rule(
    "hidden-skip",
    summary="A fixture, helper or mark from another file always skips a test that ran before.",
    why="The test reads as if it ran, and it can no longer fail.",
    remedy="Take the skip out, and make the test pass.",
    languages=("Python", "TypeScript", "JavaScript", "Kotlin", "Java", "Go", "Swift", "C#"),
)

_CUE = regex(r"[sS]kip|xfail|expectedFailure|assume[TF]|abort\(|Assert\.I[gn]")


class Switch(NamedTuple):
    """Something that skips every test which uses it. An automatic fixture needs no naming."""

    name: str
    line: int
    is_fixture: bool = False
    is_automatic: bool = False


class SwitchUser(NamedTuple):
    """A test, or a fixture, with the fixtures that it asks for and the marks and calls that it always goes through."""

    name: str
    qualified: str
    line: int
    is_test: bool
    fixtures: tuple[str, ...]
    uses: tuple[str, ...]


def _switches(module: Module) -> Iterator[Switch]:
    for each in module.definitions:
        if not (each.is_type or each.is_local or Modifier.TEST in each.modifiers):
            skip = skip_of(each, module)
            if skip.when == Skipped.ALWAYS:
                yield Switch(each.name, skip.line, Modifier.FIXTURE in each.modifiers, is_automatic(each))
    for variable in module.variables:
        if variable.name != "pytestmark" and skip_by_mark(variable.value, module) == Skipped.ALWAYS:
            yield Switch(variable.name, variable.value.line)


def _users(module: Module) -> Iterator[SwitchUser]:
    for each in module.definitions:
        if not each.modifiers.isdisjoint((Modifier.TEST, Modifier.FIXTURE)):
            steps = (unwrapped(node.children[0] if node.kind == Kind.UNARY else node) for node in each.body.children)
            marks = (mark for outer in each.outwards() for mark in outer.decorators)
            uses = {last_name(node) for node in (*marks, *(step for step in steps if step.kind == Kind.CALL))}
            fixtures, is_test = tuple(sorted(fixtures_named_by(each))), Modifier.TEST in each.modifiers
            yield SwitchUser(each.name, each.qualified, each.line, is_test, fixtures, tuple(sorted(uses)))


SWITCHES = Analysis(Switch, _switches, eager=False)
USERS = Analysis(SwitchUser, _users, eager=False)


@detector.on_run(HIDDEN_SKIP, only_if=changes_test_code)
def find_hidden_skips(run: Run) -> Iterator[Check]:
    source = run.source
    test_code = [path for path in source.all_paths() if source.is_test(path)]
    changed = [path for path in test_code if source.is_changed(path)]
    homes = {home for path in changed for home in (path, *_in_sight(source, path, test_code))}
    for home in sorted(each for each in homes if _CUE.search(source.text(each))):
        old = {(each.name, each.is_automatic) for each in source.facts_before(SWITCHES, home)}
        for switch in source.facts(SWITCHES, home):
            is_old = (switch.name, switch.is_automatic) in old
            for path in changed if is_old else test_code:
                if path != home and home in _in_sight(source, path, test_code):
                    yield from _switched_off(source, switch, home, path, is_old=is_old)


def _switched_off(source: SourceIndex, switch: Switch, home: str, path: str, *, is_old: bool) -> Iterator[Check]:
    if any(each.name == switch.name for each in source.facts(OUTLINES, path)):
        return
    shared = source.facts(USERS, home)
    ran = {each.name for each in source.facts_before(OUTLINES, path) if each.is_test and each.skipped != Skipped.ALWAYS}
    ran -= {each.name for each in _using(switch, source.facts_before(USERS, path), shared)} if is_old else set()
    if tests := [each for each in _using(switch, source.facts(USERS, path), shared) if each.name in ran]:
        named = shortlist([f"`{each.name}`" for each in tests])
        yield HIDDEN_SKIP.failed(
            f"`{switch.name}` always skips, and so switches off {counted(len(tests), 'test')} that ran before: {named}",
            locations=[Location(home, switch.line), Location(path, tests[0].line)],
        )


def _using(switch: Switch, users: list[SwitchUser], shared: list[SwitchUser]) -> list[SwitchUser]:
    """The tests that a switch reaches, also through other fixtures of their file or of its own."""
    fixtures = {switch.name} if switch.is_fixture else set()

    def is_reached(user: SwitchUser) -> bool:
        return switch.is_automatic or switch.name in user.uses or not fixtures.isdisjoint(user.fixtures)

    while more := {each.name for each in (*users, *shared) if not each.is_test and is_reached(each)} - fixtures:
        fixtures |= more
    return [each for each in users if each.is_test and is_reached(each)]


def _in_sight(source: SourceIndex, path: str, test_code: list[str]) -> set[str]:
    """The test code that a file imports, the `conftest.py` files above it, and its package if that needs no import."""
    folders, language = path.split("/")[:-1], language_for(path)
    found = {posixpath.join(*folders[:depth], "conftest.py") for depth in range(len(folders) + 1)}
    if language and language.testing.declaration:
        found.update(each for each in test_code if posixpath.dirname(each) == posixpath.dirname(path))
    modules = {module for each in source.facts(IMPORTS, path) for module in (each.module, each.submodule)}
    found.update(each for module in modules for each in source.imported_files(path, module)[:1])
    return found.intersection(test_code)
