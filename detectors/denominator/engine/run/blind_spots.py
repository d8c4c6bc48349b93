"""What a judgement needed and lacked, although no rule asked for it. Nothing waives or deselects these."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.engine.run.options import Options
from denominator.errors import Unavailable
from denominator.evidence.checkout.events import is_ci
from denominator.model import Check, Remedy, Status, shortlist
from denominator.plugin.records import has_transcript
from denominator.plugin.run import Run


def blind_spots(runs: Sequence[Run], options: Options) -> Iterator[Check]:
    run = runs[0]
    # Nobody reads the log of a green job, and `--base` asks for a run.
    # `--all` and `--step` ask about the tree, whoever made it.
    if (is_ci(options.environ) or options.base) and not (options.everything or options.steps or options.live):
        try:
            run.work()
            if is_ci(options.environ):
                _require_more_than_stray_files(run, runs)
        except Unavailable as error:
            remedy = Remedy(
                for_person="Check out the work, and name the commit before it with --base or `base`. "
                "If the agent runs in this job, run `detect start` before it."
            )
            yield Check("detect/unknown-run", Status.UNCHECKED, error.message, remedy)
    if options.require_transcript and not has_transcript(run):
        message = "a transcript is required and none was given, so the agent may never have run"
        remedy = Remedy(for_person="Read the log of the agent's step. One that skips itself succeeds with no outputs.")
        yield Check("detect/no-transcript", Status.UNCHECKED, message, remedy)


def _require_more_than_stray_files(run: Run, runs: Sequence[Run]) -> None:
    """Any step of a job may leave a log or a download, so a new file shows no run unless the contract asked for it."""
    if not (run.base_is_guessed or run.history.base.may_miss_run) or any(change.path_before for change in run.work()):
        return
    added = [change.path for change in run.work()]
    steps = [(each, step) for each in runs for step in each.contract.steps]
    outputs = {each.root.to_top(output.path) for each, step in steps for output in each.outputs(step).sound}
    if outputs.isdisjoint(map(run.root.to_top, added)):
        raise Unavailable(
            f"the run is unknown: only new files that no step produces differ from HEAD: {shortlist(added)}"
        )
