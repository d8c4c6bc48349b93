"""`--detect-contract`: the contracts' checks as test items.

The items are collected and selected like any others, then held back from the loop that runs the suite. So they come
last whatever reorders the tests, after the session's fixtures are torn down, and under xdist on the controller.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from denominator.engine.registry import load_registry
from denominator.engine.run.judgement import judge_run
from denominator.engine.run.session import open_session
from denominator.errors import UsageError
from denominator.evidence.trials.temp_dirs import COPY_VARIABLE
from denominator.model import Check, Report
from denominator.pytest_plugin.contract_nodes import ContractItem, ContractNode, ItemSlot, slot_for, slots_of
from denominator.pytest_plugin.contract_options import INSIDE_A_CONTRACT, contract_options, own_files
from denominator.pytest_plugin.contract_outcomes import conclude, describe_error

_SLOTS = "detect_contract_slots"


def add_contract_items(config: pytest.Config, *, warn_only: bool) -> None:
    config.addinivalue_line("markers", "detect_contract: a check of a contract, added by --detect-contract")
    # In a scratch copy a failing item would pass for the failing test that `must_fail` looks for.
    if not os.environ.get(INSIDE_A_CONTRACT) and not os.environ.get(COPY_VARIABLE):
        config.pluginmanager.register(ContractItems(config, warn_only=warn_only), "denominator-contract-items")


class ContractItems:
    def __init__(self, config: pytest.Config, *, warn_only: bool) -> None:
        self._config = config
        self._warn_only = warn_only
        self._options = contract_options(config)
        self._slots: list[ItemSlot] = []
        self._named_as_arguments: set[str] = set()
        self._chosen_by_workers: set[ItemSlot] | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        if (given := getattr(self._config, "workerinput", None)) is not None:
            self._slots = [ItemSlot(*slot) for slot in given.get(_SLOTS, ())]
            return
        try:
            with open_session(self._options, load_registry()) as session:
                self._slots = slots_of(session)
        except UsageError as error:
            raise pytest.UsageError(describe_error(error)) from None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> ContractNode | None:
        """An item's id may be given as an argument, as a test's may."""
        for file in self._files if parent.session.isinitpath(file_path) else ():
            if os.path.realpath(file) == os.path.realpath(file_path):
                self._named_as_arguments.add(file)
                return self._node(parent, file)
        return None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> Generator[None]:
        for file in self._files:
            if file not in self._named_as_arguments:
                items.extend(session.genitems(self._node(session, file)))
        yield

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> Generator[None]:
        suite, ours = self._parted(session.items)
        if (output := getattr(self._config, "workeroutput", None)) is not None:
            output[_SLOTS] = [tuple(item.slot) for item in ours]
            session.items[:] = suite
        else:
            session.items[:] = [*suite, *ours]
        yield

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[_SLOTS] = [tuple(slot) for slot in self._slots]

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if (chosen := getattr(node, "workeroutput", {}).get(_SLOTS)) is not None:
            self._chosen_by_workers = {ItemSlot(*slot) for slot in chosen}

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        if self._config.getoption("collectonly"):
            return (yield)
        suite, ours = self._parted(session.items)
        session.items[:] = suite
        try:
            result = yield
        finally:
            session.items.extend(ours)
        if self._config.pluginmanager.has_plugin("dsession"):
            ours = self._items_of_the_controller(session)
            session.testscollected += len(ours)
        for item, following in zip(ours, [*ours[1:], None], strict=False):
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
            if session.shouldfail:
                raise session.Failed(session.shouldfail)
            if session.shouldstop:
                raise session.Interrupted(session.shouldstop)
        return result

    @property
    def _files(self) -> list[str]:
        return list(dict.fromkeys(slot.file for slot in self._slots))

    def _node(self, parent: pytest.Collector, file: str) -> ContractNode:
        slots = [slot for slot in self._slots if slot.file == file]
        return ContractNode.from_parent(parent, path=Path(os.path.normpath(file)), slots=slots, settle=self._settle)

    def _parted(self, items: Sequence[pytest.Item]) -> tuple[list[pytest.Item], list[ContractItem]]:
        ours = [item for item in items if isinstance(item, ContractItem)]
        ours.sort(key=lambda item: self._slots.index(item.slot))
        return [item for item in items if not isinstance(item, ContractItem)], ours

    def _items_of_the_controller(self, session: pytest.Session) -> list[ContractItem]:
        """Those that the workers selected, or all if no worker lived to say."""
        chosen = self._chosen_by_workers
        items = [item for file in self._files for item in self._node(session, file).items()]
        return self._parted([item for item in items if chosen is None or item.slot in chosen])[1]

    def _settle(self, item: ContractItem) -> None:
        if isinstance(self._judgement, str):
            pytest.fail(self._judgement, pytrace=False)
        report, by_slot = self._judgement
        is_whole_run = item.slot == self._slots[-1]
        conclude(item, by_slot[item.slot], report, warn_only=self._warn_only, is_whole_run=is_whole_run)

    @cached_property
    def _judgement(self) -> tuple[Report, dict[ItemSlot, list[Check]]] | str:
        """Made once, for the first item that runs. Text says why there is none."""
        try:
            report = judge_run(replace(self._options, host_files=own_files(self._config)))
        except UsageError as error:
            return describe_error(error)
        by_slot: defaultdict[ItemSlot, list[Check]] = defaultdict(list)
        for check in report.checks:
            by_slot[slot_for(check, self._slots)].append(check)
        return report, by_slot
