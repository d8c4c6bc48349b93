"""A store for what can be computed again. Whatever goes wrong with it reads as a miss."""

from __future__ import annotations

import contextlib
import hashlib
import marshal
import os
import stat
import time
import zlib
from collections.abc import Iterable
from pathlib import Path

from denominator.evidence.atomic import write_whole

PACKAGE = Path(__file__).parents[1]

_CHECKSUM_BYTES = 4
_MOST_BYTES = 1 << 28
_WITHOUT_WAITING = getattr(os, "O_NONBLOCK", 0)
_SETTLING_NS = 2_000_000_000
"""A file's times may be this coarse, so a second edit within it could leave them the same."""
_SHIPPED_FIXTURES = os.fspath(PACKAGE / "red_fixtures")
"""Fixtures that were installed with the package change only with its code."""

_package_version = ""


class Cache:
    """Bytes by key, under `folder`. With no folder it remembers nothing."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder

    @classmethod
    def for_user(cls) -> Cache:
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        # A relative folder would land in the tree that is being judged.
        return cls(Path(home, "denominator") if os.path.isabs(home) else None)

    @property
    def remembers(self) -> bool:
        return self._folder is not None

    def load(self, key: str) -> bytes | None:
        if self._folder is None:
            return None
        try:
            with open(self._folder / _file_name(key), "rb", opener=_open_without_waiting) as stream:
                status = os.fstat(stream.fileno())
                if not stat.S_ISREG(status.st_mode) or status.st_size > _MOST_BYTES:
                    return None
                checksum, value = stream.read(_CHECKSUM_BYTES), stream.read()
        except OSError:
            return None
        return value if checksum == _checksum(key, value) else None

    def store(self, key: str, value: bytes) -> None:
        if self._folder is None:
            return
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            write_whole(self._folder / _file_name(key), _checksum(key, value) + value, durable=False)


NO_CACHE = Cache()


def package_version(cache: Cache = NO_CACHE) -> str:
    """The fingerprint of this package, taken once in a process."""
    global _package_version
    _package_version = _package_version or fingerprint([PACKAGE], cache)
    return _package_version


def fingerprint(places: Iterable[Path], cache: Cache = NO_CACHE) -> str:
    """A hash of these files and of all files below these folders, to key what depends on them.

    With a cache, the files are read again only if one's name, size or times differ.
    """
    settled = time.time_ns() - _SETTLING_NS
    files = {top: _files_at(top) for top in map(os.fspath, places)}
    key, stamp = f"fingerprint {[*files]}", hashlib.sha256(marshal.dumps(files, 2)).digest()
    if (stored := cache.load(key)) and stored.startswith(stamp):
        return stored.removeprefix(stamp).decode()
    digest = hashlib.sha256()
    for top, found in files.items():
        for path, *_ in found:
            with open(path, "rb", buffering=0) as stream:
                content = stream.read()
            digest.update(b"%b\0%d\0%b" % (os.fsencode(path[len(top) :]), len(content), content))
    if files and all(max(times) < settled for found in files.values() for _, _, *times in found):
        cache.store(key, stamp + digest.hexdigest().encode())
    return digest.hexdigest()


def _files_at(top: str) -> list[tuple[str, int, int, int]]:
    """The path, size and times of this file, or of each one below this folder."""
    statuses = [(top, os.stat(top))] if os.path.isfile(top) else []
    folders = [top] if os.path.isdir(top) else []
    # `os.walk` takes twice as long.
    for folder in folders:
        for entry in list(os.scandir(folder)):
            if not entry.is_dir():
                statuses.append((entry.path, entry.stat()))
            elif entry.name != "__pycache__" and entry.path != _SHIPPED_FIXTURES and not entry.is_symlink():
                folders.append(entry.path)
    return sorted([(path, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for path, each in statuses])


def _open_without_waiting(path: str, flags: int) -> int:
    """A pipe would otherwise wait for a writer."""
    return os.open(path, flags | _WITHOUT_WAITING)


def _file_name(key: str) -> str:
    return hashlib.sha256(os.fsencode(key)).hexdigest()[:40]


def _checksum(key: str, value: bytes) -> bytes:
    """Against damage alone: whoever can write the file could also write its hash."""
    return zlib.crc32(value, zlib.crc32(os.fsencode(key))).to_bytes(_CHECKSUM_BYTES)
