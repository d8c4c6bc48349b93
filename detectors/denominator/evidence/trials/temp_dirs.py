"""Temporary folders that go with their owner, or are swept by a later run if the owner was killed."""

from __future__ import annotations

import contextlib
import os
import signal
import stat
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

COPY_VARIABLE = "DETECT_COPY"
"""Names the folder in a command's environment, by which its stray processes are known."""

_PREFIX = "denominator-copy-"
_LOCK = ".denominator-lock"


@contextlib.contextmanager
def temporary_dir(top: Path) -> Iterator[Path]:
    """A folder outside `top` that holds nothing but its lock."""
    usual = Path(tempfile.gettempdir()).resolve()
    parent = next((place for place in (usual, Path("/tmp").resolve()) if not place.is_relative_to(top)), usual)
    _sweep(parent)
    temp_dir = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    try:
        with open(temp_dir / _LOCK, "wb", buffering=0) as lock:
            if sys.platform != "win32":
                import fcntl

                with contextlib.suppress(OSError):
                    fcntl.flock(lock, fcntl.LOCK_EX)
                    # A sweep passes over an empty lock, which may not be held yet.
                    lock.write(b"held")
            try:
                yield temp_dir
            finally:
                _empty(temp_dir)
    finally:
        with contextlib.suppress(OSError):
            remove(temp_dir)


def is_lock(name: str) -> bool:
    return name == _LOCK


def remove(place: Path) -> None:
    """Deletes whatever is there, read-only or not, and follows no link."""
    if place.is_symlink() or not place.is_dir():
        if sys.platform == "win32" and place.is_file() and not place.is_symlink():
            place.chmod(stat.S_IWRITE)
        place.unlink(missing_ok=True)
        return
    place.chmod(stat.S_IRWXU)
    for entry in place.iterdir():
        remove(entry)
    place.rmdir()


def end_strays(temp_dir: Path) -> None:
    """Ends the processes started for this folder that left their group. Only a system with /proc shows them."""
    if sys.platform == "win32" or not os.path.isdir("/proc/self"):
        return
    mark = os.fsencode(f"\0{COPY_VARIABLE}={temp_dir}\0")
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            if mark in b"\0" + Path("/proc", pid, "environ").read_bytes():
                os.kill(int(pid), signal.SIGKILL)


def _empty(temp_dir: Path) -> None:
    """The lock stays to the last, so that a removal which is cut short is swept as well."""
    with contextlib.suppress(OSError):
        for entry in temp_dir.iterdir():
            if not is_lock(entry.name):
                remove(entry)


def _sweep(parent: Path) -> None:
    if sys.platform == "win32":
        return
    import fcntl

    for temp_dir in parent.glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError):
            if temp_dir.is_symlink() or temp_dir.stat().st_uid != os.getuid() or not (temp_dir / _LOCK).stat().st_size:
                continue
            with open(temp_dir / _LOCK, "r+b") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                end_strays(temp_dir)
                _empty(temp_dir)
                remove(temp_dir)
