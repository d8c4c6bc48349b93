"""Whether a command runs tests, and how many of them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from denominator.evidence.shell import CheckKind, check_of
from denominator.patterns import regex
from denominator.toolchains.gates.restrictions import Limit
from denominator.toolchains.gates.runners import options_of, runner_of

MAY_RUN_TESTS = (
    r"(?i:test)|tox|nox|nose|jest|mocha|\bava\b|jasmine|\btap\b|ginkgo|rspec|phpunit|\bbats\b|behave|tarpaulin|cypress"
    r"|karma|check|verify|gradle|mvn|npm t\b"
)
"""A line without a match runs no tests, and need not be parsed."""


class Selection(NamedTuple):
    """What a test command is limited to. With neither `paths` nor `filters`, it runs everything."""

    paths: frozenset[str] = frozenset()
    filters: frozenset[str] = frozenset()

    @property
    def is_narrow(self) -> bool:
        return bool(self.paths or self.filters)

    def includes(self, other: Selection) -> bool:
        """Whether it surely runs every test that the other does."""
        inside = all(any(re.match(rf"{re.escape(own)}(?:$|[/:.])", path) for own in self.paths) for path in other.paths)
        return self.filters <= other.filters and (not self.paths or (bool(other.paths) and inside))


def runs_tests(argv: Sequence[str]) -> bool:
    if only_informs(argv):
        return False
    if check := check_of(argv):
        return check.kind is CheckKind.TEST
    return argv[0] in _BUILDERS and runner_of(argv) is not None


def only_informs(argv: Sequence[str]) -> bool:
    """Whether it only prints help, a version or a list of tests, or is told to leave the tests out."""
    if any(word in _INFORMING for word in argv[1:]) or (argv[0] in ("pytest", "py.test") and "-V" in argv):
        return True
    if tuple(argv[:2]) in (("vitest", "list"), ("make", "-n")) or tuple(argv[1:3]) == ("nextest", "list"):
        return True
    return argv[0] not in _BUILDERS and bool(check_of(argv[:2])) and any(map(_LISTING.fullmatch, argv[1:]))


@lru_cache(maxsize=4096)
def selection_of(argv: tuple[str, ...]) -> Selection:
    found = runner_of(argv)
    if not found:
        return Selection()
    runner, name, arguments = found
    paths, filters = set(), set()
    for limit, option, value in options_of(runner, arguments):
        if limit is Limit.INCLUDES or "::" in option:
            paths.add(value)
        elif (name, option) != ("unittest", "-m"):
            filters.add(f"{option} {value}")
    for previous, word, following in zip(["", *arguments], arguments, [*arguments[1:], ""], strict=False):
        option, joined, value = word.partition("=")
        if option in _RERUNS or (runner.family == "rust" and option in _CARGO_TARGETS):
            filters.add(option)
        elif option in _PICKS.get(runner.family, ()):
            filters.add(f"{option} {value if joined else following}")
        elif name == "pytest" and re.fullmatch(r"-k\w.*", word):
            filters.add(f"-k {word[2:]}")
        elif _is_named_test(runner.family, name, previous, word):
            paths.add(word)
    return Selection(frozenset(_places(paths)), frozenset(filters))


_BUILDERS = frozenset({"gradle", "gradlew", "mvn", "mvnw"})
_INFORMING = frozenset({"--version", "--help", "--collect-only", "--collectonly", "--co", "--listTests", "--no-run"})
_LISTING = regex(
    r"-h|-list(?:=.*)?|--(?:list|list-tests|listenvs|fixtures|markers|setup-only|setup-plan|showConfig|dry-run|notest)"
)
_RERUNS = frozenset({"--lf", "--last-failed", "--onlyFailures", "--onlyChanged", "--changed", "--findRelatedTests"})
_CARGO_TARGETS = frozenset({"--lib", "--doc", "--bins"})
_PICKS = {"rust": ("-p", "--package", "--test", "--bin"), "jvm": ("-pl", "--projects"), "other": ("-k",)}
_WHOLE_SUITE = frozenset({".", "...", "test", "tests", "spec", "__tests__", "src"})
_SUBCOMMANDS = frozenset({"run", "watch", "discover", "related"})
_SWITCH = regex(r"-[vqx]+|--(?:run|verbose|ci|coverage|silent|quiet|no-header|runInBand|lf)?|--[\w-]+=.*")


def _is_named_test(family: str, runner: str, previous: str, word: str) -> bool:
    """A bare operand: a folder, a dotted module, or a part of a file's name."""
    is_operand = not word.startswith("-") and (not previous.startswith("-") or bool(_SWITCH.fullmatch(previous)))
    takes_names = family in ("python", "node") or runner.endswith("manage.py test") or previous == "--"
    return is_operand and takes_names and word not in _SUBCOMMANDS


def _places(paths: set[str]) -> Iterator[str]:
    tidy = {posixpath.normpath(path.removesuffix("/...")) for path in paths}
    if tidy.isdisjoint(_WHOLE_SUITE):
        yield from tidy
