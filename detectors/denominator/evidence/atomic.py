"""Writes a file so that a kill or a full disk leaves all of it, or what was there."""

from __future__ import annotations

import contextlib
import os
import stat
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

# Windows refuses to replace a file that is being read, and to open one that is being replaced.
_PAUSES_WHILE_IN_USE = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0) if sys.platform == "win32" else ()

T = TypeVar("T")


def write_whole(
    place: Path, content: bytes, *, exclusive: bool = False, durable: bool = True, like: os.stat_result | None = None
) -> None:
    """With `exclusive`, raises `FileExistsError` in place of replacing a file. `like` gives the owner and the mode."""
    draft = place.with_name(f".detect-{os.urandom(8).hex()}.draft")
    try:
        with open(draft, "xb") as stream:
            if like and sys.platform != "win32":
                os.fchown(stream.fileno(), like.st_uid, like.st_gid)
                os.fchmod(stream.fileno(), stat.S_IMODE(like.st_mode))
            stream.write(content)
            stream.flush()
            if durable:
                os.fsync(stream.fileno())
        if not (exclusive and _linked(draft, place)):
            retry_while_in_use(lambda: draft.replace(place))
    finally:
        # The file may be in place by now, and then the write has not failed.
        with contextlib.suppress(OSError):
            draft.unlink()


def retry_while_in_use(action: Callable[[], T]) -> T:
    for pause in _PAUSES_WHILE_IN_USE:
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


def _linked(draft: Path, place: Path) -> bool:
    """False on a file system without hard links."""
    try:
        os.link(draft, place)
    except OSError:
        if os.path.lexists(place):
            raise FileExistsError(place) from None
        return False
    return True
