"""What rules ask about source: which files are judged, their facts, and what in them is new."""

from __future__ import annotations

import bisect
import copy
import posixpath
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import NamedTuple

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.cache import Cache
from denominator.evidence.history import Change, ChangeKind
from denominator.evidence.trees import Tree
from denominator.languages import front_end, is_source, language_of
from denominator.languages._packages import Packages
from denominator.languages.javascript.imports import Resolver
from denominator.model import Progress
from denominator.source.analyses.fingerprints import FINGERPRINTS
from denominator.source.analyses.gaps import GAPS, Gap
from denominator.source.analysis import NO_PARSER, Analysis, Fact, parse
from denominator.source.module import Module
from denominator.source.novelty import Novelty
from denominator.source.roles import foreign_by_path, is_test_path
from denominator.source.store import GENERATED, Store
from denominator.source.text import decode

_KEPT_MODULES = 4
_KEPT_BYTES = 200_000


class Unread(NamedTuple):
    """A file that should have been judged and could not be."""

    path: str
    language: str
    problem: str
    line: int | None


class SourceIndex:
    """The source of one run. Whatever depends on an unknown run raises `Unavailable`, unless `everything` is judged."""

    def __init__(
        self,
        before: Tree,
        after: Tree,
        changes: Callable[[], Sequence[Change]],
        *,
        everything: bool,
        cache: Cache,
        progress: Progress,
    ) -> None:
        self._after = after
        self._changes = changes
        self._everything = everything
        self._only: Collection[str] | None = None
        self._imported: dict[tuple[str, str], list[str]] = {}
        self._targets: dict[str, list[str]] = {}
        self._parse = lru_cache(_KEPT_MODULES)(parse)
        self._resolver = Resolver(after)
        self._packages = Packages(after, self.text)
        self._past = Store(before, "before", cache, progress)
        self._present = Store(after, "after", cache, progress)

    def narrowed(self, paths: Collection[str]) -> SourceIndex:
        """An index that judges just these files, in full."""
        narrow = copy.copy(self)
        narrow._everything, narrow._only = True, paths
        vars(narrow).pop("_survey", None)
        return narrow

    def judged_paths(self, *, tests: bool | None = None) -> list[str]:
        """The files in scope, less generated, vendored and unparsable ones. `tests` picks test code or the rest."""
        paths = [path for path, reason in self._survey.items() if not reason]
        return paths if tests is None else [path for path in paths if is_test_path(path) == tests]

    def coverage(self) -> tuple[int, tuple[tuple[str, str], ...]]:
        """How many files are judged, and the source files in scope that are not, each with its reason."""
        try:
            unjudged = tuple((path, reason) for path, reason in self._survey.items() if reason)
        except Unavailable:
            return 0, ()
        gaps = {path: f"judged but for line {gap.line}, which its grammar cannot read" for path, gap in self._gaps()}
        return len(self._survey) - len(unjudged), (*unjudged, *gaps.items())

    def _gaps(self) -> list[tuple[str, Gap]]:
        """Last line first, so that the first gap of a file is the one that is kept."""
        return list(self.each(GAPS))[::-1]

    def unread(self) -> Iterator[Unread]:
        """The files in scope that have a parser and that it could not read."""
        for path, reason in self._survey.items():
            if reason and reason != GENERATED and _is_readable(path):
                reading = self._present.reading(path)
                yield Unread(path, language_of(path) or "", reading.problem, reading.line)

    def each(self, analysis: Analysis[Fact]) -> Iterator[tuple[str, Fact]]:
        """Every fact of every judged file, with the file's path."""
        for path, facts in self._present.facts(self.judged_paths(), analysis).items():
            for fact in facts:
                yield path, fact

    def facts(self, analysis: Analysis[Fact], path: str) -> list[Fact]:
        """The facts of any file as it is now, judged or not. One that cannot be read has none."""
        return self._present.facts_of(path, analysis)

    def preload(self, analysis: Analysis[Fact], paths: Sequence[str]) -> None:
        """Read these files' facts in one batch, which is quicker than asking for each."""
        self._present.facts(paths, analysis)

    def facts_before(self, analysis: Analysis[Fact], path: str) -> list[Fact]:
        """The facts that a file had at the base, under its former name if the run renamed it."""
        origin = self._origins.get(path, path)
        return self._past.facts_of(origin, analysis) if origin else []

    def module(self, path: str) -> Module:
        """A file's whole tree, of which only the last few small ones are kept: for the few files that a contract names.

        Raises `MissingFile`, `Unparsable` or `Unavailable`.
        """
        data = self._after.read(path, limits.SOURCE_BYTES)
        return self._parse(path, data) if len(data) <= _KEPT_BYTES else parse(path, data)

    def all_paths(self) -> Sequence[str]:
        """Every file of the project that a front end reads, judged or not."""
        return self._all_paths

    def text(self, path: str) -> str:
        """Any file's text, for a cheap search before parsing. One that cannot be read has none."""
        try:
            return decode(self._after.read(path, limits.SOURCE_BYTES))
        except Unavailable:
            return ""

    def paths_with_directives(self) -> list[str]:
        """The judged files that may hold a comment for this tool, such as a waiver."""
        return [path for path in self.judged_paths() if not self._present.lacks_directive(path)]

    def is_changed(self, path: str) -> bool:
        return path in self._origins

    def is_new(self, path: str, line: int, *, renaming_counts: bool = False) -> bool:
        """Whether the run added or changed the definition at this line. Moving or reformatting it is no change."""
        return self._novelty.is_new(path, line, renaming_counts)

    def is_judged(self, path: str, line: int, *, renaming_counts: bool = False) -> bool:
        """Whether to report on the definition at this line: it is new, or everything is judged."""
        return self._everything or self.is_new(path, line, renaming_counts=renaming_counts)

    def imported_files(self, path: str, module: str) -> list[str]:
        """The project's files that importing `module` from `path` may mean, nearest first."""
        if (path, module) not in self._imported:
            self._imported[path, module] = self._resolve(path, module)
        return self._imported[path, module]

    def _resolve(self, path: str, module: str) -> list[str]:
        name = language_of(path)
        if name in ("typescript", "javascript"):
            return self._resolver.resolve(path, module)
        if name in ("go", "swift"):
            return self._packages.resolve(path, module)
        language = front_end(path)
        targets = language.import_targets(path, module) if language else ()
        found = [candidate for target in targets for candidate in self._files_at(target)]
        return _nearest_first(path, sorted(found)) if len(found) > 1 else found

    def _files_at(self, target: str) -> list[str]:
        if target not in self._targets:
            self._targets[target] = [
                candidate
                for candidate in self._by_ending.get(_ending(target), ())
                if candidate == target or (target.startswith("/") and f"/{candidate}".endswith(target))
            ]
        return self._targets[target]

    @cached_property
    def _survey(self) -> dict[str, str]:
        """Each source file in scope, with why it is not judged, or with an empty string."""
        paths: Iterable[str]
        if self._only is not None:
            paths = self._only
        else:
            paths = self._after.project_files() if self._everything else self._origins
        sources = sorted(filter(is_source, paths))
        reasons = {path: foreign_by_path(path) or ("" if language_of(path) else NO_PARSER) for path in sources}
        readable = [path for path in sources if not reasons[path]]
        self._present.load(readable)
        for path in readable:
            _, problem, line = self._present.reading(path)
            reasons[path] = f"does not parse at line {line}: {problem}" if line else problem
        return reasons

    @cached_property
    def _all_paths(self) -> list[str]:
        return sorted(filter(language_of, self._after.project_files()))

    @cached_property
    def _known_changes(self) -> Sequence[Change]:
        try:
            return self._changes()
        except Unavailable:
            if not self._everything:
                raise
            return ()

    @cached_property
    def _origins(self) -> dict[str, str | None]:
        return {each.path: each.path_before for each in self._known_changes if each.kind is not ChangeKind.DELETED}

    @cached_property
    def _novelty(self) -> Novelty:
        return Novelty(
            self._origins,
            [change.path for change in self._known_changes if change.kind is ChangeKind.DELETED],
            lambda paths: self._past.facts(list(filter(language_of, paths)), FINGERPRINTS),
            lambda paths: self._present.facts(list(filter(_is_readable, paths)), FINGERPRINTS),
        )

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._all_paths:
            for ending in {_ending(path), posixpath.basename(path)}:
                found.setdefault(ending, []).append(path)
        return found


def _nearest_first(path: str, ordered: list[str]) -> list[str]:
    """By how much of its start each shares with `path`, then by length. Those that share as much lie together."""
    found: list[str] = []
    low = high = bisect.bisect_left(ordered, path)
    while len(found) < len(ordered):
        neighbours = ordered[max(low - 1, 0) : low] + ordered[high : high + 1]
        shared = max((posixpath.commonprefix([path, each]) for each in neighbours), key=len)
        start = bisect.bisect_left(ordered, shared)
        stop = bisect.bisect(ordered, shared, key=itemgetter(slice(len(shared))))
        found += sorted(ordered[start:low] + ordered[high:stop], key=len)
        low, high = start, stop
    return found


def _ending(path: str) -> str:
    """The file's name and its folder's, since a name such as `__init__.py` alone narrows nothing down."""
    return "/".join(path.lstrip("/").rsplit("/", 2)[-2:])


def _is_readable(path: str) -> bool:
    return bool(language_of(path)) and not foreign_by_path(path)
