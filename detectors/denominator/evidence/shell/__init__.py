"""Shell text as the commands that it runs. The parser and the toolchains' tables load when the first text is read."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from denominator import limits
from denominator.patterns import regex


class Masking(StrEnum):
    """How an exit status is lost."""

    FALLBACK = "fallback"
    PIPE = "pipe"
    LATER_COMMAND = "later-command"
    EXIT_ZERO = "exit-zero"
    BACKGROUND = "background"
    NEGATION = "negation"
    SUBSTITUTION = "substitution"


class Mask(NamedTuple):
    """`by` is the program that takes the status's place, if there is one."""

    how: Masking
    by: str = ""


class Redirect(NamedTuple):
    """`2>&1` has the operator `2>&` and the target `1`. A here-document's target is its text."""

    operator: str
    target: str

    @property
    def writes_file(self) -> bool:
        is_descriptor = self.operator.endswith("&") and (self.target.isdigit() or self.target == "-")
        return ">" in self.operator and not is_descriptor and not self.target.startswith("/dev/")


class Command(NamedTuple):
    """One simple command. Words are unquoted; expansions such as `$HOME` stay as written."""

    words: tuple[str, ...]
    argv: tuple[str, ...]
    """The words less wrappers such as `env` and `uv run`, with the program reduced to its name. Never empty."""
    scripts: tuple[str, ...]
    """Paths, from `folder`, that may be the program or its interpreter's first operand."""
    line: int
    end_line: int
    folder: str = ""
    """Where earlier `cd`s lead, from where the text starts."""
    redirects: tuple[Redirect, ...] = ()
    piped_into: tuple[tuple[str, ...], ...] = ()
    """The `argv` of each later stage of its pipeline. A stage that is no simple command is empty."""
    mask: Mask | None = None
    is_tested: bool = False
    """The script looks at the status itself, so its own success does not show that this command succeeded."""
    is_substituted: bool = False
    """It runs inside `$(…)`, so its output is used."""
    is_sure: bool = True
    """False if the text has a syntax error, which may have bent its structure."""
    is_read_too_late: bool = False
    is_only_told: bool = False
    """It is the condition of an `if` that answers its failure with nothing but a message."""
    """The script reads `$?` for it, but after a fallback such as `|| true` has made that 0."""

    @property
    def program(self) -> str:
        return self.argv[0]


SHELL = regex(r"(?:ba|da|z|k|a)?sh")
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


def _read(text: str, errexit: bool, pipefail: bool) -> tuple[list[Command], list[str]]:
    from denominator.evidence.shell.syntax import stalls_parser
    from denominator.evidence.shell.walk import walk

    if len(text) > limits.SHELL_CHARACTERS:
        return [], [f"is longer than {limits.SHELL_CHARACTERS:,} characters"]
    if stalls_parser(text):
        return [], [f"takes longer than {limits.SHELL_SECONDS} s to parse"]
    return walk(text.replace("\r\n", "\n"), errexit, pipefail)
