"""The guard as the user's cache keeps it: plain values, and stamps of all that they came from."""

from __future__ import annotations

import marshal
import os
import sys
import zlib
from collections.abc import Sequence
from typing import TypedDict

GUARD_FILE = "guard"


class Ban(TypedDict):
    """One rule's hold on paths. Globs start from `root`, and other paths from the top of the checkout."""

    code: str
    reason: str
    root: str
    paths: Sequence[str] | None
    """None for every path."""
    allowed: list[Sequence[str]]
    allowed_names: str
    is_watched: bool
    """It also holds for what git ignores."""
    links: dict[str, str]
    """For a file that a banned link leads to, that link."""
    when: Sequence[str]
    unless: Sequence[str]


class EditGuard(TypedDict):
    """`base` and `differing`, like a ban's `allowed_names`, are paths as `packed` joins them."""

    key: str
    stamps: dict[str, str]
    reflogs: dict[str, tuple[int, int]]
    """The size and checksum of a reflog that may gain plain commits."""
    variables: dict[str, int]
    made: int
    place: str
    """The guard's own folder, whose `.gitignore` has the base's rules."""
    top: str
    git_folder: str
    base: str
    differing: str
    work: list[str]
    records: list[str]
    tool_names: str
    tool_markers: Sequence[str]
    bans: list[Ban]


def packed(paths: Sequence[str]) -> str:
    """One string loads in no time, and a hundred thousand would not."""
    return "\0".join(["", *paths, ""])


def is_among(path: str, paths: str) -> bool:
    return f"\0{path}\0" in paths


def guard_key(folder: str, words: Sequence[str], session: str | None) -> str:
    """`session` is None for a base that all of an agent's sessions share."""
    start = os.getcwd() if any(word.startswith("-C") for word in words) else ""
    return ascii([os.path.realpath(folder), start, session, sys.executable, *words])


def guard_folder(key: str) -> str | None:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return (
        os.path.join(home, "denominator", "guards", f"{zlib.crc32(key.encode()):08x}") if os.path.isabs(home) else None
    )


def file_stamp(path: str) -> str:
    try:
        found = os.stat(path)
    except OSError:
        return ""
    return f"{found.st_ino} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"


def has_only_gained_commits(reflog: str, size: int, checksum: int) -> bool:
    """A pull, reset, amend or merge has another label. Raises `OSError`."""
    with open(reflog, "rb") as stream:
        return zlib.crc32(stream.read(size)) == checksum and all(
            line.partition(b"\t")[2].startswith(b"commit: ") for line in stream
        )


def variable_stamp(name: str) -> int:
    return zlib.crc32(ascii(os.environ.get(name)).encode())


def load_guard(folder: str, words: Sequence[str], session: str | None) -> EditGuard | None:
    """None unless there is a whole one that still holds."""
    key = guard_key(folder, words, session)
    if (place := guard_folder(key)) is None:
        return None
    try:
        with open(os.path.join(place, GUARD_FILE), "rb") as stream:
            checksum, content = stream.read(4), stream.read()
        if checksum != zlib.crc32(content).to_bytes(4):
            return None
        guard: EditGuard = marshal.loads(content)
        holds = (
            guard["key"] == key
            and all(file_stamp(path) == stamp for path, stamp in guard["stamps"].items())
            and all(has_only_gained_commits(path, *mark) for path, mark in guard["reflogs"].items())
            and all(variable_stamp(name) == stamp for name, stamp in guard["variables"].items())
        )
    except (OSError, EOFError, ValueError, KeyError, TypeError):
        return None
    return guard if holds else None


def dump_guard(guard: EditGuard) -> bytes:
    content = marshal.dumps(dict(guard))
    return zlib.crc32(content).to_bytes(4) + content
