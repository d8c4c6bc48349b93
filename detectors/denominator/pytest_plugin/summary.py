"""Shows findings in pytest's terminal summary and its JUnit file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import pytest

from denominator.pytest_plugin.judge_process import Finding


def summary_lines(findings: Sequence[Finding], notes: Sequence[str], *, warn_only: bool) -> Iterator[str]:
    advised = set()
    for finding in findings:
        yield f"{'NOTE' if finding.status == 'pass' else finding.status.upper()} {finding.code} {finding.headline}"
        if finding.advice and (finding.status == "waived" or finding.advice not in advised):
            advised.add(finding.advice)
            yield f"    {finding.advice}"
    yield from (f"Note: {note}" for note in notes)
    counts = Counter(finding.status for finding in findings if finding.status != "pass")
    ending = ""
    if any(finding.is_grave for finding in findings):
        ending = " Warn-only: the exit code is left alone." if warn_only else " The session fails."
    yield f"detect: {', '.join(f'{count} {status}' for status, count in counts.items()) or 'no findings'}.{ending}"


def add_to_junit(config: pytest.Config, findings: Sequence[Finding], *, warn_only: bool) -> None:
    """A finding that fails the session is a failed case. Others are properties, so they count as no test."""
    from _pytest.junitxml import xml_key

    junit = config.stash.get(xml_key, None)
    if junit is None:
        return
    for number, finding in enumerate(findings, 1):
        if warn_only or not finding.is_grave:
            junit.add_global_property(finding.code, f"{finding.status}: {finding.headline}")
            continue
        name = f"{finding.code}[{number}]"
        text = f"{finding.code} {finding.headline}\n{finding.advice}"
        place = (finding.place.partition(":")[0], None, name)
        # Told to the JUnit writer alone, so that no other plugin takes it for a test.
        junit.pytest_runtest_logreport(pytest.TestReport(f"detect::{name}", place, {}, "failed", text, "call"))
        junit.pytest_runtest_logreport(pytest.TestReport(f"detect::{name}", place, {}, "passed", None, "teardown"))
