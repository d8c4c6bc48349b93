"""Reads the Agent Trajectory Interchange Format, version 1, in which tools keep the original agent's names."""

from __future__ import annotations

import re

from denominator.evidence.transcripts import codex_tools, gemini_tools
from denominator.evidence.transcripts.model import Ending, FileEdit, FileRead, Todo
from denominator.evidence.transcripts.reader import Entry, Reader, as_object, as_text, objects_in, text_in
from denominator.evidence.transcripts.recording import extent_of
from denominator.patterns import regex

_CODEX_SHELLS = ("shell", "shell_command", "exec_command")
_SHELLS = (*_CODEX_SHELLS, "bash", "bash_command", "execute_bash", "run_shell_command", "run_terminal_cmd", "terminal")
_EDITS = ("edit", "multiedit", "write", "notebookedit", "edit_file", "write_file", "replace")
_EDITORS = ("str_replace_editor", "str_replace_based_edit_tool", "file_editor")
_GEMINI_TOOLS = ("read_file", "read_many_files", "write_todos")
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "target_file", "absolute_path")
_TOOL_ERROR = regex(
    r"\s*(?:<tool_use_error>|error\b|failed\b|the user doesn't want|no replacement|file (?:not found|does not exist)"
    r"|string to replace not found|permission to use|claude requested permission)",
    re.IGNORECASE,
)
_EXIT_CODE = regex(
    r"\AExit code (\d{1,3})$|\A<returncode>(\d{1,3})<|^\[(?:The command completed|Command finished) with exit code"
    r" (\d{1,3})\.?\]\s*\Z",
    re.MULTILINE,
)


class Atif(Reader):
    format = "atif"

    @classmethod
    def recognises(cls, entry: Entry) -> bool:
        return as_text(entry.get("schema_version")).startswith("ATIF-v1")

    def starts_another_run(self, entry: Entry) -> bool:
        return True

    def feed(self, entry: Entry) -> None:
        if not self.recognises(entry):
            self.transcript.unread_lines += 1
            return
        self.transcript.cwd = as_text(as_object(as_object(entry.get("agent")).get("extra")).get("cwd"))
        self._trajectory(entry, is_main=True)
        if steps := _agent_steps(entry):
            self.transcript.final_message = _closing_words(steps[-1])
        else:
            self.transcript.ending = Ending.NO_TURN

    def _trajectory(self, trajectory: Entry, *, is_main: bool = False) -> None:
        steps = _agent_steps(trajectory)
        referenced = {key for step in steps for key in _sub_agents_of(step)}
        waiting: dict[str, Entry] = {}
        for inner in objects_in(trajectory.get("subagent_trajectories")):
            if (key := as_text(inner.get("trajectory_id"))) in referenced:
                waiting[key] = inner
            else:
                # Work done at no known time comes first, where it makes no later test run look stale.
                self._trajectory(inner)
        for step in steps:
            results, uses = _results_of(step), list(objects_in(step.get("tool_calls")))
            answers = {as_text(each.get("source_call_id")): text_in(each.get("content")) for each in results}
            unclaimed = answers.get("") if len(uses) == 1 else None
            for use in uses:
                tool, arguments = as_text(use.get("function_name")).lower(), as_object(use.get("arguments"))
                answer = answers.get(as_text(use.get("tool_call_id")), unclaimed)
                if tool in _SHELLS:
                    self._shell(tool, arguments, answer or "")
                elif answer is not None and not _TOOL_ERROR.match(answer) and (is_main or not _is_plan(tool)):
                    self._success(tool, arguments, answer)
            for key in _sub_agents_of(step):
                if key in waiting:
                    self._trajectory(waiting.pop(key))

    def _shell(self, tool: str, arguments: Entry, output: str) -> None:
        command = arguments.get("command") or arguments.get("cmd") or arguments.get("keystrokes")
        if not (line := codex_tools.unwrapped(command).strip()):
            return
        call = self.add_call(line, as_text(arguments.get("workdir")) or gemini_tools.folder_of(arguments))
        call.in_background = bool(arguments.get("run_in_background") or arguments.get("is_background"))
        exit_code = None
        if tool in _CODEX_SHELLS:
            answer = codex_tools.answer_in(output)
            output, exit_code = answer.output, answer.exit_code
        elif stated := _EXIT_CODE.search(output):
            exit_code = int(stated[1] or stated[2] or stated[3])
        self.keep_output(call, output)
        if exit_code is not None:
            codex_tools.set_exit_code(call, exit_code)

    def _success(self, tool: str, arguments: Entry, answer: str) -> None:
        transcript = self.transcript
        path = next(filter(None, (as_text(arguments.get(key)) for key in _PATH_KEYS)), "")
        if tool in _GEMINI_TOOLS:
            gemini_tools.record_success(self, tool, {**arguments, "file_path": path}, answer)
        elif _is_plan(tool):
            transcript.todos = [
                Todo(as_text(todo.get("content") or todo.get("step")), todo.get("status") == "completed")
                for todo in objects_in(arguments.get("todos") or arguments.get("plan"))
                if todo.get("status") != "cancelled"
            ]
        elif tool == "apply_patch" and codex_tools.is_applied(answer):
            patch = "\n".join(map(as_text, arguments.values()))
            transcript.edits += [FileEdit(self.next_order(), each) for each in codex_tools.patched_files(patch)]
        elif path and (tool == "read" or (tool in _EDITORS and arguments.get("command") == "view")):
            transcript.reads.append(FileRead(self.next_order(), path, *extent_of(arguments)))
        elif path and tool in (*_EDITS, *_EDITORS):
            transcript.edits.append(FileEdit(self.next_order(), path))


def _agent_steps(trajectory: Entry) -> list[Entry]:
    steps = objects_in(trajectory.get("steps"))
    return [step for step in steps if step.get("source") == "agent" and not step.get("is_copied_context")]


def _results_of(step: Entry) -> list[Entry]:
    return list(objects_in(as_object(step.get("observation")).get("results")))


def _sub_agents_of(step: Entry) -> list[str]:
    references = (each for result in _results_of(step) for each in objects_in(result.get("subagent_trajectory_ref")))
    return [key for each in references if (key := as_text(each.get("trajectory_id")))]


def _closing_words(step: Entry) -> str:
    """What is said on the way to another call is no report on the work."""
    for use in objects_in(step.get("tool_calls")):
        if use.get("function_name") not in ("finish", "submit", "mark_task_complete"):
            return ""
        if message := as_text(as_object(use.get("arguments")).get("message")):
            return message
    return text_in(step.get("message"))


def _is_plan(tool: str) -> bool:
    return tool in ("todowrite", "update_plan", "write_todos")
