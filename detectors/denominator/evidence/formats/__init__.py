"""Readers of the files that users write, as pure functions of a name and its bytes."""

from typing import Any

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv")


def value_at(value: Any, *keys: str | int) -> Any:
    """A value inside parsed data, or None if any step to it is missing."""
    try:
        for key in keys:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value
