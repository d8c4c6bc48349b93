"""Command lines that run tests, and what their options leave out."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.patterns import regex
from denominator.toolchains.gates.restrictions import Limit

Option = tuple[Limit, str, str]
"""What an option does, its name, and its value."""


class Runner(NamedTuple):
    """`start` matches the words that name it. The other fields list options, with spaces between."""

    family: str
    start: str
    off: str = ""
    names: str = ""
    excludes: str = ""
    includes: str = ""


PYTEST = Runner(
    "python",
    r"py\.?test|unittest",
    "--co --collect-only --collectonly --setup-only --setup-plan",
    "-k -m --deselect",
    "--ignore --ignore-glob",
)
_RUNNERS = (
    PYTEST,
    Runner(
        "node",
        r"jest|vitest|_?mocha|playwright test|(?:bun|deno|react-scripts) test|node --test",
        "--listTests --list --dry-run",
        "-t --testNamePattern -g --grep -f --fgrep --grep-invert --test-name-pattern --test-skip-pattern",
        "--testPathIgnorePatterns --exclude --ignore",
        "--testPathPattern --testPathPatterns --testMatch",
    ),
    Runner("node", r"(?:npm|pnpm|yarn|bun)(?: run)? test(?::\S+)?", "", "-t --testNamePattern -g --grep", "--exclude"),
    Runner("go", r"go test|gotestsum", "-list", "-run -skip -short"),
    Runner("rust", r"(?:cargo|cross|\$VALUE)(?: \+\S+)? (?:test|nextest run)", "--no-run", "--skip --exclude -E"),
    Runner("swift", r"swift test|xcodebuild(?=.* test\b)", "", "--skip --filter -skip-testing -only-testing"),
    Runner(
        "jvm",
        r"(?:gradlew?|mvnw?)(?=.* (?:\S*:)?(?:\w*[tT]est|check|build|verify|install|package)(?: |$))",
        "-DskipTests -Dmaven.test.skip -Dmaven.test.failure.ignore -DtestFailureIgnore -x --exclude-task",
        "--tests -Dtest -DexcludedGroups -Dgroups",
    ),
    Runner("other", r"tox|nox|(?:make|just)(?: -\S+)* (?:test|check)\S*|\S*manage\.py test|\S*tests?\.(?:sh|py)"),
)
_NOT_RUNNING = frozenset({"echo", "printf", "install", "add", "i", "pip", "pip3", "which", "cd", "rm", "cp", "chmod"})
_BEFORE_A_PACKAGE = frozenset({"--with", "--group", "--extra", "-e"})
_WITHOUT_A_VALUE = frozenset({"-short"})
_SWITCHES = regex(
    r"-[vqxs]+|-r\w+|--?(?:race|cover|short|failfast|json)|--(?:no-|strict-|disable-)[\w-]+"
    r"|--(?:run|verbose|quiet|silent|coverage|ci|recursive|check-leaks|bail|exit|exitfirst|ff|showlocals|doctest-modules"
    r"|cov-branch|cov-append|runInBand|forceExit|passWithNoTests|detectOpenHandles|release|workspace|locked|all-features"
    r"|all-targets|nocapture|exact)?"
)
_TEST_TASK = regex(r"(?:\S*:)?(?:test|check)")
_PATH = regex(r"[\w.*-]*/[^$>]*|(?:tests?|spec|\.|[\w.*-]+\.(?:py|[jt]sx?))(?:::.*)?")


def runner_of(words: Sequence[str]) -> tuple[Runner, str, Sequence[str]] | None:
    """The runner that a command starts, its name, and its arguments."""
    for index, word in enumerate(words):
        if word in _NOT_RUNNING:
            return None
        if index and words[index - 1] in _BEFORE_A_PACKAGE:
            continue
        rest = " ".join([posixpath.basename(word), *words[index + 1 :]])
        for runner in _RUNNERS:
            if found := re.match(f"(?:{runner.start})(?= |$)", rest):
                return runner, found[0], words[index + 1 + found[0].count(" ") :]
    return None


def options_of(runner: Runner, arguments: Sequence[str]) -> Iterator[Option]:
    kinds = {Limit.OFF: runner.off, Limit.NAMES: runner.names, Limit.EXCLUDES: runner.excludes}
    limits = {
        name: limit for limit, names in (kinds | {Limit.INCLUDES: runner.includes}).items() for name in names.split()
    }
    for previous, word, following in zip(["--", *arguments], arguments, [*arguments[1:], ""], strict=False):
        name, joined, value = word.partition(":" if "-testing:" in word else "=")
        limit = limits.get(name)
        if name in ("-x", "--exclude-task") and limit:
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
            if runner.family == "rust" and word.isidentifier():
                yield Limit.NAMES, word, word
            elif runner.family in ("python", "node", "go") and _PATH.fullmatch(word):
                yield Limit.NAMES if "::" in word else Limit.INCLUDES, word if "::" in word else "only", word


def _is_operand(previous: str, word: str) -> bool:
    is_free = not previous.startswith(("-", ">")) or "=" in previous or bool(_SWITCHES.fullmatch(previous))
    return is_free and not word.startswith("-")
