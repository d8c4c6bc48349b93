"""The step records of an attempt: one file each, kept beside the base, so that every resume shares them."""

from __future__ import annotations

import os
import time
from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from denominator.errors import UsageError
from denominator.evidence.attempts.records import damaged, read_record, write_record
from denominator.evidence.checkout.location import advice_on_saving
from denominator.evidence.record import StepRecord

_KINDS: Mapping[str, type | tuple[type, ...]] = {
    "step": str,
    "command": list,
    "started": int,
    "finished": (int, type(None)),
    "exit_code": (int, type(None)),
    "tree": dict,
    "output": str,
    "contract": str,
    "folder": str,
    "attempt": str,
    "changed_tree": bool,
}


class StepLog:
    def __init__(self, base_folder: Path) -> None:
        self.folder = base_folder / "steps"

    def places(self) -> list[Path]:
        try:
            return sorted(self.folder / name for name in os.listdir(self.folder) if name.endswith(".json"))
        except FileNotFoundError:
            return []
        except OSError as error:
            raise damaged(self.folder, error.strerror or "it cannot be read") from None

    def read(self, enclosing: Collection[str] = ()) -> list[StepRecord]:
        """Oldest first. `enclosing` names the records of the commands that this process runs inside."""
        records = [replace(read_step(place), encloses_us=place.stem in enclosing) for place in self.places()]
        return sorted(records, key=lambda record: record.started)

    def now(self) -> int:
        """The time, but later than every record's, even if the clock was set back."""
        return max([time.time_ns(), *((record.finished or record.started) + 1 for record in self.read())])

    def write(self, name: str, record: StepRecord) -> None:
        try:
            self.folder.mkdir(exist_ok=True)
            write_record(self.folder / f"{name}.json", {key: v for key, v in asdict(record).items() if key in _KINDS})
        except OSError as error:
            raise UsageError(
                f"the step's record cannot be saved in {self.folder}: {error.strerror}",
                advice_on_saving(self.folder),
            ) from None


def read_step(place: Path) -> StepRecord:
    fields, _ = read_record(place)
    if not all(key in fields and isinstance(fields[key], kind) for key, kind in _KINDS.items()):
        raise damaged(place, "a field is missing or of the wrong kind")
    if not all(0 <= (fields[key] or 0) < 2**64 for key in ("started", "finished")):
        raise damaged(place, "its times are out of range")
    values: dict[str, Any] = {key: fields[key] for key in _KINDS} | {"command": tuple(map(str, fields["command"]))}
    return StepRecord(**values)
