"""Tests that assert on the test file's own copy of a function."""

from __future__ import annotations

import functools
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import (
    IMPORTS,
    Analysis,
    Check,
    Definition,
    Kind,
    Location,
    Modifier,
    Module,
    Node,
    Run,
    SourceIndex,
    Unavailable,
    assertions_in,
    asserts,
    is_production_path,
    language_for,
    names,
    names_in,
    words,
)
from denominator.shapes.verified_nothing import detector

OWN_COPY = detector.rule(
    "tests-own-copy",
    summary="A test file defines its own copy of a function, and tests that instead of the real one.",
    why="The real function can break or go away, and the tests still pass.",
    remedy="Delete the copy and import the real function.",
    languages=("Python", "TypeScript", "JavaScript", "Kotlin", "Java", "C#", "Rust", "Swift"),
)


class LocalSubject(NamedTuple):
    """`mentions` are the other names that the function and its `tests` (their lines) use."""

    name: str
    line: int
    end_line: int
    arity: int
    tests: tuple[int, ...]
    mentions: tuple[str, ...]


class _Code(NamedTuple):
    """One language's production files, by their stem and by the wanted names that they may define."""

    by_stem: dict[str, set[str]]
    naming: dict[str, list[str]]


def _uses_the_project(source: SourceIndex, path: str, subject: LocalSubject) -> bool:
    """A wrapper or a reference implementation has the real code near it."""
    for each in source.facts(IMPORTS, path):
        is_used = each.name == subject.name or each.alias.partition(".")[0] in subject.mentions
        if is_used and (source.imported_files(path, each.module) or source.imported_files(path, each.submodule)):
            return True
    return False


def _family(path: str) -> str:
    return language.family if (language := language_for(path)) else ""


def _production_code(run: Run, wanted: set[tuple[str, str]]) -> dict[str, _Code]:
    """One pass over the project, for every wanted name of every language."""
    names: dict[str, list[str]] = {}
    for family, name in wanted:
        names.setdefault(family, []).append(name)
    code = {family: _Code({}, {}) for family in names}
    for path in run.source.all_paths() if wanted else ():
        if (family := _family(path)) in code and is_production_path(path):
            code[family].by_stem.setdefault(posixpath.basename(path).partition(".")[0], set()).add(path)
            for name in _may_define(run, path, names[family]):
                code[family].naming.setdefault(name, []).append(path)
    return code


def _may_define(run: Run, path: str, names: list[str]) -> list[str]:
    """With `--all` every file has been parsed. Otherwise reading its text is the cheaper way to tell."""
    if run.everything:
        return [name for found in run.source.facts(_DEFINED, path) for name in names if name in found.names]
    text = run.source.text(path)
    return [name for name in names if name in text and re.search(rf"{re.escape(name)}\s*[(=<]", text)]


def _original(source: SourceIndex, path: str, subject: LocalSubject, code: _Code) -> Location | None:
    # Where one package sees its own code without an import, any of its types may be in use.
    language = language_for(path)
    needs_imports = language is None or language.testing.declaration is None
    if not needs_imports and any(code.by_stem.get(name, set()) - {path} for name in subject.mentions):
        return None
    for other in code.naming.get(subject.name, ()):
        try:
            definitions = [
                each for each in source.module(other).definitions if Modifier.TEST_ONLY not in each.modifiers
            ]
        except Unavailable:
            continue
        if not needs_imports and any(each.name in subject.mentions and not each.owner for each in definitions):
            return None
        for each in definitions:
            is_free = each.owner is None or (Modifier.STATIC in each.modifiers and not needs_imports)
            if each.name == subject.name and is_free and len(each.parameters) == subject.arity:
                place = Location(other, each.line, each.end_line)
                if _is_related(source, Location(path, subject.line, subject.end_line), place):
                    return place
    return None


def _is_related(source: SourceIndex, copy: Location, original: Location) -> bool:
    """A shared name may be chance. The test file must be named for the original, or the two must read alike."""
    test_name, name = (set(words(posixpath.basename(place.path).partition(".")[0])) for place in (copy, original))
    own, theirs = (_words_at(source, place) for place in (copy, original))
    return bool(test_name & (name | theirs) - {"test"}) or 2 * len(own & theirs) >= min(len(own), len(theirs))


def _words_at(source: SourceIndex, place: Location) -> set[str]:
    lines = source.text(place.path).split("\n")[(place.line or 1) - 1 : place.end_line]
    return {word for name in re.findall(r"\w+", "\n".join(lines)) for word in words(name)}


def _find(module: Module) -> Iterator[LocalSubject]:
    tests = [each for each in module.definitions if Modifier.TEST in each.modifiers]
    source_of = functools.cache(module.source_of)
    for function in module.definitions if tests else ():
        if not _may_be_a_copy(function, module):
            continue
        # Named through its module, the real one is in use too.
        if f".{function.name}(" in module.text or f"::{function.name}(" in module.text:
            continue
        if module.text.count(f"{function.name}(") < 2 and module.testing.only_in_test_files:
            continue
        callers = [each for each in tests if f"{function.name}(" in source_of(each)]
        if not callers or asserts(module, function.body):
            continue
        if users := [each for each in callers if _tests(each, function, module)]:
            mentions = names_in(function.body, *[each.body for each in users]) - {function.name}
            mentions |= _set_up_from(mentions, module)
            mentions -= {each.name for user in (function, *users) for each in user.parameters}
            lines = tuple(each.line for each in users)
            arity = len(function.parameters)
            yield LocalSubject(function.name, function.line, function.end_line, arity, lines, tuple(sorted(mentions)))


def _set_up_from(wanted: set[str], module: Module) -> set[str]:
    """The names from which the file's set-up makes these variables."""
    bodies = (module.body, *(each.body for each in module.definitions if Modifier.TEST not in each.modifiers))
    nodes = (node for body in bodies for node in body.walk((Kind.DEFINITION,)))
    given = (node.children for node in nodes if node.kind in (Kind.ASSIGN, Kind.DECLARE))
    return names_in(*(parts[-1] for parts in given if names(parts[0])[-1] in wanted))


LOCAL_SUBJECTS = Analysis(LocalSubject, _find)


class DefinedNames(NamedTuple):
    names: tuple[str, ...]


def _find_defined(module: Module) -> Iterator[DefinedNames]:
    if not module.is_test and module.definitions:
        yield DefinedNames(tuple(each.name for each in module.definitions))


_DEFINED = Analysis(DefinedNames, _find_defined)


@detector.on_run(OWN_COPY, reads_tests=True, reads=[LOCAL_SUBJECTS])
def judge_copies(run: Run) -> Iterator[Check]:
    source = run.source
    suspects = [
        (path, subject)
        for path, subject in source.each(LOCAL_SUBJECTS)
        if any(source.is_judged(path, line) for line in (subject.line, *subject.tests))
        and not _uses_the_project(source, path, subject)
    ]
    code = _production_code(run, {(_family(path), subject.name) for path, subject in suspects})
    for path, subject in suspects:
        if original := _original(source, path, subject, code[_family(path)]):
            is_certain = any(source.is_new(path, line) for line in (subject.line, *subject.tests))
            yield (OWN_COPY.failed if is_certain else OWN_COPY.warned)(
                f"the tests use this file's own {subject.name}, and never the one in {original.path}",
                locations=[Location(path, subject.line, subject.end_line), original],
            )


def _may_be_a_copy(function: Definition, module: Module) -> bool:
    if function.is_type or not function.parameters or function.modifiers & _NOT_PLAIN:
        return False
    if module.testing.only_in_test_files:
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
