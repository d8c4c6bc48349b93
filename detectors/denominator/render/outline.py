"""Sorts a report as the formats present it: rows for the contract, findings by code, paths from the checkout's top."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from denominator.model import Check, ContractSummary, Location, Report, Status, shortlist
from denominator.patterns import regex
from denominator.values import immutable

_GRAVITY = {status: rank for rank, status in enumerate(Status)}
_NOT_IN_CHECKOUT = regex(r"/|\.\.?(/|$)|[A-Za-z]:[/\\]|\\\\|[A-Za-z][\w+.-]*://")
_LONGEST_PATH = 4096


@immutable
class Row:
    """A step, or another key of a contract. `gravest` speaks for it, and `count` gives its two numbers."""

    name: str
    gravest: Check | None = None
    count: Check | None = None

    @property
    def status(self) -> Status:
        return self.gravest.status if self.gravest else Status.SKIPPED

    @property
    def message(self) -> str:
        return self.gravest.message if self.gravest else "no check ran"


def rows(report: Report, contract: ContractSummary) -> list[Row]:
    """Every step in the contract's order, even one without a check, then the contract's other keys."""
    steps: dict[str, list[Check]] = {step: [] for step in contract.steps}
    keys: dict[str, list[Check]] = {}
    for check in report.checks:
        if len(report.contracts) > 1 and check.contract != contract.path:
            continue
        if check.step is not None:
            steps.setdefault(check.step, []).append(check)
        elif check.key is not None:
            keys.setdefault(check.key, []).append(check)
    return [_row(name, checks) for name, checks in (*steps.items(), *keys.items())]


def criteria_rows(report: Report) -> list[tuple[Status, str, str]]:
    """Each of the task's criteria: how it ended, its text, and its evidence or what it lacks."""
    return [
        (check.status, each.text, each.lapse)
        if each.lapse
        else (Status.PASS, each.text, shortlist(f"`{name}`" for name in each.evidence) or "ticked only")
        for check in report.checks
        for each in check.criteria
    ]


def with_status(report: Report, *statuses: Status) -> list[Check]:
    """The checks that ended so, in the order of `statuses`."""
    return [check for status in statuses for check in report.checks if check.status is status]


def by_code(checks: Iterable[Check]) -> list[list[Check]]:
    """Checks that share a code and a status. Those of a leading key come first."""
    groups: defaultdict[tuple[str, Status], list[Check]] = defaultdict(list)
    for check in checks:
        groups[check.code, check.status].append(check)
    return sorted(groups.values(), key=lambda group: (_GRAVITY[group[0].status], not group[0].leads))


def remarkable(report: Report) -> list[Check]:
    """Every check that a reader must see, gravest first: all but the passes that are not declared."""
    checks = (check for check in report.checks if check.status is not Status.PASS or check.listed)
    return sorted(checks, key=lambda check: (_GRAVITY[check.status], not check.leads))


def tally(report: Report) -> dict[Status, int]:
    """How many checks ended in each way, gravest first."""
    return {status: len(with_status(report, status)) for status in Status}


def checked_nothing(report: Report) -> bool:
    """There was no contract to hold the run to, and no run to look at."""
    is_blind = not report.contracts and report.coverage.changed is None and not report.coverage.judged
    return is_blind and not with_status(report, Status.FAIL, Status.WARN)


def _row(name: str, checks: Sequence[Check]) -> Row:
    if not checks:
        return Row(name)
    # A count in the job's own unit says more than one of the files that hold it.
    ordered = sorted(checks, key=lambda check: (not check.unit, not check.leads))
    gravest = min(ordered, key=lambda check: (_GRAVITY[check.status], not _counts(check)))
    # Another check's full bar would say that what could not be checked is done.
    counted = [gravest] if gravest.status is Status.UNCHECKED else [gravest, *ordered]
    return Row(name, gravest, next(filter(_counts, counted), None))


def _counts(check: Check) -> bool:
    return check.expected is not None and check.observed is not None


def identity_of(check: Check, place: Location) -> str:
    """What stays the same while lines move and counts change, so that a finding keeps its history."""
    is_count = (check.step or check.unit) and check.expected is not None
    subject = "" if is_count else re.sub(r"\b\d+\b", "", check.message)
    return "\0".join((check.code, check.contract or "", check.step or "", check.key or "", place.path, subject))


def file_places(check: Check, report: Report) -> list[Location]:
    """The check's places that lie in the checkout. A check without one points at its contract."""
    contract = _contract_of(check, report)
    root = root_of(check, report)
    places = [replace(place, path=path) for place in check.locations if (path := from_top(place.path, root))]
    if not places and contract and (path := from_top(contract.path)):
        return [Location(path, 1)]
    return places


def root_of(check: Check, report: Report) -> str:
    """The folder that the check's paths start at, from the top of the checkout."""
    contract = _contract_of(check, report)
    return contract.root if contract and not report.paths_from_top else ""


def from_top(path: str, root: str = "") -> str | None:
    """The path from the top of the checkout, or None if it names no file in there."""
    joined = posixpath.normpath(posixpath.join(root, path))
    is_outside = _NOT_IN_CHECKOUT.match(joined) or (not path.startswith(".") and _NOT_IN_CHECKOUT.match(path))
    return None if not path or is_outside or len(joined) > _LONGEST_PATH else joined


def _contract_of(check: Check, report: Report) -> ContractSummary | None:
    named = (contract for contract in report.contracts if contract.path == check.contract)
    return next(named, report.contracts[0] if report.contracts else None)
