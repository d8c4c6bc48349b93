"""CSV and TSV files, as spreadsheets export them and as people type them, read a block at a time."""

import contextlib
import csv
import difflib
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from denominator import limits
from denominator.errors import BadInput
from denominator.evidence.formats.text import lines_of
from denominator.patterns import regex

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv")
BLOCK_CHARACTERS = limits.MIB // 4

_SHORT_BLOCK = 4096
_LONGEST_CELL = 4 * limits.MIB
_NEEDS_CARE = ('="', "\ufeff", "\u200b", "\x1a")
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 200
_LISTED_NAMES = 12
_DECLARED_SEPARATOR = regex(r'\s*"?sep=(.)"?[,;\t ]*(?=\n|\Z)', re.IGNORECASE)
_COMMENT = regex(r" *#+(?:[ ]|$)|```[\w-]* *$")
_RULER = regex(r":?[-=+]{3,}:?")
_UNIT = regex(r"[-$€£¥%]|\([^()]{1,12}\)|\[[^\[\]]{1,12}\]")
_EXCEL_TEXT = regex(r'="([^"]*)"')
_TOTAL = regex(r"(?:grand |sub-? ?)?totals?(?: ?\(.*\))?:?|sum:?|summe|gesamt|totale|totaal|合计|合計", re.I)
_TOTAL_LETTERS = ("gst合", "ruoe计計")  # The first and the second of each word above.
_NOTE = regex(
    r"[*†‡]+ ?\w+ \w|(?:foot)?notes?: |sources?: |©|\(?\d+ (?:rows?|records?)\b|end of (?:report|file|data)$"
    r"|(?:report )?(?:generated|exported|printed|created|(?:last )?updated)(?::| (?:on|at|by|from|\d))"
    r"|page \d+ of \d+$|total(?: \w+)?: ?\d",
    re.IGNORECASE,
)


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
            rows, unclear = _first_rows(text, self._separator, _HEADER_WITHIN_ROWS)
            start = _first_full(rows) if name is None else _header_index(rows, name)
            if start is None:
                raise unclear or _no_column(rows, name or "")
        self._header = rows[start]
        self.names = self._header.cells
        self._name = self._header.filled[0] if name is None else self.names[self.index(name)]
        self._line = self._header.end_line + 1
        self._text = "".join(text.split("\n", self._header.end_line)[self._header.end_line :])
        # The starts of lines that may be no data: a comment, a ruler, a blank row, a total or the header again.
        mark, label = re.escape(self._separator), f"{re.escape(self._header.filled[0])}|{_TOTAL.pattern}"
        # Two letters rule out most lines, at half the cost of trying each word.
        first, second = (re.escape(_TOTAL_LETTERS[at] + self._header.filled[0][at : at + 1]) for at in (0, 1))
        quick = rf"(?=(?i:[-=+:\s#`{first}]))(?=\W|.(?i:[\W{second}]))"
        self._unusual = re.compile(rf'\n[ "{mark}]*+{quick}(?:[\s#`]|[-=+:]{{3}}|(?i:{label})[ "]*+[{mark}\n])')

    def index(self, name: str) -> int:
        indexes = _matches(self._header, name)
        with self._located():
            if not indexes:
                raise _Unclear(self._header.line, f"has no column {name!r}", choices(name, self.names, "columns"))
            if len(indexes) > 1:
                raise _Unclear(self._header.line, f"has {len(indexes)} columns named {name!r}", "Rename all but one.")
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
                    rows, unclear = _first_rows(text, self._separator, None, line)
                    if unclear:  # A quoted cell may go on in the next block.
                        rest = text.split("\n", (unclear.line or line) - line)[-1]
                        if len(rest) > _LONGEST_CELL:
                            raise unclear
                    batch = self._batch(_without_totals([*self._data(rows, line), self._header])[:-1])
                yield batch
                text, line = rest + following, line + text.count("\n") - rest.count("\n")
            rows = self._data(_rows(text, self._separator, line), line)
            yield self._batch(_without_totals(_without_notes(rows, self._header)))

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

    def _data(self, rows: Iterable["_Row"], line: int) -> list["_Row"]:
        body = [row for row in rows if not row.comment and not _is_decoration(row, self._header)]
        has_units = line == self._line and body and all(_UNIT.fullmatch(cell) for cell in body[0].filled)
        return body[1:] if has_units and not body[0].cell(self.names.index(self._name)) else body

    def _batch(self, rows: list["_Row"]) -> Batch:
        for row in rows:
            _check_shape(row, self._header, self._name)
        return Batch([row.line for row in rows], lambda index: [row.cell(index) for row in rows])

    @contextlib.contextmanager
    def _located(self) -> Iterator[None]:
        try:
            yield
        except _Unclear as unclear:
            raise BadInput.at(self._path, unclear.line, str(unclear), unclear.hint) from None


