"""Which files may hold an object of a type, so that a call of a common method's name may mean that type's."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from denominator.api import SourceIndex, language_for, lines_near, words
from denominator.shapes.confident_stub._units import UNITS, UnitSite

# till = Till(), till: Till, till *shop.Till, Till till, and open() -> Till
_HOLDING = (
    r"(\w+)\??(?:, \w+)? ?[=:](?=[^=:]*=?[^=:]*\b(?:New)?{0}\b)",
    r"(\w+) +[*\[\]]*(?:\w+\.)?{0}\b",
    r"\b{0}[>?]* (\w+) ?[=;,)({{]",
    r"(\w+)\((?=.*\).*\b{0}\b)",
)
# A type that derives from it, or embeds it
_DERIVED = r"\b(?:class|struct|interface|extension) (?!{0}\b).*\b{0}\b|^\s*\*?(?:\w+\.)?{0}\s*$"
# What an interface asks for has no body.
_ASKED_FOR = r"\s*(?:[\w<>\[\]?]+ )*(?<!await )(?<!return ){0}\??(?:: )?\(.*[^{{:\s]\s*$"
_KEYWORDS = frozenset({"class", "struct", "type", "new", "return", "import", "func", "impl", "default", "self"})
_SELVES = frozenset({"self", "this"})
_MOST_FILES = 30


class Receivers(NamedTuple):
    """`paths` name the type, its file or something that holds it, and `said` are the words of those names."""

    paths: frozenset[str]
    said: frozenset[str]

    def may_call(self, path: str, line: str, method: str) -> bool:
        """False only if each mention follows an object whose name has nothing in common with the type's."""
        objects = re.findall(rf"(?:(\w{{3,}})[?!]?\.)?\b{re.escape(method)}\b", line)
        if objects and _SELVES.issuperset(objects):
            return False
        return path in self.paths or any(not each or not self.said.isdisjoint(words(each)) for each in objects)


def receivers_of(source: SourceIndex, method: UnitSite) -> Receivers | None:
    """None if the method may be reached through another type."""
    owner, references = method.unit.owner, source.references
    stem = posixpath.basename(method.path).partition(".")[0]
    naming = list(filter(language_for, references.files_with(owner, tests=False)))
    is_declared = any(each.qualified == owner for each in source.facts(UNITS, method.path))
    if method.unit.bases or not (owner.isidentifier() and is_declared) or len(naming) > _MOST_FILES:
        return None
    lines = [line for path in naming for line in lines_near(owner, source.text(path))]
    asked = re.compile(_ASKED_FOR.format(re.escape(method.unit.name)))
    others = (path for path in references.files_with(method.unit.name, tests=False) if language_for(path))
    if any(re.search(_DERIVED.format(owner), line) for line in lines) or any(
        asked.match(line) for path in others for line in lines_near(f"{method.unit.name}(", source.text(path))
    ):
        return None
    ways = [re.compile(each.format(owner)) for each in _HOLDING]
    held = {name for line in lines for way in ways for name in way.findall(line)} - _KEYWORDS | {owner, stem}
    paths = frozenset(path for name in held for path in references.files_with(name, tests=False))
    return Receivers(paths | {method.path}, frozenset(word for name in held for word in words(name)))
