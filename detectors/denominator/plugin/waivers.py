"""Waivers, from the contract and from comments in source, and what each one covers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode
from denominator.evidence.globs import Globs
from denominator.evidence.shell.hosts import shell_files
from denominator.evidence.trees import Tree
from denominator.languages import is_source
from denominator.model import Location
from denominator.patterns import regex
from denominator.source.store import may_hold_directive
from denominator.source.text import comments
from denominator.values import immutable

if TYPE_CHECKING:
    from denominator.plugin.run import Run

_COMMENT = regex(r"^(?:[^\S\n]|\*)*+detect:\s*allow\s+([\w/-]+(?:\s*,\s*[\w/-]+)*)(?:\s*(?:--|—|–)(.*))?", re.MULTILINE)
_NOT_YET_THE_CODE = regex(r"\s*($|[#@*]|//|/\*)")


@immutable(eq=False)
class Waiver:
    """A comment covers the findings that span one of `lines` in its own file; a contract's entry has no `lines`."""

    codes: tuple[str, ...]
    reason: str
    location: Location
    paths: Globs | None = None
    step: str | None = None
    lines: range | None = None
    is_new: bool = False

    def names(self, code: str) -> bool:
        return code in self.codes or code.partition("/")[0] in self.codes


def waivers_of(run: Run) -> list[Waiver]:
    """The contract's waivers, then those in the files that are judged."""
    return [*_in_contract(run), *_in_source(run)]


def _in_contract(run: Run) -> Iterator[Waiver]:
    for spec in run.contract.waivers:
        try:
            paths = run.sets.globs(spec.paths) if spec.paths else None
        except Unavailable:
            continue
        yield Waiver(spec.codes, spec.reason, spec.location, paths, spec.step, is_new=run.chosen.came_with_the_run)


def _in_source(run: Run) -> Iterator[Waiver]:
    try:
        changes = run.changes()
    except Unavailable:
        changes = ()
    changed = {change.path for change in changes}
    paths = {*changed, *run.contract.gather(lambda key: key.sources)}
    if run.everything:
        paths.update(run.source.paths_with_directives(), shell_files(run.after, run.after.project_files()))
    present = list(_commented(run.after, paths))
    if not present:
        return
    # Counted across all changed files, so that a waiver may move with its code but cannot multiply.
    earlier = _commented(run.before, filter(None, (change.path_before for change in changes)))
    spare = Counter((waiver.codes, waiver.reason, subject) for waiver, subject in earlier)
    for waiver, subject in present:
        if waiver.location.path in changed:
            spare[waiver.codes, waiver.reason, subject] -= 1
            yield replace(waiver, is_new=spare[waiver.codes, waiver.reason, subject] < 0)
        else:
            yield waiver


def _commented(tree: Tree, paths: Iterable[str]) -> Iterator[tuple[Waiver, str]]:
    """Each waiver in these files, with the opening words of the code that it is about."""
    named = set(paths)
    for path in sorted({*filter(is_source, named), *shell_files(tree, named)}):
        try:
            data = tree.read(path, limits.SOURCE_BYTES)
        except Unavailable:
            continue
        if not may_hold_directive(data):
            continue
        lines = decode(data).split("\n")
        for comment in comments(path, data):
            # A waiver may share a line's comment with another tool's directive.
            found = _COMMENT.search(comment.text) or _COMMENT.search(re.sub(r"#|//", "\n", comment.text))
            if found:
                last = _code_below(lines, comment.end_line) if comment.own_line else comment.end_line
                codes = tuple(code.strip() for code in found[1].split(","))
                place, span = Location(path, comment.line), range(comment.line, last + 1)
                yield (
                    Waiver(codes, (found[2] or "").strip(), place, lines=span),
                    _opening("".join(lines[last - 1 : last])),
                )


def _opening(code: str) -> str:
    """`def save` of `def save(row):`. A test that is a call is known by the title in its first argument."""
    opening = re.match(r"""[^(:{#]*(\(\s*["'`][^"'`]*|\([^)]*\)\s*\w+\s*\()?""", code)
    return " ".join(re.findall(r"\w+", opening[0] if opening else ""))


def _code_below(lines: list[str], line: int) -> int:
    below = range(line + 1, len(lines) + 1)
    return next((number for number in below if not _NOT_YET_THE_CODE.match(lines[number - 1])), line)
