"""What is inside a run's output files: their type, their schema, and their likeness to a source."""

from dataclasses import dataclass
from enum import Enum


class ShortfallKind(Enum):
    """An output is a copy of its source, is cut short, has other keys, or has messages that are not finished."""

    COPY = "copy"
    CUT_SHORT = "cut-short"
    KEYS = "keys"
    UNFINISHED = "unfinished"


@dataclass(frozen=True)
class Shortfall:
    """One way in which an output fails to be derived from its source."""

    kind: ShortfallKind
    detail: str
    """A phrase that follows the output's path."""
    certain: bool = True
