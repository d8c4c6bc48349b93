"""All that one test demands."""

from __future__ import annotations

from denominator.api import Definition
from denominator.shapes.moved_goalposts._demands.expectations import Expectation
from denominator.shapes.moved_goalposts._demands.patches import Patch
from denominator.shapes.moved_goalposts._demands.terms import Expression
from denominator.shapes.moved_goalposts._demands.trace import Trace


class Demands:
    """All that one test demands, over all its cases. `is_whole` is false if it could not be followed to its end.

    `suite` is the class that runs it, which may have inherited it from another file than `path`.
    """

    def __init__(self, path: str, definition: Definition, suite: str = "") -> None:
        self.path = path
        self.definition = definition
        self.name = definition.name
        self.qualified = f"{suite}.{self.name}" if suite else definition.qualified
        self.is_whole = True
        self.is_skipped = True
        self.has_run = False
        self.caught: set[Expression] = set()
        self.rivals: list[frozenset[Expression]] = []
        self.expectations: list[Expectation] = []
        self.patches: list[Patch] = []
        self.steps: list[Expression] = []
        self.calls: list[Expression] = []
        self.helpers: dict[str, tuple[str, int]] = {}

    def add(self, trace: Trace) -> None:
        self.is_skipped = self.is_skipped and trace.is_skipped
        self.expectations += trace.expectations
        self.patches += trace.patches
        self.has_run = True
        self.caught |= trace.caught
        self.rivals += trace.rivals
        self.steps += trace.steps
        self.calls += trace.calls
        self.helpers |= trace.helpers

    @property
    def names(self) -> set[str]:
        """Whatever it names and does not define."""
        sides = (side for each in self.expectations for side in (each.actual, each.expected))
        return {name for each in {*self.calls, *sides} for name in each.names}
