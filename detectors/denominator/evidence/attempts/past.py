"""Every attempt of a worktree, with its steps and reports. What is damaged is named, and the rest still read."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from denominator.errors import UsageError
from denominator.evidence.atomic import write_whole
from denominator.evidence.attempts import ATTEMPT_FILE, ATTEMPT_ID, Attempt, Attempts
from denominator.evidence.attempts.records import read_record
from denominator.evidence.attempts.steps import StepLog, read_step
from denominator.evidence.checkout.location import OPEN_ATTEMPT, Checkout
from denominator.evidence.record import StepRecord
from denominator.patterns import regex
from denominator.values import immutable

_REPORTS = "reports"
_STAMP = "%Y%m%d-%H%M%S-%f"
_REPORT_NAME = regex(r"(\d{8}-\d{6}-\d{6})-[0-9a-f]{8}\.json")


@immutable
class PastReport:
    path: Path
    made: datetime
    verdict: str
    failed: int


@dataclass
class PastAttempt:
    id: str
    is_open: bool
    parent: str | None = None
    started: datetime | None = None
    contracts: list[str] = field(default_factory=list)
    steps: list[StepRecord] = field(default_factory=list)
    reports: list[PastReport] = field(default_factory=list)
    damage: list[str] = field(default_factory=list)


@immutable
class Past:
    """Oldest first. `damage` is what belongs to no attempt."""

    attempts: list[PastAttempt]
    damage: list[str]


def save_report(attempt: Attempt, text: str) -> None:
    """Raises `OSError`."""
    folder = attempt.folder / _REPORTS
    folder.mkdir(exist_ok=True)
    write_whole(folder / f"{datetime.now(UTC):{_STAMP}}-{os.urandom(4).hex()}.json", text.encode())


def read_past(checkout: Checkout) -> Past:
    folder, pointer = checkout.state / "attempts", checkout.state / OPEN_ATTEMPT
    damage: list[str] = []
    opened = None
    with _noting(damage, pointer):
        opened = Attempts(checkout).open_id()
    attempts = {
        name: _attempt(folder / name, name == opened)
        for name in _names(folder, damage)
        if ATTEMPT_ID.fullmatch(name) and (name == opened or _was_begun(folder / name))
    }
    if opened is not None and not any(each.is_open for each in attempts.values()):
        damage.append(f"{pointer} names an attempt that is not there")
    for holder in attempts.values():
        with _noting(holder.damage, folder / holder.id):
            for place in StepLog(folder / holder.id).places():
                with _noting(holder.damage, place):
                    record = read_step(place)
                    attempts.get(record.attempt, holder).steps.append(record)
    for attempt in attempts.values():
        attempt.steps.sort(key=lambda record: record.started)
    return Past(sorted(attempts.values(), key=_age), damage)


def _was_begun(folder: Path) -> bool:
    """False for what a `detect start` has made so far, if it is still at work or was killed."""
    return any(os.path.lexists(place) for place in (folder / ATTEMPT_FILE, folder / _REPORTS, StepLog(folder).folder))


def _age(attempt: PastAttempt) -> str:
    return attempt.started.strftime(_STAMP) if attempt.started else attempt.id


def _attempt(folder: Path, is_open: bool) -> PastAttempt:
    attempt = PastAttempt(folder.name, is_open)
    with _noting(attempt.damage, folder / ATTEMPT_FILE):
        record, _ = read_record(folder / ATTEMPT_FILE)
        attempt.parent = str(record["parent"]) if record["parent"] else None
        attempt.started = datetime.fromisoformat(record["started"])
        attempt.contracts = list(map(str, record["contracts"]))
    for name in _names(folder / _REPORTS, attempt.damage):
        if stamp := _REPORT_NAME.fullmatch(name):
            with _noting(attempt.damage, place := folder / _REPORTS / name):
                report = json.loads(place.read_bytes())
                made = datetime.strptime(stamp[1], _STAMP).replace(tzinfo=UTC)
                failed = sum(check["status"] == "fail" for check in report["checks"])
                attempt.reports.append(PastReport(place, made, str(report["verdict"]), failed))
    return attempt


def _names(folder: Path, damage: list[str]) -> list[str]:
    with _noting(damage, folder), contextlib.suppress(FileNotFoundError):
        return sorted(os.listdir(folder))
    return []


@contextlib.contextmanager
def _noting(damage: list[str], place: Path) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        damage.append(error.message)
    except OSError as error:
        damage.append(f"{place} cannot be read: {error.strerror}")
    except (KeyError, TypeError, ValueError, RecursionError):
        damage.append(f"{place} is damaged")
