"""What is noted while test code is followed, and the state that the parts of the evaluator share."""

from __future__ import annotations

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from denominator.api import Kind, Node, vocabulary
from denominator.shapes.moved_goalposts._demands.data_files import DataFiles
from denominator.shapes.moved_goalposts._demands.expectations import Expectation
from denominator.shapes.moved_goalposts._demands.patches import Patch
from denominator.shapes.moved_goalposts._demands.scopes import Namespace
from denominator.shapes.moved_goalposts._demands.terms import NULL, Expression

FUEL = 12_000
"""How many expressions of one test are followed."""
LOGGING = vocabulary("print println log Log Logf debug info warn error subTest Helper")
FAILING = vocabulary("fail Fail unreachable XCTFail")
RAISES = "expected error"
CONDITION, CAUGHT, LATE = "under a condition", "where its failure is caught", "in a callback that nothing waits for"

_SHARED = "against a copy that shares its items"
_MUTABLE = (Kind.LIST, Kind.MAP)


class TooLong(Exception):
    """The code takes more steps to follow than it is worth."""


class Leaving(NamedTuple):
    """How a block ends early. `how` is the kind of its last statement, or `break`, `continue` or `skip`."""

    how: str
    value: Expression = NULL


class Trace:
    """What has been seen of one test, or of a file's top level.

    `helpers` has the place of each function and object of its own. `caught` are the calls whose errors it handles.
    Each of `rivals` is some calls to one function, of which any one may raise the error that is expected.
    """

    def __init__(self, path: str, start: Trace | None = None) -> None:
        self.path = path
        self.line = 0
        self.fuel = FUEL
        self.guard = ""
        self.is_skipped = self.is_counted = False
        self.expectations: list[Expectation] = []
        self.steps: list[Expression] = []
        self.calls: list[Expression] = []
        self.caught: set[Expression] = set()
        self.rivals: list[frozenset[Expression]] = []
        self.helpers: dict[str, tuple[str, int]] = dict(start.helpers) if start else {}
        self.patches: list[Patch] = list(start.patches) if start else []
        self.stored: dict[Expression, Expression] = dict(start.stored) if start else {}
        self.undo: list[tuple[Namespace, str, Expression]] = []


class Follower(ABC):
    """The base of the evaluator. Its abstract methods are those that one part needs from a part that extends it.

    `declares` is offered each call first, and says whether it took it for a test, a suite or a hook.
    """

    def __init__(self, data: DataFiles, declares: Callable[[Node, Namespace], bool]) -> None:
        self.trace = Trace("")
        self._data = data
        self._declares = declares
        self._entered: list[Node] = []
        self.place = ("", 0)
        self._at_yield: Callable[[Expression], object] | None = None
        """The block of the `with` whose context manager is being entered."""

    @contextlib.contextmanager
    def _guarded(self, guard: str) -> Iterator[None]:
        trace, outer = self.trace, self.trace.guard
        trace.guard = outer or guard
        yield
        trace.guard = outer

    def _expect(self, found: Iterable[Expectation]) -> None:
        trace = self.trace
        steps = frozenset(trace.steps)
        for each in found:
            made = each._replace(steps=steps, guard=trace.guard, line=trace.line, place=self.place)
            trace.expectations.append(_after_handing(made, trace.calls))

    def _note_rivals(self, calls: Sequence[Expression]) -> None:
        nested = {each for call in calls for part in call.parts for each in part.inside}
        outermost = [each for each in calls if each.called and each not in nested]
        if len(same := frozenset(each for each in outermost if each.called == outermost[-1].called)) > 1:
            self.trace.rivals.append(same)

    @abstractmethod
    def value(self, node: Node, space: Namespace, *, is_statement: bool = False) -> Expression: ...

    @abstractmethod
    def apply(self, callee: Expression, given: Sequence[Expression]) -> Expression: ...

    @abstractmethod
    def settled(self, value: Expression) -> Expression: ...

    @abstractmethod
    def _asserted(self, node: Node, space: Namespace) -> Expression: ...

    @abstractmethod
    def values(self, nodes: Iterable[Node], space: Namespace) -> list[Expression]: ...


def _after_handing(demand: Expectation, calls: Iterable[Expression]) -> Expectation:
    """A collection that the project's code was handed may have been changed by it, and so may what a copy shares."""
    value = demand.actual
    if value.kind not in _MUTABLE or value != demand.expected:
        return demand
    sides = value, demand.expected
    takers = {call for call in calls if call.parts[0].home and any(it is side for it in call.parts for side in sides)}
    if not takers:
        return demand
    ours, theirs = ([each.parts[-1] if each.kind == Kind.PAIR else each for each in side.parts] for side in sides)
    # An inner list may be a tuple, which is safe to share.
    is_shared = any(one is other and one.kind == Kind.MAP for one, other in zip(ours, theirs, strict=True))
    return demand._replace(steps=demand.steps | takers, guard=demand.guard or (_SHARED if is_shared else ""))
