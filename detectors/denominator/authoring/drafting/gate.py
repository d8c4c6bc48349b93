"""A standing gate: a contract for every change, and the settings that name it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Sequence

from denominator.authoring.drafting.habits import RecentCommit
from denominator.authoring.drafting.project import add_protects, add_steps, step_name, suite_steps, writable
from denominator.authoring.drafting.runners import PackageSuite, own_files, package_suites
from denominator.authoring.drafting.writing import Draft, comment, flow, listed, loose, scalar, switched_off
from denominator.contract.settings import SETTINGS_FILE
from denominator.engine.run.contracts import DEFAULT_NAMES
from denominator.evidence.globs import Globs
from denominator.evidence.trees import Tree
from denominator.languages import is_source
from denominator.model import counted
from denominator.patterns import regex
from denominator.source.roles import foreign_by_path, is_production_path, is_test_path

_WORKFLOW = ".github/workflows/detect.yml"
_PROSE = ("**/*.md", "**/*.rst", "**/*.adoc", "LICENSE*")
_DOCS = ("docs", "doc")
_TESTS = (
    *("**/tests/**", "**/test/**", "**/__tests__/**", "**/e2e/**", "**/*Tests/**"),
    *("**/*.test.*", "**/*.spec.*", "**/*_test.*", "**/test_*", "**/conftest.*"),
)
_KEEPS_BEHAVIOUR = regex(r"(?i)\b(?:refactor|renam|clean|tid[yi]|format|lint|style|chore|perf|typo|mov(?:e|ing)|bump)")
_ENOUGH_COMMITS = 5


def draft_gate(tree: Tree, name: str, history: Sequence[RecentCommit]) -> Draft:
    """A demand that one of the recent commits would not have met is left out, or only offered."""
    files, draft = own_files(tree), Draft()
    draft.add("What every change must meet. `detect plan` shows what this expects.", [f"name: {scalar(name)}"])
    sources = [path for path in files if is_source(path) and not foreign_by_path(path)]
    suites = package_suites(tree)
    runnable = [suite for suite in suites if not suite.is_end_to_end]
    # A contract must demand something. With tests to run, this would only refuse a turn that answers a question.
    if not (history and runnable):
        draft.add("The run must change something.", ["lands: tree"])
    if sources and not history:
        places = dict.fromkeys([*writable(files, sources), "docs/**", "**/*.md", SETTINGS_FILE, _WORKFLOW])
        draft.add("Where the run may write: source, tests, docs and manifests.", listed("writes_to", list(places)))
        draft.notes.append("With no history to go by, it keeps changes to the present folders.")
    changed = {path for commit in history for path in commit.paths} - {_WORKFLOW}
    add_protects(draft, files, changed, always=list(filter(tree.exists, [_WORKFLOW])))
    draft.add("The most that a change may touch.", switched_off(["budget: {files: 20, lines: 800}"]))
    steps, proofs = suite_steps(suites, lambda group: _when(_tested_by(group, suites)))
    for folder in dict.fromkeys(suite.folder for suite in runnable):
        steps += _new_test_step(draft, [suite for suite in runnable if suite.folder == folder], suites, history)
    add_steps(draft, tree, suites, steps, proofs)
    return draft


def draft_settings(tree: Tree, contract: str) -> Draft:
    """A package's own contract stands only if it says when it applies, since the others are for one job."""
    draft = Draft()
    found = (path for path in own_files(tree) if "/" in path and posixpath.basename(path) in DEFAULT_NAMES)
    inner = sorted(path for path in found if is_production_path(path) and not foreign_by_path(path))
    standing = [path for path in inner if re.search(rb"(?m)^when:", tree.read(path))]
    explanation = "Settings for every run of detect. These contracts are checked even when --contract names another."
    contracts = listed("contracts", [contract, *map(loose, standing)])
    # The one at the top is found anyway, and a file that sets nothing is no edit while it is uncommitted.
    draft.add(explanation, contracts if standing else switched_off(contracts))
    if others := [path for path in inner if path not in standing]:
        draft.lines += comment(f"To add these, give each `root: .` and a `when`: {', '.join(others)}")
    draft.add("Files that the source rules ignore.", switched_off(listed("exclude", ["legacy/**"])))
    softened = ["severity:", "  verified-nothing/no-assertion: warn"]
    draft.add("By rule or detector: fail, warn or off.", switched_off(softened))
    return draft


