"""The run's own record, beside its tree: transcripts, recorded steps, and the results of CI jobs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class StepRecord:
    """One `detect step`. `exit_code` is None if it never ended.

    `started` and `finished` are nanoseconds that order the records. `tree` has a digest for each path, from the top,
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


@dataclass(frozen=True)
class Record:
    """`transcripts` are those that options name, as absolute paths. `jobs` is the text of `--jobs`."""

    transcripts: Sequence[str] = ()
    jobs: str | None = None
    steps: Callable[[], Sequence[StepRecord]] = tuple
    """The open attempt's step records, oldest first, with those of the attempts that it resumes."""
    is_live: bool = False
    """A Stop hook is asking: the transcript is still being written."""
    final_message: str | None = None
    """What a Stop hook was told that the agent last said. It is newer than the transcript."""
