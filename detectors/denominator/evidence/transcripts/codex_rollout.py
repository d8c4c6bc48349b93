"""Reads Codex's rollout files, in which one call may show both as an item and as a call with its answer."""

from __future__ import annotations

import ntpath
import posixpath
from urllib.parse import unquote

from denominator.evidence.transcripts import codex_tools as tools
from denominator.evidence.transcripts.model import Denial, Ending, FileEdit, Outcome, ShellCall, Todo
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
from denominator.patterns import regex

_KINDS = ("session_meta", "turn_context", "response_item", "event_msg")
_QUIET_KINDS = ("world_state", "token_usage_record", "compacted")
_SHELL_TOOLS = ("shell", "shell_command", "exec_command", "container.exec")
_NOT_THE_AGENTS_COMMANDS = ("user_shell", "unified_exec_interaction")
_SCRIPTED_COMMAND = regex(r'exec_command\(\s*\{\s*"?cmd"?\s*:\s*("(?:[^"\\\n]|\\.)*")')
_NOT_A_PROMPT = ("<", "# AGENTS.md")


class CodexRollout(Reader):
    format = "codex-rollout"
    irrelevant = regex(
        r'\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:world_state|token_usage_record|compacted'
        r'|\w+","payload":\{"type":"(?:token_count|reasoning|agent_reasoning|thread_settings_applied))"'
    )

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.transcript.ending = Ending.NO_TURN
        self._folder = ""
        self._sessions: set[str] = set()
        self._is_paginated = self._marks_turns = False
        self._unsettled: dict[str, ShellCall] = {}
        self._settled: set[str] = set()
        self._processes: dict[int, str] = {}
        self._polls: dict[str, str] = {}
        self._patches: dict[str, list[str]] = {}
        self._scripts: dict[str, tuple[str, int]] = {}

    @classmethod
    def recognises(cls, entry: Entry) -> bool:
        return entry.get("type") in _KINDS and isinstance(entry.get("payload"), dict)

    def starts_another_run(self, entry: Entry) -> bool:
        session = as_text(as_object(entry.get("payload")).get("id"))
        return entry.get("type") == "session_meta" and session not in self._sessions

    def feed(self, entry: Entry) -> None:
        payload = as_object(entry.get("payload"))
        match entry.get("type"):
            case "session_meta":
                # A fork begins with a copy of its parent, header and all.
                self._sessions.update(as_text(payload[key]) for key in ("id", "forked_from_id") if key in payload)
                self._is_paginated = payload.get("history_mode") == "paginated"
                self._move_to(payload)
            case "turn_context":
                self._move_to(payload)
            case "response_item":
                self._response(payload)
            case "event_msg":
                self._event(payload)
            case kind if kind not in _QUIET_KINDS:
                self.transcript.unread_lines += 1

    def _move_to(self, payload: Entry) -> None:
        self._folder = _path(payload.get("cwd")) or self._folder
        self.transcript.cwd = self.transcript.cwd or self._folder

    def _event(self, event: Entry) -> None:
        match event.get("type"):
            case "task_started" | "turn_started":
                self._marks_turns, self.transcript.final_message = True, ""
                self.set_ending(Ending.CUT_OFF)
            case "task_complete" | "turn_complete" if event.get("error"):
                self.set_ending(Ending.ERROR, tools.error_message(event["error"]))
            case "task_complete" | "turn_complete":
                self._say(as_text(event.get("last_agent_message")) or self.transcript.final_message)
                self.set_ending(Ending.COMPLETED)
            case "turn_aborted":
                reason = as_text(event.get("reason"))
                self.set_ending(Ending.LIMIT if "limit" in reason else Ending.INTERRUPTED, reason)
            case "agent_message":
                self._say(as_text(event.get("message")))
            case "exec_command_end":
                self._command(as_text(event.get("call_id")), event)
            case "patch_apply_end":
                status = event.get("status") or ("completed" if event.get("success") else "failed")
                self._file_change(as_text(event.get("call_id")), {**event, "status": status})
            case "item_completed":
                self._item(as_object(event.get("item")))

    def _item(self, item: Entry) -> None:
        match item.get("type"):
            case "CommandExecution":
                self._command(as_text(item.get("id")), item)
            case "FileChange":
                self._file_change(as_text(item.get("id")), item)
            case "AgentMessage":
                self._say(text_in(item.get("content")))

    def _response(self, response: Entry) -> None:
        key = as_text(response.get("call_id"))
        match response.get("type"), response.get("role"):
            case "message", "assistant":
                self._say(text_in(response.get("content")))
            case "message", "user":
                is_prompt = not text_in(response.get("content")).lstrip().startswith(_NOT_A_PROMPT)
                if is_prompt and self.transcript.ending is not Ending.NO_TURN:
                    self._go_on()
            case "function_call" | "custom_tool_call", _:
                arguments = tools.object_in(response.get("arguments")) or {"input": response.get("input")}
                self._call(key, as_text(response.get("name")), arguments)
            case "local_shell_call", _:
                self._call(key, "shell", as_object(response.get("action")))
            case "function_call_output" | "custom_tool_call_output", _:
                self._answer(key, tools.answer_in(text_in(response.get("output"))))

    def _say(self, message: str) -> None:
        self.transcript.final_message = message
        if not self._marks_turns:
            self.set_ending(Ending.COMPLETED)

    def _go_on(self) -> None:
        """In files that mark no turns, only a message with nothing after it is an ending."""
        if not self._marks_turns:
            self.transcript.final_message = ""
            self.set_ending(Ending.CUT_OFF)

    def _call(self, key: str, name: str, arguments: Entry) -> None:
        self._go_on()
        self._settled.discard(key)
        if name in _SHELL_TOOLS:
            line = tools.unwrapped(arguments.get("cmd") or arguments.get("command"))
            folder = _joined(self._folder, as_text(arguments.get("workdir")))
            if "apply_patch" in line:
                self._patches[key] = [_joined(folder, path) for path in tools.patched_files(line)]
            if not line.startswith("apply_patch"):
                self._unsettled[key] = self.add_call(line, folder)
        elif name == "apply_patch":
            paths = tools.patched_files(as_text(arguments.get("input")))
            self._patches[key] = [_joined(self._folder, path) for path in paths]
        elif name == "write_stdin" and (process := as_integer(arguments.get("session_id"))) in self._processes:
            self._polls[key] = self._processes[process]
        elif name == "update_plan":
            steps = objects_in(arguments.get("plan"))
            self.transcript.todos = [Todo(as_text(s.get("step")), s.get("status") == "completed") for s in steps]
        elif name == "exec" and not self._is_paginated:
            self._scripts[key] = as_text(arguments.get("input")), len(self.transcript.calls)

    def _answer(self, key: str, answer: tools.ToolAnswer) -> None:
        if paths := self._patches.pop(key, None):
            self._patch(paths, is_applied=tools.is_applied(answer.output), is_refused=answer.is_refusal)
        if key in self._scripts:
            self._script(*self._scripts.pop(key))
        is_poll = key in self._polls
        key = self._polls.pop(key, key)
        if (call := self._unsettled.get(key)) is None:
            return
        self.keep_output(call, call.output + answer.output)
        if answer.session is not None:
            self._processes[answer.session] = key
            call.in_background = call.is_running = True
            return
        if answer.exit_code is not None:
            tools.set_exit_code(call, answer.exit_code)
        elif answer.is_refusal and not is_poll:
            call.outcome = Outcome.NOT_RUN
        else:
            call.is_running = False
            return
        self._close(key, call, is_denied=answer.is_sandboxed)

    def _script(self, script: str, calls_before: int) -> None:
        """A script's answer says nothing of its commands; where no item does either, their results are unknown."""
        if len(self.transcript.calls) == calls_before:
            for literal in _SCRIPTED_COMMAND.findall(script):
                if line := as_text(tools.object_in(f'{{"cmd": {literal}}}').get("cmd")):
                    self.add_call(line, self._folder)

    def _command(self, key: str, item: Entry) -> None:
        if key in self._settled or item.get("source") in _NOT_THE_AGENTS_COMMANDS:
            return
        line = tools.unwrapped(item.get("command"))
        if key not in self._unsettled:
            key = next((other for other, call in self._unsettled.items() if call.line == line), key)
        call = self._unsettled.get(key) or self.add_call(line)
        call.folder = _path(item.get("cwd")) or call.folder
        self.keep_output(call, as_text(item.get("aggregated_output")) or call.output)
        tools.settle_by_item(call, item)
        if item.get("exit_code") == tools.KILLED:
            # Killed during the turn, it was not left behind.
            call.is_running = self._marks_turns and self.transcript.ending is not Ending.CUT_OFF
            call.in_background = call.in_background or call.is_running
        self._close(key, call)

    def _close(self, key: str, call: ShellCall, *, is_denied: bool = False) -> None:
        self._unsettled.pop(key, None)
        if key:
            self._settled.add(key)
        if denial := Denial("shell", call.line) if is_denied else tools.denial_of(call):
            self.transcript.denials.append(denial)

    def _file_change(self, key: str, item: Entry) -> None:
        self._patches.pop(key, None)
        paths = [
            _joined(self._folder, path)
            for source, change in as_object(item.get("changes")).items()
            for path in (source, as_text(as_object(change).get("move_path")))
            if path
        ]
        self._patch(paths, is_applied=item.get("status") == "completed", is_refused=item.get("status") == "declined")

    def _patch(self, paths: list[str], *, is_applied: bool, is_refused: bool) -> None:
        if is_applied:
            self.transcript.edits += [FileEdit(self.next_order(), path) for path in paths]
        elif is_refused:
            self.transcript.denials.append(Denial("apply_patch", ", ".join(paths)))


def _path(place: object) -> str:
    """The path of a folder, which may be given as a `file://` URI."""
    text = as_text(place)
    if not text.startswith("file://"):
        return text
    path = unquote(text.removeprefix("file://"))
    return path[1:] if ntpath.splitdrive(path[1:])[0] else path


def _joined(folder: str, path: str) -> str:
    """Joined in the way of the agent's machine, which may not be this one."""
    if not folder or not path:
        return folder or path
    paths = ntpath if ntpath.splitdrive(folder)[0] else posixpath
    return str(paths.normpath(paths.join(folder, path)))
