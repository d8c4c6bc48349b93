"""A loaded contract."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from denominator.contract.changes import WantedChange
from denominator.contract.schema import DEFAULT_MUTANTS, DEFAULT_TIMEOUT
from denominator.contract.templates import Template
from denominator.evidence.globs import Globs
from denominator.model import Location


@dataclass(frozen=True, eq=False)
class Section:
    """A mapping in the contract, as written. `path` is the contract file, relative to the root."""

    path: str = ""
    line: int = 1
    values: Mapping[str, Any] = field(default_factory=dict)
    lines: Mapping[str, int] = field(default_factory=dict)

    def declares(self, key: str) -> bool:
        return key in self.values

    def value(self, key: str) -> Any:
        """What is written under `key`, already checked against its schema."""
        return self.values[key]

    def location(self, key: str | None = None) -> Location:
        return Location(self.path, self.lines.get(key or "", self.line))


@dataclass(frozen=True, eq=False, kw_only=True)
class SetSpec(Section):
    """Where a set's members come from. `templates` are the globs, the file or the command."""

    name: str
    source: Literal["list", "range", "glob", "file", "env", "run"]
    listed: tuple[str, ...] = ()
    templates: tuple[Template, ...] = ()
    exceptions: tuple[Template, ...] = ()
    may_be_empty: bool = False
    timeout: float = DEFAULT_TIMEOUT

    @cached_property
    def excluded(self) -> Globs:
        return Globs(template.pattern({}) for template in self.exceptions)

    @property
    def variable(self) -> str:
        """The name in `env`, which may be written as `$NAME` or `${NAME}`."""
        return str(self.value("env")).removeprefix("$").strip("{}")


@dataclass(frozen=True)
class Cardinality:
    """An exact number or, with a reason, the least size of a declared sample."""

    count: int
    sample_reason: str | None = None


@dataclass(frozen=True)
class Covers:
    set_name: str
    files: tuple[Template, ...]
    in_transcript: bool = False


@dataclass(frozen=True)
class TestsSpec:
    reports: tuple[Template, ...]
    files: tuple[Template, ...]
    max_skipped: int | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Verify(Section):
    """A surface to look at."""

    surface: Literal["url", "run", "file"]
    target: Template
    contains: tuple[Template, ...] = ()
    lacks: tuple[Template, ...] = ()
    timeout: float = DEFAULT_TIMEOUT
    must_fail: tuple[str, ...] = ()
    max_mutants: int = DEFAULT_MUTANTS
    parallel: bool = True

    @property
    def names(self) -> tuple[str, ...]:
        """The sets that it is repeated over."""
        templates = (self.target, *self.contains, *self.lacks)
        return tuple(dict.fromkeys(name for template in templates for name in template.names))


@dataclass(frozen=True, eq=False, kw_only=True)
class Measure(Section):
    """A figure to take before and after."""

    command: Template
    change: WantedChange
    repeat: int = 1
    timeout: float = DEFAULT_TIMEOUT


@dataclass(frozen=True, eq=False, kw_only=True)
class Step(Section):
    id: str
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

    def declares(self, key: str) -> bool:
        """`must_fail` counts as the step's own, so that its rules are proven and used only where it is written."""
        return any(entry.must_fail for entry in self.verify) if key == "must_fail" else key in self.values

    @property
    def needs_record(self) -> bool:
        """Whether it has no check of its own, so that only `detect step` can show it done."""
        return set(self.values) <= {"id", "after"}

    @property
    def commands(self) -> list[Template]:
        """The commands that judge the step."""
        verifying = [entry.target for entry in self.verify if entry.surface == "run"]
        return [*verifying, self.measure.command] if self.measure else verifying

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


@dataclass(frozen=True)
class Handler:
    """A function in the file `path`, and its target."""

    path: str
    symbol: str
    writes_to: tuple[str, ...]
    via: tuple[str, ...]
    location: Location
    reads_from: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reachable:
    """`files` are globs in which `CAPTURE` marks the part that stands for the `{name}` in `link`."""

    files: Globs
    entries: Globs
    link: Template | None
    location: Location

    def link_for(self, path: str) -> str | None:
        """The address that must lead to one of the files."""
        if self.link is None:
            return None
        captured = next(filter(None, (glob.capture(path) for glob in self.files.wanted)), path)
        return self.link.fill(dict.fromkeys(self.link.names, captured))


@dataclass(frozen=True)
class Budget:
    files: int | None
    lines: int | None
    excluded: tuple[Template, ...]


@dataclass(frozen=True)
class WaiverSpec:
    codes: tuple[str, ...]
    reason: str
    paths: tuple[Template, ...]
    step: str | None
    location: Location


@dataclass(frozen=True, eq=False, kw_only=True)
class Contract(Section):
    """`Contract()` declares nothing, and stands in when there is none.

    `shown` is the file's name as the user gave it. `templates` holds every template with its line.
    """

    shown: str = ""
    name: str = ""
    sets: Mapping[str, SetSpec] = field(default_factory=dict)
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
    steps: tuple[Step, ...] = ()
    waivers: tuple[WaiverSpec, ...] = ()
    templates: tuple[tuple[Template, int], ...] = ()
