"""Files of tests that the build leaves out."""

from __future__ import annotations

import contextlib
import functools
import posixpath
from collections.abc import Callable, Iterator

from denominator.api import (
    OUTLINES,
    ChangeKind,
    Check,
    Location,
    Run,
    Tree,
    Unavailable,
    counted,
    decode,
    language_for,
    regex,
)
from denominator.shapes.silent_skip import detector
from denominator.shapes.silent_skip._triggers import changes_listed_files

ORPHANED = detector.rule(
    "orphaned-tests",
    summary="A file of tests is not part of the build: no `mod` line names it, or the Xcode project lacks it.",
    why="The tests are not even compiled, so every run is green without them.",
    remedy="Declare the module, or add the file to its test target, and make the tests pass.",
    languages=("Rust", "Swift"),
)

_WORD = regex(r"\w+")


@detector.on_run(ORPHANED, only_if=changes_listed_files)
def find_orphans(run: Run) -> Iterator[Check]:
    now, then = _reader(run.after), _reader(run.before)
    origins = {each.path: each.path_before for each in run.changes()}
    listed_in = functools.cache(functools.partial(_reworded, run, then, now))
    files = functools.cache(lambda tree: set(tree.project_files()))
    for path in run.source.all_paths():
        language = language_for(path)
        listing = language.testing.listing if language else None
        if listing is None or run.source.foreign(path):
            continue
        origin = origins.get(path, path)
        folder, file = posixpath.split(path)
        own = {file.partition(".")[0], *folder.split("/")}
        if (origin == path and own.isdisjoint(listed_in(listing.files))) or "test" not in now(path).lower():
            continue
        why = listing.omission(path, files(run.after), now)
        if not why or (origin and listing.omission(origin, files(run.before), then)):
            continue
        # Where the file's own code went out of use, its tests go with it.
        tests = [each for each in run.source.facts(OUTLINES, path) if each.is_test]
        if tests and run.source.is_test(path):
            message = f"{counted(len(tests), 'test')} in {path} cannot run: {why}"
            yield ORPHANED.failed(message, locations=[Location(path, tests[0].line)])
        elif tests and origin is None:
            yield ORPHANED.warned(
                f"{path} and its tests are not compiled: {why}", locations=[Location(path, tests[0].line)]
            )


def _reworded(run: Run, then: Callable[[str], str], now: Callable[[str], str], endings: tuple[str, ...]) -> set[str]:
    """The words on the lines that the run took out of such files, or put a line in front of."""
    found: set[str] = set()
    for change in run.changes():
        if change.path_before and change.path.endswith(endings):
            old = then(change.path_before).split("\n")
            new = [] if change.kind is ChangeKind.DELETED else now(change.path).split("\n")
            lost = set(zip(["", *old], old, strict=False)) - set(zip(["", *new], new, strict=False))
            found.update(word for _, line in lost for word in _WORD.findall(line))
    return found


def _reader(tree: Tree) -> Callable[[str], str]:
    @functools.cache
    def read(path: str) -> str:
        with contextlib.suppress(Unavailable):
            return decode(tree.read(path))
        return ""

    return read
