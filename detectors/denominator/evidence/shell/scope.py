"""Whether a command runs tests, and what its options leave out."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from denominator.evidence.shell.checks import BUILD_TOOLS, check_of, mention_of
from denominator.patterns import regex
from denominator.toolchains import (
    CheckKind,
    Limit,
    Tool,
    all_tools,
    either,
    family_of,
    limits_of,
    listed,
)

Option = tuple[Limit, str, str]
"""What an option does, its name, and its value."""


_RUNNERS = [(tool, regex(f"(?:{tool.starts})(?= |$)")) for tool in all_tools() if tool.starts]
_NOT_RUNNING = frozenset({"echo", "printf", "install", "add", "i", "pip", "pip3", "which", "cd", "rm", "cp", "chmod"})
_BEFORE_A_PACKAGE = frozenset({"--with", "--group", "--extra", "-e"})
_WITHOUT_A_VALUE = listed(lambda tool: tool.bare_filters)
_SKIP_A_TASK = listed(lambda tool: tool.skips_task)
_KNOWN_SWITCHES = listed(lambda tool: tool.switches)
_SWITCHES = regex(r"-[vqxs]+|-r\w+|--(?:no-|strict-|disable-)[\w-]+|--(?:verbose|quiet|silent|coverage|ci)?")
_TEST_TASK = regex(r"(?:\S*:)?(?:test|check)")
_PATH = regex(r"[\w.*-]*/[^$>]*|(?:tests?|spec|\.|[\w.*-]+\.(?:py|[jt]sx?))(?:::.*)?")


def runner_of(words: Sequence[str]) -> tuple[Tool, Sequence[str]] | None:
    """The runner that a command starts, and its arguments."""
    for index, word in enumerate(words):
        if word in _NOT_RUNNING:
            return None
        if index and words[index - 1] in _BEFORE_A_PACKAGE:
            continue
        rest = " ".join([posixpath.basename(word), *words[index + 1 :]])
        for runner, start in _RUNNERS:
            if found := start.match(rest):
                return runner, words[index + 1 + found[0].count(" ") :]
    return None


def options_of(runner: Tool, arguments: Sequence[str]) -> Iterator[Option]:
    """Each option or operand that narrows the run."""
    limits = limits_of(tool.options for tool in ([runner] if runner.runs_scripts else family_of(runner.family)))
    places = [word for previous, word in pairwise(["--", *arguments]) if _is_operand(previous, word)]
    has_paths = any("::" not in word and _PATH.fullmatch(word) for word in places)
    for previous, word, following in zip(["--", *arguments], arguments, [*arguments[1:], ""], strict=False):
        name, joined, value = word.partition(":" if word.partition(":")[0] in limits else "=")
        limit = limits.get(name)
        if name in _SKIP_A_TASK and limit:
            if _TEST_TASK.fullmatch(following):
                yield limit, f"{name} {following}", "off"
        elif limit is Limit.OFF:
            if value != "false":
                yield limit, name, "off"
        elif limit:
            value = name if name in _WITHOUT_A_VALUE else value if joined else following
            if value not in ("", ".", ".*"):
                yield limit, name, value
        elif _is_operand(previous, word):
            if runner.takes_names and word.isidentifier():
                yield Limit.NAMES, word, word
            elif runner.takes_paths and _PATH.fullmatch(word):
                # Operands add up, so beside a path one test's id takes nothing away.
                is_name = "::" in word and not has_paths
                yield Limit.NAMES if is_name else Limit.INCLUDES, word if is_name else "only", word


def _is_operand(previous: str, word: str) -> bool:
    is_free = (
        not previous.startswith(("-", ">"))
        or "=" in previous
        or bool(_SWITCHES.fullmatch(previous))
        or previous in _KNOWN_SWITCHES
    )
    return is_free and not word.startswith("-")


class RunScope(NamedTuple):
    """What a test command is limited to. With neither `paths` nor `filters`, it runs everything."""

    paths: frozenset[str] = frozenset()
    filters: frozenset[str] = frozenset()

    @property
    def is_narrow(self) -> bool:
        return bool(self.paths or self.filters)

    def includes(self, other: RunScope) -> bool:
        """Whether it surely runs every test that the other does."""
        starts = tuple(own + separator for own in self.paths for separator in "/:.")
        inside = all(f"{path}/".startswith(starts) for path in other.paths)
        return self.filters <= other.filters and (not self.paths or (bool(other.paths) and inside))


def files_tested_by(line: str) -> list[str] | None:
    """The names of the only files whose tests a line runs, told without parsing it. None if it may run others."""
    names: list[str] = []
    for part in _SEPARATOR.split(line):
        if _RUNS_NO_TESTS.match(part) or not _mentions_tests()(part):
            continue
        if not (found := _RUNS_FILES.fullmatch(part)):
            return None
        names += [path.partition("::")[0].rpartition("/")[2] for path in found["files"].split()]
    return names


_SEPARATOR = regex(r"[;&|\n`]+|[$<]\(")
_LINTERS = [
    name
    for kind in (CheckKind.LINT, CheckKind.TYPES)
    for tool in all_tools()
    for name in tool.checks.get(kind, "").split(", ")
    if name
]
_RUNS_NO_TESTS = regex(rf"\s*(?:(?:cd|ls|cat|head|tail|wc|echo|grep|rg|sed|find|git|{'|'.join(_LINTERS)})\b|\d?\s*$)")
_RUNS_FILES = regex(
    rf"\s*(?:[\w.-]+ ){{0,4}}?(?:{either(lambda tool: tool.starts if tool.takes_paths else '')})(?: -[vqxs]+| run)*"
    r"(?P<files>(?: [\w./-]+\.(?:py|[jt]sx?)(?:::\S+)?)+)(?: -[\w=-]+| 2>)*\s*"
)


@lru_cache(maxsize=1)
def _mentions_tests() -> Callable[[str], object]:
    return re.compile(mention_of(CheckKind.TEST)).search


def runs_tests(argv: Sequence[str]) -> bool:
    if only_informs(argv):
        return False
    if check := check_of(argv):
        return check.kind is CheckKind.TEST
    return argv[0] in BUILD_TOOLS and runner_of(argv) is not None


def only_informs(argv: Sequence[str]) -> bool:
    """Whether it only prints help, a version or a list of tests, or is told to leave the tests out."""
    if any(word in _INFORMING for word in argv[1:]) or _INFORMS.match(" ".join(argv)):
        return True
    return argv[0] not in BUILD_TOOLS and bool(check_of(argv[:2])) and any(map(_LISTING.fullmatch, argv[1:]))


@lru_cache(maxsize=4096)
def scope_of(argv: tuple[str, ...]) -> RunScope:
    found = runner_of(argv)
    if not found:
        return RunScope()
    runner, arguments = found
    picks = listed(lambda tool: tool.picks, family_of(runner.family))
    paths, filters = set(), set()
    for limit, option, value in options_of(runner, arguments):
        # Names that add up select as paths do: `Suite` includes `Suite/test`.
        if limit is Limit.INCLUDES or "::" in option or (option in runner.adds_up.split() and not runner.takes_paths):
            paths.add(value)
        else:
            filters.add(f"{option} {value}")
    for previous, word, following in zip(["", *arguments], arguments, [*arguments[1:], ""], strict=False):
        option, joined, value = word.partition("=")
        if option in _RERUNS or option in runner.targets.split():
            filters.add(option)
        elif option in picks:
            filters.add(f"{option} {value if joined else following}")
        elif word[:2] in runner.joined_filters.split() and re.match(r"\w", word[2:]):
            filters.add(f"{word[:2]} {word[2:]}")
        elif _is_named_test(runner, previous, word):
            paths.add(word)
    return RunScope(frozenset(_places(paths)), frozenset(filters))


_INFORMING = frozenset({"--version", "--help", "--collect-only", "--collectonly", "--co", "--listTests", "--no-run"})
_LISTING = regex(
    r"-h|-list(?:=.*)?|--(?:list|list-tests|listenvs|fixtures|markers|setup-only|setup-plan|showConfig|dry-run|notest)"
)
_INFORMS = regex(either(lambda tool: tool.informs) + "(?: |$)")
_RERUNS = listed(lambda tool: f"{tool.reruns} {tool.changed_only}")
_WHOLE_SUITE = frozenset({".", "...", "test", "tests", "spec", "__tests__", "src"})
_SUBCOMMANDS = frozenset({"run", "watch", "discover", "related"})
_SWITCH = regex(r"-[vqx]+|--(?:run|verbose|ci|coverage|silent|quiet|no-header|runInBand|lf)?|--[\w-]+=.*")


def _is_named_test(runner: Tool, previous: str, word: str) -> bool:
    """A bare operand: a folder, a dotted module, or a part of a file's name."""
    is_operand = not word.startswith("-") and (not previous.startswith("-") or bool(_SWITCH.fullmatch(previous)))
    return is_operand and (runner.takes_modules or previous == "--") and word not in _SUBCOMMANDS


def _places(paths: set[str]) -> Iterator[str]:
    tidy = {posixpath.normpath(path.removesuffix("/...")) for path in paths}
    if tidy.isdisjoint(_WHOLE_SUITE):
        yield from tidy
