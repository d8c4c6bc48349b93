"""Whether a command that ran is the one that a contract asks for, however it was started."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from denominator.evidence.shell import Command, commands_of, operands
from denominator.evidence.shell.checks import ALIASES, PACKAGE_MANAGERS, check_of
from denominator.evidence.shell.scope import only_informs
from denominator.patterns import regex
from denominator.toolchains import (
    either,
    listed,
)


def required_by(line: str) -> list[Command]:
    """The commands that a line is run for: not its `cd`s, its fallbacks, or what its output is piped into."""
    commands = [each for each in commands_of(line) if not each.is_substituted]
    filters = {argv for each in commands for argv in each.piped_into}
    return [each for each in commands if each.program not in _SETTING_UP and each.argv not in filters] or commands


def hint_for(wanted: Command) -> str:
    """A regular expression that every line which holds this command matches."""
    program = _form(wanted.argv).program
    return "|".join(map(re.escape, [program, *(alias for alias, name in ALIASES.items() if name == program)]))


def is_met_by(wanted: Command, command: Command, started_in: str = "") -> bool:
    """The same program and subcommand, with at least the wanted words. `started_in` is its line's folder."""
    asked, ran = _form(wanted.argv), _form(command.argv)
    if ran.only_informs and not asked.only_informs:
        return False
    folder = posixpath.join(started_in, command.folder)
    if wanted.folder and not _ends_with(folder, wanted.folder):
        return False
    words = asked.words
    if asked.check and asked.check == ran.check:
        words -= set(asked.check.split())
    elif asked.program != ran.program or asked.subcommand not in ("", ran.subcommand):
        return False
    if "/" in asked.script and ran.script and not _ends_with(posixpath.join(folder, ran.script), asked.script):
        return False
    absent = words - ran.words
    return not absent or (bool(command.folder) and absent <= {_tidy(f"{command.folder}/{each}") for each in ran.words})


class _Form(NamedTuple):
    program: str
    subcommand: str
    script: str
    check: str
    words: frozenset[str]
    only_informs: bool


_SETTING_UP = frozenset({"cd", "pushd", "popd", "set", "export", "source", ".", "true", ":", "echo"})
_INTERPRETER = regex(either(lambda tool: tool.interpreter) + "|(?:ba|z|da)?sh")
_WITH_SUBCOMMANDS = listed(lambda tool: tool.has_subcommands) | {"git", "gh"}
_VALUED = "-C -c --prefix --filter -F --dir --cwd --workspace -w"


@lru_cache(maxsize=4096)
def _form(argv: tuple[str, ...]) -> _Form:
    program, rest, script, subcommand = ALIASES.get(argv[0], argv[0]), list(argv[1:]), "", ""
    if _INTERPRETER.fullmatch(program) and {"-c", "-e", "-n", "--test"}.isdisjoint(rest[:1]) and operands(rest):
        script, *rest = operands(rest)
        program = posixpath.basename(script)
    elif program in _WITH_SUBCOMMANDS:
        plain = operands([word for word in rest if not word.startswith("+")], _VALUED)
        if program in PACKAGE_MANAGERS and len(plain) > 1 and plain[0] in ("run", "run-script"):
            rest.remove(plain[0])
            plain = operands(plain[1:], _VALUED)
        subcommand = "".join(plain[:1])
        if program in PACKAGE_MANAGERS and subcommand == "t":
            subcommand = rest[rest.index("t")] = "test"
    check = check_of(argv)
    return _Form(program, subcommand, _tidy(script), check.name if check else "", _words(rest), only_informs(argv))


def _words(arguments: Sequence[str]) -> frozenset[str]:
    """`--cov=src` is `--cov src`, `-xq` is `-x -q`, and `./tests/` is `tests`."""
    words: set[str] = set()
    for word in arguments:
        if re.fullmatch(r"-[a-zA-Z]{2,3}", word):
            words.update(f"-{letter}" for letter in word[1:])
        elif word != "--":
            words.update(map(_tidy, word.split("=", 1) if word.startswith("-") else [word]))
    return frozenset(words)


def _tidy(word: str) -> str:
    return posixpath.normpath(word) if "/" in word else word


def _ends_with(path: str, ending: str) -> bool:
    return f"/{posixpath.normpath(path)}".endswith(f"/{ending.lstrip('/')}")
