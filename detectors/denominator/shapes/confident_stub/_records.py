"""Records that are written out in the source, and whether they hold what only a running system could know."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from denominator.api import (
    ELEMENT,
    Analysis,
    Kind,
    Module,
    Node,
    Origin,
    Value,
    fields_of,
    is_blank,
    last_name,
    lines_with,
    names,
    origins_of,
    regex,
    results_of,
    top_level,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub._names import is_measurement, is_setting
from denominator.shapes.confident_stub._scanning import lines_matching

_LIVE_FIGURES = vocabulary(
    "revenue sales orders views likes followers visitors users customers sessions clicks impressions conversions "
    "earnings balance uptime cpu memory latency throughput usage coverage accuracy score trend change growth "
    "retention progress rating reviews comments downloads requests errors spent total active completed count amount "
    "conversion churn"
)
_MOMENT = regex(
    r"(?i)^\d{4}-\d\d-\d\d|^(?:\d+|an?) ?(?:sec|min|hour|hr|day|week|month|[smhd]\b)\w* ago$|^yesterday|^just now"
)
BOUNDS = vocabulary("from since cutoff")
_TREND = regex(r"^[+-] ?\d[\d.,]*%")
_FIGURE = regex(r"^[+-]?[$€£₹]?\d[\d.,]*\s?(?:[%kKM]|ms|[GM]B)?$")
# No real person has an address there.
_NOBODY = regex(r"\w@example\.(?:com|org|net)$")
NOBODYS_NAME = regex(r"(?:John|Jane) (?:Doe|Smith)$")
_LIVE_CUES = ("-0", "-1", " ago", "now(", "now.", "@example.", "john ", "jane ")
# `12%`, `: 84`, `= "$9.50"`
_NUMBERS = [regex(r"%(?<=\d%)"), *(regex(rf"""{mark} *["']?\$?(?:[2-9]|\d[.,]?\d)""") for mark in ":=")]
_OBSERVED = vocabulary("uptime latency throughput cpu utilization accuracy avg average")
_LONGEST_LINE = 1000
# `"2031-05-02"`, `"2 hours ago"`, `"+12%"`, `Date.now() - 5`, `now().minusDays(2)`
_LIVE_LINE = regex(
    r"""(?i)["']\d{4}-\d\d-\d\d|\w ago["']|["'][+-] ?\d[\d.]*%|\w@example\.|J\w+ (?:Doe|Smith)|"""
    r"""now(?:\(\))?(?: - (?:\d|timedelta)|\.minus|\.add\w*\(-)"""
)
# `revenue: 8400`
_NAMED_NUMBER = regex(r"""\b(\w++)["']?\s*[:=]\s*["']?\$?(?:[2-9]|\d[\d.,]*\d)""")
_FIGURE_NAME = regex("|".join(sorted({*_LIVE_FIGURES, *_OBSERVED, "rate"})), re.IGNORECASE)
_NODES_IN_A_TABLE = 2000
_NODES_IN_A_DATE = 12


class Table(NamedTuple):
    """A top-level name that holds written-out records, or a function or a service object that gives only those."""

    name: str
    line: int
    is_live: bool


def _find_tables(module: Module) -> Iterator[Table]:
    top = top_level(module)
    for variable in module.variables:
        value = origins_of(variable.value, top)
        if count_records(value) > 0 and value.is_made_up:
            yield Table(variable.name, variable.value.line, any(map(_is_live_table, value.literals)))
    for function in top.inner.values():
        name = function.qualified.partition(".")[0]
        if function.holder.kind == Kind.PAIR:
            held = (each for each in module.variables if each.value.line <= function.line <= each.value.end_line)
            name = next((each.name for each in held), "")
        values = [origins_of(each, function) for each in results_of(function)] if function.callable else []
        if any(map(count_records, values)) and all(Origin.STATE not in each.origins for each in values):
            yield Table(name, function.line, any(_is_live_table(each) for value in values for each in value.literals))


def _is_live_table(literal: Node) -> bool:
    """Dates alone are not enough here: a site keeps its own articles and projects in such modules."""
    nodes = islice(literal.walk((Kind.LAMBDA,)), _NODES_IN_A_TABLE)
    has_figures = any(is_live_figure(key, value) for each in nodes for key, value in fields_of(each))
    return bool(live_data(literal)) and (has_figures or is_of_one_moment(literal))


TABLES = Analysis(Table, _find_tables, eager=False)


def lines_of_live_data(module: Module) -> list[int]:
    """The lines that may hold a part of such data, if there are enough of them."""
    cued = {*lines_with(module, _LIVE_CUES), *(at for each in _NUMBERS for at in lines_matching(module, each))}
    texts = {line: module.lines[line - 1][:_LONGEST_LINE] for line in sorted(cued)}
    counts = {line: count for line, text in texts.items() if (count := _live_parts(text))}
    return list(counts) if sum(counts.values()) > 1 else []


def _live_parts(line: str) -> int:
    # Trying every figure's name at every character costs more than finding the numbers first.
    named = (_FIGURE_NAME.search(each[1]) for each in _NAMED_NUMBER.finditer(line))
    return len(_LIVE_LINE.findall(line)) + sum(map(bool, named))


def count_records(value: Value) -> int:
    """How many records in it have several fields written out."""
    nodes = (each for literal in value.literals for each in islice(literal.walk((Kind.LAMBDA,)), 400))
    return sum(len(_written_fields(each)) > 1 for each in nodes if each.text != ELEMENT)


