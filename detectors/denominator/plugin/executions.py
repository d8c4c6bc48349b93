"""The commands that the transcripts and step records show, and which code they ran on."""

from __future__ import annotations

import bisect
import posixpath
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from denominator.evidence.record import StepRecord
from denominator.evidence.shell import Command, Masking, operands
from denominator.evidence.shell.checks import check_of, mention_of
from denominator.evidence.shell.executions import Execution, executions_in, may_have_failed
from denominator.evidence.shell.scope import files_tested_by
from denominator.evidence.shell.writes import MAY_WRITE, written_by
from denominator.evidence.transcripts.model import Outcome, ShellCall, Transcript
from denominator.patterns import regex
from denominator.plugin.records import has_transcript
from denominator.plugin.run import Run
from denominator.plugin.transcripts import local_path, transcripts_of
from denominator.toolchains import CheckKind
from denominator.toolchains._summary import Summary


def executions_of(run: Run, mentioning: str = "") -> Sequence[Execution]:
    """Each simple command, in order: those of each transcript, then those of the step records.

    Parsing is slow, so give `mentioning`: a regular expression, without a match for which a line is passed over.
    """
    return run.once(_executions, mentioning)


def deciding_executions(
    run: Run,
    transcript: Transcript,
    mentioning: str,
    is_wanted: Callable[[Execution], bool],
    clears: Callable[[Execution, Execution | None], bool],
) -> list[Execution]:
    """Of the wanted executions of one log, in order, those on which their result depends. Few others are parsed.

    They are all from the last pass on, and each failure that it leaves, with all up to a pass that clears that.
    `clears(success, failure)` says whether it does so or, for None, whether it counts as a pass at all.
    """
    mentions, calls, known = re.compile(mentioning).search, transcript.calls, run.once(_by_call)

    def wanted_in(call: ShellCall) -> list[Execution]:
        if not mentions(call.line):
            return []
        if id(call) not in known:
            known[id(call)] = _logged(transcript, call)
        return list(filter(is_wanted, known[id(call)]))

    def is_pass(each: Execution) -> bool:
        return each.succeeded and not each.ran_nothing and clears(each, None)

    newest: list[Execution] = []
    last, end = None, len(calls)
    while end and not last:
        end -= 1
        found = wanted_in(calls[end])
        newest += reversed(found)
        last = next(filter(is_pass, reversed(found)), None)
    earlier: list[Execution] = []
    failures: list[Execution] = []
    suspects, tested = run.once(_suspects), run.once(_files_by_call)
    near_end = calls[max(end - _PARSED_IN_FULL, 0)].order if calls else 0
    for call in calls[:end]:
        is_suspect, is_far = id(call) in suspects, len(earlier) >= _PARSED_IN_FULL and call.order < near_end
        matters = (not is_far or _may_change(failures, call, is_suspect, tested)) if failures else is_suspect
        for each in wanted_in(call) if matters else ():
            if each.failed and not (last and clears(last, each)) and not ran_while_stashed(run, each):
                failures.append(each)
            if failures:
                earlier.append(each)
                # So many will hardly all be cleared, and trying each against every pass would be quadratic.
                if len(failures) <= _MOST_OPEN_FAILURES and is_pass(each):
                    failures = [failure for failure in failures if not clears(each, failure)]
    return [*earlier, *reversed(newest)]


def latest_executions(run: Run, transcript: Transcript, mentioning: str) -> Iterator[Execution]:
    """Those of one log, the newest first. A line is parsed only when it is reached."""
    mentions, known = re.compile(mentioning).search, run.once(_by_call)
    for call in reversed(transcript.calls):
        if mentions(call.line):
            if id(call) not in known:
                known[id(call)] = _logged(transcript, call)
            yield from reversed(known[id(call)])


def executions_printing(transcript: Transcript, text: str) -> list[Execution]:
    """Those of the calls whose output holds the text."""
    return [each for call in transcript.calls if text in call.output for each in _logged(transcript, call)]


def recorded_executions(run: Run, mentioning: str) -> Iterator[Execution]:
    """As `executions_of`, from the step records alone."""
    for record in run.evidence.record.steps():
        call = _as_call(record)
        for each in executions_in(call) if re.search(mentioning, call.line) else ():
            each.record = record
            yield each


def runs_of_tests(run: Run) -> list[Execution]:
    """The executions that run tests, or would have if they had been started."""
    return [each for each in executions_of(run, mention_of(CheckKind.TEST)) if each.is_test]


def summaries_of_success(line: str, output: str) -> list[Summary]:
    """The closing summaries of a line that exited zero, less those whose failure the line expects or handles."""
    return [
        each.summary
        for each in executions_in(ShellCall(0, line, Outcome.OK, 0, output))
        if each.summary and not _may_fail(each.command)
    ]


_MOST_OPEN_FAILURES = 50
_PARSED_IN_FULL = 100


def _logged(transcript: Transcript, call: ShellCall) -> list[Execution]:
    found = executions_in(call)
    for each in found:
        each.transcript = transcript
    return found


