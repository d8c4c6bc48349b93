"""Freezes a base for each of an agent's sessions, so that none answers for the work of another."""

from __future__ import annotations

import contextlib

from denominator.engine.index import indexed_registry
from denominator.engine.run.options import Options
from denominator.engine.run.session import attempt_history, open_session
from denominator.engine.run.starting import begin_attempt
from denominator.errors import UsageError
from denominator.evidence.attempts import Attempt, Attempts
from denominator.evidence.attempts.agent_sessions import (
    AgentSession,
    forget_old_sessions,
    is_opened_by_hand,
    work_digest,
)
from denominator.evidence.checkout import Checkout


def start_session(options: Options, name: str, source: str, began: float | None) -> None:
    """`source` is why the agent sent its start event. `began` is when, if the agent does not wait for the answer."""
    checkout = Checkout.find(options.folder)
    session = AgentSession(checkout, name)
    # What is damaged, or lost its commit, is replaced.
    with contextlib.suppress(UsageError):
        if _keeps_its_base(checkout, session, source):
            return
    attempt = _freeze(options, began)
    session.begins_at(attempt)
    Attempts(checkout).open(attempt)
    forget_old_sessions(checkout)


def hand_over(options: Options, session: AgentSession, work: str) -> None:
    """The person knows what fails, so the next session is not blamed for it, even if its start goes unseen."""
    if not session.has_left(work):
        session.leaves(_freeze(options, None), work)


def _keeps_its_base(checkout: Checkout, session: AgentSession, source: str) -> bool:
    attempt = session.attempt()
    if source == "compact" or (attempt and is_opened_by_hand(attempt)):
        return True
    if source == "clear" or not session.is_known:
        return False
    if session.work_at_rest is None:
        # It has work that is yet to pass, which a restart or a late start event must not make part of the base.
        return True
    if attempt is None:
        return False
    with attempt_history(checkout, attempt) as history:
        return work_digest(history) == session.work_at_rest


def _freeze(options: Options, began: float | None) -> Attempt:
    with open_session(options, indexed_registry(options.cache), before_the_run=True) as session:
        return begin_attempt(session, opens=False, as_of=began)
