"""The ways in: a text's commands, and the scripts that they run."""

from __future__ import annotations

import posixpath
import re

from denominator import limits
from denominator.evidence.shell.model import Command

_HERE = re.compile(r"^\$\{?(PWD|GITHUB_WORKSPACE)\}?/")


def commands_of(text: str, *, errexit: bool = False, pipefail: bool = False) -> list[Command]:
    """The simple commands of a shell text, in order. `sh -c '…'` stands for the commands inside it.

    It never raises. What lies past the limits on size and nesting is left out.
    """
    from denominator.evidence.shell.walk import walk

    return walk(text.replace("\r\n", "\n"), errexit, pipefail) if len(text) <= limits.SHELL_CHARACTERS else []


def scripts_of(line: str) -> list[str]:
    """Paths that may be a command's program or its interpreter's first operand, from where the line starts."""
    return [
        posixpath.normpath(posixpath.join(command.folder, _HERE.sub("", script)))
        for command in commands_of(line)
        for script in command.scripts
    ]
