"""A contract in pytest's collection tree: the file, its steps, and an item for each key."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from denominator.pytest_plugin.contract_slots import Slot


class ContractItem(pytest.Item):
    def __init__(self, *, slot: Slot, settle: Callable[[ContractItem], None], **node: Any) -> None:
        super().__init__(**node)
        self.slot = slot
        self._settle = settle
        self.add_marker("detect_contract")

    def runtest(self) -> None:
        self._settle(self)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.slot.line - 1, "::".join(filter(None, [self.path.name, self.slot.step, self.name]))


class StepNode(pytest.Collector):
    def __init__(self, *, slots: Sequence[Slot], settle: Callable[[ContractItem], None], **node: Any) -> None:
        super().__init__(**node)
        self._slots = slots
        self._settle = settle

    def collect(self) -> Iterator[ContractItem]:
        for slot in self._slots:
            yield ContractItem.from_parent(self, name=slot.key, slot=slot, settle=self._settle)


class ContractNode(pytest.File):
    def __init__(self, *, slots: Sequence[Slot], settle: Callable[[ContractItem], None], **node: Any) -> None:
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
