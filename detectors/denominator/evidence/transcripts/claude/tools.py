"""Joins Claude Code's tool calls to their answers, which all of its formats record alike."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from denominator.evidence.transcripts.claude.background import BackgroundTasks
from denominator.evidence.transcripts.claude.todos import Todos
from denominator.evidence.transcripts.model import ApiCommit, Denial, FileEdit, FileRead, Outcome, ShellCall
from denominator.evidence.transcripts.reader import Entry, Reader, as_integer, as_object, as_text, objects_in, text_in
from denominator.patterns import regex

_SHELLS = ("Bash", "PowerShell", "Monitor")
_MCP_SHELL = regex(r"mcp__.+__\w*(?:exec|shell|bash|terminal|run_command|start_process)\w*")
_EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
_AGENTS = ("Agent", "Task")
_KEPT_INPUTS = frozenset(
    {"file_path", "notebook_path", "offset", "limit", "run_in_background", "url", "files", "paths", "path"}
    | {"description", "subject", "status", "taskId", "task_id", "bash_id", "shell_id"}
)
_EXIT_CODE = regex(r"(?:Error: )?Exit code:? (-?\d{1,10})\b\n?")
_DENIED = regex(
    r"(?:<tool_use_error>|Error: )?(?:The user doesn't want to|Claude requested permissions"
    r"|Permission (?:to use|for this)|This (?:\w+ )?command (?:requires approval|contains multiple operations)"
    r"|PreToolUse:|Hook PreToolUse|[^\n]{0,300} was blocked\. For security)"
)
_LAUNCHED = regex(r"Command (?:running in|did not complete[^\n]*?|was [^\n]*?) ?background[^\n]*?ID: ([\w-]+)")
_TRUNCATED = regex(r"\[\d+ (?:characters|lines) truncated\]")
_SAVED = regex(r"<persisted-output>\n.*saved to: .*[/\\]([\w-]+)\.\w+\n")
_COMMITS = regex(r"mcp__.+__(?:commit_files|push_files|create_or_update_file|delete_files?)")
_HASH = regex(r"\b[0-9a-f]{40}\b")
_WORKFLOW = regex(r"Workflow launched in background\.?(?: Task ID: ([\w-]+))?(?:\nSummary: (.+))?")
_ALIAS = regex(r"\s*\[rerun: (\w+)\]$")
"""What ends a command's output where a later call may repeat the command by giving only this name."""
_LONGEST_ALIAS = 40
_NO_OUTPUT = "(Bash completed with no output)"


@dataclass(slots=True)
class _Use:
    id: str
    tool: str
    given: Entry
    order: int
    call: ShellCall | None = None


