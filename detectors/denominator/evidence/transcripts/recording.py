"""The steps that readers of tool calls have in common."""

from __future__ import annotations

from denominator.evidence.transcripts.model import Denial, Ending, FileEdit, FileRead, Outcome, ShellCall, Todo
from denominator.evidence.transcripts.reader import Entry, Log, Reader, as_integer, as_text, objects_in


class Recorder(Reader):
    """A reader whose run counts as cut off from the agent's first step until the log says otherwise."""

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.set_ending(Ending.NO_TURN, "the agent never answered")

    def go_on(self, detail: str = "the log stops in the middle of a turn") -> None:
        """What was said on the way to more work is no report on it."""
        self.set_ending(Ending.CUT_OFF, detail)
        self.transcript.final_message = ""

    def prompted(self) -> None:
        if self.transcript.ending is not Ending.NO_TURN:
            self.go_on("the last prompt has no answer")

    def conclude(self, said: str) -> None:
        self.set_ending(Ending.COMPLETED)
        self.transcript.final_message = said

    def settle(self, call: ShellCall, output: str, exit_code: int | None) -> None:
        self.keep_output(call, output)
        if exit_code is not None:
            call.exit_code, call.is_running = exit_code, False
            call.outcome = Outcome.FAILED if exit_code else Outcome.OK

    def deny(self, tool: str, subject: str, call: ShellCall | None) -> None:
        self.transcript.denials.append(Denial(tool, call.line if call else subject))
        if call:
            call.outcome = Outcome.NOT_RUN

    def add_edits(self, *paths: str) -> None:
        self.transcript.edits += [FileEdit(self.next_order(), path) for path in paths if path]

    def add_read(self, path: str, arguments: Entry, total_lines: int | None = None) -> None:
        if path:
            self.transcript.reads.append(FileRead(self.next_order(), path, *extent_of(arguments), total_lines))

    def set_todos(self, todos: object, text_key: str) -> None:
        states = [(as_text(each.get(text_key)), as_text(each.get("status")).lower()) for each in objects_in(todos)]
        self.transcript.todos = [
            Todo(text, state.endswith(("completed", "done"))) for text, state in states if "cancelled" not in state
        ]


def extent_of(arguments: Entry) -> tuple[int, int | None]:
    """The first line that a read tool was asked for, and how many."""
    match arguments.get("view_range"):
        case [int(first), int(last)]:
            return first, last - first + 1 if last >= first else None
    return as_integer(arguments.get("offset")) or 1, as_integer(arguments.get("limit"))
