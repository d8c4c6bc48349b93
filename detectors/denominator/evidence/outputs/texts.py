"""Whether a text file is of the type that its name claims."""

from __future__ import annotations

import csv
import io
import json
import re
from typing import BinaryIO

from denominator.errors import BadInput
from denominator.evidence.formats.text import decode, is_binary, lines_of
from denominator.evidence.outputs import markup
from denominator.evidence.outputs.binaries import describe_start
from denominator.evidence.outputs.reading import tail
from denominator.limits import DATA_FILE_BYTES, DATA_VALUES, NESTING
from denominator.patterns import regex

_LABELS = {
    suffix: label
    for label, suffixes in {
        "JSON": "json jsonc geojson arb har sarif webmanifest ipynb xcstrings code-workspace",
        "JSON5": "json5",
        "a property list": "plist",
        "JSON Lines": "jsonl ndjson",
        "YAML": "yaml yml",
        "TOML": "toml",
        "XML": "xml xsd xsl xslt xlf xliff rss atom resx resw stringsdict gpx kml",
        "SVG": "svg",
        "CSV": "csv",
        "TSV": "tsv",
        "HTML": "html htm",
        "text": "md markdown mdx rst adoc txt",
    }.items()
    for suffix in suffixes.split()
}
SUFFIXES = frozenset(_LABELS)
_TEMPLATE = regex(r"^(?:(?>.*?(?<!\$)\{\{).*\}\}|(?>.*?\{%).*%\}|(?>.*?<%).*%>)|: @[\w.-]+@", re.MULTILINE)
_DEEP_KEY = regex(rf"""^[ \t\[]*+(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){{{NESTING}}}""", re.MULTILINE)
_STRING_OR_COMMENT = regex(r"""(["'])(?:\\.|(?!\1).)*+\1?|//[^\n]*+|/\*.*?(?:\*/|\Z)""", re.DOTALL)
_PLIST_START = regex(r"\s*+(?:[{(\[]|[\w.$:/-]*+\s*+=)")
_JSON5_CHARACTERS = 32768  # Its parser is slow, so a longer file only has to close its brackets.
_CLOSERS = {"{": "}", "[": "]"}
_HAS_CELLS = object()
# Mappings and integers are dropped as they are read, so that memory stays near the file's size.
_SYNTAX_ONLY = json.JSONDecoder(
    object_hook=lambda found: _HAS_CELLS if "cells" in found or "worksheets" in found else None, parse_int=len
)


def text_flaw(path: str, suffix: str, head: bytes, stream: BinaryIO, size: int) -> str | None:
    label = _LABELS[suffix]
    if suffix == "json" and size == len(head) and head[:1] in (b"{", b"["):
        return _content_flaw(path, label, decode(head))
    if suffix == "plist" and head.startswith(b"bplist"):
        return _binary_plist_flaw(stream, size)
    # Logs and listings saved as text may hold any byte.
    if suffix != "txt" and b"\0" in head and is_binary(head):
        return f"is not {label}: {describe_start(head)}"
    if label in ("XML", "SVG") or (suffix == "plist" and decode(head).lstrip().startswith("<")):
        page = markup.http_error(decode(head[:4096]))
        return f"is an HTTP error page ({page})" if page else markup.xml_flaw(stream, size, label == "SVG")
    whole = size <= (len(head) if label in ("text", "HTML") else DATA_FILE_BYTES)
    stream.seek(0)
    text = decode(stream.read() if whole else head[: head.rfind(b"\n") + 1 & ~1] or head)
    end = text if whole else tail(stream, size, len(head)).replace(b"\0", b"").decode("latin-1")
    if label == "HTML":
        return markup.html_flaw(path, text, end)
    if status := markup.http_error(text):
        return f"is an HTTP error page ({status})"
    if label == "text":
        return None
    if markup.is_page(text):
        return f"is not {label}: it starts like an HTML page"
    if not whole or (label == "JSON" and size > DATA_VALUES and text.count("[") > DATA_VALUES):
        return _ends_flaw(label, text.lstrip()[:1], end.rstrip()[-1:])
    return _content_flaw(path, label, text)


def _content_flaw(path: str, label: str, text: str) -> str | None:
    try:
        match label:
            case "JSON":
                return _json_flaw(path, text)
            case "JSON5":
                return _json5_flaw(text)
            case "a property list":  # The old form, in braces.
                if not _PLIST_START.match(_STRING_OR_COMMENT.sub("", text)):
                    return "is not a property list: it starts with neither a tag, a bracket nor a key"
                return None if _is_closed(text) else "is a property list that is cut short"
            case "JSON Lines":
                return _json_lines_flaw(text)
            case "YAML":
                return _yaml_flaw(text)
            case "TOML":
                return _toml_flaw(text)
        return _table_flaw(label, text)
    except RecursionError:
        return f"is {label} that is nested too deeply to read"


