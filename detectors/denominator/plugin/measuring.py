"""The runs of a `measure` command, before and now."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from denominator.contract.model import Measure
from denominator.contract.templates import Binding
from denominator.errors import Unavailable
from denominator.evidence.figures import Figure, last_figure
from denominator.evidence.probes import CommandResult, Variant
from denominator.evidence.shell import commands_of
from denominator.patterns import regex
from denominator.plugin.run import Run
from denominator.plugin.undoing import as_at_base

_GREP = regex(r"[efz]?grep")
_COUNTS = regex(r"--count|-[A-Za-bd-z]*+c[A-Za-z]*")


class Measurements(NamedTuple):
    """`before` is the one figure that an attempt froze, or else the runs at the base."""

    before: Figure | Sequence[CommandResult]
    now: Sequence[CommandResult]


def measurements_of(run: Run, measure: Measure, binding: Binding) -> Measurements:
    """The sides take turns, so that a machine that warms up or gets busy favours neither. Raises `Unavailable`."""
    if frozen := run.history.frozen_sets().get(_identity(run, measure, binding)):
        return Measurements(Figure(Decimal(frozen[0]), frozen[1]), _runs(run, measure, binding, [{}]))
    results = _runs(run, measure, binding, [as_at_base(run), {}])
    return Measurements(results[::2], results[1::2])


def median_figure(results: Sequence[CommandResult]) -> Figure | None:
    """None unless every run printed a number. Standard error is read only where standard output has none."""
    figures = [figure for each in results if (figure := last_figure(each.stdout) or last_figure(each.stderr))]
    if len(figures) < len(results):
        return None
    values = sorted(each.in_unit_of(figures[0]).value for each in figures)
    middle = len(values) // 2
    return Figure(values[middle] if len(values) % 2 else (values[middle - 1] + values[middle]) / 2, figures[0].unit)


def figures_to_freeze(run: Run) -> dict[str, Sequence[str]]:
    """Every figure that can be taken now, in the form that an attempt freezes. The others are taken at the base."""
    frozen: dict[str, Sequence[str]] = {}
    for measure in (step.measure for step in run.contract.steps if step.measure):
        with contextlib.suppress(Unavailable):
            for binding in run.sets.bindings(measure.command.names):
                results = _runs(run, measure, binding, [{}])
                if not any(each.exit_code for each in results) and (figure := median_figure(results)):
                    frozen[_identity(run, measure, binding)] = [str(figure.value), figure.unit]
    return frozen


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
