"""Styled lines, wrapped for one stream. All text passes through here, so nothing unsafe is ever written."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TextIO

from denominator.errors import BadInput, UsageError
from denominator.model import Status, counted
from denominator.patterns import regex
from denominator.render.safe import inert, printable

_DEFAULT_WIDTH = 100
_LEAST_WIDTH = 20
_GLUE = "\0"  # cleaned text never holds it
_WORD = regex(r" *(?:[^ ]*\d of \d[^ ]*|[^ ]+)| +")
_ASCII_SYMBOLS = {
    "✓": "+",
    "✗": "x",
    "━": "#",
    "─": ".",
    "│": "|",
    "·": "-",
    "–": "-",
    "—": "--",
    "…": "...",
    "×": "x",
    "→": "->",
    "“": '"',
    "”": '"',
    "‘": "'",
    "’": "'",
}
COLOURS = {
    Status.FAIL: "red",
    Status.UNCHECKED: "magenta",
    Status.WARN: "yellow",
    Status.SKIPPED: "dim",
    Status.WAIVED: "cyan",
    Status.PASS: "green",
}
_MARKS = {
    Status.FAIL: "✗",
    Status.UNCHECKED: "?",
    Status.WARN: "!",
    Status.SKIPPED: "–",
    Status.WAIVED: "~",
    Status.PASS: "✓",
}


class Span(NamedTuple):
    """Text, never markup, and the name of a rich style."""

    text: str
    style: str = ""


class Page:
    """Lines for a stream, or with no stream for a file."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self.on_terminal = stream is not None and stream.isatty()
        self.in_colour = self.on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.width = max(_width(stream if self.on_terminal else None), _LEAST_WIDTH)
        self._encoding: str = getattr(stream, "encoding", None) or "utf-8"
        self._lines: list[list[Span]] = []

    def add(
        self,
        *spans: Span | str,
        lead: Sequence[Span | str] = (),
        hang: Sequence[Span | str] = (),
        keep: Iterable[str] = (),
    ) -> None:
        """A paragraph, broken at spaces but never inside "34 of 210" or a phrase in `keep`.

        `lead` starts its first line. The others start with `hang`, or else are indented as far.
        """
        line = list(map(self._clean, lead))
        used = sum(cells(span.text) for span in line)
        margin = list(map(self._clean, hang)) or [Span(" " * used)]
        indent = sum(cells(span.text) for span in margin)
        is_fresh = True
        room = max(self.width - max(used, indent), _LEAST_WIDTH // 2)
        for word, style in self._words(spans, keep, room):
            if not is_fresh and used + cells(word.rstrip(" ")) > self.width and word.strip(" "):
                self._finish(line)
                line, used, word = list(margin), indent, word.lstrip(" ")
            line.append(Span(word, style))
            used += cells(word)
            is_fresh = is_fresh and not word.strip(" ")
        self._finish(line)

    def gap(self) -> None:
        """One empty line, however often it is asked for."""
        if self._lines and self._lines[-1]:
            self._lines.append([])

    def measure(self, text: str) -> int:
        """How many columns the text will take."""
        return cells(self._clean(text).text)

    def plain(self) -> str:
        return "".join("".join(span.text for span in line) + "\n" for line in self._lines)

    def write(self, stream: TextIO) -> None:
        """In colour on a terminal that wants it, else plain."""
        if self.in_colour:
            from rich.console import Console
            from rich.text import Text

            text = Text("\n").join(Text.assemble(*line) for line in self._lines)
            Console(file=stream, force_terminal=True, width=self.width).print(text, soft_wrap=True)
        else:
            stream.write(self.plain())
        stream.flush()

    def _words(self, spans: Sequence[Span | str], keep: Iterable[str], room: int) -> Iterator[Span]:
        phrases = [self._clean(phrase).text for phrase in keep if " " in phrase]
        for text, style in map(self._clean, spans):
            for phrase in phrases:
                if not self.on_terminal or cells(phrase) <= room:
                    text = text.replace(phrase, phrase.replace(" ", _GLUE))
            for glued in _WORD.findall(text):
                word = glued.replace(_GLUE, " ")
                # In a log a whole path can be searched for. On a terminal it has to fit.
                for piece in _fold(word, room) if self.on_terminal and cells(word.lstrip(" ")) > room else [word]:
                    yield Span(piece, style)

    def _clean(self, span: Span | str) -> Span:
        text, style = Span(span) if isinstance(span, str) else span
        text = printable(text)
        if not text.isascii():
            # A stand-in can complete a sequence that a runner obeys, hence the second pass.
            text = printable("".join(map(self._spell, text)))
        return Span(text, style)

    def _spell(self, char: str) -> str:
        try:
            char.encode(self._encoding)
        except UnicodeEncodeError:
            return _ASCII_SYMBOLS.get(char) or char.encode("ascii", "backslashreplace").decode()
        return char

    def _finish(self, line: list[Span]) -> None:
        while line and not line[-1].text.strip(" "):
            line.pop()
        text = "".join(span.text for span in line)
        harmless = inert(printable(text))
        self._lines.append(line if harmless == text else [Span(harmless)])


def cells(text: str) -> int:
    """The width on a terminal. Measured here so that piped output does not pay for importing rich."""
    return len(text) if text.isascii() else sum(map(_char_cells, text))


def _char_cells(char: str) -> int:
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(char) in "WF" else 1


def _fold(word: str, room: int) -> Iterator[str]:
    piece, used = "", 0
    for char in word:
        if used + cells(char) > room:
            yield piece
            piece, used = "", 0
        piece += char
        used += cells(char)
    yield piece


def _width(terminal: TextIO | None) -> int:
    with suppress(ValueError):
        if (columns := int(os.environ.get("COLUMNS", ""))) > 0:
            return columns
    if terminal is not None:
        with suppress(OSError, ValueError):
            return os.get_terminal_size(terminal.fileno()).columns or _DEFAULT_WIDTH
    return _DEFAULT_WIDTH


def mark(status: Status) -> Span:
    """The status's sign, and a space."""
    return Span(f"{_MARKS[status]} ", f"bold {COLOURS[status]}")


def show_error(error: UsageError, stream: TextIO) -> None:
    """Plain and unwrapped, so that a command in a hint can be copied."""
    page = Page(stream)
    if isinstance(error, BadInput):
        for problem in error.problems:
            page.add(lead=[str(problem)])
            _add_hint(page, problem.hint)
        page.add(f"{counted(len(error.problems), 'problem')} found; nothing was checked")
    else:
        for line in f"error: {error.message}".rstrip().split("\n"):
            page.add(lead=[line])
        _add_hint(page, error.hint)
    stream.write(page.plain())
    stream.flush()


def _add_hint(page: Page, hint: str) -> None:
    for line in hint.splitlines():
        page.add(lead=["  ", line])
