"""The rows of a step's tables, counted against a set or a number."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from denominator.api import Check, Fields, Key, Location, Remedy, Run, Schema, Step, Unavailable, counted, shortlist
from denominator.shapes.scope_drift import detector

if TYPE_CHECKING:
    from denominator.api import PlannedStep, Review

MISSING_ROWS = detector.rule(
    "missing-rows",
    summary="A table lacks some of the rows that `rows` demands.",
    why="A table with its first few hundred rows has the right name, header and format.",
    remedy="Add the rows that are absent, and fill in any that are there but blank.",
)
STRAY_ROWS = detector.rule(
    "stray-rows",
    summary="A table has rows outside its set, or more than its `count`.",
    why="An extra row often has a key that was misspelt or invented.",
    remedy=Remedy("Correct or remove these rows.", for_person="Or change `rows` in the contract."),
)


class RowsSpec(NamedTuple):
    """The value of `rows`. `number` is its `count`: a floor, unless it `is_exact`."""

    set_name: str | None
    key: str | None
    number: int | None
    is_exact: bool
    filled: tuple[str, ...]
    varies: tuple[str, ...]
    table: str | None


def _load(step: Fields, key: str) -> RowsSpec:
    rows = step.child(key)
    name, count = rows.get("set"), rows.get("count")
    if name is not None and name not in rows.set_names:
        rows.complain("set", f"there is no set `{name}`", "Declare it under `sets`.")
    if name is not None and count is not None:
        rows.complain("count", "`rows` has both `set` and `count`", "Keep one: a set has its own count.")
    if not rows.has_unknown_key and not any(each in rows for each in ("set", "key", "count", "filled", "varies")):
        rows.complain(None, "`rows` demands nothing", "Give it a `set` or a `count`.")
    is_floor = isinstance(count, dict)
    number = count.get("at_least") if is_floor else count
    for each in ("filled", "varies"):
        if isinstance(text := rows.get(each), str) and "," in text:
            hint = f'For several columns write [{text}]. For one with a comma in its name, write ["{text}"].'
            rows.complain(each, f"`{each}` has a comma outside brackets", hint)
    columns = rows.texts("filled"), rows.texts("varies")
    return RowsSpec(name, rows.get("key", name), number, not is_floor, *columns, rows.get("table"))


def _describe(review: Review, step: Step, planned: PlannedStep) -> None:
    spec = ROWS.of(step)
    count = review.size([spec.set_name]) if spec.set_name else spec.number
    size = "rows" if count is None else f"{'' if spec.is_exact else 'at least '}{counted(count, 'row')}"
    parts = [
        f"must have {size}" + (f", one for each {spec.set_name}" if spec.set_name else ""),
        spec.key and f"no {spec.key} twice",
        spec.filled and f"{shortlist(spec.filled)} filled in",
        spec.varies and f"{shortlist(spec.varies)} not all the same",
    ]
    words = ["; ".join(str(part) for part in parts if part)]
    planned.terms[:] = [replace(term, says=lambda *_: words) if term.key == "rows" else term for term in planned.terms]


_COUNT = {
    **Schema.mapping(
        "Without a set: how many rows, or `{at_least: N}`.", {"at_least": Schema.count("The fewest.", 1)}, "at_least"
    ),
    "type": ["integer", "object"],
    "minimum": 1,
}
ROWS: Key[RowsSpec] = detector.declare(
    Key(
        "rows",
        Schema.mapping(
            "The rows that each table must have: CSV, TSV, JSON Lines, a JSON array, SQLite or Parquet.",
            {
                "set": Schema.text("The set whose members each need a row."),
                "key": Schema.text("The column that names a row. No value may come twice. Default: the set's name."),
                "count": _COUNT,
                "filled": Schema.texts("Columns with no blank cell and no placeholder, such as N/A or TODO."),
                "varies": Schema.texts("Columns that may not hold one value throughout."),
                "table": Schema.text("A database's table, or a JSON object's array, if it has several."),
            },
        ),
        within="step",
        load=_load,
        needs=("produces",),
        describe=_describe,
    )
)


@detector.on_step("rows", MISSING_ROWS, STRAY_ROWS)
def count_against_demand(run: Run, step: Step) -> Iterator[Check]:
    from denominator.api import count_rows  # Its readers are slow to import.

    spec = ROWS.of(step)
    try:
        count = count_rows(run, step)
    except Unavailable:
        # A table that lacks one of the other columns still shows which rows it lacks.
        if shortfall := _shortfall(run, step, keys_only=True):
            yield shortfall
        raise
    tallies, each, expected = [table.tally for table in count.tables], count.each or 0, count.expected
    if shortfall := _shortfall(run, step, keys_only=False):
        yield shortfall
    else:
        found = sum(tally.counted for tally in tallies)
        message = f"{found} of {expected} rows are there"
        if found > expected:
            message = f"{found} rows, where {expected} are needed"
        yield MISSING_ROWS.passed(message, expected=expected, observed=found, unit="rows")
    if strays := count.labels(tally.strays.names for tally in tallies):
        message = f"{counted(len(strays), 'row')} outside the set `{spec.set_name}`: {shortlist(strays)}"
        yield STRAY_ROWS.warned(message, locations=[place for tally in tallies for place in tally.strays.places])
    for table in count.tables if spec.number and spec.is_exact else ():
        if table.tally.counted > each:
            message = f"{table.name} has {table.tally.counted} rows, and `count` is {each}"
            places = map(Location, table.paths)
            yield STRAY_ROWS.failed(message, expected=each, observed=table.tally.counted, unit="rows", locations=places)


def _shortfall(run: Run, step: Step, *, keys_only: bool) -> Check | None:
    from denominator.api import count_rows

    count, state = count_rows(run, step, keys_only=keys_only), "there" if keys_only else "done"
    tallies, each = [table.tally for table in count.tables], count.each or 0
    if not (short := [table for table in count.tables if table.tally.counted < each]):
        return None
    absent = sum(each - table.tally.counted for table in short)
    remaining = [[*tally.absent(), *tally.unfilled.names] if count.set_name else [] for tally in tallies]
    where = shortlist(table.name for table in short)
    unfilled = sum(len(tally.unfilled.names) for tally in tallies)
    return MISSING_ROWS.failed(
        f"{count.observed} of {count.expected} rows are {state}; {absent} missing from {where}"
        + (f", and {unfilled} not filled in" if unfilled else ""),
        expected=count.expected,
        observed=count.observed,
        unit="rows",
        missing=count.labels(remaining),
        matrix=count.matrix(run, remaining),
        locations=[Location(path) for table in short for path in table.paths],
    )
