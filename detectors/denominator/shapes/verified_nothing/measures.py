"""`measure`: a figure must move as far as the contract says."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.api import (
    Binding,
    Check,
    CommandResult,
    Figure,
    Measure,
    Remedy,
    Run,
    Step,
    Turn,
    Unavailable,
    measurements_of,
    median_figure,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._faults import Fault, detail_of, ending_of

DID_NOT_MOVE = detector.rule(
    "did-not-move",
    summary="A measured figure did not change as the contract requires.",
    why="An optimisation that was never measured reads just as well as one that worked.",
    remedy="Run the command yourself, find what the figure depends on, and change that.",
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
