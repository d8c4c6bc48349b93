"""Who names each definition and each file, across the project."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from denominator.errors import Unavailable
from denominator.evidence.cache import Cache
from denominator.evidence.trees import Tree
from denominator.languages import is_source, language_for, language_of
from denominator.source.analysis import Analysis, Fact
from denominator.source.imports import IMPORTS, ProjectFiles, imports_of
from denominator.source.mentions import MENTIONS, Defined, Mentions, Usage
from denominator.source.module import Import
from denominator.source.roles import is_test_path
from denominator.source.text import lines_near, without_comments
from denominator.source.uses import IDENTIFIER, NO_USES, USES, FileGraph, Uses, runtime_of
from denominator.source.word_index import WordIndex
from denominator.toolchains._foreign import is_installed

_SUFFIXES = {
    Usage.PROSE: "md mdx rst txt adoc",
    Usage.TEMPLATE: "html htm j2 jinja jinja2 tmpl gohtml ejs hbs njk erb astro storyboard xib xhtml jsp twig "
    "liquid cshtml razor xaml axaml fxml",
    Usage.CONFIGURATION: "toml cfg ini conf json jsonc yaml yml xml plist properties env gradle tf graphql sh "
    "Dockerfile Makefile Procfile justfile ps1 bat service proto",
}
_USAGE_BY_SUFFIX = {suffix: usage for usage, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
# Agents keep their plans and tasks here, as data too.
_PLANNING_FOLDERS = ("openspec/", ".beads/", ".taskmaster/", ".kiro/specs/", ".planning/", "_bmad-output/")
_NO_USE = frozenset({Usage.DEFINITION, Usage.IMPORT, Usage.EXPORT, Usage.WRITE, Usage.PROSE})
_READING = frozenset({Usage.CALL, Usage.READ})
_NOT_CODE = frozenset({Usage.STRING, Usage.TEMPLATE, Usage.CONFIGURATION, Usage.PROSE})

# A module's name where it may be imported: in a path, after a keyword, or on a line of a list. Others need no parsing.
_IMPORTING = (
    r"""/(?:{0})(?:\.\w+)*["'`/?]|["'][\w.]*\b(?:{0})[.:][\w.:]*["'{{]|["'][\w.]*\.(?:{0})["']"""
    r"|^[ \t]*(?:import|from|use|pub|mod|using)\b.{{0,300}}\b(?:{0})\b"
    r"|^[\w \t,]{{0,200}}\b(?:{0})\b[\w \t,)]*(?:$|#|::)"
)


class Reference(NamedTuple):
    """A mention of a name. `usage` is a `Usage`, and `is_member` says that the name follows a dot."""

    path: str
    line: int
    usage: str
    in_test: bool
    is_member: bool = False


class References:
    """The references of one tree: `run.source.references` for the present, and `references_before` for the base.

    Names are matched without types, so a doubtful mention counts. Answers come lazily, from the changed files first,
    and only the files that hold a name are parsed: stop once you know enough. `tests` picks test code or the rest.
    """

    def __init__(
        self,
        files: ProjectFiles,
        facts: Callable[[Sequence[str], Analysis[Any]], dict[str, list[Any]]],
        changed: Collection[str],
        unchanged: UnchangedWords,
    ) -> None:
        self._files = files
        self._facts = facts
        self._changed = WordIndex(files.tree, sorted(filter(_usage_of, changed)), Cache(), None)
        self._unchanged = unchanged
        self._mentions: dict[str, Mentions | None] = {}

    def defined_in(self, path: str) -> list[Defined]:
        """A file's functions, types, methods, constants and fields. One that cannot be read has none."""
        mentions = self._mentions_of(path)
        return [Defined(path, *each) for each in mentions.defined] if mentions else []

    def is_used(self, defined: Defined) -> bool:
        """Whether production code, a template or configuration uses it. To import, export or assign it is no use."""
        # A method that is assigned to is a setter.
        idle = _NO_USE - {Usage.WRITE} if defined.kind == "method" else _NO_USE
        return any(each.usage not in idle for each in self.to(defined, tests=False))

    def to(self, defined: Defined, *, tests: bool | None = None) -> Iterator[Reference]:
        """The mentions that may mean a definition, outside its own body."""
        for path in self.files_with(defined.name, tests=tests):
            for each in self.in_file(path, defined.name):
                if tests in (None, each.in_test) and each.usage != Usage.DEFINITION and self._may_mean(each, defined):
                    yield each

    def named(self, name: str, *, tests: bool | None = None) -> Iterator[Reference]:
        """Every mention of a name, whatever it means. The name may have several words, as `max-retries` has."""
        for path in self.files_with(name, tests=tests):
            yield from (each for each in self.in_file(path, name) if tests in (None, each.in_test))

    def in_file(self, path: str, name: str) -> list[Reference]:
        """One file's mentions of a name. Comments mention nothing."""
        mentions, in_test = self._mentions_of(path), is_test_path(path)
        if mentions and IDENTIFIER.fullmatch(name):
            return [
                Reference(path, line, usage, in_test or _is_within(line, mentions.test_lines), is_member)
                for line, usage, is_member in mentions.of(name)
            ]
        usage, text = _usage_of(path) or Usage.PROSE, self._files.text(path)
        if mentions:
            usage = Usage.STRING
        whole = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        if not any(map(whole.search, lines_near(name, text))):
            return []
        if self._files.is_bundle(path):
            return [Reference(path, text.count("\n", 0, text.find(name)) + 1, usage, in_test)]
        lines = (text if usage == Usage.PROSE else without_comments(path, text)).split("\n")
        return [
            Reference(path, line, usage, in_test)
            for line, said in enumerate(lines, 1)
            if name in said and whole.search(said)
        ]

    def files_with(self, word: str, *, tests: bool | None = None) -> Iterator[str]:
        """The source, templates, configuration and documents whose text holds a word. Nothing is parsed."""
        for path in self._changed.files_with(word):
            if tests is None or is_test_path(path) == tests or (tests and _may_hold_tests(path)):
                yield path
        yield from self._unchanged.files_with(word, tests)

    def users_of(self, path: str, *, tests: bool | None = None) -> Iterator[str]:
        """The files that use a source file: by an import, by a name that it declares, or by its path."""
        graph = self._graph([path])
        uses = NO_USES if language_of(path) and imports_of(path).needs_import else graph.uses_of(path)
        if uses is None:
            return
        folder, name = posixpath.split(path)
        stem = name.partition(".")[0]
        entry = imports_of(path).package_entry
        is_folder = uses.registers or stem == "mod" or bool(entry and entry.search(path))
        words = [stem, *([posixpath.basename(folder)] if is_folder and folder else ()), *uses.declared]
        # `jobs/sweep`, or `jobs.sweep`
        spelt = re.compile(rf"(?<![\w-])(?:{_spellings(path)})(?![\w-])")
        importing = re.compile(_IMPORTING.format("|".join(map(re.escape, words))), re.MULTILINE)
        seen = {path}
        for other in (found for word in words for found in self.files_with(word, tests=tests)):
            if other not in seen and tests in (None, is_test_path(other)):
                seen.add(other)
                near = (line for word in words for line in lines_near(word, self._files.text(other)))
                may_use = uses.declared or (language_of(other) and any(map(importing.search, near)))
                if may_use and self._may_import(other, path) and path in graph.used_by(other):
                    yield other
                elif _usage_of(other) in (Usage.CONFIGURATION, Usage.TEMPLATE):
                    text = self._files.text(other)
                    is_spelt = any(map(spelt.search, lines_near(stem or name, text)))
                    yield from [other] if is_spelt and spelt.search(without_comments(other, text)) else ()

    def is_library(self, path: str) -> bool:
        """Whether a source file belongs to a package that other projects may call. Nothing is parsed."""
        return imports_of(path).is_library(self._files, path)

    def serves_a_program(self, path: str) -> bool:
        """Whether such a package ships a program too, so that being public does not make a file's code its API."""
        return imports_of(path).serves_a_program(self._files, path)

    def graph(self, *, with_tests: bool = False) -> FileGraph:
        """Which files each file uses, for a walk from entry points. It may read the whole project."""
        return self._graph([path for path in self._files.sources if with_tests or not is_test_path(path)])

    def can_import(self, path: str, imported: Import) -> bool | None:
        """Whether the project has what a file imports. None for another's package, and where it cannot be told."""
        language, module, name = imports_of(path), imported.module, imported.name
        submodule = language.submodule(module, name) if name else None
        if submodule and self._files.imported(path, submodule):
            return True
        found = self._files.imported(path, module)
        if not found:
            return False if language.is_missing(self._files, path, module) else None
        if name in ("", "*", "default"):
            return True
        answers = {self._offers(other, name) for other in found}
        if answers == {False} and submodule and imports_of(found[0]).package_entry:
            # The name may be a folder or a compiled file beside the package's own.
            inside = posixpath.join(posixpath.dirname(found[0]), name)
            if any(each.startswith((f"{inside}/", f"{inside}.")) for each in self._files.tree.project_files()):
                return None
        return True if True in answers else None if None in answers else False

    def _may_import(self, user: str, path: str) -> bool:
        """A file's imports cost far less than all that it uses."""
        if not (language_of(user) and imports_of(user).needs_import):
            return True
        imports = self._facts([user], IMPORTS)[user]
        return not imports or any(path in self._files.imported(user, each.module) for each in imports)

    def _offers(self, path: str, name: str) -> bool | None:
        mentions = self._mentions_of(path)
        if mentions is None:
            return None
        usages = {usage for _, usage, is_member in mentions.of(name) if not is_member or usage not in _READING}
        if usages & {Usage.DEFINITION, Usage.IMPORT, Usage.EXPORT, Usage.WRITE}:
            return True
        return None if usages - {Usage.PROSE} or mentions.has_wildcard_import else False

    def _may_mean(self, reference: Reference, defined: Defined) -> bool:
        others = self.defined_in(reference.path) if language_of(reference.path) else []
        is_top_level = defined.qualified == defined.name
        if reference.path == defined.path or (
            defined.kind == "type" and _share_a_package(reference.path, defined.path)
        ):
            inside = f"{defined.qualified}."
            own = [defined] * (reference.path == defined.path) + [
                it for it in others if it.qualified.startswith(inside)
            ]
            return not _is_within(reference.line, [(each.line, each.end_line) for each in own])
        if reference.usage in _NOT_CODE:
            return True
        if runtime_of(reference.path) != runtime_of(defined.path):
            return False
        has_its_own = is_top_level and not reference.is_member and any(it.qualified == defined.name for it in others)
        return not has_its_own or _share_a_package(reference.path, defined.path)

    def _mentions_of(self, path: str) -> Mentions | None:
        if path not in self._mentions:
            is_read = language_of(path) and not self._files.is_bundle(path)
            self._mentions[path] = self._read([path], MENTIONS).get(path) if is_read else None
        return self._mentions[path]

    def _graph(self, targets: Sequence[str]) -> FileGraph:
        def read(paths: Sequence[str]) -> dict[str, Uses]:
            return self._read(paths, USES)

        return FileGraph(self._files, read, targets)

    def _read(self, paths: Sequence[str], analysis: Analysis[Fact]) -> dict[str, Fact]:
        """The one fact of each file that can be read."""
        found = {}
        for path, facts in self._facts(paths, analysis).items():
            try:
                # Generated files have no stored facts, but a generated route table uses names like any other file.
                [found[path]] = facts or analysis.find(self._files.module(path))
            except (Unavailable, RecursionError):
                continue
        return found


class UnchangedWords:
    """The words of the files that the run left alone, which the base and the present share."""

    def __init__(self, tree: Tree, changed: Collection[str], cache: Cache) -> None:
        self._tree = tree
        self._changed = changed
        self._cache = cache

    def files_with(self, word: str, tests: bool | None) -> Iterator[str]:
        for name, index in self._indexes.items():
            if tests is None or tests == (name == "tests"):
                yield from index.files_with(word)
            elif tests and name == "code":
                yield from filter(_may_hold_tests, index.files_with(word))

    @cached_property
    def _indexes(self) -> dict[str, WordIndex]:
        """Kept apart, so that a question about production code loads no test, and documents come last."""
        groups: dict[str, list[str]] = {"code": [], "tests": [], "prose": []}
        for path in self._tree.project_files():
            if (usage := _usage_of(path)) and path not in self._changed:
                groups["tests" if is_test_path(path) else "prose" if usage == Usage.PROSE else "code"].append(path)
        return {name: WordIndex(self._tree, sorted(paths), self._cache, name) for name, paths in groups.items()}


def _usage_of(path: str) -> str | None:
    """What a mention counts as in a file that is searched as plain text. None for a file that is never searched."""
    if is_installed(path):
        return None
    if is_source(path):
        return Usage.READ if language_of(path) else Usage.TEMPLATE
    usage = _USAGE_BY_SUFFIX.get(path[max(path.rfind("."), path.rfind("/")) + 1 :])
    return Usage.PROSE if usage == Usage.CONFIGURATION and path.startswith(_PLANNING_FOLDERS) else usage


def _may_hold_tests(path: str) -> bool:
    language = language_for(path)
    return bool(language and language.has_inline_tests)


def _share_a_package(path: str, other: str) -> bool:
    if runtime_of(path) != runtime_of(other):
        return False
    language = imports_of(other)
    return language.shares_packages and language.package_of(path) == language.package_of(other)


def _is_within(line: int, extents: Sequence[tuple[int, int]]) -> bool:
    return any(first <= line <= last for first, last in extents)


def _spellings(path: str) -> str:
    """A pattern for a file's name, or for its stem after its folder's name."""
    folder, name = posixpath.split(path)
    stem = re.escape(name.partition(".")[0])
    return rf"{re.escape(name)}|{re.escape(posixpath.basename(folder))}[./]{stem}" + ("" if folder else f"|{stem}(?=:)")
