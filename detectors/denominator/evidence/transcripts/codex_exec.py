"""Reads the events of `codex exec --json`."""

from __future__ import annotations

from denominator.evidence.transcripts.codex_tools import denial_of, error_message, settle_by_item, unwrapped
from denominator.evidence.transcripts.model import Denial, Ending, FileEdit, ShellCall, Todo, Transcript
from denominator.evidence.transcripts.reader import Entry, Log, Reader, as_object, as_text, objects_in
from denominator.patterns import regex

_ITEM_EVENTS = ("item.started", "item.updated", "item.completed")
_EVENTS = ("thread.started", "turn.started", "turn.completed", "turn.failed", *_ITEM_EVENTS)
_QUIET_ITEMS = ("reasoning", "web_search", "mcp_tool_call")


class CodexExec(Reader):
    format = "codex-exec"
    irrelevant = regex(r'\{"type":"item\.\w+","item":\{"id":"\w+","type":"reasoning"')

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.transcript.ending = Ending.NO_TURN
        self._thread = ""
        self._open: dict[str, ShellCall] = {}
        self._agents: dict[str, str] = {}

    @classmethod
    def recognises(cls, entry: Entry) -> bool:
        return entry.get("type") in _EVENTS and "sessionID" not in entry

    def starts_another_run(self, entry: Entry) -> bool:
        # `codex exec resume` announces the same thread again.
        return entry.get("type") == "thread.started" and entry.get("thread_id") != self._thread

    def feed(self, entry: Entry) -> None:
        match entry.get("type"):
            case "thread.started":
                self._thread = as_text(entry.get("thread_id"))
                self._open.clear()
                self.set_ending(Ending.NO_TURN)
            case "turn.started":
                self.transcript.final_message = ""
                self.set_ending(Ending.CUT_OFF)
            case "turn.completed":
                self.set_ending(Ending.COMPLETED)
                for call in self._open.values():
                    call.in_background = call.is_running = True
            case "turn.failed":
                self.set_ending(Ending.ERROR, error_message(entry.get("error")))
            case "error":
                # It may be only a notice of a retry, so it explains an ending and never decides one.
                if self.transcript.ending in (Ending.NO_TURN, Ending.CUT_OFF):
                    self.transcript.ending_detail = error_message(entry)
            case event if event in _ITEM_EVENTS:
                self._item(as_object(entry.get("item")), is_over=event == "item.completed")
            case _:
                self.transcript.unread_lines += 1

    def finish(self) -> Transcript:
        self.transcript.running_agents = [agent for agent, status in self._agents.items() if status == "running"]
        return self.transcript

    def _item(self, item: Entry, *, is_over: bool) -> None:
        match item.get("type"):
            case "error":
                return
            case "command_execution":
                self._command(item, is_over=is_over)
            case "file_change":
                if is_over:
                    self._file_change(item)
            case "todo_list":
                items = objects_in(item.get("items"))
                self.transcript.todos = [Todo(as_text(each.get("text")), bool(each.get("completed"))) for each in items]
            case "agent_message":
                self.transcript.final_message = as_text(item.get("text"))
            case "collab_tool_call":
                for agent, state in as_object(item.get("agents_states")).items():
                    is_closed = item.get("tool") == "close_agent"
                    self._agents[agent] = "closed" if is_closed else as_text(as_object(state).get("status"))
            case kind if kind not in _QUIET_ITEMS:
                self.transcript.unread_lines += 1
        if self.transcript.ending is Ending.NO_TURN:
            self.set_ending(Ending.CUT_OFF)

    def _command(self, item: Entry, *, is_over: bool) -> None:
        key = as_text(item.get("id"))
        call = self._open.pop(key, None) or self.add_call(unwrapped(item.get("command")))
        if not is_over or item.get("status") == "in_progress":
            self._open[key] = call
        if is_over:
            self.keep_output(call, as_text(item.get("aggregated_output")))
            settle_by_item(call, item)
            if denial := denial_of(call):
                self.transcript.denials.append(denial)

    def _file_change(self, item: Entry) -> None:
        paths = [path for change in objects_in(item.get("changes")) if (path := as_text(change.get("path")))]
        if item.get("status") == "completed":
            self.transcript.edits += [FileEdit(self.next_order(), path) for path in paths]
        elif item.get("status") in ("failed", "declined"):
            # A patch that merely does not match has no item, so this one was kept from writing.
            self.transcript.denials.append(Denial("apply_patch", ", ".join(paths)))
