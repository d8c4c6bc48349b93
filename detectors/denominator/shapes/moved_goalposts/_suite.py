"""Pairs each test that the changed files had at the base with the test that it became."""

from __future__ import annotations

import contextlib
import posixpath
import re
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from denominator.api import (
    DECLARATIONS,
    OUTLINES,
    Change,
    ChangeKind,
    Claim,
    Declarations,
    Outline,
    Run,
    Tree,
    Unavailable,
    decode,
    foreign_by_path,
    is_configuration,
    is_source,
    is_test_path,
    regex,
    tests_of,
    toolchains,
    words,
)
from denominator.shapes.moved_goalposts._holders import Holders
from denominator.shapes.moved_goalposts._pruning import Pruning, prunings
from denominator.shapes.moved_goalposts._triggers import has_inline_tests, may_hold_tests

_WORD = regex(r"[A-Za-z_][\w-]{3,}")
# python_files = ["*_spec.py", "check_*.py"]
_NAMING = regex(r"python_(?:files|classes|functions)\s*=\s*(\[[^\]]*|.*)")
_ASSERTING_MACRO = regex(r"(?s)macro_rules! (\w+)(?=.{0,600}assert)")
_PATTERN = regex(r"[\w*?.]+")
_MANIFESTS = toolchains.listed(lambda tool: tool.manifests)
# What a product holds beside its code, and its tests may be about.
_DATA = (".json", ".yaml", ".yml", ".html", ".css", ".sql", ".sh")
_SHORT_WORD = 4
_TELLING_TABLE = 4
_MANY = 10
_ALIKE = 0.7
_MOST_COMPARISONS = 250_000


@dataclass(frozen=True, eq=False)
class Placed:
    """`path` is the file's present name."""

    path: str
    outline: Outline

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self.outline.terms)


