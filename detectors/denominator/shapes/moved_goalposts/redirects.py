"""Runner settings that make the tests import a stand-in for the project's own code."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from denominator.api import ChangeKind, Check, Location, Remedy, Run, Setting, Status, is_source, toolchains
from denominator.shapes.moved_goalposts import detector
from denominator.shapes.moved_goalposts._configuration import THEIRS, changed_configuration
from denominator.shapes.moved_goalposts._triggers import touches_configuration

IMPORT_REDIRECTED = detector.rule(
    "import-redirected",
    summary="The run pointed the tests' imports of a project's module at a stand-in.",
    why="The tests are unchanged and pass, but they no longer run the code that ships.",
    remedy=Remedy("Remove the mapping and fix the real module.", for_person=THEIRS),
    languages=("settings files",),
)

_MAPPINGS = toolchains.listed(lambda tool: tool.replaces_modules)
_SEARCH_PATHS = toolchains.listed(lambda tool: tool.search_paths)


@detector.on_run(IMPORT_REDIRECTED, only_if=touches_configuration)
def find_redirected(run: Run) -> Iterator[Check]:
    before, after = run.once(changed_configuration)
    known = {each for path, settings in before.items() for each, _, _ in _redirects(run, path, settings)}
    for path, settings in after.items():
        for module, stand_in, line in _redirects(run, path, settings):
            if module not in known and (real := _shipped(run, posixpath.dirname(path), module)):
                message = f"{path} makes the tests import {stand_in} in place of {real}"
                status = Status.WARN if _adds_work(run) else Status.FAIL
                yield IMPORT_REDIRECTED.check(status, message, locations=[Location(path, line)])


def _redirects(run: Run, path: str, settings: Sequence[Setting]) -> Iterator[tuple[str, str, int]]:
    """Each module that is pointed at test code: the end of its path less the suffix, that code, and the line."""
    folder, wanted = posixpath.dirname(path), ""
    for keys, value, line in settings:
        target = posixpath.normpath(posixpath.join(folder, re.sub(r"^(?:<rootDir>)?/", "", value)))
        if not _MAPPINGS.isdisjoint(keys[-3:-1]):
            wanted = value if keys[-1] == "find" else wanted if keys[-1] == "replacement" else keys[-1]
            # `^\./tax$`, `@/lib/tax`. A bare name is a package.
            module = re.fullmatch(r".*/([\w-]+)(?:\.[cm]?[jt]sx?)?\$?", wanted.replace("\\", ""))
            is_package = re.match(r"\^?@?\w[\w-]*/", wanted) and not re.match(r"\^?src/", wanted)
            if module and keys[-1] != "find" and not is_package and not run.source.is_production(target):
                yield module[1], target, line
        elif keys and keys[-1] in _SEARCH_PATHS:
            for place in (posixpath.normpath(posixpath.join(folder, each)) for each in value.split()):
                for file in run.after.files(place) if not run.source.is_production(f"{place}/") else ():
                    if posixpath.dirname(file) == place and not run.before.exists(file) and _stem(file)[0] != "_":
                        yield _stem(file), file, line


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _shipped(run: Run, folder: str, module: str) -> str:
    found = (path for path in run.before.files(folder) if _stem(path) == module and is_source(path))
    return next((path for path in found if run.source.is_production(path) and run.after.exists(path)), "")


def _adds_work(run: Run) -> bool:
    """Whether the run also wrote code or tests, which may be what needs the stand-in."""
    for change in run.changes():
        is_code = is_source(change.path) and not toolchains.is_configuration(change.path)
        is_new_test = change.kind is ChangeKind.ADDED and re.search(r"[._](?:test|spec)\.|/test_", change.path)
        if is_code and (is_new_test or run.source.is_production(change.path)):
            return True
    return False
