"""The main job: prove the rules, apply them, and report."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from denominator.contract.choice import Standing
from denominator.contract.model import Step
from denominator.engine.adjusting import severity_notes
from denominator.engine.finishing import finish
from denominator.engine.index import indexed_registry
from denominator.engine.judging import judge
from denominator.engine.proof.prover import needs_of, prove_as_needed
from denominator.engine.registry import Registry
from denominator.engine.run.blind_spots import blind_spots, with_one_unknown_run
from denominator.engine.run.options import Options
from denominator.engine.run.session import Opened, Session, open_session
from denominator.engine.run.unnamed import settings_notes, unnamed_contracts
from denominator.engine.selection import Call, Selection, plan_calls
from denominator.errors import Unavailable
from denominator.model import Check, ContractSummary, Coverage, Remedy, Report, Status
from denominator.plugin.detector import Judge, JudgeScope
from denominator.plugin.records import has_transcript
from denominator.plugin.run import Run

if TYPE_CHECKING:
    from denominator.evidence.attempts.earlier_work import EarlierWork


def judge_run(options: Options, opened: Opened | None = None) -> Report:
    """Raises `UsageError` for bad options or a bad contract."""
    registry = indexed_registry(options.cache)
    selection = Selection(options.select, options.ignore)
    selection.check_names(registry.vocabulary.codes)
    with open_session(options, registry, opened=opened) as session:
        earlier = _earlier_work(session, options)
        # Checks may write files, so this look comes before them.
        note = earlier.note(session.evidence.bookkeeping) if earlier else None
        unnamed = list(unnamed_contracts(session))
        report = judge_session(session, registry, selection, options)
        report = replace(report, checks=with_one_unknown_run([*report.checks, *blind_spots(session.runs, options)]))
        if not options.steps:
            report = replace(report, checks=(*report.checks, *unnamed), notes=(*report.notes, *settings_notes(session)))
        if earlier and report.verdict is Status.PASS:
            earlier.mark_pass()
            report = replace(report, notes=(*report.notes, *filter(None, [note])))
        return _kept(report, session, options)


def judge_session(session: Session, registry: Registry, selection: Selection, options: Options) -> Report:
    calls = plan_calls(registry.detectors.values(), session.runs)
    if not options.steps:
        return _report(session, registry, selection, options, calls, None)
    steps = [step for _, step in session.steps_named(options.steps)]
    calls = [call for call in calls if call.step in steps or _guards_the_contract(call)]
    report = _report(session, registry, selection, options, calls, steps)
    note = f"Only these steps were judged: {', '.join(dict.fromkeys(options.steps))}."
    checks = tuple(check for check in report.checks if check.step or check.status is not Status.PASS)
    return replace(report, checks=checks, notes=(*report.notes, note))


def judge_steps(session: Session, registry: Registry, options: Options, steps: Sequence[Step]) -> Report:
    """The steps' own checks, and any detector that could not be loaded to make its share of them."""
    calls = [call for call in plan_calls(registry.detectors.values(), session.runs) if call.step in steps]
    return _report(session, registry, Selection(), options, calls, steps)


def judge_chosen(
    session: Session, registry: Registry, selection: Selection, options: Options, wanted: Callable[[Judge], bool]
) -> Report:
    """The checks of some judges alone. No key of a contract is owed an answer."""
    calls = [call for call in plan_calls(registry.detectors.values(), session.runs) if wanted(call.judge)]
    return _report(session, registry, selection, options, calls, ())


def redirected_output(session: Session, streams: Sequence[os.stat_result]) -> Iterator[str]:
    """The file behind `detect > report.txt` is ours, not the run's."""
    with contextlib.suppress(OSError, Unavailable):
        for change in session.evidence.history.changes() if streams else ():
            with contextlib.suppress(OSError):
                status = os.lstat(f"{session.checkout.top}/{change.path}")
                if any(os.path.samestat(status, stream) for stream in streams):
                    yield change.path


def _guards_the_contract(call: Call) -> bool:
    return call.judge.scope is JudgeScope.CONTRACT and call.judge.guards_edits


