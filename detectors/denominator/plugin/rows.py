"""What a step declared under `rows`, and what its tables really hold."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from denominator.errors import BadInput, Unavailable
from denominator.evidence.globs import Glob
from denominator.evidence.rows.reading import JSON_LINES, Rows, is_table, read_rows
from denominator.evidence.rows.tally import FaultyRows, RowTally
from denominator.model import Matrix, Remedy
from denominator.plugin.outputs import output_schema

if TYPE_CHECKING:
    from denominator.contract.model import Step
    from denominator.plugin.run import Run


class OwedTable(NamedTuple):
    """One declared output: a file, or the files of a glob together. `members` are those in its path, by set."""

    name: str
    members: dict[str, str]
    paths: list[str]
    tally: RowTally


@dataclass
class RowCount:
    """Each of the `tables` owes `each` rows. That is None if the step gives neither a set nor a count."""

    tables: list[OwedTable]
    each: int | None
    set_name: str | None

    @property
    def expected(self) -> int:
        return sum(table.tally.counted if self.each is None else self.each for table in self.tables)

    @property
    def observed(self) -> int:
        """The sound rows. While one table is short, another's surplus does not make up for it."""
        sound = [table.tally.sound for table in self.tables]
        is_short = self.each is not None and min(sound) < self.each
        return sum(min(count, self.each or 0) for count in sound) if is_short else sum(sound)

    def labels(self, names: Iterable[Sequence[str]]) -> list[str]:
        """The rows named for each table, led by the table's name if there are several."""
        pairs = zip(self.tables, names, strict=True)
        if len(self.tables) == 1:
            return list(next(pairs)[1])
        return [f"{table.name}: {name}" for table, found in pairs for name in found]

    def matrix(self, run: Run, names: Iterable[Sequence[str]]) -> Matrix | None:
        if self.set_name is None or len(self.tables) == 1:
            return None
        axes = list(self.tables[0].members)
        cells = [tuple(table.members.values()) for table in self.tables]
        heads = [(axis, run.sets.members(axis)) for axis in axes]
        if len(set(cells)) < len(cells) or any(list(table.members) != axes for table in self.tables):
            cells = [(table.name,) for table in self.tables]
            heads = [("table", tuple(table.name for table in self.tables))]
        holes = tuple((*cell, name) for cell, found in zip(cells, names, strict=True) for name in found)
        return Matrix((*heads, (self.set_name, run.sets.members(self.set_name))), holes)


def count_rows(run: Run, step: Step, *, keys_only: bool = False) -> RowCount:
    """Reads a step's tables once for all judges. Raises `Unavailable` if one cannot be read, or lacks a column."""
    found = run.once(_count_or_gap, step, keys_only)
    if isinstance(found, Unavailable):
        raise found
    return found


def _count_or_gap(run: Run, step: Step, keys_only: bool) -> RowCount | Unavailable:
    try:
        return _count(run, step, keys_only)
    except Unavailable as gap:
        return gap


def _count(run: Run, step: Step, keys_only: bool) -> RowCount:
    spec, outputs = step.get("rows"), run.outputs(step)
    members = run.sets.members(spec.set_name) if spec.set_name else None
    found = {output.path: output for output in (*outputs.sound, *outputs.flawed) if is_table(output.path)}
    tables = []
    for name, template, binding in run.sets.expand(step.produces):
        if template.is_glob:
            paths = list(filter(Glob(template.pattern(binding)).matches, found))
        elif (spelt := run.after.spelling(name)) in found:
            paths = [spelt]
        else:
            paths = [path for path in found if path.startswith(f"{name.rstrip('/')}/")]
        if not paths and not is_table(name):
            continue
        tally = RowTally(members, spec.key, *(((), ()) if keys_only else (spec.filled, spec.varies)))
        for path in paths:
            if gap := found[path].gap:
                raise gap
            if flaw := found[path].flaw:
                raise Unavailable(f"the rows were not counted: {path} {flaw}", path=path)
            for rows in _read(run, path, tally.columns, spec.table):
                tally.add(path, rows)
        tables.append(OwedTable(name, dict(binding), paths, tally))
    if not tables:
        remedy = Remedy(for_person="Name a CSV, TSV, JSON Lines, JSON, SQLite or Parquet file under `produces`.")
        raise Unavailable("the rows were not counted: no output of the step is a table", remedy)
    return RowCount(tables, spec.number if members is None else len(members), spec.set_name)


def _read(run: Run, path: str, names: Sequence[str], table: str | None) -> Iterator[Rows]:
    """A table is the run's own work, so a mistake in it must not stop the other checks."""
    try:
        yield from read_rows(run.after, path, names, table)
    except BadInput as error:
        problem = error.problems[0]
        raise Unavailable(str(problem), problem.hint, path) from None


def has_row_schema(run: Run, step: Step) -> bool:
    """Whether `schema` describes one row of each output."""
    sound = run.outputs(step).sound
    return bool(sound) and all(
        _is_rows(step, each.path) and not run.once(output_schema, step.get("schema").fill(each.binding)).describes_array
        for each in sound
    )


def schema_violations(run: Run, step: Step, path: str, schema_path: str) -> list[str]:
    """How one output departs from a schema, best first. To the schema of an array, a table is that array."""
    schema, is_lines = run.once(output_schema, schema_path), path.lower().endswith(JSON_LINES)
    if not _is_rows(step, path) or (path.lower().endswith(".json") and schema.describes_array):
        return schema.violations(path, run.after.read(path))
    table = step.get("rows").table if step.declares("rows") else None
    records = [record for rows in _read(run, path, (), table) for record in rows.records()]
    is_typed = is_lines or path.lower().endswith(".json")
    if schema.describes_array:
        return schema.table_violations(path, records, is_typed=is_typed)
    found = enumerate(schema.row_violations(path, records, is_typed=is_typed), 1)
    return [f"row {number}: {phrase}" for number, phrases in found for phrase in phrases]


def _is_rows(step: Step, path: str) -> bool:
    """Without `rows`, JSON is judged a file at a time."""
    return is_table(path) and (step.declares("rows") or not path.lower().endswith((".json", *JSON_LINES)))


def rows_off_schema(run: Run, step: Step) -> tuple[int, FaultyRows]:
    """How many rows the step's tables have, and those that do not satisfy its `schema`."""
    spec = step.get("rows") if step.declares("rows") else None
    names = [spec.key] if spec and spec.key else []
    total, faulty = 0, FaultyRows()
    for output in run.outputs(step).sound:
        if output.gap:
            raise output.gap
        schema, path = run.once(output_schema, step.get("schema").fill(output.binding)), output.path
        is_typed, first = path.lower().endswith((".json", *JSON_LINES)), total
        for rows in _read(run, path, names, spec.table if spec else None):
            for at, phrases in enumerate(schema.row_violations(path, rows.records(), is_typed=is_typed)):
                if phrases:
                    name = (names and rows.columns[0][at]) or f"row {total - first + at + 1}"
                    faulty.add(name, path, rows.lines[at] if rows.lines else None, f"{name}: {phrases[0]}")
            total += rows.size
    return total, faulty
