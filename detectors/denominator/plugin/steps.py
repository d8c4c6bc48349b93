"""What the records of `detect step` show about a contract's steps."""

from __future__ import annotations

from denominator.contract.model import Contract, Step
from denominator.evidence.record import StepRecord, digest_of, snapshot
from denominator.plugin.run import Run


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


def _tree_now(run: Run) -> dict[str, str]:
    own_view = run.evidence.record.tree_now
    return own_view() if own_view else snapshot(run.history)
