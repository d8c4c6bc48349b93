"""Divides a history into the base and the run."""

from __future__ import annotations

from dataclasses import field

from denominator.evidence.checkout.commits import Graph
from denominator.model import Base
from denominator.values import immutable


@immutable
class Attribution:
    base: Base
    own: Graph = field(default_factory=dict)
    """The run's commits that HEAD reaches."""
    replayed: tuple[tuple[str, str], ...] = ()
    """Others' commits on top of the run's, oldest first, each after its parent. Their changes join the base."""
    has_moved: bool = False
    """Whether the base holds more, or less, than one commit and what an attempt froze on it."""
    has_switched: bool = False
    """Whether the run left the line of history on which its attempt began."""
