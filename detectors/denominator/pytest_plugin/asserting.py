"""What the fixture `assert_contract` gives a test."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict, Unpack

import pytest

from denominator.engine.run.options import Options
from denominator.errors import UsageError
from denominator.model import Report, Status
from denominator.pytest_plugin.contract_options import INSIDE_A_CONTRACT
from denominator.pytest_plugin.contract_outcomes import describe_error, warn_of
from denominator.pytest_plugin.folders import ContractSource, open_folder
from denominator.render import render


class Settings(TypedDict, total=False):
    """As on the command line. `env` is added to the environment, and `everything` is `--all`."""

    env: Mapping[str, str]
    everything: bool
    strict: bool
    select: Sequence[str]
    ignore: Sequence[str]


@dataclass
class Judged:
    """`report` is there once the block has ended."""

    report: Report | None = None


class ContractAsserter:
    def __init__(self, item: pytest.Item) -> None:
        self._item = item

    def __call__(
        self,
        contract: ContractSource,
        folder: str | os.PathLike[str],
        *,
        base: str | None = None,
        **settings: Unpack[Settings],
    ) -> Report:
        """Judge the folder as it is now. `base` needs a folder that is the top of a git repository."""
        __tracebackhide__ = True
        with _failing_on_bad_usage(), open_folder(contract, _options(folder, base, settings)) as opened:
            report = opened.judge()
        return self._passed(report)

    @contextlib.contextmanager
    def during(
        self, contract: ContractSource, folder: str | os.PathLike[str], **settings: Unpack[Settings]
    ) -> Iterator[Judged]:
        """Freeze the folder, and judge what the block changed. A block that raises is not judged."""
        __tracebackhide__ = True
        judged = Judged()
        with _failing_on_bad_usage(), open_folder(contract, _options(folder, None, settings)) as opened:
            opened.freeze()
            yield judged
            judged.report = opened.judge()
        self._passed(judged.report)

    def _passed(self, report: Report) -> Report:
        __tracebackhide__ = True
        if report.verdict is not Status.PASS:
            raise AssertionError(render(report, "text").rstrip())
        warn_of(self._item, [check for check in report.checks if check.status is Status.WARN], report)
        return report


def _options(folder: str | os.PathLike[str], base: str | None, settings: Settings) -> Options:
    if unknown := sorted(settings.keys() - Settings.__optional_keys__):
        raise TypeError(f"assert_contract has no option `{unknown[0]}`")
    select, ignore = (settings.get("select", ()), settings.get("ignore", ()))
    return Options(
        folder=Path(folder),
        base=base,
        everything=settings.get("everything", False),
        strict=settings.get("strict", False),
        select=[select] if isinstance(select, str) else select,
        ignore=[ignore] if isinstance(ignore, str) else ignore,
        environ={**os.environ, INSIDE_A_CONTRACT: "1", **settings.get("env", {})},
    )


@contextlib.contextmanager
def _failing_on_bad_usage() -> Iterator[None]:
    """Not with an `AssertionError`: a test that expects a finding must not be satisfied by a misspelt contract."""
    try:
        yield
    except UsageError as error:
        raise pytest.fail.Exception(describe_error(error), pytrace=False) from None