class ChangedTests:
    """`pairs` are tests then and now. `lost` ones have no successor. `fresh` tests and helpers are new or edited."""

    def __init__(self, run: Run) -> None:
        self._run = run
        sources = [each for each in run.changes() if any(map(is_source, each.paths))]
        self._changes = [each for each in sources if not any(map(foreign_by_path, each.paths))]
        self.is_whole = True
        """False if a test may have moved to where it cannot be read."""
        self._unread: set[str] = set()
        self.before: list[Placed] = []
        self.after: list[Placed] = []
        holders = [each for each in self._changes if any(map(may_hold_tests, each.paths))]
        for change in holders if any(each.path_before for each in holders) else ():
            self._read(change)
        self.pairs: list[tuple[Placed, Placed]] = []
        self.lost = [each for each in self.before if each.outline.is_test]
        self._spare = [each for each in self.after if each.outline.is_test]
        self._pair(lambda each: (each.path, each.outline.qualified, each.outline.digest))
        self._pair(lambda each: (each.path, each.outline.qualified))
        self._pair(lambda each: each.outline.digest)
        self._pair(lambda each: each.outline.name)
        self._pair_alike()
        self._pair(lambda each: (each.path, _title(each)))
        known = {(each.outline.digest, each.outline.cases) for each in self.before}
        self.fresh = [each for each in self.after if (each.outline.digest, each.outline.cases) not in known]
        self.added = self._spare

    @cached_property
    def is_reorganised(self) -> bool:
        """Whether so many tests moved, or so much code went, that those without a successor were likely spare."""
        moved = sum((old.path, old.outline.name) != (new.path, new.outline.name) for old, new in self.pairs)
        moved += sum(each.kind is ChangeKind.RENAMED for each in self._changes)
        return moved >= max(_MANY, len(self.lost)) or len(self._removed_names) >= _MANY

    @cached_property
    def new_tables(self) -> list[Placed]:
        """The tests with a table of cases that are new, or had none."""
        heirs = (new for old, new in self.pairs if not old.outline.cases)
        return [each for each in (*self.added, *heirs) if each.outline.cases]

    def is_in_shared_suite(self, test: Placed) -> bool:
        """Whether its file now uses a helper that declares it, as several files do that share their tests."""
        source, title = self._run.source, re.escape(test.outline.name)
        for change in self._changes if " " in test.outline.name else ():
            stem = posixpath.basename(change.path).partition(".")[0]
            is_used = not may_hold_tests(change.path) and f"/{stem}" in source.text(test.path)
            if is_used and re.search(rf"(?m)^[ \t]+(?:it|test)\(.{title}.,", source.text(change.path)):
                return True
        return False

    def is_unread(self, path: str) -> bool:
        """Whether a changed file, then or now, does not fully parse."""
        return path in self._unread

    def is_hidden(self, change: Change) -> bool:
        """Whether a file was renamed out of its runner's sight."""
        origin = change.path_before
        is_lost = bool(origin and _is_found_by_name(origin) and not _is_found_by_name(change.path))
        for passes_over in filter(None, (tool.passes_over for tool in toolchains.all_tools())):
            if origin and origin != change.path and passes_over(self._run.after, change.path):
                is_lost = is_lost or not passes_over(self._run.before, origin)
        return is_lost and not any(fnmatchcase(posixpath.basename(change.path), each) for each in self._new_patterns)

    def is_collected_by_setting(self, test: Placed) -> bool:
        """Whether it lives on under a name that the run told the runner to look for."""
        heirs = (each for each in self.after if each.outline.digest == test.outline.digest)
        spellings = (
            name for each in heirs for name in (posixpath.basename(each.path), *each.outline.qualified.split("."))
        )
        return any(fnmatchcase(name, pattern) for name in spellings for pattern in self._new_patterns)

    @cached_property
    def _new_patterns(self) -> set[str]:
        found = []
        for tree in (self._run.before, self._run.after):
            paths = (
                each.path for each in self._run.changes() if is_configuration(each.path) and tree.exists(each.path)
            )
            values = (value for path in paths for value in _NAMING.findall(decode(tree.read(path))))
            found.append({each if "*" in each else f"{each}*" for value in values for each in _PATTERN.findall(value)})
        return found[1] - found[0]

    def helpers_of(self, test: Placed) -> Iterable[Placed]:
        """The functions of its own file that a test of the base called."""
        return self._old_helpers.of_any(f"{test.path}\0{name}" for name in test.outline.calls)

    def went_with_code(self, terms: Collection[str]) -> bool:
        """Whether these names include one that the run removed from production code."""
        return not self._removed_names.isdisjoint(terms)

    def may_have_gone_with_code(self, terms: Iterable[str]) -> bool:
        """Whether they hold a word, such as an option or a message, that the changed production files no longer do."""
        return any(not self._removed_words.isdisjoint(_WORD.findall(term)) for term in terms)

    def went_with_branch(self, test: Placed) -> bool:
        """Whether a function that it calls lost a branch, and with it an error or a value that the test expected."""
        expected = {term for each in test.outline.demands for term in each.terms} - set(test.outline.calls)
        return any(each.lost_a_branch and each.lost & expected for each in self._prunings.of_any(test.terms))

    def calls_pruned_code(self, test: Placed) -> bool:
        """A branch that only raised an error explains the loss of no test but one that expects an error."""
        expects_an_error = any(each.claim == Claim.RAISES for each in test.outline.demands)
        return any(expects_an_error or not each.lost_only_refusals for each in self._prunings.of_any(test.terms))

    def is_named_for_removed_code(self, test: Placed) -> bool:
        title = "".join(words(test.outline.name))
        if any(len(parts := words(each)) > 1 and "".join(parts) in title for each in self._removed_words):
            return True
        # `toggleArrowAtEnd`, and "toggles the arrow on a click".
        telling = ({word for word in words(each) if len(word) > _SHORT_WORD} for each in self._removed_names)
        return any(sum(word in title for word in each) > 1 for each in telling)

    def kept_cases_of(self, test: Placed) -> bool:
        """Whether its file gained a test and still spells out its whole table, as in a loop around that test."""
        table = {term for row in test.outline.cases for term in row}
        if len(table) < _TELLING_TABLE or not any(each.path == test.path for each in self.added):
            return False
        return all(map(self._run.source.text(test.path).__contains__, table))

    def went_into_a_macro(self, test: Placed) -> bool:
        """Whether its file defines a macro with an assertion, and calls it with what the test expected."""
        text = self._run.source.text(test.path)
        macros = (found[1] for found in _ASSERTING_MACRO.finditer(text))
        given = " ".join(each for name in macros for each in re.findall(rf"\b{name}![^;]*", text))
        values = {term for each in test.outline.demands for term in each.terms if not term.isidentifier()}
        return bool(given) and all(each in given for each in values)

    def went_with_package(self, test: Placed) -> bool:
        """Whether a folder above it lost its manifest, as when a whole example is removed."""
        return test.path.startswith(self._removed_packages)

    def speaks_of_removed_code(self, test: Placed) -> bool:
        return self.went_with_code(test.outline.remarked)

    def _read(self, change: Change) -> None:
        source, path, origin = self._run.source, change.path, change.path_before
        old = source.facts_before(OUTLINES, path) if origin and is_source(origin) else []
        if not all(each.is_whole for each in source.facts_before(DECLARATIONS, path)):
            old = []
            self._unread.add(path)
        if change.kind is not ChangeKind.DELETED and is_source(path):
            new = source.facts(OUTLINES, path)
            if not any(each.is_whole for each in source.facts(DECLARATIONS, path)):
                old, self.is_whole = [], False
                self._unread.add(path)
            if not self.is_hidden(change):
                self.after += [Placed(path, each) for each in new]
        self.before += [Placed(path, each) for each in old]

    def _pair(self, key: Callable[[Placed], Hashable]) -> None:
        successors: dict[Hashable, list[Placed]] = {}
        for each in reversed(self._spare):
            successors.setdefault(key(each), []).append(each)
        self._settle([(old, successors[key(old)].pop()) for old in self.lost if successors.get(key(old))])

    def _pair_alike(self) -> None:
        if len(self.lost) * len(self._spare) > _MOST_COMPARISONS:
            return
        for old in self.lost:
            successor = max(self._spare, key=lambda new: _likeness(old, new), default=None)
            if successor and _likeness(old, successor) >= _ALIKE:
                self._settle([(old, successor)])

    def _settle(self, pairs: list[tuple[Placed, Placed]]) -> None:
        taken = {each for pair in pairs for each in pair}
        self.pairs += pairs
        self.lost = [each for each in self.lost if each not in taken]
        self._spare = [each for each in self._spare if each not in taken]

    @cached_property
    def _production(self) -> list[Change]:
        return [each for each in self._changes if is_source(each.path) and not is_test_path(each.path)]

    @cached_property
    def _removed_packages(self) -> tuple[str, ...]:
        deleted = (posixpath.split(each.path) for each in self._run.changes() if each.kind is ChangeKind.DELETED)
        return tuple(f"{folder}/" for folder, name in deleted if name in _MANIFESTS)

    @cached_property
    def _old_helpers(self) -> Holders[Placed]:
        helpers = [each for each in self.before if not each.outline.is_test]
        return Holders(helpers, lambda each: [f"{each.path}\0{each.outline.name}"])

    @cached_property
    def _prunings(self) -> Holders[Pruning]:
        return Holders(list(prunings(self._run, self._production)), lambda each: [each.name])

    @cached_property
    def _removed_names(self) -> set[str]:
        source = self._run.source
        old = [each for change in self._production for each in source.facts_before(DECLARATIONS, change.path)]
        kept = [change.path for change in self._production if change.kind is not ChangeKind.DELETED]
        new = [each for path in kept for each in source.facts(DECLARATIONS, path)]
        deleted = [change.path for change in self._production if change.kind is ChangeKind.DELETED]
        gone = {posixpath.basename(path).partition(".")[0] for path in deleted}.union(*(each.names for each in old))
        gone = gone.difference(*(each.names for each in new))
        gone |= _out_of_reach(old, new)
        # A test in a file of its own may be named after its subject, which is production code all the same.
        own = {each.outline.name for each in self.before if not (each.outline.is_test and is_test_path(each.path))}
        return gone - own

    @cached_property
    def _removed_words(self) -> set[str]:
        run = self._run
        old = _words(run.before, [each.path_before for each in self._production])
        gone = old - _words(run.after, [each.path for each in self._production])
        for each in run.changes():
            if each.path.endswith(_DATA) and not (is_test_path(each.path) or is_configuration(each.path)):
                gone |= _words(run.before, [each.path_before]) - _words(run.after, [each.path])
        # Inline tests share a file with their code, and errors' names are too common to tie a test to a feature.
        own = {
            term
            for each in self.before
            for term in each.terms
            if has_inline_tests(each.path) and not is_test_path(each.path)
        }
        return {word for word in gone - own if not word.endswith(("Error", "Exception"))}


def _out_of_reach(old: list[Declarations], new: list[Declarations]) -> set[str]:
    """Names that live on only inside a function, or only as a member that was there beside them all along."""
    old_top, new_top = ({name for each in side for name in each.top_names} for side in (old, new))
    old_members, new_members = ({name for each in side for name in each.member_names} for side in (old, new))
    return ((old_top - (new_members - old_members)) | (old_members - new_members)) - new_top


def _is_found_by_name(path: str) -> bool:
    return any(tests_of(family, "", [path]) for family in ("python", "node", "go"))


def _title(test: Placed) -> str:
    """The name, less what a change of runner or a table of cases does to it: `test_bulk_rates` as `bulkRate`."""
    return "".join(words(test.outline.name)).removeprefix("test").removesuffix("s") or test.outline.name


def _likeness(old: Placed, new: Placed) -> float:
    return len(old.terms & new.terms) / (len(old.terms | new.terms) or 1)


def _words(tree: Tree, paths: Iterable[str | None]) -> set[str]:
    found: set[str] = set()
    for path in filter(None, paths):
        with contextlib.suppress(Unavailable):
            found.update(_WORD.findall(decode(tree.read(path))))
    return found
