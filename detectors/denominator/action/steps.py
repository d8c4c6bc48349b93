"""The two modes: `start` before the agent, and `check` after it."""

from __future__ import annotations

from dataclasses import replace

from denominator.action.fetching import fetched_base
from denominator.action.inputs import Inputs
from denominator.action.runner import Ending, Runner, log
from denominator.action.start_marker import record_state, seal_variable, seals_of
from denominator.engine.run.judgement import judge_run
from denominator.engine.run.options import Options
from denominator.engine.run.saving import save
from denominator.engine.run.starting import start_attempt
from denominator.errors import UsageError
from denominator.evidence.attempts import Attempts
from denominator.evidence.checkout import Checkout
from denominator.evidence.checkout.location import OPEN_ATTEMPT
from denominator.evidence.history import RecordState
from denominator.model import BaseKind, Report
from denominator.render import render

_FOREIGN_ATTEMPT = "An attempt is open that no `mode: start` step of this job began, so it was not used as the base."


def start(inputs: Inputs, runner: Runner) -> Ending:
    options = inputs.options
    checkout = Checkout.find(options.folder)
    seals = seals_of(checkout, options.folder, options.environ)
    if seals and (state := record_state(checkout, seals)) is not RecordState.INTACT:
        # A new seal would bless whatever the run has done so far.
        return _started(f"The record of this job's first start was {state}. The check will report that.")
    # A self-hosted runner may still hold the attempt of an earlier job.
    started = start_attempt(options, fresh=not seals)
    attempt = started.attempt
    if not attempt.folder.is_relative_to(checkout.state):
        raise UsageError("the contract's `root` lies in another checkout", "Set `working-directory` to that checkout.")
    runner.export(seal_variable(attempt, checkout, options.folder), "sealed")
    for line in started.details:
        log(line)
    return _started(started.headline)


def check(inputs: Inputs, runner: Runner) -> Ending:
    report = _judge(inputs.options)
    print(render(report, "text"), end="", flush=True)
    saved = runner.new_folder() / "report.json"
    save(saved, render(report, "json"))
    if inputs.sarif:
        save(inputs.sarif, render(report, "sarif"))
    return Ending(
        exit_code=report.exit_code,
        verdict=report.verdict.value,
        summary=render(report, "markdown"),
        # The format closes with the verdict, which the text report has given already.
        annotations="".join(f"{line}\n" for line in render(report, "github").split("\n") if line.startswith("::")),
        report=str(saved),
        brief=render(report, "agent"),
    )


def _started(sentence: str) -> Ending:
    log(sentence)
    return Ending(0, "started", f"**detect:** {sentence}\n")


def _judge(options: Options) -> Report:
    checkout = Checkout.find(options.folder)
    seals = seals_of(checkout, options.folder, options.environ)
    options = replace(options, record_state=record_state(checkout, seals) if seals else None)
    if options.base:
        fetched_base(checkout.git, options.base, options.environ)
        return judge_run(options)
    if options.record_state is RecordState.INTACT:
        return judge_run(options)
    base = fetched_base(checkout.git, seals[0].commit if seals else None, options.environ)
    if seals and seals[0].commit:
        base = replace(base, why="the commit at which the lost attempt began")
    if base.kind in (BaseKind.GUESS, BaseKind.NONE):
        if options.record_state is RecordState.DAMAGED:
            Attempts(checkout).clear()
        return judge_run(options)
    if not (checkout.state / OPEN_ATTEMPT).exists() and not seals:
        return judge_run(options)
    # The open attempt may be the agent's own, begun after its work, so the base is named outright.
    report = judge_run(replace(options, base=base.commit))
    return replace(report, base=base, notes=report.notes if seals else (*report.notes, _FOREIGN_ATTEMPT))
