"""Which tests a file of configuration lets run: by the runner's own settings, and by the commands that it holds."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.evidence.shell import commands_of
from denominator.patterns import regex
from denominator.toolchains.gates.restrictions import Limit, Restriction
from denominator.toolchains.gates.runners import PYTEST, Option, options_of, runner_of
from denominator.toolchains.gates.settings import Setting


class Invocation(NamedTuple):
    """A command of a job, target or script, which is its `place`. One that runs no tests has no `family`."""

    path: str
    line: int
    place: str
    text: str
    family: str = ""
    restrictions: frozenset[Restriction] = frozenset()


def _keys(limit: Limit, names: str) -> dict[str, Limit]:
    return dict.fromkeys(names.split(), limit)


_PYTEST = (
    _keys(Limit.INCLUDES, "testpaths python_files")
    | _keys(Limit.EXCLUDES, "norecursedirs collect_ignore")
    | _keys(Limit.NAMES, "pytest_collection_modifyitems pytest_ignore_collect pytest_runtest_setup")
    | _keys(Limit.NAMES, "python_functions python_classes")
)
_NODE = (
    _keys(Limit.INCLUDES, "testMatch testRegex roots include spec testDir")
    | _keys(Limit.EXCLUDES, "testPathIgnorePatterns modulePathIgnorePatterns exclude ignore testIgnore")
    | _keys(Limit.NAMES, "testNamePattern grep fgrep grepInvert")
)
_JVM = (
    _keys(Limit.INCLUDES, "include includeTestsMatching")
    | _keys(Limit.EXCLUDES, "exclude")
    | _keys(Limit.NAMES, "excludeTestsMatching excludeTags includeTags excludeCategories excludedGroups groups")
)
_OFF_IF_TRUE = frozenset(
    {"ignoreFailures", "skip", "skipTests", "skipExec", "testFailureIgnore", "maven.test.skip"}
    | {"maven.test.failure.ignore"}
)
_OFF_IF_FALSE = frozenset({"enabled", "isEnabled", "onlyIf", "test"})
_TEST_TASKS = frozenset({"test", "Test", "jvmTest", "unitTests", "maven-surefire-plugin", "maven-failsafe-plugin"})
_NOT_SELECTING = frozenset({"coverage", "typecheck", "deps", "benchmark", "dependencies", "reports", "retry", "jacoco"})
_CONDITIONS = frozenset({"if", "else", "when", "profile", "projects", "workspace", "register"})
_USUAL_NAMES = regex(r"[Tt]est_?\*?|\*Tests?")
_SCRIPT_KEYS = frozenset({"run", "script", "commands", "arguments"})
_PLACEHOLDER = regex(r"\$\{\{[^{}]*\}\}|(?<!\S)\{[a-z][^{}]*\}|\$\(\w+\)")
_MAKE_PROGRAM = regex(r"\$[({](MAKE|GO|CARGO|PYTEST|NPM|GRADLE|MVN)[)}]")
_NEVER = regex(r"(?:\$\{\{\s*)?(?:false|0)\b(?:\s*&&[^|]*?)?(?:\s*\}\})?|[^|]*&&\s*false(?:\s*\}\})?")


def restrictions_in(path: str, settings: Sequence[Setting]) -> Iterator[Restriction]:
    folder, name = posixpath.split(path)
    added = [each for each in settings if each.keys[-1:] == ("addopts",)]
    words = [word for each in added for word in _words(each.value, name)]
    for limit, option, value in options_of(PYTEST, words):
        line = next((each.line for each in added if option in each.value), added[0].line)
        yield Restriction("python", limit, value, folder, option, path, line)
    for keys, written, line in settings:
        family = _family(name, keys) if keys and _NOT_SELECTING.isdisjoint(keys) else ""
        for limit, option, value in _options(family, keys[-1], written) if family else ():
            is_conditional = not _CONDITIONS.isdisjoint(keys) or (family == "rust" and "bin" in keys)
            yield Restriction(family, limit, value, folder, option, path, line, is_conditional)


def invocations_in(path: str, settings: Sequence[Setting]) -> Iterator[Invocation]:
    """Every command of a workflow, a Makefile, tox or a package's scripts."""
    name = posixpath.basename(path)
    folder = "" if name.endswith((".yml", ".yaml", ".sh")) else posixpath.dirname(path)
    never = {each.keys[:-1]: each for each in settings if each.keys[-1:] == ("if",) and _NEVER.fullmatch(each.value)}
    # A job that checks out another repository runs that project's tests.
    foreign = {
        each.keys[1] for each in settings if each.keys[:1] == ("jobs",) and each.keys[-2:] == ("with", "repository")
    }
    for keys, script, line in settings:
        if not keys or not (name.endswith("file") or keys[0] == "scripts" or keys[-1] in _SCRIPT_KEYS):
            continue
        place = keys[1] if keys[0] in ("jobs", "scripts") and len(keys) > 1 else keys[0]
        off = [
            Restriction("", Limit.OFF, "never", folder, f"if: {condition.value}", path, condition.line)
            for depth in range(len(keys) + 1)
            if (condition := never.get(keys[:depth]))
        ]
        for each in commands_of(_PLACEHOLDER.sub("$VALUE", _MAKE_PROGRAM.sub(lambda found: found[1].lower(), script))):
            command = Invocation(path, line + each.line - 1, place, " ".join(each.words))
            if found := runner_of(each.words):
                runner, _, arguments = found
                own = [
                    Restriction(runner.family, limit, value, folder, option, path, command.line, place in foreign)
                    for limit, option, value in options_of(runner, arguments)
                ]
                command = command._replace(family=runner.family, restrictions=frozenset(own + off))
            yield command


def _words(value: str, name: str) -> list[str]:
    """An item of a TOML list is one word, unless it starts as an option does."""
    if name.endswith(".toml") and not value.lstrip().startswith("-"):
        return [value]
    return [word for each in commands_of(f"pytest {' '.join(value.split())}") for word in each.words[1:]]


def _family(name: str, keys: tuple[str, ...]) -> str:
    if name == "conftest.py" or "pytest" in keys:
        return "python"
    if name == "Cargo.toml":
        return "rust" if keys[0] in ("lib", "bin", "test") else ""
    if name == "pom.xml" and keys[-2:-1] == ("properties",):
        return "jvm" if keys[-1] in _OFF_IF_TRUE - {"skip"} else ""
    if name == "pom.xml" or name.startswith("build.gradle"):
        return "" if _TEST_TASKS.isdisjoint(keys[:-1]) or "sourceSets" in keys else "jvm"
    if name == "package.json":
        return "node" if keys[0] in ("jest", "mocha") else ""
    if name.startswith("vite"):
        return "node" if keys[-2:-1] == ("test",) else ""
    return "node" if name.startswith(("jest", "playwright", ".mocharc")) else ""


def _options(family: str, key: str, value: str) -> Iterator[Option]:
    if family in ("jvm", "rust") and key in {"true": _OFF_IF_TRUE, "false": _OFF_IF_FALSE}.get(value, ()):
        yield Limit.OFF, f"{key} = {value}", "off"
    elif limit := {"python": _PYTEST, "node": _NODE, "jvm": _JVM}.get(family, {}).get(key):
        values = value.split() if family == "python" else [value]
        if not (key in ("python_functions", "python_classes") and any(map(_USUAL_NAMES.fullmatch, values))):
            yield from ((Limit.EXCLUDES, key, v[1:]) if v[0] == "!" else (limit, key, v) for v in values if v)
