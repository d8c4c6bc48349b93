"""The figures that a check must reach, or stay under."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.patterns import regex
from denominator.toolchains.gates.settings import Setting


class Threshold(NamedTuple):
    """`subject` is what it bounds. A higher `strictness` is harder to meet, for a floor and a ceiling alike."""

    path: str
    line: int
    name: str
    subject: str
    written: str
    strictness: float
    job: str = ""


_NUMBER = regex(r"-?\d{1,12}(?:\.\d+)?%?")
_FLAG = regex(
    r"(?<![\w-])(?P<name>--(?:(?:cov-)?fail-under(?:-\w+)?|(?:coverage\.thresholds\.)?(?:lines|branches|functions|statements)"
    rf"|min-coverage|max-warnings))[= ]+(?P<value>{_NUMBER.pattern})"
)
_FLOORS = frozenset({"fail_under", "fail-under", "minimum", "minValue", "minBound"})
_CEILINGS = frozenset({"maxWarnings", "maxIssues", "maxErrors", "maxAllowedViolations"})
_METRICS = frozenset({"lines", "branches", "functions", "statements"})
_METRIC_OWNERS = frozenset({"coverageThreshold", "thresholds", "coverage", "nyc", "c8"})


def thresholds_in(path: str, settings: Sequence[Setting]) -> Iterator[Threshold]:
    file = posixpath.basename(path)
    for keys, value, line in settings:
        if keys and _NUMBER.fullmatch(value):
            if sense := _sense(file, keys):
                name = ".".join(key for key in keys[-3:] if not key.isdigit())
                subject = "warnings" if keys[-1] in _CEILINGS else "coverage"
                yield Threshold(path, line, name, subject, value, sense * float(value.rstrip("%")))
            continue
        job = keys[1] if len(keys) > 1 and keys[0] == "jobs" else ""
        for flag in _FLAG.finditer(re.sub(r"(?m)(?:^|\s)#.*", "", value)):
            figure = float(flag["value"].rstrip("%"))
            if flag["name"] != "--max-warnings":
                yield Threshold(path, line, flag["name"], "coverage", flag["value"], figure, job)
            elif figure >= 0:
                yield Threshold(path, line, flag["name"], "warnings", flag["value"], -figure, job)


def _sense(file: str, keys: tuple[str, ...]) -> int:
    """1 for a floor, -1 for a ceiling, and 0 for any other number."""
    key = keys[-1]
    if "codecov" in file:
        return {"target": 1, "threshold": -1}.get(key, 0)
    if key in _METRICS and "watermarks" not in keys:
        return int(not _METRIC_OWNERS.isdisjoint(keys) or "nyc" in file or "c8" in file)
    return -1 if key in _CEILINGS else int(key in _FLOORS or ("testcoverage" in file and keys[0] == "threshold"))
