"""Reads OpenCode's stream and its export, which are made of the same parts."""

from __future__ import annotations

from denominator.evidence.transcripts import codex_tools
from denominator.evidence.transcripts.model import Ending, Outcome
from denominator.evidence.transcripts.reader import Entry, as_integer, as_object, as_text, objects_in
from denominator.evidence.transcripts.recording import Recorder
from denominator.evidence.transcripts.times import from_milliseconds
from denominator.patterns import regex

_REFUSAL = regex(r"rejected permission|rule which prevents you")


class OpenCode(Recorder):
    format = "opencode"
    _said = ""
    _session: object = None

    @classmethod
    def recognises(cls, entry: Entry) -> bool:
        if "sessionID" in entry:
            return "part" in entry or entry.get("type") == "error"
        return "messages" in entry and as_text(as_object(entry.get("info")).get("id")).startswith("ses_")

    def starts_another_run(self, entry: Entry) -> bool:
        return "messages" in entry or entry["sessionID"] != self._session

    def feed(self, entry: Entry) -> None:
        if not self.recognises(entry):
            self.transcript.unread_lines += 1
        elif "messages" in entry:
            self.transcript.cwd = as_text(entry["info"].get("directory"))
            for message in objects_in(entry["messages"]):
                self._message(as_object(message.get("info")), objects_in(message.get("parts")))
        else:
            self._session, self.stamp = entry["sessionID"], from_milliseconds(entry.get("timestamp"))
            if "part" in entry:
                self._part(entry["part"])
            else:
                self._error(as_object(entry.get("error")))

    def _message(self, info: Entry, parts: list[Entry]) -> None:
        if info.get("role") != "assistant":
            self.prompted()
            return
        # A summary is written to shorten the conversation, and not for the person.
        if info.get("summary") is True:
            return
        self.transcript.cwd = as_text(as_object(info.get("path")).get("cwd")) or self.transcript.cwd
        self.stamp = from_milliseconds(as_object(info.get("time")).get("created"))
        for part in ({"type": "step-start"}, *parts):
            self._part(part)
        if info.get("error"):
            self._error(as_object(info["error"]))
        else:
            self._end_step(info.get("finish"))

    def _part(self, part: Entry) -> None:
        match part.get("type"):
            case "step-start":
                self._said = ""
                self.go_on()
            case "text" if not part.get("synthetic"):
                self._said = f"{self._said}\n\n{as_text(part.get('text'))}".strip()
            case "tool":
                self.go_on()
                self._tool(as_text(part.get("tool")), as_object(part.get("state")))
            case "step-finish":
                self._end_step(part.get("reason"))

    def _end_step(self, reason: object) -> None:
        if reason == "stop":
            self.conclude(self._said)
        elif reason == "length":
            self.set_ending(Ending.LIMIT, "the reply reached its limit of tokens")
        elif reason in ("error", "content-filter"):
            self.set_ending(Ending.ERROR, str(reason))

    def _error(self, error: Entry) -> None:
        name = as_text(error.get("name"))
        ending = {"MessageAbortedError": Ending.INTERRUPTED, "MessageOutputLengthError": Ending.LIMIT}
        self.set_ending(ending.get(name, Ending.ERROR), as_text(as_object(error.get("data")).get("message")) or name)

    def _tool(self, tool: str, state: Entry) -> None:
        arguments, time = as_object(state.get("input")), as_object(state.get("time"))
        path, line = as_text(arguments.get("filePath")), as_text(arguments.get("command"))
        self.stamp = from_milliseconds(time.get("start")) or self.stamp
        call = self.add_call(line, as_text(arguments.get("workdir"))) if tool == "bash" and line else None
        self.stamp = from_milliseconds(time.get("end")) or self.stamp
        if state.get("status") != "completed":
            error = as_text(state.get("error"))
            if _REFUSAL.search(error):
                self.deny(tool, path, call)
            elif call and error and "aborted" not in error:
                call.outcome = Outcome.FAILED
                self.keep_output(call, error)
        elif call:
            self.settle(call, as_text(state.get("output")), as_integer(as_object(state.get("metadata")).get("exit")))
        elif tool in ("edit", "multiedit", "write"):
            self.add_edits(path)
        elif tool in ("apply_patch", "patch"):
            self.add_edits(*codex_tools.patched_files(as_text(arguments.get("patchText"))))
        elif tool == "read":
            self.add_read(path, arguments)
        elif tool == "todowrite":
            self.set_todos(arguments.get("todos"), "content")
