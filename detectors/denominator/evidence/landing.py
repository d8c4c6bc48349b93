"""What the run's commits hold, where that is not what the disk shows."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from denominator.evidence.history import ChangeKind


class Holder(Enum):
    """Where a change is that the disk does not show."""

    HEAD = auto()
    HISTORY = auto()
    """A file was added in one commit and removed in a later one."""
    REMOTE = auto()
    """A commit was pushed, and then dropped here."""


class HiddenChange(NamedTuple):
    """A change that lands with `commit`, though the files on disk do not show it."""

    path: str
    kind: ChangeKind
    commit: str
    holder: Holder


class Landing:
    """Paths are from the top. As it is, this class answers for a run whose commits agree with its files."""

    def hidden_changes(self, *, pushed: bool) -> Sequence[HiddenChange]:
        """`pushed` takes in what went to this branch on a remote."""
        return ()

    def lacks(self, path: str) -> bool:
        """Whether HEAD has nothing of a file that is on disk."""
        return False

    def nested_repositories(self) -> Sequence[str]:
        """Those that the run committed without `.gitmodules` naming them, so that no clone can get their files."""
        return ()

    def unpushed_submodules(self, ask_remote: bool) -> Sequence[str]:
        """Those that HEAD has at a commit which was made here, and which no remote has."""
        return ()
