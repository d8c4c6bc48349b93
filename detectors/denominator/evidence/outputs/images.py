"""The structure of image files. Each check starts at offset 0 of a file whose signature is right."""

from __future__ import annotations

import struct
import zlib
from typing import BinaryIO

from denominator.evidence.outputs.reading import CUT_SHORT, Damaged, blocks, fields, require_end, take
from denominator.limits import MIB
from denominator.patterns import regex

_NO_IMAGE = "has no image data"
_PNG_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
_DEFLATE_BEST_RATIO = 1032
_JPEG_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC} | {0xF7}
_JPEG_MARKER = regex(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_TIFF_PIECES = ((273, 279), (324, 325))  # The tags for the offsets and lengths of strips, and of tiles.
_TIFF_INTEGERS = {3: "H", 4: "I", 16: "Q"}
# The bytes in a value of each type. Other types take one.
_TIFF_WIDTHS = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4, 16: 8, 17: 8, 18: 8}
_TIFF_ENTRIES = 200_000


def check_png(stream: BinaryIO, size: int) -> None:
    stream.seek(8)
    pixel_bytes = compressed = 0
    kind = b""
    while kind != b"IEND":
        length, kind = struct.unpack(">I4s", take(stream, 8))
        checksum, block = zlib.crc32(kind), b""
        for block in blocks(stream, length):
            checksum = zlib.crc32(block, checksum)
        if checksum != int.from_bytes(take(stream, 4)):
            raise Damaged("fails its checksum")
        if kind == b"IHDR" and length == 13:
            width, height, depth, colour = struct.unpack_from(">IIBB", block)
            pixel_bytes = (width * height * depth * _PNG_CHANNELS.get(colour, 0) + 7) // 8
        elif kind == b"IDAT":
            compressed += length
    if not pixel_bytes or compressed <= 8:  # Eight bytes hold an empty zlib stream.
        raise Damaged(_NO_IMAGE)
    if compressed * _DEFLATE_BEST_RATIO < pixel_bytes:
        raise Damaged("has too little image data for its size")


def check_jpeg(stream: BinaryIO, size: int) -> None:
    """Walks the segments, so that the end of an embedded thumbnail is not taken for the end of the file."""
    seen = set()
    position = 2
    while True:
        marker, position = _next_jpeg_marker(stream, position)
        if marker == 0xD9:
            break
        seen.add(marker)
        position += fields(stream, position, ">H")[0]
    if 0xDA not in seen or not seen & _JPEG_FRAMES:
        raise Damaged(_NO_IMAGE)


def check_gif(stream: BinaryIO, size: int) -> None:
    _skip_palette(stream, fields(stream, 10, "B2x")[0])
    frames = 0
    while (kind := take(stream, 1)) != b";":
        if kind == b",":
            _skip_palette(stream, take(stream, 9)[8])
            frames += 1
        elif kind != b"!":
            continue
        take(stream, 1)
        while length := take(stream, 1)[0]:
            stream.seek(length, 1)
    if not frames:
        raise Damaged(_NO_IMAGE)


def check_webp(stream: BinaryIO, size: int) -> None:
    length, kind = fields(stream, 4, "<I4x4s")
    require_end(length + 8, size)
    if not kind.startswith(b"VP8") or length < 18:
        raise Damaged(_NO_IMAGE)


def check_bmp(stream: BinaryIO, size: int) -> None:
    offset, header = fields(stream, 10, "<II")
    require_end(offset + 1, size)
    if header >= 40:
        width, height, depth, compression, length = fields(stream, 18, "<ii2xHII")
        if compression in (0, 3):
            length = (width * depth + 31) // 32 * 4 * abs(height)
        require_end(offset + length, size)


def check_ico(stream: BinaryIO, size: int) -> None:
    (count,) = fields(stream, 4, "<H")
    if not count:
        raise Damaged(_NO_IMAGE)
    for index in range(count):
        require_end(sum(fields(stream, 14 + 16 * index, "<II")), size)


def check_tiff(stream: BinaryIO, size: int) -> None:
    order = "<" if take(stream, 2) == b"II" else ">"
    big = fields(stream, 2, order + "H")[0] == 43
    word, counter, width = ("Q", "Q", 8) if big else ("I", "H", 4)
    (directory,) = fields(stream, width, order + word)
    step, entries, has_image = 4 + 2 * width, 0, False
    seen = {0}
    # Each page has a directory, which ends with the place of the next.
    while directory not in seen and entries < _TIFF_ENTRIES:
        seen.add(directory)
        (count,) = fields(stream, directory, order + counter)
        first = directory + struct.calcsize(order + counter)
        (directory,) = fields(stream, first + count * step, order + word)
        entries += count + 1
        last_values = {}
        for entry in range(first, first + min(count, 4096) * step, step):
            tag, kind, values, offset = fields(stream, entry, f"{order}HH{word}{word}")
            each = _TIFF_WIDTHS.get(kind, 1)
            start = offset if values * each > width else entry + 4 + width
            require_end(start + values * each, size)
            if values and kind in _TIFF_INTEGERS and any(tag in pair for pair in _TIFF_PIECES):
                (last_values[tag],) = fields(stream, start + (values - 1) * each, order + _TIFF_INTEGERS[kind])
        has_image = has_image or bool(last_values)
        for offsets, lengths in _TIFF_PIECES:
            require_end(last_values.get(offsets, 0) + last_values.get(lengths, 0), size)
    if not has_image:
        raise Damaged(_NO_IMAGE)


def _next_jpeg_marker(stream: BinaryIO, position: int) -> tuple[int, int]:
    window = 64
    while True:
        stream.seek(position)
        data = stream.read(window)
        if found := _JPEG_MARKER.search(data):
            return found[0][1], position + found.end()
        if len(data) < window:
            raise Damaged(CUT_SHORT)
        position += window - 1
        window = min(window * 16, MIB)


def _skip_palette(stream: BinaryIO, flags: int) -> None:
    if flags & 0x80:
        stream.seek(6 << (flags & 7), 1)
