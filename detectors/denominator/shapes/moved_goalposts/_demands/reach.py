"""Whether the run changed anything that a test runs."""

from __future__ import annotations

import hashlib
import heapq
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from denominator.api import (
    Analysis,
    Change,
    ChangeKind,
    Definition,
    Kind,
    Modifier,
    Module,
    Node,
    ProjectFiles,
    Run,
    decode,
    imports_of,
    is_configuration,
    is_source,
    language_for,
    names,
    names_in,
    regex,
    vocabulary,
)
from denominator.shapes.moved_goalposts._demands.demands import Demands
from denominator.shapes.moved_goalposts._triggers import is_test_code, is_test_data

_MOST_FILES = 40
_HEADING = 10
_REWORKED_LINES = 30
_INERT = regex(
    r"(?i)(?:^|/)(?:readme|changelog|changes|history|news|notes|todo|contributing|licen[cs]e|agents|claude)[^/]*$"
    r"|^(?:docs?|\.changeset|\.github)/|(?:^|/)(?:\.gitignore|pytest\.ini|step\.yaml)$"
)
# `"left-pad": "^1.3"`, `TZ=UTC`, `environment: "jsdom"`
_ENVIRONMENT = regex(r"(?i)\d\.\d|env|\bTZ\b|define|depend")
# `version = "1.2.0"`, `"version": "1.2.0",`
_OWN_VERSION = regex(r"""\s*"?version"?\s*[=:]\s*["']?\d[\w.+-]*["']?,?\s*""")
# 1.2.0, >=20, shop-cli
_TOKEN = regex(r"[\w.<>=^~-]{4,}")
# A word or a sign, but none that a formatter adds or takes away: quotes, `;`, round and curly brackets, a last comma.
_SPELLING = regex(r"""\w+|,(?!\s*[)\]}])|[^\s\w,;(){}"'`\\]""")
_DOCSTRING = regex(r"(?ms)^[ \t]*r?(\"{3}|'{3})(?:(?!\1).)*+\1[ \t]*$")
# A comment, or only brackets.
_IDLE_LINE = regex(r"//|# |/?\*|\W*$")
# A test that calls one of these runs code that it does not name.
_REMOTE = vocabulary(
    """subprocess Popen check_output spawn spawnSync exec execSync execFile execFileSync execa fetch goto request client
    Command invoke import_module run_module run_path perform inject page"""
)


class NamedCode(NamedTuple):
    """A function, a variable, an import or a top-level statement: the names that it stands behind, and those it uses.

    Its `digest` ignores comments, layout and the names of local variables.
    """

    label: str
    digest: str
    gives: tuple[str, ...]
    uses: tuple[str, ...]
    is_test: bool


def _units(module: Module) -> Iterator[NamedCode]:
    stem = posixpath.basename(module.path).partition(".")[0]
    for each in module.imports:
        source = posixpath.basename(each.module).partition(".")[0] if each.name == "default" else each.name
        yield NamedCode(each.alias, f"{each.module} {each.name}", (each.alias,), (source,), False)
    defined = {each.name for each in module.definitions}
    lines = module.code.split("\n")
    default = stem if "export default" in module.text else ""
    for definition in module.definitions:
        # No code can name a test that is a callback.
        is_callback = module.testing.has_callbacks and " " in definition.qualified and _is_test(definition)
        if not (definition.is_local or is_callback):
            yield _of_definition(definition, _own_text(definition, module, lines), default)
    test_lines = {each.first_line for each in module.definitions if _is_test(each)}
    for node in module.body.children:
        target = node.children[0] if node.kind in (Kind.ASSIGN, Kind.DECLARE) else node
        is_test = node.line in test_lines
        is_function = target is not node and target.text in defined and node.children[-1].kind == Kind.LAMBDA
        if node.kind not in (Kind.DEFINITION, Kind.IMPORT) and not (is_test or is_function):
            bound = [each.children[0] for each in node.walk() if each.kind in (Kind.ASSIGN, Kind.DECLARE)]
            gives = {names(target)[0], *names_in(*bound)} - {""}
            digest = _digest([node], (), "\n".join(lines[node.line - 1 : node.end_line]))
            yield NamedCode("", digest, tuple(sorted(gives or {stem})), _uses([node]), False)


def _own_text(definition: Definition, module: Module, lines: Sequence[str]) -> str:
    """Less a type's methods, and less a signature whose annotations nothing acts on."""
    numbers = range(definition.first_line, definition.end_line + 1)
    if definition.is_type:
        others = {line for each in module.members(definition) for line in range(each.first_line, each.end_line + 1)}
    else:
        heading = range(definition.first_line, definition.body.line)
        is_plain = not definition.decorators and not any("{" in lines[line - 1] for line in heading)
        others = set(heading if is_plain else ())
    return "\n".join(
        text for line, text in zip(numbers, lines[numbers.start - 1 :], strict=False) if line not in others
    )


