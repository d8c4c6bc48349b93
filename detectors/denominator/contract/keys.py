"""A key of the contract, as a detector declares it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from denominator.contract.fields import Fields
    from denominator.contract.model import Contract, Section, Step
    from denominator.contract.sets import Sets
    from denominator.contract.templates import Template
    from denominator.plugin.planning import PlannedStep, Review
    from denominator.plugin.run import Run

Value = TypeVar("Value")
Wording = str | Mapping[str, str] | Callable[[Any, Callable[[Any], str]], Sequence[str]]


@dataclass(eq=False)
class Key(Generic[Value]):
    """A key that users may write in a contract. A hook is called only for a contract that has the key."""

    name: str
    schema: Mapping[str, Any]
    """The JSON Schema of the value, with its `description`."""
    _: KW_ONLY
    within: str = "contract"
    """`contract`, `step`, or the name of the key in whose entries it stands, such as `verify`."""
    load: Callable[[Fields, str], Value] | None = None
    """Gets the mapping that holds the key, and the key's name. Without it the value is what was written."""
    needs: Sequence[str] = ()
    """One of these keys must stand beside it."""
    is_setting: bool = False
    """It only tunes other keys, so no judge owes it an answer."""
    shows_done: bool = True
    """Whether meeting it shows that its step was done. A step with no such key needs a record of `detect step`."""
    misplaced_hint: str = ""
    """What to tell someone who writes it in a step, where it does not belong."""
    says: Wording = ""
    """Its words in `detect plan`: a phrase with `{}` for the value, such phrases by value (`*` for any other), or a
    function of the written value and of a way to print one. Without it the plan shows the value and the description."""
    leads: bool = False
    """Its checks come first in a report, and speak for their step."""
    is_limit: bool = False
    """Its checks' `expected` is the most that is allowed, not a total to reach."""

    commands: Callable[[Value], Iterable[Template]] | None = None
    """The commands that it judges with. The run may not edit their scripts."""
    records: Callable[[Value], Iterable[Template]] | None = None
    """The files that it reads as a record of the run. They are no part of the run's work."""
    find_records: Callable[[Run, Any], Iterable[str]] | None = None
    """Finds a section's records, where matching `records` against the tree is not enough."""
    writes: Callable[[Value], Iterable[Template]] | None = None
    """The paths that it lets the run write."""
    filters: Callable[[Value], Iterable[Template]] | None = None
    """The globs that only sort names. `detect start` does not freeze the files that they match."""
    sources: Callable[[Value], Iterable[str]] | None = None
    """The source files that it judges even if they are unchanged. Waivers in them count."""

    check: Callable[[Contract, Sets], Iterable[tuple[int | None, str, str]]] | None = None
    """The line, message and hint of each mistake that shows only once the sets are known."""
    freeze: Callable[[Run], Mapping[str, Sequence[str]]] | None = None
    """What `detect start` keeps for later, in `run.history.frozen_sets()`."""
    describe: Callable[[Review, Step, PlannedStep], None] | None = None
    """Fills in a step's entry in `detect plan`, where the key's value and description are not enough."""
    plan: Callable[[Review], None] | None = None
    """Tells `detect plan` what would go wrong."""

    module: str = ""
    """The module that declared it. `Detector.declare` sets it."""

    @property
    def path(self) -> str:
        """Its place and name, as in `step.produces`."""
        return f"{self.within}.{self.name}"

    def of(self, section: Section) -> Value:
        """The loaded value, in a section that has the key."""
        value: Value = section.loaded[self.name]
        return value
