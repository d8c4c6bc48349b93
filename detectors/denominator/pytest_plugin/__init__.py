"""The pytest plugin's entry. Every pytest run imports it, so it imports nothing of ours until it is asked to."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Generator
from typing import Any

import pytest

_MODES = {
    **dict.fromkeys(("true", "yes", "on", "1"), "fail"),
    **dict.fromkeys(("false", "no", "off", "0", ""), "off"),
    "warn": "warn",
}


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    group = parser.getgroup("detect", "suites that pass without checking (Denominator)")
    # Loaded by a conftest's `pytest_plugins`, the plugin gets no later chance.
    if any(name.endswith("conftest.py") for name, _ in pluginmanager.list_name_plugin()):
        _add_detect_if_unknown(parser, ["--detect"])
    group.addoption(
        "--detect-warn",
        action="store_const",
        const="warn",
        dest="detect_mode",
        help="Like --detect, but findings leave the exit code alone.",
    )
    group.addoption(
        "--detect-contract",
        action="append",
        default=[],
        dest="detect_contract",
        metavar="FILE",
        help="Run this contract's checks as test items, after the suite's own. May be repeated.",
    )
    group.addoption("--detect-base", metavar="REF", help="The commit that --detect-contract judges the run against.")
    parser.addini("detect", "true, false or warn: the default for --detect and --detect-warn.", default="false")
    parser.addini("detect_contract", "Contracts whose checks run as test items.", type="paths", default=[])


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> Generator[None, None, None]:
    __tracebackhide__ = True
    known = early_config.known_args_namespace
    mode = known.detect_mode or ("fail" if _is_detect_unknown(parser, args) else _configured_mode(early_config))
    with contextlib.ExitStack() as stack:
        if mode != "off":
            from denominator.pytest_plugin.watching import watching_the_start

            stack.enter_context(watching_the_start(early_config, warn_only=mode == "warn"))
        result = yield
    _add_detect_if_unknown(parser, ["--detect"] if getattr(known, "help", False) else args)
    return result


def _add_detect_if_unknown(parser: pytest.Parser, args: list[str]) -> None:
    """`--detect` is added last, and only when it is used, since a project may have an option of that name."""
    if _is_detect_unknown(parser, args):
        parser.getgroup("detect").addoption(
            "--detect",
            action="store_const",
            const="fail",
            dest="detect_mode",
            help="Judge the suite as it runs, and fail the session on a finding.",
        )


def _is_detect_unknown(parser: pytest.Parser, args: list[str]) -> bool:
    with contextlib.suppress(pytest.UsageError):
        return "--detect" in parser.parse_known_and_unknown_args(args)[1]
    return False


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, int, int]:
    """The last place where an exit code that another hook cleared can be put right."""
    __tracebackhide__ = True
    pid = os.getpid()
    try:
        status = yield
    except SystemExit as error:
        watcher: Any = config.pluginmanager.getplugin("denominator-watcher")
        if error.code or not watcher or os.getpid() != pid:
            raise
        raise SystemExit(int(watcher.last_word())) from None
    watcher = config.pluginmanager.getplugin("denominator-watcher")
    return watcher.last_word() if watcher and status == 0 and config.pluginmanager.has_plugin("session") else status


# Before a conftest's own, which may end the session.
@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "detect_allow(code, reason): waive a finding of --detect about this test.")
    if (mode := config.getoption("detect_mode") or _configured_mode(config)) != "off":
        from denominator.pytest_plugin.watching import watch

        watch(config, warn_only=mode == "warn")
    if config.getoption("detect_contract") or config.getini("detect_contract"):
        from denominator.pytest_plugin.contracts import add_contract_items

        add_contract_items(config, warn_only=mode == "warn")


@pytest.fixture
def assert_contract(request: pytest.FixtureRequest) -> Callable[..., Any]:
    """Assert that a folder meets a Denominator contract."""
    from denominator.pytest_plugin.asserting import ContractAsserter

    return ContractAsserter(request.node)


def _configured_mode(config: pytest.Config) -> str:
    try:
        written = str(config.getini("detect"))
    except (TypeError, pytest.UsageError):
        # pytest's native TOML table has types, and a key can be declared with only one of them.
        import tomllib

        tables = tomllib.loads(config.inipath.read_text("utf-8") if config.inipath else "")
        written = str(tables.get("tool", tables)["pytest"]["detect"])
    if written.strip().lower() not in _MODES:
        raise pytest.UsageError(f"{config.inipath or 'pytest'}: `detect` is true, false or warn, not {written!r}")
    return _MODES[written.strip().lower()]
