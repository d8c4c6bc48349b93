"""Writes a report to the path that the user named, so that a kill or a full disk leaves all of it or what was there."""

from __future__ import annotations

import errno
import os
import stat
from pathlib import Path

from denominator.errors import UsageError
from denominator.evidence.atomic import write_whole

# A folder that is not ours, an owner that we cannot give, a file that is mounted or held open.
_NOT_REPLACEABLE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY, errno.EXDEV, errno.EINVAL, errno.ENOTSUP)
_MOST_LINKS = 40


def save(path: Path, text: str) -> None:
    """Raises `UsageError`. What cannot be replaced by a new file, such as a pipe, is written in place."""
    content = text.encode()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if (descriptor := _descriptor(path)) is not None:
            # Opening it anew would empty the file behind `>> summary.md`.
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(content)
        elif not _replaced(path, content):
            path.write_bytes(content)
    except OSError as error:
        raise UsageError(f"the report cannot be written to {path}: {error.strerror}") from error


def _descriptor(path: Path) -> int | None:
    """The open file that `/dev/stdout`, `/dev/fd/3` or a link to one stands for."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd") and path.exists():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _replaced(path: Path, content: bytes) -> bool:
    try:
        earlier = path.stat()
    except FileNotFoundError:
        earlier = None
    # A new file would not reach a hard link's other names, and would get round a lack of permission.
    if earlier and not (stat.S_ISREG(earlier.st_mode) and earlier.st_nlink == 1 and os.access(path, os.W_OK)):
        return False
    try:
        write_whole(Path(os.path.realpath(path)), content, like=earlier)
    except OSError as error:
        if error.errno in _NOT_REPLACEABLE:
            return False
        raise
    return True
