"""The base, the present, and what happened between them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from denominator.errors import Unavailable
from denominator.evidence.trees import Tree
from denominator.model import Base
from denominator.values import immutable

if TYPE_CHECKING:
    from denominator.evidence.landing import Landing


class ChangeKind(StrEnum):
    ADDED = "added"
    MODIFIED = "modified"
    DELETED = "deleted"
    RENAMED = "renamed"


@immutable
class Change:
    """One file that the run touched. A rename has its former name in `renamed_from`."""

    path: str
    kind: ChangeKind
    renamed_from: str | None = None

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path, self.renamed_from) if self.renamed_from else (self.path,)

    @property
    def path_before(self) -> str | None:
        """Where the base has this file, if it has it."""
        return None if self.kind is ChangeKind.ADDED else self.renamed_from or self.path


@immutable
class StrayCommit:
    """The tip of another branch, committed from this checkout during the run."""

    branch: str
    commit: str


@immutable
class DroppedLines:
    """Lines that one side of a merge had added to a file, and that the merge left out."""

    merge: str
    path: str
    lines: tuple[str, ...]
    authors: tuple[str, ...]


class RecordState(StrEnum):
    """What became of an attempt's record since its digest was noted outside the checkout."""

    INTACT = "intact"
    REPLACED = "replaced"
    REMOVED = "removed"
    DAMAGED = "damaged"


class History(ABC):
    """One checkout over one run. Paths are relative to its top. A question with no answer raises `Unavailable`."""

    base: Base
    before: Tree
    after: Tree

    has_past: bool = True
    """False where no earlier state exists (no git, or no commit, and no attempt): inputs are then read from `after`."""

    @abstractmethod
    def changes(self) -> Sequence[Change]:
        """Everything since the base, sorted by path and computed once. Raises if the run is unknown."""

    @abstractmethod
    def was_rewritten(self, path: str) -> bool | None:
        """Whether an existing file's content is new since the base; None for an ignored file that no attempt froze.

        Raises if the run is unknown.
        """

    @abstractmethod
    def branch(self) -> str | None:
        """The branch that is checked out, or None on a detached HEAD."""

    @abstractmethod
    def uncommitted(self) -> Collection[str]:
        """The paths among `changes` whose present state is not in HEAD."""

    @abstractmethod
    def is_pushed(self, ask_remote: bool) -> bool:
        """Whether this branch's counterpart on a remote contains HEAD. `ask_remote` allows a network call."""

    @abstractmethod
    def stray_commits(self) -> Sequence[StrayCommit]:
        """Work left on other branches. Only an attempt can show it, so this raises without one."""

    @abstractmethod
    def base_folder(self) -> AbstractContextManager[Path]:
        """A folder that holds the base, for commands. The user's tree and repository stay untouched."""

    def landing(self) -> Landing:
        """What the run's commits hold, where that is not what the disk shows."""
        from denominator.evidence.landing import Landing

        return Landing()

    def is_ignored(self, path: str) -> bool:
        """Whether git would leave an untracked file of this name out of a commit. The file need not exist."""
        return False

    def has_commit(self, prefix: str) -> bool:
        """Whether the repository holds an object whose hash starts so."""
        raise Unavailable("there is no repository to look for commits in")

    def has_new_commits(self) -> bool:
        """Whether HEAD has moved since the base."""
        raise Unavailable("there is no repository to look for commits in")

    def has_merges(self) -> bool:
        """Whether one of the run's own commits is a merge."""
        return False

    def dropped_lines(self) -> Sequence[DroppedLines]:
        """What the run's merges left out, oldest first."""
        return ()

    def brought_in(self) -> Collection[str]:
        """The paths in which others' commits have changed the base since the attempt began."""
        return ()

    def before_switch(self) -> Tree | None:
        """The files at the start of the attempt, if the run has since switched to a branch with another base."""
        return None

    def is_at(self, folder: str) -> bool:
        """Whether an absolute path of this machine is the checkout, or lies in it."""
        return False

    def frozen_sets(self) -> Mapping[str, Sequence[str]]:
        """The members of the sets that `detect start` resolved, by a fingerprint of each declaration."""
        return {}

    def close(self) -> None:  # noqa: B027
        """End any process that reads the base. Reading again starts it anew."""
