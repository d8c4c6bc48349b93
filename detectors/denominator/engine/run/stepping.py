"""Tells which steps are done, and runs one step's command between two records of it."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from denominator.contract.model import Step
from denominator.engine.registry import Registry, load_registry
from denominator.engine.run.contracts import path_from_top
from denominator.engine.run.judgement import judge_steps, redirected_output
from denominator.engine.run.options import Options
from denominator.engine.run.session import ENCLOSING_STEPS, Session, attempt_history, open_session
from denominator.engine.run.starting import begin_unless_open
from denominator.errors import Unavailable, UsageError
from denominator.evidence.attempts import Attempt, Attempts
from denominator.evidence.attempts.steps import StepLog
from denominator.evidence.checkout import Checkout
from denominator.evidence.foreground import CommandEnd, run_in_foreground
from denominator.evidence.record import StepRecord, digest_of, snapshot
from denominator.evidence.secrets import Redactor
from denominator.model import Report, Status
from denominator.plugin.records import records_of, steps_before
from denominator.plugin.run import Run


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


@dataclass(frozen=True)
class Halt:
    """The earlier steps that are not done, and their checks."""

    steps: Sequence[str]
    report: Report


def run_step(options: Options, name: str, command: Sequence[str]) -> CommandEnd | Halt:
    registry = load_registry()
    _ensure_attempt(options, registry, name)
    with open_session(options, registry) as session:
        run, step = _find(session, name)
        verdicts = StepVerdicts(session, registry, options)
        if undone := [each for each in steps_before(run.contract, step) if not verdicts.is_done(run, each)]:
            return Halt([each.id for each in undone], verdicts.lacks(undone))
        if session.attempt is None:
            raise UsageError("the attempt was ended while the step was starting", "Run the step again.")
        logs = {*redirected_output(session, options.open_outputs), *session.evidence.bookkeeping}
        logs -= {run.root.to_top(path) for path in run.record_files()}
    redact = Redactor(options.environ)
    record = StepRecord(
        name,
        tuple(map(redact, command)),
        started=0,
        contract=run.root.to_top(run.contract.path),
        folder=path_from_top(session.checkout, options.folder / "_")[:-1].rstrip("/"),
        attempt=session.attempt.id,
        # Until it ends, nothing shows that it left the tree alone.
        changed_tree=True,
    )
    log, key = StepLog(session.attempt.frozen.folder), os.urandom(8).hex()
    _, before = _look(session.checkout, session.attempt)
    log.write(key, record := replace(record, started=log.now()))
    enclosing = f"{options.environ.get(ENCLOSING_STEPS, '')} {key}".strip()
    ending = run_in_foreground(command, options.folder, {**options.environ, ENCLOSING_STEPS: enclosing})
    tree, after = _look(session.checkout, session.attempt)
    ended = replace(
        record,
        finished=log.now(),
        # A command that answers a signal with 0 was still cut short.
        exit_code=ending.status or ending.interruption or 0,
        tree=tree,
        output=redact("\n".join(filter(None, (ending.output, ending.trouble)))),
        changed_tree=any(path not in logs for path, _ in before.items() ^ after.items()),
    )
    log.write(key, ended)
    return ending


def _ensure_attempt(options: Options, registry: Registry, name: str) -> None:
    if Attempts(Checkout.find(options.folder)).current():
        return
    with open_session(options, registry, before_the_run=True) as session:
        _find(session, name)
        begin_unless_open(session)


def _find(session: Session, name: str) -> tuple[Run, Step]:
    (run, step), *others = session.steps_named([name])
    if others:
        raise UsageError(f"several contracts have a step `{name}`", "Name the one you mean with --contract.")
    return run, step


def _look(checkout: Checkout, attempt: Attempt) -> tuple[dict[str, str], dict[str, str]]:
    """The tree for a record, and the same with the ignored files that the contract names."""
    with attempt_history(checkout, attempt) as history:
        tree, ignored = snapshot(history), {}
        with contextlib.suppress(Unavailable):
            watched = set(history.after.select(attempt.frozen.watched)).difference(history.after.project_files())
            ignored = {path: digest_of(history, path) for path in watched}
        return tree, tree | ignored
