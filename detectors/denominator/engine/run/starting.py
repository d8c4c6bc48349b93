"""Before the run: freeze the base and open an attempt."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from denominator.contract.settings import SETTINGS_FILE
from denominator.contract.templates import TemplateKind
from denominator.engine.registry import load_registry
from denominator.engine.run.contracts import frozen_name, is_outside
from denominator.engine.run.options import Options
from denominator.engine.run.session import Session, attempt_history, open_session
from denominator.errors import Unavailable, UsageError
from denominator.evidence.attempts import Attempt, Attempts
from denominator.evidence.attempts.earlier_work import EarlierWork
from denominator.evidence.checkout import Checkout
from denominator.evidence.formats.text import decode
from denominator.evidence.globs import Globs, escape
from denominator.evidence.secrets import Redactor
from denominator.model import counted
from denominator.plugin.run import Run, check_scripts


@dataclass(frozen=True)
class Start:
    """`sets` says how large each set was frozen, or why it could not be. A resume freezes none."""

    attempt: Attempt
    sets: dict[str, str] = field(default_factory=dict)

    @property
    def headline(self) -> str:
        attempt = self.attempt
        if attempt.parent:
            return f"Attempt {attempt.id} resumes {attempt.parent}, on the same base."
        base = f"commit {attempt.commit[:10]} and any uncommitted changes" if attempt.commit else "the files on disk"
        return f"Recorded the starting point, as attempt {attempt.id}. The agent's work will be compared with {base}."

    @property
    def details(self) -> list[str]:
        contracts = [f"contract {path}" for path in self.attempt.contracts]
        return contracts + [f"set {name}: {size}" for name, size in self.sets.items()]


def start_attempt(options: Options, *, fresh: bool = False) -> Start:
    # A resume must not depend on the contract as it is now: the run may have broken or deleted it.
    checkout = Checkout.find(options.folder)
    attempts = Attempts(checkout)
    if not fresh and attempts.current():
        resumed = attempts.resume()
        with contextlib.suppress(UsageError), attempt_history(checkout, resumed) as history:
            EarlierWork(checkout.top, resumed, history).mark_resume()
        return Start(resumed)
    with open_session(options, load_registry(), before_the_run=True) as session:
        attempt = begin_attempt(session) if fresh else begin_unless_open(session)
        if attempt is None:
            return Start(Attempts(session.checkout).resume())
        return Start(attempt, {name: _size(run, name) for run in session.runs for name in run.contract.sets})


def begin_unless_open(session: Session) -> Attempt | None:
    """Of several commands that start at once, one opens the attempt. The others get None, and join it."""
    attempts = Attempts(session.checkout)
    try:
        return None if attempts.current() else begin_attempt(session, exclusive=True)
    except UsageError:
        if attempts.current():
            return None
        raise


def begin_attempt(
    session: Session, *, exclusive: bool = False, opens: bool = True, as_of: float | None = None
) -> Attempt:
    paths = [file.path for file in session.files if not file.is_standing]
    read = [SETTINGS_FILE, *(file.path for file in session.files)]
    patterns = [*map(escape, read), *(pattern for run in session.runs for pattern in _patterns(run))]
    watched = Globs(pattern for pattern in patterns if not is_outside(pattern))
    attempts = Attempts(session.checkout)
    return attempts.begin(watched, _frozen(session), paths, exclusive=exclusive, opens=opens, as_of=as_of)


def clear_attempt(options: Options) -> Attempt | None:
    checkout = Checkout.find(options.folder)
    if options.contracts:
        with contextlib.suppress(UsageError), open_session(options, load_registry(), before_the_run=True) as session:
            checkout = session.checkout
    return Attempts(checkout).clear()


def _frozen(session: Session) -> dict[str, Sequence[str]]:
    frozen = {name: members for run in session.runs for name, members in run.sets.snapshot().items()}
    for run in session.runs:
        for key in run.contract.keys_in_use:
            frozen |= key.freeze(run) if key.freeze else {}
    return frozen | {frozen_name(f.path): [decode(f.now or b"")] for f in session.files if is_outside(f.path)}


def _patterns(run: Run) -> Iterator[str]:
    """Globs, from the top, of the files that the contract reads. Those among them that git ignores are frozen too."""
    contract = run.contract
    yield from (escape(run.root.to_top(path)) for path in check_scripts(run))
    written = Counter(template for template, _ in contract.templates)
    for template in written - Counter(contract.gather(lambda key: key.filters)):
        if template.kind is TemplateKind.PATH and not template.is_negated:
            yield run.root.to_top(template.outline(dict.fromkeys(template.names, "**")))


def _size(run: Run, name: str) -> str:
    try:
        return counted(len(run.sets.members(name)), "member")
    except Unavailable as error:
        # It may quote a command's output.
        return Redactor(run.evidence.environ)(error.message)
