"""Tells a written-out table of data from a menu, a list of options or a page's own text."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.api import Kind, Node, fields_of, last_name, regex, vocabulary, words
from denominator.shapes.confident_stub._fake_triggers import FIGURE
from denominator.shapes.confident_stub._names import VISUAL, is_setting
from denominator.shapes.confident_stub._records import BOUNDS, is_live_figure

Row = dict[str, Node]

_FIGURE = regex(FIGURE)
# `7`, `ORD-001`, `user_3`
_SERIAL = regex(r"(?:[A-Za-z]+[-_]?)?\d+(?:-\d+)*")
# A date, `2 hours ago`, somebody's address
_OF_AN_EVENT = regex(r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}|.{1,16} ago$|[\w.]+@\w+\.\w+$")
_OF_NOW = regex(r".{1,16} ago$|[\w.]+@\w+\.\w+$")
_CONTENT_KEYS = vocabulary("icon question answer subtitle component href to path emoji label")
_NO_FIGURE = VISUAL | vocabulary(
    "id order index step number level priority weight version port key code year page retries ttl precision dpi status "
    "confidence"
)
_WHEN = vocabulary("when date time timestamp at last created updated")
_LISTING = vocabulary("listOf mutableListOf arrayOf of asList")
_WRITTEN = frozenset({Kind.STRING, Kind.NUMBER, Kind.BOOLEAN, Kind.NULL, Kind.LIST})
_SHORTEST_SERIES = 4


def rows_of(table: Node) -> list[Row]:
    """The records of a list, if it has several and all are written out."""
    is_a_call = table.kind == Kind.CALL and last_name(table) in _LISTING
    items = table.children[is_a_call:] if is_a_call or table.kind == Kind.LIST else ()
    rows = [{_key(key, at): _plain(value) for at, (key, value) in enumerate(_fields(each))} for each in items]
    return rows if len(rows) > 1 and all(map(_is_written_out, rows)) else []


def reads_as_data(rows: Sequence[Row], is_state: bool, is_a_report: bool) -> bool:
    """Rows with serial ids are a database's, and rows of figures a report's. A menu or a text has neither."""
    keys = {key.lower() for key in rows[0]}
    if "version" in keys:
        return False
    has_figures = 2 * sum(any(is_a_reading(*field) for field in row.items()) for row in rows) > len(rows)
    is_live = 2 * sum(map(_is_live, rows)) > len(rows)
    has_serials = all("id" in row and _SERIAL.fullmatch(row["id"].text) for row in rows)
    is_content = not _CONTENT_KEYS.isdisjoint(keys)
    if (has_serials and (is_state or not is_content)) or any(each.text.endswith(" ago") for each in rows[0].values()):
        return True
    return (has_figures and (is_state or is_a_report)) or (is_live and not is_content)


def are_events(rows: Sequence[Row]) -> bool:
    """Whether rows tell how things stand just now. Dates alone do not: a site lists its own projects so."""
    is_live = any(is_live_figure(key, value) or _OF_NOW.match(value.text) for key, value in rows[0].items())
    is_live = is_live or ("status" in rows[0] and not _WHEN.isdisjoint(words(" ".join(rows[0]))))
    return is_live and reads_as_data(rows, False, False)


def is_a_reading(key: str, value: Node) -> bool:
    """Whether a field holds a figure that could have been counted or measured."""
    is_figure = value.kind == Kind.NUMBER or (value.kind == Kind.STRING and bool(_FIGURE.fullmatch(value.text)))
    is_neutral = value.text.strip("0.%") in ("", "1")
    return is_figure and not is_neutral and _NO_FIGURE.isdisjoint(words(key)) and not is_setting(words(key))


def is_a_series(node: Node) -> bool:
    numbers = {each.text for each in node.children if each.kind == Kind.NUMBER}
    return node.kind == Kind.LIST and len(numbers) >= _SHORTEST_SERIES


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
    """`new User { Id = 1 }` gives its fields after its arguments."""
    last = record.children[-1] if record.kind == Kind.CALL else record
    return list(fields_of(record)) or list(fields_of(last))


def _is_written_out(row: Row) -> bool:
    """An icon, a colour or a date may be named or computed. A row with an action is no sample."""
    written = sum(each.kind in _WRITTEN for each in row.values())
    return written > 1 and 3 * written >= 2 * len(row) and all(each.kind != Kind.LAMBDA for each in row.values())


def _is_live(row: Row) -> bool:
    fields = ((key, value) for key, value in row.items() if BOUNDS.isdisjoint(words(key)))
    return any(is_live_figure(key, value) or _OF_AN_EVENT.match(value.text) for key, value in fields)
