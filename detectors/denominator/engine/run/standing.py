"""Which steps are done, judged now against the tree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from denominator.contract.model import Step
from denominator.engine.registry import Registry, load_registry
from denominator.engine.run.judgement import judge_steps
from denominator.engine.run.options import Options
from denominator.engine.run.session import Session, open_session
from denominator.errors import UsageError
from denominator.model import Report, Status
from denominator.plugin.run import Run
from denominator.plugin.steps import records_of, steps_before


class StepVerdicts:
    """Judges a step when first asked, so that the commands of later ones do not run."""

    def __init__(self, session: Session, registry: Registry, options: Options) -> None:
        self._session, self._registry, self._options = session, registry, options
        self._reports: dict[Step, Report] = {}

    def report(self, step: Step) -> Report:
        if step not in self._reports:
            self._reports[step] = judge_steps(self._session, self._registry, self._options, [step])
        return self._reports[step]

    def is_done(self, run: Run, step: Step) -> bool:
        is_running = any(record.encloses_us for record in records_of(run, step)[-1:])
        return not is_running and self.report(step).verdict is Status.PASS

    def lacks(self, steps: Sequence[Step]) -> Report:
        checks = tuple(dict.fromkeys(check for step in steps for check in self.report(step).checks))
        return replace(self.report(steps[0]), checks=checks)


def next_step(options: Options) -> tuple[str, Report] | None:
    """The first step that is not done and whose earlier steps are, with its checks."""
    registry = load_registry()
    with open_session(options, registry) as session:
        if not session.files:
            raise UsageError("there is no contract to take steps from", "Name one with --contract, or write step.yaml.")
        verdicts = StepVerdicts(session, registry, options)
        for run in session.runs:
            before = {step: steps_before(run.contract, step) for step in run.contract.steps}
            for step in run.contract.steps:
                # Each step has fewer steps before it than any that follows it.
                earlier = sorted(before[step], key=lambda each: len(before[each]))
                if all(verdicts.is_done(run, each) for each in earlier) and not verdicts.is_done(run, step):
                    return step.id, verdicts.report(step)
    return None
