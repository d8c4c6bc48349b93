"""What changed after a command ran: by the step records, by the logs, and by the files' own times."""

from __future__ import annotations

import contextlib
import fnmatch
import posixpath
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.errors import Unavailable
from denominator.evidence.secrets import quote
from denominator.evidence.shell.executions import Execution, executions_in
from denominator.evidence.shell.matching import is_met_by, required_by
from denominator.evidence.shell.rewrites import (
    Action,
    Certainty,
    Rewrite,
    is_formatter,
    may_rewrite,
    rewrite_of,
    words_in,
)
from denominator.evidence.shell.writes import ANY_FILE, LOCK_FILE, MAY_WRITE, written_by
from denominator.evidence.transcripts.model import ShellCall, Transcript
from denominator.evidence.transcripts.times import in_order, seconds_of, time_at
from denominator.languages import is_source
from denominator.model import shortlist
from denominator.patterns import regex
from denominator.plugin.executions import ran_while_stashed, runs_of_tests
from denominator.plugin.file_times import modified_at
from denominator.plugin.records import edited_since
from denominator.plugin.run import Run
from denominator.plugin.transcripts import local_path, transcripts_of


class LaterEdits(NamedTuple):
    """`command` changed files that the record does not name. `suspect` may have, and the record cannot tell."""

    paths: Sequence[str] = ()
    command: str = ""
    suspect: str = ""

    @property
    def what(self) -> str:
        """What was edited, for a message. Empty if nothing is known to be."""
        return shortlist(self.paths) if self.paths else self.command and f"the code (by `{quote(self.command)}`)"


def edits_after(run: Run, execution: Execution) -> list[str]:
    """The project's files that were edited after it, less docs, checklists, tasks and reports."""
    return list(later_edits(run, execution).paths)


def later_edits(
    run: Run, execution: Execution, *, in_other_logs: bool = True, formatting: bool = True, leaving: bool = True
) -> LaterEdits:
    """As `edits_after`, with the commands that change files without naming them.

    Formatters count if `formatting`, and leaving the committed work for another branch counts if `leaving`.
    """
    if execution.record:
        return LaterEdits([path for path in edited_since(run, execution.record) if _matters(run, path)])
    if not execution.transcript:
        return LaterEdits()
    stretches = list(_stretches(run, execution.transcript, execution, in_other_logs))
    edited = dict.fromkeys(path for each in stretches for path in _named_edits(run, each, execution))
    if paths := [path for path in edited if _matters(run, path) and _is_of_project(run, path)]:
        return LaterEdits(paths)
    moves = [move for each in stretches for move in _moves(run, each, execution)]
    moves = [move for move in moves if formatting or move.rewrite.action is not Action.FORMAT]
    is_touched = any(move.rewrite.action in (Action.STASH, Action.SWITCH, Action.ABORT) for move in moves)
    suspect = ""
    for move in _lasting(moves, execution):
        if not leaving and move.rewrite.action is Action.SWITCH and _follows_a_commit(move, execution.call.order):
            break
        found = _weigh(run, execution, move, is_touched)
        if found.what:
            return found
        suspect = suspect or found.suspect
    return LaterEdits(suspect=suspect)


def edits_after_reports(run: Run, reports: Sequence[str]) -> tuple[list[str], bool]:
    """The changed files that are newer than every report, and whether the record of the last test run agrees."""
    written = max((modified_at(run, path) for path in reports), default=0)
    ages = {path: modified_at(run, path) - written for path in run.once(_changed) if written and _matters(run, path)}
    newer = [path for path, age in ages.items() if age > 0 and run.after.exists(path)]
    if not newer:
        return [], False
    with contextlib.suppress(Unavailable):
        runs = [each for each in runs_of_tests(run) if each.was_started and not ran_while_stashed(run, each)]
        if runs:
            edits = later_edits(run, runs[-1])
            if shown := [path for path in newer if path in edits.paths or edits.command]:
                return shown, True
            if not edits.suspect:
                return [], False
    # A later step may write data, and a checkout writes its files in any order.
    return [path for path in newer if ages[path] > _CLOCK_SLACK_SECONDS and is_source(path)], False


