"""What `mode: start` tells the job's later steps, so that they notice another record in place of its own.

It is all in the *name* of an environment variable. Through GITHUB_ENV a step can change a value, but drop no name.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from denominator.errors import Unavailable, UsageError
from denominator.evidence.attempts import Attempt, Attempts
from denominator.evidence.checkout import Checkout
from denominator.evidence.history import RecordState
from denominator.patterns import regex

_NAME = regex(r"DETECT_START_([0-9A-F]+)_([0-9A-F]+)_([0-9A-F]*)_([0-9A-F]+)")


@dataclass(frozen=True)
class StartMarker:
    """`commit` stands in for the base if the record is lost."""

    commit: str | None
    digest: str


def marker_variable(attempt: Attempt, checkout: Checkout, folder: Path) -> str:
    return f"DETECT_START_{_key(checkout.top)}_{_key(folder)}_{attempt.commit or ''}_{_digest(attempt)}".upper()


def markers_of(checkout: Checkout, folder: Path, environ: Mapping[str, str]) -> list[StartMarker]:
    """This checkout's markers. The folder counts too, as a `git init` in it would make it another checkout."""
    found = (match.groups() for name in environ if (match := _NAME.fullmatch(name)))
    return [
        StartMarker(commit.lower() or None, digest.lower())
        for top, place, commit, digest in found
        if top.lower() == _key(checkout.top) or place.lower() == _key(folder)
    ]


def record_state(checkout: Checkout, markers: Sequence[StartMarker]) -> RecordState:
    try:
        attempt = Attempts(checkout).current()
        if attempt is None:
            return RecordState.REMOVED
        for path in attempt.frozen.contents:
            attempt.frozen.read(path)
    except (UsageError, Unavailable):
        return RecordState.DAMAGED
    return RecordState.INTACT if all(marker.digest == _digest(attempt) for marker in markers) else RecordState.REPLACED


def _digest(attempt: Attempt) -> str:
    # The attempt's own digest covers the base, but not the list of contracts.
    return hashlib.sha256(json.dumps([attempt.base_digest, attempt.contracts]).encode()).hexdigest()


def _key(folder: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(folder))).hexdigest()[:12]
