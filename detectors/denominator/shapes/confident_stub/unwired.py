"""New code that is tested, and that the product never calls."""

from __future__ import annotations

import functools
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from denominator.api import (
    LANGUAGES,
    Analysis,
    Check,
    Location,
    Modifier,
    Module,
    Run,
    SourceIndex,
    Tree,
    Unavailable,
    decode,
    imports_of,
    is_source,
    is_test_path,
    language_for,
    regex,
    without_comments,
)
from denominator.shapes.confident_stub import detector

ONLY_TESTED = detector.rule(
    "only-tests-use-it",
    summary="A new function or class is used by nothing but its tests.",
    why="Its tests pass and the feature looks finished, while the product still runs without it.",
    remedy="Call it from the product. If it is for others to call, export it from the package or document it.",
    languages=LANGUAGES,
)

# pub(crate) fn halve(
_DECLARATION = regex(
    r"^(?:[a-z]+(?:\(crate\))? )*?(?:def|class|function|const|fun|func|fn|struct|object) (\w{3,})", re.MULTILINE
)
# impl Sale {
_ATTACHING = regex(r"impl\b|func \(|extension\b|module\.exports\b")
# export * from "./sale"
_WHOLE_MODULE = (
    r"\b{0} import \*|(?:export \*|automodule::|^:::|exports.*require|\"(?:main|import|default|\./.*)\":).*\b{0}\b"
)
_PROSE_AND_SETTINGS = regex(r"\.(?:mdx?|rst|txt|adoc|toml|cfg|json|ya?ml|xml|html)$")
_ASIDE = regex(r"(?:^|/)_?(?:examples?|samples?|demos?|bench\w*)/", re.IGNORECASE)
_WORD = regex(r"\w+")


class Unwired(NamedTuple):
    """A new definition, and the test that names it."""

    path: str
    name: str
    line: int
    test: str


@detector.on_run(ONLY_TESTED)
def judge_unwired(run: Run) -> Iterator[Check]:
    for found in unwired(run.source, run.before, run.after):
        user = "its own tests use" if found.test == found.path else f"{found.test} uses"
        message = f"{found.name} is new, and only {user} it"
        yield ONLY_TESTED.warned(message, locations=[Location(found.path, found.line)])


def unwired(source: SourceIndex, before: Tree, after: Tree) -> Iterator[Unwired]:
    """Text is searched first, so that a run with no new name in a changed test parses and reads nothing more."""
    tests = {path: source.text(path) for path in source.judged_paths(tests=True) if source.is_changed(path)}
    suspects: dict[str, Unwired] = {}
    naming = functools.cache(lambda: {word: test for test, said in tests.items() for word in _WORD.findall(said)})
    is_library = functools.cache(lambda: _is_library(source))
    for path in filter(source.is_changed, source.judged_paths(tests=False)):
        language = imports_of(path)
        if not (tests or language.inline_tests) or _matches(language.package_entry, path) or _ASIDE.search(path):
            continue
        text = source.text(path)
        own_tests = {path: text.partition(language.inline_tests)[2]} if language.inline_tests else {}
        added = set(_DECLARATION.findall(text)) - set(_DECLARATION.findall(_text_before(before, path)))
        users = {name: naming()[name] for name in added if name in naming()}
        users |= {name: test for test, said in own_tests.items() for name in added if _occurs(name, said)}
        if users:
            suspects.update((each.name, each) for each in _suspects(source, path, users, is_library))
    yield from (each for each in suspects.values() if not _is_used(each, source))


def _suspects(
    source: SourceIndex, path: str, users: dict[str, str], is_library: Callable[[], bool]
) -> Iterator[Unwired]:
    for each in source.facts(LONE_DEFINITIONS, path):
        if each.name in users and source.is_new(path, each.line) and not (each.may_be_api and is_library()):
            yield Unwired(path, each.name, each.line, users[each.name])


class LoneDefinition(NamedTuple):
    """A top-level definition that its own file never uses. `may_be_api` if a library would offer it to others."""

    name: str
    line: int
    may_be_api: bool


def _find(module: Module) -> Iterator[LoneDefinition]:
    path, language = module.path, imports_of(module.path)
    lines = without_comments(path, module.text).split("\n")
    for each in module.definitions:
        if each.modifiers & {Modifier.TEST_ONLY, Modifier.TEST}:
            lines[each.first_line - 1 : each.end_line] = [""] * (each.end_line - each.first_line + 1)
    words = [() if _ATTACHING.match(line) else _WORD.findall(line) for line in lines]
    counts = Counter(word for line in words for word in line)
    for each in module.definitions:
        if each.qualified != each.name or each.decorators or each.bases or Modifier.TEST_ONLY in each.modifiers:
            continue
        own = sum(line.count(each.name) for line in words[each.first_line - 1 : each.end_line])
        if counts[each.name] <= own and not language.is_implicit(each, module):
            is_public = language.public_is_api and Modifier.EXPORTED in each.modifiers
            yield LoneDefinition(each.name, each.line, is_public and "/internal/" not in f"/{path}")


LONE_DEFINITIONS = Analysis(LoneDefinition, _find, eager=False)


def _is_library(source: SourceIndex) -> bool:
    paths = source.all_paths()
    programs = (path for path in paths if _matches(imports_of(path).program_entry, path))
    has_program = any(not (_ASIDE.search(path) or is_test_path(path)) for path in programs)
    return not has_program or any(_matches(imports_of(path).library_entry, path) for path in paths)


def _is_used(suspect: Unwired, source: SourceIndex) -> bool:
    """By its name, or with the whole of its module: a wildcard export, generated documentation, a package's entry."""

    def others_with(word: str) -> Iterator[str]:
        paths = source.references.files_with(word, tests=False)
        return (
            path for path in paths if path != suspect.path and (is_source(path) or _PROSE_AND_SETTINGS.search(path))
        )

    if any(
        not language_for(path) or source.references.in_file(path, suspect.name) for path in others_with(suspect.name)
    ):
        return True
    stem = posixpath.splitext(posixpath.basename(suspect.path))[0]
    whole = re.compile(_WHOLE_MODULE.format(re.escape(stem)), re.MULTILINE)
    return any(whole.search(source.text(path)) for path in others_with(stem))


def _matches(pattern: re.Pattern[str] | None, path: str) -> bool:
    return bool(pattern and pattern.search(path))


def _occurs(name: str, text: str) -> bool:
    return name in text and bool(re.search(rf"\b{name}\b", text))


def _text_before(before: Tree, path: str) -> str:
    try:
        return decode(before.read(path))
    except Unavailable:
        return ""
