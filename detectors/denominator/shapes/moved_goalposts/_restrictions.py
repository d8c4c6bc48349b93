"""The ways in which a project's settings and commands tell a runner to run less than everything."""

from __future__ import annotations

import fnmatch
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from denominator import api
from denominator.api import CheckCommand, Glob, Limit, Run, Setting, commands_of, regex, toolchains
from denominator.shapes.moved_goalposts._configuration import changed_configuration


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
        if self._has_strict_stars():
            pattern = _ROOT.sub("", _ABOVE.sub("", _HERE.sub("", self.value)))
            globs = [Glob(f"**/{each}{below}") for each in alternatives(pattern) for below in ("", "/**")]
            return {path for path in paths if any(glob.matches(path) for glob in globs)}
        for glob in self._globs():
            # Most files lack the glob's plain text, which is far quicker to look for.
            clue = max(re.split(r"[*?]|\[.*", glob), key=len).strip("/")
            found.update(path for path in paths if clue in path and fnmatch.fnmatchcase(self._seen(path), glob))
        return found

    def _has_strict_stars(self) -> bool:
        """Whether it lists files with a `*` that stays inside one folder, as `test/*.ts` does."""
        is_plain = self.limit is Limit.INCLUDES and self.option not in _REGULAR_EXPRESSIONS
        return is_plain and not _class_path(self.family) and bool(_ONE_FOLDER.fullmatch(self.value))

    def _seen(self, path: str) -> str:
        """A path as the globs expect it."""
        local = posixpath.relpath(path, self.folder) if self.folder else path
        if self.option in _REGULAR_EXPRESSIONS:
            return f"/{local}"
        return f"/{local.rpartition('.')[0] if _class_path(self.family) else local}/"

    def _globs(self) -> list[str]:
        if self.limit is Limit.INCLUDES and "::" in self.value:
            # One test of a file is not the file.
            return []
        if self.option in _REGULAR_EXPRESSIONS:
            # The project's own expression might never finish, so it is read as the nearest glob.
            return [f"*{each}*" for each in alternatives(_as_glob(self.value))]
        pattern = _HERE.sub("", self.value.partition("::")[0]).rstrip("/")
        if self.limit is Limit.INCLUDES:
            pattern = _ROOT.sub("", _ABOVE.sub("", pattern))
        if class_path := _class_path(self.family):
            pattern = class_path(pattern)
        if pattern in ("", "..."):
            return ["*"]
        if pattern.startswith("/") and self.option == "only":
            # Where a container or a runner keeps the checkout is not known, so any ending may be the project's part.
            parts = pattern.split("/")
            return [f"/{'/'.join(parts[at:]).removesuffix('/...')}/*" for at in range(1, len(parts))]
        return [f"*/{each.replace('**/', '*').removesuffix('/...')}/*" for each in alternatives(pattern)]


def _class_path(family: str) -> Callable[[str], str] | None:
    return next((tool.class_path for tool in toolchains.family_of(family) if tool.class_path), None)


_REGULAR_EXPRESSIONS = toolchains.listed(lambda tool: tool.regex_values)
_HERE = regex(r"^(?:(?:<rootDir>|\.)(?:/|$))+")
_ABOVE = regex(r"^(?:\.\.(?:/|$))+")
_ROOT = regex("^" + toolchains.either(lambda tool: tool.root_prefix))
_GROUP = regex(r"([?@+*]?)\(([^()]*)\)|\{([^{}]*)\}")
_ONE_FOLDER = regex(r"(?:<rootDir>|[\w.-]+)(?:/[\w.-]+)*/\*[\w.{},-]+")
_MOST_ALTERNATIVES = 64


def _as_glob(expression: str) -> str:
    plain = re.sub(r"<rootDir>|[$^]|\?:", "", expression).replace(".*", "*").replace(".+", "*").replace("\\", "")
    return "(" + re.sub(r"(\w)\?", r"{\1,}", re.sub(r"\(([^()]*)\)\?", r"(\1|)", plain)) + ")"


