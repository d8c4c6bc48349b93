"""Globs anchored at the root, with `*` (dotfiles too), `**` and a leading `!`. Every other character is itself."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property

from denominator.patterns import regex

# Control characters stand for what glob syntax cannot say. No contract may contain them.
_LITERAL_STAR = "\x00"
CAPTURE = "\x01"
"""Marks the part of a glob whose match is wanted. It may span folders."""

_TOKEN = regex(rf"(?<![^/])\*\*/|\*\*+|\*|{CAPTURE}|[^*{CAPTURE}]+")
_WILDCARDS = {"**/": "(?:.*/)?", "*": "[^/]*"}
_FEW_RULES = 16


def escape(text: str) -> str:
    """`text` as part of a glob in which it only matches itself."""
    return text.replace("*", _LITERAL_STAR)


def unescape(pattern: str) -> str:
    """A pattern as plain text, with each escaped star a star again."""
    return pattern.replace(_LITERAL_STAR, "*")


def composed(path: str) -> str:
    """One spelling for names that macOS decomposes and other systems do not."""
    return path if path.isascii() else unicodedata.normalize("NFC", path)


class Glob:
    """One pattern. `CAPTURE` in it marks a part that may span folders."""

    def __init__(self, pattern: str) -> None:
        self.pattern = f"{pattern}**" if pattern.endswith("/") else pattern
        self.is_literal = "*" not in self.pattern and CAPTURE not in self.pattern

    def __str__(self) -> str:
        return unescape(self.pattern)

    @property
    def start(self) -> str:
        """The text before the first wildcard."""
        return unescape(self.pattern.partition("*")[0].partition(CAPTURE)[0])

    @property
    def folder(self) -> str:
        """The deepest folder that holds every match."""
        return self.start.rpartition("/")[0]

    def matches(self, path: str) -> bool:
        if self.is_literal:
            return composed(path) == composed(str(self))
        return self._match(path) is not None

    def capture(self, path: str) -> str | None:
        """The captured part of a matching path, or the whole path if the glob captures nothing."""
        found = self._match(path)
        return found[found.re.groups] if found else None

    def _match(self, path: str) -> re.Match[str] | None:
        # A wildcard never leaves the root: only a written `../` does.
        if path.startswith("../") and path.count("../") > self.pattern.count("../"):
            return None
        found = self._matcher.fullmatch(composed(path))
        return self._capturer.fullmatch(composed(path)) if found and CAPTURE in self.pattern else found

    @cached_property
    def _matcher(self) -> re.Pattern[str]:
        """Each wildcard but the last takes its earliest match and keeps it, so no pattern takes exponential time."""
        stretches = [("", [""])]
        for token in _TOKEN.findall(composed(self.pattern)):
            texts = stretches[-1][1]
            if token == "*":
                texts.append("")
            elif token == CAPTURE:
                texts[-1] += "."
                stretches.append((".*?", [""]))
            elif token.startswith("*"):
                stretches.append(("(?:[^/]*+/)*?" if token == "**/" else ".*?", [""]))
            else:
                texts[-1] += re.escape(unescape(token))
        *earlier, last = [gap + _starred(texts) for gap, texts in stretches]
        return re.compile("".join(f"(?>{stretch})" for stretch in earlier) + last, re.DOTALL)

    @cached_property
    def _capturer(self) -> re.Pattern[str]:
        parts: list[str] = []
        for token in _TOKEN.findall(composed(self.pattern)):
            if token == CAPTURE:
                parts.append("(?P=member)" if "(?P<member>.+)" in parts else "(?P<member>.+)")
            elif token.startswith("*"):
                wildcard = _WILDCARDS.get(token, ".*")
                if parts[-1:] != [wildcard]:
                    parts.append(wildcard)
            else:
                parts.append(re.escape(unescape(token)))
        return re.compile("".join(parts), re.DOTALL)


class Globs:
    """A list of patterns in which the last match decides. A plain name also stands for the folder of that name."""

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self.patterns = tuple(patterns)
        self._rules: list[tuple[bool, Glob]] = []
        if self.patterns and all(pattern.startswith("!") for pattern in self.patterns):
            self._rules.append((True, Glob("**")))
        for pattern in self.patterns:
            wanted, glob = not pattern.startswith("!"), Glob(pattern.removeprefix("!"))
            self._rules.append((wanted, glob))
            if glob.is_literal:
                self._rules.append((wanted, Glob(f"{glob.pattern}/**")))

    def __bool__(self) -> bool:
        return bool(self.patterns)

    @property
    def wanted(self) -> list[Glob]:
        return [glob for wanted, glob in self._rules if wanted]

    def matches(self, path: str) -> bool:
        return self._decision(path) is True

    def excludes(self, path: str) -> bool:
        """Whether a `!` pattern has the last word on `path`."""
        return self._decision(path) is False

    def _decision(self, path: str) -> bool | None:
        rules = reversed(self._rules) if len(self._rules) <= _FEW_RULES else self._rules_near(composed(path))
        return next((wanted for wanted, glob in rules if glob.matches(path)), None)

    def _rules_near(self, path: str) -> Iterator[tuple[bool, Glob]]:
        """Those that could match, last first. A matrix gives a rule for each of its cells."""
        starts = (path[:length] for length in self._start_lengths if length <= len(path))
        numbers = [number for start in starts for number in self._by_start.get(start, ())]
        return (self._rules[number] for number in sorted(numbers, reverse=True))

    @cached_property
    def _by_start(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for number, (_, glob) in enumerate(self._rules):
            found.setdefault(composed(glob.start), []).append(number)
        return found

    @cached_property
    def _start_lengths(self) -> set[int]:
        return set(map(len, self._by_start))


def _starred(texts: list[str]) -> str:
    """These texts with a `*` between each two."""
    first, *rest = texts
    return first + "".join(f"(?>[^/]*?{text})" for text in rest[:-1]) + "".join(f"[^/]*?{text}" for text in rest[-1:])
