"""Data files and message catalogs, read as values under keys."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from denominator.errors import BadInput
from denominator.evidence.formats.data import load_data
from denominator.evidence.formats.text import decode
from denominator.evidence.formats.yaml_nodes import TooLarge

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

Key = tuple[str | int, ...]
"""Names, and positions in lists."""
Catalog = dict[Key, str | None]
"""None stands for a value that is not text: a number, a flag or an empty collection."""

FORMATS = {
    **{
        name: name
        for name in ("json", "jsonl", "yaml", "toml", "arb", "properties", "po", "strings", "xml", "csv", "tsv")
    },
    "jsonc": "json",
    "ndjson": "jsonl",
    "yml": "yaml",
    "pot": "po",
    "xlf": "xml",
    "xliff": "xml",
    "resx": "xml",
}

# The closing quote is optional, so that an unclosed string is passed over once.
_QUOTED = r'"((?:[^"\\]++|\\.)*+)"?'


def read_catalog(form: str, data: bytes) -> Catalog | None:
    """None if the file does not parse, or is XML of a kind that holds no messages. Raises `TooLarge`."""
    readers: dict[str, Callable[[str], Catalog | None]] = {
        "properties": _properties,
        "po": _gettext,
        "strings": _apple_strings,
        "xml": _xml,
        "csv": _table,
        "tsv": _table,
    }
    try:
        if form in readers:
            return readers[form](decode(data))
        value = load_data(f"catalog.{'json' if form == 'arb' else form}", data)
    except TooLarge:
        raise
    except (BadInput, csv.Error, SyntaxError):
        return None
    # In an ARB file, keys under "@" are notes for translators.
    return {
        key: leaf for key, leaf in _leaves((), value) if not (form == "arb" and key and str(key[0]).startswith("@"))
    }


def _leaves(key: Key, value: object) -> Iterator[tuple[Key, str | None]]:
    if isinstance(value, dict) and value:
        for name, inner in value.items():
            yield from _leaves((*key, str(name)), inner)
    elif isinstance(value, list) and value:
        for index, inner in enumerate(value):
            yield from _leaves((*key, index), inner)
    elif key:
        yield key, "" if value is None else value if isinstance(value, str) else None


def _properties(text: str) -> Catalog:
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda found: chr(int(found[1], 16)), re.sub(r"\\\n[ \t]*", "", text))
    pairs = re.findall(r"^[ \t]*(?![#!])((?:[^\s:=\\]|\\.)+)[ \t]*[:=]?[ \t]*(.*)", text, re.M)
    return {(name,): value for name, value in pairs}


def _apple_strings(text: str) -> Catalog:
    entries = re.findall(
        rf"/\*.*?(?:\*/|\Z)|//[^\n]*|(?:{_QUOTED}|(?<![\w.])([\w.]++))(?:\s*+=\s*+({_QUOTED}))?", text, re.S
    )
    return {(quoted or bare,): value for quoted, bare, is_set, value in entries if is_set and (quoted or bare)}


def _gettext(text: str) -> Catalog | None:
    import polib

    try:
        # The library would open a text that happens to be a file's name.
        entries = polib.pofile(f"\n{text}", encoding="utf-8")
    except OSError:
        return None
    return {
        (entry.msgctxt, entry.msgid) if entry.msgctxt else (entry.msgid,): entry.msgstr_plural.get(0, entry.msgstr)
        for entry in entries
        if entry.msgid and not entry.obsolete
    }


def _table(text: str) -> Catalog:
    """Cells by row and column. Headings are left out: they are rightly kept, and rightly translated."""
    separator = max(",;\t|", key=text[:4096].count)
    rows = [row for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator) if any(row)]
    return {(number, column): cell for number, row in enumerate(rows[1:]) for column, cell in enumerate(row)}


def _xml(text: str) -> Catalog | None:
    from xml.etree.ElementTree import fromstring

    if "<!ENTITY" in text:
        return None
    root = fromstring(text)
    catalog: Catalog = {}
    if root.tag.endswith("xliff"):
        for unit in (*root.iterfind(".//{*}trans-unit"), *root.iterfind(".//{*}unit")):
            parts = unit.findall(".//{*}target") or unit.findall(".//{*}source")
            catalog[unit.get("id", ""),] = " ".join(map(_text, parts))
    for entry in root if root.tag in ("resources", "root") else ():
        name = entry.get("name")
        if name and entry.get("translatable") != "false" and entry.tag in ("string", "data", "plurals", "string-array"):
            items = entry.findall("item")
            for index, item in enumerate(items):
                catalog[name, item.get("quantity", index)] = _text(item)
            if not items:
                catalog[(name,)] = entry.findtext("value") or _text(entry)
    return catalog or ({} if root.tag == "resources" else None)


def _text(element: Element) -> str:
    return "".join(element.itertext()).strip() or ("{}" if len(element) else "")
