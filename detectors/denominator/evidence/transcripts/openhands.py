"""Reads OpenHands' events: those of its SDK, and the older ones that name an action or an observation."""

from __future__ import annotations

from denominator.evidence.transcripts.model import Ending, Outcome, ShellCall
from denominator.evidence.transcripts.reader import Entry, Log, as_integer, as_object, as_text, text_in
from denominator.evidence.transcripts.recording import Recorder

_SOURCES = ("agent", "user", "environment", "hook")
_SHELLS = ("terminal", "execute_bash")
_EDITORS = ("file_editor", "str_replace_editor")
_BAD_ENDINGS = {
    "error": Ending.ERROR,
    "stuck": Ending.ERROR,
    "paused": Ending.INTERRUPTED,
    "stopped": Ending.INTERRUPTED,
    "waiting_for_confirmation": Ending.INTERRUPTED,
}


class OpenHands(Recorder):
    format = "openhands"

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self._open: dict[object, tuple[Entry, ShellCall | None]] = {}
        self._unfinished: ShellCall | None = None
        self._folder = ""

    @classmethod
    def recognises(cls, entry: Entry) -> bool:
        if entry.get("source") not in _SOURCES or "id" not in entry:
            return False
        return as_text(entry.get("kind")).endswith(("Event", "Observation")) or bool(_older_kind(entry))

    def feed(self, entry: Entry) -> None:
        match entry.get("kind"):
            case "ActionEvent":
                self._act(entry.get("tool_call_id"), as_text(entry.get("tool_name")), as_object(entry.get("action")))
            case "ObservationEvent":
                seen = as_object(entry.get("observation"))
                text = text_in(seen.get("content") or seen.get("output"))
                self._observe(entry.get("tool_call_id"), as_text(entry.get("tool_name")), seen, text)
            case "UserRejectObservation" | "AgentErrorEvent":
                action, call = self._open.pop(entry.get("tool_call_id"), ({}, None))
                if entry["kind"] == "UserRejectObservation":
                    self.deny(as_text(entry.get("tool_name")), as_text(action.get("path")), call)
                elif call:
                    call.outcome = Outcome.NOT_RUN
            case "MessageEvent":
                self._message(entry, text_in(as_object(entry.get("llm_message")).get("content")))
            case "ConversationStateUpdateEvent" if entry.get("key") == "execution_status":
                self._status(as_text(entry.get("value")))
            case "ConversationErrorEvent":
                self._status("error", f"{as_text(entry.get('code'))} {as_text(entry.get('detail'))}".strip())
            case "PauseEvent":
                self._status("paused")
            case None:
                self._older(entry)

    def _older(self, entry: Entry) -> None:
        kind, arguments, extras = _older_kind(entry), as_object(entry.get("args")), as_object(entry.get("extras"))
        text = as_text(entry.get("content"))
        if kind == "message":
            self._message(entry, as_text(arguments.get("content") or entry.get("message")))
        elif kind == "finish":
            self.conclude(as_text(arguments.get("final_thought") or entry.get("message")))
        elif kind == "agent_state_changed":
            self._status(as_text(extras.get("agent_state")), as_text(extras.get("reason")))
        elif kind in ("run", "read", "edit", "write"):
            tool = "terminal" if kind == "run" else "file_editor"
            if "action" not in entry:
                self._observe(entry.get("cause"), tool, {**extras, "is_error": text.startswith("ERROR")}, text)
            elif entry["source"] == "agent":
                self._act(entry["id"], tool, {**arguments, "command": "view"} if kind == "read" else arguments)
        elif not kind:
            self.transcript.unread_lines += 1

    def _message(self, entry: Entry, text: str) -> None:
        if entry.get("source") == "agent":
            self.conclude(text)
        elif entry.get("source") == "user":
            self.prompted()

    def _status(self, status: str, reason: str = "") -> None:
        ending = self.transcript.ending
        if status == "finished":
            self.set_ending(Ending.COMPLETED)
        elif status == "error" and "max" in reason.lower():
            self.set_ending(Ending.LIMIT, reason)
        # A conversation is also paused or stopped once it is over, and the state repeats an error without its reason.
        elif status in _BAD_ENDINGS and (reason or ending in (Ending.CUT_OFF, Ending.NO_TURN)):
            self.set_ending(_BAD_ENDINGS[status], reason or f"its state is {status}")

    def _act(self, key: object, tool: str, action: Entry) -> None:
        if action.get("kind") == "FinishAction":
            self.conclude(as_text(action.get("message")))
            return
        self.go_on()
        line = (
            as_text(action.get("command")) if tool in _SHELLS and action.get("is_input") not in (True, "true") else ""
        )
        self._open[key] = action, self.add_call(line, self._folder) if line else None

    def _observe(self, key: object, tool: str, seen: Entry, text: str) -> None:
        action, call = self._open.pop(key, ({}, None))
        if tool in _SHELLS:
            self._shell(call, seen, text)
        elif seen.get("is_error") or seen.get("error"):
            return
        elif tool in _EDITORS and action.get("command") == "view":
            self.add_read(as_text(action.get("path")), action)
        elif tool in _EDITORS:
            self.add_edits(as_text(action.get("path")))
        elif tool == "task_tracker" and action.get("command") == "plan":
            self.set_todos(action.get("task_list"), "title")

    def _shell(self, call: ShellCall | None, seen: Entry, text: str) -> None:
        metadata = as_object(seen.get("metadata"))
        self._folder = as_text(metadata.get("working_dir")) or self._folder
        code = as_integer(seen.get("exit_code", metadata.get("exit_code")))
        # -1 means that the command is still going. An empty command, or input, then asks for more of its output.
        code = None if code == -1 else code
        if call and code is None and seen.get("is_error"):
            call.outcome = Outcome.NOT_RUN
            self.keep_output(call, text)
        elif call := call or self._unfinished:
            self.settle(call, f"{call.output}\n{text}" if call.output else text, code)
            self._unfinished = call if code is None else None


def _older_kind(entry: Entry) -> str:
    return as_text(entry.get("action") or entry.get("observation"))
