"""The commands that run a project's tests."""

from __future__ import annotations

import json
import posixpath
import shlex
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial

from denominator.authoring.drafting.writing import is_literal
from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode
from denominator.evidence.tool_folders import is_tool_path
from denominator.evidence.trees import Tree
from denominator.languages import is_source
from denominator.patterns import regex
from denominator.source.roles import foreign_by_path, is_production_path, is_test_path
from denominator.toolchains import CheckKind, DraftStage, Project, Tool, all_tools, family_of, listed, tests_of

_OTHER_MANIFESTS = {"requirements.txt", "manage.py", "gradlew"}
_LOCK = regex(r"[^/]*[.-]lock(?:b|\.json|\.yaml)?")
_TEMPLATES = regex(r"(?:^|/)(?:templates?|\.[^/]*)/")
# These test the packages below them too.
_WHOLE_BUILD = regex(r"cargo|(?:\./)?(?:mvn|gradle)w?|dotnet")


@dataclass(frozen=True)
class PackageSuite:
    """A test command, and the folder that it runs in. `top` is the whole project, and `files` the package's own."""

    top: Project
    folder: str
    command: str
    family: str
    files: frozenset[str]
    locks: tuple[str, ...]

    @property
    def from_top(self) -> str:
        folder = f"./{self.folder}" if self.folder.startswith("-") else self.folder
        return f"cd {shlex.quote(folder)} && {self.command}" if folder else self.command

    @property
    def is_end_to_end(self) -> bool:
        """Whether its `test` script only starts a browser's runner, which needs a running application."""
        if self.command.split()[0] not in {name for tool in all_tools() for name in tool.runs_scripts}:
            return False
        script = json.loads(self.top.text(posixpath.join(self.folder, "package.json")))["scripts"]["test"]
        runners = [tool for tool in all_tools() if tool.name in script.split() and CheckKind.TEST in tool.checks]
        return bool(runners) and all(tool.is_end_to_end for tool in runners)


def package_suites(tree: Tree) -> list[PackageSuite]:
    """The suites at the top and of the packages below it, each test belonging to the nearest."""
    top = project_of(tree, own_files(tree))
    candidates = [suite for folder in _package_folders(top) for suite in _suites_in(top, folder)]
    builds = [suite for suite in candidates if _WHOLE_BUILD.match(suite.command)]
    kept: list[PackageSuite] = []
    for suite in reversed(candidates):
        if suite in builds:
            is_needed = not any(_is_below(suite.folder, each.folder) and suite.family == each.family for each in builds)
        else:
            inner = [each for each in kept if _is_below(each.folder, suite.folder)]
            is_needed = not (inner or suite.folder) or _has_own_tests(suite, inner)
        kept += [suite] if is_needed else []
    return kept[::-1]


def _has_own_tests(suite: PackageSuite, inner: Collection[PackageSuite]) -> bool:
    """A workspace's command only starts its packages' again, unless its runner has tests outside them."""
    paths = suite.files.difference(*(each.files for each in inner))
    if any(each.family == suite.family for each in inner) and any(x.test_files for x in family_of(suite.family)):
        return bool(tests_of(suite.family, "", paths))
    return any(is_test_path(path) and is_source(path) for path in paths)


def _package_folders(top: Project) -> list[str]:
    """Outer ones first."""
    manifests = listed(lambda tool: tool.manifests) | _OTHER_MANIFESTS
    paths = (path.rpartition("/") for path in top.files)
    folders = {
        folder for folder, _, name in paths if folder and (name in manifests or name.endswith((".sln", ".slnx")))
    }
    own = (each for each in folders if is_production_path(f"{each}/") and not foreign_by_path(f"{each}/"))
    return ["", *sorted(each for each in own if is_literal(each) and not _TEMPLATES.search(f"{each}/"))]


def _suites_in(top: Project, folder: str) -> Iterator[PackageSuite]:
    start = f"{folder}/" if folder else ""
    files = frozenset(path for path in top.files if path.startswith(start))
    # A workspace keeps one lock file, at its top, and that tells the package manager.
    locks, above = [path for path in top.files if _LOCK.fullmatch(posixpath.basename(path))], folder
    while not (nearest := sorted(path for path in locks if posixpath.dirname(path) == above)) and above:
        above = posixpath.dirname(above)
    names = {*(path.removeprefix(start) for path in files), *map(posixpath.basename, nearest)}
    for command, family in _commands(Project(names, lambda name: top.text(start + name))):
        yield PackageSuite(top, folder, command, family, files, tuple(path for path in nearest if path not in files))


def _is_below(folder: str, outer: str) -> bool:
    return folder != outer and (not outer or folder.startswith(f"{outer}/"))


def own_files(tree: Tree) -> set[str]:
    return {path for path in tree.project_files() if not is_tool_path(path)}


def project_of(tree: Tree, files: Collection[str]) -> Project:
    return Project(files, partial(_text, tree))


def suite_commands(tree: Tree, files: Collection[str]) -> list[str]:
    """One for each ecosystem at the top, or else the project's own `test` recipe."""
    return [command for command, _ in _commands(project_of(tree, files))]


def _commands(project: Project) -> list[tuple[str, str]]:
    """Each with its tool's family."""

    def drafts(when: DraftStage) -> list[tuple[str, str]]:
        tools = (tool for tool in all_tools() if tool.drafted is when)
        return [(command, tool.family) for tool in tools if (command := _draft(tool, project))]

    native = drafts(DraftStage.NATIVE)
    recipe = [] if native else drafts(DraftStage.RECIPE)[:1]
    return recipe or [*native, *drafts(DraftStage.BUILD)[:1], *drafts(DraftStage.SCRIPT)]


def _draft(tool: Tool, project: Project) -> str:
    if callable(tool.draft):
        return tool.draft(project)
    return tool.draft if any(name in project.files for name in tool.manifests.split()) else ""


def _text(tree: Tree, path: str) -> str:
    try:
        return decode(tree.read(path))
    except Unavailable:
        return ""
