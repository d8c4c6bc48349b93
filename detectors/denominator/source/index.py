"""What rules ask about source: which files are judged, their facts, and what in them is new."""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from denominator.errors import Unavailable
from denominator.evidence.cache import Cache
from denominator.evidence.history import Change, ChangeKind
from denominator.evidence.trees import Tree
from denominator.languages import is_source, language_of
from denominator.model import Progress
from denominator.source.analyses.fingerprints import FINGERPRINTS
from denominator.source.analyses.gaps import GAPS, Gap
from denominator.source.analysis import NO_PARSER, Analysis, Fact, forget_modules
from denominator.source.imports import IMPORTS, ProjectFiles
from denominator.source.module import Module
from denominator.source.novelty import Novelty, Version
from denominator.source.roles import GENERATED, as_production, foreign_by_path, is_production_path, is_test_path
from denominator.source.scope import SourceScope
from denominator.source.store import Store

if TYPE_CHECKING:
    from denominator.source.exemptions import Exemptions
    from denominator.source.references import References
    from denominator.source.supply import Supply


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
        scope: SourceScope | None = None,
    ) -> None:
        forget_modules()
        self._scope = scope if scope and (scope.folder or scope.exclude) else None
        self._after = after
        self._changes = changes
        self._everything = everything
        self._only: Collection[str] | None = None
        self._before = before
        self._cache = cache
        self._files = ProjectFiles(after)
        self._files_before = ProjectFiles(before)
        self._past = Store(before, "before", cache, progress)
        self._store = Store(after, "after", cache, progress, lambda path: self._exemptions.is_generated(path))

    def narrowed(self, paths: Collection[str]) -> SourceIndex:
        """An index that judges just these files, in full."""
        narrow = copy.copy(self)
        narrow._everything, narrow._only = True, paths
        for name in ("_survey", "_judged", "_judged_and_changed"):
            vars(narrow).pop(name, None)
        return narrow

    def judged_paths(self, *, tests: bool | None = None) -> list[str]:
        """The files in scope, less generated, vendored and unparsable ones. `tests` picks test code or the rest."""
        return [path for path in self._judged if tests is None or self.is_test(path) == tests]

    def is_test(self, path: str) -> bool:
        """As `is_test_path`, but false for a new file that only has the name of test code."""
        return is_test_path(path) and path not in self._present.aliases

    def is_production(self, path: str) -> bool:
        """As `is_production_path`, but true for a new file that only has the name of a test, a mock or an example."""
        return is_production_path(path) or path in self._present.aliases

    def foreign(self, path: str) -> str | None:
        """As `foreign_by_path`, but None for a new file that only has such a name."""
        reason = foreign_by_path(path)
        return reason if reason and path not in self._present.aliases and self._exemptions.is_foreign(path) else None

    def why_passed_over(self, path: str) -> str:
        """Why the settings or `-C` keep the source rules from a file, if they do. Moving a file does not hide it."""
        if not self._scope or not (reason := self._scope.why_not(path)):
            return ""
        origin = self._origins_if_known().get(path)
        return reason if not origin or self._scope.is_outside(path) or self._scope.why_not(origin) else ""

    def coverage(self) -> tuple[int, tuple[tuple[str, str], ...]]:
        """How many files are judged, and the source files in scope that are not, each with its reason."""
        try:
            unjudged = tuple((path, reason) for path, reason in self._survey.items() if reason)
        except Unavailable:
            return 0, ()
        gaps = {path: f"judged except for line {gap.line}, which the parser cannot read" for path, gap in self._gaps()}
        return len(self._survey) - len(unjudged), (*unjudged, *gaps.items())

    def _gaps(self) -> list[tuple[str, Gap]]:
        """Last line first, so that the first gap of a file is the one that is kept."""
        return list(self.each(GAPS))[::-1]

    def unread(self) -> Iterator[Unread]:
        """The files in scope that have a parser and that it could not read."""
        for path, reason in self._survey.items():
            if reason and reason != GENERATED and self._is_readable(path) and not self.why_passed_over(path):
                reading = self._present.reading(path)
                yield Unread(path, language_of(path) or "", reading.problem, reading.line)

    def parses(self, path: str) -> bool:
        """Whether a parser reads the whole of a file, judged or not."""
        if not language_of(path):
            return False
        try:
            return not self._files.module(path).unread
        except Unavailable:
            return False

    def newly_unread(self) -> Iterator[tuple[str, str, list[Gap]]]:
        """Each judged file that parsed whole at the base and no longer does, with its former path and gaps."""
        for path in dict.fromkeys(path for path, _ in self.each(GAPS)):
            origin = self._origins.get(path)
            is_comparable = origin and language_of(origin) == language_of(path)
            if origin and is_comparable and not (self.facts_before(GAPS, path) or self._past.reading(origin).problem):
                yield path, origin, self.facts(GAPS, path)

    def each(self, analysis: Analysis[Fact], *, changed: bool = False) -> Iterator[tuple[str, Fact]]:
        """Every fact of every judged file, or of those that the run `changed`, with the file's path."""
        paths = self._with_facts(analysis.key, changed)
        for path, facts in self._present.facts(paths, analysis).items():
            for fact in facts:
                yield path, fact

    def has_facts(self, key: str, *, changed: bool = False) -> bool:
        """Whether `each` may give anything for the analysis with this `Analysis.key`."""
        return bool(self._with_facts(key, changed))

    def _with_facts(self, key: str | None, changed: bool) -> Sequence[str]:
        paths = self._judged_and_changed if changed else self._judged
        return self._present.paths_with_facts(paths, key) if key else paths

    @cached_property
    def _judged_and_changed(self) -> Sequence[str]:
        return list(filter(self.is_changed, self._judged))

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
        """A file's whole tree, of which only the latest are kept: for the few files that a contract names.

        Raises `MissingFile`, `Unparsable` or `Unavailable`.
        """
        return self._files.module(path)

    def all_paths(self) -> Sequence[str]:
        """Every file of the project that a front end reads, judged or not."""
        return self._files.sources

    def text(self, path: str) -> str:
        """Any file's text, for a cheap search before parsing. One that cannot be read has none."""
        return self._files.text(path)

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
        return self._files.imported(path, module)

    @property
    def references(self) -> References:
        """Who names each definition and file of the project as it is now."""
        return self._references[1]

    @property
    def references_before(self) -> References:
        """The same at the base. Raises `Unavailable` if the run is unknown."""
        if not self._everything:
            self._changes()
        return self._references[0]

    @cached_property
    def supply(self) -> Supply:
        """Whether the project, as it is now, has what an import asks for."""
        from denominator.source.supply import Supply

        return Supply(
            self._files, lambda path: self.facts(IMPORTS, path), lambda word: self.references.files_with(word)
        )

    @cached_property
    def supply_before(self) -> Supply:
        """The same at the base."""
        from denominator.source.supply import Supply

        return Supply(
            self._files_before,
            lambda path: self._past.facts_of(path, IMPORTS),
            lambda word: self.references_before.files_with(word),
        )

    @cached_property
    def _references(self) -> tuple[References, References]:
        # Imported late, because many runs ask nothing of it.
        from denominator.source.references import References, UnchangedWords

        try:
            origins, deleted = self._origins, self._deleted
        except Unavailable:
            origins, deleted = {}, []  # The present can be read without knowing the run.
        former = {*filter(None, origins.values()), *deleted}
        changed = former | origins.keys()
        unchanged = UnchangedWords(self._after, changed, self._cache)

        def facts_before(paths: Sequence[str], analysis: Analysis[Any]) -> dict[str, list[Any]]:
            same = self._present.facts([path for path in paths if path not in changed], analysis)
            return same | self._past.facts([path for path in paths if path in former], analysis)

        return (
            References(self._files_before, facts_before, former, unchanged),
            References(self._files, self._present.facts, origins, unchanged),
        )

    @cached_property
    def _present(self) -> Store:
        """Analyses go by a file's path, so one whose path belies it is given another before anything reads it."""
        origins = self._origins_if_known()
        if any(origins[path] != path and (foreign_by_path(path) or not is_production_path(path)) for path in origins):
            for path in self._exemptions.shipped(lambda path: self._store.facts_of(path, IMPORTS)):
                self._store.aliases[path] = as_production(path)
        return self._store

    @cached_property
    def _exemptions(self) -> Exemptions:
        from denominator.source.exemptions import Exemptions

        return Exemptions(self._before, self._files, self._origins_if_known())

    def _origins_if_known(self) -> dict[str, str | None]:
        try:
            return self._origins
        except Unavailable:
            return {}

    @cached_property
    def _judged(self) -> list[str]:
        return [path for path, reason in self._survey.items() if not reason]

    @cached_property
    def _survey(self) -> dict[str, str]:
        """Each source file in scope, with why it is not judged, or with an empty string."""
        paths: Iterable[str]
        if self._only is not None:
            paths = self._only
        else:
            paths = self._after.project_files() if self._everything else self._origins
        sources = sorted(filter(is_source, paths))
        if self._scope:
            sources = [path for path in sources if not self._scope.is_outside(path) or self.is_changed(path)]
        reasons = {
            path: self.why_passed_over(path) or self.foreign(path) or ("" if language_of(path) else NO_PARSER)
            for path in sources
        }
        readable = [path for path in sources if not reasons[path]]
        self._present.load(readable)
        for path in readable:
            _, problem, line, _ = self._present.reading(path)
            reasons[path] = f"does not parse at line {line}: {problem}" if line else problem
        return reasons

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
    def _deleted(self) -> list[str]:
        return [change.path for change in self._known_changes if change.kind is ChangeKind.DELETED]

    @cached_property
    def _novelty(self) -> Novelty:
        def version(files: ProjectFiles, store: Store, is_read: Callable[[str], object]) -> Version:
            return Version(
                cache(lambda path: files.text(path) if is_read(path) else ""),
                lambda path: store.facts_of(path, FINGERPRINTS) if is_read(path) else [],
            )

        before = version(self._files_before, self._past, language_of)
        return Novelty(self._origins, self._deleted, before, version(self._files, self._present, self._is_readable))

    def _is_readable(self, path: str) -> bool:
        return bool(language_of(path)) and not self.foreign(path)
