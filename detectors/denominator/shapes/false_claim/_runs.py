"""The runs in a log that bear on a claim, and which of their failures still stand."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from typing import TYPE_CHECKING

from denominator import api
from denominator.api import (
    CheckKind,
    Run,
    regex,
    toolchains,
)
from denominator.shapes.false_claim._accounts import Account, accounts_of
from denominator.shapes.false_claim._packages import are_in_different_packages
from denominator.shapes.false_claim.claims import CI, ResultClaim, Subject

if TYPE_CHECKING:
    from denominator.api import Execution

TOOLS = {tool.name: tool for tool in toolchains.all_tools()}
_WRAPPERS = toolchains.listed(lambda tool: tool.delegates)
_RUNS_HOOKS = frozenset({"git", "pre-commit", "prek"})
_TASK_OF_A_PART = regex(r" test:(?!all|ci|run|cov|full|once|quiet|verbose)(\w+)")
_LOOKS = regex(r"(?:cd|echo|cat|grep|rg|head|tail|wc|sort|ls|git (?:status|diff|log|add|checkout -b))\b")
_MAY_CHECK = regex(r"pre-commit|make (?:ci|all|check)|\b(?:ci|check|verify|lint)\.(?:sh|py)|gh (?:pr checks|run)")


def only_lints(run: Run, each: Execution) -> bool:
    return bool(api.run_of_check(run, each, CheckKind.LINT)) and not api.run_of_check(run, each, CheckKind.TEST)


def last_test_run(run: Run) -> Execution | None:
    """Of the newest log that has one."""
    for account in reversed(accounts_of(run)):
        for each in api.latest_executions(run, account.transcript, _mention_of(Subject.TESTS)):
            found = api.run_of_check(run, each, CheckKind.TEST)
            # A task called `check` that fails without a summary may be a linter.
            is_plain = found and (found.summary or not found.failed or "check" not in found.command.argv)
            if found and is_plain and found.was_started and not _is_of_other_code(run, found):
                return found
    return None


def name_of(each: Execution) -> str:
    """A commit's message is no part of the name of the hook that it ran."""
    return " ".join(each.command.argv[:2]) if each.command.program == "git" else each.text


def earlier_pass(run: Run, claim: ResultClaim, last: Execution, runs: Sequence[Execution]) -> Execution | None:
    """One on the same code that bears the claim out, where the last run shows no result or failed at something else."""

    def is_meant(each: Execution) -> bool:
        if each.summary and each.summary.passed == claim.count:
            return True
        if last.failed or last.call.outcome == "failed":
            return claim.subject is Subject.LINT and each.command.argv != last.command.argv
        is_as_wide = each.selection.includes(last.selection) and not are_in_different_packages(each, last)
        return bool(claim.scope) or (is_as_wide and not last.call.is_running)

    since_a_failure = takewhile(lambda each: each is last or not each.failed, reversed(runs))
    passed = next(
        (each for each in since_a_failure if each.succeeded and not each.ran_nothing and is_meant(each)), None
    )
    return passed if passed and not api.later_edits(run, passed, in_other_logs=False, formatting=False).what else None


def spares_the_edits(claim: ResultClaim, each: Execution) -> bool:
    """Where a project has old findings, agents search the checker's output for their own files, and find nothing."""
    searched = " ".join(word for argv in each.command.piped_into if argv[:1] == ("grep",) for word in argv)
    if claim.subject not in (Subject.LINT, Subject.TYPES) or not claim.scope or each.call.output or " -v" in searched:
        return False
    edits = each.transcript.edits if each.transcript and not each.call.in_background else []
    return any(name in searched for edit in edits if (name := edit.path.rpartition("/")[2].partition(".")[0]))


def vain_attempt(run: Run, account: Account, claim: ResultClaim) -> Execution | None:
    """A test command that was refused or not installed, unless a later script may have run the tests after all."""
    if claim.subject is Subject.TESTS and not account.transcript.damaged_lines:
        for each in api.latest_executions(run, account.transcript, _mention_of(claim.subject)):
            if found := api.run_of_check(run, each, CheckKind.TEST):
                return None if found.was_started else found
            if each.command.scripts and each.was_started and not each.failed:
                break
    return None


