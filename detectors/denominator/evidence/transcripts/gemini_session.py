"""Reads Gemini CLI's session file, which writes a message again each time that it changes."""

from __future__ import annotations

import re
from typing import NamedTuple

from denominator.evidence.transcripts import gemini_tools as tools
from denominator.evidence.transcripts.model import Ending, Outcome, ShellCall, Todo
from denominator.evidence.transcripts.reader import Entry, Log, Reader, as_object, as_text, objects_in, text_in
from denominator.patterns import regex

_WORKSPACE = regex(r"\*\*Workspace Directories:\*\*\s+- (.+)|working in the directory: (.+)")
_TRAILER = regex(r"(Exit Code|Signal|Error|Background PIDs|Process Group PGID): (.*)")
_OUTPUT_LABEL = regex(r"^Output: ", re.MULTILINE)
_EXIT_CODE = regex(r"\d{1,10}")
_REFUSAL = regex(r'^Tool "[^"]*" not found|denied by policy|User denied|did not allow|not in workspace')


class _Moment(NamedTuple):
    """The run as it stood before a message."""

    order: int = 0
    denials: int = 0
    todos: list[Todo] | None = None
    ending: Ending = Ending.NO_TURN
    ending_detail: str = ""
    said: str = ""


class GeminiSession(Reader):
    format = "gemini-session"
    irrelevant = regex(r'\{"\$set":\{"lastUpdated":"[^"]*"\}\}')

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.transcript.ending = Ending.NO_TURN
        self._session = self._latest = ""
        self._messages: dict[str, _Moment] = {}
        self._calls: dict[str, ShellCall] = {}
        self._answered: set[str] = set()

    @classmethod
    def recognises(cls, entry: Entry) -> bool:
        return ("sessionId" in entry and "projectHash" in entry) or entry.get("type") == "gemini"

    def starts_another_run(self, entry: Entry) -> bool:
        return "projectHash" in entry and entry.get("sessionId") != self._session

    def feed(self, entry: Entry) -> None:
        if "projectHash" in entry or "$set" in entry:
            self._session = as_text(entry.get("sessionId")) or self._session
            for message in objects_in(as_object(entry.get("$set", entry)).get("messages")):
                self._message(message)
        elif entry.get("type") in ("user", "gemini", "info", "warning", "error"):
            self._message(entry)
        elif "$rewindTo" in entry:
            self._rewind(as_text(entry["$rewindTo"]))
        else:
            self.transcript.unread_lines += 1

    def _now(self) -> _Moment:
        log = self.transcript
        return _Moment(self._order, len(log.denials), log.todos, log.ending, log.ending_detail, log.final_message)

    def _rewind(self, key: str) -> None:
        """Take back this message and all later ones. As in Gemini CLI, an unknown one takes back everything."""
        log, then = self.transcript, self._messages.get(key, _Moment())
        while self._messages and self._messages.popitem()[0] != key:
            pass
        for records in (log.calls, log.edits, log.reads):
            while records and records[-1].order > then.order:
                records.pop()
        del log.denials[then.denials :]
        log.todos, log.final_message = then.todos, then.said
        self.set_ending(then.ending, then.ending_detail)

    def _message(self, message: Entry) -> None:
        key, kind, text = as_text(message.get("id")), message.get("type"), text_in(message.get("content"))
        uses = list(objects_in(message.get("toolCalls")))
        is_repeated = key in self._messages
        if not is_repeated:
            self._messages[key] = self._now()
        for position, use in enumerate(uses):
            self._tool_call(as_text(use.get("id")) or f"{key}/{position}", use)
        if key and is_repeated and key != self._latest:
            return
        if kind == "gemini":
            self._latest = key
            # An empty reply looks the same as one whose calls were not yet written.
            self.set_ending(Ending.CUT_OFF if uses else Ending.COMPLETED if text else Ending.UNKNOWN)
            self.transcript.final_message = "" if uses else text
        elif kind == "error":
            self.set_ending(Ending.ERROR, text)
        elif kind == "info" and text.startswith("Request cancelled"):
            self.set_ending(Ending.INTERRUPTED, text)
        elif kind == "user" and text.startswith("<session_context>"):
            if not self.transcript.cwd and (workspace := _WORKSPACE.search(text)):
                self.transcript.cwd = (workspace[1] or workspace[2]).strip()
        elif kind == "user" and not text.startswith("/") and self.transcript.ending is not Ending.NO_TURN:
            self.set_ending(Ending.CUT_OFF)

    def _tool_call(self, key: str, use: Entry) -> None:
        tool, arguments, status = as_text(use.get("name")), as_object(use.get("args")), use.get("status")
        if tool == tools.SHELL and key not in self._calls:
            self._calls[key] = self.add_call(as_text(arguments.get("command")), tools.folder_of(arguments))
        if key in self._answered or status not in ("success", "error", "cancelled"):
            return
        self._answered.add(key)
        part = next(iter(objects_in(use.get("result"))), {})
        response = as_object(as_object(part.get("functionResponse")).get("response"))
        output, call = _unwrapped(as_text(response.get("output"))), self._calls.get(key)
        if status != "success" and _REFUSAL.search(as_text(response.get("error"))):
            self.transcript.denials.append(tools.denial(tool, arguments))
            if call:
                call.outcome = Outcome.NOT_RUN
        elif call:
            self._settle(call, output, is_success=status == "success")
        elif status == "success":
            tools.record_success(self, tool, arguments, output)

    def _settle(self, call: ShellCall, answer: str, *, is_success: bool) -> None:
        call.in_background = answer.startswith(tools.BACKGROUND_NOTICES)
        lines, trailer = answer.split("\n"), dict[str, str]()
        while lines and (field := _TRAILER.fullmatch(lines[-1])) and field[1] not in trailer:
            # An `Error:` line may as well be the last that the command printed.
            if field[1] == "Error":
                break
            trailer[field[1]] = field[2]
            lines.pop()
        body = "\n".join(lines)
        label = _OUTPUT_LABEL.search(body) if body.startswith(("Output: ", "Command: ")) else None
        output = body[label.end() :] if label else body
        self.keep_output(call, "" if output == "(empty)" else output)
        if _EXIT_CODE.fullmatch(code := trailer.get("Exit Code", "")):
            call.exit_code = int(code)
            call.outcome = Outcome.FAILED if call.exit_code else Outcome.OK
        elif trailer.get("Signal", "(none)") != "(none)":
            call.outcome = Outcome.FAILED
        elif is_success and label and not code:
            call.exit_code, call.outcome = 0, Outcome.OK


def _unwrapped(output: str) -> str:
    return output.strip().removeprefix("<untrusted_context>").removesuffix("</untrusted_context>").strip()
