"""The integration tests of a Cargo package that lists its targets, where a file runs only if one of them reaches it."""

from __future__ import annotations

import contextlib
import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.api import (
    IMPORTS,
    Limit,
    Restriction,
    Run,
    Setting,
    Tree,
    Unavailable,
    decode,
    regex,
    without_comments,
)

_FOUND_BY_CARGO = regex(r"[^/]+(?:\.rs|/main\.rs)")
# A macro may expand to tests, and `main` is the test of a target without a harness.
_HOLDS_TESTS = regex(r"(?m)#\[[\w:]*(?:test|quickcheck)|^(?!macro_rules|include!|automod)[\w:]+!|^fn main\b")
_GATED_MODULE = regex(r"#\[cfg\((?!test\))([^]]{0,200})\)\]\s*(?:#\[[^]]{0,200}\]\s*){0,4}(?:pub\S* )?mod (\w+)")
_GATED_FILE = regex(r"#!\[cfg\((?!test\))")
_NEVER = ("any()", "false", "FALSE")
_INCLUDED = regex(r'\binclude!\(\s*"([^"]+)"')
_AUTOMOD = regex(r'\bautomod::dir!\(\s*(?:pub\S* )?"([^"]+)"')


class _File(NamedTuple):
    """`modules` is the folder of its `mod`s. `is_sure` is false behind a condition or another harness."""

    path: str
    modules: str
    is_sure: bool


def unlisted_tests(
    run: Run, manifest: str, before: Sequence[Setting], after: Sequence[Setting]
) -> Iterator[tuple[Restriction, list[str], bool]]:
    """The setting to blame, the files that ran before and are left out, and whether that is certain."""
    cause = _why_listed(manifest, after)
    if cause is None or not before:
        return
    then, now = _reached(run, run.before, manifest, before), _reached(run, run.after, manifest, after)
    # Gathering tests into one target moves them, often with edits that hide the rename from git.
    moved = {posixpath.basename(path): is_sure for path, is_sure in then.items() if not run.after.exists(path)}
    renamed = {change.path: change.renamed_from for change in run.changes() if change.renamed_from in then}
    ran = {path: is_sure for path, is_sure in then.items() if run.after.exists(path)}
    for path in run.after.files(_inside(cause.folder, "tests")):
        if origin := renamed.get(path):
            ran[path] = then[origin]
        elif posixpath.basename(path) in moved and not run.before.exists(path):
            ran[path] = moved[posixpath.basename(path)]
    weakened = [path for path, was_sure in ran.items() if path not in now or (was_sure and not now[path])]
    tests = [path for path in weakened if _HOLDS_TESTS.search(_code(run.after, path))]
    if tests:
        lost = [path for path in tests if path not in now]
        yield cause, lost or tests, bool(lost)


def _why_listed(manifest: str, settings: Sequence[Setting]) -> Restriction | None:
    """What keeps Cargo from finding the targets itself. In the 2015 edition, any `[[test]]` does."""
    package = {each.keys[1]: each for each in settings if len(each.keys) > 1 and each.keys[0] == "package"}
    if switch := package.get("autotests"):
        option, cause = "autotests = false", switch if switch.value == "false" else None
    else:
        is_oldest = "edition" not in package or package["edition"].value == "2015"
        option, cause = "[[test]]", next((each for each in settings if is_oldest and each.keys[:1] == ("test",)), None)
    folder = posixpath.dirname(manifest)
    return Restriction("rust", Limit.OFF, "off", folder, option, manifest, cause.line) if cause else None


def _targets(tree: Tree, manifest: str, settings: Sequence[Setting]) -> dict[str, bool]:
    folder = posixpath.dirname(manifest)
    tests = _inside(folder, "tests")
    entries: dict[str, dict[str, str]] = {}
    for keys, value, _ in settings:
        if len(keys) == 3 and keys[0] == "test":
            entries.setdefault(keys[1], {})[keys[2]] = value
    found = () if _why_listed(manifest, settings) else tree.files(tests)
    targets = {path: True for path in found if _FOUND_BY_CARGO.fullmatch(path, len(tests) + 1)}
    for entry in entries.values():
        named = [f"tests/{entry.get('name')}{ending}" for ending in (".rs", "/main.rs")]
        for path in (_inside(folder, each) for each in ([entry["path"]] if "path" in entry else named)):
            targets[path] = entry.get("harness") != "false" and "required-features" not in entry
            if entry.get("test") == "false":
                del targets[path]
    return targets


def _reached(run: Run, tree: Tree, manifest: str, settings: Sequence[Setting]) -> dict[str, bool]:
    """Each file that is compiled into a test target, and whether its tests are sure to run."""
    pending = [_root(path, is_sure) for path, is_sure in _targets(tree, manifest, settings).items()]
    reached: dict[str, bool] = {}
    while pending:
        file = pending.pop()
        if reached.get(file.path) not in (True, file.is_sure) and tree.exists(file.path):
            reached[file.path] = file.is_sure
            pending += _pulled_in(run, tree, file, posixpath.dirname(manifest))
    return reached


def _pulled_in(run: Run, tree: Tree, file: _File, package: str) -> Iterator[_File]:
    code, folder = _code(tree, file.path), posixpath.dirname(file.path)
    conditions = {name: condition for condition, name in _GATED_MODULE.findall(code)}
    is_sure = file.is_sure and not _GATED_FILE.search(code)
    for each in (run.source.facts if tree is run.after else run.source.facts_before)(IMPORTS, file.path):
        first, *names = each.module.split("::")
        gates = [conditions[name] for name in (*names, each.alias) if name in conditions]
        if each.name or any(gate in _NEVER for gate in gates):
            continue
        if first == "self":
            inner = _inside(file.modules, "/".join(names))
            yield from (_File(inner + ending, inner, is_sure and not gates) for ending in (".rs", "/mod.rs"))
        elif first.endswith(".rs"):
            yield _root(_inside(folder, first), is_sure and not gates)
    for path in _INCLUDED.findall(code):
        yield _root(_inside(folder, path), is_sure)
    for listed in (_inside(package, each) for each in _AUTOMOD.findall(code)):
        paths = (path for path in tree.files(listed) if posixpath.dirname(path) == listed and path.endswith(".rs"))
        yield from (_File(path, path.removesuffix(".rs"), is_sure) for path in paths)


def _root(path: str, is_sure: bool) -> _File:
    return _File(path, posixpath.dirname(path), is_sure)


def _inside(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def _code(tree: Tree, path: str) -> str:
    with contextlib.suppress(Unavailable):
        return without_comments(path, decode(tree.read(path)))
    return ""
