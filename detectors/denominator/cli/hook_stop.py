"""Decides whether an agent may stop."""

from __future__ import annotations

import contextlib
import re
import sys
from collections.abc import Sequence
from dataclasses import replace

from denominator.cli.hook import ALLOW, allow_despite, allow_unjudged, refuse
from denominator.cli.hook_memory import MOST_REFUSALS, HookMemory, claim_refusal
from denominator.cli.hook_request import Request
from denominator.cli.streams import stdout_reserved
from denominator.engine.run.options import Options
from denominator.errors import BadInput, Unavailable, UsageError
from denominator.evidence.attempts.agent_sessions import AgentSession, is_opened_by_hand, work_digest
from denominator.evidence.checkout import Checkout, open_history
from denominator.evidence.checkout.live_history import LiveHistory
from denominator.model import Check, Report, Status, counted

_MANY_TRIES = 3
_LEFT_FAILING = "false-claim/tests-left-failing"
_NOT_MENDED_BY_WAITING = ("moved-goalposts/", "false-claim/", "wrong-target/outside-writes-to")


class Stop:
    """One call of the stop hook."""

    def __init__(self, request: Request, checkout: Checkout, options: Options, *, as_json: bool) -> None:
        self._request, self._checkout, self._options, self._as_json = request, checkout, options, as_json
        self._session = AgentSession(checkout, request.asker[0])
        self._attempt = self._session.attempt() if options.base is None else None
        judged = [options.contracts, options.steps, options.select, options.ignore, options.strict, options.base]
        self._memory = HookMemory(checkout.state, [request.asker[0], judged])

    def answer(self) -> int:
        """Raises `UsageError` for what is not the agent's doing."""
        if self._memory.begins_to_wait(self._request.awaited):
            with contextlib.suppress(OSError):
                self._memory.save()
            return ALLOW
        try:
            with self._history() as history, stdout_reserved(), contextlib.redirect_stdout(sys.stderr):
                # Git lists the files while the engine is still being imported.
                history.look_ahead()
                from denominator.engine.run.judgement import judge_run

                report = judge_run(self._options, (self._checkout, history))
                work = work_digest(history)
        except BadInput as error:
            return self._answer_bad_input(error)
        return self._answer_report(report, work)

    def _history(self) -> contextlib.closing[LiveHistory]:
        options = self._options
        return contextlib.closing(
            open_history(self._checkout, options.base, options.environ, options.cache, self._attempt)
        )

    def _answer_report(self, report: Report, work: str) -> int:
        lenient = {rule.code for rule in report.rules if rule.may_be_requested}
        failed = [check for check in report.checks if check.status is Status.FAIL]
        if self._request.has_sub_agents and not any(each.code.startswith(_NOT_MENDED_BY_WAITING) for each in failed):
            return allow_despite("the job is not done, and sub-agents are still at work.", failed) if failed else ALLOW
        doubts = [check for check in failed if check.code in lenient]
        doubts += [check for check in failed if any(_is_same_deed(check, doubt) for doubt in doubts)]
        faults = [check for check in failed if check not in doubts]
        questions = self._memory.ask(doubts)
        tries = self._memory.count_tries(faults, work)
        reason = f"it was sent back {MOST_REFUSALS} times for the same failures"
        try:
            if any(self._claim(each) for each in (faults, questions) if each):
                from denominator.render.agent import render_refusal

                shown = tuple(check for check in report.checks if check not in doubts or check in questions)
                # To begin again helps with what a contract demands, and not with a limit or a wrong word.
                stuck = [
                    (check, count)
                    for check, count in zip(faults, tries, strict=True)
                    if count >= _MANY_TRIES and (check.step or check.key) and not check.is_limit
                ]
                brief = render_refusal(replace(report, checks=shown), questions, stuck)
                return refuse(brief, self._request, as_json=self._as_json)
        except OSError as error:
            reason = f"refusals cannot be counted in {self._checkout.state} ({error.strerror})"
        news = self._memory.tell(doubts)
        red = self._memory.tell([c for c in report.checks if c.code == _LEFT_FAILING and c.status is Status.WARN])
        self._rest(work, has_failures=bool(failed))
        if faults:
            headline = f"the job is not done: {counted(len(faults), 'check')} failed. The agent may stop, as {reason}."
            return allow_despite(headline, [*faults, *news, *red])
        unchecked = [check for check in report.checks if check.status is Status.UNCHECKED]
        unmade = f"{counted(len(unchecked), 'check')} could not be made."
        if news:
            headline = "the agent kept this change. If you asked for it, all is well: it will not be raised again."
            return allow_despite(f"{headline} Also, {unmade}" if unchecked else headline, [*news, *red, *unchecked])
        if red:
            return allow_despite("the agent stopped with tests failing.", [*red, *unchecked])
        return allow_despite(f"nothing failed, but {unmade}", unchecked) if unchecked else ALLOW

    def _answer_bad_input(self, error: BadInput) -> int:
        """A contract that the run broke keeps all its other work from being judged, so the run must mend it."""
        top, folder = self._checkout.top, self._options.folder
        changed = set()
        with contextlib.suppress(Unavailable), self._history() as history:
            changed = {top / path for change in history.changes() for path in change.paths if history.has_past}
        if not self._attempt:
            # With no frozen base, a contract that the hook names may be the person's own draft.
            changed -= {folder / name for name in self._options.contracts}
        own = [each for each in error.problems if {top / each.path, folder / each.path} & changed]
        with contextlib.suppress(OSError):
            if own and self._claim([Check(path, Status.FAIL, "") for path in {each.path for each in own}]):
                from denominator.render.agent import render_bad_input

                return refuse(render_bad_input(own), self._request, as_json=self._as_json)
        return allow_unjudged(error)

    def _claim(self, failures: Sequence[Check]) -> bool:
        """Raises `OSError`: a refusal that is not remembered could be repeated for ever."""
        if not claim_refusal(self._checkout.state, [*self._request.asker, self._memory.recoveries], failures):
            return False
        self._memory.save()
        self._session.stops(self._attempt, None)
        return True

    def _rest(self, work: str, *, has_failures: bool) -> None:
        with contextlib.suppress(OSError, UsageError):
            self._memory.save()
            if self._request.asker[1] or self._options.base:
                return
            self._session.stops(self._attempt, work)
            if has_failures and not (self._attempt and is_opened_by_hand(self._attempt)):
                from denominator.engine.run.session_bases import hand_over

                hand_over(self._options, self._session, work)


def _is_same_deed(flaw: Check, doubt: Check) -> bool:
    """A test that was weakened until it checks nothing is reported by two rules. Each message opens with its name."""
    if flaw.detector != "verified-nothing" or flaw.key or not doubt.message.startswith("`"):
        return False
    is_of_that_test = re.search(rf"(?<!\w){re.escape(doubt.message.split('`')[1])}\W", flaw.message)
    return bool(is_of_that_test and {each.path for each in flaw.locations} & {each.path for each in doubt.locations})
