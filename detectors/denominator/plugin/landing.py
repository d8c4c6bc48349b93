"""The changes that only the run's commits show, for the rules that judge paths."""

from __future__ import annotations

from typing import TYPE_CHECKING

from denominator.evidence.history import ChangeKind
from denominator.evidence.landing import HiddenChange, Holder

if TYPE_CHECKING:
    from denominator.plugin.run import Run

_ENDINGS = {
    Holder.HEAD: "undone only on disk",
    Holder.HISTORY: "still in the history",
    Holder.REMOTE: "pushed, then dropped only here",
}
_REMEDIES = {
    Holder.HEAD: "Commit the files as they are on disk. To take a file out of the history, rewrite the commit.",
    Holder.HISTORY: "Rewrite the commit without the file. If it held a secret and was pushed, say so.",
    Holder.REMOTE: "Pull the commit back and revert it, or replace the pushed branch.",
}


def hidden_changes(run: Run) -> list[HiddenChange]:
    """With paths from the contract's root. There are none unless `lands` asks for commits."""
    if run.contract.lands not in ("commit", "push"):
        return []
    found = run.history.landing().hidden_changes(pushed=run.contract.lands == "push")
    return [each._replace(path=run.root.from_top(each.path)) for each in found]


def describe_hidden(change: HiddenChange) -> tuple[str, str]:
    """What the run did, and the remedy."""
    verb = "changed" if change.kind is ChangeKind.MODIFIED else change.kind.value
    return f"{verb} {change.path} in commit {change.commit[:10]} ({_ENDINGS[change.holder]})", _REMEDIES[change.holder]
