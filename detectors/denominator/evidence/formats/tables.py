"""CSV and TSV files, as spreadsheets export them and as people type them, read a block at a time."""

import contextlib
import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from denominator import limits
from denominator.errors import BadInput
from denominator.evidence.formats.delimited import TableRow, UnclearTable, first_rows, split_rows
from denominator.evidence.formats.table_layout import (
    TOTAL,
    TOTAL_LETTERS,
    check_shape,
    choices,
    columns_named,
    first_full,
    header_index,
    is_decoration,
    no_column,
    without_notes,
    without_totals,
)
from denominator.evidence.formats.text import lines_of
from denominator.patterns import regex

BLOCK_CHARACTERS = limits.MIB // 4

_SHORT_BLOCK = 4096
_LONGEST_CELL = 4 * limits.MIB
_NEEDS_CARE = ('="', "\ufeff", "\u200b", "\x1a")
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 200
_DECLARED_SEPARATOR = regex(r'\s*"?sep=(.)"?[,;\t ]*(?=\n|\Z)', re.IGNORECASE)
_UNIT = regex(r"[-$€£¥%]|\([^()]{1,12}\)|\[[^\[\]]{1,12}\]")


class Batch(NamedTuple):
    """Some rows of a table: the line of each, and the unpadded cells of the column with an index."""

    lines: Sequence[int]
    column: Callable[[int], list[str]]