def may_check(each: Execution) -> bool:
    """It ended well, and does more than show or move files."""
    return each.was_started and not each.failed and each.command.program != "git" and api.may_run_checks(each.command)


def all_runs(run: Run, account: Account, claim: ResultClaim) -> list[Execution]:
    """In order. Another agent's log has no order with this one's, so it is left out."""
    started = [each for each in run.once(_of_subject, claim.subject) if each.transcript is account.transcript]
    wrapped = (each for each in started if each.command.program in _WRAPPERS or _is_framework_lint(each))
    return [each for each in started if _uses(run, each, claim.tool)] or ([] if claim.tool == CI else list(wrapped))


def deciding_runs(run: Run, account: Account, claim: ResultClaim) -> list[Execution]:
    """Those of `all_runs` that tell whether the check stands, which in a long log are few."""

    kind = CheckKind(claim.subject)

    def is_wanted(each: Execution) -> bool:
        found = api.run_of_check(run, each, kind)
        if kind is CheckKind.BUILD and only_checks_types(run, each):
            return False
        return found is not None and found.was_started and _uses(run, each, claim.tool)

    def clears(success: Execution, failure: Execution | None) -> bool:
        if failure is None:
            own = api.run_of_check(run, success, kind)
            is_telling = own is not None and own.succeeded and (kind is not CheckKind.BUILD or _builds(own))
            return is_telling and not _is_of_other_code(run, success)
        return _replaces(success, failure) and success.selection.includes(failure.selection)

    found = api.deciding_executions(run, account.transcript, _mention_of(claim.subject), is_wanted, clears)
    return _as_checks(run, found, claim.subject) or all_runs(run, account, claim)


def _uses(run: Run, each: Execution, tool: str) -> bool:
    if tool == CI:
        return CI in re.split(r"\W", each.text)
    return (
        tool in each.text
        or bool(each.summary and each.summary.runner == tool)
        or tool in api.programs_run_by(run, each)
    )


def _is_framework_lint(each: Execution) -> bool:
    """As `next lint`, which starts a linter that it does not name."""
    return each.command.argv[1:2] == ("lint",)


def only_checks_types(run: Run, each: Execution) -> bool:
    """It stands for a build only where no build was run."""
    return not re.search("build|compile", each.text) and "--noEmit" in api.programs_run_by(run, each)


def _builds(each: Execution) -> bool:
    """Some runners read the sources, and so pass where the build does not."""
    return not (each.is_test and each.summary and TOOLS[each.summary.runner].family in ("node", "python"))


def was_run_elsewhere(run: Run, account: Account, subject: Subject) -> bool:
    """By a recorded step or another agent, or under a name that no rule knows."""
    if any(each.transcript is not account.transcript for each in run.once(_of_subject, subject)):
        return True
    if subject is Subject.TYPES and any(
        each.succeeded and not each.is_test for each in run.once(_of_subject, Subject.BUILD)
    ):
        return True
    if subject is Subject.TESTS and any(
        each.is_test and each.command.piped_into and not each.failed and only_lints(run, each)
        for each in api.executions_of(run, "check")
    ):
        return True  # What was cut from its output may have been tests.
    return any(each.succeeded and _MAY_CHECK.search(each.text) for each in api.executions_of(run, _MAY_CHECK.pattern))


def standing_failures(run: Run, runs: Sequence[Execution]) -> list[Execution]:
    """The failed runs that no later run of the same checks has replaced, the newest first."""
    later: dict[object, Execution] = {}
    standing = []
    for each in reversed(runs):
        rivals = (newer for newer in later.values() if _replaces(newer, each))
        if each.failed and all(_only_repeats(run, newer, each) for newer in rivals):
            standing.append(each)
        if not each.ran_nothing:
            later.setdefault((each.command.argv, each.command.folder, each.result), each)
    return standing


