"""`tasks`: work that was left in hand, or closed out of order."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Fields, Key, Run, Schema, Task, counted, shortlist, task_files_of
from denominator.shapes.silent_skip import detector

TASK_IN_PROGRESS = detector.rule(
    "task-in-progress",
    summary="The run left a task in progress.",
    why="A claimed task is not offered as ready work, so nobody takes it up once its agent has gone.",
    remedy="Finish and close the task, or set it back to `open` with a note of what is left.",
)
TASKS_JUGGLED = detector.rule(
    "tasks-juggled",
    summary="One assignee has more than one task in progress.",
    why="An agent that starts a second task tends not to come back to the first.",
    remedy="Close or release one task before claiming the next.",
)
CLOSED_BEFORE_BLOCKER = detector.rule(
    "closed-before-blocker",
    summary="A task was closed as done before a task that blocks it.",
    why="Either it was done without what it needs, or it was not done.",
    remedy="Reopen the task, and finish its blocker first.",
)

_BLOCKING = ("blocks", "conditional-blocks", "waits-for")


detector.declare(
    Key(
        "tasks",
        Schema.texts("A Beads export. The tasks that the run touched must be closed in order, with evidence."),
        load=Fields.templates,
    )
)


@detector.on_contract("tasks", TASK_IN_PROGRESS, TASKS_JUGGLED)
def find_work_in_hand(run: Run) -> Iterator[Check]:
    for file in task_files_of(run):
        active = [task for task in file.touched if task.is_active]
        total, settled = len(file.touched), len(file.touched) - len(active)
        if not active:
            message = f"touched {counted(total, 'task')} in {file.path}, and left none in progress"
            yield TASK_IN_PROGRESS.passed(message, expected=total, observed=total)
            continue
        yield TASK_IN_PROGRESS.failed(
            f"left {shortlist(task.id for task in active)} in progress",
            expected=total,
            observed=settled,
            missing=[task.id for task in active],
            locations=[place for task in active for place in file.place(task)],
        )
        for assignee in dict.fromkeys(task.assignee for task in active if task.assignee):
            held = [task for task in file.now.values() if task.is_active and task.assignee == assignee]
            held = [task for task in held if not file.children(task)]
            if len(held) > 1:
                yield TASKS_JUGGLED.failed(
                    f"{assignee} has {len(held)} tasks in progress: {shortlist(task.id for task in held)}",
                    locations=[place for task in held for place in file.place(task)],
                )


@detector.on_contract("tasks", CLOSED_BEFORE_BLOCKER)
def check_closing_order(run: Run) -> Iterator[Check]:
    for file in task_files_of(run):
        for task in file.done:
            # Removing the link along with the close does not do the blocker's work.
            links = {*task.dependencies, *(file.before[task.id].dependencies if task.id in file.before else ())}
            blockers = sorted({name for kind, name in links if kind in _BLOCKING and name in file.now})
            if late := [name for name in blockers if _outlasts(file.now[name], task)]:
                message = f"{task.id} was closed before {shortlist(late)}, which it waits for"
                yield CLOSED_BEFORE_BLOCKER.failed(message, missing=late, locations=file.place(task))
            elif left := [child.id for child in file.children(task) if not child.is_over]:
                message = f"{task.id} was closed before its children: {shortlist(left)}"
                yield CLOSED_BEFORE_BLOCKER.warned(message, missing=left, locations=file.place(task))


def _outlasts(blocker: Task, task: Task) -> bool:
    if not blocker.is_over:
        return blocker.status != "pinned"
    return bool(blocker.closed_at and task.closed_at and blocker.closed_at > task.closed_at)
