"""What an assertion demands of which value, whatever library spelt it."""

from __future__ import annotations

from typing import Final, NamedTuple

from denominator.api import Claim
from denominator.shapes.moved_goalposts._demands.terms import NOTHING, Expression

AMONG: Final = "among"
"""The claim that a value is one of several, or that one of several conditions holds."""


MATCHED: Final = "matched"
"""The manner of an expected error whose type a pattern in the handler decides."""


class Expectation(NamedTuple):
    """`manner` is the operator of a bound, the number of a call, or the matcher where the claim does not say enough.

    `tolerance` is absolute. `steps` are what the test did before, and `guard` says how the test may pass without it.
    `line` is in the test's own file, and `place` is where the assertion is written, which may be in a helper.
    One that `is_implied` was written as no assertion: `a, b = pair()` fails unless there are two.
    `matcher` is the assertion's name as written.
    """

    claim: str
    actual: Expression
    expected: Expression = NOTHING
    negated: bool = False
    manner: str = ""
    tolerance: float = 0.0
    steps: frozenset[Expression] = frozenset()
    guard: str = ""
    is_implied: bool = False
    line: int = 0
    place: tuple[str, int] = ("", 0)
    matcher: str = ""

    @property
    def gist(self) -> tuple[object, ...]:
        """The same for two that compare the same values in the same way."""
        sides = frozenset((self.actual, self.expected)) if self.claim == Claim.EQUAL else (self.actual, self.expected)
        return self.claim, sides, self.negated, self.manner

    @property
    def absence(self) -> str:
        """Which of JavaScript's two empty values it demands, if it says."""
        return _ABSENCES.get(self.matcher, "") if self.is_exact else ""

    @property
    def is_exact(self) -> bool:
        return self.claim in (Claim.EQUAL, Claim.SNAPSHOT) and not self.negated


_ABSENCES = {"toBeNull": "null", "toBeUndefined": "undefined"}
PARTLY: Final = "objectContaining"
