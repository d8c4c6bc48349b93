"""Reads pi's session file and its stream, which hold the same messages."""

from __future__ import annotations

from denominator.evidence.transcripts.model import Ending, Outcome, ShellCall
from denominator.evidence.transcripts.reader import Entry, Log, as_object, as_text, objects_in, text_in
from denominator.evidence.transcripts.recording import Recorder
from denominator.evidence.transcripts.times import from_milliseconds
from denominator.patterns import regex

_EXITED = regex(r"Command exited with code (-?\d{1,10})\s*\Z")
_BAD_ENDINGS = {"error": Ending.ERROR, "aborted": Ending.INTERRUPTED, "length": Ending.LIMIT}


class Pi(Recorder):
    format = "pi"
    irrelevant = regex(r'\{"type": ?"(?:message|tool_execution)_update"')

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self._session: object = None
        self._open: dict[str, tuple[Entry, ShellCall | None]] = {}

    @classmethod
    def recognises(cls, entry: Entry) -> bool:
        if entry.get("type") == "session":
            return "cwd" in entry and "id" in entry
        return entry.get("type") in ("message", "message_end") and "role" in as_object(entry.get("message"))

    def starts_another_run(self, entry: Entry) -> bool:
        return entry.get("type") == "session" and entry.get("id") != self._session

    def feed(self, entry: Entry) -> None:
        if entry.get("type") == "session":
            self._session, self.transcript.cwd = entry["id"], as_text(entry["cwd"])
        elif entry.get("type") in ("message", "message_end"):
            message = entry["message"]
            self.stamp = self.stamp or from_milliseconds(message.get("timestamp"))
            if message["role"] == "user":
                self.prompted()
            elif message["role"] == "assistant":
                self._reply(message)
            elif message["role"] == "toolResult" and message["toolCallId"] in self._open:
                self._answer(message, *self._open.pop(message["toolCallId"]))

    def _reply(self, message: Entry) -> None:
        self.go_on()
        reason = as_text(message.get("stopReason"))
        uses = [block for block in objects_in(message.get("content")) if block.get("type") == "toolCall"]
        for use in uses:
            arguments = as_object(use.get("arguments"))
            call = self.add_call(as_text(arguments.get("command"))) if use.get("name") == "bash" else None
            self._open[use["id"]] = arguments, call
            if call and reason in ("error", "aborted"):
                call.outcome = Outcome.NOT_RUN
        if reason in _BAD_ENDINGS:
            self.set_ending(_BAD_ENDINGS[reason], as_text(message.get("errorMessage")))
        elif reason == "stop" and not uses:
            self.conclude(text_in(message.get("content")))

    def _answer(self, message: Entry, arguments: Entry, call: ShellCall | None) -> None:
        text, tool, path = text_in(message.get("content")), message.get("toolName"), as_text(arguments.get("path"))
        if not message.get("isError"):
            if call:
                self.settle(call, text, 0)
            elif tool in ("edit", "write"):
                self.add_edits(path)
            elif tool == "read":
                self.add_read(path, arguments)
        elif call and (exited := _EXITED.search(text)):
            self.settle(call, text[: exited.start()].rstrip("\n"), int(exited[1]))
        elif call:
            self.keep_output(call, text)
            call.outcome = Outcome.UNKNOWN if text.endswith("Command aborted") else Outcome.FAILED