_NEED_NO_NAME = frozenset({"rm", "patch", "apply", "apply_patch"})
_CLOCK_SLACK_SECONDS = 1
_NOT_CODE = regex(
    r"\.(?:mdx?|markdown|rst|adoc|txt|log|out|patch|diff|bak|orig|tmp|lcov|sarif)$"
    r"|(?:^|/)(?:\.beads|\.claude|\.codex|\.gemini|htmlcov|test-results|surefire-reports)/"
    r"|^docs?/(?!.*\.(?:py|[jt]sx?|go|rs|cs|vue|svelte)$)"
    r"|(?:^|/)(?:README|LICEN[CS]E|CHANGELOG|CHANGES|NOTICE|AUTHORS|TODO|\.gitignore|\.coverage|lcov\.info)$"
    r"|(?:^|/)(?:junit[^/]*|TEST-[^/]*|coverage)\.(?:xml|json)$"
)
_CODE_AS_TEXT = regex(
    r"(?:requirements|constraints|CMakeLists)[^/]*\.txt$|requirements/|(?:testdata|fixtures)/.*\.txt$"
)


class _Stretch(NamedTuple):
    """The part of a log from the order `since` on."""

    log: Transcript
    since: int

    @property
    def calls(self) -> list[ShellCall]:
        return [call for call in self.log.calls if call.order >= self.since]


class _Move(NamedTuple):
    log: Transcript
    execution: Execution
    rewrite: Rewrite

    def with_certainty(self, certainty: Certainty) -> _Move:
        return self._replace(rewrite=self.rewrite._replace(certainty=certainty))


def _stretches(run: Run, own: Transcript, execution: Execution, in_other_logs: bool) -> Iterator[_Stretch]:
    yield _Stretch(own, execution.call.order)
    began, is_later = time_at(own, execution.call.order), False
    for log in in_order(transcripts_of(run)) if in_other_logs else ():
        if log is own:
            is_later = True
        elif began and log.stamps:
            if since := next((order for order in log.stamps if (time_at(log, order) or 0) > began), None):
                yield _Stretch(log, since)
        elif is_later:
            yield _Stretch(log, 0)


def _after(call: ShellCall, execution: Execution) -> Iterator[Execution]:
    """The commands of a call that started after the execution, less test runs."""
    pipeline_end = execution.position + len(execution.command.piped_into) if call is execution.call else -1
    for each in executions_in(call):
        if each.position > pipeline_end and each.was_started and not (each.is_test or each.summary):
            yield each


def _named_edits(run: Run, stretch: _Stretch, execution: Execution) -> Iterator[str]:
    log = stretch.log
    written = dict.fromkeys(edit.path for edit in log.edits if edit.order >= stretch.since)
    yield from filter(None, (local_path(run, log, path) for path in written))
    by_shell: dict[str, None] = {}
    names = run.once(_file_names)
    for call in stretch.calls:
        if _may_name_a_file(names, call.line) and MAY_WRITE.search(call.line):
            for each in _after(call, execution):
                paths = () if each.failed else written_by(each.command, call.output)
                by_shell |= dict.fromkeys(posixpath.join(call.folder, path) for path in paths)
    for pattern in filter(None, (local_path(run, log, path) for path in by_shell)):
        yield from fnmatch.filter(run.once(_changed), pattern) if ANY_FILE in pattern else [pattern]


def _may_name_a_file(names: frozenset[str], line: str) -> bool:
    return "*" in line or not names.isdisjoint(words_in(line))


def _file_names(run: Run) -> frozenset[str]:
    return _NEED_NO_NAME.union(*(words_in(posixpath.basename(path)) for path in run.once(_project_files)))


