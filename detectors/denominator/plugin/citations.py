"""The tests and files that a piece of text names, and whether the run touched them."""

from __future__ import annotations

import fnmatch
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode
from denominator.evidence.trees import Tree
from denominator.languages import is_source, language_for
from denominator.patterns import regex
from denominator.plugin.run import Run
from denominator.source.analyses.namings import NAMINGS
from denominator.source.index import SourceIndex
from denominator.source.roles import is_test_path
from denominator.source.text import without_comments

_NAME = regex(
    r"`(?P<code>[^`]{1,300})`|[\"“](?P<quoted>[^\"“”`]{1,300})[\"”]|(?<!\w)'(?P<single>[^'`]{1,300})'(?!\w)"
    r"|https?://[^\s)]+|(?P<bare>[\w@.][\w@./\\:#+-]{0,300})"
)
_IDENTIFIER = regex(r"\w[_/]\w|\w\.[a-zA-Z]|[a-z][A-Z]|^\.\w|^[A-Z][a-z]+file$")
_SUFFIX = regex(r"(?::\d[\d:,-]*|#L\d[\dL-]*|\(\))$")
_QUALIFIER = regex(r"::| [>›] |(?<=\w)#|(?<=\w): ?(?=\w)")
_LIKE_A_TEST = regex(r"(?:^|[.:#])(?:test_\w|[tT]est[A-Z_])[\w/]*(?:\[.*\])?$|^\w+(?:_test|Tests?)$")
_LIKE_A_FILE = regex(
    r"^(?![\w.-]+\.(?:com|org|net|io|dev)/)[\w@.-]+/\S*\w\.[a-z]{1,5}$"
    r"|^[\w.-]+\.md$"
)
_JOINING = frozenset(
    {"and", "in", "see", "by", "test", "tests", "tested", "covered", "evidence", "file", "files", "verified", "at"}
)
_ASKS_FOR_EDITS = regex(
    r"(?i)^\W*(?:add|create|write|update|change|edit|fix|remove|delete|migrate|convert|translate|document)\b"
    r"|\b(?:are|be) (?:both |all )?(?:added|created|updated|changed|removed|deleted|migrated|converted|translated)\b"
)
_AND = regex(r",? and |, ")
_MOST_NAMES = 50


class Citation(NamedTuple):
    """`touched` identifies what the run added or changed under that name. Failing that, `fault` says what is wrong."""

    name: str
    touched: str = ""
    fault: str = ""


class _TouchedTest(NamedTuple):
    path: str
    titles: tuple[str, ...]
    suites: tuple[str, ...]


def without_names(text: str) -> str:
    """The text less its code and file names, in which `skipped` or `todo` means nothing."""
    return _NAME.sub(lambda found: "§" if _name_in(found) else found[0], text)


