"""Gives each run in a file to the reader that recognises it."""

from __future__ import annotations

import contextlib
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import BinaryIO, cast

from denominator.errors import Unavailable
from denominator.evidence.transcripts.atif import Atif
from denominator.evidence.transcripts.claude.session import ClaudeSession
from denominator.evidence.transcripts.claude.stream import ClaudeStream
from denominator.evidence.transcripts.codex_exec import CodexExec
from denominator.evidence.transcripts.codex_rollout import CodexRollout
from denominator.evidence.transcripts.copilot import Copilot
from denominator.evidence.transcripts.cursor import CursorSession, CursorStream
from denominator.evidence.transcripts.entries import Entries
from denominator.evidence.transcripts.gemini_session import GeminiSession
from denominator.evidence.transcripts.gemini_stream import GeminiStream
from denominator.evidence.transcripts.mini_swe_agent import MiniSweAgent
from denominator.evidence.transcripts.model import Ending, Transcript
from denominator.evidence.transcripts.opencode import OpenCode
from denominator.evidence.transcripts.openhands import OpenHands
from denominator.evidence.transcripts.pi import Pi
from denominator.evidence.transcripts.reader import MALFORMED, Entry, Log, Reader
from denominator.evidence.transcripts.swe_agent import SweAgent
from denominator.model import Remedy
from denominator.patterns import regex

# The first that recognises an entry gets its run.
READERS: tuple[type[Reader], ...] = (
    ClaudeSession,
    CursorStream,
    ClaudeStream,
    OpenCode,
    CodexExec,
    CodexRollout,
    GeminiStream,
    GeminiSession,
    SweAgent,
    MiniSweAgent,
    Atif,
    Copilot,
    OpenHands,
    Pi,
    CursorSession,
)


_MOST_EARLY_ENTRIES = 200
_AIDER_HEADING = b"# aider chat started at"
_IN_NO_PATH = regex(r"[\0\ud800-\udc7f\udd00-\udfff]")
_REMEDY = Remedy(
    for_person="Name the agent's own log in one of the formats of docs/formats.md, or install a reader for it."
)


def read_log(log: Log, more_readers: Sequence[type[Reader]] = ()) -> list[Transcript]:
    """One transcript for each run in the file, and at least one. Raises `Unavailable`."""
    try:
        with _opened(log) as stream:
            _refuse_aider(stream, log.name)
            return _Reading(log, Entries(stream, log.name), (*READERS, *more_readers)).transcripts()
    except OSError as error:
        raise Unavailable(f"{log.name} cannot be read: {error.strerror}", path=log.name) from error
    except (*MALFORMED, RecursionError) as error:
        message = f"{log.name} cannot be read as a transcript: {type(error).__name__}: {error}"
        raise Unavailable(message, _REMEDY, log.name) from error


@contextlib.contextmanager
def _opened(log: Log) -> Iterator[BinaryIO]:
    if not log.parts:
        with log.tree.open(log.path) as stream:
            yield stream
        return
    import shutil
    import tempfile

    with tempfile.TemporaryFile() as joined:
        for path in log.parts:
            with log.tree.open(path) as part:
                shutil.copyfileobj(part, joined)
            joined.write(b"\n")
        joined.seek(0)
        yield cast("BinaryIO", joined)  # On Windows it is a wrapper.


def _refuse_aider(stream: BinaryIO, name: str) -> None:
    if stream.read(64).lstrip(b"\xef\xbb\xbf \r\n").startswith(_AIDER_HEADING):
        remedy = Remedy(for_person="Leave the transcript out, and name the tests as a command in the contract.")
        raise Unavailable(f"{name} is Aider's chat history, which records no exit codes and no ending", remedy, name)
    stream.seek(0)


class _Reading:
    def __init__(self, log: Log, entries: Entries, kinds: Sequence[type[Reader]]) -> None:
        self._log = log
        self._entries = entries
        self._kinds = kinds
        self._finished: list[Transcript] = []

    def transcripts(self) -> list[Transcript]:
        reader: Reader | None = None
        early: deque[Entry] = deque(maxlen=_MOST_EARLY_ENTRIES)
        for entry in self._entries:
            if kind := self._opened_by(entry, reader):
                if reader and not kind.corrects(reader, entry):
                    self._finish(reader)
                reader, self._entries.irrelevant = kind(self._log), kind.irrelevant
                while early:
                    self._feed(reader, early.popleft())
            if reader:
                self._feed(reader, entry)
            else:
                early.append(entry)
        if reader is None:
            return [self._without_a_run(has_entries=bool(early))]
        if self._entries.is_torn and self._entries.damaged:
            # The last line was being written, which the ending tells; it is no hole in the record.
            self._entries.damaged.pop()
            reader.transcript.unread_lines += 1
        reader.is_torn = self._entries.is_torn
        last = self._finish(reader)
        if self._entries.is_torn and last.ending is Ending.UNKNOWN:
            last.ending, last.ending_detail = Ending.CUT_OFF, "the log ends in the middle of an entry"
        return self._finished

    def _opened_by(self, entry: Entry, reader: Reader | None) -> type[Reader] | None:
        if reader and _recognises(type(reader), entry):
            return type(reader) if reader.starts_another_run(entry) else None
        if reader and reader.shares(entry):
            return None
        return next((kind for kind in self._kinds if _recognises(kind, entry)), None)

    def _feed(self, reader: Reader, entry: Entry) -> None:
        reader.stamp = entry.get("timestamp")
        try:
            reader.feed(entry)
        except MALFORMED:
            self._entries.damaged.append(self._entries.line)

    def _finish(self, reader: Reader) -> Transcript:
        reader.stamp = None
        transcript = reader.finish()
        _mend_paths(transcript)
        transcript.damaged_lines += self._entries.damaged
        transcript.unread_lines += len(self._entries.damaged)
        self._entries.damaged.clear()
        self._finished.append(transcript)
        return transcript

    def _without_a_run(self, *, has_entries: bool) -> Transcript:
        name, entries = self._log.name, self._entries
        if has_entries or (entries.has_other_text and not entries.is_torn):
            raise Unavailable(f"{name} is not a transcript in any known format", _REMEDY, name)
        if entries.is_torn:
            return Transcript(name, "unknown", ending=Ending.CUT_OFF, ending_detail="the log ends in its first entry")
        return Transcript(name, "empty", ending=Ending.NO_TURN, ending_detail="the log is empty")


def _mend_paths(transcript: Transcript) -> None:
    """JSON can spell a NUL or half of a character, and the system's calls raise an error for a path with either."""

    def mended(path: str) -> str:
        return _IN_NO_PATH.sub("\ufffd", path)

    paths = [each.path for files in (transcript.edits, transcript.reads) for each in files]
    if not _IN_NO_PATH.search("".join({transcript.cwd, *paths, *(call.folder for call in transcript.calls)})):
        return
    transcript.cwd = mended(transcript.cwd)
    transcript.edits = [replace(each, path=mended(each.path)) for each in transcript.edits]
    transcript.reads = [replace(each, path=mended(each.path)) for each in transcript.reads]
    for call in transcript.calls:
        call.folder = mended(call.folder)


def _recognises(kind: type[Reader], entry: Entry) -> bool:
    try:
        return kind.recognises(entry)
    except MALFORMED:
        return False
