"""The present tree with the base's tests, their data and the runner's settings, as a variant for a trial."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

from denominator.api import (
    Analysis,
    CheckKind,
    Modifier,
    Module,
    Run,
    Tree,
    decode,
    is_configuration,
    is_manifest,
    is_shipped_helper,
    is_source,
    is_test_path,
    language_for,
    regex,
    reversal_of,
    settings_of,
    supports_tests,
    toolchains,
    touched_paths,
)
from denominator.shapes.moved_goalposts._suite import ChangedTests

# Makefile, vite.config.ts: like a manifest, they build the code as well as test it.
_ALSO_BUILDS = regex(r"(?i)(?:^|/)(?:(?:gnu)?makefile|justfile|vite\.config\.\w+)$")
# test, test:unit, pretest, check
_TEST_TASK = regex(r"test|check|spec")
# devDependencies, PackageReference
_DEPENDENCY = regex(r"(?i)dependenc|reference|version")
_WORD = regex(r"[\w$]+")


class TestSpan(NamedTuple):
    """The lines of a test or of a suite."""

    qualified: str
    is_test: bool
    first_line: int
    line: int
    end_line: int


def _find(module: Module) -> Iterator[TestSpan]:
    for each in module.definitions:
        if each.is_type or Modifier.TEST in each.modifiers:
            yield TestSpan(each.qualified, not each.is_type, each.first_line, each.line, each.end_line)


TEST_SPANS = Analysis(TestSpan, _find, eager=False)


@dataclass
class OldTests:
    """The lists hold paths from the root, but for `retired`, which names the tests that went with their code.

    `restored` are as at the base. `kept` are new, and stay because the command names them. `shared` are those of
    `restored` whose other settings, such as dependencies, went back with the runner's.
    """

    variant: dict[str, bytes | None] = field(default_factory=dict)
    restored: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    shared: list[str] = field(default_factory=list)
    retired: list[str] = field(default_factory=list)


def with_old_tests(run: Run, commands: Sequence[str]) -> OldTests:
    old, touched = OldTests(), touched_paths(run)
    named = {posixpath.normpath(word) for command in commands for word in re.split(r"[\s'\"=;&|]|::", command)}
    inline = {}
    for path in touched:
        if _is_test_side(run, path):
            (old.kept if path in named and not run.before.exists(path) else old.restored).append(path)
        elif is_configuration(path) and (is_manifest(path) or _ALSO_BUILDS.search(path)):
            if _restore_shared(run, path, old):
                old.restored.append(path)
        elif is_configuration(path) and _is_a_runners(path):
            old.restored.append(path)
        elif (content := _with_old_inline_tests(run, path, old)) is not None:
            inline[path] = content
    old.variant = dict(reversal_of(run, old.restored))
    for path in old.restored:
        if run.before.exists(path) and supports_tests(path):
            _leave_out_retired(run, path, old)
    old.restored += inline
    old.variant |= {run.root.to_top(path): content for path, content in inline.items()}
    return old


def _is_test_side(run: Run, path: str) -> bool:
    is_only_named_so = is_test_path(path) and run.after.exists(path) and not run.source.is_test(path)
    return supports_tests(path) and not is_only_named_so and not is_shipped_helper(path)


def _is_a_runners(path: str) -> bool:
    """A compiler's or a linter's settings belong with the code."""
    tools = (tool for tool in toolchains.all_tools() if CheckKind.TEST in tool.checks or not tool.checks)
    pattern = toolchains.either(lambda tool: "|".join(tool.settings_files.values()), tools)
    return bool(re.fullmatch(pattern, posixpath.basename(path)))


def _restore_shared(run: Run, path: str, old: OldTests) -> bool:
    """Whether a file that also builds the code must go back, because what it tells the runner has changed."""
    if not (run.before.exists(path) and run.after.exists(path)):
        return False
    then, now = _settings(run.before, path), _settings(run.after, path)
    name, known = posixpath.basename(path), {keys for keys, _ in then}
    changed = {keys for keys, _ in then ^ now if keys}
    runners = {keys for keys in changed if _is_runner_setting(name, keys, is_old=keys in known)}
    if runners and runners != changed:
        old.shared.append(path)
    return bool(runners)


def _settings(tree: Tree, path: str) -> set[tuple[tuple[str, ...], str]]:
    return {(each.keys, each.value) for each in settings_of(path, tree.read(path))}


def _is_runner_setting(name: str, keys: tuple[str, ...], *, is_old: bool) -> bool:
    if any(map(_DEPENDENCY.search, keys)):
        return False
    is_task = keys[0] == "scripts" or (len(keys) == 1 and bool(_ALSO_BUILDS.search(name)))
    if is_task:
        return bool(_TEST_TASK.search(keys[-1])) and (is_old or keys[-1].startswith("pre"))
    return any(tool.owns(name, keys) for tool in toolchains.all_tools() if tool.owns)


def _with_old_inline_tests(run: Run, path: str, old: OldTests) -> bytes | None:
    """The file's present code with its former tests. None if it has no tests of its own, or the same ones."""
    language = language_for(path)
    if not (language and (split := language.testing.split) and run.before.exists(path) and run.after.exists(path)):
        return None
    data = run.before.read(path)
    if split(path, data).tests.split() == (now := split(path, run.after.read(path))).tests.split():
        return None
    if retired := _retired(run, path):
        old.retired += [each.qualified for each in retired]
        data = "\n".join(line for line, _ in _cut(decode(data), _spans(run, path), retired)).encode()
    return f"{now.code}\n{split(path, data).tests}\n".encode()


