"""Which rules are in use, and which calls of which judges that makes."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence

from denominator.contract.model import Step
from denominator.contract.validation import code_suggestion
from denominator.errors import UsageError
from denominator.model import Rule
from denominator.plugin.detector import Detector, Judge, JudgeScope
from denominator.plugin.run import Run
from denominator.values import immutable


@immutable
class Selection:
    """`--select` and `--ignore`. A detector's name stands for all its codes."""

    select: Collection[str] = ()
    ignore: Collection[str] = ()

    def includes(self, code: str) -> bool:
        detector = code.partition("/")[0]
        is_selected = not self.select or code in self.select or detector in self.select
        return is_selected and code not in self.ignore and detector not in self.ignore

    def without(self, codes: Collection[str]) -> Selection:
        return Selection(self.select, {*self.ignore, *codes})

    def check_names(self, known: Collection[str]) -> None:
        for name in (*self.select, *self.ignore):
            if name not in known:
                raise UsageError(f"no rule or detector is called `{name}`", code_suggestion(name, known))


@immutable
class Call:
    """One judge, applied to one run and perhaps one step."""

    judge: Judge
    run: Run
    step: Step | None = None

    def rules(self, selection: Selection) -> list[Rule]:
        return [rule for rule in self.judge.rules if selection.includes(rule.code)]


def plan_calls(detectors: Iterable[Detector], runs: Sequence[Run]) -> list[Call]:
    """Every call that the contracts ask for, in the order of the judges' turns. The first run stands for the whole."""
    calls = [call for detector in detectors for judge in detector.judges for call in _calls(judge, runs)]
    return sorted(calls, key=lambda call: (call.judge.turn.value, call.step.line if call.step else 0))


def _applies(judge: Judge, run: Run) -> bool:
    try:
        return judge.when is None or judge.when(run)
    except Exception:
        # The call meets the same trouble, and reports it.
        return True


def _calls(judge: Judge, runs: Sequence[Run]) -> Iterator[Call]:
    if judge.scope is JudgeScope.RUN:
        if _applies(judge, runs[0]):
            yield Call(judge, runs[0])
        return
    for run in runs:
        if judge.scope is JudgeScope.STEP:
            steps = (step for step in run.contract.steps if step.declares(judge.key or ""))
            yield from (Call(judge, run, step) for step in steps if not run.skip(step))
        elif run.skip() and (judge.key or not judge.guards_edits):
            # A contract that does not apply to this run will judge others, so edits to it still count.
            continue
        elif run.contract.declares(judge.key) if judge.key else run.contract.path:
            yield Call(judge, run)
