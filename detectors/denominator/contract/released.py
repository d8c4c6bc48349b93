"""Typed attributes of `Step` and `Contract` for the keys that were released with one.

A new key needs nothing here: its value is `KEY.of(section)`, or `section.get(name)` in another detector.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from denominator.contract.templates import Template
from denominator.values import immutable

if TYPE_CHECKING:
    from denominator.plugin.handlers import Handler
    from denominator.plugin.reports import TestsSpec
    from denominator.plugin.verifying import Verify
    from denominator.shapes.confident_stub.reachable import Reachable
    from denominator.shapes.scope_drift.budget import Budget
    from denominator.shapes.scope_drift.outputs import Cardinality
    from denominator.shapes.silent_skip.covers import Covers
    from denominator.shapes.verified_nothing.measures import Measure

_KEY_NAMES = {"derived_from": "from", "jobs": "job", "checklists": "checklist", "transcripts": "transcript"}


def attributes(kind: type, loaded: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments for one of the classes below, from the loaded values by key."""
    keys = {name: _KEY_NAMES.get(name, name) for name in kind.__annotations__}
    return {name: loaded[key] for name, key in keys.items() if loaded.get(key) is not None}


@immutable(eq=False, kw_only=True)
class StepAttributes:
    """The keys that are also attributes of a `Step`."""

    produces: tuple[Template, ...] = ()
    cardinality: Cardinality | None = None
    derived_from: Template | None = None
    fresh: str = "some"
    distinct: bool | None = None
    schema: Template | None = None
    contains: tuple[Template, ...] = ()
    lacks: tuple[Template, ...] = ()
    covers: Covers | None = None
    verify: tuple[Verify, ...] = ()
    measure: Measure | None = None
    after: tuple[str, ...] = ()
    ran: tuple[Template, ...] = ()
    tests: TestsSpec | None = None
    jobs: tuple[str, ...] = ()

    @property
    def counted_key(self) -> str:
        """The key that `cardinality` counts. A step that writes one audit file counts what the file covers."""
        has_many_outputs = len(self.produces) > 1 or any(each.is_glob or each.names for each in self.produces)
        if self.covers and not has_many_outputs:
            return "covers"
        has_many_surfaces = any(entry.names for entry in self.verify)
        return "produces" if has_many_outputs or (self.produces and not has_many_surfaces) else "verify"

    def sample(self, key: str) -> Cardinality | None:
        """The declared sample, if it applies to what `key` counts."""
        is_sample = self.cardinality is not None and self.cardinality.sample_reason is not None
        return self.cardinality if is_sample and key == self.counted_key else None


@immutable(eq=False, kw_only=True)
class ContractAttributes:
    """The keys that are also attributes of a `Contract`."""

    writes_to: tuple[Template, ...] = ()
    protects: tuple[Template, ...] = ()
    budget: Budget | None = None
    lands: str | None = None
    branch: tuple[Template, ...] = ()
    marked_stubs: str = "allow"
    handlers: tuple[Handler, ...] = ()
    reachable: tuple[Reachable, ...] = ()
    checklists: tuple[Template, ...] = ()
    tasks: tuple[Template, ...] = ()
    transcripts: tuple[Template, ...] = ()
