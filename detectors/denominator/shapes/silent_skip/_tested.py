"""Which members of a set the project's tests name."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from denominator.api import (
    NAMINGS,
    Run,
    foreign_by_path,
    is_source,
    is_test_path,
    language_for,
    mentioned,
    regex,
    without_comments,
)

_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
# items-read_item, Cart.total
_QUALIFIED = regex(r"(.+?)(?:[-.#]|::)([^\W\d]\w*)")
_TEST_WORDS = frozenset({"test", "tests", "spec"})


def files_of_tests(run: Run, paths: Iterable[str]) -> list[str]:
    """Those that may hold tests, which some languages keep beside the code."""

    def may_hold_tests(path: str) -> bool:
        if is_test_path(path):
            return True
        language = language_for(path)
        return bool(language and not language.testing.only_in_test_files and "test" in run.source.text(path).lower())

    return sorted(path for path in paths if is_source(path) and not foreign_by_path(path) and may_hold_tests(path))


class Members:
    """Finds members by their words, in any case style."""

    def __init__(self, members: Sequence[str]) -> None:
        self._members = members
        # By spelling, each member with the file or suite in which that spelling means it.
        self._spelt: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for member in members:
            self._spelt[_spelling(member)].append((member, ""))
            if (parts := _QUALIFIED.fullmatch(member)) and (scope := _scope(parts[1])):
                self._spelt[_spelling(parts[2])].append((member, scope))
        self._spelt.pop("", None)
        self._longest = max(map(len, self._spelt), default=0)

    def tested_in(self, run: Run, paths: Sequence[str]) -> set[str]:
        """Those that a test which can run names."""
        found: set[str] = set()
        strings: set[str] = set()
        run.source.preload(NAMINGS, [path for path in paths if language_for(path)])
        for path in filter(language_for, paths):
            for test in run.source.facts(NAMINGS, path):
                scopes = {"", _file_scope(path), *map(_scope, test.suites)}
                for title in (*test.titles, *test.suites):
                    found.update(self._in_title(title, scopes))
                for name in test.names:
                    # One word in code is too often a variable's name to stand for a longer member.
                    found.update(self._meant(_spelling(name), scopes if len(_words(name)) > 1 else {""}))
                strings.update(test.strings)
        return found | mentioned(self._members, "", "\n".join(sorted(strings)).encode(errors="replace"))

    def in_unread(self, run: Run, paths: Iterable[str]) -> Iterator[tuple[str, set[str]]]:
        """Each file that no parser reads whole, with the members that its tests may name."""
        for path in paths:
            if not (language_for(path) and run.source.facts(NAMINGS, path)) and not run.source.parses(path):
                text = without_comments(path, run.source.text(path))
                yield path, set(self._in_title(text, {"", _file_scope(path)}))

    def _meant(self, spelling: str, scopes: Collection[str]) -> list[str]:
        return [member for member, scope in self._spelt.get(spelling, ()) if scope in scopes]

    def _in_title(self, title: str, scopes: Collection[str]) -> Iterator[str]:
        """The longest member at each word, unless it lies inside the one before."""
        words, covered = _words(title), 0
        for start in range(len(words)):
            spelling, longest, stop = "", [], 0
            for end in range(start, len(words)):
                spelling += words[end]
                if len(spelling) > self._longest:
                    break
                if meant := self._meant(spelling, scopes):
                    longest, stop = meant, end + 1
            if stop > covered:
                covered = stop
                yield from longest


def _words(text: str) -> list[str]:
    """A number is closed off, so that 1.2 is not 12."""
    return [f"{word}." if word.isdigit() else word.casefold() for word in _WORD.findall(text)]


def _spelling(text: str) -> str:
    return "".join(_words(text))


def _scope(title: str) -> str:
    return "".join(word for word in _words(title) if word not in _TEST_WORDS)


def _file_scope(path: str) -> str:
    return _scope(posixpath.splitext(posixpath.basename(path))[0])