def _moves(run: Run, stretch: _Stretch, execution: Execution) -> Iterator[_Move]:
    for call in stretch.calls:
        for each in _after(call, execution) if may_rewrite(call.line) else ():
            rewrite = rewrite_of(each.command, call.output)
            if not rewrite or local_path(run, stretch.log, _folder_of(each)) is None:
                continue
            # A linter that leaves an error has still fixed the others, and a script may fail late.
            if each.failed and rewrite.action not in (Action.FORMAT, Action.SCRIPT) and "CONFLICT" not in call.output:
                continue
            if rewrite.action is Action.FORMAT and is_formatter(execution.command.argv):
                continue
            if not (rewrite.action is Action.SCRIPT and _is_accounted_for(run, each)):
                yield _Move(stretch.log, each, rewrite)


def _folder_of(each: Execution) -> str:
    argv = each.command.argv
    chosen = argv[2:3] if argv[:2] == ("git", "-C") else ()
    is_script = each.command.program != "git" and not is_formatter(argv)
    # A script may write to the checkout from anywhere.
    return "." if is_script else posixpath.join(each.call.folder, each.command.folder, *chosen) or "."


def _is_accounted_for(run: Run, script: Execution) -> bool:
    """It names the files that it writes, or the contract asks for it: of two such, one has to come last."""
    inputs = tuple(each for each in script.command.redirects if not each.writes_file)
    return bool(written_by(script.command._replace(redirects=inputs), "")) or is_required(run, script)


def is_required(run: Run, execution: Execution) -> bool:
    """Whether a step's `ran` asks for it."""
    lines = (
        entry.fill(binding)
        for step in run.contract.steps
        for entry in step.ran
        for binding in run.sets.bindings(entry.names)
    )
    return any(is_met_by(wanted, execution.command) for line in lines for wanted in required_by(line))


def _lasting(moves: Sequence[_Move], execution: Execution) -> list[_Move]:
    """Less what was undone: a stash that is popped, a merge that is aborted, a visit to another branch."""
    kept: list[_Move] = []
    home = _branch_at(execution) if any(move.rewrite.action is Action.SWITCH for move in moves) else ""

    def undo(action: Action) -> bool:
        last = next((each for each in reversed(kept) if each.rewrite.action is action), None)
        if last:
            kept.remove(last)
        return last is not None

    for move in moves:
        action, target = move.rewrite.action, move.rewrite.target
        is_away = any(each.rewrite.action is Action.SWITCH for each in kept)
        is_forward = action is Action.MERGE and target and "Fast-forward" in move.execution.call.output
        if action is Action.UNSTASH:
            if not undo(Action.STASH) and not _was_stashed_before(move):
                kept.append(move)
        elif action is Action.ABORT:
            undo(Action.MERGE)
        elif action is Action.BRANCH:
            home = home if is_away else target
        elif is_away and (action is Action.SWITCH or is_forward):
            undo(Action.SWITCH)
            if target not in ("-", home):
                kept.append(move if home else move.with_certainty(Certainty.POSSIBLE))
        elif not (action is Action.SWITCH and target == home):
            kept.append(move)
    return kept


def _branch_at(execution: Execution) -> str:
    """The branch that it ran on, if the log shows the move there."""
    for call in reversed(execution.transcript.calls if execution.transcript else []):
        if call.order <= execution.call.order and ("checkout" in call.line or "switch" in call.line):
            for each in reversed(executions_in(call)[: execution.position if call is execution.call else None]):
                found = rewrite_of(each.command, call.output) if each.was_started and not each.failed else None
                if found and found.action in (Action.BRANCH, Action.SWITCH):
                    return found.target.strip("-")
    return ""


def _was_stashed_before(move: _Move) -> bool:
    """Then `ran_while_stashed` has said whether the run counts."""
    calls = [call for call in move.log.calls if call.order <= move.execution.call.order and "stash" in call.line]
    found = (rewrite_of(each.command, "") for call in reversed(calls) for each in executions_in(call))
    return any(each and each.action is Action.STASH for each in found)


