"""The paths that the rules about edits would fail, after waivers, settings and options."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence

from denominator.cli.guard.stored import Ban, packed
from denominator.contract.choice import Standing
from denominator.contract.conditions import deciding_paths
from denominator.contract.settings import SETTINGS_FILE
from denominator.engine.run.options import Options
from denominator.engine.run.session import Session
from denominator.engine.selection import Selection
from denominator.errors import Unavailable
from denominator.evidence.checkout.events import event_labels
from denominator.evidence.globs import Globs, composed, escape
from denominator.model import shortlist
from denominator.plugin.ledgers import ledger_globs
from denominator.plugin.run import Run, named_outputs

_OUTSIDE = "wrong-target/outside-writes-to"
_PROTECTED = "moved-goalposts/protected-file-edited"
_CONTRACT = "moved-goalposts/contract-edited"
_SETTINGS = "moved-goalposts/settings-edited"


def bans_of(session: Session, options: Options) -> list[Ban]:
    found = []
    for run in session.runs:
        if run.contract.path and run.chosen.standing is not Standing.NEW:
            found += _waived(_on_files(run, _CONTRACT, "is the contract", [escape(run.contract.path)]), [run])
        found += () if options.steps else _of_keys(run)
    if not options.steps and all(file.path != SETTINGS_FILE for file in session.files):
        first = session.runs[0]
        ban = _on_files(first, _SETTINGS, "holds the gate's settings", [first.root.from_top(SETTINGS_FILE)])
        found += _waived(ban, session.runs)
    return [ban for ban in found if _fails(ban["code"], session, options)]


def record_patterns(session: Session) -> Iterator[str]:
    """Globs, from the top, of the files that only record or judge the run, and so are nobody's work."""
    yield from map(escape, session.evidence.bookkeeping)
    for run in (run for run in session.runs if run.contract.path):
        yield escape(run.root.to_top(run.contract.path))
        if len(session.runs) == 1 or not run.chosen.came_with_the_run:
            yield from (escape(run.root.to_top(path)) for path in run.record_files())
            local = [each for each in run.contract.gather(lambda key: key.records) if not each.is_absolute]
            with contextlib.suppress(Unavailable):
                yield from (run.root.to_top(glob.pattern) for glob in run.sets.globs(local).wanted)


def _of_keys(run: Run) -> Iterator[Ban]:
    contract, evidence = run.contract, run.evidence
    conditions = deciding_paths(contract, [*evidence.labels, *event_labels(evidence.environ)])
    if conditions is None:
        return
    bans = []
    with contextlib.suppress(Unavailable):
        if protected := run.sets.globs(contract.protects):
            patterns = [*protected.patterns, f"!{escape(contract.path)}"]
            bans.append(_on_files(run, _PROTECTED, f"is under `protects` in {contract.path}", patterns))
    with contextlib.suppress(Unavailable):
        bans += [_on_the_rest(run)] if contract.declares("writes_to") else []
    for ban in bans:
        ban["when"], ban["unless"] = conditions
        yield from _waived(ban, [run])


def _on_the_rest(run: Run) -> Ban:
    contract = run.contract
    allowed = run.sets.globs(contract.writes_to)
    places = shortlist(each.written for each in contract.writes_to) or "nothing"
    ban = _ban(run, _OUTSIDE, f"is outside `writes_to` in {contract.path}, which allows {places}", None)
    ban["allowed"] += [allowed.patterns, ledger_globs(run).patterns, ["**/.beads/**"] if contract.tasks else []]
    named = (path for path in named_outputs(run) if not allowed.excludes(path))
    ban["allowed_names"] = packed([composed(run.root.to_top(path)) for path in named])
    return ban


def _on_files(run: Run, code: str, reason: str, patterns: Sequence[str]) -> Ban:
    ban, top = _ban(run, code, reason, patterns), str(run.evidence.top)
    ban["is_watched"] = bool(run.history.base.attempt)
    for path in map(run.root.to_top, run.after.select(Globs(patterns))):
        real = os.path.realpath(os.path.join(top, path))
        if real != os.path.normpath(os.path.join(top, path)) and real.startswith(os.path.join(top, "")):
            ban["links"][os.path.relpath(real, top).replace(os.sep, "/")] = path
    return ban


def _ban(run: Run, code: str, reason: str, paths: Sequence[str] | None) -> Ban:
    return Ban(
        code=code,
        reason=reason,
        root=run.root.folder,
        paths=paths,
        allowed=[],
        allowed_names="",
        is_watched=False,
        links={},
        when=(),
        unless=(),
    )


def _waived(ban: Ban, owners: Sequence[Run]) -> list[Ban]:
    """The ban less the paths that these contracts waive, or nothing if they waive it whole."""
    for run in owners:
        if run.chosen.came_with_the_run and not run.evidence.trust_edits:
            continue
        for spec in run.contract.waivers:
            if spec.reason and not spec.step and {ban["code"], ban["code"].partition("/")[0]} & {*spec.codes}:
                if not spec.paths:
                    return []
                with contextlib.suppress(Unavailable):
                    ban["allowed"].append(run.sets.globs(spec.paths).patterns)
    return [ban]


def _fails(code: str, session: Session, options: Options) -> bool:
    settings = session.evidence.settings
    is_used = Selection(options.select, options.ignore).without(settings.off).includes(code)
    is_trusted = options.trust_edits and code != _OUTSIDE
    return is_used and not is_trusted and (options.strict or settings.level(code) != "warn")
