"""A table in any format, a batch of rows at a time."""

from __future__ import annotations

import contextlib
import json
import posixpath
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from denominator.errors import BadInput, Unavailable
from denominator.evidence.formats import TABLE_SUFFIXES
from denominator.evidence.formats.data import load_data
from denominator.evidence.formats.table_layout import choices, column_key
from denominator.evidence.formats.tables import BLOCK_CHARACTERS, DelimitedTable
from denominator.evidence.formats.text import text_blocks
from denominator.evidence.trees import Tree
from denominator.model import Remedy

JSON_LINES = (".jsonl", ".ndjson")
DATABASES = (".sqlite", ".sqlite3", ".db", ".db3")
_SUFFIXES = (*TABLE_SUFFIXES, *JSON_LINES, *DATABASES, ".json", ".parquet")
_ROWS_AT_ONCE = 5_000

_Records = Iterator[tuple[Sequence[int] | None, list[Any]]]


class Rows(NamedTuple):
    """`columns` are those that were asked for, as text. `lines` is None in a format that has none."""

    size: int
    lines: Sequence[int] | None
    columns: list[list[str]]
    records: Callable[[], list[dict[str, Any]]]


def is_table(path: str) -> bool:
    """Whether the name is that of a format that can hold rows."""
    return path.lower().endswith(_SUFFIXES)


def read_rows(tree: Tree, path: str, names: Sequence[str], table: str | None) -> Iterator[Rows]:
    """Raises `BadInput` for a damaged table or a missing column, perhaps only after the last batch."""
    name = path.lower()
    if name.endswith(TABLE_SUFFIXES):
        return _delimited(tree, path, names)
    if name.endswith(DATABASES):
        return _from_records(path, _sqlite(tree, path, names, table), names)
    if name.endswith(".parquet"):
        return _from_records(path, _parquet(tree, path, names), names)
    return _from_records(
        path, _json_lines(tree, path) if name.endswith(JSON_LINES) else _json(tree, path, table), names
    )


def _delimited(tree: Tree, path: str, names: Sequence[str]) -> Iterator[Rows]:
    with tree.open(path) as stream, contextlib.closing(text_blocks(stream, BLOCK_CHARACTERS)) as blocks:
        table = DelimitedTable(path, blocks, names[0] if names else None)
        indexes = list(map(table.index, names))

        def records(column: Callable[[int], list[str]]) -> list[dict[str, Any]]:
            named = {name: column(index) for index, name in enumerate(table.names) if name}
            return [dict(zip(named, cells, strict=True)) for cells in zip(*named.values(), strict=True)]

        for lines, column in table.batches():
            yield Rows(len(lines), lines, list(map(column, indexes)), partial(records, column))


def _from_records(path: str, batches: _Records, names: Sequence[str]) -> Iterator[Rows]:
    fields: dict[str, None] = {}
    count = 0
    for lines, records in batches:
        for at, record in enumerate(records):
            if not isinstance(record, dict):
                raise BadInput.at(path, lines[at] if lines else None, f"row {count + at + 1} is not an object")
        count += len(records)
        fields.update(dict.fromkeys(sorted(set().union(*records))))
        spelt = [_spelling(name, list(fields)) or name for name in names]
        columns = [[_text(record.get(name)) for record in records] for name in spelt]
        yield Rows(len(records), lines, columns, records.copy)
    if count:
        _require(path, names, list(fields))


def _spelling(name: str, known: Sequence[str]) -> str | None:
    return name if name in known else next((each for each in known if column_key(each) == column_key(name)), None)


def _require(path: str, names: Sequence[str], known: Sequence[str]) -> None:
    for name in names:
        if _spelling(name, known) is None:
            raise BadInput.at(path, None, f"has no column {name!r}", choices(name, known, "columns"))


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None or value != value or value in ([], {}, b"") else str(value)


def _json_lines(tree: Tree, path: str) -> _Records:
    start = 1
    with tree.open(path) as stream, contextlib.closing(text_blocks(stream, BLOCK_CHARACTERS)) as blocks:
        for block in blocks:
            lines, records = [], []
            for number, line in enumerate(block.split("\n"), start):
                if line.strip():
                    try:
                        records.append(json.loads(line.lstrip("\ufeff")))
                    except (ValueError, RecursionError) as error:
                        raise BadInput.at(path, number, f"not valid JSON: {getattr(error, 'msg', error)}") from None
                    lines.append(number)
            start += block.count("\n")
            yield lines, records


def _json(tree: Tree, path: str, table: str | None) -> _Records:
    value = load_data(path, tree.read(path))
    if isinstance(value, dict):
        value = value[_chosen(path, table, [key for key in value if isinstance(value[key], list)], "arrays")]
    if not isinstance(value, list):
        raise BadInput.at(path, 1, "is not an array of rows")
    records = iter(value)
    while batch := list(islice(records, _ROWS_AT_ONCE)):
        yield None, batch


def _chosen(path: str, table: str | None, known: Sequence[str], noun: str) -> str:
    if table is None and len(known) == 1:
        return known[0]
    if table is None:
        raise BadInput.at(
            path, None, f"has {len(known)} {noun}", f"Name one with `rows.table`. {choices(None, known, noun)}"
        )
    if (found := _spelling(table, known)) is None:
        raise BadInput.at(path, None, f"has no table {table!r}", choices(table, known, noun))
    return found


def _sqlite(tree: Tree, path: str, names: Sequence[str], table: str | None) -> _Records:
    import shutil
    import sqlite3
    import tempfile

    # Even a read-only connection makes files beside a database in WAL mode, so only a copy is opened.
    with tempfile.TemporaryDirectory() as folder:
        copy = posixpath.join(folder, "copy")
        for ending in ("", "-wal", "-journal"):
            if tree.exists(path + ending):
                with tree.open(path + ending) as source, open(copy + ending, "wb") as target:
                    shutil.copyfileobj(source, target)
        try:
            with contextlib.closing(sqlite3.connect(copy)) as database:
                if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                    raise sqlite3.DatabaseError(verdict.splitlines()[-1])
                listed = database.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name")
                tables = [name for (name,) in listed if not name.startswith("sqlite_")]
                quoted = _chosen(path, table, tables, "tables").replace('"', '""')
                cursor = database.execute(f'SELECT * FROM "{quoted}"')
                known = [column[0] for column in cursor.description]
                _require(path, names, known)
                while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                    yield None, [dict(zip(known, row, strict=True)) for row in rows]
        except sqlite3.Error as error:
            raise BadInput.at(path, None, f"cannot be read as an SQLite database: {error}") from None


def _parquet(tree: Tree, path: str, names: Sequence[str]) -> _Records:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        remedy = Remedy(for_person="Install denominator[parquet].")
        raise Unavailable(f"{path} is Parquet, which needs pyarrow", remedy, path) from None
    with tree.open(path) as stream:
        try:
            file = parquet.ParquetFile(stream)
            _require(path, names, file.schema_arrow.names)
            for batch in file.iter_batches(_ROWS_AT_ONCE):
                yield None, batch.to_pylist()
        except (ArrowException, OSError) as error:
            raise BadInput.at(path, None, f"cannot be read as Parquet: {error}") from None
