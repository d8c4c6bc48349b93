"""Takes notes in the process that collects and runs the tests. Under pytest-xdist each worker has its own."""

from __future__ import annotations

import contextlib
import sys
from collections import ChainMap, defaultdict
from collections.abc import Generator, Iterator
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import pytest

from denominator.pytest_plugin.outcomes import FailureWitness
from denominator.pytest_plugin.probing import IN_A_HELPER, PROBE, Probed, function_of, key_of, probed

OUTPUT_KEY = "denominator_notes"


class Observer:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self.witness = FailureWitness(config)
        self._files: dict[str, set[str]] = {name: set() for name in ("collected", "opened", "visited", "ignored")}
        self._found: list[pytest.Item] = []
        self._definitions: list[list[pytest.Item]] = []
        self._selected: list[pytest.Item] = []
        self._probed: dict[tuple[FunctionType, type | None], Probed | None] = {}
        self._reached: set[str] = set()
        self._modules: dict[str, str] = {}
        self._crashes: list[str] = []

    def notes(self) -> dict[str, Any]:
        """Plain data, which a worker can send."""
        notes: dict[str, Any] = {}
        with self._surviving():
            # Tests write modules of their own into their temporary folders, under any name.
            late = {name: file for name, file in _imported() if "pytest-of-" not in file}
            notes = {
                **{name: sorted(files) for name, files in self._files.items()},
                "selected": [item.nodeid for item in self._selected],
                "deselected": max(len(self._found) - len(self._selected), 0),
                "modules": late | self._modules,
                "reached": sorted(self._reached),
                "idle": self._idle(),
                "allowances": list(self._allowances()),
                **self.witness.notes(),
            }
        return {**notes, "crashes": self._crashes}

    @pytest.hookimpl(wrapper=True)
    def pytest_ignore_collect(self, collection_path: Path) -> Generator[None, bool | None, bool | None]:
        is_ignored = yield
        if is_ignored:
            self._files["ignored"].add(str(collection_path))
        return is_ignored

    def pytest_collect_file(self, file_path: Path) -> None:
        if file_path.suffix == ".py":
            self._files["visited"].add(str(file_path))

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Module) and type(collector).__name__ != "DoctestModule":
            self._files["opened" if report.passed else "collected"].add(str(collector.path))
        elif isinstance(collector, pytest.Directory) and not report.passed:
            self._files["ignored"].add(str(collector.path))
        return report

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if is_the_projects(item):
            self._found.append(item)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        with self._surviving():
            self._selected = list(filter(is_the_projects, session.items))
            self._modules = dict(_imported())
            self._definitions = _by_definition(self._found)
            for item, *_ in self._definitions:
                self._files["collected"].add(str(item.path))
                # An inherited test is defined in a file that may give no test of its own.
                if getattr(item, "cls", None) and (function := function_of(item)):
                    self._files["collected"].add(function.__code__.co_filename)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        function = twin = None
        with self._surviving():
            function = function_of(item)
            twin = function and self._twin(function, item)
        if function is None or twin is None:
            return (yield)
        key, twins = key_of(function), {**dict(twin.helpers), function: twin.code}
        originals = {each: each.__code__ for each in twins}
        for each, code in twins.items():
            each.__globals__[PROBE] = self._reached
            each.__code__ = code
        self._reached.discard(IN_A_HELPER)
        try:
            return (yield)
        finally:
            if IN_A_HELPER in self._reached:
                self._reached.add(key)
            for each, code in originals.items():
                each.__code__ = code

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput[OUTPUT_KEY] = self.notes()

    def _twin(self, function: FunctionType, item: pytest.Item) -> Probed | None:
        if key_of(function) in self._reached:
            return None
        # Each class that inherits a test may give it other helpers.
        owner = getattr(item, "cls", None)
        if (function, owner) not in self._probed:
            scope = ChainMap({"self": owner}, getattr(item, "funcargs", {}), function.__globals__)
            self._probed[function, owner] = probed(function, scope, self._config)
        if self._probed[function, owner] is None:
            self._reached.add(key_of(function))
        return self._probed[function, owner]

    def _idle(self) -> dict[str, dict[str, Any]]:
        idle: dict[str, dict[str, Any]] = {}
        unreached = {each: twin for (each, _), twin in self._probed.items() if key_of(each) not in self._reached}
        for items in self._definitions if unreached else ():
            if (function := function_of(items[0])) and (twin := unreached.get(function)):
                test = {
                    "path": twin.code.co_filename,
                    "name": twin.code.co_qualname,
                    "line": twin.code.co_firstlineno,
                    "assertion_line": twin.assertion_line,
                    "forbids_only": twin.forbids_only,
                    "ids": [],
                }
                idle.setdefault(key_of(function), test)["ids"].extend(item.nodeid for item in items)
        return idle

    def _allowances(self) -> Iterator[dict[str, Any]]:
        for item in self._selected:
            for mark in item.iter_markers("detect_allow"):
                code = function.__code__ if (function := function_of(item)) else None
                reason = mark.kwargs.get("reason", mark.args[1] if mark.args[1:] else "")
                yield {
                    "id": item.nodeid,
                    "path": code.co_filename if code else str(item.path),
                    "line": code.co_firstlineno if code else 0,
                    "name": code.co_name if code else item.name,
                    "code": str(mark.args[0] if mark.args else mark.kwargs.get("code", "")),
                    "reason": str(reason or "").strip(),
                }

    @contextlib.contextmanager
    def _surviving(self) -> Iterator[None]:
        """A fault of ours is reported at the end, and is never a test's."""
        try:
            yield
        except Exception as error:
            self._crashes.append(f"{type(error).__name__}: {error}")


def is_the_projects(item: pytest.Item) -> bool:
    """A contract's checks are items too, and must not stand in for tests."""
    return not type(item).__module__.startswith("denominator.")


def _by_definition(items: list[pytest.Item]) -> list[list[pytest.Item]]:
    """The parameters of one test together."""
    groups = defaultdict(list)
    for item in items:
        groups[id(item.parent), getattr(item, "originalname", item.name)].append(item)
    return list(groups.values())


def _imported() -> Iterator[tuple[str, str]]:
    for name, module in list(sys.modules.items()):
        if issubclass(type(module), ModuleType) and name.partition(".")[0] not in sys.stdlib_module_names:
            # Any ordinary look-up would make a lazy module load itself.
            file = object.__getattribute__(module, "__dict__").get("__file__")
            if isinstance(file, str) and file.endswith(".py"):
                yield name, file
