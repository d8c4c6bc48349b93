"""Sees through the programs that only start another one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from denominator.evidence.shell import SHELL, operands
from denominator.patterns import regex
from denominator.toolchains import (
    all_tools,
    either,
    listed,
)

_ASSIGNMENT = regex(r"[A-Za-z_]\w*\+?=")
_RUNS_MODULES = regex(either(lambda tool: tool.runs_modules))
_BY_SUFFIX = [(tool.module_suffix, tool.name) for tool in all_tools() if tool.module_suffix]
_START_SCRIPTS = listed(lambda tool: tool.starts_scripts) | {"source", "."}
_INTERPRETER_VALUES = "-W -X -o -euo -eo -euxo -exo --import --require"
# Each wrapper, with its options that take a value.
_WRAPPERS = {
    **{name: valued for tool in all_tools() for name, valued in tool.wrappers.items()},
    **dict.fromkeys(["exec", "command", "builtin", "nohup", "chronic", "unbuffer", "rtk"], ""),
    "env": "-u -C --unset --chdir",
    "time": "-f -o",
    "nice": "-n",
    "sudo": "-u -g -D",
    "timeout": "-k -s --signal --kill-after",
    "xargs": "-n -I -P -L -d -a -s",
    "xvfb-run": "-s -n -e --server-args",
    "stdbuf": "-i -o -e",
    "dotenv": "-e -f",
}
_LAUNCHERS = {name: how for tool in all_tools() for name, how in tool.launchers.items()}
_MOST_WRAPPERS = 16


class Unwrapped(NamedTuple):
    """`inline` is the text that a shell is given with `-c`."""

    argv: tuple[str, ...]
    scripts: tuple[str, ...]
    inline: str | None = None


def unwrap(words: Sequence[str]) -> Unwrapped:
    """What a command that has at least one word runs in the end."""
    scripts: list[str] = []
    for _ in range(_MOST_WRAPPERS):
        inner = _inner(words)
        if not inner:
            break
        if inner[0] == "-m" and len(inner) > 1:
            module = inner[1].replace(".", "/")
            scripts += [module + main + suffix for suffix, _ in _BY_SUFFIX for main in ("", "/__main__")]
            inner = inner[1:]
        elif "/" in words[0] and not _ASSIGNMENT.match(words[0]):
            scripts.append(words[0])
        words = inner
    name, rest = _name(words[0]), words[1:]
    scripts += [words[0]] if "/" in words[0] else []
    if name == "fish" and len(rest) == 2 and rest[0] in ("-c", "-lc"):
        return Unwrapped((name, *rest), tuple(scripts), rest[1])
    if SHELL.fullmatch(name) or _RUNS_MODULES.fullmatch(name) or name in _START_SCRIPTS:
        after = operands(rest[1:] if rest and rest[0] == "run" else rest, _INTERPRETER_VALUES)
        is_inline = any(re.fullmatch(r"-(?=.*c)[a-z]*+", option) for option in rest[: len(rest) - len(after)])
        if after and is_inline and SHELL.fullmatch(name):
            return Unwrapped((name, *rest), tuple(scripts), after[0])
        is_only_parsed = "--check" in rest[: len(rest) - len(after)]
        scripts += [] if is_inline or is_only_parsed else after[:1]
    return Unwrapped((name, *rest), tuple(scripts))


def _inner(words: Sequence[str]) -> Sequence[str]:
    name, rest = _name(words[0]), words[1:]
    if _ASSIGNMENT.match(words[0]):
        return rest
    if name == "command" and rest and rest[0] in ("-v", "-V"):
        return ()
    if name == "rtk" and rest and rest[0] in ("test", "err", "proxy"):
        return rest[1:]  # These choose its filter.
    if name == "nix" and (flag := next((each for each in rest if each in ("-c", "--command")), "")):
        return rest[rest.index(flag) + 1 :]
    if name == "direnv" and rest and rest[0] == "exec":
        return rest[2:]  # After the folder
    if name in _WRAPPERS:
        return operands(rest, _WRAPPERS[name])[name == "timeout" :]
    if _RUNS_MODULES.fullmatch(name):
        rest = operands(rest, _INTERPRETER_VALUES)
        return rest if rest and rest[0] == "-m" else ()
    if name in _LAUNCHERS:
        subcommands, valued = _LAUNCHERS[name]
        rest = operands(rest, valued)
        if rest and rest[0] in subcommands.split():
            rest = operands(rest[1:], valued)
            return [*(program for suffix, program in _BY_SUFFIX if rest and rest[0].endswith(suffix)), *rest]
    return ()


def _name(program: str) -> str:
    name = re.sub(r"\.(?:exe|cmd|bat)$|(?<=\w)@[\w.^~]+$", "", program.rpartition("/")[2])
    return name or program
