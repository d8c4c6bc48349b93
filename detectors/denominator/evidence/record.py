"""The run's own record, beside its tree: transcripts, recorded steps, and the results of CI jobs."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from typing import TYPE_CHECKING

from denominator.errors import MissingFile, Unavailable
from denominator.evidence.history import History
from denominator.values import immutable

if TYPE_CHECKING:
    from denominator.evidence.suite import Suite


@immutable
class StepRecord:
    """One `detect step`. `exit_code` is None if it never ended.

    `started` and `finished` are nanoseconds that order the records. `tree` has a SHA-256 for each path, from the top,
    that differed from the base when the command ended; a deleted file's is empty. `output` is the end of what it
    printed, where that could be kept.
    """

    step: str
    command: tuple[str, ...]
    started: int
    finished: int | None = None
    exit_code: int | None = None
    tree: Mapping[str, str] = field(default_factory=dict)
    output: str = ""
    contract: str = ""
    """The contract's path from the top. Empty in a fixture, which has only one."""
    folder: str = ""
    """Where the command ran, from the top."""
    attempt: str = ""
    changed_tree: bool = False
    encloses_us: bool = False
    """The command is the one that started this very judgement."""

    @property
    def succeeded(self) -> bool:
        return self.exit_code == 0


@immutable
class MarkdownFile:
    """A task, or the claims. `name` is what a report calls it."""

    name: str
    text: str


@immutable
class Record:
    """`transcripts` are those that options name, as absolute paths. `jobs` is JSON, or a file's path."""

    transcripts: Sequence[str] = ()
    jobs: str | None = None
    steps: Callable[[], Sequence[StepRecord]] = tuple
    """The open attempt's step records, oldest first, with those of the attempts that it resumes."""
    is_live: bool = False
    """A Stop hook is asking: the transcript is still being written."""
    final_message: str | None = None
    """What a Stop hook was told that the agent last said. It is newer than the transcript."""
    tree_now: Callable[[], dict[str, str]] | None = None
    """The present as a step would record it. Set where the run's base is not the attempt's."""
    suite: Suite | None = None
    """What `pytest --detect` saw."""
    tasks: Sequence[MarkdownFile] = ()
    claims: MarkdownFile | None = None
    unfetched: Sequence[str] = ()
    """For each task or claims that was asked for and could not be had, why."""


def snapshot(history: History) -> dict[str, str]:
    """The present, in the form of `StepRecord.tree`."""
    changed = [path for change in history.changes() for path in change.paths]
    # A step that ran before a pull did not run on what the pull brought.
    return {path: digest_of(history, path) for path in (*changed, *history.brought_in())}


def digest_of(history: History, path: str) -> str:
    digest = hashlib.sha256()
    try:
        with history.after.open(path) as stream:
            while chunk := stream.read(1 << 20):
                digest.update(chunk)
    except MissingFile:
        return ""
    except Unavailable:
        return "unreadable"
    return digest.hexdigest()
