"""A simple command, and what becomes of its exit status."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple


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

    @property
    def program(self) -> str:
        return self.argv[0]
