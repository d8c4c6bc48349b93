"""Tells a table's header and data from its titles, rulers, footnotes and totals."""

import difflib
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from denominator.evidence.formats.delimited import TableRow, UnclearTable
from denominator.patterns import regex

_LISTED_NAMES = 12
_RULER = regex(r":?[-=+]{3,}:?")
TOTAL = regex(r"(?:grand |sub-? ?)?totals?(?: ?\(.*\))?:?|sum:?|summe|gesamt|totale|totaal|合计|合計", re.I)
TOTAL_LETTERS = ("gst合", "ruoe计計")  # The first and the second of each word above.
_NOTE = regex(
    r"[*†‡]+ ?\w+ \w|(?:foot)?notes?: |sources?: |©|\(?\d+ (?:rows?|records?)\b|end of (?:report|file|data)$"
    r"|(?:report )?(?:generated|exported|printed|created|(?:last )?updated)(?::| (?:on|at|by|from|\d))"
    r"|page \d+ of \d+$|total(?: \w+)?: ?\d",
    re.IGNORECASE,
)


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


def first_full(rows: list[TableRow]) -> int | None:
    """The header, where no name tells it. A column of row numbers has no name."""
    widths = Counter(len(row.cells) for row in rows if not row.comment)
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    fit = [index for index, row in enumerate(rows) if not row.comment and len(row.cells) >= usual]
    return max(fit, key=lambda at: min(usual, len(rows[at].filled) + (not rows[at].cells[0])), default=None)


def columns_named(row: TableRow, name: str) -> list[int]:
    exact = [index for index, cell in enumerate(row.cells) if cell == name]
    wanted = column_key(name.lstrip("#"))
    return exact or [index for index, cell in enumerate(row.cells) if wanted and column_key(cell.lstrip("#")) == wanted]


def header_index(rows: list[TableRow], name: str) -> int | None:
    """The first row that holds `name` and has only titles above it, so that a cell of data is never taken for it."""
    if not name:
        return None
    candidates = [index for index, row in enumerate(rows) if columns_named(row, name)]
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


def _is_title(row: TableRow, below: TableRow, name: str) -> bool:
    if len(row.filled) >= len(below.filled):
        return len(row.filled) == 1 and below.filled == [name]
    return row.filled == row.cells[:1] or bool(columns_named(below, name))


def _is_preamble(row: TableRow, header: TableRow) -> bool:
    first = row.filled[0]
    if len(row.filled) < len(header.filled) or (first.startswith("#") and first != "#") or row.comment:
        return True
    return first.endswith(":") or bool(_NOTE.match(first)) or (len(row.filled) == 1 and " " in first)


def no_column(rows: list[TableRow], name: str) -> UnclearTable:
    message = f"has no column {name!r}" if name else "is a table, so the set needs `at` to name a column"
    header = max((row for row in rows if not row.comment), key=lambda row: len(row.filled), default=None)
    if header is None:
        return UnclearTable(None, message, "The file has no header row.")
    if name and rows[0].line < header.line and rows[0].filled == [name]:
        hint = "If line {} is the header, quote the cells that hold a separator. Otherwise: "
        return UnclearTable(header.line, message, hint.format(rows[0].line) + choices(name, header.filled, "columns"))
    return UnclearTable(header.line, message, choices(name, header.filled, "columns"))


def is_decoration(row: TableRow, header: TableRow) -> bool:
    """A ruler, or the header again, as where exports were joined."""
    if len(row.filled) != len(header.filled):
        return False
    if all(_RULER.fullmatch(cell) for cell in row.filled):
        return True
    if len(header.filled) == 1:
        return row.filled == header.filled
    return all(column_key(row.cell(index)) == column_key(cell) for index, cell in enumerate(header.cells))


def without_notes(body: list[TableRow], header: TableRow) -> list[TableRow]:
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
        if _NOTE.match(text) or (wide and set_apart and end and " " in text and not TOTAL.fullmatch(text)):
            hint = "Start a note with '# ', or fill in the row's other cells."
            raise UnclearTable(row.line, f"cannot tell whether {text[:60]!r} is a member or a footnote", hint)
        kept.append(row)
    return kept


def without_totals(body: list[TableRow]) -> list[TableRow]:
    labelled = {row.line: row for row in body if TOTAL.fullmatch(row.filled[0])}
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
            raise UnclearTable(row.line, f"cannot tell whether {label!r} is a member or a totals row", hint)
    return [row for row in body if row.line not in totals]


def _number(cell: str) -> float | None:
    digits = re.sub(r"[\s$€£¥%']", "", cell)
    digits = re.sub(r",(?=\d{3}(?!\d))", "", digits).replace(",", ".")
    return float(digits) if re.fullmatch(r"[-+]?\d+(?:\.\d+)?", digits) else None


def check_shape(row: TableRow, header: TableRow, name: str) -> None:
    if any(row.cells[len(header.cells) :]):
        message = f"the row has {len(row.cells)} cells, but the header has {len(header.cells)}"
        raise UnclearTable(row.line, message, "Quote a cell that holds the separator.")
    if row.after_blank and name in row.cells and len(header.filled) > 1:
        raise UnclearTable(row.line, "a second table with other columns starts here", "Keep one table in a file.")
    if len(row.cells) == 1 < len(header.filled) and re.search(r"^#|[,;\t|]", row.cells[0]):
        hint = "Use the header's separator in every row, and start a comment with '# '."
        raise UnclearTable(row.line, f"the row has one cell, but the header has {len(header.cells)}", hint)
