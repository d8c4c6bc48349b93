"""GitLab's Code Quality report."""

from __future__ import annotations

import hashlib
from collections import Counter

from denominator.model import Check, Location, Report, Status
from denominator.render.json import dump
from denominator.render.outline import file_places, identity_of, remarkable
from denominator.render.safe import encodable
from denominator.render.wording import describe_missing, headline, plain_line

_SEVERITIES = {Status.FAIL: "critical", Status.UNCHECKED: "major", Status.WARN: "minor"}


def render(report: Report) -> str:
    seen: Counter[str] = Counter()
    items = []
    for check in remarkable(report):
        if check.status not in _SEVERITIES:
            continue
        # GitLab demands a place, so the checkout itself is the last resort.
        place = next(iter(file_places(check, report)), Location("."))
        identity = identity_of(check, place)
        # GitLab shows equal fingerprints once.
        seen[identity] += 1
        items.append(
            {
                "description": _description(check, report),
                "check_name": plain_line(check.code),
                "fingerprint": hashlib.sha256(encodable(f"{identity}\0{seen[identity]}").encode()).hexdigest(),
                "severity": _SEVERITIES[check.status],
                "location": {"path": place.path, "lines": {"begin": max(place.line or 1, 1)}},
            }
        )
    return dump(items)


def _description(check: Check, report: Report) -> str:
    """One line, as the merge request's list has room for no more."""
    lead = "Could not check: " if check.status is Status.UNCHECKED else ""
    facts = {"Missing": describe_missing(check), "Fix": check.remedy}
    rest = (plain_line(f"{label}: {text}") for label, text in facts.items() if text)
    return " · ".join([lead + headline(check, report), *rest])
