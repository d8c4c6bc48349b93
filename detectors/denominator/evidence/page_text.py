"""The text of a response's body, as a browser would read it."""

from __future__ import annotations

import codecs
import contextlib
import re
import zlib
from collections.abc import Sequence

from denominator import limits
from denominator.evidence.formats.text import BYTE_ORDER_MARKS, decode
from denominator.patterns import regex

_GZIP_OR_ZLIB = zlib.MAX_WBITS + 32
_BARE_DEFLATE = -zlib.MAX_WBITS
GZIP_START = b"\x1f\x8b\x08"
PACKINGS = ("gzip", "x-gzip", "deflate")
# <meta charset="shift_jis">, <?xml version="1.0" encoding="euc-jp"?>
_DECLARED = regex(
    rb"<(?:meta\s[^<>]{0,200}?charset|\?xml\s[^<>]{0,200}?encoding)\s*=\s*[\"']?(?!utf-16)([\w.:-]+)", re.I
)
_COMMENT = regex(rb"<!--.*?(?:-->|\Z)", re.S)
_HEAD_BYTES = 65536
# Browsers take these names for a larger set of characters.
_SUPERSETS = {
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "big5": "big5hkscs",
    "iso8859-1": "cp1252",
}


def unpacked(body: bytes, packings: Sequence[str]) -> bytes:
    """Raises `zlib.error`. Stops once the result is past the limit."""
    for packing in reversed(packings):
        if len(body) > limits.RESPONSE_BYTES:
            break
        try:
            body = _inflated(body, _GZIP_OR_ZLIB)
        except zlib.error:
            if packing != "deflate":
                raise
            body = _inflated(body, _BARE_DEFLATE)
    return body


def text_of(body: bytes, charset: str | None) -> str:
    """A byte-order mark outranks the header's `charset`, and that outranks the page's own."""
    if body.startswith(tuple(BYTE_ORDER_MARKS)):
        return decode(body)
    declared = _DECLARED.search(_COMMENT.sub(b"", body[:_HEAD_BYTES]))
    for label in filter(None, (charset, declared and declared[1].decode())):
        with contextlib.suppress(LookupError, ValueError):
            name = codecs.lookup(label).name
            if name in ("utf-8", "ascii"):
                break
            # The page may be mislabelled UTF-8. If it is not, one stray byte must not garble the rest.
            for encoding in (_SUPERSETS.get(name, name), "utf-8"):
                with contextlib.suppress(UnicodeDecodeError):
                    return body.decode(encoding)
            return body.decode(_SUPERSETS.get(name, name), "replace")
    return decode(body)


def _inflated(packed: bytes, framing: int) -> bytes:
    """aiohttp would accept half a gzip stream, and half a page satisfies any `lacks`."""
    body = bytearray()
    while packed and len(body) <= limits.RESPONSE_BYTES:
        stream = zlib.decompressobj(framing)
        body += stream.decompress(packed, limits.RESPONSE_BYTES + 1)
        if not stream.eof and len(body) <= limits.RESPONSE_BYTES:
            raise zlib.error("the stream is cut short")
        packed = stream.unused_data.lstrip(b"\0")
    return bytes(body)