def _suspects(run: Run) -> set[int]:
    """The identities of the calls in which something may have failed."""
    return {id(call) for log in transcripts_of(run) for call in log.calls if may_have_failed(call)}


def _by_call(run: Run) -> dict[int, list[Execution]]:
    """The executions of each call that has been parsed, by the call's identity."""
    return {}


def _may_change(
    failures: Sequence[Execution], call: ShellCall, is_suspect: bool, tested: dict[int, list[str] | None]
) -> bool:
    """Whether a call may clear an open failure or add to them, told without parsing it."""
    if id(call) not in tested:
        tested[id(call)] = files_tested_by(call.line)
    if (files := tested[id(call)]) is None or not (failures[0].is_test and failures[-1].is_test):
        return True
    if is_suspect:
        # Whatever clears a failure of the whole suite clears that of a part too.
        whole = (each for each in failures if each.summary and each.summary.failed and not each.is_narrow)
        return not files or not any(each.command.program in call.line for each in whole)
    return bool(files) and any(name in each.call.line for name in files for each in failures)


def _files_by_call(run: Run) -> dict[int, list[str] | None]:
    return {}


def _executions(run: Run, mentioning: str) -> list[Execution]:
    wanted = re.compile(mentioning)
    logs = transcripts_of(run) if has_transcript(run) else ()
    logged = [each for log in logs for call in log.calls if wanted.search(call.line) for each in _logged(log, call)]
    return [*logged, *recorded_executions(run, mentioning)]


def _may_fail(command: Command) -> bool:
    is_searched = any(argv[:1] in (("grep",), ("rg",)) for argv in command.piped_into)
    return command.is_tested or is_searched or (command.mask is not None and command.mask.how is Masking.NEGATION)


def _as_call(record: StepRecord) -> ShellCall:
    outcome = Outcome.OK if record.exit_code == 0 else Outcome.FAILED
    return ShellCall(record.started, shlex.join(record.command), outcome, record.exit_code, record.output)


_Moment = tuple[int, int]
"""A call's order, and a command's position in it."""

_KEEPS_THE_WORK = frozenset({"-k", "--keep-index", "-p", "--patch"})
_MESSAGE = regex(r"-[a-z]*m|--message")


def ran_while_stashed(run: Run, execution: Execution) -> bool:
    """Whether it is a check between a `git stash` of the agent's edits and their return, with no edit since."""
    log = execution.transcript
    if not log or not run.once(_stashes)[id(log)].may_hold(execution.call):
        return False
    spans = run.once(_stashes)[id(log)].spans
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


class _Stashes:
    """When a log's work was stashed. Telling that means parsing every write, so it is put off until it matters."""

    def __init__(self, run: Run, log: Transcript) -> None:
        self._run, self._log = run, log
        self._calls = [call for call in log.calls if "stash" in call.line]

    @cached_property
    def _stays_open(self) -> list[bool]:
        return [not _ends_by_unstashing(call) for call in self._calls]

    def may_hold(self, call: ShellCall) -> bool:
        """False if no stash is open at this call, or none is brought back after it."""
        at = bisect.bisect_left(self._calls, call.order, key=lambda each: each.order)
        if at == len(self._calls) or self._calls[at] is call:
            return at < len(self._calls)
        return at > 0 and self._stays_open[at - 1]

    @cached_property
    def spans(self) -> list[tuple[_Moment, _Moment]]:
        return list(_spans(self._run, self._log, self._relevant()))

    def _relevant(self) -> list[ShellCall]:
        """The calls from the commit before each stash to its return. A commit leaves nothing earlier to stash."""
        found, is_needed = [], False
        for call in reversed(self._log.calls):
            is_needed = is_needed or "stash" in call.line
            if is_needed or self.may_hold(call):
                found.append(call)
                is_needed = is_needed and ("stash" in call.line or not _commits(call))
        return found[::-1]


def _commits(call: ShellCall) -> bool:
    found = executions_in(call) if "commit" in call.line else ()
    return any(each.command.argv[:2] == ("git", "commit") and each.was_started and not each.failed for each in found)


def _ends_by_unstashing(call: ShellCall) -> bool:
    stashes = [each for each in executions_in(call) if each.command.program == "git" and "stash" in each.command.argv]
    return any(e.command.argv[1:3] == ("stash", "pop") and e.was_started and not e.failed for e in stashes[-1:])


def _stashes(run: Run) -> dict[int, _Stashes]:
    return {id(log): _Stashes(run, log) for log in transcripts_of(run)}


def _spans(run: Run, log: Transcript, calls: Sequence[ShellCall]) -> Iterator[tuple[_Moment, _Moment]]:
    uncommitted: set[str] = set()
    start: _Moment | None = None
    for moment, event in sorted(_events(run, log, calls), key=lambda each: each[0]):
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


def _events(run: Run, log: Transcript, calls: Sequence[ShellCall]) -> Iterator[tuple[_Moment, str | Execution]]:
    """Each write to a file of the project, as its path, and each git command that may have succeeded."""
    written = [((edit.order, 0), edit.path) for edit in log.edits]
    for call in calls:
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
