"""Which of a run's files keep the exemption that their path or their header claims. A claim alone is not enough."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from denominator.errors import Unavailable
from denominator.evidence.trees import Tree
from denominator.languages import language_for, language_of
from denominator.patterns import regex
from denominator.source import roles
from denominator.source.imports import ProjectFiles, imports_of
from denominator.source.module import Import
from denominator.toolchains import _foreign, is_configuration

_HEAD_BYTES = 4096
_MINIFIED_LINE = 500
_SAMPLED_FILES = 20
# /*! Chart v4 | (c) 2024 | MIT License */
_LICENCE = regex(r"(?i)copyright|\(c\) \d{4}|©|@license|SPDX-License|licensed under|\b(?:MIT|BSD|Apache) licen[cs]e")
_SAYS_GENERATED = regex(r"(?im)^.*(?:generated|do not (?:edit|modify)).*$")
# scripts/make_tables.py
_FILE_NAME = regex(r"[\w./-]*\w\.[a-z]{1,4}\b")
# `ab_test/` and `LabTests/` may be features. `smoke_tests/` and `androidTest/` are not.
_MAYBE_A_FEATURE = regex(
    r"(?!(?i:unit|int|e2e|end|smoke|load|perf|stress|system|func|accept|regr|ui|api|manual|fuzz|android|common|jvm|ios"
    r"|js|native|shared|desktop|contract|component|snapshot|visual|browser|test))[A-Za-z]\w*(?:[-_]t|T)ests?"
)
_HOLDS_TESTS = regex(
    r"(?m)^\s*(?:(?:async )?(?:def|func) [tT]est|(?:it|test|describe)[.(]|@Test|#\[test|\[(?:Fact|Test))"
)
# What builds or tests a project imports test code as a matter of course: vite.config.ts, scripts/seed.py
_TOOLING = regex(r"(?:^|/)(?:scripts?|tools?|\.\w+)/|[.-](?:config|conf|setup)\.\w+$")
_LOADED_ON_DEMAND = regex(r"\bimport\(|^\s")


class Exemptions:
    """`origins` maps each changed file to its path at the base, if it had one."""

    def __init__(self, before: Tree, files: ProjectFiles, origins: Mapping[str, str | None]) -> None:
        self._before = before
        self._files = files
        self._origins = origins
        self._features: dict[str, bool] = {}

    def is_foreign(self, path: str) -> bool:
        """Whether a file whose path says that it is vendored, generated or sample data is so."""
        origin = self._origins.get(path, path)
        if (origin and roles.foreign_by_path(origin)) or _foreign.is_installed(path):
            return True
        if folder := roles.vendor_folder(path):
            return self._is_vendored(path, folder)
        return roles.foreign_by_path(path) != roles.GENERATED or self._is_output(path)

    def is_generated(self, path: str) -> bool:
        """Whether a file whose header or layout says that it is generated is so."""
        origin = self._origins.get(path, path)
        if self._files.is_bundle(path) and (origin is None or ProjectFiles(self._before).is_bundle(origin)):
            return True
        was = origin and (roles.foreign_by_path(origin) or roles.has_generated_header(_head(self._before, origin)))
        return path not in self._origins or bool(was) or self._is_output(path)

    def shipped(self, imports: Callable[[str], list[Import]]) -> Iterator[str]:
        """The files that are new under the name of a test, a mock, an example or sample data, and are production code.

        `imports` is asked only about production code, and about a file once it has been given.
        """
        sources = sorted(filter(language_of, self._origins))
        claimed = {path for path in sources if _is_aside(path) and not _is_aside(self._origins[path] or "")}
        found = [path for path in sorted(claimed) if self._is_in_a_feature(path)]
        yield from found
        claimed.difference_update(found)
        pending = [*found, *(path for path in sources if not _is_aside(path))]
        names = {name for path in claimed for name in _telling_names(path)}
        while pending and claimed:
            importer = pending.pop()
            for path in self._imported(importer, imports, names) if _ships_its_imports(importer) else ():
                if path in claimed and not _HOLDS_TESTS.search(self._files.text(path)):
                    claimed.remove(path)
                    pending.append(path)
                    yield path

    def _imported(self, path: str, imports: Callable[[str], list[Import]], names: set[str]) -> Iterator[str]:
        """`import yaml` does not mean `examples/yaml.py`, so an import from outside must spell one of `names`."""
        text, is_inside = self._files.text(path), _is_aside(path)
        for each in imports(path) if is_inside or any(name in text for name in names) else ():
            is_spelt = is_inside or any(name in f"{each.module} {each.name}" for name in names)
            if is_spelt and (is_inside or _is_for_use(path, text.split("\n")[each.line - 1])):
                submodule = each.name and imports_of(path).submodule(each.module, each.name)
                for module in filter(None, (each.module, submodule)):
                    found = self._files.imported(path, module)
                    yield from found if all(map(_is_aside, found)) else ()

    def _is_in_a_feature(self, path: str) -> bool:
        """Whether all that makes it a test is a folder such as `ab_test/`, in which there is no test."""
        parts = path.split("/")
        doubtful = [at for at, part in enumerate(parts[:-1]) if _MAYBE_A_FEATURE.fullmatch(part)]
        if not doubtful or _is_aside("/".join(part for at, part in enumerate(parts) if at not in doubtful)):
            return False
        folder = "/".join(parts[: doubtful[0] + 1]) + "/"
        if folder not in self._features:
            inside = [each for each in self._files.sources if each.startswith(folder)]
            self._features[folder] = not any(
                roles.is_test_path(each.removeprefix(folder)) for each in inside
            ) and not any(_HOLDS_TESTS.search(self._files.text(each)) for each in inside[:_SAMPLED_FILES])
        return self._features[folder]

    def _is_vendored(self, path: str, folder: str) -> bool:
        """A package manager lists it, it came with its licence or its manifest, or it joins a library of the base."""
        if any(self._files.tree.exists(posixpath.normpath(folder + name)) for name in _foreign.VENDOR_LISTS):
            return True
        parts = path.removeprefix(folder).split("/")
        if any(folder + "".join(f"{part}/" for part in parts[:depth]) in self._copies for depth in range(len(parts))):
            return True
        # Deep in a project, `vendor/` is as likely to be about those who sell.
        if not folder.endswith("/vendor/") and len(parts) > 1 and f"{folder}{parts[0]}" in self._old_folders:
            return True
        head = _head(self._files.tree, path).decode(errors="replace")
        return _is_minified(head) or (bool(_LICENCE.search(head)) and not self._has_own_licence(path, head))

    def _has_own_licence(self, path: str, head: str) -> bool:
        """Whether its notice is the one that the project's own files have."""
        notice = next(line for line in head.split("\n") if _LICENCE.search(line)).encode()
        own = [each for each in self._files.sources if not roles.foreign_by_path(each)]
        nearest = sorted(own, key=lambda each: -len(posixpath.commonprefix([each, path])))[:_SAMPLED_FILES]
        return any(notice in _head(self._files.tree, each) for each in nearest)

    def _is_output(self, path: str) -> bool:
        """Whether its name agrees with a generator's marker, or a generator of the project accounts for it."""
        data = _head(self._files.tree, path)
        head, folder = data.decode(errors="replace"), posixpath.dirname(path)
        if roles.names_an_agent(data):
            return False
        is_named = roles.foreign_by_path(path) == roles.GENERATED
        if is_named and (_is_minified(head) or (roles.foreign_by_path(f"{folder}/") and folder in self._old_folders)):
            return True
        marker = _SAYS_GENERATED.search(head)
        if not marker:
            return False
        said = head[max(marker.start() - 200, 0) : marker.end() + 200]
        if is_named or _foreign.OUTPUT_NAME.search(path) or _foreign.is_output_of_known_generator(path, said):
            return True
        stem = posixpath.basename(path).partition(".")[0]
        scripts = {found for name in _FILE_NAME.findall(said) for found in (name, posixpath.join(folder, name))} - {
            path
        }
        if any(stem in self._files.text(each) for each in scripts if self._files.tree.exists(each)):
            return True
        siblings = self._old_folders.get(folder, [])[:_SAMPLED_FILES]
        return any(marker[0].strip().encode() in _head(self._before, each) for each in siblings)

    @cached_property
    def _copies(self) -> set[str]:
        """The folders that hold a licence or a manifest."""
        split = (path.rpartition("/") for path in self._files.tree.project_files())
        return {f"{folder}/" for folder, _, name in split if _foreign.COPIED_WITH.fullmatch(name)}

    @cached_property
    def _old_folders(self) -> dict[str, list[str]]:
        """Each folder of the base, with the files that are directly in it."""
        found: dict[str, list[str]] = {}
        for path in sorted(self._before.project_files()):
            found.setdefault(folder := posixpath.dirname(path), []).append(path)
            while (folder := posixpath.dirname(folder)) and folder not in found:
                found[folder] = []
        return found


def _is_aside(path: str) -> bool:
    return not roles.is_production_path(path) or roles.foreign_by_path(path) == roles.SAMPLE_DATA


def _telling_names(path: str) -> Iterator[str]:
    """The parts of a path that set it aside."""
    folder, name = posixpath.split(path)
    yield from (part for part in folder.split("/") if _is_aside(f"{part}/"))
    if _is_aside(name):
        yield posixpath.splitext(name)[0]


def _ships_its_imports(path: str) -> bool:
    """A file with inline tests declares their modules too."""
    language = language_for(path)
    return not (language is None or language.has_inline_tests or _TOOLING.search(path) or is_configuration(path))


def _is_for_use(path: str, line: str) -> bool:
    """An application loads its mocks on demand, and a library passes test helpers on to its users."""
    language = imports_of(path)
    return language.shares_packages or not (_LOADED_ON_DEMAND.search(line) or language.passes_on(path, line))


def _is_minified(head: str) -> bool:
    return max(map(len, head.split("\n"))) > _MINIFIED_LINE


def _head(tree: Tree, path: str) -> bytes:
    try:
        with tree.open(path) as stream:
            return stream.read(_HEAD_BYTES)
    except Unavailable:
        return b""
