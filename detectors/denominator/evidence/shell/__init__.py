"""Shell text as the commands that it runs. The parser is loaded when the first text is read."""

from denominator.evidence.shell.checks import CheckCommand, CheckKind, check_of
from denominator.evidence.shell.model import Command, Mask, Masking, Redirect
from denominator.evidence.shell.reading import commands_of, scripts_of

__all__ = [
    "CheckCommand",
    "CheckKind",
    "Command",
    "Mask",
    "Masking",
    "Redirect",
    "check_of",
    "commands_of",
    "scripts_of",
]
