"""One check as a few plain lines, for the formats that give each check a message of its own."""

from __future__ import annotations

from denominator.model import Check, Report, shortlist
from denominator.render.places import root_of
from denominator.render.safe import inert, printable
from denominator.render.wording import (
    describe_check,
    describe_missing,
    describe_owner,
    describe_place,
    last_lines,
    shorten,
)

_LONGEST_LINE = 800
_MOST_NAMES = 20
_MOST_PLACES = 6
_MOST_DETAIL_LINES = 12
_LONGEST_DETAIL_LINE = 200


def headline(check: Check, report: Report) -> str:
    """`render: made 34 of 210 declared outputs`, safe to print."""
    return plain_line(": ".join(filter(None, [describe_owner(check, report), describe_check(check) or check.code])))


def account(check: Check, report: Report) -> str:
    """The headline, then what is missing, where, the fix and any output. Every line is safe to print."""
    places = (f"{describe_place(at)} ({at.note})" if at.note else describe_place(at) for at in check.locations)
    facts = {
        "Paths start at": root_of(check, report),
        "Missing": describe_missing(check, _MOST_NAMES),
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
