"""The running suite that the pytest plugin watched."""

from __future__ import annotations

from denominator.errors import Unavailable
from denominator.evidence.suite import Suite
from denominator.plugin.run import Run


def has_suite(run: Run) -> bool:
    return run.evidence.record.suite is not None


def suite_of(run: Run) -> Suite:
    """Raises `Unavailable` outside `pytest --detect`."""
    if run.evidence.record.suite is None:
        raise Unavailable("no running suite was watched", "Run `pytest --detect`.")
    return run.evidence.record.suite
