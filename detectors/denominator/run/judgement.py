"""The main job: prove the rules, apply them, and report."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence

from denominator.contract.choice import Standing
from denominator.engine.finishing import finish
from denominator.engine.judging import judge
from denominator.engine.selection import Selection, plan_calls
from denominator.errors import Unavailable
from denominator.model import Check, ContractSummary, Coverage, Report, Status
from denominator.proof.prover import unproven_rules
from denominator.registry import Registry, load_registry
from denominator.run.options import Options
from denominator.run.session import Session, open_session
from denominator.sdk.run import Run


def judge_run(options: Options) -> Report:
    """Raises `UsageError` for bad options or a bad contract."""
    registry = load_registry()
    selection = Selection(options.select, options.ignore)
    selection.check_names(registry.vocabulary.codes)
    with open_session(options, registry) as session:
        return judge_session(session, registry, selection, options)


def judge_session(session: Session, registry: Registry, selection: Selection, options: Options) -> Report:
    evidence, runs = session.evidence, session.runs
    evidence.bookkeeping.update(_redirected_output(session, options.open_outputs))
    calls = plan_calls(registry.detectors.values(), runs)
    rules = {rule.code: rule for call in calls for rule in call.rules(selection)}
    unproven = unproven_rules(registry, rules, evidence.cache, options.progress)
    checks = finish(judge(runs, calls, selection, unproven), options.environ, strict=options.strict)
    return Report(
        checks=(*checks, *_broken_plugins(registry, selection)),
        base=evidence.history.base,
        contracts=tuple(_summary(run) for run in runs if run.contract.path),
        coverage=_coverage(runs[0]),
        rules=tuple(rule for code, rule in rules.items() if code not in unproven),
        notes=tuple(_notes(runs, selection)),
    )


def _redirected_output(session: Session, streams: Sequence[os.stat_result]) -> Iterator[str]:
    """The file behind `detect > report.txt` is ours, not the run's."""
    with contextlib.suppress(OSError, Unavailable):
        for change in session.evidence.history.changes() if streams else ():
            with contextlib.suppress(OSError):
                status = os.lstat(session.checkout.top / change.path)
                if any(os.path.samestat(status, stream) for stream in streams):
                    yield change.path


def _broken_plugins(registry: Registry, selection: Selection) -> Iterator[Check]:
    for name, cause in registry.broken.items():
        if selection.includes(code := f"{name}/not-loaded"):
            remedy = f"Repair or uninstall the plugin, or go on without it with `--ignore {name}`."
            yield Check(code, Status.UNCHECKED, f"the detector {name} could not be loaded: {cause}", remedy)


def _summary(run: Run) -> ContractSummary:
    contract = run.contract
    return ContractSummary(
        run.root.to_top(contract.path), contract.name, tuple(step.id for step in contract.steps), run.root.folder
    )


def _coverage(run: Run) -> Coverage:
    changed = None
    with contextlib.suppress(Unavailable):
        changed = len(run.changes())
    return Coverage(changed, *run.source.coverage())


def _notes(runs: Sequence[Run], selection: Selection) -> Iterator[str]:
    for run in runs:
        if run.chosen.is_base_copy:
            yield f"{run.contract.path} differs from its copy at the base, and the base's copy judged the run."
        elif run.chosen.standing is Standing.NEW:
            yield f"The base lacks {run.contract.path}, so it was used as it is."
    if not runs[0].history.has_past and any(run.contract.sets for run in runs):
        yield "There is no earlier state, so the sets come from the tree as it is now. `detect start` freezes them."
    if selection.select:
        yield f"Only these rules were used: {', '.join(selection.select)}."
    if selection.ignore:
        yield f"These rules were left out: {', '.join(selection.ignore)}."
