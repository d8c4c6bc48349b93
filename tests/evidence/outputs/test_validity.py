import bz2
import gzip
import io
import lzma
import sqlite3
import struct
import tarfile
import wave
import zipfile
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denominator.evidence.outputs.validity import flaw


def check(path, data):
    return flaw(path, io.BytesIO(data.encode() if isinstance(data, str) else data))


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(side=2, pixels=b"\0ab\0cd"):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b"")


def box(kind, data):
    return struct.pack(">I", len(data) + 8) + kind + data


def written(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def write_zip(stream):
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("a.txt", "text")


def write_tar(stream):
    with tarfile.open(fileobj=stream, mode="w") as archive:
        member = tarfile.TarInfo("a.txt")
        member.size = 20_000
        archive.addfile(member, io.BytesIO(b"a" * member.size))


def write_wav(stream):
    with wave.open(stream, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(b"ab" * 100)


def database():
    connection = sqlite3.connect(":memory:")
    connection.execute("create table t (a)")
    data = connection.serialize()
    connection.close()
    return data


def ogg_page(flags):
    return b"OggS\0" + bytes([flags]) + bytes(20) + b"\x01\x40" + bytes(64)


SAMPLES = {
    "a.png": png(),
    "a.jpg": b"\xff\xd8\xff\xe1\0\x06\xff\xd8\xff\xd9\xff\xc0\0\x02\xff\xda\0\x02" + b"\xff\0scan" * 40 + b"\xff\xd9",
    "a.gif": b"GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\1\0\1\0\0\2\2D\1\0;",
    "a.webp": b"RIFF" + struct.pack("<I", 44) + b"WEBPVP8L" + struct.pack("<I", 32) + bytes(32),
    "a.bmp": b"BM" + struct.pack("<I4xIIiiHH24x", 150, 54, 40, 4, 8, 1, 24) + bytes(96),
    "a.tif": b"II*\0" + struct.pack("<IHHHIIHHIII", 8, 2, 273, 4, 1, 38, 279, 4, 1, 100, 0) + bytes(100),
    "a.ico": b"\0\0\1\0\1\0" + struct.pack("<8xII", len(png()), 22) + png(),
    "a.avif": box(b"ftyp", b"avif") + box(b"meta", b"x") + box(b"mdat", b"x" * 99),
    "a.pdf": b"%PDF-1.4\n1 0 obj\n<< >>\nendobj\nstartxref\n9\n%%EOF\n",
    "a.zip": written(write_zip),
    "a.tar": written(write_tar),
    "a.gz": gzip.compress(b"a" * 3_000_000),
    "a.bz2": bz2.compress(b"text"),
    "a.xz": lzma.compress(b"text"),
    "a.zst": b"\x28\xb5\x2f\xfd\x20\x10\x81\0\0" + b"a" * 16,
    "a.mp4": box(b"ftyp", b"isom") + box(b"moov", b"x") + box(b"mdat", b"x" * 99),
    "a.webm": b"\x1a\x45\xdf\xa3\x81x\x18\x53\x80\x67\xc0" + bytes(64),
    "a.mp3": (b"\xff\xfb\x90\0" + bytes(413)) * 3,
    "a.wav": written(write_wav),
    "a.ogg": ogg_page(2) + ogg_page(0) + ogg_page(4),
    "a.flac": b"fLaC\x80\0\0\x22" + bytes(34) + b"\xff\xf8abc",
    "a.ttf": b"\0\1\0\0\0\1" + struct.pack(">6x4s4xII", b"head", 28, 54) + bytes(54),
    "a.woff2": b"wOF2" + struct.pack(">4xIH", 64, 1) + bytes(50),
    "a.sqlite": database(),
    "a.wasm": b"\0asm\1\0\0\0\0\x20" + bytes(32),
    "a.parquet": b"PAR1" + b"x" * 20 + struct.pack("<I", 10) + b"PAR1",
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_whole_file_passes_and_half_of_it_or_an_error_page_does_not(name):
    data = SAMPLES[name]
    assert check(name, data) is None
    assert check(name, data[: len(data) // 2]).endswith("that is cut short")
    assert check(name, "<html>502 Bad Gateway</html>").endswith("it starts like an HTML page")


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.gif", "a.pdf", "a.zip", "a.gz", "a.mp4", "a.wav"])
def test_trailing_bytes_are_tolerated(name):
    assert check(name, SAMPLES[name] + bytes(100)) is None


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("pkg/__init__.py", ""),
        ("a.json", "{}"),
        ("a.json", '{"a": 1}\r\n'.encode("utf-16")),
        ("a.json", "\ufeff[]"),
        ("tsconfig.json", '{"a": 1, // why\n}'),
        ("a.yaml", "a: {{ .Values.a }}: b\n{{- end }}\n"),
        ("a.yaml", "a: !Ref b\n---\nc: d\n"),
        ("a.csv", 'Title\n\na;b\n5" disk;2;3\n'),
        ("a.xml", '<?xml version="1.0" encoding="EUC-JP"?><a><![CDATA[日本]]></a>'.encode("euc-jp")),
        ("a.xml", '<!DOCTYPE a [<!ENTITY e SYSTEM "absent.txt">]><a>&e;</a>'),
        ("a.md", "# 404 Not Found\n\nWhat to do when you see it.\n"),
        ("404.html", "<html><title>404 Not Found</title></html>"),
        ("favicon.ico", png()),
        ("a.png", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"),
    ],
)
def test_ordinary_files_pass(name, data):
    assert check(name, data) is None


BOMB = '<!DOCTYPE a [<!ENTITY e0 "x">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("name", "data", "phrase"),
    [
        ("a.bin", "", "is empty"),
        ("a.md", " \n" * 50_000, "is blank"),
        ("a.md", " \n".encode("utf-16"), "is blank"),
        ("a.yaml", "# soon\n---\n", "is blank"),
        ("a.html", "<!doctype html><html><body></body></html>", "is blank"),
        ("a.json", '{\n"a": 1,\n}', "is not valid JSON: line "),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '{}\n{"a"', "line 2"),
        ("a.ipynb", "{}", "no cells"),
        ("a.yaml", "a: [1\nb: 2", "is not valid YAML: line 2"),
        ("a.toml", "a =", "is not valid TOML"),
        ("a.xml", "<a>\n<b></a>", "line 2: mismatched tag"),
        ("a.xml", BOMB + "]><a>&e9;</a>", "entities multiply"),
        ("a.svg", "<svg/>", "nothing in it"),
        ("a.csv", 'a,b\n1,"tw', "inside a quoted field"),
        ("a.csv", "<!DOCTYPE html><html>Sign in</html>", "HTML page"),
        ("a.md", "404: Not Found", "HTTP error page"),
        ("a.png", SAMPLES["a.jpg"], "is not a PNG: it starts like a JPEG"),
        ("a.png", png().replace(b"IDAT", b"IDAX"), "checksum"),
        ("a.png", png(side=4000), "too little image data"),
        ("a.docx", SAMPLES["a.zip"], "has no [Content_Types].xml"),
        ("a.gz", gzip.compress(b"", mtime=0), "holds nothing"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_flaws_are_named(name, data, phrase):
    assert phrase in check(name, data)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(SAMPLES)), st.integers(0, 200), st.binary(max_size=12), st.booleans())
def test_damage_gives_a_phrase_and_never_a_traceback(name, offset, noise, keep_rest):
    data = SAMPLES[name]
    found = check(name, data[:offset] + noise + (data[offset + len(noise) :] if keep_rest else b""))
    assert found is None or found.startswith("is ")
