"""The binary types: the names that claim each one, how it starts, and the check of the rest."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import BinaryIO, NamedTuple

from denominator.evidence.outputs import containers, images, media
from denominator.evidence.outputs.reading import Damaged


class BinaryType(NamedTuple):
    name: str
    suffixes: str
    signature: bytes
    check: Callable[[BinaryIO, int], None]

    def starts(self, head: bytes) -> bool:
        return re.match(self.signature, head, re.DOTALL) is not None


def _zip(name: str, suffixes: str, member: str = "") -> BinaryType:
    # A launcher script may come before the archive.
    signature = rb"PK\x03\x04|PK\x05\x06|PK\x07\x08|#!.*?PK\x03\x04"
    return BinaryType(name, suffixes, signature, partial(containers.check_zip, member=member))


_TYPES = (
    BinaryType("a PNG", "png apng ico", rb"\x89PNG\r\n\x1a\n", images.check_png),
    BinaryType("a JPEG", "jpg jpeg jfif", rb"\xff\xd8\xff", images.check_jpeg),
    BinaryType("a GIF", "gif", rb"GIF8[79]a", images.check_gif),
    BinaryType("a WebP image", "webp", rb"RIFF....WEBP", images.check_webp),
    BinaryType("a BMP image", "bmp", rb"BM.{13}\x00\x00\x00", images.check_bmp),
    BinaryType("a TIFF image", "tif tiff", rb"II[*+]\x00|MM\x00[*+]", images.check_tiff),
    BinaryType("a PDF", "pdf", rb"(?:\xef\xbb\xbf)?\s*%PDF-|[^<]{1,1024}%PDF-\d", containers.check_pdf),
    _zip("a ZIP archive", "zip jar war aar aab ipa nupkg vsix npz"),
    _zip("a Word document", "docx", "[Content_Types].xml"),
    _zip("an Excel workbook", "xlsx xlsm", "[Content_Types].xml"),
    _zip("a PowerPoint file", "pptx", "[Content_Types].xml"),
    _zip("an OpenDocument file", "odt ods odp", "content.xml"),
    _zip("a wheel", "whl", ".dist-info/WHEEL"),
    _zip("an Android package", "apk", "AndroidManifest.xml"),
    _zip("an EPUB book", "epub", "META-INF/container.xml"),
    BinaryType("a gzip file", "gz tgz svgz apk", rb"\x1f\x8b", containers.check_gzip),
    BinaryType("a bzip2 file", "bz2 tbz2", rb"BZh[1-9]", containers.check_bzip2),
    BinaryType("an xz file", "xz txz", rb"\xfd7zXZ\x00", containers.check_xz),
    BinaryType("a Zstandard file", "zst", rb"\x28\xb5\x2f\xfd|[P-_]\x2a\x4d\x18", containers.check_zstd),
    BinaryType("a 7z archive", "7z", rb"7z\xbc\xaf\x27\x1c", containers.check_7z),
    BinaryType("a tar archive", "tar", rb".{148}[0-7 ]{6}[0-7 \x00][ \x00].{100}\x00", containers.check_tar),
    BinaryType("an MP4 file", "mp4 m4a m4v", rb"\x00...(?:ftyp|moov|mdat|free|wide|skip)", media.check_movie),
    BinaryType("a QuickTime movie", "mov", rb"....(?:ftyp|moov|mdat|free|wide|skip|pnot)", media.check_movie),
    BinaryType("an AVIF or HEIC image", "avif heic heif", rb"\x00...ftyp", media.check_heif),
    BinaryType("a WebM or Matroska file", "webm mkv", rb"\x1a\x45\xdf\xa3", media.check_matroska),
    BinaryType("an MP3", "mp3", rb"ID3[\x02-\x04]|\x00*\xff[\xe2-\xfd]", media.check_mp3),
    BinaryType("a WAV file", "wav", rb"(?:RIFF|RIFX|RF64)....WAVE", media.check_wav),
    BinaryType("an Ogg file", "ogg oga ogv opus", rb"OggS", media.check_ogg),
    BinaryType("a FLAC file", "flac", rb"fLaC|ID3[\x02-\x04]", media.check_flac),
    BinaryType("a font", "ttf otf ttc", rb"\x00\x01\x00\x00|(?:OTTO|true|ttcf)\x00", media.check_font),
    BinaryType("a web font", "woff woff2", rb"wOF[F2]", media.check_woff),
    BinaryType("an icon", "ico cur", rb"\x00\x00[\x01\x02]\x00", images.check_ico),
    BinaryType("a WebAssembly module", "wasm", rb"\x00asm", containers.check_wasm),
    BinaryType("an SQLite database", "sqlite sqlite3", rb"SQLite format 3\x00", containers.check_sqlite),
    BinaryType("a Parquet file", "parquet", rb"PAR[1E]", containers.check_parquet),
)
_NAMED_BY = {"ico": "an icon"}
BY_SUFFIX: dict[str, list[BinaryType]] = {}
for _type in _TYPES:
    for _suffix in _type.suffixes.split():
        BY_SUFFIX.setdefault(_suffix, []).append(_type)
_TEXT_STARTS = (
    ("an HTML page", rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body|h1|title)\b"),
    ("an SVG image", rb"\s*<svg\b"),
    ("XML", rb"\s*<\?xml"),
    ("JSON", rb'\s*(?:\{\s*["}]|\[\s*[{"\]])'),
    ("text", rb"[^\x00-\x08\x0e-\x1a]+\Z"),
)
_ENCRYPTED_OFFICE = b"\xd0\xcf\x11\xe0"


def binary_flaw(suffix: str, head: bytes, stream: BinaryIO, size: int) -> str | None:
    for claimed in BY_SUFFIX[suffix]:
        if claimed.starts(head):
            stream.seek(0)
            try:
                claimed.check(stream, size)
            except Damaged as damage:
                return f"is {claimed.name} that {damage}"
            return None
    if suffix in ("docx", "xlsx", "xlsm", "pptx") and head.startswith(_ENCRYPTED_OFFICE):
        return None
    return f"is not {_NAMED_BY.get(suffix, BY_SUFFIX[suffix][0].name)}: {describe_start(head)}"


def describe_start(head: bytes) -> str:
    for known in _TYPES:
        if known.starts(head):
            return f"it starts like {known.name}"
    for name, pattern in _TEXT_STARTS:
        if re.match(pattern, head):
            return f"it starts like {name}"
    return f"it starts with the bytes {head[:4].hex(' ')}"
