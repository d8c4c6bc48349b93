"""A runner's closing summary, and the helpers that read one from its output."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.patterns import regex


class Summary(NamedTuple):
    """`errors` are failures outside a test, such as a file that does not load. An expected failure has passed.

    Without `has_counts`, the numbers say only whether any passed or failed: they count packages or tasks.
    `is_cached` is for a runner that ran nothing because nothing changed since the tests last passed.
    """

    runner: str
    text: str
    passed: int = 0
    failed: int = 0
    errors: int = 0
    skipped: int = 0
    has_counts: bool = True
    is_cached: bool = False

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.errors + self.skipped

    @property
    def has_failures(self) -> bool:
        return bool(self.failed or self.errors)

    @property
    def ran_nothing(self) -> bool:
        """There was no test, or every one was skipped."""
        return self.total == self.skipped


Found = Iterator[tuple[int, Summary]]
"""Summaries, each with its offset in the output."""

_COUNT = regex(r"\b(\d{1,9}) ([a-z]+)")


def added_up(summaries: Sequence[Summary]) -> Summary:
    """Several as one, with the text of the most telling."""
    telling = max(summaries, key=lambda each: (each.has_failures, each.passed, each.total))
    return telling._replace(
        passed=sum(each.passed for each in summaries),
        failed=sum(each.failed for each in summaries),
        errors=sum(each.errors for each in summaries),
        skipped=sum(each.skipped for each in summaries),
        has_counts=all(each.has_counts for each in summaries),
    )


def lines(pattern: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(rf"^[ \t]{{0,40}}(?:{pattern})", text, re.MULTILINE))


def counts(text: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for number, word in _COUNT.findall(text):
        counts[word] += int(number)
    return counts


def quoted(found: re.Match[str]) -> str:
    return " ".join(found[0].strip("= \t\n").split())[:200]


def with_files(runner: str, found: re.Match[str], errors: int) -> Summary:
    """A file that does not load fails without a failed test."""
    files, n = counts(found[1] or ""), counts(found[2])
    errors += max(files["failed"] - n["failed"], 0)
    return Summary(runner, quoted(found), n["passed"] + n["expected"], n["failed"], errors, n["skipped"] + n["todo"])