def _earlier_work(session: Session, options: Options) -> EarlierWork | None:
    history = session.evidence.history
    if not (session.attempt and history.base.attempt) or options.steps:
        return None
    from denominator.evidence.attempts.earlier_work import EarlierWork

    session.evidence.bookkeeping.update(redirected_output(session, options.open_outputs))
    return EarlierWork(session.checkout.top, session.attempt, history)


def _kept(report: Report, session: Session, options: Options) -> Report:
    if session.attempt and options.as_json:
        from denominator.evidence.attempts.past import save_report

        try:
            save_report(session.attempt, options.as_json(report))
        except OSError as error:
            note = f"This report could not be saved in {session.attempt.folder}: {error.strerror}."
            return replace(report, notes=(*report.notes, note))
    return report


def _report(
    session: Session,
    registry: Registry,
    selection: Selection,
    options: Options,
    calls: Sequence[Call],
    only: Sequence[Step] | None,
) -> Report:
    evidence, runs = session.evidence, session.runs
    evidence.bookkeeping.update(redirected_output(session, options.open_outputs))
    in_use = selection.without(evidence.settings.off)
    rules = {rule.code: rule for call in calls for rule in call.rules(in_use)}
    trust = prove_as_needed(registry, needs_of(calls, in_use), evidence.cache, options.progress, session.proven)
    answers = judge(runs, calls, selection, trust.unproven, only)
    checks = finish(answers, options.environ, strict=options.strict, from_top=len(runs) > 1)
    return Report(
        checks=(*checks, *_broken_plugins(registry, selection)),
        base=evidence.history.base,
        contracts=tuple(_summary(run, only) for run in runs if run.contract.path),
        coverage=_coverage(runs[0], from_top=len(runs) > 1),
        rules=tuple(rule for code, rule in rules.items() if code in trust.proven),
        notes=(*_notes(runs, selection, checks), *severity_notes(answers, evidence.settings)),
        paths_from_top=len(runs) > 1,
    )


def _broken_plugins(registry: Registry, selection: Selection) -> Iterator[Check]:
    for name, cause in registry.broken.items():
        if selection.includes(code := f"{name}/not-loaded"):
            remedy = Remedy(for_person=f"Repair or uninstall the plugin, or go on without it with `--ignore {name}`.")
            yield Check(code, Status.UNCHECKED, f"the detector {name} could not be loaded: {cause}", remedy)


def _summary(run: Run, only: Sequence[Step] | None) -> ContractSummary:
    contract = run.contract
    steps = tuple(step.id for step in contract.steps if (not run.skip() if only is None else step in only))
    return ContractSummary(run.root.to_top(contract.path), contract.name, steps, run.root.folder)


def _coverage(run: Run, *, from_top: bool) -> Coverage:
    changed = None
    with contextlib.suppress(Unavailable):
        changed = len(run.changes())
    judged, unjudged = run.source.coverage()
    return Coverage(
        changed, judged, tuple((run.root.to_top(path), why) for path, why in unjudged) if from_top else unjudged
    )


def _notes(runs: Sequence[Run], selection: Selection, checks: Sequence[Check]) -> Iterator[str]:
    if has_transcript(runs[0]):
        from denominator.plugin.transcripts import denial_notes

        yield from denial_notes(runs[0], checks)
    for run in runs:
        path = run.root.to_top(run.contract.path) if len(runs) > 1 else run.contract.path
        if run.chosen.is_base_copy:
            yield f"{path} was edited in this run, so the copy from before the run was used."
        elif run.chosen.standing is Standing.NEW:
            yield f"{path} is new in this run, so it was used as it is now."
    if not runs[0].history.has_past and any(run.contract.sets for run in runs):
        yield "There is no earlier state, so the sets come from the tree as it is now. `detect start` records them."
    if folder := runs[0].evidence.folder:
        yield f"Only the source in {folder} was judged."
    if selection.select:
        yield f"Only these rules were used: {', '.join(selection.select)}."
    if selection.ignore:
        yield f"These rules were left out: {', '.join(selection.ignore)}."
