"""The structure of archives, documents and databases. Each check starts at offset 0 of a rightly signed file."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from typing import Any, BinaryIO

from denominator.evidence.outputs.reading import CUT_SHORT, Damaged, fields, require_end, tail, take
from denominator.limits import MIB, UNPACKED_BYTES

_NO_FILES = "holds no files"


def check_pdf(stream: BinaryIO, size: int) -> None:
    end = tail(stream, size, 65536)
    last = end.rfind(b"%%EOF")
    if last < 0 or b" obj" in end[last:]:
        raise Damaged(CUT_SHORT)
    if size <= len(end) and b"obj" not in end:
        raise Damaged("has no content")


def check_zip(stream: BinaryIO, size: int, member: str = "") -> None:
    """`member` is how the name of a file ends that every archive of this kind holds."""
    import zipfile

    try:
        with zipfile.ZipFile(stream) as archive:
            entries = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Damaged(CUT_SHORT) from error
    if all(entry.filename.endswith("/") for entry in entries):
        raise Damaged(_NO_FILES)
    if not any(entry.filename.endswith(member) for entry in entries):
        raise Damaged(f"has no {member}")


def check_gzip(stream: BinaryIO, size: int) -> None:
    _unpack(stream, lambda: zlib.decompressobj(31), b"\x1f\x8b", zlib.error)


def check_bzip2(stream: BinaryIO, size: int) -> None:
    import bz2

    _unpack(stream, bz2.BZ2Decompressor, b"BZh", OSError)


def check_xz(stream: BinaryIO, size: int) -> None:
    import lzma

    _unpack(stream, lambda: lzma.LZMADecompressor(memlimit=512 * MIB), b"\xfd7zXZ", lzma.LZMAError)


def check_zstd(stream: BinaryIO, size: int) -> None:
    magic, flags = fields(stream, 0, "<IB")
    if magic != 0xFD2FB528:  # A frame for readers to skip.
        require_end(9 + fields(stream, 4, "<I")[0], size)
        return
    single = flags >> 5 & 1
    position = 6 - single + (0, 1, 2, 4)[flags & 3] + (single, 2, 4, 8)[flags >> 6]
    header = 0
    while not header & 1:
        header = int.from_bytes(fields(stream, position, "3s")[0], "little")
        position += 3 + (1 if header >> 1 & 3 == 1 else header >> 3)
    require_end(position + (flags & 4), size)


def check_7z(stream: BinaryIO, size: int) -> None:
    offset, length = fields(stream, 12, "<QQ")
    require_end(32 + offset + length, size)
    if not length:
        raise Damaged(_NO_FILES)


def check_tar(stream: BinaryIO, size: int) -> None:
    import tarfile

    try:
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            if not sum(1 for _ in archive):
                raise Damaged(_NO_FILES)
            require_end(archive.offset + tarfile.BLOCKSIZE, size)
    except (tarfile.TarError, ValueError) as error:
        raise Damaged(CUT_SHORT) from error


def check_wasm(stream: BinaryIO, size: int) -> None:
    position = 8
    while position < size:
        stream.seek(position + 1)
        length = 0
        for shift in range(0, 35, 7):
            (byte,) = take(stream, 1)
            length |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
        if not length:
            raise Damaged("is corrupt")
        position = stream.tell() + length
    require_end(position, size)
    if position == 8:
        raise Damaged("has no content")


def check_sqlite(stream: BinaryIO, size: int) -> None:
    page, changes, pages, counted_at = fields(stream, 16, ">H6xII60xI")
    require_end((65536 if page == 1 else page) * (max(pages, 1) if changes == counted_at else 1), size)


def check_parquet(stream: BinaryIO, size: int) -> None:
    require_end(13, size)
    footer, magic = fields(stream, size - 8, "<I4s")
    if magic not in (b"PAR1", b"PARE") or not 0 < footer <= size - 12:
        raise Damaged(CUT_SHORT)


def _unpack(stream: BinaryIO, start: Callable[[], Any], magic: bytes, failure: type[Exception]) -> None:
    """Decompress member after member, keeping nothing. What lies past UNPACKED_BYTES is taken on trust."""
    unpacker, pending, total = start(), b"", 0
    while total < UNPACKED_BYTES:
        try:
            unpacked = len(unpacker.decompress(pending, MIB))
        except failure as error:
            raise Damaged("is corrupt") from error
        total += unpacked
        pending = getattr(unpacker, "unconsumed_tail", b"")
        if unpacker.eof:
            pending = unpacker.unused_data
            pending += stream.read(max(0, len(magic) - len(pending)))
            if not pending.startswith(magic):
                break
            unpacker = start()
        elif not pending and not unpacked:
            pending = stream.read(65536)
            if not pending:
                raise Damaged(CUT_SHORT)
    if not total:
        raise Damaged("holds nothing")
