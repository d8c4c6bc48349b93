"""The cases that a table or a mark gives to a test."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence

from denominator.api import Kind, vocabulary
from denominator.shapes.moved_goalposts._demands.library import MOST_ROWS
from denominator.shapes.moved_goalposts._demands.terms import (
    ITEM,
    Expression,
    figure,
    items_of,
    keywords_of,
    listed,
    literal,
    mapping,
    part_of,
)
from denominator.shapes.moved_goalposts._demands.trace import TooLong

Row = dict[str, Expression]

RESULT = "ExpectedResult"
"""The key of a row that holds what its test must return."""
_SINGLE_CASES = vocabulary("case test_case TestCase InlineData DataRow example")
_SWITCHES = vocabulary("skip xfail")


def of_values(table: Expression) -> list[Expression]:
    """A table's rows, less those that are marked to be skipped."""
    rows = items_of(table)
    if rows is None:
        return [Expression(ITEM, "", table)]
    if len(rows) > MOST_ROWS:
        raise TooLong
    found = []
    for row in rows:
        if row.called != "param":
            found.append(row)
        elif "marks" not in (named := keywords_of(row.parts)) or _SWITCHES.isdisjoint(named["marks"].names):
            found.append(row.arguments[0] if len(row.arguments) == 1 else listed(row.arguments))
    return found


def of_table(table: Expression, is_spread: bool) -> list[Sequence[Expression]]:
    """The arguments of each run of `it.each(table)`."""
    if table.kind in (Kind.TEMPLATE, Kind.STRING):
        heads = [literal(each.strip()) for each in "".join(_heading(table)).split("|")]
        cells = [each for each in table.parts if each.kind != Kind.STRING or each.text.strip(" |\r\n\t")][1:]
        rows = (cells[start : start + len(heads)] for start in range(0, len(cells), len(heads)))
        return [[mapping(dict(zip(heads, row, strict=False)))] for row in rows] or [[Expression(ITEM, "", table)]]
    found = []
    for row in of_values(table):
        spread = [part_of(row, literal(place)) for place in range(6)] if row.kind == ITEM else items_of(row)
        found.append(spread if is_spread and spread is not None else [row])
    return found


def _heading(table: Expression) -> Iterator[str]:
    return (each.text for each in table.parts[:1])


def of_marks(marks: Sequence[Expression], names: Sequence[str], provide: Callable[[str], Expression]) -> list[Row]:
    """The values of a test's parameters in each of its runs. `provide` gives the table that a mark names."""
    factors = [rows for mark in marks if (rows := _rows(mark, names, provide)) is not None]
    if single := [_case(names, each) for each in marks if each.called in _SINGLE_CASES]:
        factors.append(single)
    combined = itertools.islice(itertools.product(*factors), MOST_ROWS + 1)
    return [{name: value for row in rows for name, value in row.items()} for rows in combined]


def _rows(mark: Expression, names: Sequence[str], provide: Callable[[str], Expression]) -> list[Row] | None:
    named = keywords_of(mark.parts)
    given = [*mark.arguments, *named.values()]
    if mark.called == "parametrize" and len(given) > 1:
        heads, table = named.get("argnames", given[0]), named.get("argvalues", given[1])
        own = [each.text for each in heads.parts] or [each.strip() for each in heads.text.split(",") if each.strip()]
        return [
            _row(own, each, len(own) > 1 or bool(heads.parts and each.kind == Kind.LIST)) for each in of_values(table)
        ]
    if mark.called == "CsvSource" and given:
        lines = [line for each in items_of(given[0]) or given for line in each.text.strip().splitlines()]
        return [_row(names, listed(map(_cell, line.split(","))), True) for line in lines]
    if mark.called in ("MethodSource", "MemberData") and given:
        given = [provide(given[0].text)]
    elif mark.called == "Test" and "arguments" in named:
        given = [named["arguments"]]
    elif mark.called not in ("expand", "ValueSource") or not given:
        return None
    return [_row(names, each, len(names) > 1) for each in of_values(given[0])]


def _case(names: Sequence[str], mark: Expression) -> Row:
    result = {key: value for key, value in keywords_of(mark.parts).items() if key == RESULT}
    return _row(names, listed(mark.arguments), True) | result


def _row(names: Sequence[str], values: Expression, is_spread: bool) -> Row:
    if not is_spread:
        return dict.fromkeys(names[:1], values)
    return {name: part_of(values, literal(place)) for place, name in enumerate(names)}


def _cell(text: str) -> Expression:
    text = text.strip()
    number = figure(Expression(Kind.NUMBER, text))
    return literal({"true": True, "false": False}.get(text, text.strip("'")) if number is None else number)