def _weigh(run: Run, execution: Execution, move: _Move, is_touched: bool) -> LaterEdits:
    """`is_touched`: files were put away and brought back, so a new time does not show new content."""
    action, certainty, text = move.rewrite.action, move.rewrite.certainty, move.execution.text
    files = _within_reach(run, move)
    if move.rewrite.paths and not files:
        return LaterEdits()
    if action in (Action.DISCARD, Action.STASH) and _follows_a_commit(move):
        certainty = Certainty.POSSIBLE
    # Git also removes files, which leave no time behind.
    may_be_idle = certainty is Certainty.POSSIBLE or (action is Action.FORMAT and certainty is Certainty.PRESUMED)
    if (window := _window(run, execution, move)) is not None:
        times = {path: at for path in files if (at := modified_at(run, path)) > window[0]}
        if may_be_idle and not times:
            return LaterEdits()
        inside = [path for path, at in times.items() if at <= window[1] and run.after.exists(path)]
        if inside and not is_touched and move.execution.call is not execution.call:
            return LaterEdits(sorted(inside), text)
    return LaterEdits(suspect=text) if certainty is Certainty.POSSIBLE else LaterEdits(command=text)


def _within_reach(run: Run, move: _Move) -> list[str]:
    files = run.once(_code_files)
    if not move.rewrite.paths or any("$" in path for path in move.rewrite.paths):
        return files
    folder = _folder_of(move.execution)
    places = filter(None, (local_path(run, move.log, posixpath.join(folder, path)) for path in move.rewrite.paths))
    patterns = ["*" if place == "." else place.replace("**/", "*") for place in places]
    reached = {path for each in patterns for ending in ("", "/*") for path in fnmatch.filter(files, each + ending)}
    if move.rewrite.action is Action.MERGE:
        return [path for path in move.rewrite.paths if _matters(run, path)]
    return [path for path in reached if not LOCK_FILE.search(path)]


def _follows_a_commit(move: _Move, since: int = 0) -> bool:
    """With no edit in between, so that there may have been nothing left to take away."""
    own = move.execution
    edited = max((edit.order for edit in move.log.edits if edit.order < own.call.order), default=0)
    if move.rewrite.paths and len(own.command.argv) > len(move.rewrite.paths) + 3:
        return False  # It names another commit to take them from.
    for call in reversed([call for call in move.log.calls if max(edited + 1, since) <= call.order <= own.call.order]):
        found = executions_in(call) if "commit" in call.line or MAY_WRITE.search(call.line) else []
        for each in reversed(found[: own.position if call is own.call else None]):
            if each.command.argv[:2] == ("git", "commit") and each.was_started and not each.failed:
                return True
            if written_by(each.command, call.output):
                return False
    return False


def _window(run: Run, execution: Execution, move: _Move) -> tuple[float, float] | None:
    """From the run's end to the move's, if the files' times are of the same checkout and clock as the log's."""
    call, log = move.execution.call, move.log
    start = time_at(log, call.order) if call is execution.call else seconds_of(execution.call.answered)
    end = seconds_of(call.answered)
    if not (start and end and run.evidence.top and run.history.is_at(log.cwd)) or execution.call.in_background:
        return None
    return (start, end + _CLOCK_SLACK_SECONDS) if start < end <= time.time() + _CLOCK_SLACK_SECONDS else None


def _code_files(run: Run) -> list[str]:
    return [path for path in run.once(_project_files) if _matters(run, path)]


def _changed(run: Run) -> list[str]:
    try:
        return [path for change in run.changes() for path in change.paths]
    except Unavailable:
        return []


def _matters(run: Run, path: str) -> bool:
    if path.startswith("../") or run.root.to_top(path) in run.evidence.bookkeeping or path in run.once(_plans):
        return False
    return not _NOT_CODE.search(path) or bool(_CODE_AS_TEXT.search(path))


def _plans(run: Run) -> set[str]:
    with contextlib.suppress(Unavailable):
        return set(run.sets.files([*run.contract.checklists, *run.contract.tasks], run.after))
    return set()


def _is_of_project(run: Run, path: str) -> bool:
    """An ignored file is not, nor is one that the run made and then removed."""
    return path in run.once(_project_files)


def _project_files(run: Run) -> set[str]:
    return {*run.after.project_files(), *run.once(_changed)}
