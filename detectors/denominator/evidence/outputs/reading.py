"""Bounded reads of a binary file, for the checks of its structure."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import Any, BinaryIO

from denominator.limits import MIB

CUT_SHORT = "is cut short"


class Damaged(Exception):
    """The file starts as its type does and then goes wrong. The message completes "is a PNG that ..."."""


def take(stream: BinaryIO, count: int) -> bytes:
    data = stream.read(count)
    if len(data) < count:
        raise Damaged(CUT_SHORT)
    return data


def fields(stream: BinaryIO, offset: int, layout: str) -> tuple[Any, ...]:
    if offset >= 1 << 48:  # No file is this long, and some file systems refuse the seek.
        raise Damaged(CUT_SHORT)
    stream.seek(offset)
    return struct.unpack(layout, take(stream, struct.calcsize(layout)))


def blocks(stream: BinaryIO, count: int) -> Iterator[bytes]:
    while count > 0:
        yield take(stream, min(count, MIB))
        count -= MIB


def tail(stream: BinaryIO, size: int, count: int) -> bytes:
    stream.seek(max(0, size - count))
    return stream.read(count)


def require_end(end: int, size: int) -> None:
    """Refuse a file that stops before the end that it declares."""
    if end > size:
        raise Damaged(CUT_SHORT)
