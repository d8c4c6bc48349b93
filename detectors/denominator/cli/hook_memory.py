"""What a stop hook has said in a session, so that it neither nags nor holds an agent for ever."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from denominator.evidence.attempts import SESSIONS
from denominator.evidence.attempts.agent_sessions import digest_of, recall, remember
from denominator.model import Check

MOST_REFUSALS = 3


def claim_refusal(state: Path, asker: Sequence[object], failures: Iterable[Check]) -> bool:
    """Whether one more refusal was left, and is now counted. Raises `OSError` if it cannot be saved.

    Each refusal is an empty file, created exclusively, so hooks that run at once need no lock.
    """
    folder = state / "refusals"
    folder.mkdir(parents=True, exist_ok=True)
    key = digest_of([asker, sorted(map(_identity, failures))])
    for number in range(1, MOST_REFUSALS + 1):
        with contextlib.suppress(FileExistsError):
            (folder / f"{key}.{number}").touch(exist_ok=False)
            return True
    return False


class HookMemory:
    """`scope` is the session and what this hook judges, as a session may have several hooks."""

    def __init__(self, state: Path, scope: object) -> None:
        self._place = state / SESSIONS / f"{digest_of(scope)}.said.json"
        record = recall(self._place)
        self._asked, self._told, self._waited = (set(record.get(key, ())) for key in ("asked", "told", "waited"))
        self._red: dict[str, list[str]] = record.get("red", {})
        self.recoveries: int = record.get("recoveries", 0)
        """How often all was mended. A fault that comes back after that is refused anew."""

    def save(self) -> None:
        """Raises `OSError`."""
        sets = {"asked": sorted(self._asked), "told": sorted(self._told), "waited": sorted(self._waited)}
        remember(self._place, **sets, red=self._red, recoveries=self.recoveries)

    def begins_to_wait(self, tasks: Sequence[str]) -> bool:
        """The same tasks excuse one stop only, or one that never ends would switch the hook off."""
        key = digest_of(sorted(tasks))
        is_new = bool(tasks) and key not in self._waited
        self._waited.add(key)
        return is_new

    def ask(self, checks: Sequence[Check]) -> list[Check]:
        """Those that the agent was not asked about. What it has put right is forgotten."""
        new = [check for check in checks if not _deeds(check) <= self._asked | self._told]
        self._asked = {deed for check in checks for deed in _deeds(check)}
        return new

    def tell(self, checks: Sequence[Check]) -> list[Check]:
        """Those that the person was not told of."""
        new = [check for check in checks if not _deeds(check) <= self._told]
        self._told.update(*map(_deeds, checks))
        return new

    def count_tries(self, failures: Sequence[Check], work: str) -> list[int]:
        """For each failure, on how many versions of the work it has stood, with no progress between them."""
        self.recoveries += bool(self._red and not failures)
        names = list(map(_identity, failures))
        self._red = {name: sorted({*self._red.get(name, ()), work}) for name in names}
        return [len(self._red[name]) for name in names]


def _deeds(check: Check) -> set[str]:
    """One for each thing that a finding lists, so that to restore one of two tests raises no new question.

    Folders are left out, so that to move a file raises none either.
    """
    files = sorted(place.path.rpartition("/")[2] for place in check.locations)
    return {digest_of([check.code, files, each]) for each in check.missing or [check.message]}


def _identity(check: Check) -> str:
    """Leaves out wording, output and line numbers: timings and quotations differ each time without any progress."""
    files = sorted(place.path for place in check.locations)
    numbers = (check.expected, check.observed)
    return digest_of([check.code, check.contract, check.step, numbers, sorted(check.missing), files])
