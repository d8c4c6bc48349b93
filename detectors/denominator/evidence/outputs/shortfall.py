"""The ways in which an output can fail to be derived from its source."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

COPY_SHARE = 0.8


class ShortfallKind(Enum):
    COPY = "copy"
    CUT_SHORT = "cut-short"
    KEYS = "keys"


@dataclass(frozen=True)
class Shortfall:
    kind: ShortfallKind
    detail: str
    """A phrase that follows the output's path."""
    certain: bool = True