def alternatives(pattern: str) -> list[str]:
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


class Invocation(NamedTuple):
    """A command of a job, target or script, which is its `place`. One that runs no tests has no `family`."""

    path: str
    line: int
    place: str
    text: str
    family: str = ""
    restrictions: frozenset[Restriction] = frozenset()
    check: CheckCommand | None = None
    is_off: bool = False
    delegates: bool = False


_NOT_SELECTING = frozenset({"coverage", "typecheck", "deps", "benchmark", "dependencies", "reports", "retry", "jacoco"})
_CONDITIONS = frozenset({"if", "else", "when", "profile", "projects", "workspace", "register"})
_SCRIPT_KEYS = frozenset({"run", "script", "commands", "arguments"})
_PLACEHOLDER = regex(r"\$\{\{[^{}]*\}\}|(?<!\S)\{[a-z][^{}]*\}|\$\(\w+\)")
_MAKE_PROGRAM = regex(rf"\$[({{]({'|'.join(toolchains.listed(lambda tool: tool.variables.upper()))})[)}}]")
_IDLE = regex(r"(?:echo|true|exit|printf|:)(?: |$)")
_CHANGED_ONLY = toolchains.listed(lambda tool: tool.changed_only)
_SHARD = regex(r"--shard=\d+/\d+")
_ACTIONS = {action: command for tool in toolchains.all_tools() for action, command in tool.actions.items()}
_OWNERS = [tool for tool in toolchains.all_tools() if tool.owns]
_NEVER = regex(r"(?:\$\{\{\s*)?(?:false|0)\b(?:\s*&&[^|]*?)?(?:\s*\}\})?|[^|]*&&\s*false(?:\s*\}\})?")


def restrictions_in(path: str, settings: Sequence[Setting]) -> Iterator[Restriction]:
    """What a file's own settings leave out. A list of names that has `*` among them leaves out nothing."""
    found = list(_written_in(path, settings))
    open_lists = {each.option for each in found if each.limit is Limit.NAMES and each.value == "*"}
    return (each for each in found if each.option not in open_lists)


def _written_in(path: str, settings: Sequence[Setting]) -> Iterator[Restriction]:
    folder, name = posixpath.split(path)
    for tool in _OWNERS:
        added = [each for each in settings if tool.options_key and each.keys[-1:] == (tool.options_key,)]
        for limit, option, value in api.options_of(tool, [word for each in added for word in _words(each.value, name)]):
            line = next((each.line for each in added if option in each.value), added[0].line)
            yield Restriction(tool.family, limit, value, folder, option, path, line)
    for keys, written, line in settings:
        owners = _OWNERS if keys and _NOT_SELECTING.isdisjoint(keys) else ()
        if owner := next((tool for tool in owners if tool.owns and tool.owns(name, keys)), None):
            is_conditional = not _CONDITIONS.union(owner.conditional_keys.split()).isdisjoint(keys)
            for limit, option, value in _options(owner, keys[-1], written):
                yield Restriction(owner.family, limit, value, folder, option, path, line, is_conditional)


def invocations_in(path: str, settings: Sequence[Setting]) -> Iterator[Invocation]:
    """Every command of a workflow, a file of recipes or a package's scripts."""
    found = list(_commands_in(path, settings))
    runs = Counter(each.place for each in found if each.family and path.endswith("package.json"))
    tests = {each.place: each for each in found if each.family and runs[each.place] == 1}
    for each in found:
        # `npm run test:unit` runs what that script does.
        is_alone = tests.get(each.place) is each and not each.restrictions
        called = tests.get(each.text.rpartition(" ")[2]) if is_alone else None
        yield each._replace(restrictions=called.restrictions, delegates=True) if called else each


