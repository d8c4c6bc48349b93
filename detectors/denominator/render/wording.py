"""Phrases that every format for people shares. They hold users' text as it is: each format escapes it."""

from __future__ import annotations

import re

from denominator.model import Base, Check, Location, Report, Status, counted, shortlist
from denominator.render.gaps import describe_gaps, is_sound
from denominator.render.outline import Row, tally

_OUTCOMES = {
    Status.FAIL: "failed",
    Status.UNCHECKED: "unchecked",
    Status.WARN: "warned",
    Status.SKIPPED: "skipped",
    Status.WAIVED: "waived",
    Status.PASS: "passed",
}
_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))
_SHORT_COMMIT = 7


def describe_base(base: Base) -> str:
    """`3f2a1c9 · the open attempt · started 5 minutes ago`."""
    age = "" if base.age_seconds is None else f"started {_duration(base.age_seconds)} ago"
    return " · ".join(filter(None, [(base.commit or "")[:_SHORT_COMMIT], base.why, age]))


def describe_row(row: Row) -> str:
    """The row's message, led by both numbers unless it has them already."""
    if row.count is None:
        return row.message
    observed, expected = row.count.observed, row.count.expected
    if row.count.key == "budget":
        has_both = {str(observed), str(expected)} <= set(re.findall(r"\d+", row.message))
        return row.message if has_both else f"{observed}, limit {expected} · {row.message}"
    numbers = f"{observed} of {expected}"
    return row.message if re.search(rf"\b{numbers}\b", row.message) else f"{numbers} · {row.message}"


def describe_missing(check: Check, most: int = 8) -> str:
    """What is missing, by axis where there is a matrix. Empty when nothing is."""
    if check.matrix and is_sound(check.matrix):
        return describe_gaps(check.matrix, most, most)
    return shortlist(check.missing, most)


def describe_place(location: Location) -> str:
    """`app/drafts.py:12`."""
    return f"{location.path}:{location.line}" if location.line else location.path


def describe_totals(report: Report) -> str:
    """`1 failed, 3 passed · 35 files changed, 2 source files judged · 41 rules proven`."""
    outcomes = ", ".join(f"{count} {_OUTCOMES[status]}" for status, count in tally(report).items() if count)
    coverage = report.coverage
    files = f"{counted(coverage.judged, 'source file')} judged"
    if coverage.changed is not None:
        files = f"{counted(coverage.changed, 'file')} changed, {files}"
    if coverage.unjudged:
        files += f", {len(coverage.unjudged)} not judged"
    return f"{outcomes or 'no findings'} · {files} · {counted(len(report.rules), 'rule')} proven"


def shorten(text: str, most: int) -> str:
    """At most about `most` characters, and how many were left out."""
    return text if len(text) <= most else f"{text[:most]}… ({counted(len(text) - most, 'more character')})"


def _duration(seconds: int) -> str:
    for unit, length in _UNITS:
        if seconds >= 2 * length:
            return counted(seconds // length, unit)
    return counted(max(seconds, 0), "second")