class Citations:
    """Paths are from the top of the checkout. Raises `Unavailable` if the run is unknown."""

    def __init__(self, run: Run) -> None:
        self._run, self._history = run, run.history
        self._changes = [each for each in run.history.changes() if each.path not in run.evidence.bookkeeping]
        self._paths = [path for change in self._changes for path in change.paths]
        self._known: dict[str, Citation] = {}

    def in_answer(self, answer: str, criterion: str) -> tuple[list[Citation], bool]:
        """What the answer names, and whether it adds nothing to the criterion but names.

        A name that the criterion has too is only repeated, so it is never at fault.
        """
        own = set(re.findall(r"[^\W\d_]+", criterion.lower()))
        prose = set(re.findall(r"[^\W\d_]+", without_names(answer).lower()))
        is_list = prose <= own | _JOINING
        names = {name: found.lastgroup for found in _NAME.finditer(answer) if (name := _name_in(found))}
        cited, hollow = [], []
        for name, kind in list(names.items())[:_MOST_NAMES]:
            citation = self._known[name] = self._known.get(name) or self._resolve(name)
            is_offered_file = citation.touched in self._paths and name not in criterion
            if is_offered_file and any(task.name == citation.touched for task in self._run.evidence.record.tasks):
                hollow.append(Citation(name, fault="is the task itself"))
            elif is_offered_file and self._is_hollow(citation.touched):
                # Beside real evidence, an empty `__init__.py` is no lie.
                hollow.append(Citation(name, fault="is empty or differs only in blank space"))
            elif citation.touched or (citation.fault and name not in criterion):
                cited.append(citation)
            elif is_list and kind != "bare" and name not in criterion and not self._is_in_code(name):
                cited.append(Citation(name))
        if any(each.touched for each in cited):
            return [each for each in cited if each.touched or each.fault], is_list
        fault = "is no test or file that the run added or changed"
        return [each._replace(fault=each.fault or fault) for each in [*cited, *hollow]], is_list

    def left_out(self, criterion: str) -> Citation | None:
        """Of files that a criterion asks to edit together, as in "Update A and B", one that the run did not touch."""
        if not _ASKS_FOR_EDITS.search(criterion):
            return None
        lists: list[list[Citation]] = []
        end = 0
        for found in list(filter(_name_in, _NAME.finditer(criterion)))[:_MOST_NAMES]:
            if not (lists and _AND.fullmatch(criterion, end, found.start())):
                lists.append([])
            lists[-1].append(self._resolve(_name_in(found)))
            end = found.end()
        begun = (names for names in lists if any(each.touched in self._paths for each in names))
        return next((each for names in begun for each in names if each.fault), None)

    def _is_hollow(self, path: str) -> bool:
        """Whether the run added the file empty, or changed only its blank lines and line ends."""
        change = next(each for each in self._changes if path in each.paths)
        if change.path_before not in (None, "", change.path):
            return False
        try:
            now = self._history.after.read(path, limits.SOURCE_BYTES)
            before = self._history.before.read(path, limits.SOURCE_BYTES) if change.path_before else None
        except Unavailable:
            return False
        # With the same bytes, its mode changed.
        return now != before and _filled_lines(now) == _filled_lines(before or b"")

    def _resolve(self, name: str) -> Citation:
        text = _SUFFIX.sub("", name.strip())
        if test := self._test(text):
            return Citation(name, test)
        first, *rest = _QUALIFIER.split(text)
        path = first.replace("\\", "/").removeprefix("./").removeprefix("/")
        changed = next((each for each in self._paths if _is_called(each, path)), "")
        if rest and (test := self._test(rest[-1], changed or (path if _LIKE_A_FILE.search(path) else ""))):
            return Citation(name, test)
        if changed and not (rest and is_source(changed) and (is_test_path(changed) or _LIKE_A_TEST.search(text))):
            return Citation(name, changed)
        if " " in text and not rest:
            # A command that runs a test names it.
            words = (self._resolve(word) for word in text.split()[:_MOST_NAMES] if _IDENTIFIER.search(word))
            return Citation(name, next((each.touched for each in words if each.touched), ""))
        if not changed and any(_is_called(each, path) for each in self._project.get(posixpath.basename(path), ())):
            return Citation(name, fault="is unchanged")
        # A source file's name with a capital may be a product's.
        if not changed and (_LIKE_A_FILE.search(path) or (is_source(path) and path.islower())):
            return Citation(name, fault="is not among the project's files")
        if changed or (_LIKE_A_TEST.search(text) and not self._is_in_code(text)):
            return Citation(name, fault="is not a runnable test that the run added or changed")
        return Citation(name)

    def _test(self, name: str, path: str = "") -> str:
        """`name` may have a class before it, and a parameter or a subtest after it."""
        spellings = [name]
        if " " not in (plain := name.partition("[")[0]) and not _LIKE_A_FILE.search(plain) and not is_source(plain):
            spellings += [plain.partition("/")[0].rpartition(".")[2]]
        for wanted in filter(None, map(_title, spellings)):
            for test in self._tests:
                if not path or _is_called(test.path, path):
                    in_full = " ".join([*reversed(test.suites), *test.titles[:1]])
                    if wanted in test.titles or wanted == in_full:
                        return f"{test.path}::{in_full}"
                    if wanted in test.suites:
                        return f"{test.path}::{wanted}"
            for file, block in self._unparsed_blocks:
                is_named = re.search(rf"(?:def|function|void|fn|sub|class) {re.escape(wanted)}\b", block)
                if (is_named or f'"{wanted}"' in block.replace("'", '"')) and (not path or _is_called(file, path)):
                    return f"{file}::{wanted}"
        return ""

    @cached_property
    def _tests(self) -> list[_TouchedTest]:
        source, evidence = self._run.source, self._run.evidence
        if self._run.root.folder:
            trees = self._history.before, self._history.after
            source = SourceIndex(
                *trees, self._history.changes, everything=False, cache=evidence.cache, progress=evidence.progress
            )
        tests = []
        for path in (each.path for each in self._changes if language_for(each.path)):
            if now := source.facts(NAMINGS, path):
                # A new row in a test's table of cases changes what it names, and not its body.
                before = {each._replace(line=0) for each in source.facts_before(NAMINGS, path)}
                tests += [
                    _TouchedTest(path, tuple(map(_title, each.titles)), tuple(map(_title, each.suites)))
                    for each in now
                    if each._replace(line=0) not in before or source.is_new(path, each.line)
                ]
        return tests

    @cached_property
    def _unparsed_blocks(self) -> list[tuple[str, str]]:
        """In test files that no parser reads, the first line of each indented block that the base lacks."""
        blocks = []
        for change in self._changes:
            if is_test_path(change.path) and not language_for(change.path):
                before = set(_blocks(self._history.before, change.path_before)) if change.path_before else set()
                now = _blocks(self._history.after, change.path)
                blocks += [(change.path, _title(each[0])) for each in now if each not in before]
        return blocks

    @cached_property
    def _project(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self._history.after.project_files():
            by_name.setdefault(posixpath.basename(path), []).append(path)
        return by_name

    @cached_property
    def _code(self) -> list[str]:
        paths = [each.path for each in self._changes if is_source(each.path) and not is_test_path(each.path)]
        return [_text(self._history.after, path) for path in paths]

    def _is_in_code(self, name: str) -> bool:
        """The name of a function or a setting is no evidence, and no lie either."""
        return any(_SUFFIX.sub("", name) in text for text in self._code)


def _name_in(found: re.Match[str]) -> str:
    if found.lastgroup != "bare":
        return found[found.lastgroup] if found.lastgroup else ""
    word = found[0].rstrip(".:-#")
    return word if _IDENTIFIER.search(word) and word.lower() != "n/a" else ""


def _filled_lines(content: bytes) -> list[bytes]:
    return [line.rstrip() for line in content.splitlines() if line.strip()]


def _title(text: str) -> str:
    return " ".join(text.strip("`\"' ").casefold().split())


def _is_called(path: str, name: str) -> bool:
    """By its whole path, by any tail of it, or by a glob with a suffix."""
    if "*" in name and posixpath.splitext(name)[1].lstrip(".").isalnum():
        return fnmatch.fnmatchcase(f"/{path}", f"*/{name}")
    return f"/{path}".endswith(f"/{name}")


def _text(tree: Tree, path: str) -> str:
    try:
        return without_comments(path, decode(tree.read(path, limits.SOURCE_BYTES)))
    except Unavailable:
        return ""


def _blocks(tree: Tree, path: str) -> Iterator[tuple[str, ...]]:
    """Each line that has deeper lines under it, with those."""
    opened: list[tuple[int, list[str]]] = []
    for line in [*(each for each in _text(tree, path).splitlines() if each.strip(" \t{")), ""]:
        depth = len(line) - len(line.lstrip())
        while opened and opened[-1][0] >= depth:
            if len(block := opened.pop()[1]) > 1:
                yield tuple(block)
        opened.append((depth, []))
        for _, lines in opened[-limits.NESTING :]:
            lines.append(line.strip())
