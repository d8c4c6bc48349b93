"""Claude Code's own to-do list, kept whole by `TodoWrite` or item by item by the task tools."""

from __future__ import annotations

from denominator.evidence.transcripts.model import Todo
from denominator.evidence.transcripts.reader import Entry, as_object, as_text, objects_in
from denominator.patterns import regex

_CREATED = regex(r"Task #(\S+) created")


class Todos:
    def __init__(self) -> None:
        self._written: list[Todo] | None = None
        self._tasks: dict[str, Todo] | None = None

    def replace(self, items: object) -> None:
        if isinstance(items, list):
            self._written = [
                Todo(as_text(item.get("content")), item.get("status") == "completed") for item in objects_in(items)
            ]

    def create(self, given: Entry, answer: str, detail: Entry) -> None:
        self._tasks = self._tasks or {}
        created = _CREATED.match(answer)
        number = as_object(detail.get("task")).get("id") or (created[1] if created else len(self._tasks) + 1)
        self._tasks[str(number)] = Todo(as_text(given.get("subject")), is_done=False)

    def update(self, given: Entry) -> None:
        number, status = str(given.get("taskId")), given.get("status")
        if not self._tasks or number not in self._tasks:
            return
        if status == "deleted":
            del self._tasks[number]
            return
        old = self._tasks[number]
        is_done = status == "completed" if status else old.is_done
        self._tasks[number] = Todo(as_text(given.get("subject")) or old.text, is_done)

    def final(self) -> list[Todo] | None:
        if self._tasks is None:
            return self._written
        return [*(self._written or ()), *self._tasks.values()]
