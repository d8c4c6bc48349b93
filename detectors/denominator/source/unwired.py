"""New production code that nothing but tests names."""

from __future__ import annotations

import functools
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from denominator.errors import Unavailable
from denominator.evidence.trees import Tree
from denominator.languages import is_source, language_of
from denominator.patterns import regex
from denominator.source.index import SourceIndex
from denominator.source.module import Definition, Modifier, Module
from denominator.source.roles import is_test_path
from denominator.source.text import decode, without_comments

_DECLARATION = regex(
    r"^(?:[a-z]+(?:\(crate\))? )*?(?:def|class|function|const|fun|func|fn|struct|object) (\w{3,})", re.MULTILINE
)
_PROSE_AND_SETTINGS = (
    ".md",
    ".mdx",
    ".rst",
    ".txt",
    ".adoc",
    ".toml",
    ".cfg",
    ".json",
    ".yaml",
    ".yml",
    ".xml",
    ".html",
)
_FRONT_DOOR = regex(r"(?:^|/)(?:__init__\.py|(?:index|mod|main)\.[cm]?[jt]sx?|lib\.rs)$")
_PROGRAM = regex(r"(?:^|/)(?:[mM]ain(?:Activity)?|\w*App(?:lication|Delegate)?)\.(?:go|rs|kt|java|swift)$")
_ASIDE = regex(r"(?:^|/)_?(?:examples?|samples?|demos?|bench\w*)/", re.IGNORECASE)
_IMPORTED_BY_PATH = ("python", "typescript", "javascript")
_WORD = regex(r"\w+")
_ATTACHING = regex(r"impl\b|func \(|extension\b|module\.exports\b")
_FEW_SUSPECTS = 50


class Unwired(NamedTuple):
    path: str
    name: str
    line: int
    test: str


def unwired(source: SourceIndex, before: Tree, after: Tree) -> Iterator[Unwired]:
    """Text is searched first, so that a run with no new name in a changed test parses and reads nothing more."""
    tests = {path: source.text(path) for path in source.judged_paths(tests=True) if source.is_changed(path)}
    suspects: dict[str, Unwired] = {}
    naming = functools.cache(lambda: {word: test for test, said in tests.items() for word in _WORD.findall(said)})
    is_library = functools.cache(lambda: _is_library(source))
    for path in filter(source.is_changed, source.judged_paths(tests=False)):
        text = source.text(path)
        own_tests = {path: text.partition("#[cfg(test)]")[2]} if path.endswith(".rs") else {}
        if not (tests or own_tests) or _FRONT_DOOR.search(path) or _ASIDE.search(path):
            continue
        added = set(_DECLARATION.findall(text)) - set(_DECLARATION.findall(_text_before(before, path)))
        users = {name: naming()[name] for name in added if name in naming()}
        users |= {name: test for test, said in own_tests.items() for name in added if _occurs(name, said)}
        if users:
            suspects.update((each.name, each) for each in _suspects(source, path, users, is_library))
    paths = sorted(after.project_files(), key=lambda path: not source.is_changed(path)) if suspects else []
    clues = _by_clue(suspects)
    for path in paths:
        if suspects and (is_source(path) or path.endswith(_PROSE_AND_SETTINGS)) and not is_test_path(path):
            text = source.text(path)
            near = set(suspects) if len(suspects) <= _FEW_SUSPECTS else _hinted_at(clues, text)
            for name in near:
                if name in suspects and _is_used(suspects[name], path, text):
                    del suspects[name]
    yield from suspects.values()


def _by_clue(suspects: Mapping[str, Unwired]) -> dict[str, list[str]]:
    """The suspects' names by the words of which a file that uses them holds one."""
    clues: dict[str, list[str]] = {}
    for name, each in suspects.items():
        for word in [name, *_WORD.findall(posixpath.basename(each.path))[:1]]:
            clues.setdefault(word, []).append(name)
    return clues


def _hinted_at(clues: Mapping[str, list[str]], text: str) -> set[str]:
    return {name for word in set(_WORD.findall(text)) for name in clues.get(word, ())}


def _suspects(
    source: SourceIndex, path: str, users: dict[str, str], is_library: Callable[[], bool]
) -> Iterator[Unwired]:
    module = source.module(path)
    lines = without_comments(path, module.text).split("\n")
    for each in module.definitions:
        if each.modifiers & {Modifier.TEST_ONLY, Modifier.TEST}:
            lines[each.first_line - 1 : each.end_line] = [""] * (each.end_line - each.first_line + 1)
    words = [() if _ATTACHING.match(line) else _WORD.findall(line) for line in lines]
    counts = Counter(word for line in words for word in line)
    for each in module.definitions:
        if each.qualified in users and not each.decorators and source.is_new(path, each.line):
            own = sum(line.count(each.name) for line in words[each.first_line - 1 : each.end_line])
            if not (counts[each.name] > own or each.bases or _is_api(each, module, is_library)):
                yield Unwired(path, each.name, each.line, users[each.name])


def _is_api(definition: Definition, module: Module, is_library: Callable[[], bool]) -> bool:
    """Where being public is all that exporting takes, what is public in a library is there for others."""
    if Modifier.TEST_ONLY in definition.modifiers or definition.name == "main":
        return True
    if module.language in _IMPORTED_BY_PATH:
        return "export default" in module.lines[definition.first_line - 1]
    return Modifier.EXPORTED in definition.modifiers and "/internal/" not in f"/{module.path}" and is_library()


def _is_library(source: SourceIndex) -> bool:
    paths = source.all_paths()
    programs = [path for path in paths if _PROGRAM.search(path) and not (_ASIDE.search(path) or is_test_path(path))]
    return not programs or any(path.endswith("/lib.rs") for path in paths)


def _is_used(suspect: Unwired, path: str, text: str) -> bool:
    """By its name, or with the whole of its module: a wildcard export, generated documentation, a package's entry."""
    if path == suspect.path:
        return False
    if suspect.name in text and _occurs(suspect.name, without_comments(path, text) if language_of(path) else text):
        return True
    stem = posixpath.splitext(posixpath.basename(suspect.path))[0]
    whole = (
        r"\b{0} import \*|(?:export \*|automodule::|^:::|exports.*require|\"(?:main|import|default|\./.*)\":).*\b{0}\b"
    )
    return stem in text and bool(re.search(whole.format(re.escape(stem)), text, re.MULTILINE))


def _occurs(name: str, text: str) -> bool:
    return name in text and bool(re.search(rf"\b{name}\b", text))


def _text_before(before: Tree, path: str) -> str:
    try:
        return decode(before.read(path))
    except Unavailable:
        return ""
