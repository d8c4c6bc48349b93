"""Rows that only make up the number."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Location, Remedy, Run, Step, counted, shortlist
from denominator.shapes.confident_stub import detector

UNFILLED_ROWS = detector.rule(
    "unfilled-rows",
    summary="A row has a blank or a placeholder in a `filled` column.",
    why="Copying the keys and leaving out the answers gives a table of the right length.",
    remedy="Put the real value in each of these cells.",
)
REPEATED_ROWS = detector.rule(
    "repeated-rows",
    summary="Several rows of a table have the same `key`.",
    why="A batch that was written twice pads the table, and its readers cannot tell which row holds.",
    remedy="Keep one row for each key.",
)
CONSTANT_COLUMN = detector.rule(
    "constant-column",
    summary="A `varies` column holds one value throughout, or for a long stretch at its end.",
    why="A run that gives up fills the remaining rows with a default.",
    remedy=Remedy("Work out the value for each row.", for_person="If they are right, take the column out of `varies`."),
)

_SHORTEST_TAIL = 20
_TAIL_SHARE = 0.2
_TIMES_ANY_OTHER_STRETCH = 4


@detector.on_step("rows", UNFILLED_ROWS, REPEATED_ROWS)
def find_padding(run: Run, step: Step) -> Iterator[Check]:
    from denominator.api import count_rows  # Its readers are slow to import.

    count = count_rows(run, step)
    tallies = [table.tally for table in count.tables]
    unfilled = [tally.unfilled.names for tally in tallies]
    if names := count.labels(unfilled):
        yield UNFILLED_ROWS.failed(
            f"a blank or a placeholder in {counted(len(names), 'row')}",
            expected=count.expected,
            observed=count.observed,
            unit="rows",
            missing=names,
            matrix=count.matrix(run, unfilled),
            locations=[place for tally in tallies for place in tally.unfilled.places],
        )
    if names := count.labels(tally.repeated.names for tally in tallies):
        yield REPEATED_ROWS.failed(
            f"{counted(len(names), 'row')} with the key of an earlier one: {shortlist(dict.fromkeys(names))}",
            expected=count.expected,
            observed=count.observed,
            unit="rows",
            locations=[place for tally in tallies for place in tally.repeated.places],
        )


@detector.on_step("rows", CONSTANT_COLUMN)
def find_constants(run: Run, step: Step) -> Iterator[Check]:
    from denominator.api import count_rows

    for table in count_rows(run, step).tables:
        rows, places = table.tally.rows, list(map(Location, table.paths))
        for name, variation in table.tally.variations.items():
            tail, value = variation.tail, repr(variation.last) if variation.last else "blank"
            if not variation.last and len(table.tally.unfilled.names) >= tail:
                continue  # Those rows are reported as unfilled.
            if tail == rows > 1:
                yield CONSTANT_COLUMN.failed(f"{name} is {value} in all {rows} rows of {table.name}", locations=places)
            # A table that is sorted by the column has other long stretches.
            elif tail >= max(_SHORTEST_TAIL, rows * _TAIL_SHARE) and not variation.has_earlier_stretch(
                tail // _TIMES_ANY_OTHER_STRETCH
            ):
                message = f"{name} is {value} in the last {tail} of the {rows} rows of {table.name}"
                yield CONSTANT_COLUMN.warned(message, locations=places)
