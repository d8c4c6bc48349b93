"""A contract for doing again what a good commit did."""

from __future__ import annotations

import hashlib
import io
import math
import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from denominator.authoring.drafting.commits import PastRun, content, read_past
from denominator.authoring.drafting.locales import SOURCE_LOCALES, is_common_locale
from denominator.authoring.drafting.patterns import (
    Axis,
    InputFiles,
    Pattern,
    axes_of,
    cells_of,
    in_source_language,
    patterns_of,
)
from denominator.authoring.drafting.project import add_protects, suite_step
from denominator.authoring.drafting.runners import suite_commands
from denominator.authoring.drafting.writing import Draft, comment, flow, listed, loose, scalar, switched_off, unused
from denominator.errors import Unavailable
from denominator.evidence.checkout.git import Git
from denominator.evidence.outputs.derivation import compare
from denominator.evidence.outputs.validity import flaw
from denominator.model import counted, shortlist

_HEADROOM = 1.5
_SPARE_FILES, _SPARE_LINES = 2, 50
_MOST_FOLDERS = 8
_PAGES = (".md", ".mdx", ".rst", ".html", ".txt", ".adoc")


def draft_from_commits(git: Git, revision: str, name: str, contract: str) -> Draft:
    """`contract` is the draft's own path from the top. Raises `UsageError` for a bad revision."""
    past, draft = read_past(git, revision), Draft()
    changed = [path for change in past.changes for path in change.paths]
    inputs = InputFiles(list(past.before.files()))
    outputs = [path for path in past.written if path != contract and _is_sound(past, path)]
    if unfit := sorted(set(past.written) - {*outputs, contract}):
        draft.notes.append(f"Left out as empty, invalid or unprintable: {shortlist(unfit)}.")
    steps = _Steps(past, inputs, frozenset(outputs))
    steps.add_all(patterns_of(outputs, inputs))
    draft.add(
        f"The job that led to commit {past.commit[:10]}, as a contract. `detect plan` shows what it expects.",
        [f"name: {scalar(name)}"],
    )
    draft.add("The run must change something. `commit` or `push` also demands that it got that far.", ["lands: tree"])
    draft.add("Where the run may write.", listed("writes_to", _folders(changed)))
    add_protects(draft, inputs.files, changed)
    _add_budget(draft, past)
    if steps.sets:
        draft.add("A glob follows the inputs at the base. A list or a range is that job's: edit it for the next one.")
        draft.lines += ["sets:", *(line for lines in steps.sets.values() for line in lines)]
    if steps.lines:
        draft.add("The outputs, by name. With `fresh: all`, the run must change every one.", ["steps:", *steps.lines])
        if commands := suite_commands(past.before, inputs.files):
            draft.lines += switched_off(suite_step(commands, unused("test", steps.ids)), "  ")
    draft.notes.append(f"It demands {counted(len(outputs), 'output')} in {counted(len(steps.ids), 'step')}.")
    return draft


def _add_budget(draft: Draft, past: PastRun) -> None:
    sizes = {"file": (len(past.changes), _SPARE_FILES)}
    if (lines := past.lines()) is not None:
        sizes["line"] = lines, _SPARE_LINES
    changed = " and ".join(counted(size, unit) for unit, (size, _) in sizes.items())
    budget = ", ".join(f"{unit}s: {_roomy(*size)}" for unit, size in sizes.items())
    draft.add(f"That job changed {changed}. This leaves some room.", [f"budget: {{{budget}}}"])


