"""Which commands are checks: those that are run for their exit status."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from denominator.evidence.shell import Command, operands
from denominator.evidence.shell.wrappers import unwrap
from denominator.patterns import regex
from denominator.toolchains import (
    CheckKind,
    all_tools,
    commands,
    either,
    listed,
)


class CheckCommand(NamedTuple):
    """`name` is the same however the tool was started: its program, with its subcommand or task."""

    name: str
    kind: CheckKind


def check_of(argv: Sequence[str]) -> CheckCommand | None:
    """The check that a `Command.argv` runs, if it is one. Listing, fixing, formatting and installing are not."""
    if not argv or not _judges(argv):
        return None
    program, rest = ALIASES.get(argv[0], argv[0]), argv[1:]
    plain = [word for word in rest if not word.startswith(("-", "+"))]
    if program in PACKAGE_MANAGERS:
        return _package_script(program, rest)
    if program in _CONTAINERS:
        return _in_container(rest)
    if program in _TASK_RUNNERS:
        return _task(program, rest)
    if name := next((each for each in (program, " ".join([program, *plain[:1]])) if each in _FORMATTERS), None):
        return CheckCommand(name, CheckKind.LINT) if {"--check", "--check-only", "--lint"} & set(rest) else None
    if program in _CHECKS:
        is_other_job = bool(plain) and plain[0] in _OTHER_JOBS and not _CHECKS[program][1].has_only_paths
        return None if is_other_job else CheckCommand(program, _CHECKS[program][0])
    for word in rest if program in _LATE_SUBCOMMANDS else plain[:1]:
        if known := _CHECKS.get(f"{program} {word}"):
            is_other_job = word == "fuzz" and "run" not in plain
            return None if is_other_job else CheckCommand(f"{program} {word}", known[0])
    if _INTERPRETER.fullmatch(program) and plain and "-c" not in rest:
        return _script(plain[0].rpartition("/")[2], plain[1:])
    return _script(program, plain)


def build_of(argv: Sequence[str]) -> CheckCommand | None:
    """The build that a `Command.argv` runs. It is a check too, of whether the code compiles."""
    found = _BUILDS.match(" ".join(argv))
    return CheckCommand(found[0].replace(" run ", " "), CheckKind.BUILD) if found and _judges(argv) else None


def gate_of(command: Command) -> str:
    """An unknown command's script, program or task, if it is named for judging: `pip-audit`, `make verify-docs`."""
    program, rest = command.program, command.argv[1:]
    if program in PACKAGE_MANAGERS:
        jobs = script_words(program, rest)[:1]
    else:
        jobs = (
            operands(rest, _VALUED)[:1] if program in _TASK_RUNNERS else [each for each in rest[:1] if each.isalpha()]
        )
    files = [each.rpartition("/")[2] for each in command.scripts if "." in each[1:]]
    name = next(filter(_GATE.search, [*files, program, " ".join([program, *jobs])]), "")
    is_chore = (name not in files and _CHORE.search(name)) or "fix" in rest or program == "test"
    return name if _judges(command.argv) and not is_chore else ""


def _judges(argv: Sequence[str]) -> bool:
    return not any(word.partition("=")[0] in _NOT_JUDGING and not word.endswith("=false") for word in argv[1:])


def mention_of(kind: CheckKind) -> str:
    """A regular expression that every line which runs a check of this kind matches."""
    tasks = {CheckKind.TEST: "(?i:test)|check|verify", CheckKind.LINT: "lint|check", CheckKind.TYPES: "type|check"}[
        kind
    ]
    names = [name.split() for name, (own, _) in _CHECKS.items() if own is kind and not re.search(tasks, name)]
    words = {rf"\b{max(name, key=len)}\b" for name in names}
    if kind is CheckKind.TEST:
        words.update(BUILD_TOOLS, (rf"{manager} t\b" for manager in PACKAGE_MANAGERS))
    words.update(alias for alias, name in ALIASES.items() if [name] in names)
    return "|".join([tasks, either(lambda tool: tool.task_names.get(kind, "")), *sorted(words)])


