"""Source bytes as text, and the comments in it."""

from __future__ import annotations

import codecs
import contextlib
import re

from denominator.evidence.source.languages import front_end
from denominator.evidence.source.module import Comment

# UTF-32 goes first: its little-endian mark starts with UTF-16's.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8-sig"),
)
_CODING_LINE = re.compile(rb"(?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")


def decode(data: bytes) -> str:
    """The text with `\\n` for line ends. The encoding is the BOM's, the coding line's, UTF-8, or else Latin-1."""
    text = _decoded(data)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def comments(path: str, data: bytes) -> list[Comment]:
    """A file's comments, even if it does not parse. None are found in an unknown language."""
    language = front_end(path)
    return language.comments(decode(data)) if language else []


def without_comments(path: str, text: str) -> str:
    """The text less its comments, with every line where it was. An unknown language's is unchanged."""
    language = front_end(path)
    kept, position = [], 0
    for comment in language.comments(text) if language else ():
        kept += [text[position : comment.span[0]], "\n" * (comment.end_line - comment.line)]
        position = comment.span[1]
    return "".join([*kept, text[position:]])


def _decoded(data: bytes) -> str:
    for marks, encoding in _MARKS:
        if data.startswith(marks):
            return data.decode(encoding, "replace")
    declared = _CODING_LINE.match(data[:512])
    with contextlib.suppress(LookupError, ValueError):
        return data.decode(declared[1].decode() if declared else "utf-8")
    return data.decode("latin-1")