@dataclass
class _Steps:
    """The sets and the steps, as lines of YAML."""

    past: PastRun
    inputs: InputFiles
    outputs: frozenset[str]
    sets: dict[str, list[str]] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    _names: dict[tuple[Axis, int], str] = field(default_factory=dict)

    def add_all(self, patterns: Collection[Pattern]) -> None:
        for pattern in sorted(filter(axes_of, patterns), key=lambda each: -math.prod(map(len, axes_of(each)))):
            produces = self._template(pattern, declare=True)
            folders = re.findall(r"([\w-]+)/", produces.partition("{")[0], re.ASCII)
            paths = [path for path, _ in cells_of(pattern)]
            self._add("-".join(folders[:2]) or "files", [f"    produces: {scalar(produces)}"], paths)
            self.lines += self._derivation(pattern)
        if singles := sorted(path for each in patterns if not axes_of(each) for path, _ in cells_of(each)):
            self._add("other-files" if self.ids else "files", listed("produces", singles, "    "), singles)

    def _add(self, name: str, produces: list[str], paths: list[str]) -> None:
        self.ids.append(unused(name, self.ids))
        self.lines += [f"  - id: {scalar(self.ids[-1])}", *produces, "    fresh: all"]
        different = {hashlib.sha256(content(self.past.after, path)).digest() for path in paths}
        if len(paths) >= 4 and 2 * len(different) <= len(paths) + 1:
            self.lines.append("    distinct: false  # many of that job's outputs were the same bytes")

    def _template(self, pattern: Pattern, *, declare: bool = False) -> str:
        text = ""
        for at, part in enumerate(pattern):
            if isinstance(part, str):
                text += part
                continue
            # Two axes with the same members, as in a table of rows and columns, are two sets.
            key = (part, pattern[:at].count(part))
            if declare and key not in self._names:
                self._names[key] = name = unused(_set_name(part, pattern[at + 1 :]), self.sets)
                self.sets[name] = self._declaration(name, part)
            text += f"{{{self._names[key]}}}"
        return text

    def _declaration(self, name: str, axis: Axis) -> list[str]:
        for mirror in self.inputs.mirrors(axis):
            if mirror.is_close(axis):
                exceptions = f", except: {flow(mirror.others)}" if mirror.others else ""
                return [f"  {name}: {{glob: {scalar(f'{mirror.start}{{{name}}}{mirror.end}')}{exceptions}}}"]
        if len(axis) > 2 and all(re.fullmatch("[0-9]{1,12}", member) for member in axis):
            first, last = min(axis, key=int), max(axis, key=int)
            width = len(first) if first.startswith("0") else 0
            if {str(int(first) + n).zfill(width) for n in range(len(axis))} == set(axis):
                return [f"  {name}: {{range: [{first}, {last}]}}"]
        return listed(name, axis, "  ")

    def _derivation(self, pattern: Pattern) -> list[str]:
        """`from`, if the outputs mirror inputs. It is switched off where that job itself would have failed it."""
        if len(set(axes_of(pattern))) < len(axes_of(pattern)):
            return []
        for source in self._sources(pattern):
            pairs = [
                ("".join(part if isinstance(part, str) else members[part] for part in source), path)
                for path, members in cells_of(pattern)
            ]
            if all(origin in self.inputs.files and origin not in self.outputs for origin, _ in pairs):
                line = f"    from: {scalar(self._template(source))}"
                if objection := next(self._objections(pairs), None):
                    return [*comment(f"That job would fail this: {objection}", "    "), *switched_off([line], "    ")]
                return [line]
        return []

    def _sources(self, pattern: Pattern) -> Iterator[Pattern]:
        axes = axes_of(pattern)
        for locales in (axis for axis in axes if all(map(is_common_locale, axis))):
            for language in SOURCE_LOCALES:
                yield tuple(language if part == locales else part for part in pattern)
        for axis in (axis for axis in reversed(axes) if not all(map(is_common_locale, axis))):
            for mirror in self.inputs.mirrors(axis):
                if in_source_language(mirror) or mirror.is_close(axis):
                    yield mirror.start, axis, mirror.end

    def _objections(self, pairs: list[tuple[str, str]]) -> Iterator[str]:
        for origin, path in pairs:
            for source in dict.fromkeys(content(tree, origin) for tree in (self.past.before, self.past.after)):
                try:
                    shortfalls = compare(origin, source, path, content(self.past.after, path)) if source else []
                except Unavailable as gap:
                    yield gap.message
                    continue
                yield from (f"{path} {shortfall.detail}" for shortfall in shortfalls if shortfall.certain)


def _set_name(axis: Axis, rest: Pattern) -> str:
    if all(map(is_common_locale, axis)):
        return "locale"
    if all(map(str.isdigit, axis)):
        return "number"
    ending = "".join(part for part in rest if isinstance(part, str))
    return "folder" if "/" in ending else "page" if ending.endswith(_PAGES) else "name"


def _is_sound(past: PastRun, path: str) -> bool:
    return path.isprintable() and flaw(path, io.BytesIO(content(past.after, path))) is None


def _folders(paths: Collection[str]) -> list[str]:
    """The files at the top, and the deepest folders that hold the others and make a short list."""
    folders = {posixpath.dirname(path) for path in paths} - {""}
    for depth in range(max((folder.count("/") + 1 for folder in folders), default=0), 0, -1):
        folders = {"/".join(folder.split("/")[:depth]) for folder in folders}
        folders = {each for each in folders if not any(each[: m.start()] in folders for m in re.finditer("/", each))}
        if len(folders) <= _MOST_FOLDERS:
            break
    return sorted({*(f"{loose(folder)}/**" for folder in folders), *(loose(path) for path in paths if "/" not in path)})


def _roomy(used: int, spare: int) -> int:
    """With headroom, and rounded up to two digits."""
    wanted = max(math.ceil(used * _HEADROOM), used + spare)
    unit: int = 10 ** max(len(str(wanted)) - 2, 0)
    return -(-wanted // unit) * unit
