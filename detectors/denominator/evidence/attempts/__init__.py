"""The attempts of one worktree.

Each has a folder that is complete before `current.json` names it, and that file is replaced in one step. So a writer
that dies, or several at once, leave one whole attempt open, and no lock is needed. A resume is named beside its base,
in `resumed.json`, so that a late one cannot bring back a base that was replaced or cleared.
"""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from datetime import UTC, datetime
from pathlib import Path

from denominator.errors import UsageError
from denominator.evidence.atomic import retry_while_in_use
from denominator.evidence.attempts.frozen import Frozen
from denominator.evidence.attempts.records import damaged, read_record, write_record
from denominator.evidence.checkout.location import OPEN_ATTEMPT, Checkout, advice_on_saving
from denominator.evidence.globs import Globs
from denominator.patterns import regex
from denominator.values import immutable

ATTEMPT_ID = regex(r"\d{8}-\d{6}-[0-9a-f]{8}")
ATTEMPT_FILE, _BASE, _RESUMED = "attempt.json", "base.json", "resumed.json"
SESSIONS = "sessions"


@immutable
class Attempt:
    """One try at a job. `base_digest` is a digest of the frozen base, which a resume shares with its `parent`."""

    id: str
    parent: str | None
    started: datetime
    contracts: tuple[str, ...]
    folder: Path
    base_digest: str
    frozen: Frozen = field(compare=False, repr=False)

    @property
    def commit(self) -> str | None:
        return self.frozen.commit


class Attempts:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._folder = checkout.state / "attempts"
        self._pointer = checkout.state / OPEN_ATTEMPT

    def current(self) -> Attempt | None:
        name = self.open_id()
        return self.named(name) if name else None

    def open_id(self) -> str | None:
        first = self._follow(self._pointer)
        return first and (self._follow(self._folder / first / _RESUMED) or first)

    def named(self, name: str) -> Attempt:
        return self._load(self._folder_named(name, self._folder))

    def begin(
        self,
        watched: Globs,
        sets: Mapping[str, Sequence[str]],
        contracts: Sequence[str],
        *,
        exclusive: bool = False,
        opens: bool = True,
        as_of: float | None = None,
    ) -> Attempt:
        """Freeze the present state as the base. An open attempt is replaced, or with `exclusive` is an error."""
        with self._new_folder() as folder:
            frozen = Frozen.take(self._checkout, folder, watched, sets, as_of)
            digest = write_record(folder / _BASE, frozen.to_record())
            attempt = Attempt(folder.name, None, frozen.taken, tuple(contracts), folder, digest, frozen)
            return self._open(attempt, self._pointer if opens else None, exclusive=exclusive)

    def open(self, attempt: Attempt) -> None:
        """Open one that was begun without `opens`. Raises `OSError`."""
        write_record(self._pointer, {"attempt": attempt.id})

    def resume(self) -> Attempt:
        """Open a new attempt on the base of the one that is open."""
        parent = self.current()
        if parent is None:
            raise UsageError("there is no open attempt to resume", "Begin one with `detect start`.")
        with self._new_folder() as folder:
            attempt = replace(parent, id=folder.name, parent=parent.id, started=datetime.now(UTC), folder=folder)
            return self._open(attempt, parent.frozen.folder / _RESUMED)

    def clear(self) -> Attempt | None:
        """End the open attempt, and return it if its record could be read. Its folder stays."""
        try:
            ended = self.current()
        except UsageError:
            ended = None
        try:
            retry_while_in_use(lambda: self._pointer.unlink(missing_ok=True))
        except OSError as error:
            raise UsageError(f"{self._pointer} cannot be removed: {error.strerror}") from None
        shutil.rmtree(self._checkout.state / SESSIONS, ignore_errors=True)
        return ended

    @contextlib.contextmanager
    def _new_folder(self) -> Iterator[Path]:
        folder = self._folder / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{os.urandom(4).hex()}"
        try:
            folder.mkdir(parents=True)
            try:
                yield folder
            except BaseException as error:
                # Ctrl-C may come just after the attempt was opened.
                if isinstance(error, Exception) or not (folder / ATTEMPT_FILE).exists():
                    shutil.rmtree(folder, ignore_errors=True)
                raise
        except OSError as error:
            raise UsageError(
                f"the attempt cannot be saved in {self._folder}: {error}",
                f"{advice_on_saving(self._folder)} Any attempt that was open still is.",
            ) from None

    def _open(self, attempt: Attempt, pointer: Path | None, *, exclusive: bool = False) -> Attempt:
        record = {
            "parent": attempt.parent,
            "started": attempt.started.isoformat(),
            "contracts": attempt.contracts,
            "base": attempt.frozen.folder.name,
            "seal": attempt.base_digest,
        }
        write_record(attempt.folder / ATTEMPT_FILE, record)
        if pointer:
            write_record(pointer, {"attempt": attempt.id}, exclusive=exclusive)
        return attempt

    def _follow(self, pointer: Path) -> str | None:
        if not os.path.lexists(pointer):
            return None
        try:
            record, _ = read_record(pointer)
        except UsageError:
            if os.path.lexists(pointer):
                raise
            # It was cleared just now.
            return None
        return self._folder_named(record.get("attempt"), pointer).name

    def _load(self, folder: Path) -> Attempt:
        place = folder / ATTEMPT_FILE
        record, _ = read_record(place)
        origin = self._folder_named(record.get("base"), place)
        base, digest = read_record(origin / _BASE)
        if digest != record.get("seal"):
            raise damaged(origin / _BASE, f"it does not match the digest in {place}")
        try:
            parent, contracts = record["parent"], record["contracts"]
            if not isinstance(contracts, list) or not all(isinstance(name, str) for name in [parent or "", *contracts]):
                raise TypeError
            started = datetime.fromisoformat(record["started"])
            return Attempt(
                folder.name, parent, started, tuple(contracts), folder, digest, Frozen.from_record(origin, base)
            )
        except (KeyError, TypeError, ValueError, AttributeError):
            raise damaged(place, "a field is missing or of the wrong kind") from None

    def _folder_named(self, name: object, source: Path) -> Path:
        if not isinstance(name, str) or not ATTEMPT_ID.fullmatch(name):
            raise damaged(source, "it names no attempt")
        return self._folder / name
