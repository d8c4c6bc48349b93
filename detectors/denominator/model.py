"""Rules, checks and reports: the values that every layer shares."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import TypedDict, Unpack

from denominator.values import immutable

Progress = Callable[[str, int, int], None]
"""Told what is being done, how much is finished, and the total."""


def no_progress(activity: str, done: int, total: int) -> None:
    """The `Progress` for callers with nobody watching."""


class Status(StrEnum):
    """How a check ended, gravest first."""

    FAIL = "fail"
    UNCHECKED = "unchecked"
    WARN = "warn"
    SKIPPED = "skipped"
    WAIVED = "waived"
    PASS = "pass"


class Remedy(str):
    """What to do about a finding, in two parts. As a string it is both, which is what people read.

    An agent is told `for_agent` alone. `for_person` is whatever changes how the run is judged: waiving, editing the
    contract, raising a budget, passing a flag. A plain string in a remedy's place is all for the agent.
    """

    for_agent: str
    for_person: str

    def __new__(cls, for_agent: str = "", *, for_person: str = "") -> Remedy:
        remedy = super().__new__(cls, f"{for_agent} {for_person}".strip())
        remedy.for_agent, remedy.for_person = for_agent, for_person
        return remedy

    @classmethod
    def of(cls, text: str) -> Remedy:
        return text if isinstance(text, Remedy) else cls(text)

    def changed(self, change: Callable[[str], str]) -> Remedy:
        """The remedy with `change` applied to each part."""
        return Remedy(change(self.for_agent), for_person=change(self.for_person))


@immutable
class Location:
    """A place in a file, relative to the root. The engine fills in `excerpt`, which starts at `line`."""

    path: str
    line: int | None = None
    end_line: int | None = None
    note: str = ""
    excerpt: str = ""


@immutable
class Matrix:
    """The axes of a count, and the cells that are not done. Each hole has one member for each axis."""

    axes: tuple[tuple[str, tuple[str, ...]], ...]
    holes: tuple[tuple[str, ...], ...]


@immutable
class Criterion:
    """One thing that a task asks for. `lapse` says why it is not met, and is empty if `evidence` shows that it is."""

    text: str
    task: str
    line: int
    lapse: str = ""
    evidence: tuple[str, ...] = ()


@immutable
class Check:
    """One answer from one rule. The engine fills in `step`, `key`, `contract`, and the key's traits."""

    code: str
    status: Status
    message: str
    remedy: str = ""
    expected: int | None = None
    observed: int | None = None
    missing: tuple[str, ...] = ()
    locations: tuple[Location, ...] = ()
    matrix: Matrix | None = None
    detail: str = ""
    listed: bool = False
    step: str | None = None
    key: str | None = None
    contract: str | None = None
    waived_because: str = ""
    leads: bool = False
    is_limit: bool = False
    unit: str = ""
    criteria: tuple[Criterion, ...] = ()

    @property
    def detector(self) -> str:
        return self.code.partition("/")[0]


class Particulars(TypedDict, total=False):
    """What a rule may add to a check."""

    remedy: str
    expected: int | None
    observed: int | None
    unit: str
    """What the two numbers count, in the plural: `rows`, `calls`, `keys`."""
    missing: Iterable[str]
    locations: Iterable[Location]
    matrix: Matrix | None
    detail: str
    """Verbatim text that backs the message, such as the tail of a command's output."""
    listed: bool
    """Show the check although it passed: a declared sample, a stub that announces itself."""


