"""A pattern of words, with the examples that show what it is for."""

from __future__ import annotations

import re
from typing import NamedTuple

from denominator.api import regex


class WordingExample(NamedTuple):
    pattern: re.Pattern[str]
    text: str
    is_found: bool


EXAMPLES: list[WordingExample] = []
"""Those of every pattern made so far. A test runs them."""


def wording(pattern: str, *examples: str, but_not: str = "") -> re.Pattern[str]:
    """A pattern that ignores case. It is found in each of the examples, and not in `but_not`."""
    made = regex(pattern, re.I)
    EXAMPLES.extend(WordingExample(made, text, True) for text in examples)
    if but_not:
        EXAMPLES.append(WordingExample(made, but_not, False))
    return made
