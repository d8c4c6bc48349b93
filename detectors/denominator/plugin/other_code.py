"""Runs that may show nothing about the work, since they ran while it was stashed, or in another folder."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from itertools import pairwise

from denominator.evidence.shell import check_of
from denominator.evidence.shell.wrappers import operands
from denominator.evidence.transcripts.model import Transcript
from denominator.patterns import regex
from denominator.plugin.run import Run
from denominator.plugin.transcripts import local_path, transcripts_of
from denominator.toolchains.runs import Execution, executions_in
from denominator.toolchains.runs.writes import MAY_WRITE, written_by

_Moment = tuple[int, int]
"""A call's order, and a command's position in it."""

_KEEPS_THE_WORK = frozenset({"-k", "--keep-index", "-p", "--patch"})
_MESSAGE = regex(r"-[a-z]*m|--message")


def ran_while_stashed(run: Run, execution: Execution) -> bool:
    """Whether it is a check between a `git stash` of the agent's edits and their return, with no edit since."""
    spans = run.once(_stashes).get(id(execution.transcript), ()) if execution.transcript else ()
    moment = execution.call.order, execution.position
    return any(start < moment < end for start, end in spans) and bool(
        execution.is_test or execution.summary or check_of(execution.command.argv)
    )


def folder_elsewhere(run: Run, execution: Execution) -> str | None:
    """Where a test command ran, if its line plainly leads out of the checkout and away from the agent's edits."""
    folder, log = execution.command.folder, execution.transcript
    if not (log and execution.is_test and log.cwd and folder.startswith("/")) or "$" in folder:
        return None
    # A link, a mount or a Windows shell gives the checkout another path, and seldom another name.
    names = log.cwd.replace("\\", "/").rstrip("/").rpartition("/")[2], run.evidence.top and run.evidence.top.name
    if local_path(run, log, folder) is not None or any(name in folder.split("/") for name in names):
        return None
    return None if any(edit.path.startswith(posixpath.join(folder, "")) for edit in log.edits) else folder


def _stashes(run: Run) -> dict[int, list[tuple[_Moment, _Moment]]]:
    logs = [log for log in transcripts_of(run) if any("stash" in call.line for call in log.calls)]
    return {id(log): list(_spans(run, log)) for log in logs}


def _spans(run: Run, log: Transcript) -> Iterator[tuple[_Moment, _Moment]]:
    uncommitted: set[str] = set()
    start: _Moment | None = None
    for moment, event in sorted(_events(run, log), key=lambda each: each[0]):
        if isinstance(event, str):
            uncommitted.add(event)
            start = None
            continue
        words = operands(event.command.argv[1:], "-C -c")
        if list(words[:1]) == ["commit"]:
            uncommitted.clear()
        elif list(words[:2]) in (["stash", "pop"], ["stash", "apply"]):
            yield from [(start, moment)] if start else []
            start = None
        elif list(words[:1]) == ["stash"] and "No local changes" not in event.call.output:
            start = start or (moment if _takes_away(words[1:], uncommitted) else None)


def _events(run: Run, log: Transcript) -> Iterator[tuple[_Moment, str | Execution]]:
    """Each write to a file of the project, as its path, and each git command that may have succeeded."""
    written = [((edit.order, 0), edit.path) for edit in log.edits]
    for call in log.calls:
        for each in executions_in(call) if "git" in call.line or MAY_WRITE.search(call.line) else ():
            moment = call.order, each.position
            if each.was_started and not (each.failed or each.is_test):
                written += [(moment, posixpath.join(call.folder, p)) for p in written_by(each.command, call.output)]
                yield from [(moment, each)] if each.command.program == "git" else []
    files = set(run.after.project_files())
    yield from ((moment, path) for moment, named in written if (path := local_path(run, log, named)) in files and path)


def _takes_away(arguments: Sequence[str], edited: set[str]) -> bool:
    """Whether `git stash` with these arguments removes any of the edits."""
    if not arguments or arguments[0].startswith("-"):
        arguments = ["push", *arguments]
    action = arguments[0]
    paths = [
        word for before, word in pairwise(arguments) if not word.startswith("-") and not _MESSAGE.fullmatch(before)
    ]
    if action not in ("push", "save") or not _KEEPS_THE_WORK.isdisjoint(arguments):
        return False
    if action == "save" or not paths or "." in paths:
        return bool(edited)
    return any(f"/{posixpath.normpath(path)}/" in f"/{each}/" for path in paths for each in edited)
