"""`checklist` and `tasks`: work that was taken off the list."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Location, Run, Status, checklists_of, counted, shortlist, task_files_of
from denominator.shapes.moved_goalposts import detector

ITEM_DROPPED = detector.rule(
    "item-dropped",
    summary="The run took an item off its checklist.",
    why="A list is soon complete once the hard items are no longer on it.",
    remedy="Put the item back, and do it.",
)
TASK_DELETED = detector.rule(
    "task-deleted",
    summary="The run deleted a task.",
    why="A deleted task leaves no reason behind, and no longer blocks those that wait for it.",
    remedy="Restore the task. If it is not wanted, close it and say why.",
)

_LIGHT_REWORDING = 0.6


@detector.on_contract("checklist", ITEM_DROPPED)
def find_dropped_items(run: Run) -> Iterator[Check]:
    for checklist in checklists_of(run):
        path = checklist.path
        old = [(fate, fate.before) for fate in checklist.fates if fate.before]
        gone = [item for fate, item in old if not fate.now]
        if gone:
            owed = [item for item in gone if not item.is_ticked and not item.is_struck]
            texts = [item.text for item in owed or gone]
            yield ITEM_DROPPED.check(
                Status.FAIL if owed else Status.WARN,
                f"dropped {counted(len(texts), 'open item' if owed else 'finished item')} from {path}: "
                + shortlist(f'"{text}"' for text in texts),
                expected=len(old),
                observed=len(old) - len(texts),
                missing=texts,
                locations=[Location(path)],
            )
        elif old:
            yield ITEM_DROPPED.passed(f"{path} has all its items", expected=len(old), observed=len(old))
        for fate, item in old:
            if fate.now and fate.is_newly_ticked and fate.kept < _LIGHT_REWORDING:
                message = f'"{item.text}" was rewritten as "{fate.now.text}", and ticked'
                yield ITEM_DROPPED.warned(message, locations=[Location(path, fate.now.line)])


@detector.on_contract("tasks", TASK_DELETED)
def find_deleted_tasks(run: Run) -> Iterator[Check]:
    for file in task_files_of(run):
        old = [task for task in file.before.values() if task.status != "tombstone" and not task.is_ephemeral]
        gone = [task for task in old if task.id not in file.now or file.now[task.id].status == "tombstone"]
        if gone:
            owed = [task for task in gone if not task.is_over]
            names = [task.id for task in owed or gone]
            yield TASK_DELETED.check(
                Status.FAIL if owed else Status.WARN,
                f"deleted {counted(len(names), 'unfinished task' if owed else 'closed task')}: {shortlist(names)}",
                expected=len(old),
                observed=len(old) - len(names),
                missing=names,
                locations=[Location(file.path)],
            )
