"""A plan, as the reports read it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from denominator.model import Status

NOTE = Status.SKIPPED


@dataclass(frozen=True)
class Term:
    """A key as it is written, with its description from the schema."""

    key: str
    value: Any
    description: str


@dataclass(frozen=True)
class PlannedSet:
    """`members` is None where they are not known yet."""

    name: str
    source: str
    members: Sequence[str] | None
    terms: list[Term]


@dataclass(frozen=True)
class PlannedOutputs:
    """`count` is None for a glob or a folder, and where a set is not known. `existing` is None if it is not known."""

    template: str
    axes: Mapping[str, int | None]
    count: int | None = None
    existing: int | None = None
    examples: Sequence[str] = ()


@dataclass(frozen=True)
class PlannedSurface:
    kind: str
    target: str
    count: int | None
    terms: list[Term]


@dataclass(frozen=True)
class PlannedStep:
    id: str
    outputs: list[PlannedOutputs]
    verify: list[PlannedSurface]
    terms: list[Term]


@dataclass(frozen=True)
class Finding:
    status: Status
    line: int | None
    message: str
    suggestion: str


@dataclass(frozen=True)
class Plan:
    path: str
    name: str
    base: str
    open_variables: list[str]
    sets: list[PlannedSet]
    steps: list[PlannedStep]
    terms: list[Term]
    findings: list[Finding]


def exit_code(plans: Sequence[Plan]) -> int:
    """1 if even an honest run would fail, 3 if it could not be checked."""
    statuses = {finding.status for plan in plans for finding in plan.findings}
    return 1 if Status.FAIL in statuses else 3 if Status.UNCHECKED in statuses else 0
