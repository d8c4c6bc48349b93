"""The number of tests that a claim gives."""

from __future__ import annotations

from typing import NamedTuple

from denominator.shapes.false_claim.claims.statements import Statement
from denominator.shapes.false_claim.claims.wording import wording

NUMBER = r"(?<![\w.,#~-])(?:\d{1,3}(?:,\d{3}){1,2}|\d{1,9})(?![\w+%]|[.,]\d)"
_RATIO = wording(rf"({NUMBER})(?: ?/ ?| of (?:the )?| out of )({NUMBER})", "12/12", "10 of the 12", but_not="v1/2")
_COUNT = wording(
    rf"({NUMBER}) (?:(?:(?!files|suites|packages)[\w-]+ ){{0,3}}?(?:tests?|specs?)\b(?! (?:files?|suites?|pack|class))"
    r"|(?:(?:are|now|still|all) )*(?:pass|green))|\((\d{1,9})\)",
    "1,204 unit tests",
    "41 passed",
    "(41)",
    but_not="15 test files",
)
_PASSING = wording(
    rf"({NUMBER})(?:/\1)? (?:(?:[\w-]+ ){{0,2}}tests?,? )?(?:(?:are|now|still|all|total) )*"
    rf"(?:pass(?:e[sd]|ing)?|green)\b|\b(?:green|pass(?:e[sd]|ing)?)[: (—]+({NUMBER}) (?:\w+ )?tests",
    "12 new tests, all pass",
    "green (12 tests)",
    but_not="12 tests added, lint passes",
)
_ROUGH = wording(rf"\b(?:about|over|around|roughly|than|nearly) {NUMBER}", "over 200 tests")


class ClaimedCount(NamedTuple):
    """`total` is given only by a ratio."""

    passed: int | None = None
    total: int | None = None


def count_in(claim: str, afterwards: str) -> ClaimedCount:
    """What follows the claim counts only if it gives one figure: several are those of parts."""
    if ratio := _RATIO.search(claim):
        return ClaimedCount(_integer(ratio[1]), _integer(ratio[2]))
    if found := _COUNT.findall(claim):
        return ClaimedCount(None if _ROUGH.search(claim) else _integer("".join(found[-1])))
    if len(ratios := _RATIO.findall(afterwards)) == 1:
        return ClaimedCount(*map(_integer, ratios[0]))
    found = _COUNT.findall(afterwards)
    is_one = len(found) == 1 and not ratios and "+" not in afterwards and "new" not in afterwards
    return ClaimedCount(_integer("".join(found[0])) if is_one else None)


def counts_passing(statement: Statement) -> list[int]:
    """The figures that it gives for passing tests, whatever it calls them. The 10 of `10/12` is none."""
    line, start = statement.preceding + statement.text, len(statement.preceding)
    found = (each for each in _PASSING.finditer(line) if each.end() > start and not _ROUGH.search(line))
    short = {total for passed, total in _RATIO.findall(line) if passed != total}
    return [_integer(number) for each in found if (number := each[1] or each[2]) not in short]


def _integer(number: str) -> int:
    return int(number.replace(",", ""))
