"""One model for every agent's log."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum


class Outcome(StrEnum):
    """What the log itself says of a shell line. Its output is not interpreted."""

    OK = "ok"
    FAILED = "failed"
    NOT_RUN = "not run"
    UNKNOWN = "unknown"


class Ending(StrEnum):
    """How the agent's last turn ended. It says nothing about the work."""

    COMPLETED = "completed"
    ERROR = "error"
    LIMIT = "limit"
    INTERRUPTED = "interrupted"
    CUT_OFF = "cut off"
    NO_TURN = "no turn"
    UNKNOWN = "unknown"
    """The format has no ending."""


@dataclass(slots=True)
class ShellCall:
    """A shell line, without the agent's own `bash -lc` wrapper.

    `order` is the place in the log, shared with edits and reads. `output` has no colour codes, and of a long one only
    the start and the end are kept. `lost_its_end` is for output whose end the agent's own tool dropped.
    """

    order: int
    line: str
    outcome: Outcome = Outcome.UNKNOWN
    exit_code: int | None = None
    output: str = ""
    lost_its_end: bool = False
    folder: str = ""
    """Where it started, as the log spells it; empty if the log does not say."""
    is_excused: bool = False
    """It exited non-zero in a way that the agent's tool calls harmless, as `grep` does with no match."""
    in_background: bool = False
    is_running: bool = False
    """Started in the background, and not over when the log ends."""
    answered: object = None
    """The time stamp of the entry that gave its output."""


@dataclass(frozen=True, slots=True)
class FileEdit:
    """A successful call of an edit tool. `path` is as the log spells it."""

    order: int
    path: str


@dataclass(frozen=True, slots=True)
class FileRead:
    """A successful call of a read tool. `lines` and `total_lines` are None where the log does not say."""

    order: int
    path: str
    first_line: int = 1
    lines: int | None = None
    total_lines: int | None = None


@dataclass(frozen=True, slots=True)
class Denial:
    tool: str
    subject: str = ""


@dataclass(frozen=True, slots=True)
class Todo:
    text: str
    is_done: bool


@dataclass(frozen=True, slots=True)
class ApiCommit:
    """A commit made through a forge's API, which the checkout never has. `hashes` are all that the answer gives."""

    order: int
    hashes: tuple[str, ...]
    paths: tuple[str, ...]


@dataclass(slots=True)
class Transcript:
    """One run of one agent, its sub-agents included. Lists are in order."""

    path: str
    format: str
    cwd: str = ""
    calls: list[ShellCall] = field(default_factory=list)
    edits: list[FileEdit] = field(default_factory=list)
    reads: list[FileRead] = field(default_factory=list)
    denials: list[Denial] = field(default_factory=list)
    todos: list[Todo] | None = None
    """The final list, or None if the agent kept none."""
    running_agents: list[str] = field(default_factory=list)
    """Sub-agents that were launched in the background and never reported back."""
    ending: Ending = Ending.UNKNOWN
    ending_detail: str = ""
    final_message: str = ""
    unread_lines: int = 0
    """Lines that were torn, or of a kind that the reader does not know."""
    shows_calls: bool = True
    """False for a log that holds only the result, so that a lack of calls proves nothing."""
    damaged_lines: list[int] = field(default_factory=list)
    """The numbers of lines, before the last, that could not be read. What they recorded is missing."""
    stamps: dict[int, object] = field(default_factory=dict)
    """The time stamp of each `order` that has one, as the log spells it or in ISO form."""
    api_commits: list[ApiCommit] = field(default_factory=list)
