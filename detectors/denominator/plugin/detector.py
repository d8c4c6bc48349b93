"""A detector: its rules, the judges that apply them, its contract keys and its fixtures."""

from __future__ import annotations

import importlib
import pkgutil
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pluggy

from denominator.contract.keys import Key, Value
from denominator.model import Check, Rule
from denominator.patterns import regex
from denominator.values import immutable

if TYPE_CHECKING:
    from denominator.contract.model import Step
    from denominator.plugin.run import Run
    from denominator.source.analysis import Analysis

    RunJudge = Callable[[Run], Iterable[Check]]
    StepJudge = Callable[[Run, Step], Iterable[Check]]

hookimpl = pluggy.HookimplMarker("denominator")

_NAME = regex(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
_KEY_NAME = regex(r"[a-z][a-z0-9_-]*")


class JudgeScope(Enum):
    """How often a judge is called."""

    RUN = auto()
    CONTRACT = auto()
    STEP = auto()


class Turn(Enum):
    """When a judge is called. Commands may change the tree, so everything that only reads goes first."""

    READS = auto()
    EXECUTES = auto()
    REVIEWS = auto()


@immutable
class Judge:
    """A function that applies some rules. Missing evidence is reported under the first of them."""

    function: Callable[..., Iterable[Check]]
    rules: tuple[Rule, ...]
    scope: JudgeScope
    key: str | None = None
    turn: Turn = Turn.READS
    when: Callable[[Run], bool] | None = None
    guards_edits: bool = False
    reads_tests: bool = False
    reads: tuple[str | None, ...] = ()
    """The keys of the analyses that it starts from."""
    reads_changed: tuple[str | None, ...] = ()
    only_if: Callable[[Run], bool] | None = None

    def has_work(self, run: Run) -> bool:
        """False if it is known to find nothing in this run, so that its module need not be imported."""
        if self.only_if and not self.only_if(run):
            return False
        asked = [*((key, False) for key in self.reads), *((key, True) for key in self.reads_changed)]
        return not asked or any(key is None or run.source.has_facts(key, changed=changed) for key, changed in asked)


@dataclass(eq=False)
class Detector:
    """One failure shape.

    `fixtures` is a folder with one folder a case. `contract_schema` and `step_schema` are short for declaring a `Key`
    with the detector's name and that JSON Schema, at the top of a contract and in a step.
    """

    name: str
    summary: str
    fixtures: Path
    contract_schema: Mapping[str, Any] | None = None
    step_schema: Mapping[str, Any] | None = None
    goes_first: bool = field(default=False, kw_only=True)
    """Missing evidence is reported once, under the first rule to meet it. This detector's rules meet it first."""
    guards_edits: bool = field(default=False, kw_only=True)
    """It finds edits to what judges the run: `--trust-edits` waives them, and `--step` still guards the contract."""
    rules: list[Rule] = field(default_factory=list, init=False)
    judges: list[Judge] = field(default_factory=list, init=False)
    _keys: list[Key[Any]] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        _require_name(self.name)

    @property
    def keys(self) -> list[Key[Any]]:
        schemas = {"contract": self.contract_schema, "step": self.step_schema}
        return [*self._keys, *(Key(self.name, each, within=at) for at, each in schemas.items() if each is not None)]

    def declare(self, key: Key[Value]) -> Key[Value]:
        """Add a key to the contract language."""
        if not _KEY_NAME.fullmatch(key.name):
            raise ValueError(f"{key.name!r} is not a key's name: use lower-case letters, digits, _ and -")
        if any(known.path == key.path for known in self.keys):
            raise ValueError(f"the key `{key.name}` is declared twice")
        key.module = sys._getframe(1).f_globals["__name__"]
        self._keys.append(key)
        return key

    def rule(
        self,
        name: str,
        *,
        summary: str,
        why: str,
        remedy: str,
        languages: Iterable[str] = (),
        may_be_requested: bool = False,
    ) -> Rule:
        """Declare the rule `detector/name`. It is trusted only once a fixture proves it."""
        _require_name(name)
        rule = Rule(f"{self.name}/{name}", summary, why, remedy, tuple(languages), may_be_requested)
        if any(known.code == rule.code for known in self.rules):
            raise ValueError(f"the rule {rule.code} is declared twice")
        self.rules.append(rule)
        return rule

    def on_run(
        self,
        *rules: Rule,
        turn: Turn = Turn.READS,
        when: Callable[[Run], bool] | None = None,
        reads_tests: bool = False,
        reads: Iterable[Analysis[Any]] = (),
        reads_changed: Iterable[Analysis[Any]] = (),
        only_if: Callable[[Run], bool] | None = None,
    ) -> Callable[[RunJudge], RunJudge]:
        """Call the function once for every run, with or without a contract.

        If `when` says that the run has nothing for it, its rules are neither proven nor used. With `reads_tests`, it
        judges the source of single tests, and `pytest --detect` applies it to the tests that it collects.

        `reads` and `only_if` save importing its module. It is taken to find nothing if none of the analyses in
        `reads` has a fact in a judged file, or if `only_if` is false. Its rules still count as used.
        `reads_changed` is `reads` for a rule that leaves unchanged files alone, even under `--all`.
        """
        keys = {
            "reads": tuple(analysis.key for analysis in reads),
            "reads_changed": tuple(analysis.key for analysis in reads_changed),
        }
        return self._registrar(
            rules, JudgeScope.RUN, None, turn, when=when, reads_tests=reads_tests, only_if=only_if, **keys
        )

    def on_contract(self, key: str | None, *rules: Rule, turn: Turn = Turn.READS) -> Callable[[RunJudge], RunJudge]:
        """Call the function for each contract that has `key`, or for every contract if `key` is None."""
        return self._registrar(rules, JudgeScope.CONTRACT, key, turn)

    def on_step(self, key: str, *rules: Rule, turn: Turn = Turn.READS) -> Callable[[StepJudge], StepJudge]:
        """Call the function for each step that has `key`."""
        return self._registrar(rules, JudgeScope.STEP, key, turn)

    def _registrar(
        self, rules: tuple[Rule, ...], scope: JudgeScope, key: str | None, turn: Turn, **options: Any
    ) -> Callable[[Any], Any]:
        if not rules or any(rule not in self.rules for rule in rules):
            raise ValueError(f"a judge of {self.name} must name the rules of {self.name} that it applies")

        def register(function: Callable[..., Iterable[Check]]) -> Callable[..., Iterable[Check]]:
            self.judges.append(Judge(function, rules, scope, key, turn, guards_edits=self.guards_edits, **options))
            return function

        return register


def import_submodules(package: str) -> None:
    """Import each module of a detector's package, so that no rule is lost to a forgotten import."""
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}")


def builtin_fixtures(detector: str) -> Path:
    """Where a built-in detector's fixtures are: in the package, or in the checkout of an editable install."""
    package = Path(__file__).parent.parent
    shipped = package / "red_fixtures"
    return (shipped if shipped.is_dir() else package.parent.parent / "red_fixtures") / detector


def _require_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise ValueError(f"{name!r} is not a name: use lower-case words joined by hyphens")
