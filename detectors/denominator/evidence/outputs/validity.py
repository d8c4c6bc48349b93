"""Whether a file is what its name says."""

from __future__ import annotations

import io
from typing import BinaryIO

from denominator.evidence.formats.text import BYTE_ORDER_MARKS, decode
from denominator.evidence.lfs import pointer_in
from denominator.evidence.outputs import binaries, texts

_HEAD_BYTES = 65536
_MAY_BE_EMPTY = frozenset({"__init__.py", "__init__.pyi", "py.typed", ".nojekyll", ".gitkeep", ".keep", "_SUCCESS"})
_BLANK_BYTES = b" \t\r\n\f\v"


def flaw(path: str, stream: BinaryIO) -> str | None:
    """Why the file is not what its name says, as a phrase that follows its path. The stream is at its start."""
    name = path.rpartition("/")[2]
    if name in _MAY_BE_EMPTY:
        return None
    head = stream.read(_HEAD_BYTES)
    if not head:
        return "is empty"
    if len(head) < _HEAD_BYTES:
        size, stream = len(head), io.BytesIO(head)
    else:
        size = stream.seek(0, io.SEEK_END)
    if _is_blank(head, stream):
        return "is blank"
    if pointer_in(head):
        return None
    suffix = name.rpartition(".")[2].lower() if "." in name else ""
    if suffix in binaries.BY_SUFFIX:
        return binaries.binary_flaw(suffix, head, stream, size)
    if suffix in texts.SUFFIXES:
        return texts.text_flaw(path, suffix, head, stream, size)
    return None


def has_binary_suffix(path: str) -> bool:
    """Whether the name is that of a known format without lines, such as PNG."""
    return path.rpartition(".")[2].lower() in binaries.BY_SUFFIX


def _is_blank(head: bytes, stream: BinaryIO) -> bool:
    if head.startswith(tuple(BYTE_ORDER_MARKS)) or not head[:8].isascii():
        return len(head) < 256 and not decode(head).replace("\u200b", "").strip()
    if not head.isspace():
        return False
    stream.seek(0)
    return not any(block.strip(_BLANK_BYTES) for block in iter(lambda: stream.read(_HEAD_BYTES), b""))
