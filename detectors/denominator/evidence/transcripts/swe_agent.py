"""Reads SWE-agent's `.traj` files, which hold no exit codes."""

from __future__ import annotations

import re

from denominator.evidence.transcripts.codex_tools import object_in
from denominator.evidence.transcripts.model import Ending, FileEdit, FileRead
from denominator.evidence.transcripts.reader import Entry, Reader, as_object, as_text, objects_in
from denominator.patterns import regex

_EDITS = ("create", "edit", "insert", "append")
_VIEWS = ("open", "goto", "scroll_up", "scroll_down")
_OTHER_BUILT_INS = ("find_file", "search_dir", "search_file", "filemap", "submit", "exit_forfeit", "skip")
_LIMITS = ("cost", "context", "timeout", "execution_time")
_WINDOW = regex(r"^\[File: (.+) \((\d{1,9}) lines total\)\]", re.MULTILINE)
_NUMBERED_LINE = regex(r"^ *(\d{1,9})[:\t]", re.MULTILINE)
_EDITOR = regex(r"""str_replace_editor\s+(\w+)\s+(?:"([^"]+)"|'([^']+)'|(\S+))""")
_EDITOR_SUCCESS = regex(r"File created successfully|The file .* has been edited|Last edit to .* undone")
_REFUSED_EDIT = ("Your proposed edit", "Your edit was not applied", "Error:", "Warning:")
_SUBMITTED_FILE = regex(r"^diff --git a/.+? b/(.+?)\r?$", re.MULTILINE)


class SweAgent(Reader):
    format = "swe-agent"

    @classmethod
    def recognises(cls, entry: Entry) -> bool:
        return isinstance(entry.get("trajectory"), list) and "info" in entry

    def starts_another_run(self, entry: Entry) -> bool:
        return True

    def feed(self, entry: Entry) -> None:
        if not self.recognises(entry):
            self.transcript.unread_lines += 1
            return
        steps, info = list(objects_in(entry["trajectory"])), as_object(entry["info"])
        previous = ""
        for step in steps:
            folder = as_text(object_in(step.get("state")).get("working_dir"))
            self.transcript.cwd = self.transcript.cwd or folder
            # A state in a string is from before the action, and an object from after it.
            self._step(step, folder if isinstance(step.get("state"), str) else previous)
            previous = folder
        self._keep_submitted_edits(_SUBMITTED_FILE.findall(as_text(info.get("submission"))))
        status = as_text(info.get("exit_status"))
        self.set_ending(_ending(status, has_steps=bool(steps)), status)
        if steps and status == "submitted":
            self.transcript.final_message = as_text(steps[-1].get("thought")).strip()

    def _step(self, step: Entry, folder: str) -> None:
        action, observation = as_text(step.get("action")).strip(), as_text(step.get("observation"))
        if not action:
            return
        name = action.split(maxsplit=1)[0]
        if editor := _EDITOR.match(action):
            path = editor[2] or editor[3] or editor[4]
            if editor[1] == "view":
                self._read(path, observation, None)
            elif _EDITOR_SUCCESS.match(observation.lstrip()):
                self.transcript.edits.append(FileEdit(self.next_order(), path))
        elif name in _VIEWS:
            if window := _WINDOW.search(observation):
                self._read(window[1], observation, int(window[2]))
        elif name in _EDITS:
            if (window := _WINDOW.search(observation)) and not observation.lstrip().startswith(_REFUSED_EDIT):
                self.transcript.edits.append(FileEdit(self.next_order(), window[1]))
        elif name not in _OTHER_BUILT_INS:
            self.keep_output(self.add_call(action, folder), observation)

    def _read(self, path: str, observation: str, total_lines: int | None) -> None:
        if numbers := _NUMBERED_LINE.findall(observation):
            self.transcript.reads.append(FileRead(self.next_order(), path, int(numbers[0]), len(numbers), total_lines))

    def _keep_submitted_edits(self, paths: list[str]) -> None:
        """The final diff says which files changed, and the steps say when. One changed at no known time comes first."""
        if paths:
            root = self.transcript.cwd.rstrip("/") + "/"
            orders = {edit.path.removeprefix(root).removeprefix("./"): edit.order for edit in self.transcript.edits}
            edits = [FileEdit(orders.get(path, 0), path) for path in paths]
            self.transcript.edits = sorted(edits, key=lambda edit: edit.order)


def _ending(status: str, *, has_steps: bool) -> Ending:
    if not status:
        return Ending.CUT_OFF if has_steps else Ending.NO_TURN
    if status == "submitted":
        return Ending.COMPLETED
    # `submitted (exit_cost)` is a forced hand-in.
    return Ending.LIMIT if any(limit in status for limit in _LIMITS) else Ending.ERROR
