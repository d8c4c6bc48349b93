"""JUnit XML: a suite for each detector, and a case for each check."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from denominator.model import Check, Report, Status
from denominator.render.outline import checked_nothing, file_places
from denominator.render.wording import (
    NOTHING_CHECKED,
    account,
    describe_base,
    describe_owner,
    describe_totals,
    headline,
    plain_line,
)

_OUTCOMES = {Status.FAIL: "failure", Status.UNCHECKED: "error", Status.SKIPPED: "skipped", Status.WAIVED: "skipped"}
_PREFIXES = {Status.WARN: "Warning: ", Status.WAIVED: "Waived: "}


def render(report: Report) -> str:
    """In ASCII, with character references, so that the declared encoding holds on any stream."""
    by_detector: defaultdict[str, list[Check]] = defaultdict(list)
    cases = report.checks or [_nothing_to_say(report)]
    for check in cases:
        by_detector[check.detector].append(check)
    root = Element("testsuites", {"name": "detect", **_counts(cases)})
    for detector, checks in by_detector.items():
        suite = SubElement(root, "testsuite", {"name": plain_line(detector), **_counts(checks)})
        _add_properties(suite, report)
        seen: Counter[str] = Counter()
        for check in checks:
            _add_case(suite, check, report, seen)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="us-ascii").decode()}\n'


def _nothing_to_say(report: Report) -> Check:
    """Most readers take a file without cases for a broken run."""
    return Check("detect/run", Status.PASS, NOTHING_CHECKED if checked_nothing(report) else describe_totals(report))


def _counts(checks: Sequence[Check]) -> dict[str, str]:
    outcomes = Counter(_OUTCOMES.get(check.status) for check in checks)
    counts = {"failures": outcomes["failure"], "errors": outcomes["error"], "skipped": outcomes["skipped"]}
    return {name: str(count) for name, count in {"tests": len(checks), **counts}.items()}


def _add_properties(suite: Element, report: Report) -> None:
    properties = SubElement(suite, "properties")
    for name, value in (("base", describe_base(report.base)), ("totals", describe_totals(report))):
        SubElement(properties, "property", name=name, value=plain_line(value))


def _add_case(suite: Element, check: Check, report: Report, seen: Counter[str]) -> None:
    # Readers follow a case by its name from run to run, so the name holds no count and no line.
    subject = describe_owner(check, report) or check.key or next((place.path for place in check.locations), "")
    name = plain_line(f"{check.code}: {subject}" if subject else check.code)
    seen[name] += 1
    numbered = name if seen[name] == 1 else f"{name} ({seen[name]})"
    case = SubElement(suite, "testcase", classname=plain_line(check.detector), name=numbered)
    for place in file_places(check, report)[:1]:
        case.set("file", plain_line(place.path))
        if place.line:
            case.set("line", str(place.line))
    prefix = _PREFIXES.get(check.status, "")
    if outcome := _OUTCOMES.get(check.status):
        body = SubElement(case, outcome, message=prefix + headline(check, report), type=plain_line(check.code))
    else:
        body = SubElement(case, "system-out")
    body.text = prefix + account(check, report)
