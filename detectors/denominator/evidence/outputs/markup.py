"""Whether XML, SVG and HTML files are sound."""

from __future__ import annotations

import re
from typing import BinaryIO
from xml.parsers import expat

from denominator.evidence.formats.text import decode
from denominator.limits import DATA_FILE_BYTES, MIB, XML_NESTING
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


class _Unsafe(Exception):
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
            root, filled = _parse(stream, size)
        except (ValueError, LookupError):  # Expat knows few multi-byte encodings.
            stream.seek(0)
            if size > DATA_FILE_BYTES:
                return None
            root, filled = _parse(_as_declared(stream.read()), size)
    except expat.ExpatError as error:
        return f"is not valid {label}: line {error.lineno}: {expat.ErrorString(error.code)}"
    except _Unsafe as error:
        return f"is not safe {label}: {error}"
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


def _parse(source: BinaryIO | str, size: int) -> tuple[str, bool]:
    """The root's name, and whether it has a child. Expat fetches nothing unless it is given a handler that does."""
    parser = expat.ParserCreate()
    names: list[str] = []
    depth = 0

    def start(name: str, attributes: object) -> None:
        nonlocal depth
        depth += 1
        if depth > XML_NESTING:
            raise _Unsafe(f"it is nested past the limit of {XML_NESTING:,} levels")
        if len(names) < 2:
            names.append(name)
        elif size < len("<a>") * XML_NESTING:  # Too small to pass the limit, and far quicker without handlers.
            parser.StartElementHandler = parser.EndElementHandler = None

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1

    def entity(name: str, parameter: bool, value: str | None, *rest: object) -> None:
        if len(_NESTED_ENTITY.findall(value or "")) > 4:
            raise _Unsafe("its entities multiply one another")

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.EntityDeclHandler = entity
    if isinstance(source, str):
        parser.Parse(source, True)
    else:
        # Expat reads an unfinished tag again with each block, so small blocks would stall on an embedded picture.
        while block := source.read(MIB):
            parser.Parse(block)
        parser.Parse(b"", True)
    return names[0], len(names) > 1