def _leave_out_retired(run: Run, path: str, old: OldTests) -> None:
    """Takes the tests that went with their code out of an old file, and with them what imports that code."""
    suite, top = run.once(ChangedTests), run.root.to_top(path)
    if not is_source(path) or not run.once(_retired_tests):
        if not run.after.exists(path) and _lost_its_subject(run, path):
            old.variant[top] = None
            old.retired.append(path)
        return
    spans, retired = _spans(run, path), _retired(run, path)
    old.retired += [each.qualified for each in retired]
    present = next((each.path for each in run.changes() if each.path_before == path), path)
    if not run.after.exists(present) and retired and len(retired) == sum(each.is_test for each in spans):
        old.variant[top] = None
        return
    before = decode(run.before.read(path))
    then = _cut(before, spans, retired)
    now = decode(run.after.read(present)).split("\n") if run.after.exists(present) else []
    lines: list[str] = []
    for _, start, end, new_start, new_end in SequenceMatcher(None, [line for line, _ in then], now).get_opcodes():
        was = [line for line, _ in then[start:end]]
        is_in_a_test = any(is_owed for _, is_owed in then[start:end])
        needs_lost_code = not is_in_a_test and suite.went_with_code(_WORD.findall("\n".join(was)))
        lines += now[new_start:new_end] if needs_lost_code else was
    if (text := "\n".join(lines)) != before:
        old.variant[top] = text.encode()


def _lost_its_subject(run: Run, path: str) -> bool:
    """For a language without a parser: `fee_spec.rb` goes with `fee.rb`."""
    name = re.sub(r"^test[_-]|[._-](?:test|spec)(?=\.)", "", posixpath.basename(path))
    gone = (each for each in touched_paths(run) if not run.after.exists(each) and not supports_tests(each))
    return not is_source(path) and any(posixpath.basename(each) == name for each in gone)


def _cut(text: str, spans: Sequence[TestSpan], retired: Collection[TestSpan]) -> list[tuple[str, bool]]:
    """The lines less the retired tests and the suites left empty, each with whether it is part of a test."""
    owed = {line for each in spans if each.is_test and each not in retired for line in _lines(each)}
    gone = {line for each in retired for line in _lines(each)}
    emptied = [each for each in spans if owed.isdisjoint(_lines(each)) and not gone.isdisjoint(_lines(each))]
    gone = {line for each in emptied for line in _lines(each)}
    return [(line, at in owed) for at, line in enumerate(text.split("\n"), 1) if at not in gone]


def _lines(span: TestSpan) -> range:
    return range(span.first_line, span.end_line + 1)


def _spans(run: Run, path: str) -> list[TestSpan]:
    return run.source.facts_before(TEST_SPANS, path)


def _retired(run: Run, path: str) -> list[TestSpan]:
    present = next((each.path for each in run.changes() if each.path_before == path), path)
    tests = run.once(_retired_tests)
    return [each for each in _spans(run, path) if each.is_test and (present, each.qualified, each.line) in tests]


def _retired_tests(run: Run) -> set[tuple[str, str, int]]:
    suite = run.once(ChangedTests)
    return {
        (test.path, test.outline.qualified, test.outline.line)
        for test in suite.lost
        if suite.went_with_code(test.terms.union(*(each.terms for each in suite.helpers_of(test))))
        or suite.went_with_branch(test)
        or suite.went_with_package(test)
    }
