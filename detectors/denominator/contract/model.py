"""A loaded contract."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import field
from functools import cached_property
from typing import Any, Literal, TypeVar

from denominator.contract.keys import Key
from denominator.contract.released import ContractAttributes, StepAttributes
from denominator.contract.schema import DEFAULT_TIMEOUT
from denominator.contract.templates import Template
from denominator.evidence.globs import Globs
from denominator.model import Location
from denominator.values import immutable

Item = TypeVar("Item")


@immutable
class Condition:
    """A `when` or an `unless`. It holds if each part that it has does."""

    changed: tuple[Template, ...]
    labels: tuple[str, ...]


@immutable(eq=False)
class Section:
    """A mapping in the contract. `path` is the contract file, relative to the root.

    `values` are as written. `keys` are the detectors' keys among them, and `loaded` is what their loaders gave.
    """

    path: str = ""
    line: int = 1
    values: Mapping[str, Any] = field(default_factory=dict)
    lines: Mapping[str, int] = field(default_factory=dict)
    keys: Mapping[str, Key[Any]] = field(default_factory=dict)
    loaded: Mapping[str, Any] = field(default_factory=dict)
    entries: tuple[Section, ...] = ()
    """The mappings under its keys that hold keys of their own, such as an entry of `verify` with `must_fail`."""
    when: Condition | None = None
    unless: Condition | None = None

    @property
    def asked(self) -> list[str]:
        """The keys that a judge must answer."""
        return [name for name, key in self.keys.items() if not key.is_setting]

    def declares(self, key: str) -> bool:
        return key in self.values or any(key in entry.keys for entry in self.entries)

    def get(self, key: str, default: Any = None) -> Any:
        """The loaded value of any detector's key."""
        return self.loaded.get(key, default)

    def walk(self) -> Iterator[Section]:
        """This section and all those inside it."""
        yield self
        for entry in self.entries:
            yield from entry.walk()

    def gather(self, hook: Callable[[Key[Any]], Callable[[Any], Iterable[Item]] | None]) -> list[Item]:
        """What one hook lists for the values of all the keys in and below this section."""
        hooks = ((hook(key), each.get(name)) for each in self.walk() for name, key in each.keys.items())
        return [item for listing, value in hooks if listing for item in listing(value)]

    def value(self, key: str) -> Any:
        """What is written under `key`, already checked against its schema."""
        return self.values[key]

    def location(self, key: str | None = None) -> Location:
        return Location(self.path, self.lines.get(key or "", self.line))


@immutable(eq=False, kw_only=True)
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


@immutable
class WaiverSpec:
    """An entry of `waive`."""

    codes: tuple[str, ...]
    reason: str
    paths: tuple[Template, ...]
    step: str | None
    location: Location


@immutable(eq=False, kw_only=True)
class Step(Section, StepAttributes):
    """An entry of `steps`."""

    id: str

    @property
    def needs_record(self) -> bool:
        """Whether it has no check of its own, so that only `detect step` can show it done."""
        return not any(self.keys[name].shows_done for name in self.asked)

    @property
    def commands(self) -> list[Template]:
        """The commands that judge the step."""
        return self.gather(lambda key: key.commands)


@immutable(eq=False, kw_only=True)
class Contract(Section, ContractAttributes):
    """`Contract()` declares nothing, and stands in when there is none.

    `shown` is the file's name as the user gave it. `templates` holds every template with its line.
    """

    shown: str = ""
    name: str = ""
    sets: Mapping[str, SetSpec] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    waivers: tuple[WaiverSpec, ...] = ()
    templates: tuple[tuple[Template, int], ...] = ()

    @cached_property
    def keys_in_use(self) -> list[Key[Any]]:
        """Each key once. Those that need another come last."""
        found = dict.fromkeys(key for section in self.walk() for key in section.keys.values())
        return sorted(found, key=lambda key: bool(key.needs))

    def walk(self) -> Iterator[Section]:
        yield from super().walk()
        for step in self.steps:
            yield from step.walk()
