"""Checks and errors, as pytest's failures, skips and warnings."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterable, Sequence

import pytest

from denominator.errors import UsageError
from denominator.model import Check, Report, Status
from denominator.render.page import show_error
from denominator.render.wording import account, describe_base, headline, plain_line


class ContractWarning(UserWarning):
    """A finding that does not fail its test."""


def conclude(
    item: pytest.Item, checks: Sequence[Check], report: Report, *, warn_only: bool, is_whole_run: bool
) -> None:
    """End the item as its gravest check ended."""
    failing = [check for check in checks if check.status in (Status.FAIL, Status.UNCHECKED)]
    warn_of(item, [check for check in checks if check.status is Status.WARN], report)
    if failing and warn_only:
        warn_of(item, failing, report)
        pytest.xfail(f"--detect-warn: {_reasons(failing, report)}")
    elif failing:
        findings = "\n\n".join(_describe(check, report) for check in failing)
        pytest.fail(f"{findings}\n\nBase: {plain_line(describe_base(report.base))}", pytrace=False)
    elif is_whole_run and report.coverage.changed and all(check.status is not Status.WAIVED for check in checks):
        # These rules are silent when they find nothing, and one without its evidence must not hide that the rest ran.
        skipped = [_describe(check, report) for check in checks if check.status is Status.SKIPPED]
        item.add_report_section("call", "rules that were skipped", "\n".join(skipped))
    elif aside := [check for check in checks if check.status in (Status.SKIPPED, Status.WAIVED)]:
        _skip(_reasons(aside, report))
    elif not checks:
        _skip("there was nothing to check here; see the other items of this contract")


def warn_of(item: pytest.Item, checks: Iterable[Check], report: Report) -> None:
    """Recorded directly: with `warnings.warn`, `filterwarnings = error` would make a failure of each."""
    line = (item.location[1] or 0) + 1
    for check in checks:
        message = warnings.WarningMessage(
            ContractWarning(_describe(check, report)), ContractWarning, str(item.path), line, line=""
        )
        item.ihook.pytest_warning_recorded.call_historic(
            kwargs={"warning_message": message, "when": "runtest", "nodeid": item.nodeid, "location": None}
        )


def describe_error(error: UsageError) -> str:
    stream = io.StringIO()
    show_error(error, stream)
    return stream.getvalue().removeprefix("error: ").rstrip()


def _describe(check: Check, report: Report) -> str:
    standing = " could not be checked, which is no pass" if check.status is Status.UNCHECKED else ""
    return f"{plain_line(check.code)}{standing}: {account(check, report)}"


def _reasons(checks: Iterable[Check], report: Report) -> str:
    reasons = (
        f"{check.code}: {headline(check, report)}" + (f" (waived: {why})" if (why := check.waived_because) else "")
        for check in checks
    )
    return plain_line("; ".join(reasons))


def _skip(reason: str) -> None:
    # So that the summary points at the contract's line, and not at this one.
    raise pytest.skip.Exception(reason, _use_item_location=True)
