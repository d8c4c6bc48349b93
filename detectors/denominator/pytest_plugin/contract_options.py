"""What a pytest session asks of the judgement: the contracts, the base, and the files that are pytest's own."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from denominator.engine.run.options import Options
from denominator.render import render

INSIDE_A_CONTRACT = "DETECT_INSIDE_CONTRACT"
"""Set for a contract's commands, so that a pytest among them does not judge the contract again."""

_FILE_OPTIONS = ("xmlpath", "log_file", "debug", "report_log", "htmlpath", "basetemp")
_COVERAGE_REPORTS = {
    "xml": "coverage.xml",
    "json": "coverage.json",
    "lcov": "coverage.lcov",
    "html": "htmlcov",
    "markdown": "coverage.md",
    "markdown-append": "coverage.md",
    "annotate": None,
}
_COVERAGE_SETTINGS = {"xml": "xml_output", "json": "json_output", "lcov": "lcov_output", "html": "html_dir"}


def contract_options(config: pytest.Config) -> Options:
    """Call it while pytest captures nothing, so that `pytest > log.txt` is seen."""
    here, root = config.invocation_params.dir, config.rootpath
    home = config.inipath.parent if config.inipath else root
    from_ini = [home / name for name in config.getini("detect_contract")]
    paths = [*from_ini, *(here / name for name in config.getoption("detect_contract") or ())]
    paths = [Path(os.path.normpath(path)) for path in paths]
    is_called_from_outside = not here.is_relative_to(root) and all(path.is_relative_to(root) for path in paths)
    folder = home if from_ini else root if is_called_from_outside else here
    return Options(
        folder=folder,
        contracts=[(path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix() for path in paths],
        base=config.getoption("detect_base"),
        open_outputs=list(_streams()),
        environ={**os.environ, INSIDE_A_CONTRACT: "1"},
        as_json=lambda report: render(report, "json"),
    )


def own_files(config: pytest.Config) -> list[str]:
    """What pytest and its usual plugins write, in this session or in an earlier one with the same options."""
    named = [config.getoption(name, None) for name in _FILE_OPTIONS]
    with contextlib.suppress(ValueError):  # without the logging plugin there is no such key
        named.append(config.getini("log_file"))
    files: list[str] = []
    for name in filter(None, [*named, *_coverage_files(config)]):
        path = config.invocation_params.dir / os.path.expanduser(os.path.expandvars(str(name)))
        if not path.is_dir():
            files.append(str(path))
        elif not config.rootpath.is_relative_to(path.resolve()):
            files += [os.path.join(folder, each) for folder, _, names in os.walk(path) for each in names]
    return files


def _coverage_files(config: pytest.Config) -> Iterator[str | None]:
    controller = getattr(config.pluginmanager.get_plugin("_cov"), "cov_controller", None)
    if controller is None:
        return
    settings = getattr(controller.cov, "config", None)
    for kind, target in dict(config.getoption("cov_report", None) or {}).items():
        if kind in _COVERAGE_REPORTS:
            yield target or getattr(settings, _COVERAGE_SETTINGS.get(kind, ""), _COVERAGE_REPORTS[kind])
    if data := getattr(settings, "data_file", None):
        path = config.invocation_params.dir / data
        yield str(path)
        # Each process of a parallel run adds its host and its id to the name.
        yield from (str(part) for part in path.parent.glob(f"{path.name}.*.*.*"))


def _streams() -> Iterator[os.stat_result]:
    for descriptor in (1, 2):
        with contextlib.suppress(OSError):
            yield os.fstat(descriptor)
