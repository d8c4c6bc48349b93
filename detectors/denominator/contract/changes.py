"""The `change` of a `measure`: how far a figure must move."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from decimal import Decimal

from denominator.errors import UsageError
from denominator.patterns import regex

_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "==": operator.eq, "<": operator.lt, ">": operator.gt}
_AMOUNT = regex(r"([-+]?(?:[0-9]{1,30}(?:\.[0-9]{1,30})?|\.[0-9]{1,30})(?:[eE][-+]?[0-9]{1,3})?) *(%?)")
_EXAMPLES = 'Write "<= -10%" for a fall of a tenth or more, ">= +5" for a rise of 5 or more, or "== 0" for no change.'


@dataclass(frozen=True)
class WantedChange:
    """A bound on the figure now less the figure before. With `is_relative`, `amount` is a percentage of the latter."""

    written: str
    comparison: str
    amount: Decimal
    is_relative: bool

    def holds(self, before: Decimal, after: Decimal) -> bool:
        compare, moved = _COMPARISONS[self.comparison], after - before
        if not self.is_relative:
            return bool(compare(moved, self.amount))
        if not before and moved:
            # Any move away from zero is beyond every percentage.
            return bool(compare(Decimal("Infinity").copy_sign(moved), self.amount))
        return bool(compare(moved * 100, self.amount * (abs(before) or 1)))


def parse_change(written: str) -> WantedChange:
    """Raises `UsageError`."""
    text = written.strip().replace("≤", "<=").replace("≥", ">=").replace("\N{MINUS SIGN}", "-")
    comparison = next((each for each in _COMPARISONS if text.startswith(each)), None)
    if comparison is None:
        raise UsageError(f"`change` must start with <=, <, >=, > or ==, but is `{written}`", _EXAMPLES)
    amount = _AMOUNT.fullmatch(text.removeprefix(comparison).strip())
    if amount is None:
        message = f"`change` needs one number after {comparison}, with no unit but %, but is `{written}`"
        raise UsageError(message, _EXAMPLES)
    return WantedChange(written.strip(), comparison, Decimal(amount[1]), bool(amount[2]))
