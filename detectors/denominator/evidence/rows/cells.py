"""A row of a table that has few types or none, read as its JSON Schema would have it."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from denominator.patterns import regex

if TYPE_CHECKING:
    from jsonschema import ValidationError

_NUMBER = regex(r"[-+]?(?:[0-9]{1,300}(?P<point>\.[0-9]*)?|(?P<bare>\.[0-9]+))(?P<power>[eE][-+]?[0-9]{1,2})?")
# 1,234 could be either, so it is no number.
_DECIMAL_COMMA = regex(r"[-+]?[0-9]+,(?:[0-9]{1,2}|[0-9]{4,})")
_BOUNDS = frozenset({"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"})
_TRUTH = {"true": True, "false": False, "yes": True, "no": False, "1": True, "0": False}


def typed_row(row: dict[str, Any], errors: Callable[[Any], Iterable[ValidationError]]) -> tuple[dict[str, Any], bool]:
    """Its best reading, and whether that is known to fit. A blank cell is absent, or null where it is required."""
    typed = {name: cell for name, cell in row.items() if cell not in ("", None)}
    if not (found := list(_flattened(errors(typed)))):
        return typed, True
    for error in found:
        if error.validator == "required" and not error.absolute_path:
            wanted: Any = error.validator_value
            typed.update({name: None for name in wanted if name in row and name not in typed})
        elif len(error.absolute_path) == 1 and error.validator in ("type", "enum", "const"):
            name = str(error.absolute_path[0])
            typed[name] = next((each for each in _readings(row[name]) if _fits(each, error)), typed[name])
    return typed, False


def has_loose_bound(schema: Any) -> bool:
    """Whether it bounds a number somewhere that text would pass too."""
    if isinstance(schema, dict):
        is_loose = not _BOUNDS.isdisjoint(schema) and schema.get("type") not in ("number", "integer")
        return is_loose or any(map(has_loose_bound, schema.values()))
    return isinstance(schema, list) and any(map(has_loose_bound, schema))


def with_numbers(row: dict[str, Any], errors: Callable[[Any], Iterable[ValidationError]]) -> dict[str, Any]:
    """A cell that may be a number, and would then break a bound, is one."""
    numbers = {
        name: each
        for name, cell in row.items()
        if isinstance(cell, str)
        for each in _readings(cell)
        if type(each) in (int, float)
    }
    found = [error for error in _flattened(errors(row | numbers)) if len(error.absolute_path) == 1]
    broken = {error.absolute_path[0] for error in found if error.validator in _BOUNDS}
    broken -= {error.absolute_path[0] for error in found if error.validator == "type" and not error.parent}
    return row | {name: number for name, number in numbers.items() if name in broken}


def _flattened(errors: Iterable[ValidationError]) -> Iterator[ValidationError]:
    for error in errors:
        yield error
        yield from _flattened(error.context or ())


def _readings(cell: Any) -> Iterator[Any]:
    text = str(cell)
    if number := _NUMBER.fullmatch(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text):
        yield float(number[0]) if number.lastgroup else int(number[0])
    if text.lower() in _TRUTH:
        yield _TRUTH[text.lower()]
    if text.startswith(("[", "{")):
        with contextlib.suppress(ValueError, RecursionError):
            yield json.loads(text)
    if not isinstance(cell, bytes):
        yield text


def _fits(value: Any, error: ValidationError) -> bool:
    wanted: Any = error.validator_value
    choices = wanted if isinstance(wanted, list) and error.validator != "const" else [wanted]
    if error.validator != "type":
        return any(value == each and isinstance(value, bool) == isinstance(each, bool) for each in choices)
    kinds = {bool: "boolean", int: "integer number", float: "integer number", list: "array", dict: "object"}
    return any(kind in choices for kind in kinds.get(type(value), "string").split())
