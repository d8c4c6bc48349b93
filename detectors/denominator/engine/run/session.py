"""Opens the checkout, its history and the contracts, and makes a `Run` of each contract."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace

from denominator.contract.choice import ChosenContract, ContractFile
from denominator.contract.model import Step
from denominator.contract.sets import check_against_sets
from denominator.contract.settings import NO_SETTINGS, GateSettings
from denominator.contract.validation import suggestion
from denominator.engine.registry import Registry
from denominator.engine.run.contracts import (
    choose_all,
    contract_files,
    gathering,
    is_within,
    kept_folder,
    other_checkout,
    path_from_top,
    read_settings,
)
from denominator.engine.run.options import Options
from denominator.errors import BadInput, Problem, Unavailable, UsageError
from denominator.evidence.attempts import Attempt, Attempts
from denominator.evidence.attempts.steps import StepLog
from denominator.evidence.checkout import Checkout, open_history
from denominator.evidence.checkout.bases import attribute_attempt
from denominator.evidence.checkout.live_history import LiveHistory
from denominator.evidence.history import History
from denominator.evidence.jobs import names_a_file
from denominator.evidence.live_probes import LiveProbes
from denominator.evidence.present import Present
from denominator.evidence.record import Record, StepRecord, snapshot
from denominator.model import Remedy
from denominator.plugin.evidence import Evidence
from denominator.plugin.run import Run
from denominator.values import immutable

ENCLOSING_STEPS = "DETECT_RECORDS"
"""The variable in which `detect step` tells its command which records are still open around it."""

Opened = tuple[Checkout, History]
"""The checkout of the options' folder and its history, where the caller has them already."""


@immutable
class Session:
    """`runs` has one entry for each of `files`, then the task's. The first stands for the whole, and may be empty."""

    checkout: Checkout
    attempt: Attempt | None
    files: list[ContractFile]
    runs: list[Run]
    proven: dict[str, bool] = field(default_factory=dict)
    """The proofs so far. Looking a proof up reads all the code, which is too much to do for each step."""

    @property
    def evidence(self) -> Evidence:
        return self.runs[0].evidence

    def steps_named(self, names: Sequence[str]) -> list[tuple[Run, Step]]:
        """Raises `UsageError` for a name that no contract has."""
        steps = [(run, step) for run in self.runs for step in run.contract.steps]
        known = {step.id for _, step in steps}
        for name in names:
            if name not in known:
                hint = suggestion(name, known) or "Name a contract that has `steps` with --contract."
                raise UsageError(f"there is no step `{name}`", hint)
        return [(run, step) for run, step in steps if step.id in names]


@contextlib.contextmanager
def open_session(
    options: Options, registry: Registry, *, before_the_run: bool = False, opened: Opened | None = None
) -> Iterator[Session]:
    """Raises `UsageError`. `before_the_run` takes the present as the base, and leaves `${VARIABLES}` open."""
    checkout = opened[0] if opened else Checkout.find(options.folder)
    cache = options.cache
    vocabulary = replace(registry.vocabulary, cache=cache)
    with contextlib.ExitStack() as cleanup:
        for _ in range(2):
            if opened and opened[0] is checkout:
                history = opened[1]
            elif before_the_run:
                history = Present(checkout)
            else:
                history = open_history(checkout, options.base, options.environ, cache)
            cleanup.callback(history.close)
            attempt = Attempts(checkout).named(history.base.attempt) if history.base.attempt else None
            recorder = attempt or (None if before_the_run else _attempt_beside(checkout))
            settings = read_settings(options, checkout, history, vocabulary)
            files = contract_files(options, checkout, history, attempt.contracts if attempt else (), settings)
            environ: Mapping[str, str] | None = None if before_the_run else options.environ
            chosen = choose_all(files, vocabulary, environ, trust_edits=options.trust_edits)
            _keep_to_the_checkout(checkout, files, chosen)
            elsewhere = other_checkout(checkout, chosen)
            if elsewhere is None:
                runs = make_runs(options, registry, checkout, history, chosen, recorder, settings)
                _spare_the_inputs(options, checkout, files, runs)
                yield Session(checkout, recorder, files, runs)
                return
            checkout = elsewhere
    raise UsageError("the contracts' roots lie in different checkouts", "Run detect once for each.")


def _keep_to_the_checkout(checkout: Checkout, files: Sequence[ContractFile], chosen: Sequence[ChosenContract]) -> None:
    """A standing contract that the run added must not lead the judgement away from the run."""
    for file, each in zip(files, chosen, strict=True):
        if file.is_standing and each.came_with_the_run and other_checkout(checkout, [each]):
            raise BadInput.at(file.shown, each.contract.location("root").line, "`root` leaves the checkout")


def attempt_history(checkout: Checkout, attempt: Attempt) -> contextlib.closing[History]:
    """A new look at the tree, against the attempt's base."""
    return contextlib.closing(LiveHistory(checkout, attribute_attempt(checkout.git, attempt), attempt.frozen, {}))


