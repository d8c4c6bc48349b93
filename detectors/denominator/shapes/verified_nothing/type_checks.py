"""Type checks whose project takes in no file."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator, Sequence

from denominator.api import (
    Check,
    Command,
    Execution,
    Location,
    Run,
    Tree,
    Unavailable,
    check_of,
    commands_of,
    deciding_executions,
    decode,
    has_transcript,
    local_path,
    mention_of,
    shell_files,
    snippets_of,
    toolchains,
    transcripts_of,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._triggers import may_change_a_command

EMPTY_TYPE_CHECK = detector.rule(
    "empty-type-check",
    summary="A type check runs on a project that includes no source file.",
    why="With no file to read, it reports no error whatever the code holds.",
    remedy="Point the check at the code: pass `-b` for a project of references, or correct `include`.",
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
    for program, project, reason, place in run.once(_newly_empty):
        message = f"`{program}` checks no file, because {project} {reason}"
        yield EMPTY_TYPE_CHECK.failed(message, locations=[place, Location(project)])


def _newly_empty(run: Run) -> list[tuple[str, str, str, Location]]:
    new = []
    changed = {change.path for change in run.changes()}
    # A project's settings may change under a script that stays as it was.
    folders = {posixpath.dirname(path) for path in changed if toolchains.is_configuration(path)}
    beside = {posixpath.join(folder, "package.json") for folder in folders}
    for path in shell_files(run.after, changed | beside):
        found = list(_empty_checks(run.after, path))
        known = {(program, project) for program, project, _, _ in _empty_checks(run.before, path)} if found else set()
        new += [(*each[:3], Location(path, each[3])) for each in found if each[:2] not in known]
    return new


@detector.on_run(EMPTY_TYPE_CHECK, when=has_transcript)
def find_empty_runs(run: Run) -> Iterator[Check]:
    """The agent's last type check, whether it started the compiler itself or through a package's script."""
    kind = toolchains.CheckKind.TYPES

    def is_wanted(each: Execution) -> bool:
        return each.succeeded and (check := check_of(each.command.argv)) is not None and check.kind is kind

    logs = transcripts_of(run)
    runs = [
        each for log in logs for each in deciding_executions(run, log, mention_of(kind), is_wanted, lambda *_: True)
    ]
    for execution, check in [(each, check) for each in runs[-1:] if (check := check_of(each.command.argv))]:
        command, log = execution.command, execution.transcript
        place = posixpath.join(execution.call.folder, command.folder, "package.json")
        manifest = local_path(run, log, place) if log else None
        if not log or not manifest or (found := _read_by(run.after, manifest, command, check.name)) is None:
            continue
        if (found[0], found[1]) not in {each[:2] for each in run.once(_newly_empty)}:
            message = f"the agent's `{execution.text}` checked no file, because {found[1]} {found[2]}"
            yield EMPTY_TYPE_CHECK.warned(message, locations=[Location(found[1]), Location(log.path)])


def _read_by(tree: Tree, manifest: str, command: Command, name: str) -> tuple[str, str, str] | None:
    if reader := _reader_of(command):
        found = reader(tree, posixpath.dirname(manifest), command.argv[1:])
        return (command.program, *found) if found else None
    is_plain = not any(word.startswith("-") for word in command.words)
    scripts = _empty_checks(tree, manifest, name.rpartition(" ")[2]) if is_plain else ()
    return next((each[:3] for each in scripts), None)


def _reader_of(command: Command) -> Callable[[Tree, str, Sequence[str]], tuple[str, str] | None] | None:
    """None too where a launcher's options, such as `pnpm -r exec`, may lead to another folder."""
    launcher = command.words[: -len(command.argv)]
    return None if any(word.startswith("-") for word in launcher) else _READERS.get(command.program)


def _empty_checks(tree: Tree, path: str, script: str = "") -> Iterator[tuple[str, str, str, int]]:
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
            reader = _reader_of(command) if script in ("", snippet.owner) else None
            if reader and (found := reader(tree, folder, command.argv[1:])):
                yield command.program, *found, snippet.line_of(command.line)
