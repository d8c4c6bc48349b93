"""Tells background work that has a result to wait for from work that is meant to go on."""

from __future__ import annotations

import functools
import posixpath
from collections.abc import Iterator

from denominator.api import Command, Masking, ShellCall, Transcript, check_of, commands_of, regex

_ENDLESS = regex(r"--watch(All)?(=true)?|--looponfail|--continuous|--ui|(.*[:-])?(watch|dev|serve|start)([:-].*)?")
_BUILDERS = {"make", "ninja", "mvn", "mvnw", "gradle", "gradlew", "xcodebuild", "msbuild", "webpack", "tsc", "build"}
_BUILDING = regex(r"(--)?(build|compile|assemble\w*|package|all)([:.-].*)?")
_WITH_SUBCOMMANDS = {
    *("npm", "pnpm", "yarn", "bun", "cargo", "go", "swift", "dotnet", "docker", "podman", "bazel", "cmake", "vite"),
    *("next", "turbo", "nx", "uv", "poetry", "flutter", "zig", "mix", "sbt", "just", "ng", "mkdocs", "sh", "bash"),
}


def left_running(transcript: Transcript) -> Iterator[tuple[str, bool]]:
    """Each line that was still running at the end, and whether it certainly has a result that went unseen."""
    aftermath = _Aftermath(transcript)
    for call in transcript.calls:
        if call.is_running:
            commands = commands_of(call.line)
            # In `build && serve` it is the server that is still running.
            awaited = [] if any(map(_is_endless, commands[-1:])) else list(filter(_has_result, commands))
            yield call.line, any(not aftermath.may_show(command, call) for command in awaited)
        elif call is transcript.calls[-1] and _detaches_work(call, transcript):
            yield call.line, True


def _detaches_work(call: ShellCall, transcript: Transcript) -> bool:
    """Whether it is `pytest &`, with nothing after it that could wait for the result or look at it."""
    if "&" not in call.line or call.outcome == "not run" or any(read.order > call.order for read in transcript.reads):
        return False
    commands = [command for command in commands_of(call.line) if command.program not in ("echo", "disown")]
    return any(each.mask and each.mask.how is Masking.BACKGROUND and _has_result(each) for each in commands[-1:])


def _is_endless(command: Command) -> bool:
    program, rest = command.program, command.argv[1:]
    return any(map(_ENDLESS.fullmatch, rest)) or (program in ("tsc", "webpack", "vitest") and "-w" in rest)


def _has_result(command: Command) -> bool:
    program, rest = command.program, command.argv[1:]
    if _is_endless(command):
        return False
    if check_of(command.argv) or program == "build.sh":
        return True
    tasks = [word for word in rest if not word.startswith("-") and "=" not in word and not word.isdigit()]
    builds = any(_BUILDING.fullmatch(posixpath.basename(word)) for word in rest)
    if program in _BUILDERS:
        return builds or not tasks
    return builds and program in _WITH_SUBCOMMANDS and "up" not in rest


class _Aftermath:
    def __init__(self, transcript: Transcript) -> None:
        self._ended = [each for each in transcript.calls if not each.is_running and each.outcome != "not run"]
        self._reads = transcript.reads

    def may_show(self, command: Command, call: ShellCall) -> bool:
        """Whether the agent went on to look at the command's log, or to run it again to its end."""
        logs = [each.target for each in command.redirects if each.writes_file]
        logs += [stage[-1] for stage in command.piped_into if stage[:1] == ("tee",)]
        for name in map(posixpath.basename, logs):
            if any(name in look and order > call.order for look, order in self._last_looks.items()):
                return True
        return self._last_runs.get(_job(command), call.order) > call.order

    @functools.cached_property
    def _last_looks(self) -> dict[str, int]:
        return {each.path: each.order for each in self._reads} | {each.line: each.order for each in self._ended}

    @functools.cached_property
    def _last_runs(self) -> dict[tuple[str, ...], int]:
        lines = {each.line: each.order for each in self._ended}
        return {_job(each): lines[line] for line in sorted(lines, key=lines.__getitem__) for each in commands_of(line)}


def _job(command: Command) -> tuple[str, ...]:
    return tuple(word for word in command.argv if not word.startswith("-"))