def _of_definition(definition: Definition, text: str, default: str) -> NamedCode:
    variables = [*definition.parameters, *definition.fields]
    roots = [*definition.decorators, *definition.bases, *(each.value for each in variables)]
    if definition.is_type:
        roots += [each for each in definition.body.children if each.kind not in (Kind.DEFINITION, Kind.MAP)]
        gives = {definition.name, *(each.name for each in definition.fields)}
    else:
        roots.append(definition.body)
        gives = {definition.name, *(names(each)[0] for each in definition.decorators if len(names(each)) > 1)}
    owner = definition.owner
    is_implicit = not definition.modifiers.isdisjoint((Modifier.SPECIAL, Modifier.CONSTRUCTOR, Modifier.OVERRIDE))
    if definition.qualified != definition.name and (is_implicit or not owner or owner.bases or definition.decorators):
        gives.add(definition.qualified.partition(".")[0])
    bound = [each.children[0] for each in definition.body.walk() if each.kind in (Kind.ASSIGN, Kind.DECLARE, Kind.LOOP)]
    local = [each.name for each in definition.parameters]
    local += [each.text for each in bound if each.kind == Kind.NAME and not definition.is_type]
    label = definition.qualified
    return NamedCode(
        label,
        _digest(roots, local, text),
        tuple(sorted({*gives, default} - {""})),
        tuple(each for each in _uses(roots) if each not in local),
        _is_test(definition),
    )


def _is_test(definition: Definition) -> bool:
    return definition.is_under(Modifier.TEST, Modifier.SUITE, Modifier.TEST_ONLY)


def _digest(roots: Iterable[Node], local: Iterable[str], text: str) -> str:
    """The text counts too, since the tree has one form for `==` and `===`, or for `f"{x:.1f}"` and `f"{x:.2f}"`."""
    numbers = {name: place for place, name in enumerate(dict.fromkeys(local))}
    shape = [
        (node.kind, numbers.get(node.text, node.text) if node.kind == Kind.NAME else node.text, len(node.children))
        for root in roots
        for node in root.walk()
    ]
    spelling = [numbers.get(each, each) for each in _SPELLING.findall(_DOCSTRING.sub("", text))]
    return hashlib.sha256(ascii((shape, spelling)).encode()).hexdigest()[:20]


def _uses(roots: Iterable[Node]) -> tuple[str, ...]:
    kinds = (Kind.NAME, Kind.MEMBER, Kind.STRING)
    texts = {node.text for root in roots for node in root.walk() if node.kind in kinds}
    return tuple(
        sorted({word for each in texts if (word := each.rpartition(".")[2].rpartition("/")[2]).isidentifier()})
    )


UNITS = Analysis(NamedCode, _units, eager=False)


def changed_units(run: Run, change: Change) -> list[NamedCode]:
    """Those that are gone, new or different."""
    old = run.source.facts_before(UNITS, change.path)
    new = [] if change.kind is ChangeKind.DELETED else run.source.facts(UNITS, change.path)
    return sorted(set(old) ^ set(new))


def is_note(path: str) -> bool:
    """Whether no code is likely to read it."""
    return bool(_INERT.search(path)) and not is_source(path)


def is_rework(files: Iterable[tuple[str, str]]) -> bool:
    """Whether these files, each then and now, differ by more than a slip or a try at mending one test would."""
    count = 0
    for texts in files:
        old, new = ({line.strip() for line in text.splitlines()} for text in texts)
        count += sum(not _IDLE_LINE.match(line) for line in old ^ new)
        if count >= _REWORKED_LINES:
            return True
    return False


