"""Tells a written-out table of data from a menu, a list of options or a page's own text."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from denominator.api import Kind, Node, fields_of, last_name, names_in, regex, vocabulary, words
from denominator.shapes.confident_stub._fake_triggers import FIGURE
from denominator.shapes.confident_stub._names import VISUAL, is_setting
from denominator.shapes.confident_stub._records import BOUNDS, is_live_figure, is_moment

Row = dict[str, Node]

LIKELY, SURE = 2, 3
"""How many signs of data a table needs for a warning, and for a failure."""

_FIGURE = regex(FIGURE)
# `7`, `ORD-001`, `user_3`
_SERIAL = regex(r"(?:[A-Za-z]+[-_]?)?\d+(?:-\d+)*")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
_DATE = regex(rf"\d\d?/\d\d?/\d{{4}}|{_MONTH} \d|\d\d? {_MONTH}|\d\d?:\d\d")
ADDRESS = regex(r"[\w.]+@\w+(?:\.\w+)+")
# No page can mean to say these for ever.
_OF_NOW = regex(r"(?i).{1,16} ago$|(?:today|yesterday)\b.{1,4}\d|just now$|[+-]\d[\d.]*%$")
_PERIODS = vocabulary("month week day hour date time quarter period")
_PERIOD = regex(rf"{_MONTH}|Mon(?:day)?|(?:W|Week |Q)\d|\d\d?:00")
_WHEN = vocabulary("when date timestamp")
_PEOPLE = vocabulary("user author client customer owner sender assignee speaker by avatar")
_CONTENT_KEYS = vocabulary("icon question answer subtitle component href to path emoji label")
_NO_FIGURE = VISUAL | vocabulary(
    "id order index step number level priority weight version port key code year day page retries ttl precision dpi "
    "status confidence"
)
_LISTING = vocabulary("listOf mutableListOf arrayOf of asList")
_WRITTEN = frozenset({Kind.STRING, Kind.NUMBER, Kind.BOOLEAN, Kind.NULL, Kind.LIST, Kind.MAP})
_SHORTEST_SERIES = 4
_FIELDS_OF_AN_OFFER = 4


def rows_of(table: Node) -> list[Row]:
    """The records of a list, if all are written out. Lone or unnamed ones need a date or an address."""
    rows = _records(table)
    texts = (each for row in rows for each in row.values() if each.kind == Kind.STRING)
    is_enough = (len(rows) > 1 and "#1" not in rows[0]) or any(is_moment(e) or ADDRESS.fullmatch(e.text) for e in texts)
    return rows if is_enough and all(map(_is_written_out, rows)) else []


def signs_of_data(rows: Sequence[Row], is_state: bool = False, is_a_report: bool = False) -> int:
    """Counts what a database's or a report's rows have, and a menu's or a text's lack."""
    keys = {key.lower() for key in rows[0]}
    is_content = not _CONTENT_KEYS.isdisjoint(keys)
    has_serials = all("id" in row and _SERIAL.fullmatch(row["id"].text) for row in rows)
    has_figures, is_live = _most(rows, is_a_reading), _most(rows, is_live_figure)
    is_of_now = any(each.kind == Kind.STRING and _OF_NOW.match(each.text) for row in rows for each in row.values())
    first_key, first = next(iter(rows[0].items()))
    is_by_period = first.kind == Kind.STRING and (first_key in _PERIODS or bool(_PERIOD.fullmatch(first.text)))
    signs = (
        has_serials,
        has_figures,
        _most(rows, _is_a_time),
        _most(rows, _is_a_person),
        "status" in keys,
        is_live and (has_serials or "status" in keys) and len(keys) > _FIELDS_OF_AN_OFFER,
        is_state,
        has_serials and (is_state or any(ADDRESS.fullmatch(each.text) for each in rows[0].values())),
        has_figures and (is_a_report or is_by_period),
        has_figures and is_a_report and is_by_period,
    )
    count = sum(signs) + 2 * is_of_now - (is_content and not (is_a_report or is_state)) - ("version" in keys)
    return max(count, LIKELY) if (has_serials or is_live) and not is_content and "version" not in keys else count


def fixed_cards(table: Node) -> list[Node]:
    """The figures that are written out in a list of labelled values, if others are worked out or all have icons."""
    cards = [row for row in _records(table) if "value" in row and ("label" in row or "title" in row)]
    values = [row["value"] for row in cards]
    is_live = any(not name.isupper() for name in names_in(*values))
    is_live = is_live or all("icon" in row and row["value"].text[1:] for row in cards)
    written = (each for each in values if each.kind in (Kind.NUMBER, Kind.STRING) and _FIGURE.match(each.text))
    return [each for each in written if is_live and not is_neutral(each)]


def is_a_reading(key: str, value: Node) -> bool:
    """Whether a field holds a figure that could have been counted or measured."""
    is_figure = value.kind == Kind.NUMBER or (value.kind == Kind.STRING and bool(_FIGURE.fullmatch(value.text)))
    is_plain = is_figure and not is_neutral(value) and ":" not in value.text
    return is_plain and _NO_FIGURE.isdisjoint(words(key)) and not is_setting(words(key))


def is_neutral(figure: Node) -> bool:
    """0, 1, a half and 100 are what one says for "unknown"."""
    return figure.text == "0.5" or figure.text.strip("0.%$€£ms ") in ("", "1")


def is_a_series(node: Node) -> bool:
    numbers = {each.text for each in node.children if each.kind == Kind.NUMBER}
    return node.kind == Kind.LIST and len(numbers) >= _SHORTEST_SERIES


def _records(table: Node) -> list[Row]:
    is_a_call = table.kind == Kind.CALL and last_name(table) in _LISTING
    items = table.children[is_a_call:] if is_a_call or table.kind == Kind.LIST else ()
    items = items or [each for _, each in fields_of(table) if table.kind == Kind.MAP and "id" in dict(fields_of(each))]
    return [{_key(key, at): _plain(value) for at, (key, value) in enumerate(_fields(each))} for each in items]


def _most(rows: Sequence[Row], holds: Callable[[str, Node], bool]) -> bool:
    return 2 * sum(any(holds(*field) for field in row.items()) for row in rows) > len(rows)


def _is_a_time(key: str, value: Node) -> bool:
    is_written = value.kind == Kind.STRING and (bool(_DATE.match(value.text)) or key in _WHEN)
    return (is_written or is_moment(value)) and BOUNDS.isdisjoint(words(key))


def _is_a_person(key: str, value: Node) -> bool:
    is_named = bool(value.text) and not _PEOPLE.isdisjoint(words(key))
    return value.kind == Kind.STRING and (is_named or bool(ADDRESS.fullmatch(value.text)))


def _plain(value: Node) -> Node:
    """`"a"` for `"a".to_string()`, and the date in `new Date("…")`."""
    if value.kind != Kind.CALL or last_name(value) not in ("to_string", "to_owned", "into", "Date"):
        return value
    given = value.children[0].children if len(value.children) == 1 else value.children[1:]
    return given[0] if given and given[0].kind == Kind.STRING else value


def _key(key: str, position: int) -> str:
    """A record that opens with `orderId` has that for its `id`."""
    return "id" if key.lower() == "id" or (not position and words(key)[-1:] == ("id",)) else key


def _fields(record: Node) -> list[tuple[str, Node]]:
    """`new User { Id = 1 }` gives its fields after its arguments, and `User(1, "Al")` gives them no names."""
    last = record.children[-1] if record.kind == Kind.CALL else record
    given = record.children[1:] if record.kind == Kind.CALL and last_name(record)[:1].isupper() else ()
    return [*fields_of(record)] or [*fields_of(last)] or [(f"#{at}" if at else "id", e) for at, e in enumerate(given)]


def _is_written_out(row: Row) -> bool:
    """An icon, a colour or a date may be named or computed. A row with an action is no sample."""
    written = sum(each.kind in _WRITTEN or is_moment(each) for each in row.values())
    return written > 1 and 3 * written >= 2 * len(row) and all(each.kind != Kind.LAMBDA for each in row.values())
