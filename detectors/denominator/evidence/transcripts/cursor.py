"""Reads Cursor's stream, whose messages look like Claude Code's, and its session file."""

from __future__ import annotations

from denominator.evidence.transcripts import codex_tools
from denominator.evidence.transcripts.claude.stream import ClaudeStream
from denominator.evidence.transcripts.model import Ending, Outcome, ShellCall
from denominator.evidence.transcripts.reader import (
    Entry,
    Log,
    Reader,
    as_integer,
    as_object,
    as_text,
    objects_in,
    text_in,
)
from denominator.evidence.transcripts.recording import Recorder
from denominator.evidence.transcripts.times import from_milliseconds

_EDITS = ("edit", "write", "delete", "strreplace", "multiedit", "editnotebook")
_REFUSALS = ("rejected", "permissionDenied", "writePermissionDenied")


class CursorStream(Recorder):
    format = "cursor"

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self._session: object = None
        self._calls: dict[str, ShellCall] = {}
        self._said = ""

    @classmethod
    def recognises(cls, entry: Entry) -> bool:
        match entry.get("type"):
            case "tool_call":
                return "call_id" in entry and "tool_call" in entry
            case "thinking":
                return "session_id" in entry and "subtype" in entry
            case "assistant":
                return "model_call_id" in entry or "timestamp_ms" in entry
            case "system":
                return "apiKeySource" in entry and "tools" not in entry
        return False

    @classmethod
    def corrects(cls, reader: Reader, entry: Entry) -> bool:
        return isinstance(reader, ClaudeStream) and entry["type"] != "system" and not reader.tools.were_used

    def shares(self, entry: Entry) -> bool:
        return ClaudeStream.recognises(entry) and entry.get("session_id") == self._session

    def starts_another_run(self, entry: Entry) -> bool:
        return entry["type"] == "system" and entry.get("session_id") != self._session

    def feed(self, entry: Entry) -> None:
        self.stamp = from_milliseconds(entry.get("timestamp_ms"))
        self._session = entry.get("session_id", self._session)
        match entry.get("type"):
            case "system":
                self.transcript.cwd = self.transcript.cwd or as_text(entry.get("cwd"))
            case "user":
                self._said = ""
                self.prompted()
            case "assistant":
                self._said = text_in(entry["message"].get("content"))
                self.go_on("the log has no closing result")
            case "thinking":
                self.go_on()
            case "tool_call":
                self._said = ""
                self.go_on()
                self._tool_call(entry)
            case "result" if entry.get("is_error") or entry.get("subtype") != "success":
                self.set_ending(Ending.ERROR, as_text(entry.get("result")) or as_text(entry.get("subtype")))
            case "result":
                # The result's own text joins all that the turn said, early remarks included.
                self.conclude(self._said)
            case _:
                self.transcript.unread_lines += 1

    def _tool_call(self, entry: Entry) -> None:
        name = next((key for key in entry["tool_call"] if key.endswith("ToolCall")), "")
        tool, use = name.removesuffix("ToolCall"), as_object(entry["tool_call"].get(name))
        key, arguments, result = as_text(entry["call_id"]), as_object(use.get("args")), as_object(use.get("result"))
        ran = as_object(result.get("success") or result.get("failure"))
        if tool == "shell" and key not in self._calls:
            line = as_text(arguments.get("command") or ran.get("command"))
            self._calls[key] = self.add_call(line, as_text(arguments.get("workingDirectory")))
        if entry.get("subtype") != "completed":
            return
        call, path = self._calls.pop(key, None), as_text(arguments.get("path") or ran.get("path"))
        if any(refusal in result for refusal in _REFUSALS):
            self.deny(tool, path, call)
        elif call:
            self._shell(call, result, ran)
        elif "success" in result and tool in _EDITS:
            self.add_edits(path)
        elif "success" in result and tool == "read":
            self.add_read(path, arguments, as_integer(ran.get("totalLines")))
        elif "success" in result and tool == "updateTodos" and "todos" in ran:
            self.set_todos(ran["todos"], "content")

    def _shell(self, call: ShellCall, result: Entry, ran: Entry) -> None:
        output = "\n".join(filter(None, (as_text(ran.get("stdout")), as_text(ran.get("stderr")))))
        call.in_background = result.get("isBackground") is True
        code = None if call.in_background else as_integer(ran.get("exitCode"))
        self.settle(call, as_text(ran.get("interleavedOutput")) or output, code)
        if "failure" in result:
            call.outcome = Outcome.FAILED
        elif "spawnError" in result:
            call.outcome = Outcome.NOT_RUN


class CursorSession(Recorder):
    """It holds what was asked of the tools, at most, and never their answers."""

    format = "cursor-session"

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.transcript.shows_calls = False

    @classmethod
    def recognises(cls, entry: Entry) -> bool:
        return entry.get("role") in ("user", "assistant") and "type" not in entry and "content" in entry["message"]

    def feed(self, entry: Entry) -> None:
        if entry.get("type") == "turn_ended":
            if (status := as_text(entry.get("status"))) in ("error", "aborted"):
                self.set_ending(Ending.ERROR if status == "error" else Ending.INTERRUPTED, as_text(entry.get("error")))
        elif entry.get("role") == "user":
            self.prompted()
        elif entry.get("role") == "assistant":
            content = entry["message"]["content"]
            self.conclude(text_in(content))
            for use in objects_in(content):
                if use.get("type") == "tool_use":
                    self._use(as_text(use.get("name")).lower(), use.get("input"))
        else:
            self.transcript.unread_lines += 1

    def _use(self, tool: str, given: object) -> None:
        self.go_on()
        self.transcript.shows_calls = True
        arguments = as_object(given)
        path = as_text(arguments.get("path") or arguments.get("file_path"))
        if tool == "shell":
            self.add_call(as_text(arguments.get("command")), as_text(arguments.get("working_directory")))
        elif tool in _EDITS:
            self.add_edits(path)
        elif tool == "applypatch":
            self.add_edits(*codex_tools.patched_files(as_text(given)))
        elif tool in ("read", "readfile"):
            self.add_read(path, arguments)
