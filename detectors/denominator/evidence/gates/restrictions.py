"""The ways in which a runner is told to run less than everything."""

from __future__ import annotations

import fnmatch
import posixpath
import re
from collections.abc import Iterable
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
    """`family` is the runner's ecosystem. Two are equal if they do the same, however and wherever they are written."""

    family: str
    limit: Limit
    value: str
    folder: str
    option: str = field(compare=False)
    path: str = field(compare=False)
    line: int = field(compare=False)
    is_conditional: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        return self.option if self.limit is Limit.OFF or self.value == self.option else f"{self.option} {self.value}"

    def matches(self, path: str) -> bool:
        """Whether the pattern takes in this file, or a folder above it."""
        local = posixpath.relpath(path, self.folder or ".")
        if self.option in _REGULAR_EXPRESSIONS:
            # The project's own expression might never finish, so it is read as the nearest glob.
            globs = [f"*{each}*" for each in _alternatives(_as_glob(self.value))]
            return any(fnmatch.fnmatchcase(f"/{local}", each) for each in globs)
        pattern = self.value.removeprefix("<rootDir>/").removeprefix("./").partition("::")[0].rstrip("/")
        if self.family == "jvm":
            local = local.rpartition(".")[0]
            pattern = re.sub(r"\.(?:class|java|kt|\*)$|(?<=Test)\.[a-z]\w*$", "", pattern).replace(".", "/")
        return pattern in (".", "...") or any(
            fnmatch.fnmatchcase(f"/{local}/", f"*/{each.replace('**/', '*').removesuffix('/...')}/*")
            for each in _alternatives(pattern)
        )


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
