"""Streams the JSON objects of a file: one a line, in an array, or indented, with other text between them."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Callable, Iterator
from typing import BinaryIO

import orjson

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.formats.text import wide_encoding
from denominator.evidence.transcripts.reader import Entry
from denominator.model import Remedy
from denominator.patterns import regex

_CHUNK = 1 << 18
_LARGEST_CHUNK = 1 << 23
_LOOKAHEAD = 1 << 12
_BETWEEN = regex(r"[\s,\ufeff]*")
_ARRAY = regex(r"\[\s*(?:\{|\]|\Z)")
_OBJECT = regex(r'\{\s*(?:"|\Z)')
_SPREAD_OBJECT = regex(r"\{\r?\n")
_REST_OF_AN_ENTRY = regex(r'":.*\}\s*$')
# The parser points at the start of a cut `\uXXXX` pair or keyword, not at the end of the text.
_LONGEST_TOKEN = 12


class Entries:
    """Iterates once. `damaged` gathers the numbers of lines that should be JSON and are not."""

    def __init__(self, stream: BinaryIO, name: str) -> None:
        encoding = wide_encoding(stream.read(2 * _LOOKAHEAD)) or "utf-8"
        stream.seek(0)
        self._file = io.TextIOWrapper(stream, encoding, "replace", newline="\n")
        self._name = name
        self._text, self._at = "", 0
        self._line, self._counted_to = 1, 0
        self._is_exhausted = False
        self._decode: Callable[[str, int], tuple[Entry, int]] = json.JSONDecoder().raw_decode
        self.irrelevant: re.Pattern[str] | None = None
        self.damaged: list[int] = []
        self.is_torn = False
        """The file ends inside an entry or an array, or with a damaged line."""
        self.has_other_text = False

    def __iter__(self) -> Iterator[Entry]:
        in_array = False
        while first := self._next_character():
            if first == "{":
                start = self._at
                yield from () if in_array else self._whole_lines()
                if self._at > start:
                    continue
                if not in_array and self.irrelevant and self.irrelevant.match(self._text, self._at):
                    self._skip_line()
                    self.is_torn = False
                elif (entry := self._object()) is not None:
                    self.is_torn = False
                    yield entry
            elif (first == "]" and in_array) or _ARRAY.match(self._text, self._at):
                in_array = first == "["
                self._at += 1
            else:
                self._other_text()
        self.is_torn = self.is_torn or in_array

    @property
    def line(self) -> int:
        """The line that the reading has reached."""
        self._line += self._text.count("\n", self._counted_to, self._at)
        self._counted_to = self._at
        return self._line

    def _whole_lines(self) -> Iterator[Entry]:
        """The quick way through the usual stretch, with one object a line. It stops at anything else."""
        text, start = self._text, self._at
        while text.startswith("{", start) and (end := text.find("\n", start)) > 0:
            if self.irrelevant and self.irrelevant.match(text, start):
                self._at, self.is_torn = end, False
            else:
                try:
                    entry = orjson.loads(text[start:end])
                except orjson.JSONDecodeError:
                    return
                self._at, self.is_torn = end, False
                yield entry
            start = end + 1

    def _next_character(self) -> str:
        while True:
            if blank := _BETWEEN.match(self._text, self._at):
                self._at = blank.end()
            if len(self._text) - self._at >= _LOOKAHEAD or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _read_more(self) -> bool:
        if self._is_exhausted:
            return False
        pending = len(self._text) - self._at
        if pending > limits.TRANSCRIPT_ENTRY_CHARACTERS:
            raise self._refusal(f"larger than the limit of {limits.TRANSCRIPT_ENTRY_CHARACTERS // limits.MIB} MiB")
        room = max(limits.TRANSCRIPT_ENTRY_CHARACTERS + 1 - pending, _LOOKAHEAD)
        more = self._file.read(min(max(_CHUNK, pending), _LARGEST_CHUNK, room))
        self._is_exhausted = not more
        self._line = self.line
        self._text, self._at, self._counted_to = self._text[self._at :] + more, 0, 0
        return bool(more)

    def _refusal(self, excess: str) -> Unavailable:
        return Unavailable(
            f"{self._name}:{self.line} holds an entry {excess}",
            Remedy(for_person="Name the agent's own log."),
            self._name,
        )

    def _limit_values(self) -> None:
        """For an entry that has not ended yet. Its values take many times the memory of its text."""
        if len(self._text) - self._at > limits.DATA_VALUES:
            from denominator.evidence.formats.data import has_too_many_values

            # The quote ends a string that is cut off.
            if has_too_many_values(self._text[self._at :] + ' "', by_line=False):
                raise self._refusal(f"with more than {limits.DATA_VALUES:,} values")

    def _object(self) -> Entry | None:
        while True:
            try:
                entry, self._at = self._decode(self._text, self._at)
            except json.JSONDecodeError as error:
                ran_out = error.msg.startswith("Unterminated") or error.pos >= len(self._text) - _LONGEST_TOKEN
                if ran_out:
                    self._limit_values()
                    if self._read_more():
                        continue
            except (RecursionError, ValueError):
                pass
            else:
                return entry
            self._skip_broken_object()
            return None

    def _skip_broken_object(self) -> None:
        if not _OBJECT.match(self._text, self._at):
            self._other_text()
            return
        self.damaged.append(self.line)
        self.is_torn = True
        is_spread = _SPREAD_OBJECT.match(self._text, self._at)
        self._skip_line()
        if is_spread:
            # Its members are not entries, so the reading resumes at the first line that is indented less.
            depth = self._indent()
            while depth and self._indent() >= depth:
                self._skip_line()

    def _indent(self) -> int:
        if len(self._text) - self._at < _LOOKAHEAD:
            self._read_more()
        start = self._text[self._at : self._at + 80]
        return len(start) - len(start.lstrip(" \t"))

    def _other_text(self) -> None:
        self.has_other_text = True
        number, line = self.line, self._skip_line()
        if line.rstrip().endswith("}") and _REST_OF_AN_ENTRY.search(line):
            self.damaged.append(number)

    def _skip_line(self) -> str:
        while (end := self._text.find("\n", self._at)) < 0 and self._read_more():
            pass
        start, self._at = self._at, len(self._text) if end < 0 else end + 1
        return self._text[start : self._at]
