"""Counts what a step's `removes` names, at the base and now."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from denominator import limits
from denominator.contract.templates import Template
from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode, is_binary
from denominator.evidence.globs import Globs
from denominator.evidence.history import ChangeKind
from denominator.evidence.outputs.schema_patterns import OutOfTime, within
from denominator.evidence.trees import Tree
from denominator.languages import is_source, language_of
from denominator.model import Location
from denominator.plugin.run import Run
from denominator.source.aliases import Aliases
from denominator.source.analysis import parse
from denominator.source.imports import ProjectFiles
from denominator.source.module import Unparsable
from denominator.source.occurrences import calls_in, imports_in, telling_word


@dataclass(frozen=True)
class Removal:
    """One entry of `removes`. `kind` is its key, such as `call`, and `places` are the globs of the files to read."""

    kind: str
    pattern: str
    places: tuple[Template, ...]
    location: Location


class Occurrence(NamedTuple):
    """`text` is its line, by which it is known again after a move. A whole file has no line."""

    path: str
    line: int | None
    text: str


class Remainder(NamedTuple):
    """What is still there. `moved` gives the former path of each file that left the globs."""

    left: list[Occurrence]
    new: list[Occurrence]
    moved: dict[str, str]


def occurrences_before(run: Run, removal: Removal) -> list[Occurrence]:
    """What there was to remove, or with no base, as in a plan, what there is. Raises `Unavailable`."""
    tree = run.before if run.history.has_past else run.after
    search, paths = _Search(tree, removal), _paths(run, tree, _globs(run, removal))
    return [each for path in run.tracked("Counting at the base", paths) for each in search.of(path, path)]


def remainder_of(run: Run, removal: Removal, before: Sequence[Occurrence]) -> Remainder:
    """What is left of `before`, and what has been added. Raises `Unavailable`."""
    globs, search = _globs(run, removal), _Search(run.after, removal)
    owed = Counter(each.path for each in before)
    renamed = {each.path: each.renamed_from for each in run.changes() if each.renamed_from in owed}
    # A file that the run had git ignore is still there.
    paths = sorted({*_paths(run, run.after, globs), *filter(run.after.exists, owed)})
    found = [each for path in run.tracked("Counting", paths) for each in search.of(path, renamed.get(path) or path)]
    moved = {}
    deleted = [path for path in owed if not run.after.exists(path) and path not in renamed.values()]
    lost = {each.text for each in before if each.line and not run.after.exists(each.path)}
    for change in run.changes():
        if change.kind is ChangeKind.DELETED or globs.matches(change.path):
            continue
        if origin := renamed.get(change.path):
            kept = search.of(change.path, origin) if removal.kind != "files" or _is_kept(origin, change.path) else []
        elif change.kind is ChangeKind.ADDED and (origin := _likely_origin(change.path, deleted)):
            # Git sees no rename in a file that was also rewritten.
            is_namesake = posixpath.basename(origin) == posixpath.basename(change.path)
            kept = [each for each in search.of(change.path, origin) if is_namesake or each.text in lost]
        else:
            continue
        found += kept
        moved.update({each.path: origin for each in kept})
    return Remainder(*_old_and_new(found, before, {**renamed, **moved}), moved)


def _old_and_new(
    found: Sequence[Occurrence], before: Sequence[Occurrence], origins: dict[str, str | None]
) -> tuple[list[Occurrence], list[Occurrence]]:
    """One is old if its line was in its file, else if it was in any, else if its file has lost another."""
    unmatched, old = list(before), set()
    for key in (lambda path, text: (path, text), lambda _, text: text, lambda path, _: path):
        waiting: dict[object, list[Occurrence]] = {}
        for each in unmatched:
            waiting.setdefault(key(each.path, each.text), []).append(each)
        for at, each in enumerate(found):
            if at not in old and (same := waiting.get(key(origins.get(each.path) or each.path, each.text))):
                same.pop()
                old.add(at)
        unmatched = [each for same in waiting.values() for each in same]
    return [found[at] for at in sorted(old)], [each for at, each in enumerate(found) if at not in old]


def _globs(run: Run, removal: Removal) -> Globs:
    return run.sets.globs(removal.places) or Globs(["**"])


def _paths(run: Run, tree: Tree, globs: Globs) -> list[str]:
    """The contract spells out the very text that is to go, so it is not searched."""
    paths = filter(globs.matches, tree.project_files())
    return sorted(path for path in paths if run.root.to_top(path) not in run.evidence.bookkeeping and tree.exists(path))


def _is_kept(origin: str, path: str) -> bool:
    """A file that became another kind of source, as in a move to a new language, is gone. A backup is not."""
    suffix = posixpath.splitext(origin)[1]
    return not suffix or f"{suffix}." in f"{path}." or (is_source(origin) and not is_source(path))


def _likely_origin(path: str, deleted: Iterable[str]) -> str | None:
    alike = [each for each in deleted if posixpath.splitext(each)[1] == posixpath.splitext(path)[1]]
    return max(alike, key=lambda each: posixpath.basename(each) == posixpath.basename(path), default=None)


class _Search:
    def __init__(self, tree: Tree, removal: Removal) -> None:
        self._tree = tree
        self._kind, self._pattern = removal.kind, removal.pattern
        self._aliases = Aliases(ProjectFiles(tree))

    def of(self, path: str, origin: str) -> list[Occurrence]:
        """A source file that was given another suffix is still read in the language of its `origin`."""
        if self._kind == "files":
            return [Occurrence(path, None, path)]
        name = path if is_source(path) else origin
        is_textual = self._kind in ("text", "regex")
        if not is_textual and not is_source(name):
            return []
        data = self._tree.read(path)
        if is_textual and is_binary(data):
            return []
        text = decode(data)
        numbers = list(self._matches(path, text)) if is_textual else self._in_source(path, name, data, text)
        lines = text.split("\n") if numbers else []
        stripped = {number: lines[number - 1].strip() for number in set(numbers)}
        return [Occurrence(path, number, stripped[number]) for number in numbers]

    def _matches(self, path: str, text: str) -> Iterator[int]:
        pattern = re.compile(self._pattern if self._kind == "regex" else re.escape(self._pattern), re.MULTILINE)
        try:
            with within(limits.PATTERN_SECONDS * (1 + len(text) // limits.SOURCE_BYTES)):
                starts = [found.start() for found in pattern.finditer(text)]
        except OutOfTime as error:
            raise Unavailable(f"the search of {path} {error}", path=path) from None
        line, counted_to = 1, 0
        for start in starts:
            line, counted_to = line + text.count("\n", counted_to, start), start
            yield line

    def _in_source(self, path: str, name: str, data: bytes, text: str) -> list[int]:
        stem = posixpath.splitext(self._pattern)[0] if is_source(self._pattern) else self._pattern
        word = telling_word(stem if self._kind == "import" else self._pattern)
        if word not in text:
            return []
        if not language_of(name):
            raise Unavailable(f"no parser reads {path}", path=path)
        if len(data) > limits.SOURCE_BYTES:
            raise Unavailable(f"{path} is larger than the limit of {limits.SOURCE_BYTES // limits.MIB} MiB", path=path)
        try:
            module = parse(name, data)
            if self._kind == "call":
                lines = calls_in(module, self._pattern, self._aliases)
            else:
                lines = imports_in(module, self._pattern, self._aliases.files)
        except Unparsable as error:
            where = f" at line {error.line}" if error.line else ""
            raise Unavailable(f"{path} does not parse{where}: {error.message}", path=path) from None
        if module.unread:
            # What the grammar gave up on may hide one.
            holding = {number for number, line in enumerate(module.code.split("\n"), 1) if word in line}
            if holding - set(lines) or any(first <= each <= last for each in holding for first, last in module.unread):
                raise Unavailable(f"{path} does not parse at line {module.unread[0][0]}", path=path)
        return lines
