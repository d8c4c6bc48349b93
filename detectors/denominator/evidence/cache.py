"""A store for what can be computed again. Whatever goes wrong with it reads as a miss."""

from __future__ import annotations

import contextlib
import hashlib
import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from denominator.evidence.atomic import write_whole

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_MOST_BYTES = 1 << 28
_WITHOUT_WAITING = getattr(os, "O_NONBLOCK", 0)


class Cache:
    """Bytes by key, under `folder`. With no folder it remembers nothing."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder

    @classmethod
    def for_user(cls) -> Cache:
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        # A relative folder would land in the tree that is being judged.
        return cls(Path(home, "denominator") if os.path.isabs(home) else None)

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


def fingerprint(places: Iterable[Path]) -> str:
    """A hash of these files and of all files below these folders, to key what depends on them."""
    digest = hashlib.sha256()
    for place in places:
        top = os.fspath(place)
        for path in _files_below(top) if os.path.isdir(top) else filter(os.path.isfile, [top]):
            with open(path, "rb", buffering=0) as stream:
                content = stream.read()
            digest.update(b"%b\0%d\0%b" % (os.fsencode(path[len(top) :]), len(content), content))
    return digest.hexdigest()


def _files_below(folder: str) -> Iterator[str]:
    # `os.walk` takes twice as long.
    with os.scandir(folder) as found:
        entries = sorted(found, key=lambda entry: entry.name)
    for entry in entries:
        if not entry.is_dir():
            yield entry.path
        elif entry.name != "__pycache__" and not entry.is_symlink():
            yield from _files_below(entry.path)


def _open_without_waiting(path: str, flags: int) -> int:
    """A pipe would otherwise wait for a writer."""
    return os.open(path, flags | _WITHOUT_WAITING)


def _file_name(key: str) -> str:
    return hashlib.sha256(os.fsencode(key)).hexdigest()[:40]


def _checksum(key: str, value: bytes) -> bytes:
    return hashlib.sha256(os.fsencode(key) + value).digest()
