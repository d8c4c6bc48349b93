"""Opens the checkout, its history and the contracts, and makes a `Run` of each contract."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from denominator.contract.choice import ChosenContract, ContractFile
from denominator.contract.consistency import check_against_sets
from denominator.errors import BadInput, Problem, UsageError
from denominator.evidence.attempts import Attempt, Attempts
from denominator.evidence.cache import Cache
from denominator.evidence.checkout import Checkout, open_history
from denominator.evidence.history import History
from denominator.evidence.live_probes import LiveProbes
from denominator.evidence.present import Present
from denominator.evidence.record import Record
from denominator.registry import Registry
from denominator.run.contracts import choose_all, contract_files, gathering, other_checkout, path_from_top
from denominator.run.options import Options
from denominator.sdk.evidence import Evidence
from denominator.sdk.run import Run


@dataclass(frozen=True)
class Session:
    """`runs` has one entry for each of `files`, or a single one with an empty contract."""

    checkout: Checkout
    attempt: Attempt | None
    files: list[ContractFile]
    runs: list[Run]

    @property
    def evidence(self) -> Evidence:
        return self.runs[0].evidence


@contextlib.contextmanager
def open_session(options: Options, registry: Registry, *, before_the_run: bool = False) -> Iterator[Session]:
    """Raises `UsageError`. `before_the_run` takes the present as the base, and leaves `${VARIABLES}` open."""
    checkout = Checkout.find(options.folder)
    with contextlib.ExitStack() as cleanup:
        for _ in range(2):
            history = Present(checkout) if before_the_run else open_history(checkout, options.base, options.environ)
            cleanup.callback(history.close)
            attempt = Attempts(checkout).current() if history.base.attempt else None
            files = contract_files(options, checkout, history, attempt.contracts if attempt else ())
            environ: Mapping[str, str] | None = None if before_the_run else options.environ
            chosen = choose_all(files, registry.vocabulary, environ, trust_edits=options.trust_edits)
            elsewhere = other_checkout(checkout, chosen)
            if elsewhere is None:
                yield Session(checkout, attempt, files, _runs(options, checkout, history, chosen))
                return
            checkout = elsewhere
    raise UsageError("the contracts' roots lie in different checkouts", "Run detect once for each.")


def _runs(options: Options, checkout: Checkout, history: History, chosen: list[ChosenContract]) -> list[Run]:
    evidence = Evidence(
        history,
        LiveProbes(checkout.top, history, options.environ, options.progress, may_execute=not options.no_exec),
        top=checkout.top,
        environ=options.environ,
        everything=options.everything,
        trust_edits=options.trust_edits,
        record_state=options.record_state,
        record=Record([str(options.folder / path) for path in options.transcripts], options.jobs),
        cache=Cache() if options.no_cache else Cache.for_user(),
        progress=options.progress,
        bookkeeping={
            path_from_top(checkout, options.folder / path) for path in (*options.outputs, *options.transcripts)
        },
    )
    runs = [Run(evidence, each) for each in chosen or [ChosenContract()]]
    problems: list[Problem] = []
    for run in runs:
        with gathering(problems):
            check_against_sets(run.contract, run.sets)
    if problems:
        raise BadInput(problems)
    return runs