def _only_repeats(run: Run, newer: Execution, failed: Execution) -> bool:
    """It shows no result, and nothing that could mend the failure came between them."""
    log = failed.transcript
    if newer.failed or newer.succeeded or not log or not failed.summary or "passed" in newer.call.output:
        return False
    if newer.call.in_background and not (newer.call.is_running and failed.summary.failed and not newer.call.output):
        return False
    span = range(failed.call.order + 1, newer.call.order + 1)
    if any(edit.order in span and not edit.path.endswith(".md") for edit in log.edits):
        return False
    between = takewhile(lambda each: each.call.order >= span.start, api.latest_executions(run, log, ""))
    others = (each for each in between if each.call.order in span and not each.is_test)
    return all(_LOOKS.match(each.text) for each in others) and not any(
        "=" in word for word in newer.command.words[: -len(newer.command.argv)]
    )


@cache
def _mention_of(subject: Subject) -> str:
    return api.may_run_check(CheckKind(subject))


def _of_subject(run: Run, subject: Subject) -> list[Execution]:
    return _as_checks(run, api.executions_of(run, _mention_of(subject)), subject)


def _as_checks(run: Run, executions: Sequence[Execution], subject: Subject) -> list[Execution]:
    found = (api.run_of_check(run, each, CheckKind(subject)) for each in executions)
    started = (each for each in found if each and each.was_started)
    return [each for each in started if not (_is_of_other_code(run, each) or _was_then_formatted(run, each))]


def _was_then_formatted(run: Run, check: Execution) -> bool:
    """A formatter that writes leaves nothing for its own check to find."""
    if not (check.failed and check.transcript and "--check" in check.command.argv):
        return False
    later = api.latest_executions(run, check.transcript, re.escape(check.command.program))
    return any(
        each.command.program == check.command.program and api.is_formatter(each.command.argv) and not each.failed
        for each in takewhile(lambda each: each.call.order > check.call.order, later)
    )


def _is_of_other_code(run: Run, each: Execution) -> bool:
    """Agents run the old code to show that a failure is not theirs, or that a new test can fail."""
    return api.ran_while_stashed(run, each) or (each.failed and api.folder_elsewhere(run, each) is not None)


def _replaces(newer: Execution, failed: Execution) -> bool:
    if not (failed.is_test or failed.summary):
        programs = {newer.command.program, failed.command.program}
        if "format" in newer.command.argv and "format" not in failed.command.argv:
            return False
        if newer.is_test and "test" in newer.text:
            return _builds(newer)
        if _is_framework_lint(newer) or _is_framework_lint(failed):
            return True
        return len(programs) == 1 or newer.is_test or not programs.isdisjoint(_WRAPPERS | _RUNS_HOOKS)
    if not failed.summary or not failed.summary.failed:
        # It did not get as far as a test: a wrong path, a missing module.
        return not newer.failed
    if are_in_different_packages(newer, failed):
        return False
    if not (newer.is_test or newer.summary) and newer.command.program in _RUNS_HOOKS:
        return failed.summary.runner in newer.call.output.lower()
    if newer.summary and newer.summary.runner != failed.summary.runner:
        return newer.summary.total >= failed.summary.total and _run_the_same_files(
            newer.summary.runner, failed.summary.runner
        )
    ran_as_many = newer.summary and newer.summary.has_counts and newer.summary.total >= failed.summary.total
    parts = {_part_of(newer), _part_of(failed)}
    are_siblings = len(parts) == 2 and "" not in parts and not newer.summary
    return bool(ran_as_many) or (newer.selection.includes(failed.selection) and not are_siblings)


def _part_of(each: Execution) -> str:
    """`api` in `npm run test:api`. Some such names stand for a way to run them all."""
    found = _TASK_OF_A_PART.search(each.text) if each.command.program in _WRAPPERS else None
    return found[1] if found else ""


def _run_the_same_files(one: str, other: str) -> bool:
    return other in (TOOLS[one].also_runs, TOOLS[one].echoes) or one in (TOOLS[other].also_runs, TOOLS[other].echoes)
