"""What was recorded of the run: the steps of `detect step`, CI's jobs, and the suite that pytest watched."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from denominator.contract.model import Contract, Step
from denominator.errors import Unavailable
from denominator.evidence.jobs import JobResult, read_jobs
from denominator.evidence.record import StepRecord, digest_of, snapshot
from denominator.model import Remedy
from denominator.plugin.run import Run

if TYPE_CHECKING:
    from denominator.evidence.suite import Suite


def records_of(run: Run, step: Step) -> list[StepRecord]:
    """Oldest first. Another contract's step of the same id has its own."""
    contract = run.root.to_top(run.contract.path)
    return [each for each in run.evidence.record.steps() if each.step == step.id and each.contract in ("", contract)]


def edited_since(run: Run, record: StepRecord) -> list[str]:
    """The paths, from the root, whose content is not what it was when the record's command ended."""
    now = run.once(_tree_now)
    edited = [path for path, digest in now.items() if record.tree.get(path) != digest]
    edited += [path for path in record.tree.keys() - now.keys() if digest_of(run.history, path) != record.tree[path]]
    return sorted(map(run.root.from_top, edited))


def steps_before(contract: Contract, step: Step) -> list[Step]:
    """Those in its `after`, and in theirs, in the contract's order."""
    by_id = {each.id: each for each in contract.steps}
    found: set[str] = set()
    pending = list(step.after)
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending += by_id[name].after
    return [each for each in contract.steps if each.id in found]


def jobs_of(run: Run) -> dict[str, JobResult]:
    """Raises `Unavailable` without `--jobs`, and `UsageError` if it is malformed."""
    given = run.evidence.record.jobs
    if not given or given.isspace():
        remedy = Remedy(
            for_person="Pass `${{ toJSON(steps) }}` or `${{ toJSON(needs) }}` as --jobs, or as the Action's `jobs`."
        )
        raise Unavailable("the results of the workflow's steps and jobs were not given", remedy)
    return read_jobs(given, run.evidence.top or Path())


def has_transcript(run: Run) -> bool:
    """Whether an option or any contract names one."""
    return bool(run.evidence.record.transcripts) or any(each.contract.transcripts for each in run.evidence.contracts)


def has_task(run: Run) -> bool:
    """Whether a task was asked for, even one that could not be had."""
    return bool(run.evidence.record.tasks or run.evidence.record.unfetched)


def has_claims(run: Run) -> bool:
    """Whether the agent's own account is at hand, in `--claims` or in a transcript."""
    return run.evidence.record.claims is not None or has_transcript(run)


def has_suite(run: Run) -> bool:
    """Whether `pytest --detect` watched a running suite."""
    return run.evidence.record.suite is not None


def suite_of(run: Run) -> Suite:
    """Raises `Unavailable` outside `pytest --detect`."""
    if run.evidence.record.suite is None:
        raise Unavailable("no running suite was watched", "Run `pytest --detect`.")
    return run.evidence.record.suite


def _tree_now(run: Run) -> dict[str, str]:
    own_view = run.evidence.record.tree_now
    return own_view() if own_view else snapshot(run.history)
