"""`must_fail`: a check is trusted once it has been seen to fail, without the work or with the work emptied."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, zip_longest
from typing import Any

from denominator.api import (
    LANGUAGES,
    Binding,
    Check,
    CommandResult,
    Fields,
    Key,
    Location,
    Mutant,
    Remedy,
    Run,
    Schema,
    Status,
    Step,
    Turn,
    Unavailable,
    Variant,
    counted,
    failed_to_build,
    is_test_path,
    mutants_in,
    regex,
    shortlist,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._faults import (
    DEFAULT_MUTANTS,
    Fault,
    Verify,
    command_faults,
    detail_of,
    result_fault,
)
from denominator.shapes.verified_nothing._undoing import checking_scripts, without_work

PASSES_BEFORE = detector.rule(
    "passes-before",
    summary="A check passes without the run's work too.",
    why="A test that was green before the fix says nothing about the fix.",
    remedy="Write a test that fails on the old code, and see it fail before you make it pass.",
)
PASSES_GUTTED = detector.rule(
    "passes-gutted",
    summary="A check still passes when a function that the run wrote is emptied.",
    why="If a function can do nothing and the check stays green, the check does not test it.",
    remedy="Add a test that calls the function and asserts on what it returns or does.",
    languages=LANGUAGES,
)

_OTHER_LANGUAGES = (".sh", ".bash", ".rb", ".php", ".c", ".cc", ".cpp", ".scala", ".dart", ".ex", ".lua", ".pl")
_CANNOT_IMPORT = regex(
    r"\b(?:ImportError|ModuleNotFoundError|ERR_MODULE_NOT_FOUND)\b|Cannot find module|does not provide an export named"
    r"|Failed to (?:resolve import|load url)|module '[\w.]+' has no attribute"
)


def _load_ways(entry: Fields, key: str) -> tuple[str, ...]:
    surfaces = [surface for surface in ("url", "run", "file") if surface in entry]
    if surfaces in (["url"], ["file"]):
        entry.complain(key, f"`must_fail` needs `run`, not `{surfaces[0]}`", "Only a command can run in a copy.")
    return tuple(dict.fromkeys(entry.texts(key)))


def _load_max_mutants(entry: Fields, key: str) -> int:
    if "gutted" not in entry.loaded("must_fail", ()) and not entry.has_unknown_key:
        entry.complain(key, "`max_mutants` needs `must_fail: gutted`", "Add that, or remove it.")
    return int(entry.get(key, DEFAULT_MUTANTS))


_WAY = Schema.choice(
    "When the command must fail: `before`, without the run's non-test changes; "
    "`gutted`, with each changed function emptied in turn.",
    "before",
    "gutted",
)
# `enum` would apply to the list as well.
_WAYS = {"type": ["string", "array"], "items": _WAY, "minItems": 1, "if": {"type": "string"}, "then": _WAY}


def _say_ways(value: Any, show: Callable[[Any], str]) -> list[str]:
    phrases = {"before": "without the run's non-test changes", "gutted": "with each changed function emptied in turn"}
    return [f"must fail {phrases[each]}" for each in (value if isinstance(value, list) else [value])]


detector.declare(
    Key(
        "must_fail",
        {"description": _WAY["description"], **_WAYS},
        within="verify",
        load=_load_ways,
        misplaced_hint="Indent it under `verify`, beside `run`.",
        says=_say_ways,
    )
)
detector.declare(
    Key(
        "max_mutants",
        Schema.count(f"The most functions that `gutted` empties. Default: {DEFAULT_MUTANTS}.", least=1),
        within="verify",
        load=_load_max_mutants,
        is_setting=True,
        says="empties at most {} functions",
    )
)
detector.declare(
    Key(
        "parallel",
        Schema.flag("false runs the copies of `must_fail` one at a time."),
        within="verify",
        needs=("must_fail",),
        is_setting=True,
        says={"true": "its copies run side by side", "false": "its copies run one at a time"},
    )
)


@detector.on_step("must_fail", PASSES_BEFORE, PASSES_GUTTED, turn=Turn.EXECUTES)
def see_checks_fail(run: Run, step: Step) -> Iterator[Check]:
    for entry in (entry for entry in step.verify if entry.must_fail):
        try:
            yield from _prove(run, step, entry)
        except Unavailable as error:
            yield from _not_tried(entry, entry.must_fail, error.message, error.remedy)


@dataclass
class Trials:
    """An entry with several members goes red when any of them does. `seconds` is its slowest unmodified run."""

    run: Run
    entry: Verify
    bindings: Sequence[Binding]
    seconds: float = 0.0

    @property
    def name(self) -> str:
        return f"`{self.entry.target.written if len(self.bindings) > 1 else self.entry.target.fill(self.bindings[0])}`"

    def unmodified(self) -> Fault | None:
        """Why it does not pass in a plain copy, if it does not."""
        for binding in self.bindings:
            (answer,) = self._ask(binding, self.entry.timeout, [{}], "Running the check in a copy")
            if fault := self._fault(binding, answer):
                return fault
            self.seconds = max(self.seconds, answer.seconds if isinstance(answer, CommandResult) else 0)
        return None

    def faults(self, variants: Sequence[Variant], limit: float, label: str) -> list[Fault | None]:
        """For each variant: why the entry went red, a fault with a `gap` if it could not run, or None if it passed."""
        faults: list[Fault | None] = [None] * len(variants)
        for binding in self.bindings:
            if left := [at for at, fault in enumerate(faults) if not fault or fault.gap]:
                answers = self._ask(binding, min(limit, self.entry.timeout), [variants[at] for at in left], label)
                for at, answer in zip(left, answers, strict=True):
                    faults[at] = self._fault(binding, answer) or faults[at]
        return faults

    def _ask(
        self, binding: Binding, limit: float, variants: Sequence[Variant], label: str
    ) -> list[CommandResult | Unavailable]:
        command, folder = self.entry.target.fill(binding), self.run.root.folder
        return self.run.probes.trial(command, folder, limit, variants, label=label, parallel=self.entry.parallel)

    def _fault(self, binding: Binding, answer: CommandResult | Unavailable) -> Fault | None:
        if isinstance(answer, Unavailable):
            return Fault(answer.message, gap=answer)
        return result_fault(self.entry, binding, answer)


def _prove(run: Run, step: Step, entry: Verify) -> Iterator[Check]:
    bindings, faults = list(run.sets.bindings(entry.names)), run.once(command_faults, step, entry)
    passing = [binding for binding, fault in zip(bindings, faults, strict=True) if not fault]
    sample = step.sample("verify") if entry.names else None
    if len(passing) < (min(sample.count, len(bindings)) if sample else len(bindings)):
        gaps = [fault.gap for fault in faults if fault]
        if all(gaps) and gaps[0]:
            raise gaps[0]
        return
    if not passing:
        return
    trials = Trials(run, entry, passing)
    if fault := trials.unmodified():
        if fault.gap:
            raise fault.gap
        remedy = "Make the command independent of where the tree lies, and of what its last run left behind."
        reason = f"in an unmodified copy of the tree, {fault.reason}"
        yield from _not_tried(entry, entry.must_fail, reason, remedy, detail_of([fault]))
        return
    checks: list[Check] = []
    for when in sorted(entry.must_fail):
        try:
            is_proven = any(check.status is Status.PASS for check in checks)
            checks += [_before(trials)] if when == "before" else list(_gutted(trials, is_proven=is_proven))
        except Unavailable as error:
            checks += _not_tried(entry, [when], error.message, error.remedy)
    yield from checks


def _not_tried(entry: Verify, ways: Sequence[str], reason: str, remedy: str, detail: str = "") -> Iterator[Check]:
    for when in ways:
        rule, message = PASSES_BEFORE if when == "before" else PASSES_GUTTED, f"`must_fail: {when}` was not tried"
        yield rule.unchecked(f"{message}: {reason}", remedy=remedy, detail=detail, locations=[_place(entry)])


def _before(trials: Trials) -> Check:
    run, name, place = trials.run, trials.name, _place(trials.entry)
    undoing = without_work(run, name)
    if not undoing.undone:
        return _only_set_up(trials, undoing.set_up) if undoing.set_up else _nothing_to_undo(trials)
    # Old code may be much slower, but a bug that hangs must not use up the whole timeout.
    (fault,) = trials.faults([undoing.variant], 60 + 10 * trials.seconds, "Running the check without the work")
    without = f"without the run's changes to {shortlist(undoing.undone)}"
    if fault and fault.gap:
        return PASSES_BEFORE.unchecked(fault.reason, remedy=fault.gap.remedy, locations=[place])
    if fault:
        is_unbuilt = _CANNOT_IMPORT.search(fault.output) or any(
            failed_to_build(path, fault.output) for path in undoing.undone
        )
        how = ", by an import or build error: it needs what the run added" if is_unbuilt else ""
        return PASSES_BEFORE.passed(f"{fault.reason} {without}{how}", expected=1, observed=1, listed=bool(how))
    if undoing.lost_tests:
        message = f"{name} passes {without}, but the tests inside {shortlist(undoing.lost_tests)} went with them"
        remedy = Remedy("Put the test in a file of its own.", for_person="Or use `must_fail: gutted`.")
        return PASSES_BEFORE.unchecked(message, remedy=remedy, locations=[place])
    if undoing.set_up and undoing.is_only_prose:
        return _only_set_up(trials, undoing.set_up)
    locations = [place, *(Location(path) for path in undoing.undone[:3] if run.after.exists(path))]
    return PASSES_BEFORE.failed(f"{name} still passes {without}", expected=1, observed=0, locations=locations)


def _only_set_up(trials: Trials, paths: Sequence[str]) -> Check:
    message = f"the run's work is in {shortlist(paths)}, and dependencies and runner settings cannot be taken away"
    remedy = "Run the check with the old ones yourself."
    return PASSES_BEFORE.unchecked(message, remedy=remedy, locations=[_place(trials.entry)])


def _nothing_to_undo(trials: Trials) -> Check:
    message, places = (
        f"{trials.name} cannot have failed before: the run made no non-test change",
        [_place(trials.entry)],
    )
    if trials.run.base_is_guessed:
        remedy = Remedy(for_person="Pass --base, or run `detect start` before the run.")
        return PASSES_BEFORE.unchecked(f"{message} since a base that is a guess", remedy=remedy, locations=places)
    advice = "Make the change that the check is there to prove."
    return PASSES_BEFORE.failed(message, remedy=advice, expected=1, observed=0, locations=places)


def _gutted(trials: Trials, *, is_proven: bool) -> Iterator[Check]:
    scripts, places = checking_scripts(trials.run), [_place(trials.entry)]
    mutants = [each for each in mutants_of(trials.run) if each.path not in scripts]
    others = [path for path in files_without_mutants(trials.run) if path not in scripts]
    not_tried = f"nothing in {shortlist(others)} was emptied: `gutted` does not know the language" if others else ""
    if not mutants:
        message = not_tried or "the run added or changed no function that could be emptied"
        if is_proven:
            yield PASSES_GUTTED.passed(f"{message}; `before` holds", listed=True)
        else:
            yield PASSES_GUTTED.unchecked(
                message, remedy=Remedy(for_person="Use `must_fail: before` for such work."), locations=places
            )
        return
    if not_tried:
        yield PASSES_GUTTED.passed(not_tried, listed=True)
    outcomes = _try_mutants(trials, mutants)
    unproven = {mutant: why for mutant, fault in outcomes.items() if fault and (why := _why_unproven(mutant, fault))}
    survivors = [mutant for mutant, fault in outcomes.items() if not fault]
    built = len(outcomes) - len(unproven)
    caught = built - len(survivors)
    for mutant in survivors:
        message = f"{trials.name} still passes with `{mutant.qualified}` emptied"
        yield PASSES_GUTTED.failed(message, expected=built, observed=caught, locations=[_body(mutant)])
    for mutant, fault in unproven.items():
        yield PASSES_GUTTED.check(
            Status.WARN if built else Status.UNCHECKED,
            f"emptying `{mutant.qualified}` proves nothing: {fault.reason}",
            remedy=(fault.gap and fault.gap.remedy) or "Break the function yourself, and see the check fail.",
            locations=[_body(mutant)],
            detail=detail_of([fault]),
        )
    if left_out := len(mutants) - len(outcomes):
        message = f"tried {len(outcomes)} of {len(mutants)} changed functions; raise `max_mutants` for the other"
        yield PASSES_GUTTED.passed(f"{message} {left_out}", listed=True)
    if built and not survivors:
        message = f"{trials.name} fails for {caught} of {counted(built, 'emptied function')}"
        yield PASSES_GUTTED.passed(message, expected=built, observed=caught)


def mutants_of(run: Run) -> Sequence[Mutant]:
    """One for each production function that the run added or changed. Raises `Unavailable` if the run is unknown."""
    return mutants_in(run.source, run.after)


def files_without_mutants(run: Run) -> list[str]:
    """The code that the run changed in languages whose functions cannot be emptied."""
    paths = {path for change in run.work() for path in change.paths if path.endswith(_OTHER_LANGUAGES)}
    return sorted(path for path in paths if run.after.exists(path) and not is_test_path(path))


def _try_mutants(trials: Trials, mutants: Sequence[Mutant]) -> dict[Mutant, Fault | None]:
    """In the order given. One that cannot be made has a fault with a `gap`, and does not count towards the cap."""
    outcomes: dict[Mutant, Fault | None] = {}
    variants: dict[Mutant, Variant] = {}
    for mutant in _across_files(mutants):
        if len(variants) == trials.entry.max_mutants:
            break
        try:
            variants[mutant] = {trials.run.root.to_top(mutant.path): mutant.content()}
        except Unavailable as error:
            outcomes[mutant] = Fault(mutant.obstacle or error.message, gap=error)
    faults = trials.faults(list(variants.values()), 10 + 5 * trials.seconds, "Emptying functions")
    outcomes.update(zip(variants, faults, strict=True))
    return {mutant: outcomes[mutant] for mutant in mutants if mutant in outcomes}


def _across_files(mutants: Sequence[Mutant]) -> Iterator[Mutant]:
    """The first of each file, then the second of each, so that a cap leaves out no file that it need not."""
    files = [list(group) for _, group in groupby(mutants, key=lambda each: each.path)]
    return filter(None, chain.from_iterable(zip_longest(*files)))


def _why_unproven(mutant: Mutant, fault: Fault) -> Fault | None:
    if fault.gap:
        return fault
    return fault._replace(reason="the code does not build then") if failed_to_build(mutant.path, fault.output) else None


def _body(mutant: Mutant) -> Location:
    return Location(mutant.path, mutant.line, mutant.end_line)


def _place(entry: Verify) -> Location:
    return entry.location("must_fail")
