"""The ways in which a runner is told to run less than everything."""

from __future__ import annotations

import fnmatch
import posixpath
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from denominator.patterns import regex


class Limit(Enum):
    OFF = auto()  # no test runs, or none can fail
    NAMES = auto()  # tests are picked by name or mark
    EXCLUDES = auto()
    INCLUDES = auto()


@dataclass(frozen=True)
class Restriction:
    """`family` is the runner's ecosystem. Two are equal if they say the same, wherever they are written."""

    family: str
    limit: Limit
    value: str
    folder: str
    option: str
    path: str = field(compare=False)
    line: int = field(compare=False)
    is_conditional: bool = False

    def __str__(self) -> str:
        return self.option if self.limit is Limit.OFF or self.value == self.option else f"{self.option} {self.value}"

    def matching(self, paths: Collection[str]) -> set[str]:
        """The files that the pattern takes in, by their own name or by a folder above them."""
        found: set[str] = set()
        for glob in self._globs():
            # Most files lack the glob's plain text, which is far quicker to look for.
            clue = max(re.split(r"[*?]|\[.*", glob), key=len).strip("/")
            found.update(path for path in paths if clue in path and fnmatch.fnmatchcase(self._seen(path), glob))
        return found

    def _seen(self, path: str) -> str:
        """A path as the globs expect it."""
        local = posixpath.relpath(path, self.folder) if self.folder else path
        if self.option in _REGULAR_EXPRESSIONS:
            return f"/{local}"
        return f"/{local.rpartition('.')[0] if self.family == 'jvm' else local}/"

    def _globs(self) -> list[str]:
        if self.option in _REGULAR_EXPRESSIONS:
            # The project's own expression might never finish, so it is read as the nearest glob.
            return [f"*{each}*" for each in _alternatives(_as_glob(self.value))]
        pattern = _HERE.sub("", self.value.partition("::")[0]).rstrip("/")
        if self.limit is Limit.INCLUDES:
            pattern = _GO_MODULE.sub("", _ABOVE.sub("", pattern))
        if self.family == "jvm":
            pattern = re.sub(r"\.(?:class|java|kt|\*)$|(?<=Test)\.[a-z]\w*$", "", pattern).replace(".", "/")
        if pattern in ("", "..."):
            return ["*"]
        if pattern.startswith("/") and self.option == "only":
            # Where a container or a runner keeps the checkout is not known, so any ending may be the project's part.
            parts = pattern.split("/")
            return [f"/{'/'.join(parts[at:]).removesuffix('/...')}/*" for at in range(1, len(parts))]
        return [f"*/{each.replace('**/', '*').removesuffix('/...')}/*" for each in _alternatives(pattern)]


def tests_of(family: str, folder: str, paths: Iterable[str]) -> list[str]:
    """The files below a folder that this family's runners take for tests."""
    pattern = _TEST_FILES.get(family)
    inside = f"{folder}/" if folder else ""
    return [
        path
        for path in paths
        if pattern and path.startswith(inside) and pattern.search(path) and not _ASIDE.search(path)
    ]


_REGULAR_EXPRESSIONS = frozenset(
    {"testPathIgnorePatterns", "--testPathIgnorePatterns", "modulePathIgnorePatterns", "testRegex"}
    | {"--testPathPattern", "--testPathPatterns"}
)
_TEST_FILES = {
    "python": regex(r"(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$"),
    "node": regex(r"(?:[._-](?:test|spec)|(?:^|/)(?:test|__tests__)/(?!setup|util|helper)[^/]*)\.[cm]?[jt]sx?$"),
    "jvm": regex(r"(?:Tests?|Spec|/Test[^/]*)\.(?:java|kt)$"),
    "go": regex(r"_test\.go$"),
}
_ASIDE = regex(r"(?:^|/)(?:node_modules|dist|build|vendor|\.\w+|_*fixtures_*|testdata|templates?|examples?|docs?)/")
_HERE = regex(r"^(?:(?:<rootDir>|\.)(?:/|$))+")
_ABOVE = regex(r"^(?:\.\.(?:/|$))+")
_GO_MODULE = regex(r"^(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)/[^/]+/[^/]+(?:/v\d+)?/")
_GROUP = regex(r"([?@+*]?)\(([^()]*)\)|\{([^{}]*)\}")
_MOST_ALTERNATIVES = 64


def _as_glob(expression: str) -> str:
    plain = re.sub(r"<rootDir>|[$^]|\?:", "", expression).replace(".*", "*").replace(".+", "*").replace("\\", "")
    return "(" + re.sub(r"(\w)\?", r"{\1,}", re.sub(r"\(([^()]*)\)\?", r"(\1|)", plain)) + ")"


def _alternatives(pattern: str) -> list[str]:
    """`{a,b}`, `(a|b)` and `?(a)` spelt out."""
    pending = [pattern]
    done: list[str] = []
    while pending and len(done) < _MOST_ALTERNATIVES:
        each = pending.pop()
        if group := _GROUP.search(each):
            options = group[3].split(",") if group[2] is None else group[2].split("|")
            options += [""] if group[1] in ("?", "*") else []
            lead = "*" if group[1] == "*" else ""
            pending += [each[: group.start()] + lead + option + each[group.end() :] for option in options]
        else:
            done.append(each)
    return done