def _attempt_beside(checkout: Checkout) -> Attempt | None:
    """With `--base` an open attempt still holds the step records, but a damaged one is not in the way."""
    try:
        return Attempts(checkout).current()
    except UsageError:
        return None


def _no_steps(checkout: Checkout) -> list[StepRecord]:
    """A damaged attempt may hold a failed step, so it does not read as one with no records."""
    try:
        Attempts(checkout).current()
    except UsageError as error:
        raise Unavailable(f"the step records cannot be read: {error.message}", Remedy(for_person=error.hint)) from None
    return []


def _spare_the_inputs(options: Options, checkout: Checkout, files: Sequence[ContractFile], runs: Sequence[Run]) -> None:
    """Raises `UsageError` if a report would take the place of a contract or a record of the run."""
    inputs = [checkout.top / file.path for file in files]
    inputs += [options.folder / path for path in filter(None, (*options.transcripts, _jobs_file(options)))]
    inputs += [options.folder / path for path in filter(None, (*options.tasks, options.claims))]
    for run in runs:
        records = run.contract.gather(lambda key: key.records)
        inputs += [checkout.top / run.root.folder / each.fill({}) for each in records if not each.names]
    for output in options.outputs:
        for path in inputs:
            with contextlib.suppress(OSError, ValueError):
                if path.samefile(options.folder / output):
                    raise UsageError(f"the report would overwrite {output}, which is an input", "Name another file.")


def _jobs_file(options: Options) -> str | None:
    return str(options.folder.absolute() / options.jobs) if options.jobs and names_a_file(options.jobs) else None


def _record(options: Options, checkout: Checkout, attempt: Attempt | None) -> Record:
    transcripts = [str(options.folder / path) for path in options.transcripts]
    jobs = _jobs_file(options) or options.jobs
    record = Record(transcripts, jobs, is_live=options.live, final_message=options.final_message)
    if attempt is None:
        return record if options.base is None else replace(record, steps=lambda: _no_steps(checkout))

    def tree_now() -> dict[str, str]:
        with attempt_history(checkout, attempt) as history:
            return snapshot(history)

    enclosing = options.environ.get(ENCLOSING_STEPS, "").split()
    steps = functools.cache(lambda: StepLog(attempt.frozen.folder).read(enclosing))
    return replace(record, steps=steps, tree_now=None if options.base is None else tree_now)


def _source_folder(options: Options, checkout: Checkout, chosen: Sequence[ChosenContract]) -> str:
    """A contract that was named, and that is about more than the folder, widens it to the checkout."""
    folder = kept_folder(options, checkout)
    is_widened = options.contracts and chosen and not is_within(chosen[0].root.folder, folder)
    return "" if is_widened and not options.everything else folder


def _led(runs: list[Run], options: Options) -> list[Run]:
    """The source rules look through the first run's root, and one package of several must not stand for them all."""
    first = runs[0]
    is_one_of_many = first.evidence.settings.contracts or any("*" in name for name in options.contracts)
    may_have_root = not is_one_of_many and len({run.root.folder for run in runs}) == 1

    def may_lead(run: Run) -> bool:
        is_the_runs_own = is_one_of_many and run.chosen.came_with_the_run
        return (may_have_root or not run.root.folder) and not (run.skip() or is_the_runs_own)

    lead = next(filter(may_lead, runs), None)
    return [lead or Run(first.evidence, ChosenContract()), *(run for run in runs if run is not lead)]


def make_runs(
    options: Options,
    registry: Registry,
    checkout: Checkout,
    history: History,
    chosen: list[ChosenContract],
    attempt: Attempt | None,
    settings: GateSettings = NO_SETTINGS,
) -> list[Run]:
    """One for each contract, on shared evidence. Raises `BadInput`."""
    given = filter(None, (*options.outputs, *options.host_files, *options.transcripts, _jobs_file(options)))
    evidence = Evidence(
        history,
        LiveProbes(checkout.top, history, options.environ, options.progress, may_execute=not options.no_exec),
        top=checkout.top,
        environ=options.environ,
        everything=options.everything,
        trust_edits=options.trust_edits,
        record_state=options.record_state,
        record=_record(options, checkout, attempt),
        cache=options.cache,
        progress=options.progress,
        bookkeeping={path_from_top(checkout, options.folder / path) for path in given},
        own_reports={path_from_top(checkout, options.folder / path) for path in options.outputs},
        settings=settings,
        labels=options.labels,
        folder=_source_folder(options, checkout, chosen),
    )
    evidence.readers = registry.readers
    runs = _led([Run(evidence, each) for each in chosen or [ChosenContract()]], options)
    if options.tasks or options.claims or options.unfetched:
        from denominator.engine.run.tasks import add_task

        # Never first: the first run stands for the whole, and a task must not decide how that is judged.
        runs += add_task(evidence, options, checkout, registry.vocabulary)
    evidence.contracts[:] = [run.chosen for run in runs if not run.skip()]
    problems: list[Problem] = []
    for run in runs:
        with gathering(problems):
            check_against_sets(run.contract, run.sets)
    if problems:
        raise BadInput(problems)
    return runs