class Tools:
    """`agent_ended` is told the ids of the call and of the sub-agent, once that has done its work."""

    def __init__(self, reader: Reader, agent_ended: Callable[[str, str], None]) -> None:
        self._reader = reader
        self._transcript = reader.transcript
        self._agent_ended = agent_ended
        self._open: dict[str, _Use] = {}
        self._seen: dict[str, ShellCall | None] = {}
        self._denied: set[str] = set()
        self._by_alias: dict[str, str] = {}
        self._todos = Todos()
        self.background = BackgroundTasks(reader, agent_ended)
        self.were_used = False

    def forget_ids(self) -> None:
        """A new process may number its calls afresh."""
        self._seen.clear()
        self._denied.clear()

    def use(self, block: Entry, folder: str, *, is_main: bool) -> None:
        use_id, tool, given = as_text(block.get("id")), as_text(block.get("name")), as_object(block.get("input"))
        if use_id and use_id in self._seen:
            return
        self.were_used = True
        line = as_text(given.get("command")) or self._by_alias.get(as_text(given.get("rerun")), "")
        if tool not in _SHELLS:
            script = as_text(given.get("code")) if given.get("language") in ("shell", "bash") else line
            line = script if script and _MCP_SHELL.fullmatch(tool) else ""
        call = self._reader.add_call(line, folder) if line else None
        kept = {key: given[key] for key in _KEPT_INPUTS.intersection(given)}
        self._open[use_id] = _Use(use_id, tool, kept, call.order if call else self._reader.next_order(), call)
        self._seen[use_id] = call
        if tool == "TodoWrite" and is_main:
            self._todos.replace(given.get("todos"))

    def answer(self, block: Entry, entry: Entry) -> None:
        use = self._open.pop(as_text(block.get("tool_use_id")), None)
        if use is None:
            return
        text = text_in(block.get("content"))
        detail = as_object(entry.get("toolUseResult") or entry.get("tool_use_result"))
        if use.call and text.endswith("]") and (alias := _ALIAS.search(text[-_LONGEST_ALIAS:])):
            self._by_alias[alias[1]], text = use.call.line, text.removesuffix(alias[0])
        if use.call and use.tool not in _SHELLS and not block.get("is_error"):
            # The server's answer is no exit status, so only what was printed tells the result.
            self._reader.keep_output(use.call, text)
        elif block.get("is_error"):
            self._error(use, text, entry)
        elif use.call:
            self._shell(use, use.call, text, detail)
        else:
            self._success(use, text, detail)

    def deny(self, use_id: str, tool: str, given: Entry) -> None:
        if use_id and use_id in self._denied:
            return
        self._denied.add(use_id)
        if call := self._seen.get(use_id):
            call.outcome, call.exit_code = Outcome.NOT_RUN, None
        if use := self._open.get(use_id):
            given = use.given
        subject = call.line if call else as_text(given.get("command") or given.get("url")) or _path(given)
        self._transcript.denials.append(Denial(tool, subject))

    def finish(self) -> None:
        self._transcript.todos = self._todos.final()
        self._transcript.running_agents = self.background.running_agents()
        # Parallel calls are answered in any order.
        self._transcript.edits.sort(key=lambda edit: edit.order)
        self._transcript.reads.sort(key=lambda read: read.order)

    def _error(self, use: _Use, text: str, entry: Entry) -> None:
        exited = _EXIT_CODE.match(text)
        is_denied = not exited and (_is_marked_as_denied(entry, use.id) or _DENIED.match(text))
        if is_denied:
            self.deny(use.id, use.tool, use.given)
        if use.tool in _AGENTS:
            self._agent_ended(use.id, "")
        if not (call := use.call):
            return
        if is_denied or text.startswith("<tool_use_error>"):
            call.outcome = Outcome.NOT_RUN
        elif not text.startswith("[Request interrupted"):
            call.outcome, call.exit_code = Outcome.FAILED, int(exited[1]) if exited else None
        call.lost_its_end = _is_cut(text)
        self._reader.keep_output(call, text[exited.end() :] if exited else text)

    def _shell(self, use: _Use, call: ShellCall, text: str, detail: Entry) -> None:
        launched = None if "stdout" in detail else _LAUNCHED.match(text)
        task = as_text(detail.get("backgroundTaskId") or detail.get("taskId")) or (launched[1] if launched else "")
        if task or use.given.get("run_in_background") is True or use.tool == "Monitor":
            self.background.launch_command(use.id, task, call)
            return
        call.is_excused = bool(detail.get("returnCodeInterpretation") or detail.get("exitMeaning"))
        if not detail.get("interrupted"):
            call.outcome, call.exit_code = Outcome.OK, None if call.is_excused else 0
        call.lost_its_end = _is_cut(text)
        if call.lost_its_end and (saved := _SAVED.match(text)):
            self._reader.saved_outputs[saved[1]] = call
        if text.startswith("<persisted-output>") and (whole := as_text(detail.get("stdout"))):
            size = as_integer(detail.get("persistedOutputSize"))
            # The size counts the closing line end, which `stdout` lacks.
            text, call.lost_its_end = whole, size is None or size > len(whole.encode(errors="replace")) + 1
        elif not text or text == _NO_OUTPUT:
            text = "\n".join(filter(None, (as_text(detail.get("stdout")), as_text(detail.get("stderr")))))
        self._reader.keep_output(call, text)

    def _success(self, use: _Use, text: str, detail: Entry) -> None:
        tool, given = use.tool, use.given
        if tool in _EDITORS and _path(given) and not detail.get("staged"):
            self._transcript.edits.append(FileEdit(use.order, _path(given)))
        elif tool == "Read" and _path(given):
            file = as_object(detail.get("file"))
            self._transcript.reads.append(_read(use, file))
            self.background.read_output(_path(given), as_text(file.get("content")))
        elif tool in _AGENTS:
            self._agent(use, text, detail)
        elif tool == "TaskCreate":
            self._todos.create(given, text, detail)
        elif tool == "TaskUpdate" and detail.get("success") is not False:
            self._todos.update(given)
        elif tool in ("BashOutput", "TaskOutput", "AgentOutputTool"):
            self.background.poll(_task(given), text, detail)
        elif tool in ("KillShell", "KillBash", "TaskStop"):
            self.background.end(_task(given), "killed")
        elif tool == "Workflow":
            self._workflow(use, text, detail)
        elif tool.startswith("mcp__") and _COMMITS.fullmatch(tool) and (hashes := _HASH.findall(text)):
            self._transcript.api_commits.append(ApiCommit(use.order, tuple(hashes), _committed_paths(given)))

    def _workflow(self, use: _Use, text: str, detail: Entry) -> None:
        launched = _WORKFLOW.match(text)
        if launched or detail.get("status") == "async_launched":
            task, summary = launched.groups("") if launched else ("", "")
            name = as_text(detail.get("summary")) or summary or as_text(use.given.get("description")) or "a workflow"
            self.background.launch_agent(use.id, as_text(detail.get("taskId")) or task, name)

    def _agent(self, use: _Use, text: str, detail: Entry) -> None:
        agent, status = as_text(detail.get("agentId")), as_text(detail.get("status"))
        seems_launched = use.given.get("run_in_background") is True or text.startswith("Async agent launched")
        if status.endswith("_launched") or (not status and seems_launched):
            self.background.launch_agent(use.id, agent, as_text(use.given.get("description")) or agent or use.id)
        else:
            self._agent_ended(use.id, agent)


def _is_marked_as_denied(entry: Entry, use_id: str) -> bool:
    notes = objects_in(entry.get("tool_result_meta"))
    return bool(entry.get("toolDenialKind")) or any(
        note.get("id") == use_id and note.get("non_execution_kind") for note in notes
    )


def _is_cut(text: str) -> bool:
    return text.startswith("<persisted-output>") or (" truncated]" in text and bool(_TRUNCATED.search(text)))


def _path(given: Entry) -> str:
    return as_text(given.get("file_path") or given.get("notebook_path"))


def _committed_paths(given: Entry) -> tuple[str, ...]:
    files = given.get("files") or given.get("paths")
    named = files if isinstance(files, list) else [given]
    return tuple(filter(None, (as_text(each) or as_text(as_object(each).get("path")) for each in named)))


def _task(given: Entry) -> str:
    return as_text(given.get("task_id") or given.get("bash_id") or given.get("shell_id"))


def _read(use: _Use, file: Entry) -> FileRead:
    first = as_integer(file.get("startLine")) or as_integer(use.given.get("offset")) or 1
    lines = as_integer(file.get("numLines", use.given.get("limit")))
    return FileRead(use.order, _path(use.given), first, lines, as_integer(file.get("totalLines")))
