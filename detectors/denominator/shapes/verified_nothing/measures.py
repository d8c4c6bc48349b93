"""`measure`: a figure must move as far as the contract says."""

from __future__ import annotations

import contextlib
import json
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, NamedTuple

from denominator.api import (
    DEFAULT_TIMEOUT,
    Binding,
    Check,
    CommandResult,
    Fault,
    Fields,
    Key,
    Remedy,
    Run,
    Schema,
    Section,
    Step,
    Template,
    TemplateKind,
    Turn,
    Unavailable,
    UsageError,
    Variant,
    commands_of,
    counted,
    detail_of,
    ending_of,
    regex,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._figures import Figure, median_figure
from denominator.shapes.verified_nothing._undoing import as_at_base

DID_NOT_MOVE = detector.rule(
    "did-not-move",
    summary="A measured figure did not change as the contract requires.",
    why="An optimisation that was never measured reads just as well as one that worked.",
    remedy="Run the command yourself, find what the figure depends on, and change that.",
)


_GREP = regex(r"[efz]?grep")
_COUNTS = regex(r"--count|-[A-Za-bd-z]*+c[A-Za-z]*")
_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "==": operator.eq, "<": operator.lt, ">": operator.gt}
_AMOUNT = regex(r"([-+]?(?:[0-9]{1,30}(?:\.[0-9]{1,30})?|\.[0-9]{1,30})(?:[eE][-+]?[0-9]{1,3})?) *(%?)")
_EXAMPLES = 'Write "<= -10%" for a fall of a tenth or more, ">= +5" for a rise of 5 or more, or "== 0" for no change.'


@dataclass(frozen=True)
class WantedChange:
    """A bound on the figure now less the figure before. With `is_relative`, `amount` is a percentage of the latter."""

    written: str
    comparison: str
    amount: Decimal
    is_relative: bool

    def holds(self, before: Decimal, after: Decimal) -> bool:
        compare, moved = _COMPARISONS[self.comparison], after - before
        if not self.is_relative:
            return bool(compare(moved, self.amount))
        if not before and moved:
            # Any move away from zero is beyond every percentage.
            return bool(compare(Decimal("Infinity").copy_sign(moved), self.amount))
        return bool(compare(moved * 100, self.amount * (abs(before) or 1)))


def parse_change(written: str) -> WantedChange:
    """Raises `UsageError`."""
    text = written.strip().replace("≤", "<=").replace("≥", ">=").replace("\N{MINUS SIGN}", "-")
    comparison = next((each for each in _COMPARISONS if text.startswith(each)), None)
    if comparison is None:
        raise UsageError(f"`change` must start with <=, <, >=, > or ==, but is `{written}`", _EXAMPLES)
    amount = _AMOUNT.fullmatch(text.removeprefix(comparison).strip())
    if amount is None:
        message = f"`change` needs one number after {comparison}, with no unit but %, but is `{written}`"
        raise UsageError(message, _EXAMPLES)
    return WantedChange(written.strip(), comparison, Decimal(amount[1]), bool(amount[2]))


@dataclass(frozen=True, eq=False, kw_only=True)
class Measure(Section):
    """A figure to take before and after."""

    command: Template
    change: WantedChange
    repeat: int = 1
    timeout: float = DEFAULT_TIMEOUT


class Measurements(NamedTuple):
    """`before` is the one figure that an attempt froze, or else the runs at the base."""

    before: Figure | Sequence[CommandResult]
    now: Sequence[CommandResult]


def _load(step: Fields, key: str) -> Measure | None:
    fields = step.child(key)
    command, written = fields.template("run", TemplateKind.COMMAND, anywhere=True), fields.get("change")
    if written is None:
        return None
    try:
        change = parse_change(written)
    except UsageError as error:
        fields.complain("change", error.message, error.hint)
        return None
    if command is None:
        return None
    timeout = fields.get("timeout", step.get("timeout", DEFAULT_TIMEOUT))
    return Measure(**fields.section(), command=command, change=change, repeat=fields.get("repeat", 1), timeout=timeout)


def _freeze(run: Run) -> dict[str, Sequence[str]]:
    """Every figure that can be taken now, in the form that an attempt freezes. The others are taken at the base."""
    frozen: dict[str, Sequence[str]] = {}
    for measure in (step.measure for step in run.contract.steps if step.measure):
        with contextlib.suppress(Unavailable):
            for binding in run.sets.bindings(measure.command.names):
                results = _runs(run, measure, binding, [{}])
                if not any(each.exit_code for each in results) and (figure := median_figure(results)):
                    frozen[_identity(run, measure, binding)] = [str(figure.value), figure.unit]
    return frozen


def _say(value: Any, show: Callable[[Any], str]) -> list[str]:
    runs = f", by the medians of {counted(value['repeat'], 'run')}" if "repeat" in value else ""
    within = f", each within {value['timeout']} seconds" if "timeout" in value else ""
    return [f"the last number that {value['run']} prints must change by {value['change']}{runs}{within}"]


