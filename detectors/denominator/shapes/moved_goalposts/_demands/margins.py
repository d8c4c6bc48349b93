"""The tolerance that a comparison allows."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.api import Kind, vocabulary
from denominator.shapes.moved_goalposts._demands.terms import Expression, figure, keywords_of

_MARGINS = vocabulary("abs delta atol abs_tol accuracy epsilon tolerance absoluteTolerance")
_SHARES = vocabulary("rel rtol rel_tol max_relative")


def margin_of(matcher: str, expected: Expression, given: Sequence[Expression]) -> float:
    """How far a value may lie from the expected one."""
    named = {key: number for key, value in keywords_of(given).items() if (number := figure(value)) is not None}
    placed = [each.arguments[0] if each.arguments else each for each in given if each.kind != Kind.KEYWORD]
    numbers = [number for each in placed if (number := figure(each)) is not None]
    size = max((abs(figure(each) or 0) for each in expected.inside), default=0) or 1.0
    margins = [value * size if key in _SHARES else value for key, value in named.items() if key in _MARGINS | _SHARES]
    if margins:
        return max(margins)
    if matcher == "toBeCloseTo" or "almost" in matcher.lower():
        digits = next(iter([*numbers, *named.values()]), 2 if matcher == "toBeCloseTo" else 7)
        return 10.0 ** -max(min(digits, 99), -99) / 2
    if matcher in ("approx", "isclose", "allclose"):
        return size * (numbers[0] if numbers else 1e-9 if matcher == "isclose" else 1e-6)
    return numbers[0] if numbers else 0.0