_CHECKS = {
    name.strip(): (kind, tool)
    for tool in all_tools()
    for kind, names in tool.checks.items()
    for name in names.split(",")
}
_LATE_SUBCOMMANDS = frozenset(name.split()[0] for name, (_, tool) in _CHECKS.items() if tool.has_late_subcommand)
ALIASES = {alias: name for tool in all_tools() for alias, name in tool.aliases.items()}
BUILD_TOOLS = listed(lambda tool: tool.builders if tool.tests_in_build else "")
_FORMATTERS = frozenset(commands(lambda tool: tool.formatters))
PACKAGE_MANAGERS = {name: valued for tool in all_tools() for name, valued in tool.runs_scripts.items()}
_TASK_RUNNERS = {name: tool.task_separator for tool in all_tools() for name in tool.runs_tasks.split()}
_BUILDS = regex(either(lambda tool: tool.builds))
_CONTAINERS = frozenset({"docker", "docker-compose", "podman"})
_CONTAINER_VALUES = (
    "-f --file -p --publish --project-name --profile -e --env --env-file -v --volume --mount -w --workdir -u --user "
    "--name --network --platform --entrypoint"
)
# A script or a task hands its options on, so each tool's count for every command.
_NOT_JUDGING = listed(lambda tool: tool.not_judging) | {
    *("--version", "--help", "-h", "--init", "--dry-run", "--list", "--list-tests", "--watch", "--fix", "--write")
}
_OTHER_JOBS = frozenset(
    {"version", "help", "init", "install", "list", "clean", "cache", "config", "rule", "fmt", "watch", "autocorrect"}
)
_INTERPRETER = regex(either(lambda tool: tool.interpreter) + "|(?:ba|z)?sh")
_VALUED = "-C -f -x --exclude-task -p -pl --filter -F --dir --prefix --workspace --cwd"
_TASK_KINDS = [
    (kind, regex("|".join([*(tool.task_names[kind] for tool in all_tools() if kind in tool.task_names), usual])))
    for kind, usual in (
        (CheckKind.TYPES, r"type-?check|check[-:]types"),
        (CheckKind.LINT, r"lint|(?:format|fmt)[-:]?check"),
        (CheckKind.TEST, r"(?:unit|integration|e2e|jvm|all)?[-_]?tests?|check|verify"),
    )
]
_GATE = regex(
    r"(?<![a-z])(?:validate|verify|lint|tests?|e2e|smoke|evals?|audit|deny|\w*check|dependency-review)(?![a-z])"
)
_CHORE = regex(
    r"\b(?:fix|write|update|watch|clean|cleanup|setup|install|deps|build|compile|classes|report|prepare|down|up|stop"
    r"|start|data|db|env|server|gen|generate|list|format|teardown|jar|logs?|upload|outdated|updates)\b"
)


def _in_container(rest: Sequence[str]) -> CheckCommand | None:
    """What follows the image or service in `docker run`, `docker exec` or their `compose` forms."""
    words = operands(rest, _CONTAINER_VALUES)
    words = operands(words[1:], _CONTAINER_VALUES) if words and words[0] in ("compose", "container") else words
    inner = operands(words[1:], _CONTAINER_VALUES)[1:] if words and words[0] in ("run", "exec") else ()
    argv = unwrap(inner).argv if inner else ()
    return check_of(argv) if argv and argv[0] not in _CONTAINERS else None


def script_words(manager: str, rest: Sequence[str]) -> Sequence[str]:
    """A package manager's arguments, from the name of the script on."""
    words = operands(rest, f"{_VALUED} {PACKAGE_MANAGERS[manager]}")
    words = operands(words[2:]) if words and words[0] == "workspace" else words
    return operands(words[1:], _VALUED) if words and words[0] in ("run", "run-script") else words


def _package_script(manager: str, rest: Sequence[str]) -> CheckCommand | None:
    words = script_words(manager, rest)
    if not words:
        return None
    script = "test" if words[0] == "t" else words[0]
    if kind := _kind_of_task(script):
        return CheckCommand(f"{manager} {script}", kind)
    return None if script in PACKAGE_MANAGERS else check_of(words)


def _task(runner: str, rest: Sequence[str]) -> CheckCommand | None:
    for previous, word in zip(["", *rest], rest, strict=False):
        if previous not in _VALUED.split() and not word.startswith("-") and "=" not in word:
            task = word.rpartition(separator)[2] if (separator := _TASK_RUNNERS[runner]) else word
            if kind := _kind_of_task(task):
                return CheckCommand(f"{runner} {task}", kind)
    return None


def _kind_of_task(task: str) -> CheckKind | None:
    """By a task's first words, as in `test:unit`, `lint-py` and `testDebugUnitTest`."""
    spelt = re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", task).lower()
    for kind, pattern in _TASK_KINDS:
        found = pattern.match(spelt)
        if found and spelt[found.end() :][:1] in ("", "-", ":") and not _CHORE.search(spelt, found.end()):
            return kind
    return None


def _script(name: str, arguments: Sequence[str]) -> CheckCommand | None:
    if "." in name and (command := " ".join([name, *arguments[:1]])) in _CHECKS:
        return CheckCommand(command, _CHECKS[command][0])
    is_of_a_part = re.fullmatch(r"(?:run[-_]?)?tests?-[\w-]+\.sh", name) and not _CHORE.search(name)
    if is_of_a_part or re.fullmatch(r"(?:run[-_]?)?tests?\.(?:sh|py)|test_\w+\.py", name):
        return CheckCommand(name, CheckKind.TEST)
    return None
