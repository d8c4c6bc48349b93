"""Reads GitHub Copilot CLI's log of events."""

from __future__ import annotations

from denominator.evidence.transcripts import codex_tools
from denominator.evidence.transcripts.model import Ending, Outcome, ShellCall
from denominator.evidence.transcripts.reader import Entry, Log, as_object, as_text
from denominator.evidence.transcripts.recording import Recorder
from denominator.patterns import regex

_FAMILIES = ("session.", "user.", "assistant.", "tool.", "hook.", "subagent.", "system.", "permission.", "abort")
_SHELLS = ("bash", "powershell")
_FOLLOW_UPS = tuple(f"{verb}_{shell}" for verb in ("read", "write", "stop") for shell in _SHELLS)
_EXITED = regex(r"<(?:exited|shellId: \S+ completed) with exit code (-?\d{1,10})>\s*\Z")
_RUNNING = regex(r"<command [^<>\n]{0,80}shellId: ([\w-]+)[^<>]{0,400}>\s*\Z")


class Copilot(Recorder):
    format = "copilot-cli"

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self._open: dict[str, tuple[str, object, ShellCall | None]] = {}
        self._shells: dict[str, ShellCall] = {}

    @classmethod
    def recognises(cls, entry: Entry) -> bool:
        return isinstance(entry.get("data"), dict) and as_text(entry.get("type")).startswith(_FAMILIES)

    def shares(self, entry: Entry) -> bool:
        return entry.get("type") == "result" and "exitCode" in entry

    def starts_another_run(self, entry: Entry) -> bool:
        return entry["type"] == "session.start" and self.transcript.ending is not Ending.NO_TURN

    def feed(self, entry: Entry) -> None:
        data = as_object(entry.get("data"))
        is_main = not (data.get("parentToolCallId") or entry.get("agentId"))
        match entry.get("type"):
            case "session.start" | "session.resume":
                self.transcript.cwd = self.transcript.cwd or as_text(as_object(data.get("context")).get("cwd"))
            case "user.message" if is_main:
                self.prompted()
            case "assistant.turn_start" if is_main:
                self.go_on()
            case "assistant.message" if is_main and data.get("toolRequests"):
                self.go_on()
            case "assistant.message" if is_main:
                self.conclude(as_text(data.get("content")))
            case "tool.execution_start":
                self._start(data, is_main=is_main)
            case "tool.execution_complete" if data["toolCallId"] in self._open:
                self._complete(data, *self._open.pop(data["toolCallId"]))
            case "session.task_complete":
                self.conclude(as_text(data.get("summary")))
            case "session.error" if is_main:
                self.set_ending(Ending.ERROR, as_text(data.get("message")))
            case "session.shutdown" if data.get("shutdownType") == "error":
                self.set_ending(Ending.ERROR, as_text(data.get("errorReason")))
            case "abort":
                self.set_ending(Ending.INTERRUPTED, as_text(data.get("reason")))
            case _ if "data" not in entry and not self.shares(entry):
                self.transcript.unread_lines += 1

    def _start(self, data: Entry, *, is_main: bool) -> None:
        tool, given = as_text(data.get("toolName")), data.get("arguments")
        call = self.add_call(as_text(as_object(given).get("command"))) if tool in _SHELLS else None
        self._open[data["toolCallId"]] = tool, given, call
        if is_main:
            self.go_on()

    def _complete(self, data: Entry, tool: str, given: object, call: ShellCall | None) -> None:
        arguments, text = as_object(given), as_text(as_object(data.get("result")).get("content"))
        path, error = as_text(arguments.get("path")), as_object(data.get("error"))
        if data.get("success") is False:
            if error.get("code") in ("denied", "rejected"):
                self.deny(tool, path, call)
            elif call:
                call.outcome = Outcome.FAILED
                self.keep_output(call, as_text(error.get("message")))
        elif call:
            self._shell(call, text)
        elif tool in _FOLLOW_UPS and (earlier := self._shells.get(str(arguments.get("shellId")))):
            if tool.startswith("stop"):
                earlier.is_running = False
            elif earlier.is_running:
                self._shell(earlier, f"{earlier.output}\n{text}")
        elif tool in ("edit", "create"):
            self.add_edits(path)
        elif tool == "apply_patch":
            self.add_edits(*codex_tools.patched_files(as_text(given) or "\n".join(map(as_text, arguments.values()))))
        elif tool == "view":
            self.add_read(path, arguments)

    def _shell(self, call: ShellCall, text: str) -> None:
        exited = _EXITED.search(text)
        notice = exited or _RUNNING.search(text)
        if notice and not exited:
            call.in_background = call.is_running = True
            self._shells[notice[1]] = call
        self.settle(call, (text[: notice.start()] if notice else text).strip("\n"), int(exited[1]) if exited else None)
