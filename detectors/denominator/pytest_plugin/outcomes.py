"""Notes each failure before another hook can touch it, in the process that runs the tests."""

from __future__ import annotations

import os
import sys
from collections.abc import Generator
from typing import Any

import pytest

from denominator.pytest_plugin.probing import function_of

_NO_FAILURE = (pytest.skip.Exception, pytest.xfail.Exception, pytest.exit.Exception, KeyboardInterrupt)
_HOOKS = ("runtest_makereport", "runtest_logreport", "runtest_call", "pyfunc_call", "sessionfinish", "unconfigure")


class FailureWitness:
    """Its wrappers are the innermost. Only a test's last attempt counts, so a plugin that runs it again is honest."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._failures: dict[str, dict[str, Any]] = {}

    def notes(self) -> dict[str, Any]:
        hooks = (each for name in _HOOKS for each in getattr(self._config.hook, f"pytest_{name}").get_hookimpls())
        conftests = {each.plugin_name for each in hooks if each.plugin_name.endswith("conftest.py")}
        return {
            "failures": list(self._failures.values()),
            "hook_files": sorted(os.path.relpath(each, self._config.rootpath) for each in conftests),
        }

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        self._failures.pop(item.nodeid, None)
        return (yield)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, Any, Any]:
        __tracebackhide__ = True
        self._failures.pop(item.nodeid, None)
        return (yield from self._witnessing(item))

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Generator[None, Any, Any]:
        __tracebackhide__ = True
        self._failures.pop(pyfuncitem.nodeid, None)
        return (yield from self._witnessing(pyfuncitem))

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        # unittest's failures, and those of fixtures, show only here.
        if call.excinfo:
            self._note(item, call.excinfo.value)
        return report

    def _witnessing(self, item: pytest.Item) -> Generator[None, Any, Any]:
        __tracebackhide__ = True
        try:
            return (yield)
        except BaseException as error:
            self._note(item, error)
            raise

    def _note(self, item: pytest.Item, error: BaseException) -> None:
        unittest = sys.modules.get("unittest")
        harmless = (*_NO_FAILURE, unittest.SkipTest) if unittest else _NO_FAILURE
        if isinstance(error, harmless) or (isinstance(error, BaseExceptionGroup) and not error.split(harmless)[1]):
            return
        code = function.__code__ if (function := function_of(item)) else None
        failure = {
            "name": item.nodeid,
            "path": code.co_filename if code else str(item.path),
            "line": code.co_firstlineno if code else None,
            "error": type(error).__name__,
            "is_assertion": isinstance(error, AssertionError | pytest.fail.Exception),
            "is_marked_xfail": item.get_closest_marker("xfail") is not None,
        }
        self._failures.setdefault(item.nodeid, failure)
