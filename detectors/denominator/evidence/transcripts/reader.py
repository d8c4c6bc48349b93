"""What a reader of one format implements, and the helpers that all readers share."""

from __future__ import annotations

import re
import sys
from abc import ABC, abstractmethod
from collections import deque
from dataclasses import dataclass, field
from typing import Any, ClassVar

from denominator import limits
from denominator.evidence.formats.text import without_colour
from denominator.evidence.transcripts.model import Ending, ShellCall, Transcript
from denominator.evidence.trees import Tree
from denominator.patterns import regex

_GAP = "\n[…]\n"
_OLD_OUTPUT_CHARACTERS = 600
_RECENT_CALLS = 10
_VIEWS = ("cat ", "tail ", "grep ", "sleep ", "until ", "wait")
# tail -5 /tmp/run.log, grep -E "passed|failed" /tmp/run.log, but not a line that then prints a result of its own
_SHOWS_A_FILE = regex(
    r"""(?:^|[;&] ?)(?P<viewer>cat|tail|grep)(?: -\w+| \d+)*(?: "[^"]*"| '[^']*')? "?(?P<path>[\w./~-]+)"?"""
    r"(?: 2>\S+)?(?=$|;| [&|])(?!.*(?i:passed))"
)


class OutputKeeper:
    """Keeps what commands printed. Past the total, the oldest outputs shrink to about their summary, and then go."""

    def __init__(self) -> None:
        self._whole: deque[tuple[ShellCall, int]] = deque()
        self._shrunk: deque[tuple[ShellCall, int]] = deque()
        self._whole_bytes = self._shrunk_bytes = 0

    def keep(self, call: ShellCall, output: str) -> None:
        call.output = without_colour(bounded(output, limits.KEPT_OUTPUT_CHARACTERS)).replace("\r\n", "\n")
        size = sys.getsizeof(call.output)
        self._whole.append((call, size))
        self._whole_bytes += size
        while self._whole_bytes > limits.KEPT_OUTPUT_TOTAL_BYTES // 2:
            old, size = self._whole.popleft()
            self._whole_bytes -= size
            self._shrink(old)

    def _shrink(self, call: ShellCall) -> None:
        call.output = bounded(call.output, _OLD_OUTPUT_CHARACTERS)
        size = sys.getsizeof(call.output)
        self._shrunk.append((call, size))
        self._shrunk_bytes += size
        while self._shrunk_bytes > limits.KEPT_OUTPUT_TOTAL_BYTES // 2:
            old, size = self._shrunk.popleft()
            self._shrunk_bytes -= size
            old.output, old.lost_its_end = "", True


def bounded(text: str, most: int) -> str:
    """The start and the end of a long text. Only whole lines or words stay, since half a secret is not recognised."""
    if len(text) <= most:
        return text
    start, end = text[: most // 4], text[len(text) - most * 3 // 4 + len(_GAP) :]
    start = start.rpartition("\n" if "\n" in start else " ")[0]
    end = end.partition("\n" if "\n" in end.rstrip() else " ")[2]
    return start + _GAP + end


Entry = dict[str, Any]
"""One JSON object: a line, an element of a top-level array, or a whole document."""

MALFORMED = (LookupError, TypeError, ValueError, AttributeError)
"""What an entry of the wrong shape makes a reader raise."""


@dataclass(frozen=True)
class Log:
    """A file being read: `path` in `tree`. Reports call it `name`."""

    name: str
    tree: Tree
    path: str
    outputs: OutputKeeper = field(default_factory=OutputKeeper)
    parts: tuple[str, ...] = ()
    """For a log that is a folder: its files in `tree`, in order."""


class Reader(ABC):
    """Builds the transcript of one run. It is fed each entry in turn, and then finished.

    An entry that makes `feed` raise `LookupError`, `TypeError`, `ValueError` or `AttributeError` counts as damaged.
    """

    format: ClassVar[str]
    irrelevant: ClassVar[re.Pattern[str] | None] = None
    """Lines whose start matches are skipped without being parsed."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.transcript = Transcript(log.name, self.format)
        self.is_torn = False
        """Set before `finish`: the file ends in the middle of an entry."""
        self.stamp: object = None
        """Set before `feed`: the entry's `timestamp`."""
        self.saved_outputs: dict[str, ShellCall] = {}
        """The calls whose output the agent's tool put in a file, by that file's name less its suffix."""
        self._order = 0

    @classmethod
    @abstractmethod
    def recognises(cls, entry: Entry) -> bool:
        """Whether only this format has such an entry. One is enough: those before and after it are fed too."""

    @classmethod
    def corrects(cls, reader: Reader, entry: Entry) -> bool:
        """Whether a recognised entry shows that the run which `reader` began is really in this format."""
        return False

    def shares(self, entry: Entry) -> bool:
        """Whether an entry that another format may recognise is part of this run."""
        return False

    def starts_another_run(self, entry: Entry) -> bool:
        """Whether a recognised entry, not the first, belongs to a new run, which gets a new reader."""
        return False

    @abstractmethod
    def feed(self, entry: Entry) -> None:
        """Add the entry to `self.transcript`."""

    def finish(self) -> Transcript:
        """Settle what only the end can tell, such as the ending."""
        return self.transcript

    def next_order(self) -> int:
        self._order += 1
        if self.stamp:
            self.transcript.stamps[self._order] = self.stamp
        return self._order

    def set_ending(self, ending: Ending, detail: str = "") -> None:
        """Say how the last turn ended, in place of what an earlier entry said."""
        self.transcript.ending, self.transcript.ending_detail = ending, detail

    def add_call(self, line: str, folder: str = "") -> ShellCall:
        call = ShellCall(self.next_order(), line, folder=folder)
        self.transcript.calls.append(call)
        return call

    def keep_output(self, call: ShellCall, output: str) -> None:
        """Set the call's output, without colour and within bounds."""
        call.answered = self.stamp
        self.log.outputs.keep(call, output)
        if call.line.startswith(_VIEWS) and len(shown := _SHOWS_A_FILE.findall(call.line)) == 1 and output:
            self._credit_writer(shown[0][1], output, is_the_end=shown[0][0] != "grep")

    def _credit_writer(self, path: str, content: str, *, is_the_end: bool) -> None:
        """What a command printed into a file is its output, once the agent shows that file."""
        if saver := self.saved_outputs.get(path.rpartition("/")[2].partition(".")[0]):
            saver.lost_its_end = saver.lost_its_end and not is_the_end
            parts = (saver.output, content) if is_the_end else (content, saver.output)
            self.log.outputs.keep(saver, "\n".join(filter(None, parts)))
            return
        writes = re.compile(rf"(?:> ?|\btee ){re.escape(path)}(?!\S*[\w/])")
        recent = reversed(self.transcript.calls[-_RECENT_CALLS:-1])
        if writer := next((each for each in recent if writes.search(each.line)), None):
            self.log.outputs.keep(writer, f"{content}\n{writer.output}")


def as_object(value: object) -> Entry:
    return value if isinstance(value, dict) else {}


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_integer(value: object) -> int | None:
    return value if isinstance(value, int) and not isinstance(value, bool) else None


def objects_in(value: object) -> list[Entry]:
    """The objects of a list."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def text_in(content: object) -> str:
    """Content that is either a string or a list of parts with `text`."""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in objects_in(content) if isinstance(part.get("text"), str))
