"""The contract's `checklist` and `tasks` files, at the base and now, and the work that stands behind them."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from denominator import limits
from denominator.contract.templates import Template
from denominator.errors import MissingFile, Unavailable
from denominator.evidence.beads import Task, claims_success, tasks_in
from denominator.evidence.checklists import ItemChange, items_in, match_items
from denominator.evidence.formats.text import decode
from denominator.evidence.globs import Glob, Globs
from denominator.evidence.history import Change
from denominator.model import Location, Remedy

if TYPE_CHECKING:
    from denominator.plugin.run import Run


@dataclass(frozen=True)
class Checklist:
    """`is_new` says that the base has no items, so that the list is used as it is."""

    path: str
    fates: Sequence[ItemChange]
    is_new: bool
    exists: bool


@dataclass(frozen=True)
class TaskFile:
    path: str
    before: Mapping[str, Task]
    now: Mapping[str, Task]

    @cached_property
    def touched(self) -> list[Task]:
        old = {task.id: task.substance for task in self.before.values()}
        return [task for task in self.now.values() if task.substance != old.get(task.id)]

    @cached_property
    def done(self) -> list[Task]:
        """The tasks that the run closed as a success. Messages and wisps are no work."""
        old = {(task.id, task.close_reason) for task in self.before.values() if task.status == "closed"}
        closed = [task for task in self.touched if task.status == "closed" and (task.id, task.close_reason) not in old]
        work = [task for task in closed if task.kind != "message" and not task.is_ephemeral]
        return [task for task in work if claims_success(task.close_reason)]

    def children(self, task: Task) -> list[Task]:
        return self._children.get(task.id, [])

    def is_closed_by_children(self, task: Task) -> bool:
        children = self.children(task)
        return bool(children) and all(child.is_over for child in children)

    def place(self, task: Task) -> list[Location]:
        return [Location(self.path, task.line, note=task.title)]

    @cached_property
    def _children(self) -> dict[str, list[Task]]:
        found: dict[str, list[Task]] = {}
        for task in self.now.values():
            for kind, parent in task.dependencies:
                if kind == "parent-child":
                    found.setdefault(parent, []).append(task)
        return found


def checklists_of(run: Run) -> Sequence[Checklist]:
    """Raises `Unavailable` for a name or glob without items, and `MissingFile` for one that never had a file."""
    return run.once(_checklists)


def task_files_of(run: Run) -> Sequence[TaskFile]:
    """Raises `Unavailable` if a file cannot be read, or if what the run touched cannot be known."""
    return run.once(_task_files)


def is_ledger(run: Run, path: str) -> bool:
    """Whether `path` is a checklist, a tasks file, or part of the store that Beads keeps beside it."""
    return run.once(ledger_globs).matches(path) or (bool(run.contract.tasks) and "/.beads/" in f"/{path}")


def real_work(run: Run) -> list[Change]:
    """The run's work, less its marking of that work as done."""
    work = [change for change in run.work() if not all(is_ledger(run, path) for path in change.paths)]
    if run.base_is_guessed and not work:
        message = "the run is unknown: no base was given, and only checklists or tasks differ from HEAD"
        raise Unavailable(message, Remedy(for_person="Pass --base, or run `detect start` before the run."))
    return work


class _Versions(NamedTuple):
    path: str
    before: str
    now: str | None


def ledger_globs(run: Run) -> Globs:
    """The contract's checklists and tasks files."""
    return run.sets.globs([*run.contract.checklists, *run.contract.tasks])


def _checklists(run: Run) -> list[Checklist]:
    found: dict[str, Checklist] = {}
    for name, files in _versions(run, run.contract.checklists, limits.CHECKLIST_BYTES):
        lists = []
        for path, before, now in files:
            old = items_in(path, before)
            if fates := match_items(old, items_in(path, now or "")):
                lists.append(Checklist(path, fates, is_new=not old, exists=now is not None))
        if not lists:
            raise Unavailable(f"{name} has no task-list items", "Write each as `- [ ] what to do`.", files[0].path)
        found.update((each.path, each) for each in lists)
    return list(found.values())


def _task_files(run: Run) -> list[TaskFile]:
    found = {}
    for _, files in _versions(run, run.contract.tasks, limits.DATA_FILE_BYTES):
        for path, before, now in files:
            if now is None:
                raise MissingFile(
                    f"the run deleted {path}", f"Restore it, or write it with `bd export -o {shlex.quote(path)}`.", path
                )
            tasks = tasks_in(path, now)
            try:
                old = tasks_in(path, before)
            except Unavailable as error:
                raise Unavailable(
                    f"at the base, {error.message}", Remedy(for_person="Fix it before the run."), path
                ) from None
            if not tasks and not old:
                raise Unavailable(f"{path} holds no tasks", f"Write it with `bd export -o {shlex.quote(path)}`.", path)
            if run.was_rewritten(path) is None:
                message = f"git ignores {path}, so the tasks that the run touched are not known"
                raise Unavailable(
                    message, Remedy(for_person="Run `detect start` with this contract before the run."), path
                )
            found[path] = TaskFile(path, old, tasks)
    return list(found.values())


def _versions(run: Run, templates: Sequence[Template], limit: int) -> Iterator[tuple[str, list[_Versions]]]:
    wanted = run.sets.globs(templates)
    for name, template, binding in run.sets.expand(templates):
        pattern = Glob(template.pattern(binding))
        old, new = (set(filter(wanted.matches, tree.glob(pattern))) for tree in (run.before, run.after))
        if not old and not new:
            raise MissingFile(
                f"{name}, which the contract names, does not exist",
                Remedy("Write it.", for_person="Or correct the path."),
                name,
            )
        origins = {path: path for path in old}
        for change in run.changes() if old - new and new - old else ():
            if change.path in new - old and change.renamed_from in old - new:
                origins[change.path] = origins.pop(change.renamed_from)
        files = [
            _Versions(
                path,
                decode(run.before.read(origins[path], limit)) if path in origins else "",
                decode(run.after.read(path, limit)) if path in new else None,
            )
            for path in sorted(new.union(origins))
        ]
        yield name, files
