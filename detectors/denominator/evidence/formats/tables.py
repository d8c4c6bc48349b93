"""One column of a CSV or TSV file, as spreadsheets export it and as people type it."""

import difflib
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from denominator import limits
from denominator.errors import BadInput, Problem
from denominator.patterns import regex

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv")

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 200
_LISTED_NAMES = 12
_DECLARED_SEPARATOR = regex(r'\s*"?sep=(.)"?[,;\t ]*(?=\n|\Z)', re.IGNORECASE)
_COMMENT = regex(r" *#+(?:[ ]|$)")
_RULER = regex(r":?[-=+]{3,}:?")
_UNIT = regex(r"[-$€£¥%]|\([^()]{1,12}\)|\[[^\[\]]{1,12}\]")
_EXCEL_TEXT = regex(r'="([^"]*)"')
_TOTAL = regex(r"(?:grand |sub-? ?)?totals?(?: ?\(.*\))?:?|sum:?|summe|gesamt|totale|totaal|合计|合計", re.I)
_NOTE = regex(
    r"[*†‡]+ ?\w+ \w|(?:foot)?notes?: |sources?: |©|\(?\d+ (?:rows?|records?)\b|end of (?:report|file|data)$"
    r"|(?:report )?(?:generated|exported|printed|created|(?:last )?updated)(?::| (?:on|at|by|from|\d))"
    r"|page \d+ of \d+$|total(?: \w+)?: ?\d",
    re.IGNORECASE,
)


def read_column(path: str, text: str, name: str | None) -> list[str]:
    """The cells under the header `name`, without padding. Raises BadInput where a row could be misread."""
    try:
        return _column(text, name or "", "\t" if path.lower().endswith((".tsv", ".tab")) else ",")
    except _Unclear as unclear:
        raise BadInput([Problem(path, unclear.line, str(unclear), unclear.hint)]) from None


def choices(wanted: str | None, names: Sequence[str], noun: str) -> str:
    """A hint that offers the name nearest to `wanted` and lists what is there."""
    if not names:
        return f"There are no {noun}."
    by_key = {_key(name): name for name in names}
    near = difflib.get_close_matches(_key(wanted), by_key, n=1) if wanted else []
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
    cells: list[str]
    filled: list[str]
    after_blank: bool
    comment: bool

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


def _column(text: str, name: str, usual: str) -> list[str]:
    if declared := _DECLARED_SEPARATOR.match(text):
        separator, text = declared[1], "\n" * declared[0].count("\n") + text[declared.end() :]
    else:
        separator = _separator(text, name, usual)
    rows, cells = [], 0
    for row in _rows(text, separator):
        rows.append(row)
        cells += len(row.cells)
        if cells > limits.TABLE_CELLS or len(rows) > limits.MATRIX_CELLS + _HEADER_WITHIN_ROWS:
            most = f"{limits.MATRIX_CELLS:,} rows or {limits.TABLE_CELLS:,} cells"
            raise _Unclear(row.line, f"has more than the limit of {most}", "Export only the column that is needed.")
    start = _header_index(rows[:_HEADER_WITHIN_ROWS], name)
    if start is None:
        raise _no_column(rows[:_HEADER_WITHIN_ROWS], name)
    header = rows[start]
    indexes = _matches(header, name)
    if len(indexes) > 1:
        raise _Unclear(header.line, f"has {len(indexes)} columns named {name!r}", "Rename all but one.")
    body = [row for row in rows[start + 1 :] if not row.comment and not _is_decoration(row, header)]
    if body and not body[0].cell(indexes[0]) and all(_UNIT.fullmatch(cell) for cell in body[0].filled):
        del body[0]
    return [_value(row, header, indexes[0]) for row in _without_totals(_without_notes(body, header))]


def _rows(text: str, separator: str) -> Iterator[_Row]:
    """The rows that hold anything. The csv module would let a stray quote swallow the rows below it."""
    mark = re.escape(separator)
    cell_pattern = re.compile(rf' *+"((?:[^"]++|"")*+)" *(?={mark}|\n|\Z)|[^{mark}\n]*')
    start, line, after_blank = 0, 1, False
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
        if filled:
            yield _Row(line, cells, cells if len(filled) == len(cells) else filled, after_blank, comment)
        after_blank = not filled
        line += text.count("\n", start, end) + 1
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
        rows: list[_Row] = []
        try:
            for row in islice(_rows(text, separator), _HEADER_WITHIN_ROWS):
                rows.append(row)
        except _Unclear:
            pass  # If this separator is chosen all the same, the full reading reports the quote.
        start = _header_index(rows, name)
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1 and not row.comment)
        width, count = max(widths.items(), key=lambda item: item[1], default=(1, 0))
        even = count > 1 and count * 2 > sum(not row.comment for row in rows)
        return start is not None and len(rows[start].cells) > 1, count if even else 0, width if even else 0

    return max([usual, *(other for other in _SEPARATORS if other != usual and other in text)], key=fitness)


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("_", " ").replace("-", " ").split())


def _matches(row: _Row, name: str) -> list[int]:
    exact = [index for index, cell in enumerate(row.cells) if cell == name]
    wanted = _key(name.lstrip("#"))
    return exact or [index for index, cell in enumerate(row.cells) if wanted and _key(cell.lstrip("#")) == wanted]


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
    return all(_key(row.cell(index)) == _key(cell) for index, cell in enumerate(header.cells))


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


def _value(row: _Row, header: _Row, index: int) -> str:
    name = header.cells[index]
    if any(row.cells[len(header.cells) :]):
        message = f"the row has {len(row.cells)} cells, but the header has {len(header.cells)}"
        raise _Unclear(row.line, message, "Quote a cell that holds the separator.")
    if row.after_blank and name in row.cells and len(header.filled) > 1:
        raise _Unclear(row.line, "a second table with other columns starts here", "Keep one table in a file.")
    if len(row.cells) == 1 < len(header.filled) and re.search(r"^#|[,;\t|]", row.cells[0]):
        hint = "Use the header's separator in every row, and start a comment with '# '."
        raise _Unclear(row.line, f"the row has one cell, but the header has {len(header.cells)}", hint)
    if not row.cell(index):
        raise _Unclear(row.line, f"the row has nothing in the column {name!r}", "Fill in the cell or remove the row.")
    return row.cells[index]
