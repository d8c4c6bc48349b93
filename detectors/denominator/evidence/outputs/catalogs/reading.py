"""Which reader a catalog's name calls for."""

from __future__ import annotations

from denominator import limits
from denominator.errors import BadInput, Unavailable
from denominator.evidence.formats.text import decode, is_binary
from denominator.evidence.formats.yaml_nodes import TooLarge
from denominator.evidence.outputs.catalogs import Catalog, UnreadableCatalog, nested, plain, xcstrings, xml_formats
from denominator.model import Remedy

TABLES = ("csv", "tsv")
TOO_LARGE_REMEDY = Remedy("Split the file.", for_person="Or leave `from` off its step.")
_DATA = ("json", "jsonl", "yaml", "toml", "arb")
_READERS = {
    "properties": plain.read_properties,
    "po": plain.read_gettext,
    "strings": plain.read_strings,
    "ftl": plain.read_fluent,
    "csv": plain.read_table,
    "tsv": plain.read_table,
    "xml": xml_formats.read_xml,
}
_FORMATS = {
    **{name: name for name in (*_DATA, *_READERS, "xcstrings")},
    **dict.fromkeys(("xlf", "xliff", "resx", "resw"), "xml"),
    "jsonc": "json",
    "ndjson": "jsonl",
    "yml": "yaml",
    "pot": "po",
}


def catalog_format(path: str) -> str | None:
    """The format of catalog or data file that the name stands for, if any."""
    return _FORMATS.get(path.rpartition(".")[2].lower()) if "." in path else None


def require_comparable(path: str, data: bytes) -> None:
    if len(data) > limits.COMPARED_BYTES:
        message = f"{path} is larger than the limit of {limits.COMPARED_BYTES // limits.MIB} MiB for `from`"
        raise Unavailable(message, TOO_LARGE_REMEDY, path)


def read_catalog(path: str, data: bytes, locale: str | None = None) -> Catalog | None:
    """None for a kind of file that holds no messages. `locale` picks one from a file that holds several.

    Raises `UnreadableCatalog`, and `Unavailable` past a limit.
    """
    form = catalog_format(path)
    if form is None:
        return None
    require_comparable(path, data)
    if is_binary(data):
        raise UnreadableCatalog(None, "it is a binary file")
    try:
        if form == "xcstrings":
            return xcstrings.read_xcstrings(data, locale)
        if form in _DATA:
            return nested.read_nested(path, data)
        text = decode(data)
        # FreeMarker's templates share Fluent's suffix.
        return None if form == "ftl" and ("<#" in text or "<@" in text) else _READERS[form](text)
    except TooLarge as error:
        raise Unavailable(f"{path} {error.problems[0].message}", TOO_LARGE_REMEDY, path) from None
    except BadInput as error:
        raise UnreadableCatalog(error.problems[0].line, error.problems[0].message) from None
    except RecursionError:
        raise UnreadableCatalog(None, "it is nested too deeply") from None
