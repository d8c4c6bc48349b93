"""The structure of audio, video and font files. Each check starts at offset 0 of a file whose signature is right."""

from __future__ import annotations

from typing import BinaryIO

from denominator.evidence.outputs.reading import Damaged, fields, require_end, take

_NO_MEDIA = "has no media data"
_MP3_KILOBITS = {
    True: (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0),
    False: (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0),
}
_WAV_STREAMED = 0x7FFF0000  # A writer that cannot seek declares a length from here up.


def check_movie(stream: BinaryIO, size: int) -> None:
    boxes = _boxes(stream, size)
    if b"moov" not in boxes:
        raise Damaged("has no index (the moov box)")
    if not boxes.get(b"mdat"):
        raise Damaged(_NO_MEDIA)


def check_heif(stream: BinaryIO, size: int) -> None:
    boxes = _boxes(stream, size)
    if not (boxes.get(b"mdat") or boxes.get(b"mini") or b"idat" in _start(stream)):
        raise Damaged("has no image data")


def check_matroska(stream: BinaryIO, size: int) -> None:
    stream.seek(4)
    stream.seek(min(_ebml_length(stream) or 0, size), 1)
    take(stream, 4)
    length = _ebml_length(stream)
    if length == 0:
        raise Damaged(_NO_MEDIA)
    require_end(stream.tell() + (length or 1), size)


def check_wav(stream: BinaryIO, size: int) -> None:
    order = ">" if take(stream, 4) == b"RIFX" else "<"
    position = 12
    while True:
        kind, length = fields(stream, position, order + "4sI")
        position += 8
        if kind == b"data":
            break
        position += length + length % 2
    if length < _WAV_STREAMED:
        require_end(position + length, size)
    if position == size:
        raise Damaged(_NO_MEDIA)


def check_mp3(stream: BinaryIO, size: int) -> None:
    position = _after_id3(stream)
    if position == size:
        raise Damaged(_NO_MEDIA)
    require_end(position + 24, size)
    stream.seek(position)
    first = stream.read(64)
    for tag in (b"Xing", b"Info"):
        if (found := first.find(tag, 0, 40)) > 0:
            flags, *counts = fields(stream, position + found + 4, ">III")
            if flags & 2:
                require_end(counts[flags & 1], size)
                return
    while position + 4 <= size and (length := _mp3_frame_length(fields(stream, position, ">I")[0])):
        position += length
    require_end(position, size)


def check_ogg(stream: BinaryIO, size: int) -> None:
    position = 0
    while position < size:
        magic, flags = fields(stream, position, "4sxB")
        if magic != b"OggS":
            return
        (segments,) = fields(stream, position + 26, "B")
        position += 27 + segments + sum(take(stream, segments))
    require_end(position, size)
    if flags & 2 and not flags & 4:
        raise Damaged(_NO_MEDIA)


def check_flac(stream: BinaryIO, size: int) -> None:
    position, header = _after_id3(stream) + 4, 0
    while not header >> 31:
        (header,) = fields(stream, position, ">I")
        position += 4 + (header & 0xFFFFFF)
    if fields(stream, position, ">H")[0] >> 1 != 0x7FFC:
        raise Damaged(_NO_MEDIA)


def check_font(stream: BinaryIO, size: int) -> None:
    start = fields(stream, 12, ">I")[0] if take(stream, 4) == b"ttcf" else 0
    (tables,) = fields(stream, start + 4, ">H")
    if not tables:
        raise Damaged("has no tables")
    for index in range(tables):
        require_end(sum(fields(stream, start + 20 + 16 * index, ">II")), size)


def check_woff(stream: BinaryIO, size: int) -> None:
    length, tables = fields(stream, 8, ">IH")
    require_end(length, size)
    if not tables:
        raise Damaged("has no tables")


def _boxes(stream: BinaryIO, size: int) -> dict[bytes, int]:
    """The bytes of content in each kind of top-level box."""
    found: dict[bytes, int] = {}
    position = 0
    while position + 8 <= size:
        length, kind = fields(stream, position, ">I4s")
        if length == 1:
            (length,) = fields(stream, position + 8, ">Q")
        length = length or size - position
        if length < 8 or not kind.rstrip().isalnum():
            break
        position += length
        require_end(position, size)
        found[kind] = found.get(kind, 0) + length - 8
    return found


def _start(stream: BinaryIO) -> bytes:
    stream.seek(0)
    return stream.read(65536)


def _ebml_length(stream: BinaryIO) -> int | None:
    """None is the "unknown" that a live recording declares."""
    first = take(stream, 1)
    width = 9 - first[0].bit_length()
    ones = (1 << 7 * width) - 1
    length = int.from_bytes(first + take(stream, width - 1)) & ones
    return None if length == ones else length


def _after_id3(stream: BinaryIO) -> int:
    magic, *digits = fields(stream, 0, "3s3x4B")
    return 10 + sum(digit << 7 * place for place, digit in enumerate(reversed(digits))) if magic == b"ID3" else 0


def _mp3_frame_length(header: int) -> int:
    version, rate = header >> 19 & 3, header >> 10 & 3
    if header >> 21 != 0x7FF or header >> 17 & 3 != 1 or version == 1 or rate == 3:
        return 0
    hertz = (44100, 48000, 32000)[rate] // {3: 1, 2: 2, 0: 4}[version]
    kilobits = _MP3_KILOBITS[version == 3][header >> 12 & 15]
    return (144000 if version == 3 else 72000) * kilobits // hertz + (header >> 9 & 1) if kilobits else 0
