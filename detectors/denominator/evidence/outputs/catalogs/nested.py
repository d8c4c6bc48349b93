"""Catalogs in JSON, ARB, YAML and TOML."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.evidence.formats.data import load_data
from denominator.evidence.outputs.catalogs import Catalog, Message
from denominator.evidence.outputs.catalogs.locales import is_locale

# Browser extensions and FormatJS wrap each text in a record, with notes for translators.
_TEXT_FIELDS = ("message", "defaultMessage")
_NOTE_FIELDS = {"description", "placeholders"}


def read_nested(path: str, data: bytes) -> Catalog:
    is_arb = path.lower().endswith(".arb")
    value, locale = load_data("catalog.json" if is_arb else path, data), ""
    if isinstance(value, dict):
        if is_arb:
            locale = str(value.get("@@locale", ""))
            value = {name: text for name, text in value.items() if not name.startswith("@")}
        elif len(value) == 1:
            ((top, inner),) = value.items()
            if isinstance(inner, dict | None) and (is_locale(top) or f"/{top}." in f"/{path}"):
                locale, value = top, inner or {}
        if all(map(_is_record, value.values())):
            value = {name: next(each[f] for f in _TEXT_FIELDS if f in each) for name, each in value.items()}
    return Catalog(dict(_leaves((), value)), locale, rows=len(value) if isinstance(value, list) else None)


def _is_record(value: object) -> bool:
    return isinstance(value, dict) and any(value.keys() - _NOTE_FIELDS == {name} for name in _TEXT_FIELDS)


def _leaves(key: tuple[str, ...], value: object) -> Iterator[tuple[str, Message]]:
    if isinstance(value, dict | list) and value:
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves((*key, str(name)), inner)
    elif key:
        # A flag has no words to translate or to copy.
        text = (
            str(int(value)) if isinstance(value, bool) else str(value) if isinstance(value, str | int | float) else ""
        )
        yield ".".join(key), Message({"": text}, field=key[-1] if len(key) > 1 else "")
