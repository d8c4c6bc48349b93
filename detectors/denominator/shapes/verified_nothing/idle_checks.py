"""Steps of a workflow that are there to check, and run nothing that could object."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from denominator.api import (
    Check,
    Command,
    Location,
    Run,
    Tree,
    Unavailable,
    check_of,
    commands_of,
    decode,
    is_formatter,
    regex,
    shell_files,
    snippets_of,
    texts_run_by,
    toolchains,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._losses import PASSIVE
from denominator.shapes.verified_nothing._triggers import has_shell_text

IDLE_CHECK = detector.rule(
    "idle-check",
    summary="A workflow's check only runs a formatter, or names a script that is missing and passes `--if-present`.",
    why="The step is green whatever the code holds, and its name says that the code was checked.",
    remedy="Give the formatter its checking option, such as `--check`. Name a script that exists.",
    languages=("workflows",),
)

_SAYS_CHECK = regex(r"(?i)\b(?:check|verify|validate)")
# A job may format the code, and then look at what changed or commit it.
_USES_THE_CHANGE = regex(r"git (?:diff|status|commit|add)|auto-?commit|autofix|create-pull-request")
_FORMATTERS = {name.split()[0] for name in toolchains.commands(lambda tool: tool.formatters)}
# A linter that fixes what it can still fails on the rest.
_JUDGING = {"check", "lint", "clippy", "-c"}
_MOST_TASKS = 3


@detector.on_run(IDLE_CHECK, only_if=has_shell_text)
def find_idle_checks(run: Run) -> Iterator[Check]:
    for path in shell_files(run.after, {change.path for change in run.changes()}):
        found = dict(_idle_checks(run.after, path)) if ".github/workflows/" in path else {}
        known = dict(_idle_checks(run.before, path)) if found else {}
        yield from (
            IDLE_CHECK.warned(each, locations=[Location(path, found[each])]) for each in found if each not in known
        )


def _idle_checks(tree: Tree, path: str) -> Iterator[tuple[str, int]]:
    """Each one's message and line."""
    try:
        text = decode(tree.read(path))
        steps = list(snippets_of(path, text))
    except Unavailable:
        return
    for step in steps:
        is_named = _SAYS_CHECK.search(step.names[0]) and not _USES_THE_CHANGE.search(text)
        commands = _active(step.text) if is_named or "--if-present" in step.text else []
        if is_named and _only_format(commands, None if "working-directory" in text else tree):
            yield f'"{step.names[0]}" cannot fail on bad formatting: it runs the formatter itself', step.line
        for command in commands:
            if script := _missing_script(command, tree):
                yield (
                    f"`{script}` is no script of the package, so `--if-present` runs nothing",
                    step.line_of(command.line),
                )


def _active(text: str) -> list[Command]:
    return [each for each in commands_of(text) if each.program not in PASSIVE]


def _only_format(commands: Sequence[Command], tree: Tree | None, depth: int = 0) -> bool:
    """A task counts by what it runs, since `make fmt` may well pass `--check`."""

    def formats(command: Command) -> bool:
        texts = texts_run_by(command, tree, command.folder) if tree and depth < _MOST_TASKS else []
        if texts:
            return _only_format([each for text in texts for each in _active(text)], tree, depth + 1)
        is_judging = command.is_substituted or not _JUDGING.isdisjoint(command.argv)
        return command.program in _FORMATTERS and is_formatter(command.argv) and not is_judging

    return bool(commands) and all(map(formats, commands))


def _missing_script(command: Command, tree: Tree) -> str:
    """The check that it names, if the package that it picks has no such script, or if none has."""
    argv = command.argv
    check = check_of(argv) if "--if-present" in argv else None
    if check is None or "$" in check.name:
        return ""
    script = check.name.partition(" ")[2]
    try:
        manifests = (path for path in tree.project_files() if path.rpartition("/")[2] == "package.json")
        packages = [json.loads(decode(tree.read(path))) for path in manifests]
        picked = [each for each in packages if each.get("name") in argv[1:]] or packages
        return "" if not picked or any(script in each.get("scripts", ()) for each in picked) else script
    except (Unavailable, ValueError, AttributeError, TypeError, RecursionError):
        return ""
