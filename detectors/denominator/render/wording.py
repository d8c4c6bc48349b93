"""Phrases that the formats share. The `describe_` ones hold users' text as it is, and each format escapes it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import dedent

from denominator.model import Base, Check, Location, Report, Status, counted, shortlist
from denominator.render.gaps import describe_gaps, is_sound
from denominator.render.outline import Row, root_of, tally
from denominator.render.safe import inert, printable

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
_MOST_EXCERPT_LINES = 6
NOTHING_CHECKED = (
    "Nothing was checked: there is no contract, and nothing is known about the run. Write a step.yaml, "
    "name the commit before the run with --base, or judge every file with --all."
)
_LONGEST_LINE = 800
_MOST_NAMES = 20
_MOST_PLACES = 6
_MOST_LINES_OF_A_FILE = 10
_MOST_DETAIL_LINES = 12
_LONGEST_DETAIL_LINE = 200


def describe_base(base: Base) -> str:
    """`3f2a1c9 · the open attempt · started 5 minutes ago`."""
    age = "" if base.age_seconds is None else f"started {_duration(base.age_seconds)} ago"
    commits = " + ".join(commit[:_SHORT_COMMIT] for commit in (base.commit or "", *base.merged))
    others = f"{counted(base.others, 'commit')} set aside as others'" if base.others else ""
    local = shortlist(commit[:_SHORT_COMMIT] for commit in base.local_commits)
    local = local and f"not judged, and only on the local branch: {local}"
    return " · ".join(filter(None, [commits, base.why, age, others, local]))


def describe_row(row: Row) -> str:
    """The row's message, led by both numbers unless it has them already."""
    if row.count is None:
        return row.message
    observed, expected = row.count.observed, row.count.expected
    if row.count.is_limit:
        has_both = {str(observed), str(expected)} <= set(re.findall(r"\d+", row.message))
        return row.message if has_both else f"{observed}, limit {expected} · {row.message}"
    numbers = f"{observed} of {expected}"
    lead = f"{numbers} {row.count.unit}".rstrip()
    return row.message if re.search(rf"\b{numbers}\b", row.message) else f"{lead} · {row.message}"


def describe_missing(check: Check, most: int = 8) -> str:
    """What is missing, by axis where there is a matrix. Empty when nothing is."""
    if check.matrix and is_sound(check.matrix):
        return describe_gaps(check.matrix, most, most)
    return shortlist(check.missing, most)


def only_repeats_places(check: Check) -> bool:
    """Whether what is missing is just the check's places, or the one file that its message names too."""
    places = [describe_place(each) for each in check.locations]
    if len(check.missing) == 1 and check.missing[0] in check.message:
        return check.missing[0] in places
    return list(check.missing) == places


def describe_places(locations: Sequence[Location]) -> list[tuple[str, list[Location]]]:
    """Each place with its name. Lines that follow each other in one file share one: `app/drafts.py:12, 40`."""
    named = []
    for _, found in groupby(locations, _sharing_key):
        first, *rest = places = list(found)
        lines = [str(line) for line in dict.fromkeys(each.line for each in rest) if line != first.line]
        named.append((shortlist([describe_place(first), *lines], _MOST_LINES_OF_A_FILE), places))
    return named


def _sharing_key(place: Location) -> object:
    return (place.path, place.note) if place.line else object()


def describe_owner(check: Check, report: Report) -> str:
    """The step that asked for a check, with its contract if there are several. Empty when there is neither."""
    return " · ".join(filter(None, [check.contract if len(report.contracts) > 1 else None, check.step]))


def describe_check(check: Check) -> str:
    """The check's message, with both numbers if it counts several things for a step or in a unit."""
    counts = (check.step is not None or bool(check.unit)) and check.observed is not None and (check.expected or 0) > 1
    return describe_row(Row("", check, check if counts else None))


def describe_place(location: Location) -> str:
    """`app/drafts.py:12`."""
    return f"{location.path}:{location.line}" if location.line else location.path


def describe_totals(report: Report) -> str:
    """`1 failed, 3 passed · 35 files changed, 2 source files judged · 41 rules self-tested`."""
    outcomes = ", ".join(f"{count} {_OUTCOMES[status]}" for status, count in tally(report).items() if count)
    return f"{outcomes or 'no findings'} · {describe_files(report)} · {counted(len(report.rules), 'rule')} self-tested"


def describe_files(report: Report) -> str:
    coverage = report.coverage
    files = f"{counted(coverage.judged, 'source file')} judged"
    if coverage.changed is not None:
        files = f"{counted(coverage.changed, 'file')} changed, {files}"
    return f"{files}, {len(coverage.unjudged)} not judged" if coverage.unjudged else files


def shorten(text: str, most: int) -> str:
    """At most about `most` characters, and how many were left out."""
    return text if len(text) <= most else f"{text[:most]}… ({counted(len(text) - most, 'more character')})"


def split_lines(text: str) -> list[str]:
    """Split at newlines only: `splitlines` also splits at form feeds, which would shift the line numbers."""
    return dedent(text.replace("\r\n", "\n").expandtabs(4)).rstrip().split("\n")


def numbered_lines(place: Location) -> Iterator[tuple[str, str]]:
    """The start of an excerpt, each line with its padded number. A line with a blank number counts the rest."""
    lines = split_lines(place.excerpt)
    shown, first = lines[:_MOST_EXCERPT_LINES], place.line or 1
    digits = len(str(first + len(shown) - 1))
    for number, line in enumerate(shown, first):
        yield f"{number:>{digits}}", line
    if left_out := max(len(lines), (place.end_line or first) - first + 1) - len(shown):
        yield " " * digits, f"… {counted(left_out, 'more line')}"


def last_lines(text: str, most: int, longest: int) -> list[str]:
    """The end of a command's output, where its verdict is, after a line that counts the rest."""
    lines = split_lines(text.lstrip("\r\n")) if text.strip() else []
    cut = [f"… {counted(len(lines) - most, 'earlier line')}"] if len(lines) > most else []
    return cut + [shorten(line, longest) for line in lines[-most:]]


def _duration(seconds: int) -> str:
    for unit, length in _UNITS:
        if seconds >= 2 * length:
            return counted(seconds // length, unit)
    return counted(max(seconds, 0), "second")


def headline(check: Check, report: Report) -> str:
    """`render: made 34 of 210 declared outputs`, safe to print."""
    return plain_line(": ".join(filter(None, [describe_owner(check, report), describe_check(check) or check.code])))


def account(check: Check, report: Report) -> str:
    """The headline, then what is missing, where, the fix and any output. Every line is safe to print."""
    places = (f"{name} ({at[0].note})" if at[0].note else name for name, at in describe_places(check.locations))
    facts = {
        "Paths start at": root_of(check, report),
        "Missing": "" if only_repeats_places(check) else describe_missing(check, _MOST_NAMES),
        "At": shortlist(places, _MOST_PLACES),
        "Waived": check.waived_because,
        "Fix": "" if check.waived_because else check.remedy,
    }
    lines = [f"{label}: {text}" for label, text in facts.items() if text]
    lines += [f"| {line}" for line in last_lines(check.detail, _MOST_DETAIL_LINES, _LONGEST_DETAIL_LINE)]
    return "\n".join([headline(check, report), *map(plain_line, lines)])


def plain_line(text: str, most: int = _LONGEST_LINE) -> str:
    """One bounded line that neither a terminal nor a runner obeys."""
    return inert(printable(shorten(text, most)))
