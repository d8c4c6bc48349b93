"""Claude Code's session file, with the files of its sub-agents."""

from __future__ import annotations

import contextlib
import json
import posixpath
import re
from functools import cached_property

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.transcripts.claude.messages import ClaudeReader, Thread
from denominator.evidence.transcripts.entries import Entries
from denominator.evidence.transcripts.model import Ending, Transcript
from denominator.evidence.transcripts.reader import MALFORMED, Entry, Log, as_object, as_text, text_in
from denominator.patterns import regex

_WITHOUT_EVIDENCE = regex(
    r"system|summary|file-history-.*|last-prompt|cost-state|api-request.*|call-started|tools-used|.*-title|.*-latch"
)


class ClaudeSession(ClaudeReader):
    format = "claude-session"
    irrelevant = regex(
        r'\{"type": ?"(?:api-request|file-history-snapshot"|last-prompt"|cost-state"|call-started"|tools-used")'
        r'|\{"parentUuid":[^,]{4,40},"isSidechain":\w+,"attachment":\{"type":"(?!queued_command|max_turns_reached)'
    )

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self._session = ""
        self._is_sidechain: bool | None = None
        self._files_read: set[str] = set()

    @classmethod
    def recognises(cls, entry: Entry) -> bool:
        kind = entry.get("type")
        if kind in ("user", "assistant"):
            return "message" in entry and ("sessionId" in entry or "parentUuid" in entry)
        return "sessionId" in entry and ("parentUuid" in entry or kind == "queue-operation")

    def starts_another_run(self, entry: Entry) -> bool:
        # A resumed session changes its id too, but goes on from a parent.
        is_root = not entry.get("parentUuid") and not entry.get("isSidechain") and "message" in entry
        return is_root and self._session not in ("", entry.get("sessionId"))

    def feed(self, entry: Entry) -> None:
        if entry.get("type") not in ("user", "assistant"):
            self._aside(entry)
            return
        is_side = bool(entry.get("isSidechain"))
        # A sub-agent's file that is named by itself has no other thread.
        if self._is_sidechain is None or (self._is_sidechain and not is_side):
            self._is_sidechain, self.main = is_side, Thread()
        is_main = is_side == self._is_sidechain
        if is_main:
            self._session = as_text(entry.get("sessionId")) or self._session
            self.transcript.cwd = self.transcript.cwd or as_text(entry.get("cwd"))
        self.message(entry, self.main if is_main else Thread())

    def agent_ended(self, use_id: str, agent_id: str) -> None:
        for path, launched_by in self._agent_files.items():
            if (use_id and launched_by == use_id) or path.endswith(f"/agent-{agent_id}.jsonl"):
                self._read_agent(path)
        sibling = posixpath.join(posixpath.dirname(self.log.path), f"agent-{agent_id}.jsonl")
        if agent_id.isalnum() and self.log.tree.exists(sibling):
            self._read_agent(sibling)

    def finish(self) -> Transcript:
        for path in self._agent_files:
            self._read_agent(path)
        if self.is_torn and not self.main.is_closed:
            self.main.go_on("the log ends in the middle of an entry")
        return super().finish()

    def _aside(self, entry: Entry) -> None:
        kind = as_text(entry.get("type"))
        if kind == "progress":
            data = as_object(entry.get("data"))
            if data.get("type") == "agent_progress":
                self._agent_entry(as_object(data.get("message")))
        elif kind == "queue-operation":
            self._queued(entry.get("content"))
        elif kind == "attachment":
            attachment = as_object(entry.get("attachment"))
            if attachment.get("type") == "queued_command":
                self._queued(attachment.get("prompt"))
            elif attachment.get("type") == "max_turns_reached" and bool(entry.get("isSidechain")) == self._is_sidechain:
                self.main.end(Ending.LIMIT, "it reached the maximum number of turns")
        elif not _WITHOUT_EVIDENCE.fullmatch(kind):
            self.transcript.unread_lines += 1

    def _queued(self, content: object) -> None:
        if (text := text_in(content).lstrip()).startswith("<task-notification>"):
            self.tools.background.notify_by_text(text)

    def _agent_entry(self, entry: Entry) -> None:
        if entry.get("type") in ("user", "assistant"):
            self.message(entry, Thread())
        elif entry.get("type") in ("attachment", "queue-operation"):
            self._queued(entry.get("content") or as_object(entry.get("attachment")).get("prompt"))

    @cached_property
    def _agent_files(self) -> dict[str, str]:
        """Each sub-agent's file, with the id of the call that launched it."""
        beside = posixpath.dirname(self.log.path)
        homes = {posixpath.splitext(self.log.path)[0]}
        if re.fullmatch(r"[\w-]+", self._session) and not self._is_sidechain:
            homes.add(posixpath.join(beside, self._session))
        paths = sorted(path for home in homes for path in self.log.tree.files(f"{home}/subagents"))
        return {path: self._launcher(path) for path in paths if path.endswith(".jsonl")}

    def _launcher(self, path: str) -> str:
        with contextlib.suppress(Unavailable, ValueError, RecursionError):
            about = self.log.tree.read(f"{path.removesuffix('.jsonl')}.meta.json", limits.MIB)
            return as_text(as_object(json.loads(about)).get("toolUseId"))
        return ""

    def _read_agent(self, path: str) -> None:
        if path in self._files_read:
            return
        self._files_read.add(path)
        with self.log.tree.open(path) as stream:
            entries = Entries(stream, path)
            entries.irrelevant = self.irrelevant
            for entry in entries:
                self.stamp = entry.get("timestamp")
                try:
                    self._agent_entry(entry)
                except MALFORMED:
                    self.transcript.unread_lines += 1
        self.transcript.unread_lines += len(entries.damaged)
