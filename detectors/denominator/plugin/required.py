"""`ran`: what became of each command that a step requires, and the check that reports it."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from enum import IntEnum, auto
from functools import partial
from typing import NamedTuple

from denominator.contract.model import Step
from denominator.contract.templates import Binding, Template
from denominator.errors import Unavailable
from denominator.evidence.secrets import quote
from denominator.evidence.shell import Command
from denominator.evidence.shell.executions import Execution
from denominator.evidence.shell.matching import hint_for, is_met_by, required_by
from denominator.evidence.shell.outputs import was_missing
from denominator.evidence.transcripts.times import in_order, time_at
from denominator.model import Check, Location, Remedy, Rule, Status
from denominator.patterns import regex
from denominator.plugin.edits import edits_after, later_edits
from denominator.plugin.executions import (
    deciding_executions,
    folder_elsewhere,
    ran_while_stashed,
    recorded_executions,
)
from denominator.plugin.records import has_transcript
from denominator.plugin.run import Run
from denominator.plugin.transcripts import calls_left_out, transcripts_of
from denominator.toolchains import (
    either,
)


class CommandStatus(IntEnum):
    """What the record shows of a command, from best to worst."""

    SUCCEEDED = auto()
    OTHER_PART_FAILED = auto()
    UNKNOWN = auto()
    STALE = auto()
    NARROWED = auto()
    EMPTY = auto()
    MASKED = auto()
    FAILED = auto()
    NEVER_RAN = auto()


Showing = CommandStatus  # Its released name.


class CommandVerdict(NamedTuple):
    status: CommandStatus
    reason: str
    edited: Sequence[str] = ()


class Requirement(NamedTuple):
    """One entry of `ran`, with a verdict for each member of the sets that it names."""

    template: Template
    verdicts: Sequence[tuple[Binding, CommandVerdict]]


def requirements_of(run: Run, step: Step) -> Sequence[Requirement]:
    """Raises `Unavailable` when there is neither a step record nor a transcript."""
    return run.once(_requirements, step)


_NEVER_STARTED = regex(
    "command not found|: not found|unrecognized arguments|" + either(lambda tool: tool.not_installed)
)


def _requirements(run: Run, step: Step) -> list[Requirement]:
    if not has_transcript(run) and not run.evidence.record.steps():
        remedy = Remedy(f"Run the command through `detect step {step.id} -- …`.", for_person="Or pass --transcript.")
        raise Unavailable("there is no transcript and no step record to show what ran", remedy)
    if not run.evidence.record.steps() and (gap := calls_left_out(run)) and len(transcripts_of(run)) == 1:
        raise gap
    return [
        Requirement(entry, [(each, _line_verdict(run, entry.fill(each))) for each in run.sets.bindings(entry.names)])
        for entry in step.ran
    ]


def _line_verdict(run: Run, line: str) -> CommandVerdict:
    verdicts = [_command_verdict(run, wanted) for wanted in required_by(line)]
    unreadable = CommandVerdict(CommandStatus.UNKNOWN, f"`{quote(line)}` holds no command")
    return max(verdicts, key=lambda each: each.status, default=unreadable)


def _command_verdict(run: Run, wanted: Command) -> CommandVerdict:
    def clears(success: Execution, failure: Execution | None) -> bool:
        if failure:
            return not failure.is_test or (success.is_test and success.selection.includes(failure.selection))
        return not ran_while_stashed(run, success) and bool(wanted.folder or not folder_elsewhere(run, success))

    hint, matches = hint_for(wanted), partial(_matches, wanted)
    logs = in_order(transcripts_of(run)) if has_transcript(run) else ()
    found = [each for log in logs for each in deciding_executions(run, log, hint, matches, clears)]
    found += filter(matches, recorded_executions(run, hint))
    sources: dict[int, list[Execution]] = {}
    for each in found:
        if each.was_started and not ran_while_stashed(run, each):
            sources.setdefault(id(each.transcript), []).append(each)
    if not sources:
        return _never_ran(run, wanted, found)
    recorded = sources.get(id(None))
    if recorded and not edits_after(run, recorded[-1]):
        return _verdict(run, recorded)
    logged = [
        runs
        for runs in sources.values()
        if runs is not recorded and not (recorded and _is_superseded(runs[-1], recorded[-1]))
    ]
    if all(_began(runs[-1]) for runs in logged):
        logged.sort(key=lambda runs: _began(runs[-1]) or 0)
    verdicts = (_verdict_here(run, wanted, runs) for runs in [*logged[-1:], recorded] if runs)
    return min(verdicts, key=lambda each: each.status)


def _began(logged: Execution) -> float | None:
    return time_at(logged.transcript, logged.call.order) if logged.transcript else None


def _is_superseded(logged: Execution, recorded: Execution) -> bool:
    """A log's copy of a recorded step knows less than the record does, and so does a run from before it."""
    began = _began(logged)
    is_older = began and recorded.record and began * 1e9 < recorded.record.started
    return bool(is_older) or "detect step" in logged.call.line