def _ends_flaw(label: str, first: str, last: str) -> str | None:
    """All that is asked of a file too large to parse."""
    if label.startswith("JSON") and first and _CLOSERS.get(first, last) != last:
        return f"is {label} that is cut short"
    return None


def _json_flaw(path: str, text: str) -> str | None:
    try:
        value = _SYNTAX_ONLY.decode(text)
    except json.JSONDecodeError as error:
        if _reads_with_comments(path, text):
            return None
        return f"is not valid JSON: line {error.lineno}: {_cause(error)}"
    if path.lower().endswith(".ipynb") and value is not _HAS_CELLS:
        return "is not a notebook: it has no cells"
    return None


def _reads_with_comments(path: str, text: str) -> bool:
    """Some names, such as tsconfig.json, stand for JSON with comments."""
    from denominator.evidence.formats.data import load_data

    try:
        load_data(path, text.encode(errors="replace"))
    except BadInput:
        return False
    return True


def _json5_flaw(text: str) -> str | None:
    if len(text) > _JSON5_CHARACTERS:
        return None if _is_closed(text) else "is JSON5 that is cut short"
    import json5

    try:
        json5.loads(text)
    except ValueError as error:
        if "recursion" in str(error):
            raise RecursionError from None
        return f"is not valid JSON5: {str(error).replace('<string>:', 'line ')}"
    return None


def _is_closed(text: str) -> bool:
    bare = _STRING_OR_COMMENT.sub("", text)
    return all(bare.count(opener) == bare.count(closer) for opener, closer in ("{}", "[]", "()"))


def _binary_plist_flaw(stream: BinaryIO, size: int) -> str | None:
    import plistlib

    try:
        if size <= DATA_FILE_BYTES:
            stream.seek(0)
            plistlib.loads(stream.read(), fmt=plistlib.FMT_BINARY)
    except (ValueError, RecursionError, MemoryError):
        return "is a property list that is cut short or damaged"
    return None


def _json_lines_flaw(text: str) -> str | None:
    for number, line in enumerate(lines_of(text), 1):
        try:
            if line.strip():
                _SYNTAX_ONLY.decode(line.lstrip("\ufeff"))
        except json.JSONDecodeError as error:
            return f"is not valid JSON Lines: line {number}: {_cause(error)}"
    return None


def _cause(error: json.JSONDecodeError) -> str:
    return error.msg[0].lower() + error.msg[1:].removesuffix(" starting at").removesuffix(" at")


def _yaml_flaw(text: str) -> str | None:
    """Only the syntax is read, so that any tag, any number of documents and any alias cost nothing."""
    import yaml

    depth, filled = 0, False
    try:
        for event in yaml.parse(text.encode(errors="replace"), getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            filled = filled or depth > 0 or bool(getattr(event, "value", ""))
            if depth > NESTING:
                raise RecursionError
    except yaml.YAMLError as error:
        if "nesting depth" in str(error):
            raise RecursionError from None
        if _TEMPLATE.search(text):
            return None
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        return f"is not valid YAML: line {mark.line + 1}: {cause}" if mark else f"is not valid YAML: {cause}"
    return None if filled else "is blank"


def _toml_flaw(text: str) -> str | None:
    import tomllib

    # tomllib's time grows with the square of a key's length.
    if _DEEP_KEY.search(text):
        raise RecursionError
    try:
        return None if tomllib.loads(text) else "is blank"
    except ValueError as error:
        return f"is not valid TOML: {error}"


def _table_flaw(label: str, text: str) -> str | None:
    """Title rows, ragged rows and any separator are ordinary, so only an unmistakable break counts."""
    if not text.strip(',;|\t\r\n "'):
        return "is blank"
    if re.match(r'\s*(?:\{\s*"[^"\n]*"\s*:|\[\s*\{\s*"|<\?xml|```)', text):
        return f"is not {label}: it starts like {'a code block' if text.lstrip()[0] == '`' else 'JSON or XML'}"
    if label == "CSV" and text.count('"') % 2 and '\\"' not in text:
        first = text.partition("\n")[0]
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=max(",;\t|", key=first.count), strict=True)
        try:
            for _ in rows:
                pass
        except csv.Error as error:
            if "end of data" in str(error):
                return f"is not valid CSV: line {rows.line_num}: it ends inside a quoted field"
    return None
