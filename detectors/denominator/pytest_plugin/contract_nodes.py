"""A contract in pytest's collection tree (the file, its steps, an item for each key), and each check's item."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from denominator.contract.model import Step
from denominator.engine.run.session import Session
from denominator.model import Check

WHOLE_RUN = "run"
"""The item for the checks that need no key."""
_RECORD = "record"


class ItemSlot(NamedTuple):
    """One item, as plain data that can be sent to a worker. `contract` is a path from the top of the checkout."""

    file: str
    contract: str
    step: str | None
    key: str
    line: int
    leads: bool = False


def slots_of(session: Session) -> list[ItemSlot]:
    """A slot for each key that asks for a check, in the order written, and last the one for all other checks."""
    slots: list[ItemSlot] = []
    whole_run: list[ItemSlot] = []
    for run in (run for run in session.runs if run.contract.path):
        contract, name = run.contract, run.root.to_top(run.contract.path)
        place = str(session.checkout.top / name)
        whole_run = whole_run or [ItemSlot(place, name, None, WHOLE_RUN, 1)]
        if skip := run.skip():
            slots.append(ItemSlot(place, name, None, skip.key, contract.lines[skip.key]))
            continue
        slots += [ItemSlot(place, name, None, key, contract.lines.get(key, 1)) for key in contract.asked]
        for step in contract.steps:
            if skip := run.skip(step):
                slots.append(ItemSlot(place, name, step.id, skip.key, step.lines[skip.key]))
                continue
            leading = [key for key in step.asked if step.keys[key].leads]
            slots += [
                ItemSlot(place, name, step.id, key, step.lines.get(key, step.line), key in leading)
                for key in _keys(step)
            ]
    return slots + whole_run


def slot_for(check: Check, slots: Sequence[ItemSlot]) -> ItemSlot:
    """Every check has a slot: its key's, else its step's leading or first one, else the whole run's."""
    section = [slot for slot in slots if (slot.contract, slot.step) == (check.contract, check.step)]
    for slot in section:
        if slot.key == check.key:
            return slot
    if check.step and section:
        return next((slot for slot in section if slot.leads), section[0])
    return slots[-1]


def _keys(step: Step) -> Iterator[str]:
    if step.needs_record:
        yield _RECORD
    yield from step.asked


class ContractItem(pytest.Item):
    def __init__(self, *, slot: ItemSlot, settle: Callable[[ContractItem], None], **node: Any) -> None:
        super().__init__(**node)
        self.slot = slot
        self._settle = settle
        self.add_marker("detect_contract")

    def runtest(self) -> None:
        self._settle(self)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.slot.line - 1, "::".join(filter(None, [self.path.name, self.slot.step, self.name]))


class StepNode(pytest.Collector):
    def __init__(self, *, slots: Sequence[ItemSlot], settle: Callable[[ContractItem], None], **node: Any) -> None:
        super().__init__(**node)
        self._slots = slots
        self._settle = settle

    def collect(self) -> Iterator[ContractItem]:
        for slot in self._slots:
            yield ContractItem.from_parent(self, name=slot.key, slot=slot, settle=self._settle)


class ContractNode(pytest.File):
    def __init__(self, *, slots: Sequence[ItemSlot], settle: Callable[[ContractItem], None], **node: Any) -> None:
        super().__init__(**node)
        self._slots = slots
        self._settle = settle

    def collect(self) -> Iterator[StepNode | ContractItem]:
        for step in dict.fromkeys(slot.step for slot in self._slots if slot.step):
            slots = [slot for slot in self._slots if slot.step == step]
            yield StepNode.from_parent(self, name=step, slots=slots, settle=self._settle)
        for slot in self._slots:
            if slot.step is None:
                yield ContractItem.from_parent(self, name=slot.key, slot=slot, settle=self._settle)

    def items(self) -> Iterator[ContractItem]:
        """Every item, without a word to the collection hooks."""
        for node in self.collect():
            yield from node.collect() if isinstance(node, StepNode) else [node]