def _verdict_here(run: Run, wanted: Command, runs: Sequence[Execution]) -> CommandVerdict:
    """Another folder may hold a copy of the work or other code, so a run there cannot overturn or replace one here."""
    here = [each for each in runs if wanted.folder or not folder_elsewhere(run, each)]
    if here:
        verdict = _verdict(run, here)
        if here[-1] is runs[-1] or verdict.status is CommandStatus.SUCCEEDED:
            return verdict
    verdict = _verdict(run, runs)
    if verdict.status is not CommandStatus.SUCCEEDED:
        return verdict
    place = quote(folder_elsewhere(run, runs[-1]) or "")
    return CommandVerdict(
        CommandStatus.UNKNOWN, f"`{quote(runs[-1].text)}` last ran in {place}, which is outside the checkout"
    )


def _matches(wanted: Command, execution: Execution) -> bool:
    started_in = execution.call.folder or (execution.transcript.cwd if execution.transcript else "")
    return is_met_by(wanted, execution.command, started_in)


def _never_ran(run: Run, wanted: Command, attempts: Sequence[Execution]) -> CommandVerdict:
    if gap := calls_left_out(run):
        return CommandVerdict(CommandStatus.UNKNOWN, f"`{quote(' '.join(wanted.words))}` may have run: {gap}")
    reason = f"`{quote(' '.join(wanted.words))}` never ran"
    denials = [each for log in (transcripts_of(run) if has_transcript(run) else ()) for each in log.denials]
    own = [each for each in denials if re.search(hint_for(wanted), each.subject)]
    if any(each.was_started for each in attempts):
        reason = f"`{quote(' '.join(wanted.words))}` ran only while the work was stashed"
    elif attempts and attempts[-1].call.outcome is not attempts[-1].result:
        reason = f"`{quote(' '.join(wanted.words))}` never succeeded: `{quote(attempts[-1].call.line)}` failed"
    elif denials:
        denial = (own or denials)[-1]
        subject = f" `{quote(denial.subject)}`" if denial.subject else ""
        reason += f"; the likely cause is that permission was denied for {quote(denial.tool)}{subject}"
    elif attempts:
        reason += ": the call was refused or cancelled"
    return CommandVerdict(CommandStatus.NEVER_RAN, reason)


def _verdict(run: Run, runs: Sequence[Execution]) -> CommandVerdict:
    """A last run that shows nothing takes nothing from an earlier one that is still current."""
    # A runner that was not installed is no failure of one that was.
    runs = runs if runs[-1].succeeded else [each for each in runs if not was_missing(each)] or runs
    verdict = _last_verdict(run, runs)
    if verdict.status in (CommandStatus.EMPTY, CommandStatus.UNKNOWN):
        telling = [each for each in runs if (each.succeeded or each.failed) and not each.ran_nothing]
        earlier = _last_verdict(run, telling) if telling else None
        if earlier and earlier.status is CommandStatus.SUCCEEDED:
            return earlier
    return verdict