def _when(globs: Sequence[str]) -> list[str]:
    line = f"    when: {{changed: {flow(globs)}}}"
    return (
        [line]
        if len(listed("when: {changed", globs, "    ")) == 1
        else ["    when:", *listed("changed", globs, " " * 6)]
    )


def _start(suite: PackageSuite) -> str:
    return f"{suite.folder}/" if suite.folder else ""


def _inner_packages(suite: PackageSuite, suites: Collection[PackageSuite]) -> list[str]:
    """The globs that leave out the packages below it which its own runner tests by themselves."""
    alike = (each for each in suites if each.family == suite.family and each.folder != suite.folder)
    return [f"!{each.folder}/**" for each in alike if each.folder.startswith(_start(suite))]


def _tested_by(group: Sequence[PackageSuite], suites: Collection[PackageSuite]) -> list[str]:
    """All of a package but its docs, and the lock file of its workspace."""
    suite, start = group[0], _start(group[0])
    tests = [path for path in suite.files if is_test_path(path)]
    docs = [f"{start}{name}/" for name in _DOCS]
    docs = [each for each in docs if each == docs[0] or any(path.startswith(each) for path in suite.files)]
    skipped = [*(start + glob for glob in _PROSE), *(f"{x}**" for x in docs if not any(t.startswith(x) for t in tests))]
    # Prose among the tests is their data.
    data = [glob for glob in _TESTS[:3] if any(map(Globs([f"{glob}/*.md"]).matches, tests))]
    inner = _inner_packages(suite, suites) if len(group) == 1 else []
    return [f"{start}**", *map(loose, suite.locks), *(f"!{x}" for x in skipped), *(start + x for x in data), *inner]


def _production(suite: PackageSuite, suites: Collection[PackageSuite]) -> list[str]:
    """Globs of a package's shipped source. Empty if it has none."""
    start, inner = _start(suite), _inner_packages(suite, suites)
    own = list(filter(Globs(["**", *inner]).matches, suite.files))
    shipped = [x.removeprefix(start) for x in own if is_source(x) and is_production_path(x) and not foreign_by_path(x)]
    shipped = [path for path in shipped if not path.startswith(".")]
    nested = [path for path in shipped if "/" in path]
    globs = {f"{loose(path.partition('/')[0])}/**/*{posixpath.splitext(path)[1]}" for path in nested}
    globs |= {f"*{posixpath.splitext(path)[1]}" for path in shipped if "/" not in path}
    wanted = [start + glob for glob in sorted(globs)]
    tests = list(filter(Globs(wanted).matches, filter(is_test_path, own)))
    return wanted and [*wanted, *(f"!{x}" for x in _TESTS if any(map(Globs([x]).matches, tests))), *inner]


def _new_test_step(
    draft: Draft, group: Sequence[PackageSuite], suites: Collection[PackageSuite], history: Sequence[RecentCommit]
) -> list[str]:
    suite = group[0]
    if not (globs := _production(suite, suites)):
        return []
    is_code = Globs(globs).matches
    changes = [commit for commit in history if any(map(is_code, commit.paths))]
    tested = [each for each in changes if any(is_test_path(x) and x.startswith(_start(suite)) for x in each.paths)]
    commands = [suite.from_top, *(each.command for each in group[1:])]
    lines = [
        f"  - id: {step_name('tested', suite.folder)}",
        *_when(globs),
        "    unless: {label: refactor}",
        "    verify:",
        f"      - run: {scalar(' && '.join(commands))}",
        "        must_fail: before",
    ]
    purpose = "A change to the code needs a test that fails without it, unless it is labelled `refactor`."
    record = f"{len(tested)} of {counted(len(changes), 'recent change')} to it came with a test."
    is_habit = len(tested) == len(changes) >= _ENOUGH_COMMITS
    if is_habit and not any(_KEEPS_BEHAVIOUR.search(each.subject) for each in changes):
        draft.notes.append(f"It demands a failing test for changes to {suite.folder or 'the code'}: {record}")
        return [*comment(purpose, "  "), *lines]
    return [*comment(f"{purpose} {record}" if changes else purpose, "  "), *switched_off(lines, "  ")]
