"""Tests of a copy of the code."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import (
    IMPORTS,
    LOCAL_SUBJECTS,
    Check,
    LocalSubject,
    Location,
    Modifier,
    Run,
    SourceIndex,
    Unavailable,
    is_test_path,
    words,
)
from denominator.shapes.verified_nothing import detector

OWN_COPY = detector.rule(
    "tests-own-copy",
    summary="A test file defines its own copy of a function, and tests that instead of the real one.",
    why="The real function can break or go away, and the tests still pass.",
    remedy="Delete the copy and import the real function.",
    languages=("Python", "TypeScript", "JavaScript", "Kotlin", "Java", "Rust", "Swift"),
)

_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")


class _Code(NamedTuple):
    """One language's production files, by their stem and by the wanted names that they may define."""

    by_stem: dict[str, set[str]]
    naming: dict[str, list[str]]


@detector.on_run(OWN_COPY, reads_tests=True)
def judge_copies(run: Run) -> Iterator[Check]:
    source = run.source
    suspects = [
        (path, subject)
        for path, subject in source.each(LOCAL_SUBJECTS)
        if any(source.is_judged(path, line) for line in (subject.line, *subject.tests))
        and not _uses_the_project(source, path, subject)
    ]
    code = _production_code(source, {(_family(path), subject.name) for path, subject in suspects})
    for path, subject in suspects:
        if original := _original(source, path, subject, code[_family(path)]):
            is_certain = any(source.is_new(path, line) for line in (subject.line, *subject.tests))
            yield (OWN_COPY.failed if is_certain else OWN_COPY.warned)(
                f"the tests use this file's own {subject.name}, and never the one in {original.path}",
                locations=[Location(path, subject.line, subject.end_line), original],
            )


def _uses_the_project(source: SourceIndex, path: str, subject: LocalSubject) -> bool:
    """A wrapper or a reference implementation has the real code near it."""
    for each in source.facts(IMPORTS, path):
        is_used = each.name == subject.name or each.alias.partition(".")[0] in subject.mentions
        if is_used and (source.imported_files(path, each.module) or source.imported_files(path, each.submodule)):
            return True
    return False


def _family(path: str) -> str:
    return ".js" if path.endswith(_SCRIPTS) else posixpath.splitext(path)[1]


def _production_code(source: SourceIndex, wanted: set[tuple[str, str]]) -> dict[str, _Code]:
    """One pass over the project, for every wanted name of every language."""
    names: dict[str, list[str]] = {}
    for family, name in wanted:
        names.setdefault(family, []).append(name)
    code = {family: _Code({}, {}) for family in names}
    for path in source.all_paths() if wanted else ():
        if (family := _family(path)) in code and not is_test_path(path):
            code[family].by_stem.setdefault(posixpath.basename(path).partition(".")[0], set()).add(path)
            text = source.text(path)
            for name in names[family]:
                if name in text and re.search(rf"{re.escape(name)}\s*[(=<]", text):
                    code[family].naming.setdefault(name, []).append(path)
    return code


def _original(source: SourceIndex, path: str, subject: LocalSubject, code: _Code) -> Location | None:
    # Where one package sees its own code without an import, any of its types may be in use.
    needs_imports = _family(path) in (".py", ".js")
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
