"""Bytes to text, whichever editor or shell saved them."""

import codecs
from collections.abc import Iterator

from denominator.patterns import regex

_SNIFFED_BYTES = 8192
_CHARACTERS_AT_ONCE = 65536
# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_BOM = "\ufeff"
_WIDE_MARKS = tuple(_BOM.encode(encoding) for encoding in _WIDE_ENCODINGS)
_TERMINAL_CODE = regex(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-Z])")
_NOT_TEXT = regex("[\x00-\x06\x0e-\x19\x1c-\x1f\ufffd-\uffff]")
# The five bytes that cp1252 leaves undefined keep their Latin-1 meaning.
_CP1252 = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0xA0)}


def decode(data: bytes) -> str:
    """The text in `data`, with no byte-order mark and with LF line ends. Never raises."""
    encoding = wide_encoding(data)
    text = data.decode(encoding, "replace") if encoding else _decode_narrow(data)
    text = text.lstrip(_BOM)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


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
    if head.startswith(_WIDE_MARKS):
        return next(name for name, mark in zip(_WIDE_ENCODINGS, _WIDE_MARKS, strict=True) if head.startswith(mark))
    if b"\0" not in head:
        return None
    scores = {encoding: _likeness_to_text(head, encoding) for encoding in _WIDE_ENCODINGS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def _decode_narrow(data: bytes) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        pass
    # One stray byte or a cut-off end must not garble the rest of a UTF-8 file.
    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - damaged
    if sound >= damaged or data.startswith(codecs.BOM_UTF8):
        return text
    return data.decode("latin-1").translate(_CP1252)


def _likeness_to_text(head: bytes, encoding: str) -> int:
    """How many ASCII characters `head` holds in this encoding, or 0 if it does not read as text."""
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    text = decoder.decode(head, final=len(head) < _SNIFFED_BYTES)
    if _NOT_TEXT.search(text):
        return 0
    plain = len(text.encode("ascii", "ignore"))
    # Narrow text with a few NULs in it also decodes as UTF-16, into ideographs, but keeps its narrow line ends.
    wide_lines = text.count("\n")
    return plain if plain * 2 >= len(text) or wide_lines * 2 > head.count(b"\n") else 0