@immutable
class Rule:
    """One kind of finding, declared once. Its methods make its checks. `languages` is empty unless it reads source."""

    code: str
    summary: str
    why: str
    remedy: str
    languages: tuple[str, ...] = ()
    may_be_requested: bool = False
    """People often ask for what it finds, so a stop hook questions it once and then leaves it to them."""

    @property
    def detector(self) -> str:
        return self.code.partition("/")[0]

    def passed(self, message: str, **particulars: Unpack[Particulars]) -> Check:
        return self.check(Status.PASS, message, **particulars)

    def failed(self, message: str, **particulars: Unpack[Particulars]) -> Check:
        return self.check(Status.FAIL, message, **particulars)

    def warned(self, message: str, **particulars: Unpack[Particulars]) -> Check:
        return self.check(Status.WARN, message, **particulars)

    def unchecked(self, message: str, **particulars: Unpack[Particulars]) -> Check:
        return self.check(Status.UNCHECKED, message, **particulars)

    def skipped(self, message: str, **particulars: Unpack[Particulars]) -> Check:
        return self.check(Status.SKIPPED, message, **particulars)

    def check(self, status: Status, message: str, **particulars: Unpack[Particulars]) -> Check:
        is_finding = status in (Status.FAIL, Status.WARN)
        return Check(
            code=self.code,
            status=status,
            message=message,
            remedy=particulars.get("remedy", self.remedy if is_finding else ""),
            expected=particulars.get("expected"),
            observed=particulars.get("observed"),
            unit=particulars.get("unit", ""),
            missing=tuple(particulars.get("missing", ())),
            locations=tuple(particulars.get("locations", ())),
            matrix=particulars.get("matrix"),
            detail=particulars.get("detail", ""),
            listed=particulars.get("listed", False),
        )


class BaseKind(StrEnum):
    """Where the base came from."""

    OPTION = "option"
    ATTEMPT = "attempt"
    EVENT = "event"
    MERGE_BASE = "merge-base"
    GUESS = "guess"
    NONE = "none"


@immutable
class Base:
    """The state before the run, as the report names it."""

    kind: BaseKind
    why: str
    commit: str | None = None
    attempt: str | None = None
    age_seconds: int | None = None
    merged: tuple[str, ...] = ()
    """Further commits whose changes belong to the base, where no single one holds them all."""
    others: int = 0
    """How many commits came in during the run and were set aside as others'."""
    local_commits: tuple[str, ...] = ()
    """The base's commits that are only on the local copy of its branch, newest first."""
    may_miss_run: bool = False
    """The base is HEAD, though the work may be committed or elsewhere. Only what is uncommitted can be judged."""

    @property
    def is_fixed(self) -> bool:
        """A base that was found, not given, moves along when the branch is pushed."""
        return self.kind in (BaseKind.OPTION, BaseKind.ATTEMPT, BaseKind.EVENT)


@immutable
class Coverage:
    """How much was looked at. `changed` is None when the run is unknown; `unjudged` holds paths with reasons."""

    changed: int | None = None
    judged: int = 0
    unjudged: tuple[tuple[str, str], ...] = ()


@immutable
class ContractSummary:
    """A contract that was applied. `path` and `root` start at the top of the checkout, as `Check.contract` does."""

    path: str
    name: str
    steps: tuple[str, ...]
    root: str = ""


@immutable
class Report:
    """Everything that one judgement found. `rules` are the rules that were proven and used."""

    checks: tuple[Check, ...]
    base: Base
    contracts: tuple[ContractSummary, ...] = ()
    coverage: Coverage = Coverage()
    rules: tuple[Rule, ...] = ()
    notes: tuple[str, ...] = ()
    paths_from_top: bool = False
    """The checks' paths start at the top of the checkout, whatever their contracts' roots."""

    @property
    def verdict(self) -> Status:
        statuses = {check.status for check in self.checks}
        return next((grave for grave in (Status.FAIL, Status.UNCHECKED) if grave in statuses), Status.PASS)

    @property
    def criteria(self) -> list[Criterion]:
        return [each for check in self.checks for each in check.criteria]

    @property
    def exit_code(self) -> int:
        return {Status.PASS: 0, Status.FAIL: 1, Status.UNCHECKED: 3}[self.verdict]


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 file`, `2 files`."""
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def shortlist(items: Iterable[str], most: int = 3) -> str:
    """`a, b and c`, or `a, b, c and 5 more`."""
    names = list(items)
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
