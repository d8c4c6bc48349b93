"""What a judgement needed and lacked, although no rule asked for it. Nothing waives or deselects these."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from denominator.engine.run.options import Options
from denominator.errors import Unavailable
from denominator.evidence.checkout.events import is_ci
from denominator.model import Check, Remedy, Status, shortlist
from denominator.plugin.records import has_transcript
from denominator.plugin.run import Run

_UNKNOWN_RUN = "the run is unknown"
_UNKNOWN_RUN_CODE = "detect/unknown-run"
_NOT_CHECKED = (Status.UNCHECKED, Status.SKIPPED)


def blind_spots(runs: Sequence[Run], options: Options) -> Iterator[Check]:
    run = runs[0]
    # Nobody reads the log of a green job, and `--base` asks for a run.
    # `--all` and `--step` ask about the tree, whoever made it.
    if (is_ci(options.environ) or options.base) and not (options.everything or options.steps or options.live):
        try:
            if not run.work() or is_ci(options.environ):
                _require_more_than_stray_files(run, runs)
        except Unavailable as error:
            remedy = Remedy(
                for_person="Check out the work, and name the commit before it with --base or `base`. "
                "If the agent runs in this job, run `detect start` before it, "
                "or pass `--base HEAD` if it commits nothing."
            )
            yield Check(_UNKNOWN_RUN_CODE, Status.UNCHECKED, error.message, remedy)
    if options.require_transcript and not has_transcript(run):
        message = "a transcript is required and none was given, so the agent may never have run"
        remedy = Remedy(for_person="Read the log of the agent's step. One that skips itself succeeds with no outputs.")
        yield Check("detect/no-transcript", Status.UNCHECKED, message, remedy)


def with_one_unknown_run(checks: Sequence[Check]) -> tuple[Check, ...]:
    """Many rules find that the run is unknown. It is said once, apart from the keys that it blocks, with one remedy."""
    unknown = [check for check in checks if check.status in _NOT_CHECKED and _UNKNOWN_RUN in check.message]
    if not unknown:
        return tuple(checks)
    speaker = next((check for check in reversed(unknown) if check.status is Status.UNCHECKED), unknown[0])
    echoes = [check for check in unknown if check is not speaker and check.status is Status.SKIPPED and not check.key]
    kept = [check for check in checks if not any(check is echo for echo in echoes)]
    if speaker.status is Status.SKIPPED and not speaker.key:
        # It speaks for all the rules, so it bears the code of none.
        kept[kept.index(speaker)] = replace(speaker, code=_UNKNOWN_RUN_CODE)
    return tuple(replace(check, remedy=speaker.remedy) if check in unknown else check for check in kept)


def _require_more_than_stray_files(run: Run, runs: Sequence[Run]) -> None:
    """Any step of a job may leave a log or rewrite a lock file. A run shows in other edits, or in declared outputs."""
    if not (run.base_is_guessed or run.history.base.may_miss_run):
        return
    from denominator.evidence.shell.writes import LOCK_FILE

    for each in runs:
        changes = each.work()
        edited = [change.path for change in changes if change.path_before]
        outputs = {output.path for step in each.contract.steps for output in each.outputs(step).sound}
        if not all(map(LOCK_FILE.search, edited)) or any(change.path in outputs for change in changes):
            return
        if each.contract.writes_to and any(map(each.sets.globs(each.contract.writes_to).matches, edited)):
            return
    strays = shortlist(change.path for change in run.work())
    found = f"only files that any step of a job may write differ from HEAD: {strays}" if strays else "nothing changed"
    raise Unavailable(f"{_UNKNOWN_RUN}: {found}")
