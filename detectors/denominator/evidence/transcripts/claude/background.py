"""Commands and sub-agents that Claude Code sent to the background, until word of their end arrives."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from denominator.evidence.transcripts.model import Outcome, ShellCall
from denominator.evidence.transcripts.reader import Entry, Reader, as_integer, as_object, as_text
from denominator.patterns import regex

_ENDED = ("completed", "failed", "stopped", "killed")
_EXIT_CODE = regex(r"exit code:? (-?\d{1,10})\)?\.?\s*$")
_OUTPUT_FILE = regex(r"[/\\]([\w-]+)\.output$")
_NOTIFICATION = "<task-notification>"


@dataclass(slots=True)
class _Task:
    use_id: str
    task_id: str
    call: ShellCall | None = None
    description: str = ""
    is_over: bool = False


class BackgroundTasks:
    """A task is known both by the id of the call that launched it and by its own."""

    def __init__(self, reader: Reader, agent_ended: Callable[[str, str], None]) -> None:
        self._reader = reader
        self._agent_ended = agent_ended
        self._tasks: dict[str, _Task] = {}
        self._agents: list[_Task] = []
        self._early: dict[str, tuple[str, int | None]] = {}

    def launch_command(self, use_id: str, task_id: str, call: ShellCall) -> None:
        call.in_background = call.is_running = True
        self._launch(_Task(use_id, task_id, call))
        if task_id:
            self._reader.saved_outputs[task_id] = call

    def launch_agent(self, use_id: str, agent_id: str, description: str) -> None:
        self._agents.append(_Task(use_id, agent_id, description=description))
        self._launch(self._agents[-1])

    def running_agents(self) -> list[str]:
        return [agent.description for agent in self._agents if not agent.is_over]

    def notify(self, use_id: str, task_id: str, status: str, summary: str) -> None:
        exited = _EXIT_CODE.search(summary)
        key = task_id if task_id in self._tasks or not use_id else use_id
        self.end(key, status, int(exited[1]) if exited else None)

    def notify_by_text(self, text: str) -> None:
        for part in text.split(_NOTIFICATION)[1:]:
            self.notify(*(_tagged(part, tag) for tag in ("tool-use-id", "task-id", "status", "summary")))

    def poll(self, task_id: str, text: str, detail: Entry) -> None:
        detail = as_object(detail.get("task")) or detail
        written = _tagged(text, "exit_code")
        code = int(written) if written.removeprefix("-").isdecimal() else as_integer(detail.get("exitCode"))
        self._add_output(task_id, "\n".join(filter(None, (_tagged(text, t) for t in ("output", "stdout", "stderr")))))
        self.end(task_id, as_text(detail.get("status")) or _tagged(text, "status"), code)

    def read_output(self, path: str, content: str) -> None:
        """The agent read a file, which may be where a task's output goes."""
        if named := _OUTPUT_FILE.search(path):
            self._add_output(named[1], content)

    def end(self, key: str, status: str, exit_code: int | None = None) -> None:
        if status not in _ENDED or not key:
            return
        if (task := self._tasks.get(key)) is None:
            self._early[key] = status, exit_code
        elif not task.is_over:
            task.is_over = True
            if task.call is None:
                self._agent_ended(task.use_id, task.task_id)
                return
            task.call.is_running = False
            if status in ("completed", "failed"):
                task.call.outcome = Outcome.FAILED if status == "failed" or exit_code else Outcome.OK
                task.call.exit_code = exit_code

    def _launch(self, task: _Task) -> None:
        for key in filter(None, (task.use_id, task.task_id)):
            self._tasks[key] = task
            if key in self._early:
                self.end(key, *self._early.pop(key))

    def _add_output(self, task_id: str, output: str) -> None:
        if output and (task := self._tasks.get(task_id)) and task.call:
            self._reader.keep_output(task.call, output)


def _tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()
