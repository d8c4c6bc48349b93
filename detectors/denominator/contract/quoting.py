"""How a set's member stays one word of text wherever a command puts it."""

from __future__ import annotations

import re
import shlex
from enum import Enum, auto

from denominator.patterns import regex

_PLAIN = regex(r"[\w@%+=:,./-]+")
# After any of these, quoting for the outer shell is not enough: something reads the text again as code.
_SHELL_REREADS = regex(r"<<|`|\$\(\(|\$'|\$\{[^}]*$|[\\$]$|(?<![\w./-])(?:eval|ssh|watch|trap)\s")
_INTERPRETER = regex(
    r"(?<![\w.-])(?:(?:ba|da|z|k|fi)?sh|su|python[\d.]*|node|deno|bun|perl|ruby|php|psql|mysql|pwsh)\s"
)
_SCRIPT_OPTION = regex(r"-(?:[a-zA-Z]*[cerp]|-eval|-command|Command)")
_TAKES_A_SCRIPT = regex(r"(?<![\w.-])(?:[gm]?awk|sed|sqlite3)\s")


class Quoting(Enum):
    """Where a placeholder stands in a command."""

    BARE = auto()
    SINGLE = auto()
    DOUBLE = auto()
    CODE = auto()
    """Inside text that is run as code, where only a member without special characters is safe."""

    def quote(self, member: str) -> str:
        if self is Quoting.CODE and not is_plain(member):
            raise ValueError(f"{member!r} cannot stay text inside code")
        if is_plain(member) and self is not Quoting.BARE and self is not Quoting.DOUBLE:
            return member
        # Always in quotes, so that a member can neither extend a variable's name nor be an assignment or keyword.
        word = f"'{member}'" if is_plain(member) else shlex.quote(member)
        mark = {Quoting.SINGLE: "'", Quoting.DOUBLE: '"'}.get(self, "")
        return member if self is Quoting.CODE else f"{mark}{word}{mark}"


def is_plain(member: str) -> bool:
    return _PLAIN.fullmatch(member) is not None


def quoting_after(before: str) -> Quoting:
    """The quoting of a placeholder that follows `before` in a command."""
    if _SHELL_REREADS.search(before):
        return Quoting.CODE
    open_marks: list[str] = []
    word_start = position = 0
    while position < len(before):
        char, inside = before[position], open_marks[-1] if open_marks else ""
        if inside == "'" or inside == "#":
            if char == {"'": "'", "#": "\n"}[inside]:
                open_marks.pop()
        elif char == "\\":
            position += 1
        elif inside == '"':
            if char == '"':
                open_marks.pop()
            elif before.startswith("$(", position):
                return Quoting.CODE
        elif char in "'\"" or (char == "#" and position == word_start):
            open_marks.append(char)
        elif char in " \t\n;|&(":
            word_start = position + 1
        position += 1
    if open_marks == ["#"] or (_awaits_script(before[:word_start]) and _is_script(before, word_start)):
        return Quoting.CODE
    return {"'": Quoting.SINGLE, '"': Quoting.DOUBLE}.get("".join(open_marks), Quoting.BARE)


def _awaits_script(before: str) -> bool:
    command = re.split(r"[;|&]", before)[-1]
    if _INTERPRETER.search(command) and _SCRIPT_OPTION.fullmatch(command.split()[-1]):
        return True
    return _TAKES_A_SCRIPT.search(command) is not None


def _is_script(before: str, word_start: int) -> bool:
    """A word after `-c` is the script. After `sed` or `awk`, only one that the author began to write is."""
    return word_start < len(before) or re.search(r"\s-\S+\s*$", before) is not None