class DelimitedTable:
    """Its header holds `name`, or else is the first full row. Raises BadInput where a row could be misread."""

    def __init__(self, path: str, blocks: Iterable[str], name: str | None) -> None:
        self._path, self._blocks = path, map(self._bounded, blocks)
        text = next(self._blocks, "")
        if declared := _DECLARED_SEPARATOR.match(text):
            self._separator, text = declared[1], "\n" * declared[0].count("\n") + text[declared.end() :]
        else:
            self._separator = _separator(text, name or "", "\t" if path.lower().endswith((".tsv", ".tab")) else ",")
        with self._located():
            rows, unclear = first_rows(text, self._separator, _HEADER_WITHIN_ROWS)
            start = first_full(rows) if name is None else header_index(rows, name)
            if start is None:
                raise unclear or no_column(rows, name or "")
        self._header = rows[start]
        self.names = self._header.cells
        self._name = self._header.filled[0] if name is None else self.names[self.index(name)]
        self._line = self._header.end_line + 1
        self._text = "".join(text.split("\n", self._header.end_line)[self._header.end_line :])
        # The starts of lines that may be no data: a comment, a ruler, a blank row, a total or the header again.
        mark, label = re.escape(self._separator), f"{re.escape(self._header.filled[0])}|{TOTAL.pattern}"
        # Two letters rule out most lines, at half the cost of trying each word.
        first, second = (re.escape(TOTAL_LETTERS[at] + self._header.filled[0][at : at + 1]) for at in (0, 1))
        quick = rf"(?=(?i:[-=+:\s#`{first}]))(?=\W|.(?i:[\W{second}]))"
        self._unusual = re.compile(rf'\n[ "{mark}]*+{quick}(?:[\s#`]|[-=+:]{{3}}|(?i:{label})[ "]*+[{mark}\n])')

    def index(self, name: str) -> int:
        indexes = columns_named(self._header, name)
        with self._located():
            if not indexes:
                raise UnclearTable(self._header.line, f"has no column {name!r}", choices(name, self.names, "columns"))
            if len(indexes) > 1:
                raise UnclearTable(
                    self._header.line, f"has {len(indexes)} columns named {name!r}", "Rename all but one."
                )
        return indexes[0]

    def batches(self) -> Iterator[Batch]:
        text, line = self._text, self._line
        with self._located():
            for following in self._blocks:
                # Footnotes and totals are told by what is above them, so a short end stays with the rest.
                if len(following) < _SHORT_BLOCK or not text:
                    text += following
                    continue
                batch, rest = self._plain(text, line), ""
                if batch is None:
                    rows, unclear = first_rows(text, self._separator, None, line)
                    if unclear:  # A quoted cell may go on in the next block.
                        rest = text.split("\n", (unclear.line or line) - line)[-1]
                        if len(rest) > _LONGEST_CELL:
                            raise unclear
                    batch = self._batch(without_totals([*self._data(rows, line), self._header])[:-1])
                yield batch
                text, line = rest + following, line + text.count("\n") - rest.count("\n")
            rows = self._data(split_rows(text, self._separator, line), line)
            yield self._batch(without_totals(without_notes(rows, self._header)))

    def _bounded(self, block: str) -> str:
        for line in lines_of(block) if len(block) >= limits.TABLE_CELLS else ():
            if max(map(line.count, _SEPARATORS)) >= limits.TABLE_CELLS:
                message = f"has a row of more than the limit of {limits.TABLE_CELLS:,} cells"
                raise BadInput.at(self._path, None, message)
        return block

    def _plain(self, text: str, line: int) -> Batch | None:
        """A block of nothing but full rows, which is read without a step of Python for each."""
        separator, width, count = self._separator, len(self.names), text.count("\n")
        if any(mark[-1] in text and mark in text for mark in _NEEDS_CARE) or self._unusual.search(f"\n{text}"):
            return None
        if line == self._line and _UNIT.search(text.partition("\n")[0]):
            return None
        lines = range(line, line + count)
        if '"' not in text:
            cells = text.replace("\n", f"{separator}\n{separator}").split(separator)
            cells.pop()
            if len(cells) != count * (width + 1) or cells[width :: width + 1].count("\n") != count:
                return None
            return Batch(lines, lambda index: list(map(str.strip, cells[index :: width + 1])))
        try:
            rows = list(csv.reader(text.split("\n")[:-1], delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            return None
        if len(rows) != count or set(map(len, rows)) != {width}:
            return None
        return Batch(lines, lambda index: list(map(str.strip, map(itemgetter(index), rows))))

    def _data(self, rows: Iterable[TableRow], line: int) -> list[TableRow]:
        body = [row for row in rows if not row.comment and not is_decoration(row, self._header)]
        has_units = line == self._line and body and all(_UNIT.fullmatch(cell) for cell in body[0].filled)
        return body[1:] if has_units and not body[0].cell(self.names.index(self._name)) else body

    def _batch(self, rows: list[TableRow]) -> Batch:
        for row in rows:
            check_shape(row, self._header, self._name)
        return Batch([row.line for row in rows], lambda index: [row.cell(index) for row in rows])

    @contextlib.contextmanager
    def _located(self) -> Iterator[None]:
        try:
            yield
        except UnclearTable as unclear:
            raise BadInput.at(self._path, unclear.line, str(unclear), unclear.hint) from None


def read_column(path: str, text: str, name: str | None) -> list[str]:
    """The cells under the header `name`, without padding. Raises BadInput where a row could be misread."""
    # A totals row is told by adding up all the others.
    has_total = len(text) < _LONGEST_CELL and any(map(TOTAL.match, text[-_SHORT_BLOCK:].replace('"', "").split("\n")))
    table = DelimitedTable(path, [text] if has_total else _blocks(text), name or "")
    index = table.index(name or "")
    found: list[str] = []
    for batch in table.batches():
        cells = batch.column(index)
        if not all(cells):
            message = f"the row has nothing in the column {table.names[index]!r}"
            raise BadInput.at(path, batch.lines[cells.index("")], message, "Fill in the cell or remove the row.")
        found += cells
    return found


def _blocks(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + BLOCK_CHARACTERS) + 1 or len(text)
        yield text[start:end]
        start = end


def _separator(text: str, name: str, usual: str) -> str:
    """The separator that yields the header. Failing that, the one that splits most rows evenly."""

    def fitness(separator: str) -> tuple[bool, int, int]:
        rows, _ = first_rows(text, separator, _HEADER_WITHIN_ROWS)
        start = header_index(rows, name)
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1 and not row.comment)
        width, count = max(widths.items(), key=lambda item: item[1], default=(1, 0))
        even = count > 1 and count * 2 > sum(not row.comment for row in rows)
        return start is not None and len(rows[start].cells) > 1, count if even else 0, width if even else 0

    return max([usual, *(other for other in _SEPARATORS if other != usual and other in text)], key=fitness)
