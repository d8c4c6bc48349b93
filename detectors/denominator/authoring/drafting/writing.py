"""Commented YAML in which every name stays what it is."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from denominator.patterns import regex

_WIDTH = 100
_PLAIN = regex(r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)[A-Za-z_][A-Za-z0-9_./-]*")
_PLAIN_IN_BLOCK = regex(r"[A-Za-z/(].*")
# What a path in a contract cannot say: glob and template syntax, outer spaces, and characters that do not print.
_SYNTAX = regex(r"[*{}\\]|^[!\s]|\s\Z|^[A-Za-z]:(?=/)")


@dataclass
class Draft:
    """`notes` are what its reader should know before relying on it."""

    lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    def add(self, explanation: str, lines: Iterable[str] = ()) -> None:
        self.lines += [*([""] if self.lines else []), *comment(explanation), *lines]


def scalar(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    return '"' + "".join(map(_escaped, text)) + '"'


def plain_or_quoted(text: str) -> str:
    """For a whole value in a block, where a command line reads better without quotes."""
    is_plain = _PLAIN_IN_BLOCK.fullmatch(text) and text.isprintable() and not re.search(r":(?: |$)| #| $", text)
    return text if is_plain and " " in text else scalar(text)


def listed(key: str, items: Sequence[str], indent: str = "") -> list[str]:
    """A list on one line if it fits, else an item a line."""
    line = f"{indent}{key}: {flow(items)}"
    return [line] if len(line) <= _WIDTH else [f"{indent}{key}:", *(f"{indent}  - {scalar(item)}" for item in items)]


def flow(items: Iterable[str]) -> str:
    return f"[{', '.join(map(scalar, items))}]"


def comment(text: str, indent: str = "") -> list[str]:
    safe = "".join(char if char.isprintable() else _escaped(char) for char in text)
    lines = textwrap.wrap(safe, _WIDTH - len(indent) - 2, break_long_words=False, break_on_hyphens=False)
    return [f"{indent}# {line}" for line in lines]


def switched_off(lines: Iterable[str], indent: str = "") -> list[str]:
    """Lines that work once their `# ` is removed."""
    return [f"{indent}# {line.removeprefix(indent)}" for line in lines]


def is_literal(path: str) -> bool:
    """Whether a contract can name the path as it is."""
    return loose(path) == path


def loose(path: str) -> str:
    """A glob that matches the path, with `*` for each character that a contract cannot say."""
    return re.sub(r"\*+", "*", "".join(char if char.isprintable() else "*" for char in _SYNTAX.sub("*", path)))


def unused(name: str, taken: Iterable[str]) -> str:
    names = set(taken)
    return next(each for each in (name, *(f"{name}-{n}" for n in range(2, len(names) + 3))) if each not in names)


def _escaped(char: str) -> str:
    if char in '"\\':
        return f"\\{char}"
    return char if char.isprintable() else f"\\U{ord(char):08x}"