def read_column(path: str, text: str, name: str | None) -> list[str]:
    """The cells under the header `name`, without padding. Raises BadInput where a row could be misread."""
    # A totals row is told by adding up all the others.
    has_total = len(text) < _LONGEST_CELL and any(map(_TOTAL.match, text[-_SHORT_BLOCK:].replace('"', "").split("\n")))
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


def column_key(name: str) -> str:
    """What two spellings of one column's name have in common."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("_", " ").replace("-", " ").split())


def choices(wanted: str | None, names: Sequence[str], noun: str) -> str:
    """A hint that offers the name nearest to `wanted` and lists what is there."""
    if not names:
        return f"There are no {noun}."
    by_key = {column_key(name): name for name in names}
    near = difflib.get_close_matches(column_key(wanted), by_key, n=1) if wanted else []
    listed = ", ".join(repr(name[:60]) for name in names[:_LISTED_NAMES])
    more = f" and {len(names) - _LISTED_NAMES} more" if len(names) > _LISTED_NAMES else ""
    return (f"Did you mean {by_key[near[0]]!r}? " if near else "") + f"The {noun} are {listed}{more}."


class _Unclear(Exception):
    def __init__(self, line: int | None, message: str, hint: str) -> None:
        super().__init__(message)
        self.line = line
        self.hint = hint


@dataclass(slots=True)
class _Row:
    line: int
    end_line: int
    cells: list[str]
    filled: list[str]
    after_blank: bool
    comment: bool

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


def _first_rows(text: str, separator: str, most: int | None, line: int = 1) -> tuple[list[_Row], _Unclear | None]:
    """The rows down to one that cannot be read, and what is wrong with that one."""
    rows: list[_Row] = []
    try:
        for row in islice(_rows(text, separator, line), most):
            rows.append(row)
    except _Unclear as unclear:
        return rows, unclear
    return rows, None


def _first_full(rows: list[_Row]) -> int | None:
    """The header, where no name tells it. A column of row numbers has no name."""
    widths = Counter(len(row.cells) for row in rows if not row.comment)
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    fit = [index for index, row in enumerate(rows) if not row.comment and len(row.cells) >= usual]
    return max(fit, key=lambda at: min(usual, len(rows[at].filled) + (not rows[at].cells[0])), default=None)


def _rows(text: str, separator: str, line: int) -> Iterator[_Row]:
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
            yield _Row(line, end_line, cells, cells if len(filled) == len(cells) else filled, after_blank, comment)
        after_blank = not filled
        line = end_line + 1
        start = end + 1


def _quoted_cells(text: str, start: int, line: int, pattern: re.Pattern[str]) -> tuple[list[str], int]:
    cells = []
    while found := pattern.match(text, start):
        cell = found[0].strip() if found[1] is None else found[1].replace('""', '"')
        if found[1] is None and cell.startswith('"') and cell.count('"') % 2:
            raise _Unclear(line, "a quote is never closed", 'Close it, and write a quote inside a cell as "".')
        formula = _EXCEL_TEXT.fullmatch(cell)
        cells.append(formula[1] if formula else cell)
        start = found.end() + 1
        if text[found.end() : start] in ("\n", ""):
            break
    return cells, start - 1


def _separator(text: str, name: str, usual: str) -> str:
    """The separator that yields the header. Failing that, the one that splits most rows evenly."""

    def fitness(separator: str) -> tuple[bool, int, int]:
        rows, _ = _first_rows(text, separator, _HEADER_WITHIN_ROWS)
        start = _header_index(rows, name)
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1 and not row.comment)
        width, count = max(widths.items(), key=lambda item: item[1], default=(1, 0))
        even = count > 1 and count * 2 > sum(not row.comment for row in rows)
        return start is not None and len(rows[start].cells) > 1, count if even else 0, width if even else 0

    return max([usual, *(other for other in _SEPARATORS if other != usual and other in text)], key=fitness)


def _matches(row: _Row, name: str) -> list[int]:
    exact = [index for index, cell in enumerate(row.cells) if cell == name]
    wanted = column_key(name.lstrip("#"))
    return exact or [index for index, cell in enumerate(row.cells) if wanted and column_key(cell.lstrip("#")) == wanted]


def _header_index(rows: list[_Row], name: str) -> int | None:
    """The first row that holds `name` and has only titles above it, so that a cell of data is never taken for it."""
    if not name:
        return None
    candidates = [index for index, row in enumerate(rows) if _matches(row, name)]
    # A commented row is the header only if no other is.
    for index in sorted(candidates, key=lambda index: rows[index].comment):
        row = rows[index]
        below = next((other for other in rows[index + 1 :] if not other.comment), None)
        if below and _is_title(row, below, name):
            continue
        if row.comment and below and len(row.cells) != len(below.cells):
            continue
        set_apart = row.after_blank and not (below and below.after_blank)
        if set_apart or all(_is_preamble(above, row) for above in rows[:index]):
            return index
    return None


def _is_title(row: _Row, below: _Row, name: str) -> bool:
    if len(row.filled) >= len(below.filled):
        return len(row.filled) == 1 and below.filled == [name]
    return row.filled == row.cells[:1] or bool(_matches(below, name))


def _is_preamble(row: _Row, header: _Row) -> bool:
    first = row.filled[0]
    if len(row.filled) < len(header.filled) or (first.startswith("#") and first != "#") or row.comment:
        return True
    return first.endswith(":") or bool(_NOTE.match(first)) or (len(row.filled) == 1 and " " in first)


def _no_column(rows: list[_Row], name: str) -> _Unclear:
    message = f"has no column {name!r}" if name else "is a table, so the set needs `at` to name a column"
    header = max((row for row in rows if not row.comment), key=lambda row: len(row.filled), default=None)
    if header is None:
        return _Unclear(None, message, "The file has no header row.")
    if name and rows[0].line < header.line and rows[0].filled == [name]:
        hint = "If line {} is the header, quote the cells that hold a separator. Otherwise: "
        return _Unclear(header.line, message, hint.format(rows[0].line) + choices(name, header.filled, "columns"))
    return _Unclear(header.line, message, choices(name, header.filled, "columns"))


def _is_decoration(row: _Row, header: _Row) -> bool:
    """A ruler, or the header again, as where exports were joined."""
    if len(row.filled) != len(header.filled):
        return False
    if all(_RULER.fullmatch(cell) for cell in row.filled):
        return True
    if len(header.filled) == 1:
        return row.filled == header.filled
    return all(column_key(row.cell(index)) == column_key(cell) for index, cell in enumerate(header.cells))


def _without_notes(body: list[_Row], header: _Row) -> list[_Row]:
    wide = len(header.filled) > 1
    end = len(body)
    while end and len(body[end - 1].filled) == 1:
        end -= 1
    set_apart = False
    kept = body[:end]
    for row in body[end:]:
        set_apart = set_apart or row.after_blank
        text = row.filled[0]
        if _NOTE.match(text) and (wide or set_apart):
            continue
        if _NOTE.match(text) or (wide and set_apart and end and " " in text and not _TOTAL.fullmatch(text)):
            hint = "Start a note with '# ', or fill in the row's other cells."
            raise _Unclear(row.line, f"cannot tell whether {text[:60]!r} is a member or a footnote", hint)
        kept.append(row)
    return kept


def _without_totals(body: list[_Row]) -> list[_Row]:
    labelled = {row.line: row for row in body if _TOTAL.fullmatch(row.filled[0])}
    if not labelled:
        return body
    plain = [row for row in body if row.line not in labelled]
    fewest = min((len(row.filled) for row in plain), default=0)
    sums: dict[int, float] = {}
    for row in plain:
        for index, cell in enumerate(row.cells):
            sums[index] = sums.get(index, 0) + (_number(cell) or 0)
    totals = set()
    for row in labelled.values():
        label = row.filled[0]
        if any(_number(cell) is None and not cell.startswith("=") for cell in row.filled[1:]):
            continue
        numbers = [(_number(cell), sums.get(index, 0)) for index, cell in enumerate(row.cells)]
        adds_up = len(plain) > 1 and any(number and math.isclose(number, total) for number, total in numbers)
        # In lower case the word is more likely a name, such as a function's, so it takes a sum that adds up.
        if (adds_up and row is body[-1] and label != "sum") or (len(row.filled) < fewest and not label.islower()):
            totals.add(row.line)
        elif row is body[-1] and not label.islower():
            hint = "Remove a totals row. If it is a member, move it up."
            raise _Unclear(row.line, f"cannot tell whether {label!r} is a member or a totals row", hint)
    return [row for row in body if row.line not in totals]


def _number(cell: str) -> float | None:
    digits = re.sub(r"[\s$€£¥%']", "", cell)
    digits = re.sub(r",(?=\d{3}(?!\d))", "", digits).replace(",", ".")
    return float(digits) if re.fullmatch(r"[-+]?\d+(?:\.\d+)?", digits) else None


def _check_shape(row: _Row, header: _Row, name: str) -> None:
    if any(row.cells[len(header.cells) :]):
        message = f"the row has {len(row.cells)} cells, but the header has {len(header.cells)}"
        raise _Unclear(row.line, message, "Quote a cell that holds the separator.")
    if row.after_blank and name in row.cells and len(header.filled) > 1:
        raise _Unclear(row.line, "a second table with other columns starts here", "Keep one table in a file.")
    if len(row.cells) == 1 < len(header.filled) and re.search(r"^#|[,;\t|]", row.cells[0]):
        hint = "Use the header's separator in every row, and start a comment with '# '."
        raise _Unclear(row.line, f"the row has one cell, but the header has {len(header.cells)}", hint)
