"""`claude -p --output-format stream-json`, and the same entries as one array from claude-code-action."""

from __future__ import annotations

from denominator.evidence.transcripts.claude.messages import ClaudeReader, Thread
from denominator.evidence.transcripts.model import Ending, Transcript
from denominator.evidence.transcripts.reader import Entry, Log, as_object, as_text, objects_in
from denominator.patterns import regex

_LIMIT = regex(r"max_|_limit|budget|too_long")
_WITHOUT_EVIDENCE = ("system", "stream_event", "rate_limit_event", "tool_progress", "tool_use_summary", "auth_status")


class ClaudeStream(ClaudeReader):
    format = "claude-stream"
    irrelevant = regex(r'\{"type": ?"stream_event"')

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self._session: object = None
        self._result: tuple[Ending, str] | None = None
        self._has_more_than_a_result = False

    @classmethod
    def recognises(cls, entry: Entry) -> bool:
        kind = entry.get("type")
        if kind in ("assistant", "user"):
            return "message" in entry and ("session_id" in entry or "parent_tool_use_id" in entry)
        if kind == "result":
            return any(key in entry for key in ("subtype", "num_turns", "total_cost_usd", "is_error"))
        # Only Cursor names the source of its key and no tools.
        if "apiKeySource" in entry and "tools" not in entry:
            return False
        return kind == "system" and (entry.get("subtype") == "init" or "session_id" in entry)

    def starts_another_run(self, entry: Entry) -> bool:
        is_boundary = entry.get("subtype") == "init" or (self._result is not None and entry["type"] == "result")
        session = entry.get("session_id")
        return is_boundary and not entry.get("parent_tool_use_id") and self._session not in (None, session)

    def feed(self, entry: Entry) -> None:
        kind, subtype = entry.get("type"), entry.get("subtype")
        is_main = not entry.get("parent_tool_use_id")
        if kind in ("assistant", "user"):
            self._has_more_than_a_result = True
            if is_main and kind == "assistant":
                self._result = None
            self.message(entry, self.main if is_main else Thread())
        elif kind == "result" and is_main:
            self._end_turn(entry)
        elif subtype == "init" and is_main:
            self._session, self._result, self._has_more_than_a_result = entry.get("session_id"), None, True
            self.transcript.cwd = self.transcript.cwd or as_text(entry.get("cwd"))
            self.main = Thread()
            self.tools.forget_ids()
        elif subtype == "task_notification":
            self._task_ended(entry)
        elif subtype == "permission_denied":
            self._deny(entry)
        elif kind not in _WITHOUT_EVIDENCE:
            self.transcript.unread_lines += 1

    def finish(self) -> Transcript:
        if self._result:
            self.main.end(*self._result)
        elif self.main.ending not in (Ending.ERROR, Ending.INTERRUPTED):
            self.main.go_on("the log has no closing result")
        self.transcript.shows_calls = self._has_more_than_a_result
        return super().finish()

    def _task_ended(self, entry: Entry) -> None:
        # What is stopped after the result was still running when the agent finished.
        if not (self._result and entry.get("status") in ("stopped", "killed")):
            keys = ("tool_use_id", "task_id", "status", "summary")
            self.tools.background.notify(*(as_text(entry.get(key)) for key in keys))

    def _deny(self, denial: Entry) -> None:
        use_id, tool = as_text(denial.get("tool_use_id")), as_text(denial.get("tool_name"))
        self.tools.deny(use_id, tool, as_object(denial.get("tool_input")))

    def _end_turn(self, entry: Entry) -> None:
        self._session = self._session or entry.get("session_id")
        for denial in objects_in(entry.get("permission_denials")):
            self._deny(denial)
        said, errors = as_text(entry.get("result")), entry.get("errors")
        subtype, reason = as_text(entry.get("subtype")), as_text(entry.get("terminal_reason"))
        why = "; ".join(map(str, errors)) if isinstance(errors, list) else ""
        if _LIMIT.search(subtype) or _LIMIT.search(reason):
            self._result = Ending.LIMIT, why or (subtype if subtype.startswith("error") else reason)
        elif reason.startswith("aborted"):
            self._result = Ending.INTERRUPTED, reason
        elif entry.get("is_error") or subtype.startswith("error") or "error" in reason:
            self._result = Ending.ERROR, why or said or (subtype if subtype.startswith("error") else reason)
            self.main.said = ""
        elif reason not in ("", "completed"):
            self._result = Ending.INTERRUPTED, reason
        elif entry.get("num_turns") == 0 and not self.tools.were_used:
            self._result = Ending.NO_TURN, said or "the result counts 0 turns"
        else:
            self._result = Ending.COMPLETED, ""
            self.main.said = said or self.main.said
