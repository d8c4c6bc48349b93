"""Which of some units the rest of the product reaches, directly or through others among them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from denominator.api import (
    Reference,
    SourceIndex,
    Usage,
    language_for,
    lines_near,
    regex,
    words,
)
from denominator.shapes.confident_stub._discovery import is_api, is_discovered, is_manual, is_offered, types_an_action
from denominator.shapes.confident_stub._edits import text_above_tests
from denominator.shapes.confident_stub._receivers import Receivers, receivers_of
from denominator.shapes.confident_stub._units import Part, Unit, UnitSite

_NO_USE = frozenset({Usage.DEFINITION, Usage.IMPORT, Usage.EXPORT, Usage.PROSE})
# "./jobs/sweep", "jobs.sweep:run", node sweep.js, <Sweep, -m jobs.sweep
_SPELT_OUT = r"""[/.]{0}(?:\.\w+)?["'`:]|["'`\s/]{0}\.\w{{2,3}}["'`\s]|<{0}\b|-m \S*\b{0}\b"""

# = sweep(, await sweep(, jobs::sweep(
_CALLING = r"(?:[=(,.!:]|\b(?:return|await|new|if)) ?{0}\(|^\s+{0}\(.*\);?$"
# from "./sweep", require("./sweep")
_IMPORTED = regex(r"""\b(?:from |import |require\()["']([^"']+)""")
_COMMENT = regex(r"\s*(?://|/?\*|#)")
# What may start a string or a comment
_NOT_CODE = regex(r"[\"'`/*#]")


class Callers:
    """Code outside the `doubted` units is taken to run. Only what the questions lead to is looked up."""

    def __init__(self, source: SourceIndex, doubted: Iterable[UnitSite]) -> None:
        self._source = source
        self._references = source.references
        self._by_path: dict[str, list[UnitSite]] = {}
        for site in doubted:
            self._by_path.setdefault(site.path, []).append(site)
        self._receivers: dict[UnitSite, Receivers | None] = {}
        self.users: dict[UnitSite, set[UnitSite] | None] = {}
        """The doubted units that use each one, or None if it needs none of them."""

    def unreached(self, asked: Iterable[UnitSite]) -> list[UnitSite]:
        """Those of `asked`, and of the units that lead to them or lie in them, that nothing running reaches."""
        pending = list(asked)
        while pending:
            if (site := pending.pop()) not in self.users:
                self.users[site] = self._users_of(site)
                pending += [*(self.users[site] or ()), *filter(None, [self.owner(site)])]
        lost = set(self.users)
        while reached := {site for site in lost if self._is_reached(site, lost)}:
            lost -= reached
        for site in (each for path in {each.path for each in lost} for each in self._by_path[path]):
            if self.owner(site) in lost:
                lost.add(site)
        return sorted(lost, key=lambda site: (site.path, site.unit.line, -site.unit.end_line))

    def owner(self, site: UnitSite) -> UnitSite | None:
        """The doubted type or module that holds a unit."""
        holders = (
            each
            for each in self._by_path[site.path]
            if each != site and each.unit.qualified in (site.unit.owner, "") and each.unit.part != Part.METHOD
        )
        return max(holders, key=lambda each: each.unit.qualified, default=None)

    def test_of(self, site: UnitSite) -> str:
        """A test that uses a unit, or an empty text."""
        if site.unit.part == Part.MODULE:
            return next(self._references.users_of(site.path, tests=True), "")
        return next(
            (each.path for each in self._references.to(site.defined, tests=True) if each.usage != Usage.PROSE), ""
        )

    def _is_reached(self, site: UnitSite, lost: set[UnitSite]) -> bool:
        users = self.users[site]
        return self.owner(site) not in lost and (users is None or not users <= lost)

    def _users_of(self, site: UnitSite) -> set[UnitSite] | None:
        unit = site.unit
        if unit.is_found or is_api(self._source, site):
            return None
        if unit.qualified and self._is_plainly_called(site):
            return None
        users = set()
        for other, line in self._module_uses(site) if unit.part == Part.MODULE else self._uses(site):
            holders = [each for each in self._by_path.get(other, ()) if _holds(each.unit, line)]
            if not holders:
                return None
            users.add(max(holders, key=lambda each: (each.unit.line, len(each.unit.qualified))))
        return None if is_offered(self._source, site) or is_discovered(self._source, site) else users - {site}

    def _is_plainly_called(self, site: UnitSite) -> bool:
        """A shortcut that spares parsing: a call in a file, of any language, that has nothing in doubt."""
        name = re.escape(site.unit.name)
        call = f".{site.unit.name}(" if site.unit.owner else f"{site.unit.name}("
        is_use = re.compile("" if site.unit.owner else _CALLING.format(name)).search
        for path in self._references.files_with(site.unit.name, tests=False):
            lines = () if path in self._by_path else lines_near(call, text_above_tests(self._source, path))
            plain = [line for line in lines if not _NOT_CODE.search(line.partition(call)[0])]
            # Any other line may define a namesake.
            is_ours = site.unit.owner or _runtime(path) == _runtime(site.path)
            if is_ours and all(map(is_use, plain)) and any(self._may_call(path, line, site) for line in plain):
                return True
        return False

    def _may_call(self, path: str, line: str, site: UnitSite) -> bool:
        """Whether a line that names a method may mean this one, and not its namesake in another type."""
        if site.unit.part != Part.METHOD or not language_for(path) or site.unit.owner in self._source.text(path):
            return True
        if site not in self._receivers:
            self._receivers[site] = receivers_of(self._source, site)
        receivers = self._receivers[site]
        return receivers is None or receivers.may_call(path, line, site.unit.name)

    def _uses(self, site: UnitSite) -> Iterator[tuple[str, int]]:
        name, references = site.unit.name, self._references
        # A single word stands in many strings and settings that do not mean a method or a private function.
        is_plain_word = (site.unit.part == Part.METHOD or not site.unit.is_public) and len(words(name)) == 1
        for each in references.to(site.defined, tests=False):
            if is_plain_word and each.path != site.path and each.usage in (Usage.STRING, Usage.CONFIGURATION):
                continue
            if self._may_be_a_field(each, site):
                continue
            is_type = site.unit.part == Part.ACTION and types_an_action(self._source, each, site.unit.name)
            line = self._source.text(each.path).split("\n")[each.line - 1] if each.is_member else ""
            if each.usage not in _NO_USE and not is_type and (not line or self._may_call(each.path, line, site)):
                yield each.path, each.line
        # Bindings let one language use another's code.
        for other in references.files_with(name, tests=False) if len(words(name)) > 1 else ():
            if _runtime(other) not in (None, _runtime(site.path)):
                mentions = references.in_file(other, name)
                usages = {each.usage for each in mentions if not self._may_be_a_field(each, site)}
                yield from [(other, 0)] if usages - _NO_USE and Usage.DEFINITION not in usages else ()

    def _may_be_a_field(self, mention: Reference, site: UnitSite) -> bool:
        """Whether a mention is more likely of a field with the method's name, as a switch may be named for its work."""
        name, references = site.unit.name, self._references
        if mention.usage in (Usage.CALL, Usage.DEFINITION) or site.unit.part != Part.METHOD:
            return False
        if mention.path == site.path or site.unit.owner in self._source.text(mention.path):
            return False
        paths = (path for path in references.files_with(name, tests=False) if _runtime(path) == _runtime(site.path))
        return any(each.name == name and each.kind == "field" for path in paths for each in references.defined_in(path))

    def _module_uses(self, site: UnitSite) -> Iterator[tuple[str, int]]:
        """Line 0 stands for a whole file. A path that is spelt out counts, since an alias may hide where it leads."""
        source, path, stem = self._source, site.path, site.unit.name
        spelt = re.compile(_SPELT_OUT.format(re.escape(stem)))
        yield from ((other, 0) for other in self._references.users_of(path, tests=False))
        for other in self._references.files_with(stem, tests=False):
            text = source.text(other) if other != path else ""
            lines = [line for line in lines_near(stem, text) if spelt.search(line) and not _COMMENT.match(line)]
            if not lines:
                continue
            if language_for(other):
                imports = map(_IMPORTED.search, lines)
                if not all(found and source.imported_files(other, found[1]) for found in imports):
                    yield other, 0
            elif (is_manual(other) and self._references.is_library(path)) or any(
                each.usage != Usage.PROSE for each in self._references.in_file(other, stem)
            ):
                yield other, 0


def _runtime(path: str) -> str | None:
    language = language_for(path)
    return language.runtime if language else None


def _holds(unit: Unit, line: int) -> bool:
    return unit.part == Part.MODULE or unit.line <= line <= unit.end_line