detector.declare(
    Key(
        "measure",
        Schema.mapping(
            "A figure that the run must move.",
            {
                "run": Schema.text("A command. The last number that it prints is the figure, at the base and now."),
                "change": Schema.text('How the figure must move, in quotes: "<= -10%", ">= +5", "< 0" or "== 0".'),
                "repeat": {
                    **Schema.count("How often to run it on each side. The medians are compared. Default: 1.", least=1),
                    "maximum": 1000,
                },
                "timeout": Schema.timeout(),
            },
            "run",
            "change",
        ),
        within="step",
        load=_load,
        commands=lambda measure: [measure.command] if measure else [],
        freeze=_freeze,
        says=_say,
    )
)


@detector.on_step("measure", DID_NOT_MOVE, turn=Turn.EXECUTES)
def compare_figures(run: Run, step: Step) -> Iterator[Check]:
    if measure := step.measure:
        for binding in run.sets.bindings(measure.command.names):
            try:
                yield _compare(run, measure, binding)
            except Unavailable as error:
                yield DID_NOT_MOVE.unchecked(error.message, remedy=error.remedy)


def _compare(run: Run, measure: Measure, binding: Binding) -> Check:
    name = f"`{measure.command.fill(binding)}`"
    then, now = measurements_of(run, measure, binding)
    before = then if isinstance(then, Figure) else _figure(name, then, "at the base")
    if isinstance(before, Check):
        return before
    if broken := next((each for each in now if each.exit_code and not each.timed_out), None):
        message = f"{name} gave {before} before the run, and now {ending_of(broken)}"
        return DID_NOT_MOVE.failed(message, remedy="Make the command work again.", detail=_tail(broken))
    after = _figure(name, now, f"now, and gave {before} before the run")
    if isinstance(after, Check):
        return after
    medians = f", as medians of {measure.repeat} runs" if measure.repeat > 1 else ""
    message = f"{name} gave {before} before the run and {after} now{medians}: {_movement(measure, before, after)}"
    if measure.change.holds(before.value, after.in_unit_of(before).value):
        return DID_NOT_MOVE.passed(f"{message}, which is {measure.change.written}", listed=True)
    return DID_NOT_MOVE.failed(f"{message}, not {measure.change.written}", locations=[measure.location("change")])


def _figure(name: str, results: Sequence[CommandResult], when: str) -> Figure | Check:
    if broken := next((each for each in results if each.exit_code), None):
        remedy = (
            Remedy(for_person="Raise `timeout`.")
            if broken.timed_out
            else "Make the command work in a copy of the tree."
        )
        return DID_NOT_MOVE.unchecked(f"{name} {ending_of(broken)} {when}", remedy=remedy, detail=_tail(broken))
    return median_figure(results) or DID_NOT_MOVE.unchecked(
        f"{name} prints no number {when}", remedy="Make the command print its figure last.", detail=_tail(results[-1])
    )


def _movement(measure: Measure, before: Figure, after: Figure) -> str:
    moved = after.in_unit_of(before).value - before.value
    if not moved:
        return "no change"
    if measure.change.is_relative and before.value:
        percent = float(100 * moved / abs(before.value))
        return f"a change of {percent:+.{4 if abs(percent) < 1000 else 12}g}%"
    return f"a change of {'+' if moved > 0 else ''}{Figure(moved, before.unit)}{'' if before.value else ' from zero'}"


def _tail(result: CommandResult) -> str:
    return detail_of([Fault("", result.output)])


def measurements_of(run: Run, measure: Measure, binding: Binding) -> Measurements:
    """The sides take turns, so that a machine that warms up or gets busy favours neither. Raises `Unavailable`."""
    if frozen := run.history.frozen_sets().get(_identity(run, measure, binding)):
        return Measurements(Figure(Decimal(frozen[0]), frozen[1]), _runs(run, measure, binding, [{}]))
    results = _runs(run, measure, binding, [as_at_base(run), {}])
    return Measurements(results[::2], results[1::2])


def _runs(run: Run, measure: Measure, binding: Binding, sides: list[Variant]) -> list[CommandResult]:
    command, results = measure.command.fill(binding), []
    for answer in run.probes.trial(
        command, run.root.folder, measure.timeout, sides * measure.repeat, label="Measuring", parallel=False
    ):
        if isinstance(answer, Unavailable):
            raise answer
        results.append(replace(answer, exit_code=0) if _counted_none(command, answer) else answer)
    return results


def _counted_none(command: str, result: CommandResult) -> bool:
    """`grep -c` exits with 1 when its count is zero, which is the best figure that a clean-up can reach."""
    if result.exit_code != 1 or result.timed_out or result.output.strip() != "0":
        return False
    last = next((each.argv for each in reversed(commands_of(command)) if not each.is_substituted), ("",))
    return bool(_GREP.fullmatch(last[0])) and any(map(_COUNTS.fullmatch, last[1:]))


def _identity(run: Run, measure: Measure, binding: Binding) -> str:
    return json.dumps({"measure": measure.command.written, "in": run.root.folder, "for": dict(binding)}, sort_keys=True)
