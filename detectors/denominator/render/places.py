"""Locations as a CI service needs them: from the top of the checkout, not from a contract's root."""

from __future__ import annotations

import posixpath
from dataclasses import replace

from denominator.model import Check, ContractSummary, Location, Report
from denominator.patterns import regex

_NOT_IN_CHECKOUT = regex(r"/|\.\.?(/|$)|[A-Za-z]:[/\\]|\\\\|[A-Za-z][\w+.-]*://")
_LONGEST_PATH = 4096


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
    return contract.root if contract else ""


def from_top(path: str, root: str = "") -> str | None:
    """The path from the top of the checkout, or None if it names no file in there."""
    joined = posixpath.normpath(posixpath.join(root, path))
    is_outside = _NOT_IN_CHECKOUT.match(joined) or (not path.startswith(".") and _NOT_IN_CHECKOUT.match(path))
    return None if not path or is_outside or len(joined) > _LONGEST_PATH else joined


def _contract_of(check: Check, report: Report) -> ContractSummary | None:
    named = (contract for contract in report.contracts if contract.path == check.contract)
    return next(named, report.contracts[0] if report.contracts else None)
