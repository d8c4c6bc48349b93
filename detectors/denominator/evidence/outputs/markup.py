"""Whether XML, SVG and HTML files are sound."""

from __future__ import annotations

import re
from typing import BinaryIO
from xml.parsers import expat

from denominator.evidence.formats.text import decode
from denominator.limits import DATA_FILE_BYTES
from denominator.patterns import regex

_NESTED_ENTITY = regex(r"&(?!#|(?:amp|lt|gt|quot|apos);)")
_STATUS = (
    r"(?:HTTP/[\d.]+ |(?:HTTP )?Error:? )?(?:40[0-9]|410|429|50[0-4])\W{1,3}(?:Bad Request|Unauthorized|Forbidden|"
    r"Not Found|Too Many Requests|Internal Server Error|Bad Gateway|Service (?:Temporarily )?Unavailable|"
    r"Gateway Time-?out)"
)
_ERROR_LINE = regex(rf"\s*({_STATUS})\.?\s*\Z", re.I)
_ERROR_HEADING = regex(rf"<(?:title|h1|html|body)[^<>]*>\s*({_STATUS})", re.I)
_PAGE = regex(r"\s*<(?:!doctype html|html|head|body)[\s>]", re.I)
_FRAME = regex(r"<!doctype[^<>]*>|</?(?:html|head|body|title|meta charset)\b[^<>]*>|<!--[^<>]*-->|\s+", re.I)
_PAGE_ENDS = regex(r"</(?:html|body)\s*>", re.I)


class _EntityBomb(Exception):
    pass


def is_page(text: str) -> bool:
    return _PAGE.match(text) is not None


def http_error(text: str) -> str | None:
    """The status, if the text is nothing but a server's error."""
    found = _ERROR_LINE.match(text) or (is_page(text) and _ERROR_HEADING.search(text, 0, 4096))
    return found[1] if found else None


def xml_flaw(stream: BinaryIO, size: int, svg: bool) -> str | None:
    label = "SVG" if svg else "XML"
    try:
        try:
            stream.seek(0)
            root, filled = _parse(stream)
        except (ValueError, LookupError):  # Expat knows few multi-byte encodings.
            stream.seek(0)
            if size > DATA_FILE_BYTES:
                return None
            root, filled = _parse(_as_declared(stream.read()))
    except expat.ExpatError as error:
        return f"is not valid {label}: line {error.lineno}: {expat.ErrorString(error.code)}"
    except _EntityBomb:
        return f"is not safe {label}: its entities multiply one another"
    if svg and root.rpartition(":")[2] != "svg":
        return f"is not an SVG image: its root element is <{root[:40]}>"
    return "is an SVG image with nothing in it" if svg and not filled else None


def html_flaw(path: str, start: str, end: str) -> str | None:
    """HTML may leave out most tags, so only what no author writes counts."""
    if len(start) < 4096 and not _FRAME.sub("", start):
        return "is blank"
    status = http_error(start) if len(start) < 1024 else None
    if status and not re.search(r"[45]\d[\dx]|error|not.?found|forbidden|maintenance", path, re.I):
        return f"is an HTTP error page ({status})"
    if "<" not in start and "{" not in start and not start.startswith("---"):
        return "is not HTML: it has no tags"
    opened = is_page(start) and re.search(r"<body[\s>]", start, re.I) and "</head>" in start.lower()
    if opened and not _PAGE_ENDS.search(end) and not end.rstrip().endswith((">", "}")):
        return "is an HTML page that is cut short"
    return None


def _as_declared(data: bytes) -> str:
    declared = re.search(rb"encoding=[\"']([\w.-]+)", data[:200])
    try:
        return data.decode(declared[1].decode(), "replace") if declared else decode(data)
    except (LookupError, ValueError):
        return decode(data)


def _parse(source: BinaryIO | str) -> tuple[str, bool]:
    """The root's name, and whether it has a child. Expat fetches nothing unless it is given a handler that does."""
    parser = expat.ParserCreate()
    names: list[str] = []

    def start(name: str, attributes: object) -> None:
        names.append(name)
        if len(names) == 2:
            parser.StartElementHandler = None

    def entity(name: str, parameter: bool, value: str | None, *rest: object) -> None:
        if len(_NESTED_ENTITY.findall(value or "")) > 4:
            raise _EntityBomb

    parser.StartElementHandler = start
    parser.EntityDeclHandler = entity
    if isinstance(source, str):
        parser.Parse(source, True)
    else:
        parser.ParseFile(source)
    return names[0], len(names) > 1
