"""The figure that a command printed: its last number, with the unit where that is one of time or size."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from denominator.api import CommandResult, regex, without_colour

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?(?:Z| ?[-+]\d\d:?\d\d)?"
_NO_FIGURE = regex(
    rf"(?<![\d.])(?:\d{{4}}[-/]\d\d?[-/]\d\d?(?:[T ]{_CLOCK})?|\d\d?[-/]\d\d?[-/]\d{{4}}|\d{{8}}T\d{{6}}Z?"
    rf"|\b{_MONTH} +\d\d?\b(?:,? {_CLOCK})?(?: [A-Z]{{3,4}})?(?:,? \d{{4}})?|\d\d? {_MONTH}(?: \d{{4}})?"
    rf"|{_CLOCK}(?![.\d])|\d{{1,3}}(?:\.\d+){{2,}}+(?!,\d)|\d+(?:st|nd|rd|th)\b)|\bhttps?://\S+"
)
_NUMBER = regex(
    r"(?<![\w.])(?<![^\W\d]-)(?:(?<![-+])(?P<sign>[-+])[$€£]?)?"
    r"(?:(?P<minutes>\d{1,9})(?:m ?(?=[\d.]+s\b)|:(?=\d\d\.\d)))?"
    r"(?:(?P<continental>\d{1,3}(?:\.\d{3})+,\d+|(?<!\d,)\d+,(?:\d\d?|\d{4,})(?= ?(?:[^\W\d]|%))|(?<!\d,)0,\d+)"
    r"|(?P<plain>(?:\d{1,3}(?:[,_'\u00a0\u202f\u2009]\d{3})+(?!\d)|\d++)(?:\.\d++)?+|\.\d++))"
    r"(?P<exponent>[eE][-+]?\d{1,3}(?!\d))?+(?![A-Za-z_]*+\d)(?: ?(?P<unit>[^\W\d_]++)(?!/))?",
)
_LONGEST_NUMBER = 100
_LINE_END = 4000

_SECONDS = {
    "1e-9": "ns nsec nanosecond nanoseconds",
    "1e-6": "us µs μs usec microsecond microseconds",
    "1e-3": "ms msec millisecond milliseconds",
    "1": "s sec secs second seconds",
    "60": "min mins minute minutes",
    "3600": "h hour hours",
}
_BYTES = {
    "1": "b byte bytes",
    **{str(1000**power): f"{prefix}b" for power, prefix in enumerate("kmgt", 1)},
    **{str(1024**power): f"{prefix}ib" for power, prefix in enumerate("kmgt", 1)},
}
_UNITS = {
    name: (kind, Decimal(size))
    for kind, sizes in (("time", _SECONDS), ("size", _BYTES))
    for size, names in sizes.items()
    for name in names.split()
} | {prefix: ("size", Decimal(1024**power)) for power, prefix in enumerate("KMGT", 1)}


class Figure(NamedTuple):
    value: Decimal
    unit: str = ""

    def __str__(self) -> str:
        is_ordinary = not self.value or -9 < self.value.adjusted() < 21
        return f"{self.value.normalize():{'f' if is_ordinary else 'e'}} {self.unit}".strip()

    def in_unit_of(self, other: Figure) -> Figure:
        """So that 1.2 s is more than 900 ms. Units that are not of one kind are left alone."""
        ours, theirs = _unit(self.unit), _unit(other.unit)
        if ours and theirs and ours[0] == theirs[0]:
            return Figure(self.value * ours[1] / theirs[1], other.unit)
        return self


def last_figure(output: str) -> Figure | None:
    """The digits of names, dates, times of day, versions, addresses and colour codes are no figures."""
    for line in reversed(output.splitlines()):
        text = without_colour(line[-_LINE_END:]).replace("\N{MINUS SIGN}", "-")
        numbers = [each for each in _NUMBER.finditer(_NO_FIGURE.sub(";", text)) if len(each[0]) <= _LONGEST_NUMBER]
        if numbers:
            return _figure(numbers[-1])
    return None


def median_figure(results: Sequence[CommandResult]) -> Figure | None:
    """None unless every run printed a number. Standard error is read only where standard output has none."""
    figures = [figure for each in results if (figure := last_figure(each.stdout) or last_figure(each.stderr))]
    if len(figures) < len(results):
        return None
    values = sorted(each.in_unit_of(figures[0]).value for each in figures)
    middle = len(values) // 2
    return Figure(values[middle] if len(values) % 2 else (values[middle - 1] + values[middle]) / 2, figures[0].unit)


def _figure(found: re.Match[str]) -> Figure:
    digits = found["plain"] or found["continental"].replace(".", "").replace(",", ".")
    value = Decimal(re.sub(r"[^\d.]", "", digits) + (found["exponent"] or ""))
    unit = found["unit"] if _unit(found["unit"] or "") else ""
    if found["minutes"]:
        value, unit = value + 60 * int(found["minutes"]), "s"
    return Figure(-value if found["sign"] == "-" else value, unit)


def _unit(name: str) -> tuple[str, Decimal] | None:
    return _UNITS.get(name) or _UNITS.get(name.lower())
