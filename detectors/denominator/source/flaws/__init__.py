"""The ways in which a test cannot fail, or does not run, that its own file shows."""

from denominator.source.flaws._inspection import flaws_of
from denominator.source.flaws._model import (
    Flaw,
    FlawKind,
    asserts,
    mentioned,
    says_nothing_is_raised,
    source_of,
)
from denominator.source.flaws._suites import flaws_of_suites

__all__ = [
    "Flaw",
    "FlawKind",
    "asserts",
    "flaws_of",
    "flaws_of_suites",
    "mentioned",
    "says_nothing_is_raised",
    "source_of",
]
