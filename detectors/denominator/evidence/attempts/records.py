"""Versioned JSON files that are either whole or absent."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from denominator.errors import UsageError

VERSION = 1
FRESH_HINT = "Begin anew with `detect start --fresh`."
# Windows refuses to replace a file that is being read, and to open one that is being replaced.
_PAUSES_WHILE_IN_USE = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0) if sys.platform == "win32" else ()

T = TypeVar("T")


def write_record(place: Path, fields: Mapping[str, Any], *, exclusive: bool = False) -> str:
    """Returns the digest of what was written."""
    content = json.dumps({"version": VERSION, **fields}, sort_keys=True).encode()
    write_whole(place, content, exclusive=exclusive)
    return hashlib.sha256(content).hexdigest()


def write_whole(place: Path, content: bytes, *, exclusive: bool = False) -> None:
    """With `exclusive`, raises `FileExistsError` in place of replacing a file."""
    draft = place.with_name(f"{place.name}.{os.urandom(8).hex()}.draft")
    try:
        with open(draft, "xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if not (exclusive and _linked(draft, place)):
            patiently(lambda: draft.replace(place))
    finally:
        # The record may be in place by now, and then the write has not failed.
        with contextlib.suppress(OSError):
            draft.unlink()


def read_record(place: Path) -> tuple[dict[str, Any], str]:
    """The fields and the digest of a record."""
    try:
        content = patiently(place.read_bytes)
        fields = json.loads(content)
    except OSError as error:
        raise damaged(place, error.strerror or "it cannot be read") from None
    except (ValueError, RecursionError):
        raise damaged(place, "it is not JSON") from None
    version = fields.get("version") if isinstance(fields, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise UsageError(
            f"{place} was written by a newer detect (version {version} of the record)",
            "Upgrade detect, or begin anew with `detect start --fresh`.",
        )
    if version != VERSION:
        raise damaged(place, "it has no version")
    return fields, hashlib.sha256(content).hexdigest()


def damaged(place: Path, reason: str) -> UsageError:
    return UsageError(f"the attempt's record {place} is damaged: {reason}", FRESH_HINT)


def patiently(action: Callable[[], T]) -> T:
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