def _last_verdict(run: Run, runs: Sequence[Execution]) -> CommandVerdict:
    last = runs[-1]
    name, said = f"`{quote(last.text)}`", f": {quote(last.summary.text)}" if last.summary else ""
    if last.summary and last.ran_nothing:
        what = "skipped every test" if last.summary.skipped else "ran no tests"
        return CommandVerdict(CommandStatus.EMPTY, f"{name} {what}{said}")
    if last.failure_is_masked:
        return CommandVerdict(
            CommandStatus.MASKED, f"`{quote(last.call.line)}` exited with 0, but its tests failed{said}"
        )
    if last.failed:
        code = f" with exit code {last.call.exit_code}" if last.call.exit_code else ""
        return CommandVerdict(CommandStatus.FAILED, f"the last run of {name} failed{code}{said}")
    failures = _uncleared(runs) if last.succeeded else []
    for failure in failures:
        if failure.selection.includes(last.selection):
            return CommandVerdict(CommandStatus.NARROWED, f"{_failure(failure)}, and only a part was run again: {name}")
    edits = later_edits(run, last)
    if edits.what:
        verb = "were" if len(edits.paths) > 1 else "was"
        return CommandVerdict(
            CommandStatus.STALE, f"{edits.what} {verb} edited after the last run of {name}", edits.paths
        )
    if not last.succeeded:
        why = "its exit status is masked" if last.command.mask else "the record does not show its exit status"
        return CommandVerdict(
            CommandStatus.UNKNOWN, f"{name} has no known result: {why}, and no runner's summary follows"
        )
    if edits.suspect:
        reason = f"`{quote(edits.suspect)}` ran after the last run of {name}"
        return CommandVerdict(CommandStatus.UNKNOWN, f"{reason}, and the record cannot tell whether it edited the code")
    if failures := [each for each in failures if each.summary]:
        return CommandVerdict(
            CommandStatus.OTHER_PART_FAILED, f"{_failure(failures[-1])}, and {name} may not run those tests"
        )
    return CommandVerdict(CommandStatus.SUCCEEDED, f"{name} succeeded after the last edit{said}")


def _uncleared(runs: Sequence[Execution]) -> list[Execution]:
    """The failed test runs that no later pass takes in."""
    failures: dict[object, Execution] = {}
    for each in runs:
        if not each.is_test or each.ran_nothing:
            continue
        if each.failed and (each.summary or not _NEVER_STARTED.search(each.call.output)):
            failures[each.selection] = each
        elif each.succeeded and failures:
            passed = each.selection
            failures = {key: old for key, old in failures.items() if not passed.includes(old.selection)}
    return list(failures.values())


def _failure(execution: Execution) -> str:
    said = f" ({quote(execution.summary.text)})" if execution.summary else ""
    return f"`{quote(execution.text)}` failed{said}"


_FAULTS_SHOWN = 3


def requirement_check(
    run: Run, requirement: Requirement, rule: Rule, showings: Collection[CommandStatus], status: Status = Status.FAIL
) -> Check | None:
    """The rule's check on the members of which the record shows one of these things, if there are any."""
    faults = [(binding, verdict) for binding, verdict in requirement.verdicts if verdict.status in showings]
    if not faults:
        return None
    first, names = faults[0][1], requirement.template.names
    locations = [Location(path) for path in first.edited[:_FAULTS_SHOWN]]
    if not names:
        return rule.check(status, first.reason, locations=locations)
    total = len(requirement.verdicts)
    good = sum(verdict.status <= CommandStatus.OTHER_PART_FAILED for _, verdict in requirement.verdicts)
    message = f"`{requirement.template.written}` succeeded for {good} of {total}"
    if status is Status.PASS:
        return rule.passed(message, expected=total, observed=good)
    return rule.check(
        status,
        f"{message}: {first.reason}",
        expected=total,
        observed=good,
        missing=["/".join(binding.values()) for binding, _ in faults],
        matrix=run.sets.matrix(names, (binding for binding, _ in faults)),
        locations=locations,
        detail="\n".join(verdict.reason for _, verdict in faults[1:_FAULTS_SHOWN]),
    )