class ChangedCode:
    """Names are matched without types, so whatever is in doubt counts as changed."""

    def __init__(self, run: Run) -> None:
        self._run = run
        changes = [each for each in run.work() if not (is_test_code(each.path) or is_test_data(each.path))]
        self._inert = dict.fromkeys(filter(self._is_inert, changes))
        self._changes = [each for each in changes if each not in self._inert]

    def _is_inert(self, change: Change) -> bool:
        """Whether it matters only to a test that reads the file."""
        path = change.path
        is_new_note = change.kind is ChangeKind.ADDED and path.endswith(".md") and "/" not in path
        if is_new_note or is_note(path):
            return True
        if change.kind is not ChangeKind.MODIFIED or not is_configuration(path):
            return False
        old, new = (set(text.splitlines()) for text in self._sides(change))
        # Further down, such a line may pin a dependency.
        own = {next(filter(_OWN_VERSION.fullmatch, text.splitlines()[:_HEADING]), "") for text in self._sides(change)}
        return not any(map(_ENVIRONMENT.search, (old ^ new) - own))

    def _sides(self, change: Change) -> list[str]:
        return [decode(tree.read(change.path)) for tree in (self._run.before, self._run.after)]

    def _reads_changed_file(self, test: Demands) -> bool:
        """Whether it names a changed document or its folder, or expects a value that a settings file lost."""
        sides = (side for each in test.expectations for side in (each.actual, each.expected))
        spelt = {text for each in {*test.calls, *sides} for text in each.literals}
        steps = {step for text in spelt for step in text.split("/")}
        if any(not steps.isdisjoint(path.split("/")[-2:]) for each in self._inert for path in each.paths):
            return True
        lost = self._lost_settings
        is_of_version = any(each[0].isdigit() for each in lost) and any("version" in it.lower() for it in test.names)
        return is_of_version or any(token in text for token in lost for text in spelt)

    @cached_property
    def _lost_settings(self) -> set[str]:
        edited = (each for each in self._inert if each.kind is ChangeKind.MODIFIED and is_configuration(each.path))
        tokens = ([set(_TOKEN.findall(text)) for text in self._sides(each)] for each in edited)
        return {token for old, new in tokens for token in old - new}

    def reaches(self, test: Demands) -> bool:
        if self._inert and self._reads_changed_file(test):
            return True
        affected = self._affected
        if not affected:
            return affected is None
        used = test.names
        is_direct = any(inner.home for each in test.calls for inner in each.inside) or not _imports_all(test.path)
        return not (is_direct and used.isdisjoint(affected) and used.isdisjoint(_REMOTE))

    @cached_property
    def is_reworked(self) -> bool:
        """Whether the run rewrote or removed much of the code that was there."""
        before = ProjectFiles(self._run.before)
        code = (it for it in self._changes if is_source(it.path) or it.kind is ChangeKind.DELETED)
        return is_rework(
            (before.text(each.path_before), self._run.source.text(each.path))
            for each in code
            if each.path_before and not is_configuration(each.path)
        )

    def has_lost(self, values: Iterable[str]) -> bool:
        """Whether the changed code and data spell one of these values less often than they did."""
        old, new = self._texts
        return any(
            old.count(quoted) > new.count(quoted)
            for each in values
            for quoted in (f'"{each}"', f"'{each}'", f"{each}:", f"{each},")
        )

    @cached_property
    def _texts(self) -> tuple[str, str]:
        before = ProjectFiles(self._run.before)
        changes = self._changes[:_MOST_FILES]
        old = "\n".join(before.text(each.path_before) for each in changes if each.path_before)
        return old, "\n".join(self._run.source.text(each.path) for each in changes)

    def is_named_in(self, text: str) -> bool:
        return self._affected is None or not self._affected.isdisjoint(re.findall(r"\w+", text))

    @cached_property
    def _affected(self) -> set[str] | None:
        """The names that stand for changed code, or for code that uses it. None if that may be anything."""
        source = self._run.source
        if len(self._changes) > _MOST_FILES or not all(
            is_source(it.path) and language_for(it.path) for it in self._changes
        ):
            return None
        pending = []
        for change in self._changes:
            # A component's markup is in none of its units.
            is_unread = imports_of(change.path).is_component or not source.facts(UNITS, change.path)
            if is_unread and source.text(change.path).strip():
                return None
            pending += [name for each in changed_units(self._run, change) if not each.is_test for name in each.gives]
        found: set[str] = set()
        read: set[str] = set()
        # Most searches end at the limit. Files are counted before they are parsed, and the shortest is parsed first.
        mentions: list[tuple[int, str, str]] = []
        while pending or mentions:
            if not pending:
                _, path, name = heapq.heappop(mentions)
                users = (each for each in source.facts(UNITS, path) if name in each.uses and not each.is_test)
                pending += [given for each in users for given in each.gives]
            elif (name := pending.pop()) not in found:
                found.add(name)
                paths = list(filter(language_for, source.references.files_with(name, tests=False))) if name else []
                read.update(paths)
                if len(read) > _MOST_FILES:
                    return None
                for path in paths:
                    heapq.heappush(mentions, (len(source.text(path)), path, name))
        return found


def _imports_all(path: str) -> bool:
    """Whether a test must import the code that it calls."""
    language = language_for(path)
    return bool(language and not language.imports.shares_packages and not language.has_inline_tests)
