"""Which base each of an agent's sessions is judged from. Sessions in one worktree never move each other's."""

from __future__ import annotations

import contextlib
import hashlib
import json
import shutil
import time
from pathlib import Path
from typing import Any

from denominator.errors import Unavailable, UsageError
from denominator.evidence.attempts import SESSIONS, Attempt, Attempts
from denominator.evidence.attempts.records import read_record, write_record
from denominator.evidence.checkout.location import Checkout
from denominator.evidence.history import History
from denominator.evidence.record import snapshot

_OPENED_BY_SESSION = "opened-by-session"
_SECONDS_KEPT = 30 * 24 * 3600


def digest_of(value: object) -> str:
    """A name that is safe for a file, whatever an agent sent."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def work_digest(history: History) -> str:
    """Differs when the run's files do."""
    try:
        return digest_of(snapshot(history))
    except Unavailable:
        return ""


def recall(place: Path) -> dict[str, Any]:
    """Empty for a record that is missing or damaged: to forget only makes the hook ask again."""
    try:
        return read_record(place)[0]
    except UsageError:
        return {}


def remember(place: Path, **fields: object) -> None:
    """Raises `OSError`."""
    known = recall(place)
    if known | fields != known:
        place.parent.mkdir(parents=True, exist_ok=True)
        write_record(place, known | fields)


def is_opened_by_hand(attempt: Attempt) -> bool:
    """Such an attempt may be a job of many sessions, so none of them replaces it."""
    return not (attempt.frozen.folder / _OPENED_BY_SESSION).exists()


def forget_old_sessions(checkout: Checkout) -> None:
    """Each session's base holds copies of uncommitted files, so they would pile up."""
    oldest = time.time() - _SECONDS_KEPT
    for mark in checkout.state.glob(f"attempts/*/{_OPENED_BY_SESSION}"):
        with contextlib.suppress(OSError):
            if mark.stat().st_mtime < oldest:
                shutil.rmtree(mark.parent)


class AgentSession:
    """Methods that write raise `OSError`."""

    def __init__(self, checkout: Checkout, name: str) -> None:
        self._attempts = Attempts(checkout)
        self._place = checkout.state / SESSIONS / f"{digest_of(name)}.json"
        self._latest = checkout.state / SESSIONS / "latest.json"
        self._record = recall(self._place)

    @property
    def is_known(self) -> bool:
        return "attempt" in self._record

    @property
    def work_at_rest(self) -> str | None:
        """The digest of its work when it last stopped. None if it was sent back then, or has not stopped."""
        return self._record.get("at_rest")

    def attempt(self) -> Attempt | None:
        """A session whose start went unseen takes up where the latest one began, or left its failures."""
        current = self._attempts.current()
        if current and is_opened_by_hand(current):
            return current
        name = (self._record if self.is_known else recall(self._latest)).get("attempt")
        if not name:
            return None if self.is_known else current
        if current and current.frozen.folder.name == name:
            return current
        with contextlib.suppress(UsageError):
            return self._attempts.named(str(name))
        return current

    def begins_at(self, attempt: Attempt) -> None:
        self.leaves(attempt, "")
        remember(self._place, attempt=attempt.frozen.folder.name, at_rest=None)

    def stops(self, attempt: Attempt | None, work_at_rest: str | None) -> None:
        remember(self._place, attempt=attempt and attempt.frozen.folder.name, at_rest=work_at_rest)

    def has_left(self, work: str) -> bool:
        return recall(self._latest).get("work") == work

    def leaves(self, attempt: Attempt, work: str) -> None:
        """Make this the base of the next session that has no start of its own."""
        (attempt.frozen.folder / _OPENED_BY_SESSION).touch()
        remember(self._latest, attempt=attempt.frozen.folder.name, work=work)
