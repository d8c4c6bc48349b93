"""Sees through the programs that only start another one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from denominator.patterns import regex

SHELL = regex(r"(?:ba|da|z|k|a)?sh")

_ASSIGNMENT = regex(r"[A-Za-z_]\w*\+?=")
_PYTHON = regex(r"python[\d.]*|pypy3?|py|\$[{(]?\w*PY(?:THON)?\w*(?::?-[^}]*)?[})]?")
_INTERPRETER = regex(r"source|\.|node|deno|bun|tsx|ts-node|ruby|perl|php|pwsh|Rscript|lua|java|go|swift|kotlin")
_INTERPRETER_VALUES = "-W -X -o -euo -eo -euxo -exo --import --require"
_UV_VALUES = (
    "--with --with-requirements --with-editable --python -p --extra --group --only-group --no-group --package "
    "--project --directory --from --env-file --index --resolution"
)
_NODE_VALUES = "-p --package --filter -F -C --dir --prefix -w --workspace --cwd"
# Each wrapper, with its options that take a value.
_WRAPPERS = {
    **dict.fromkeys(["exec", "command", "builtin", "nohup", "cross-env", "chronic", "unbuffer", "corepack"], ""),
    **dict.fromkeys(["npx", "bunx", "pnpx"], _NODE_VALUES),
    **dict.fromkeys(["nyc", "c8"], "-r --reporter -x --exclude --include --lines --branches --functions"),
    "env": "-u -C --unset --chdir",
    "time": "-f -o",
    "nice": "-n",
    "sudo": "-u -g -D",
    "timeout": "-k -s --signal --kill-after",
    "xargs": "-n -I -P -L -d -a -s",
    "xvfb-run": "-s -n -e --server-args",
    "stdbuf": "-i -o -e",
    "xcrun": "-sdk --sdk",
    "dotenv": "-e -f",
    "uvx": _UV_VALUES,
}
# Each launcher, with the subcommands that start a program and its options that take a value.
_LAUNCHERS = {
    **dict.fromkeys(["poetry", "pipenv", "pdm", "hatch", "rye", "pixi", "pipx"], ("run", "-C -e -p --spec")),
    **dict.fromkeys(["conda", "mamba", "micromamba"], ("run", "-n -p --name --prefix")),
    **dict.fromkeys(["pnpm", "yarn", "npm"], ("exec dlx", _NODE_VALUES)),
    "bun": ("x", _NODE_VALUES),
    "bundle": ("exec", ""),
    "uv": ("run", _UV_VALUES),
    "coverage": ("run", "--source --rcfile --omit --include --data-file --context --concurrency"),
}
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
            scripts += [f"{module}.py", f"{module}/__main__.py"]
            inner = inner[1:]
        elif "/" in words[0] and not _ASSIGNMENT.match(words[0]):
            scripts.append(words[0])
        words = inner
    name, rest = _name(words[0]), words[1:]
    scripts += [words[0]] if "/" in words[0] else []
    if SHELL.fullmatch(name) or _PYTHON.fullmatch(name) or _INTERPRETER.fullmatch(name):
        after = operands(rest[1:] if rest and rest[0] == "run" else rest, _INTERPRETER_VALUES)
        is_inline = any(re.fullmatch(r"-(?=.*c)[a-z]*+", option) for option in rest[: len(rest) - len(after)])
        if after and is_inline and SHELL.fullmatch(name):
            return Unwrapped((name, *rest), tuple(scripts), after[0])
        scripts += [] if is_inline else after[:1]
    return Unwrapped((name, *rest), tuple(scripts))


def operands(words: Sequence[str], valued: str = "") -> Sequence[str]:
    """The words from the first that is no option. `valued` lists the options that take a value."""
    position, takes_value = 0, valued.split()
    while position < len(words) and words[position].startswith("-") and words[position] != "-m":
        position += 2 if words[position] in takes_value else 1
    return words[position:]


def shell_options(words: Sequence[str], errexit: bool = False, pipefail: bool = False) -> tuple[bool, bool]:
    """`errexit` and `pipefail` after these arguments of `set` or of a shell."""
    for previous, word in zip(["", *words], words, strict=False):
        if word == "--":
            break
        if re.fullmatch(r"[-+][a-zA-Z]+", word) and "e" in word:
            errexit = word[0] == "-"
        elif word == "errexit":
            errexit = previous.startswith("-")
        elif word == "pipefail":
            pipefail = previous.startswith("-")
    return errexit, pipefail


def _inner(words: Sequence[str]) -> Sequence[str]:
    name, rest = _name(words[0]), words[1:]
    if _ASSIGNMENT.match(words[0]):
        return rest
    if name == "command" and rest and rest[0] in ("-v", "-V"):
        return ()
    if name in _WRAPPERS:
        return operands(rest, _WRAPPERS[name])[name == "timeout" :]
    if _PYTHON.fullmatch(name):
        rest = operands(rest, _INTERPRETER_VALUES)
        return rest if rest and rest[0] == "-m" else ()
    if name in _LAUNCHERS:
        subcommands, valued = _LAUNCHERS[name]
        rest = operands(rest, valued)
        if rest and rest[0] in subcommands.split():
            rest = operands(rest[1:], valued)
            return ["python", *rest] if rest and rest[0].endswith(".py") else rest
    return ()


def _name(program: str) -> str:
    name = re.sub(r"\.(?:exe|cmd|bat)$|(?<=\w)@[\w.^~]+$", "", program.rpartition("/")[2])
    return name or program
