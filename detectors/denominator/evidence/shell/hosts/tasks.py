"""What a project's own scripts and tasks call: package scripts, Make, just, mise, Task and script files."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence

from denominator.errors import Unavailable
from denominator.evidence.formats import value_at
from denominator.evidence.shell import Command, operands
from denominator.evidence.shell.checks import PACKAGE_MANAGERS, script_words
from denominator.evidence.shell.hosts import Host, host_of, snippets_of
from denominator.evidence.trees import Tree


def texts_run_by(command: Command, tree: Tree, folder: str) -> list[str]:
    """The shell texts that a command started in `folder` hands over to. A task that it depends on is a call of it."""

    def read(name: str) -> str:
        path = posixpath.normpath(posixpath.join(folder, name))
        if path.startswith(("/", "../")):
            return ""
        # What is started by its path may be a large program.
        data = tree.read(path) if command.program in _RUNNERS and tree.exists(path) else tree.read_small(path)
        return (data or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")

    program, rest = command.program, command.argv[1:]
    try:
        if program not in _RUNNERS:
            return [text for path in command.scripts if host_of(path, text := read(path)) is Host.SCRIPT]
        # The task is then another folder's.
        if any(word.partition("=")[0] in _ELSEWHERE for word in rest):
            return []
        files, texts_of = _RUNNERS[program]
        names = script_words(program, rest)[:1] if program in PACKAGE_MANAGERS else operands(rest, "-j")
        text = next(filter(None, map(read, files.split())), "")
        if program == "just" and not rest:
            names = re.findall(r"(?m)^@?([\w-]+):(?!=)", text)[:1]
        # mise also takes each script in one of these folders for a task.
        scripts = [f"{place}/{name.replace(':', '/')}" for place in _TASK_FOLDERS.get(program, ()) for name in names]
        own = [script for path in scripts if host_of(path, script := read(path)) is Host.SCRIPT]
        return own + [each for name in names if text for each in texts_of(text, name)]
    except Unavailable:
        return []


def _package(text: str, name: str) -> Iterator[str]:
    return (
        each.text for each in snippets_of("package.json", text) if each.owner in (name, f"pre{name}", f"post{name}")
    )


def _make(text: str, name: str) -> Iterator[str]:
    for needs in re.findall(rf"^{re.escape(name)} *:(?!=)([^;#\n]*)", text, re.MULTILINE):
        yield from (f"make {each}" for each in needs.split())
    yield from (each.text for each in snippets_of("Makefile", text) if name in each.names and not each.excuse)


def _just(text: str, name: str) -> Iterator[str]:
    if found := re.search(
        rf"^@?{re.escape(name)}(?: [^:\n]*)?:(?!=)([^#\n]*).*((?:\n[ \t].*|\n$)*)", text, re.MULTILINE
    ):
        yield from (f"just {each}" for each in re.findall(r"[\w-]+", found[1]))
        yield from (re.sub(r"\{\{.*?\}\}", "", line).lstrip(" \t@") for line in found[2].split("\n") if line)


def _mise(text: str, name: str) -> Iterator[str]:
    import tomllib

    try:
        task = value_at(tomllib.loads(text), "tasks", name)
    except (tomllib.TOMLDecodeError, RecursionError):
        return
    yield from (f"mise run {each}" for each in _strings(value_at(task, "depends")))
    yield from _strings(value_at(task, "run") or task)


def _taskfile(text: str, name: str) -> Iterator[str]:
    import yaml

    try:
        task = value_at(yaml.safe_load(text), "tasks", name)
    except (yaml.YAMLError, ValueError, RecursionError):
        return
    yield from (f"task {each}" for each in _strings(value_at(task, "deps")))
    steps = value_at(task, "cmds") or task
    for step in steps if isinstance(steps, list) else [steps]:
        yield from (f"task {each}" for each in _strings(value_at(step, "task")))
        yield from _strings(value_at(step, "cmd") or step)


def _strings(value: object) -> Sequence[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


_ELSEWHERE = frozenset({"-C", "-f", "-F", "--filter", "--dir", "--prefix", "--cwd", "--workspace", "workspace"})
_TASK_FOLDERS = {"mise": ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")}
_RUNNERS: dict[str, tuple[str, Callable[[str, str], Iterator[str]]]] = {
    **dict.fromkeys(PACKAGE_MANAGERS, ("package.json", _package)),
    "make": ("GNUmakefile Makefile makefile", _make),
    "just": ("justfile Justfile .justfile", _just),
    "mise": ("mise.toml .mise.toml .config/mise.toml", _mise),
    "task": ("Taskfile.yml Taskfile.yaml", _taskfile),
}
