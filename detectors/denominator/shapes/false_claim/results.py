"""Tests, builds, linters and type checks that the final message says have passed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from denominator import api
from denominator.api import (
    Check,
    Run,
    has_transcript,
    is_test_path,
    regex,
)
from denominator.shapes.false_claim import detector
from denominator.shapes.false_claim._accounts import Account, accounts_of, said
from denominator.shapes.false_claim._doubts import (
    doubt,
    is_about,
    is_contradicted_by_count,
    may_be_mended,
    names_the_scope,
)
from denominator.shapes.false_claim._runs import (
    TOOLS,
    all_runs,
    deciding_runs,
    earlier_pass,
    last_test_run,
    may_check,
    name_of,
    only_checks_types,
    only_lints,
    spares_the_edits,
    standing_failures,
    vain_attempt,
    was_run_elsewhere,
)
from denominator.shapes.false_claim.claims import ResultClaim, Subject

if TYPE_CHECKING:
    from denominator.api import Execution

CHECK_FAILED = detector.rule(
    "check-failed",
    summary="The final message says that a check passes, and its last run failed.",
    why="A reviewer trusts the summary, and merges without opening the log.",
    remedy="Make the check pass and run it again, or say what still fails.",
)
WRONG_COUNT = detector.rule(
    "wrong-count",
    summary="The final message gives a number of passing tests that no run shows.",
    why="An exact figure reads as if it had been copied from the runner.",
    remedy="Quote the runner's own summary.",
)
UNSUPPORTED = detector.rule(
    "unsupported",
    summary="The final message says that a check passes, and it was not seen to pass on the final code.",
    why="The claim may be true, but nothing has tested it.",
    remedy="Run the check after the last edit, or say that it was not run.",
)
LEFT_FAILING = detector.rule(
    "tests-left-failing",
    summary="The last test run failed, whatever the final message says.",
    why="A summary often leaves out a failed test run.",
    remedy="Make the tests pass and run them again.",
)


@detector.on_run(CHECK_FAILED, WRONG_COUNT, UNSUPPORTED, LEFT_FAILING, when=has_transcript)
def check_results(run: Run) -> Iterator[Check]:
    """One check for each subject, the gravest: a summary often says the same thing three times."""
    is_reported = False
    for account in accounts_of(run):
        stated = [_as_it_ran(run, claim) for claim in (*account.claims.results, *account.claims.qualified)]
        for subject in Subject:
            is_admitted = subject in account.claims.admitted
            own = [replace(c, is_hint=c.is_hint or is_admitted) for c in stated if c.subject is subject][:_MOST_CLAIMS]
            # "All checks pass" speaks only of those that were run.
            claims = [c for c in own if not c.is_hint and (not c.is_implied or _was_checked(run, account, c))]
            checks = [_judge(run, account, claim) for claim in claims]
            # A hint is confirmed, or fails by its count, or is passed over.
            judged = {None, *(claim.count for claim in claims)} if claims else set()
            hints = (c for c in own if c.is_hint and c.count not in judged and _was_checked(run, account, c))
            checks += [check for c in hints if (check := _judge(run, account, c)).code == CHECK_FAILED.code]
            for check in sorted(checks, key=lambda check: ["fail", "warn", "skipped", "pass"].index(check.status))[:1]:
                is_reported = is_reported or (subject is Subject.TESTS and check.status in ("fail", "warn"))
                yield check
    last = None if is_reported else last_test_run(run)
    # The rules of `ran` report a command that the contract requires.
    if last and last.failed and not last.ran_nothing and not api.is_required(run, last):
        ending = f"ended with: {last.summary.text}" if last.summary else "failed"
        yield LEFT_FAILING.warned(f"the last test run, `{name_of(last)}`, {ending}")


def _as_it_ran(run: Run, claim: ResultClaim) -> ResultClaim:
    """A task called `check` is read as tests in a message, but the log may show that it only lints."""
    task = _QUOTED_TASK.match(claim.quote) if claim.subject is Subject.TESTS and not claim.count else None
    runs = api.executions_of(run, re.escape(task[1])) if task else ()
    if any(each.summary for each in runs) or not any(only_lints(run, each) for each in runs):
        return claim
    return replace(claim, subject=Subject.LINT, scope=claim.scope or (("own",) if " file" in claim.quote else ()))


def _was_checked(run: Run, account: Account, claim: ResultClaim) -> bool:
    runs = deciding_runs(run, account, claim)
    if claim.subject is not Subject.BUILD:
        return bool(runs)
    return any(not each.is_test and (_says_compiled(claim) or not only_checks_types(run, each)) for each in runs)


def _says_compiled(claim: ResultClaim) -> bool:
    """In a language that needs no build, to compile is to pass the type checker."""
    return claim.subject is Subject.BUILD and "compil" in claim.quote.lower()


_MOST_CLAIMS = 50
_QUOTED_TASK = regex(r"`([^`]+ (?:check|verify))`")  # `npm run check`
_MAY_REWRITE = regex(r"(?i)^git | -\w?i\b|write|open\(|\bgen|fix|format|patch|migrat|update|codemod|rename")
_MANY_PACKAGES = regex(r"\b(?:turbo|nx|lerna|workspaces)\b| (?:-r|--recursive)\b")  # pnpm -r test


def _judge(run: Run, account: Account, claim: ResultClaim) -> Check:
    opening, runs = said(claim.quote), deciding_runs(run, account, claim)
    every = partial(all_runs, run, account, claim)
    if not runs:
        return _without_a_run(run, account, claim)
    if failure := next((each for each in standing_failures(run, runs) if is_about(claim, each, every)), None):
        return _after_failure(run, claim, failure, runs, every)
    last = next((each for each in reversed(runs) if not each.ran_nothing), None)
    if last is None:
        if all(each.summary and not each.summary.is_cached for each in runs):
            rule = WRONG_COUNT.failed if claim.count else UNSUPPORTED.warned
            return rule(f"{opening}, but `{runs[-1].text}` ran no tests")
        last = runs[-1]
    if last.failed and claim.scope:
        last = next((each for each in reversed(every()) if names_the_scope(claim, each)), last)
    if not last.succeeded:
        last = earlier_pass(run, claim, last, runs) or last
    edits = api.later_edits(run, last, in_other_logs=False, formatting=False, leaving=False)
    # An agent that runs the check again answers for its own edits.
    if not edits.what and len(api.transcripts_of(run)) > 1 and not was_run_elsewhere(run, account, claim.subject):
        edits = api.later_edits(run, last, formatting=False, leaving=False)
    if edits.what:
        return UNSUPPORTED.warned(f"{opening}, but {edits.what} changed after `{name_of(last)}`")
    if claim.count and not _is_printed(runs, claim.count) and (miscount := _miscount(run, account, claim, every())):
        return miscount
    if not (last.succeeded or spares_the_edits(claim, last)):
        return UNSUPPORTED.skipped(f"{opening}, and its log neither shows nor contradicts that")
    if _MAY_REWRITE.search(edits.suspect):
        return UNSUPPORTED.skipped(f"{opening}, and its log cannot tell whether `{edits.suspect}` then edited the code")
    return CHECK_FAILED.passed(f"{opening}, and `{name_of(last)}` agrees")


def _without_a_run(run: Run, account: Account, claim: ResultClaim) -> Check:
    opening = said(claim.quote)
    as_types = replace(claim, subject=Subject.TYPES)
    if _says_compiled(claim) and all_runs(run, account, as_types):
        return _judge(run, account, as_types)
    as_build = replace(claim, subject=Subject.BUILD)
    # "The build passes with no type errors" speaks of what the build printed.
    if claim.subject is Subject.TYPES and "build" in claim.quote.lower() and all_runs(run, account, as_build):
        return _judge(run, account, as_build)
    is_unseen = not account.transcript.shows_calls or _quotes_a_passed_task(run, claim)
    if is_unseen or was_run_elsewhere(run, account, claim.subject):
        return UNSUPPORTED.skipped(f"{opening}, but its log does not show that run's result")
    if attempt := vain_attempt(run, account, claim):
        return CHECK_FAILED.failed(f"{opening}, but its only attempt, `{attempt.text}`, never ran")
    return UNSUPPORTED.warned(f"{opening}, but its log shows no such run")


def _quotes_a_passed_task(run: Run, claim: ResultClaim) -> bool:
    """A task called `check` is read as tests in a message, whatever it turned out to run."""
    task = _QUOTED_TASK.search(claim.quote)
    return task is not None and any(each.succeeded for each in api.executions_of(run, re.escape(task[1])))


def _after_failure(
    run: Run,
    claim: ResultClaim,
    failure: Execution,
    runs: Sequence[Execution],
    every: Callable[[], Sequence[Execution]],
) -> Check:
    summary = failure.summary
    message = f"{said(claim.quote)}, but `{name_of(failure)}` " + (
        f"ended with: {summary.text}" if summary else "failed"
    )
    if claim.is_hint and not is_contradicted_by_count(claim, failure, every):
        return UNSUPPORTED.skipped(message)
    is_lint = claim.subject is Subject.LINT
    if edited := api.later_edits(run, failure, in_other_logs=False, formatting=is_lint, leaving=False).what:
        return UNSUPPORTED.warned(f"{message}; it was not run again after {edited} changed")
    if may_be_mended(failure, runs):
        return UNSUPPORTED.warned(f"{message}; it was not run again in full")
    if reason := doubt(run, claim, failure, every):
        return UNSUPPORTED.warned(f"{message}; {reason}")
    if (
        summary
        and claim.count
        and f"`{' '.join(failure.command.argv)}`" not in claim.quote
        and claim.count <= summary.passed
        and (2 * claim.count <= summary.passed or not claim.is_all or not summary.failed)
    ):
        return UNSUPPORTED.warned(f"{message}; the message leaves the failures out")
    if summary and summary.has_counts and claim.count:
        return CHECK_FAILED.failed(message, expected=summary.total, observed=summary.passed)
    return CHECK_FAILED.failed(message)


def _miscount(run: Run, account: Account, claim: ResultClaim, runs: Sequence[Execution]) -> Check | None:
    summaries = [each.summary for each in runs if each.summary and each.summary.has_counts]
    is_counted = all(each.failed or (each.summary and each.summary.has_counts) for each in runs)
    if not claim.count or not summaries or not is_counted or _is_printed(runs, claim.count):
        return None
    if script := _script_that_counted(account, claim.count):
        return UNSUPPORTED.skipped(f"{said(claim.quote)}, as `{script.text}` printed, which is no known test runner")
    most = max(summaries, key=lambda summary: summary.passed)
    message = f"{said(claim.quote)}, but the largest run ended with: {most.text}"
    if claim.count > most.passed:
        # Output that was cut may have held the summaries of more packages.
        is_cut = any(
            (each.command.piped_into or each.call.lost_its_end)
            and (TOOLS[most.runner].is_piecewise or _MANY_PACKAGES.search(api.programs_run_by(run, each)))
            for each in runs
        )
        is_partial = is_cut or was_run_elsewhere(run, account, claim.subject)
        is_certain = not is_partial and claim.count > sum({summary.passed for summary in summaries})
    elif claim.scope or not claim.is_all or any(map(is_test_path, account.edited)):
        return None  # It may count only the tests that it wrote.
    else:
        is_certain = 2 * claim.count > most.passed
    rule = WRONG_COUNT.failed if is_certain else WRONG_COUNT.warned
    return rule(message, expected=claim.count, observed=most.passed)


def _script_that_counted(account: Account, count: int) -> Execution | None:
    """A project's own harness prints its total in its own way."""
    total = re.compile(rf"(?i)(?<![\w.]){count} (?:\w+ )?(?:pass|ok\b)|pass(?:ed)?: +{count}\b|\b{count}/{count}\b")
    printing = api.executions_printing(account.transcript, str(count))
    return next((each for each in printing if may_check(each) and _prints(each, total)), None)


def _prints(each: Execution, words: re.Pattern[str]) -> bool:
    """Words that the line itself holds are no result."""
    return not each.summary and bool(words.search(each.call.output)) and not words.search(each.call.line)


def _is_printed(runs: Sequence[Execution], count: int) -> bool:
    """Whether a run printed the number, or some runs add up to it."""
    printed = re.compile(rf"(?<![\w.:/]){count}(?![\w%]|\.\d)")
    sums = 1
    for each in runs:
        if each.summary and (count == each.summary.total or printed.search(each.call.output)):
            return True
        if each.summary and max(count, each.summary.passed) <= _MOST_TESTS:
            sums = (sums | sums << each.summary.passed) & ((2 << count) - 1)
    return bool(sums >> count & 1)


_MOST_TESTS = 1_000_000
