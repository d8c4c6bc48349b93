"""Versioned JSON files that are either whole or absent."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from denominator.errors import UsageError
from denominator.evidence.atomic import retry_while_in_use, write_whole

VERSION = 1
FRESH_HINT = "Begin anew with `detect start --fresh`."


def write_record(place: Path, fields: Mapping[str, Any], *, exclusive: bool = False) -> str:
    """Returns the digest of what was written."""
    content = json.dumps({"version": VERSION, **fields}, sort_keys=True).encode()
    write_whole(place, content, exclusive=exclusive)
    return hashlib.sha256(content).hexdigest()


def read_record(place: Path) -> tuple[dict[str, Any], str]:
    """The fields and the digest of a record."""
    try:
        content = retry_while_in_use(place.read_bytes)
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
