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
_TRUTH = {"true": True, "false": False, "yes": True, "no": False, "1": True, "0": False}


def typed_row(row: dict[str, Any], errors: Callable[[Any], Iterable[ValidationError]]) -> dict[str, Any] | None:
    """None if the row fits the schema; else its best reading. A blank cell is absent, or null where it is required."""
    typed = {name: cell for name, cell in row.items() if cell not in ("", None)}
    if not (found := list(_flattened(errors(typed)))):
        return None
    for error in found:
        if error.validator == "required" and not error.absolute_path:
            wanted: Any = error.validator_value
            typed.update({name: None for name in wanted if name in row and name not in typed})
        elif len(error.absolute_path) == 1 and error.validator in ("type", "enum", "const"):
            name = str(error.absolute_path[0])
            typed[name] = next((each for each in _readings(row[name]) if _fits(each, error)), typed[name])
    return typed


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
