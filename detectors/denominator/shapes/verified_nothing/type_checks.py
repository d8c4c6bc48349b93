"""Type checks whose project takes in no file."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from denominator.api import (
    Check,
    Location,
    Run,
    Tree,
    Unavailable,
    commands_of,
    decode,
    shell_files,
    snippets_of,
    toolchains,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._triggers import may_change_a_command

EMPTY_TYPE_CHECK = detector.rule(
    "empty-type-check",
    summary="A type check runs on a project that takes in no source file.",
    why="With no file to read, it reports no error whatever the code holds.",
    remedy="Point the check at the code: use `tsc -b` for a project of references, or correct `include`.",
    languages=("shell", "Makefiles", "package scripts", "workflows"),
)

_READERS = {
    program.strip(): tool.reads_nothing
    for tool in toolchains.all_tools()
    if tool.reads_nothing
    for program in tool.checks[toolchains.CheckKind.TYPES].split(",")
}


@detector.on_run(EMPTY_TYPE_CHECK, only_if=may_change_a_command)
def find_empty_checks(run: Run) -> Iterator[Check]:
    changed = {change.path for change in run.changes()}
    # A project's settings may change under a script that stays as it was.
    folders = {posixpath.dirname(path) for path in changed if toolchains.is_configuration(path)}
    beside = {posixpath.join(folder, "package.json") for folder in folders}
    for path in shell_files(run.after, changed | beside):
        found = list(_empty_checks(run.after, path))
        known = {(program, project) for program, project, _, _ in _empty_checks(run.before, path)} if found else set()
        for program, project, reason, line in found:
            if (program, project) not in known:
                message = f"`{program}` checks no file, because {project} {reason}"
                yield EMPTY_TYPE_CHECK.failed(message, locations=[Location(path, line), Location(project)])


def _empty_checks(tree: Tree, path: str) -> Iterator[tuple[str, str, str, int]]:
    """Each one's program, project file, reason and line."""
    try:
        text = decode(tree.read(path))
        snippets = list(snippets_of(path, text)) if any(program in text for program in _READERS) else []
    except Unavailable:
        return
    is_workflow = path.endswith((".yml", ".yaml"))
    # Where a script or a step starts cannot always be told.
    if path.endswith("sh") or "working-directory" in text:
        return
    for snippet in snippets:
        for command in commands_of(snippet.text):
            folder = posixpath.join("" if is_workflow else posixpath.dirname(path), command.folder)
            launcher = command.words[: -len(command.argv)]
            reader = None if any(word.startswith("-") for word in launcher) else _READERS.get(command.program)
            if reader and (found := reader(tree, folder, command.argv[1:])):
                yield command.program, *found, snippet.line + (command.line - 1) * snippet.keeps_lines
