"""The ways in: a text's commands, and the scripts that they run."""

from __future__ import annotations

import posixpath

from denominator import limits
from denominator.evidence.shell.model import Command
from denominator.patterns import regex

_HERE = regex(r"^\$\{?(PWD|GITHUB_WORKSPACE)\}?/")


def commands_of(text: str, *, errexit: bool = False, pipefail: bool = False) -> list[Command]:
    """The simple commands of a shell text, in order. `sh -c '…'` stands for the commands inside it.

    It never raises. What lies past the limits on size and nesting is left out.
    """
    return _read(text, errexit, pipefail)[0]


def gaps_of(text: str) -> list[str]:
    """Why `commands_of` may leave something out. Each ends the sentence "The text …"."""
    return _read(text, False, False)[1]


def scripts_of(line: str) -> list[str]:
    """Paths that may be a command's program or its interpreter's first operand, from where the line starts."""
    return [
        posixpath.normpath(posixpath.join(command.folder, _HERE.sub("", script)))
        for command in commands_of(line)
        for script in command.scripts
    ]


def _read(text: str, errexit: bool, pipefail: bool) -> tuple[list[Command], list[str]]:
    from denominator.evidence.shell.syntax import stalls_parser
    from denominator.evidence.shell.walk import walk

    if len(text) > limits.SHELL_CHARACTERS:
        return [], [f"is longer than {limits.SHELL_CHARACTERS:,} characters"]
    if stalls_parser(text):
        return [], [f"takes longer than {limits.SHELL_SECONDS} s to parse"]
    return walk(text.replace("\r\n", "\n"), errexit, pipefail)
