"""Bytes to text, whichever editor or shell saved them."""

import codecs
import io
from collections.abc import Generator, Iterator
from typing import BinaryIO

from denominator.patterns import regex

BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}

_SNIFFED_BYTES = 8192
_TOO_FEW_BYTES = range(4, 16, 2)  # chardet has no opinion on so few wide characters
_CHARACTERS_AT_ONCE = 65536
_LONGEST_LINE = 1 << 26
_STRAY_BYTE = regex("[\udc80-\udcff]")
_WIDE_ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_TERMINAL_CODE = regex(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-Z])")
# Each byte that is not UTF-8 is read by itself, so that one stray byte does not garble a file.
_AS_WINDOWS_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0x100)}


def decode(data: bytes) -> str:
    """The text in `data`, with no byte-order mark and with LF line ends. Never raises."""
    encoding = wide_encoding(data)
    try:
        text = data.decode(encoding, "replace") if encoding else data.decode()
    except UnicodeDecodeError:
        text = data.decode(errors="surrogateescape").translate(_AS_WINDOWS_1252)
    text = text.lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def text_blocks(stream: BinaryIO, size: int) -> Generator[str, None, None]:
    """As `decode`, `size` characters at a time and on to the end of a line."""
    encoding = wide_encoding(stream.read(_SNIFFED_BYTES))
    stream.seek(0)
    with io.TextIOWrapper(stream, encoding or "utf-8", "replace" if encoding else "surrogateescape") as reader:
        while block := reader.read(size) + reader.readline(_LONGEST_LINE):
            if not block.isascii() and _STRAY_BYTE.search(block):
                block = block.translate(_AS_WINDOWS_1252)
            yield block.lstrip("\ufeff")


def lines_of(text: str) -> Iterator[str]:
    """As `text.split("\\n")`, without holding every line at once."""
    start = 0
    while (end := text.find("\n", start + _CHARACTERS_AT_ONCE)) >= 0:
        yield from text[start:end].split("\n")
        start = end + 1
    yield from text[start:].split("\n")


def is_binary(data: bytes) -> bool:
    """Whether `data` is not text. As in git, a NUL near the start decides, but UTF-16 and UTF-32 count as text."""
    return b"\0" in data[:_SNIFFED_BYTES] and wide_encoding(data) is None


def without_colour(text: str) -> str:
    """The text less the colour, cursor and link codes that redirected terminal output keeps."""
    return _TERMINAL_CODE.sub("", text) if "\x1b" in text else text


def wide_encoding(data: bytes) -> str | None:
    """The UTF-16 or UTF-32 encoding that `data` starts in, if any."""
    head = data[:_SNIFFED_BYTES]
    if b"\0" not in head and not head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return None
    import chardet

    sample = head * 4 if len(head) in _TOO_FEW_BYTES else head
    encoding = chardet.detect(sample, include_encodings=_WIDE_ENCODINGS, no_match_encoding=None)["encoding"]
    return encoding if encoding and "\0" not in head.decode(encoding, "replace") else None
