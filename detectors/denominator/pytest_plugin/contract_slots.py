"""Which test item each check of a contract belongs to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.contract.model import Step
from denominator.engine.run.session import Session
from denominator.model import Check

WHOLE_RUN = "run"
"""The item for the checks that need no key."""
_RECORD = "record"


class Slot(NamedTuple):
    """One item, as plain data that can be sent to a worker. `contract` is a path from the top of the checkout."""

    file: str
    contract: str
    step: str | None
    key: str
    line: int


def slots_of(session: Session) -> list[Slot]:
    """A slot for each key that asks for a check, in the order written, and last the one for all other checks."""
    slots: list[Slot] = []
    whole_run: list[Slot] = []
    for file, run in zip(session.files, session.runs, strict=True):
        contract = run.contract
        keys: list[tuple[str | None, str, int]] = [(None, key, contract.lines.get(key, 1)) for key in contract.asked]
        keys += [(step.id, key, step.lines.get(key, step.line)) for step in contract.steps for key in _keys(step)]
        place, name = str(session.checkout.top / file.path), run.root.to_top(contract.path)
        slots += [Slot(place, name, *key) for key in keys]
        whole_run = whole_run or [Slot(place, name, None, WHOLE_RUN, 1)]
    return slots + whole_run


def slot_for(check: Check, slots: Sequence[Slot]) -> Slot:
    """Every check has a slot, so that none is lost: its key's, else its step's first, else the whole run's."""
    section = [slot for slot in slots if (slot.contract, slot.step) == (check.contract, check.step)]
    for slot in section:
        if slot.key == check.key:
            return slot
    if check.step and section:
        return next((slot for slot in section if slot.key == "produces"), section[0])
    return slots[-1]


def _keys(step: Step) -> Iterator[str]:
    if step.needs_record:
        yield _RECORD
    yield from step.asked
