"""Counts how often the same failures have kept an agent from stopping.

Each refusal is an empty file, created exclusively. So hooks that run at once need no lock, and no count can be torn.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from denominator.model import Check

MOST_REFUSALS = 3


def claim_refusal(state: Path, asker: Sequence[str], failures: Iterable[Check]) -> bool:
    """Whether one more refusal was left, and is now counted. Raises `OSError` if it cannot be saved."""
    folder = state / "refusals"
    folder.mkdir(parents=True, exist_ok=True)
    key = hashlib.sha256(json.dumps([asker, sorted(map(_identity, failures))]).encode()).hexdigest()[:32]
    for number in range(1, MOST_REFUSALS + 1):
        with contextlib.suppress(FileExistsError):
            (folder / f"{key}.{number}").touch(exist_ok=False)
            return True
    return False


def _identity(check: Check) -> str:
    """Leaves out wording, output and line numbers: timings and quotations differ each time without any progress."""
    files = sorted(place.path for place in check.locations)
    numbers = (check.expected, check.observed)
    return json.dumps([check.code, check.contract, check.step, numbers, sorted(check.missing), files])