def count_series(value: Value) -> int:
    lists = (each for each in value.literals if each.kind == Kind.LIST and each.text != "tuple")
    return sum(len(each.children) > 2 for each in lists)


def _written_fields(record: Node) -> list[Node]:
    fields = [each for _, each in fields_of(record)]
    if record.kind == Kind.CALL and not fields and record.children[0].text[:1].isupper():
        fields = list(record.children[1:])
    return [
        each
        for each in fields
        if each.kind in (Kind.STRING, Kind.NUMBER, Kind.TEMPLATE, Kind.BINARY, Kind.CALL) and not is_blank(each)
    ]


def live_data(literal: Node) -> str:
    """`records` or `figures`, if a literal holds what only a running system could know."""
    nodes = list(islice(literal.walk((Kind.LAMBDA,)), _NODES_IN_A_TABLE))
    for each in nodes:
        rows = list(map(_fields, each.children)) if each.kind == Kind.LIST or last_name(each) == "of" else []
        rows = rows[each.kind == Kind.CALL :]
        if len(rows) > 1 and sum(map(_is_live_record, rows)) * 2 > len(rows):
            return "records"
    figures = [key for each in nodes for key, value in fields_of(each) if is_live_figure(key, value)]
    is_nested_in_list = literal.kind == Kind.LIST
    is_enough = len(set(figures)) > 2 or sum(is_measurement(words(key)) for key in set(figures)) > 1
    return "figures" if is_enough and not is_nested_in_list else ""


def is_observed(key: str, value: Node) -> bool:
    """Whether a field holds a fixed figure under a name that only a measurement could fill."""
    said = words(key)
    is_figure = value.kind == Kind.NUMBER or (value.kind == Kind.STRING and bool(_FIGURE.match(value.text)))
    # A bare `score` is a heuristic's own, and `errorInjectionRate` a setting.
    is_plain = bool(said) and said[0] != "score" and not (said[-1] == "rate" and said[2:]) and not is_setting(said)
    is_named = is_plain and (is_measurement(said) or said[0] in ("avg", "average", "uptime"))
    if value.kind == Kind.STRING and _TREND.match(value.text):
        return is_plain and said[-1] in ("change", "growth", "trend")
    return is_figure and is_named and value.text.strip("0.%fms") not in ("", "1")


def _fields(record: Node) -> list[tuple[str, Node]]:
    """A constructor's first number is taken for its `id`, since its arguments have no names."""
    given = record.children[1:] if record.kind == Kind.CALL else ()
    by_place = [("id" if not at and each.kind == Kind.NUMBER else "", each) for at, each in enumerate(given)]
    return list(fields_of(record)) or by_place


def _is_live_record(fields: Sequence[tuple[str, Node]]) -> bool:
    keys = {word for key, _ in fields for word in words(key)}
    if "version" in keys or len(fields) < 2:
        return False
    moments = any(is_moment(value) for key, value in fields if BOUNDS.isdisjoint(words(key)))
    figures = sum(is_live_figure(key, value) for key, value in fields)
    trend = any(value.kind == Kind.STRING and _TREND.match(value.text) for _, value in fields)
    is_series = not keys.isdisjoint(("month", "day", "date", "time", "week")) and figures > 0
    return (
        trend
        or ("id" in keys and any(value.kind == Kind.STRING and _NOBODY.search(value.text) for _, value in fields))
        or (figures > 0 and {"id", "status"} <= keys)
        or ("status" in keys and any(is_observed(key, value) for key, value in fields))
        or ("id" in keys and any(NOBODYS_NAME.match(value.text) for _, value in fields))
        or is_series
        or figures > 2
        or (moments and (figures > 0 or not keys.isdisjoint(("id", "status", "user"))))
    )


def is_moment(value: Node) -> bool:
    """A date, `2 hours ago`, or the time now less a fixed interval."""
    parts = list(islice(value.walk((Kind.LAMBDA,)), _NODES_IN_A_DATE))
    is_past = any(map(_is_fixed_interval_ago, parts))
    return is_past or any(each.kind == Kind.STRING and _MOMENT.match(each.text) for each in parts[:4])


def _is_fixed_interval_ago(node: Node) -> bool:
    """`now() - 5`, `now() - timedelta(days=2)`, `now().minusDays(2)`, `Now().Add(-2 * time.Hour)`"""
    if node.kind not in (Kind.BINARY, Kind.CALL) or len(node.children) != 2:
        return False
    start, interval = node.children
    parts = list(interval.walk())
    is_earlier = node.text == "-" or start.text.startswith("minus") or any(each.text.startswith("-") for each in parts)
    is_fixed = all(each.kind != Kind.NAME or each.text in ("time", "timedelta") for each in parts)
    return is_earlier and is_fixed and any(name.lower() in ("now", "utcnow") for name in names(start))


def is_of_one_moment(literal: Node) -> bool:
    """Whether it says "2 hours ago" or "+12%", which no page can mean to show for ever."""
    texts = (each.text for each in islice(literal.walk((Kind.LAMBDA,)), _NODES_IN_A_TABLE) if each.kind == Kind.STRING)
    return any(text.endswith(" ago") or _TREND.match(text) for text in texts)


def is_live_figure(key: str, value: Node) -> bool:
    said = words(key)
    is_figure = value.kind == Kind.NUMBER or (value.kind == Kind.STRING and bool(_FIGURE.match(value.text)))
    is_round = value.text.strip("0.") in ("", "1")
    return (
        is_figure
        and not is_round
        and not _LIVE_FIGURES.isdisjoint(said)
        and not is_setting(said)
        and "weight" not in said
    )
