"""Notices when an attempt passes on work that was there before its latest run."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path

from denominator.errors import Unavailable, UsageError
from denominator.evidence.attempts import Attempt
from denominator.evidence.attempts.records import read_record, write_record
from denominator.evidence.history import History
from denominator.model import counted

_RESUMED, _PASSED = "work-at-resume.json", "work-at-pass.json"
_ADVICE = "A new run needs `detect start --fresh`, or it passes on the earlier one's work."


class EarlierWork:
    """Compares the run's files by size and time, since an idle run writes none. It only adds a note, so never fails."""

    def __init__(self, top: Path, attempt: Attempt, history: History) -> None:
        self._top, self._attempt, self._history = top, attempt, history

    def mark_resume(self) -> None:
        self._mark(self._attempt.folder / _RESUMED)

    def mark_pass(self) -> None:
        self._mark(self._attempt.folder / _PASSED)

    def note(self, bookkeeping: Collection[str]) -> str | None:
        """What to say beside a pass. `bookkeeping` names the files that only record the run."""
        for name, event in ((_RESUMED, "was resumed"), (_PASSED, "was last judged and passed")):
            with contextlib.suppress(OSError, UsageError, Unavailable, KeyError, TypeError, AttributeError):
                record, _ = read_record(self._attempt.folder / name)
                then = {path: stamp for path, stamp in record["files"].items() if path not in bookkeeping}
                now = {path: stamp for path, stamp in self._stamps().items() if path not in bookkeeping}
                since = f"since this attempt {event}, at {record['time']}"
                if now and now == then:
                    return f"No file has changed {since}. {_ADVICE}"
                if name == _RESUMED and (old := len(now.items() & then.items())):
                    return f"Of the run's {counted(len(now), 'file')}, {old} did not change {since}. {_ADVICE}"
        return None

    def _mark(self, place: Path) -> None:
        with contextlib.suppress(OSError, UsageError, Unavailable):
            write_record(place, {"time": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC", "files": self._stamps()})

    def _stamps(self) -> dict[str, str]:
        frozen, history = self._attempt.frozen, self._history
        changed = {path for change in history.changes() for path in change.paths}
        # The contract's ignored outputs are work too, though they are not among the changes.
        watched = history.after.select(frozen.watched)
        ignored = [path for path in watched if path in frozen.ignored or not history.before.exists(path)]
        made = [path for path in ignored if path not in frozen.ignored or self._is_newer(path)]
        return {path: self._stamp(path) for path in changed.union(made)}

    def _is_newer(self, path: str) -> bool:
        return os.lstat(self._top / path).st_mtime > self._attempt.frozen.taken.timestamp()

    def _stamp(self, path: str) -> str:
        try:
            found = os.lstat(self._top / path)
        except OSError:
            return ""
        return f"{found.st_size} {found.st_mtime_ns}"
