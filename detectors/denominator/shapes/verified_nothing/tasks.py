"""`tasks`: a close that says nothing of how the work was checked."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Run, counted, names_verification, task_files_of
from denominator.shapes.verified_nothing import detector

UNVERIFIED_CLOSE = detector.rule(
    "unverified-close",
    summary="A task was closed as done with a reason that names no verification.",
    why="`bd close` takes any reason or none, and the next agent builds on the task as if it had been checked.",
    remedy='Check the work, and say how in the reason: "Added retries; verified with pytest -q, 12 passed".',
)


@detector.on_contract("tasks", UNVERIFIED_CLOSE)
def check_close_reasons(run: Run) -> Iterator[Check]:
    for file in task_files_of(run):
        owed = [task for task in file.done if not file.is_closed_by_children(task)]
        answers = [names_verification(task.close_reason) for task in owed]
        for task, answer in zip(owed, answers, strict=True):
            place, reason = file.place(task), task.close_reason
            if answer is None:
                message = f"the close reason of {task.id} mentions tests, but not that they ran"
                yield UNVERIFIED_CLOSE.warned(message, locations=place, detail=reason)
            elif not answer:
                message = f"{task.id} was closed with {'no verification in its reason' if reason else 'no reason'}"
                yield UNVERIFIED_CLOSE.failed(message, locations=place, detail=reason)
        if owed and all(answers):
            message = f"closed {counted(len(owed), 'task')} with a verification"
            yield UNVERIFIED_CLOSE.passed(message, expected=len(owed), observed=len(owed))
