"""Users' text in GitHub's Markdown.

Backslashes and entities do not stop GitHub from linking a mention, a reference or an address. Code does, so whatever
is not an ordinary word is set as code.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from denominator.patterns import regex
from denominator.render.safe import inert, printable
from denominator.render.wording import shorten

_LONGEST_PROSE = 600
_LONGEST_CODE = 200
_TOKEN = regex(r"\(?`[^`]+`[.,;:)]*(?!\S)|\S+")
_LETTERS = r"[^\x00-/:-@\[-`{-\x7f]+"
_ORDINARY = regex(rf"{_LETTERS}(?:['-]{_LETTERS})*|\d+(?:\.\d+)?%?")
_LINKED = regex(r"\bgh-\d|\b(?=\d*[a-f])[0-9a-f]{7,}\b|\bwww$", re.IGNORECASE)
# In a table, GitHub takes the backslash off again before it reads the code.
_IN_CELL = str.maketrans({"|": r"\|"})


def prose(text: str, most: int = _LONGEST_PROSE) -> str:
    """A sentence on one line. What it has in backticks stays code."""
    return " ".join(map(_word, _TOKEN.findall(printable(shorten(text, most)))))


def code(text: str, most: int = _LONGEST_CODE) -> str:
    """A name, exactly as it is."""
    return _span(printable(shorten(text, most)) or " ")


def fenced(lines: Iterable[str]) -> str:
    body = _few_ticks("\n".join(inert(printable(line)) for line in lines))
    fence = "`" * max(3, _longest_ticks(body) + 1)
    return f"{fence}text\n{body}\n{fence}"


def table(heading: Sequence[str], alignments: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already, made by `prose` and `code`."""
    lines = (" | ".join(cell.translate(_IN_CELL) for cell in row) for row in (heading, alignments, *rows))
    return "\n".join(f"| {line} |" for line in lines)


def _word(token: str) -> str:
    opening = "(" if token.startswith("(") else ""
    core = token.removeprefix(opening).rstrip(".,;:)")
    closing = token[len(opening) + len(core) :]
    if closing.startswith(")") and "(" in core:
        core, closing = core + ")", closing[1:]
    if not core or len(closing) > 2:
        return _span(token)
    if re.fullmatch("`[^`]+`", core):
        core = _span(core[1:-1])
    elif not _ORDINARY.fullmatch(core) or _LINKED.search(core):
        core = _span(core)
    elif core.isdigit() and closing in (".", ")"):  # it would open a list
        closing = f"\\{closing}"
    return opening + core + closing


def _span(text: str) -> str:
    text = _few_ticks(text)
    ticks = "`" * (_longest_ticks(text) + 1)
    padding = " " if text.strip(" ") and {text[0], text[-1]} & {"`", " "} else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def _few_ticks(text: str) -> str:
    """GitHub's parser gives up on a delimiter of very many backticks, and would read the text as markup."""
    return re.sub("`{20,}", lambda found: r"\x60" * len(found[0]), text)


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
