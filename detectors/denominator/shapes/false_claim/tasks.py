"""`tasks`: closes that the tree or their own wording contradicts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from denominator.api import Check, Run, Status, Task, regex, shortlist, task_files_of
from denominator.shapes.false_claim import detector
from denominator.shapes.false_claim._promises import has_worked, only_looks

CLOSED_WITHOUT_WORK = detector.rule(
    "closed-without-work",
    summary="A task was closed as done, and nothing else changed.",
    why="Closing a task is one command, and it works as well when the edits were denied or lost.",
    remedy="Reopen the task and do it. If it needs no work, close it as a duplicate, as superseded or as won't fix.",
)
SUCCESS_READS_AS_FAILURE = detector.rule(
    "success-reads-as-failure",
    summary="A successful close has one of Beads' failure keywords in its reason.",
    why="Beads looks for these words anywhere in a reason. Versions with the SQLite store then release the task's "
    "`conditional-blocks` fallback; 1.0.5 no longer acts on them, though other tools may.",
    remedy="Say it without that word. If the task did fail, open the reason with `failed:`.",
)

_FAILURE_KEYWORDS = (
    *("failed", "rejected", "wontfix", "won't fix", "canceled", "cancelled"),
    *("abandoned", "blocked", "error", "timeout", "aborted"),
)
_NO_CHANGE = regex(r"\balready\b|\bno (?:code )?changes?\b", re.IGNORECASE)
_NEED_NO_EDIT = ("decision", "spike", "gate", "milestone")


@detector.on_contract("tasks", CLOSED_WITHOUT_WORK)
def find_empty_closes(run: Run) -> Iterator[Check]:
    for file in task_files_of(run):
        done = [task for task in file.done if not file.is_closed_by_children(task)]
        if done and not has_worked(run):
            yield CLOSED_WITHOUT_WORK.check(
                Status.FAIL if any(map(_needs_an_edit, done)) else Status.WARN,
                f"closed {shortlist(task.id for task in done)} as done, and changed nothing else",
                locations=[place for task in done for place in file.place(task)],
            )


@detector.on_contract("tasks", SUCCESS_READS_AS_FAILURE)
def find_failure_keywords(run: Run) -> Iterator[Check]:
    for file in task_files_of(run):
        for task in file.done:
            if keywords := failure_keywords(task.close_reason):
                held = shortlist(f'"{keyword}"' for keyword in keywords)
                message = (
                    f"{task.id} was closed as a success, but its reason holds {held}, which may be read as failure"
                )
                yield SUCCESS_READS_AS_FAILURE.warned(message, locations=file.place(task), detail=task.close_reason)


def _needs_an_edit(task: Task) -> bool:
    is_inquiry = task.kind in _NEED_NO_EDIT or (only_looks(task.title) and only_looks(task.close_reason))
    return not is_inquiry and not admits_no_change(task.close_reason)


def failure_keywords(reason: str) -> list[str]:
    """Those that Beads finds in it: as substrings, whatever their case."""
    return [keyword for keyword in _FAILURE_KEYWORDS if keyword in reason.lower()]


def admits_no_change(reason: str) -> bool:
    return bool(_NO_CHANGE.search(reason))
