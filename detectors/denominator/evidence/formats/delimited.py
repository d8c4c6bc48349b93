"""Delimited text as rows of cells, each with its line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from denominator.patterns import regex

_COMMENT = regex(r" *#+(?:[ ]|$)|```[\w-]* *$")
_EXCEL_TEXT = regex(r'="([^"]*)"')


class UnclearTable(Exception):
    def __init__(self, line: int | None, message: str, hint: str) -> None:
        super().__init__(message)
        self.line = line
        self.hint = hint


@dataclass(slots=True)
class TableRow:
    line: int
    end_line: int
    cells: list[str]
    filled: list[str]
    after_blank: bool
    comment: bool

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


def first_rows(
    text: str, separator: str, most: int | None, line: int = 1
) -> tuple[list[TableRow], UnclearTable | None]:
    """The rows down to one that cannot be read, and what is wrong with that one."""
    rows: list[TableRow] = []
    try:
        for row in islice(split_rows(text, separator, line), most):
            rows.append(row)
    except UnclearTable as unclear:
        return rows, unclear
    return rows, None


def split_rows(text: str, separator: str, line: int) -> Iterator[TableRow]:
    """The rows that hold anything. The csv module would let a stray quote swallow the rows below it."""
    mark = re.escape(separator)
    cell_pattern = re.compile(rf' *+"((?:[^"]++|"")*+)" *(?={mark}|\n|\Z)|[^{mark}\n]*')
    start, after_blank = 0, False
    while start < len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        raw = text[start:end]
        comment = bool(_COMMENT.match(raw))
        if comment or '"' not in raw:
            cells = raw.split(separator)
        else:
            cells, end = _quoted_cells(text, start, line, cell_pattern)
        cells = [cell.strip().strip("\ufeff\u200b\x1a") for cell in cells]
        filled = [cell for cell in cells if cell]
        end_line = line + text.count("\n", start, end)
        if filled:
            yield TableRow(line, end_line, cells, cells if len(filled) == len(cells) else filled, after_blank, comment)
        after_blank = not filled
        line = end_line + 1
        start = end + 1


def _quoted_cells(text: str, start: int, line: int, pattern: re.Pattern[str]) -> tuple[list[str], int]:
    cells = []
    while found := pattern.match(text, start):
        cell = found[0].strip() if found[1] is None else found[1].replace('""', '"')
        if found[1] is None and cell.startswith('"') and cell.count('"') % 2:
            raise UnclearTable(line, "a quote is never closed", 'Close it, and write a quote inside a cell as "".')
        formula = _EXCEL_TEXT.fullmatch(cell)
        cells.append(formula[1] if formula else cell)
        start = found.end() + 1
        if text[found.end() : start] in ("\n", ""):
            break
    return cells, start - 1