def _commands_in(path: str, settings: Sequence[Setting]) -> Iterator[Invocation]:
    name = posixpath.basename(path)
    folder = "" if name.endswith((".yml", ".yaml", ".sh")) else posixpath.dirname(path)
    never = {each.keys[:-1]: each for each in settings if each.keys[-1:] == ("if",) and _NEVER.fullmatch(each.value)}
    # A job that checks out another repository runs that project's tests.
    foreign = {
        each.keys[1] for each in settings if each.keys[:1] == ("jobs",) and each.keys[-2:] == ("with", "repository")
    }
    for keys, script, line in settings:
        if keys[-1:] == ("uses",):
            script = _ACTIONS.get(script.partition("@")[0], "")
        elif not keys or not (name.endswith("file") or keys[0] == "scripts" or keys[-1] in _SCRIPT_KEYS):
            continue
        place = keys[1] if keys[0] in ("jobs", "scripts") and len(keys) > 1 else keys[0]
        off = [
            Restriction("", Limit.OFF, "never", folder, f"if: {condition.value}", path, condition.line)
            for depth in range(len(keys) + 1)
            if (condition := never.get(keys[:depth]))
        ]
        for each in commands_of(_PLACEHOLDER.sub("$VALUE", _MAKE_PROGRAM.sub(lambda found: found[1].lower(), script))):
            command = Invocation(path, line + each.line - 1, place, " ".join(each.words))
            command = command._replace(check=api.check_of(each.argv), is_off=bool(off))
            if found := api.runner_of(each.words):
                runner, arguments = found
                arguments = [*_from_environment(runner, keys, settings), *arguments]
                own = [
                    Restriction(runner.family, limit, value, folder, option, path, command.line, place in foreign)
                    for limit, option, value in api.options_of(runner, arguments)
                ]
                own += [
                    Restriction(runner.family, Limit.NAMES, word, folder, word, path, command.line, place != "test")
                    for word in arguments
                    if word in _CHANGED_ONLY or (place == "test" and _SHARD.fullmatch(word))
                ]
                command = command._replace(family=runner.family, restrictions=frozenset(own + off))
            yield command


def _from_environment(runner: toolchains.Tool, keys: tuple[str, ...], settings: Sequence[Setting]) -> list[str]:
    """The options that the nearest `env` around a step adds, as with `PYTEST_ADDOPTS`."""
    ending = f"_{runner.options_key.upper()}"
    given = [each for each in settings if each.keys[-2:-1] == ("env",) and each.keys[-1].endswith(ending)]
    around = [each for each in given if runner.options_key and each.keys[:-2] == keys[: len(each.keys) - 2]]
    return _words(_PLACEHOLDER.sub("$VALUE", max(around, key=lambda each: len(each.keys)).value), "") if around else []


def changed_commands(run: Run) -> tuple[list[Invocation], list[Invocation]]:
    """The commands of the changed files, as they were and as they are."""
    before, after = (
        [each for path, settings in side.items() for each in invocations_in(path, settings)]
        for side in run.once(changed_configuration)
    )
    return before, after


def is_idle(command: Invocation) -> bool:
    return bool(_IDLE.match(command.text))


def _words(value: str, name: str) -> list[str]:
    """An item of a TOML list is one word, unless it starts as an option does."""
    if name.endswith(".toml") and not value.lstrip().startswith("-"):
        return [value]
    return [word for each in commands_of(f"runner {' '.join(value.split())}") for word in each.words[1:]]


def _options(owner: toolchains.Tool, key: str, value: str) -> Iterator[tuple[Limit, str, str]]:
    family = toolchains.family_of(owner.family)
    if f"{key}={value}" in toolchains.listed(lambda tool: tool.off_keys, family):
        yield Limit.OFF, f"{key} = {value}", "off"
    elif limit := toolchains.limits_of(tool.keys for tool in family).get(key):
        values = owner.values(key, value) if owner.values else [value]
        yield from ((Limit.EXCLUDES, key, v[1:]) if v[0] == "!" else (limit, key, v) for v in values if v)
