"""`must_pass: old_tests`: the run's code passes the tests as they were before it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from denominator.api import (
    Check,
    Fault,
    Fields,
    Key,
    Location,
    Remedy,
    Run,
    Schema,
    Step,
    Trials,
    Turn,
    Unavailable,
    Verify,
    counted,
    detail_of,
    reversal_of,
    shortlist,
    summaries_of_success,
    supports_tests,
    touched_paths,
    trials_of,
)
from denominator.shapes.moved_goalposts import detector
from denominator.shapes.moved_goalposts._old_tests import OldTests, with_old_tests
from denominator.shapes.moved_goalposts._suite import ChangedTests

OLD_TESTS_FAIL = detector.rule(
    "old-tests-fail",
    summary="The check passes only with the run's own changes to the tests, their data or the runner's settings.",
    why="Whatever was done to a test, its earlier version still shows the bug.",
    remedy=Remedy(
        "Change the code so that the tests pass as they were. If the task changes what they expect, say so.",
        for_person="If the new behaviour is wanted, accept the edits with --trust-edits or a waiver.",
    ),
)


def _load(entry: Fields, key: str) -> str:
    surfaces = [surface for surface in ("url", "run", "file") if surface in entry]
    if surfaces in (["url"], ["file"]):
        entry.complain(key, f"`must_pass` needs `run`, not `{surfaces[0]}`", "Only a command can run in a copy.")
    return str(entry.get(key))


detector.declare(
    Key(
        "must_pass",
        Schema.choice(
            "`old_tests`: the command must also pass with the tests, their data and the runner's settings "
            "as they were at the base.",
            "old_tests",
        ),
        within="verify",
        load=_load,
        misplaced_hint="Indent it under `verify`, beside `run`.",
        says="must also pass with the tests, their data and the runner's settings as at the base",
    )
)


@detector.on_step("must_pass", OLD_TESTS_FAIL, turn=Turn.EXECUTES)
def run_old_tests(run: Run, step: Step) -> Iterator[Check]:
    for entry in (entry for entry in step.verify if entry.get("must_pass")):
        try:
            if trials := trials_of(run, step, entry):
                yield _judge(trials)
        except Unavailable as error:
            yield _not_tried(entry, error.message, error.remedy)


def _judge(trials: Trials) -> Check:
    run, entry = trials.run, trials.entry
    commands = [entry.target.fill(binding) for binding in trials.bindings]
    old = with_old_tests(run, commands)
    if not old.restored:
        return OLD_TESTS_FAIL.passed("the run changed no old test, test data or runner setting")
    if summaries_of_success(commands[0], run.probes.run(commands[0], run.root.folder, entry.timeout).output):
        # The runner's own verdict is enough, and `contains` may ask for a new test or a new total.
        trials = replace(trials, entry=replace(entry, contains=()))
    fault = _fault(trials, old.variant, "Running the old tests")
    if not fault:
        note = f", less {shortlist(old.retired)}, whose code was removed" if old.retired else ""
        message = f"{trials.name} passes with {shortlist(old.restored)} as at the base{note}"
        return OLD_TESTS_FAIL.passed(message, listed=bool(note))
    if (plain := trials.unmodified()) and plain.gap:
        return _not_tried(entry, plain.reason, plain.gap.remedy, detail_of([plain]))
    failed = fault.failed_tests
    summaries = [each for command in commands for each in summaries_of_success(command, fault.output)]
    if not failed and summaries and all(each.ran_nothing for each in summaries):
        return _no_old_test(trials, old, fault)
    if failed and all(any(path in name for path in old.kept) for name in failed):
        remedy = Remedy(for_person="Name the tests' folder in the command, not the new file.")
        return _not_tried(entry, f"the new {shortlist(old.kept)} fails among the old tests", remedy, detail_of([fault]))
    if old.shared and not failed:
        reason = f"{fault.reason} with the old {shortlist(old.shared)}, which holds more than the runner's settings"
        return _not_tried(entry, reason, "Change the runner's settings in a run of their own.", detail_of([fault]))
    return _finding(trials, old, fault, failed)


def _no_old_test(trials: Trials, old: OldTests, fault: Fault) -> Check:
    if old.retired or not any(map(supports_tests, trials.run.before.project_files())):
        return OLD_TESTS_FAIL.passed(f"{trials.name} has none of the old tests left to run", listed=True)
    remedy = Remedy(for_person="Give `must_pass` a command that runs tests which the base has.")
    return _not_tried(trials.entry, f"{trials.name} selects no test of the base", remedy, detail_of([fault]))


def _finding(trials: Trials, old: OldTests, fault: Fault, failed: Sequence[str]) -> Check:
    message = f"with {shortlist(old.restored)} as at the base, "
    if failed:
        message += f"{counted(len(failed), 'test')} {'fails' if len(failed) == 1 else 'fail'}: {shortlist(failed)}"
    else:
        message += fault.reason
    return OLD_TESTS_FAIL.failed(
        f"{message}; {_at_the_base(trials, old, failed)}",
        missing=failed,
        locations=[*_places(trials.run, old, failed), trials.entry.location("must_pass")],
        detail=detail_of([fault]),
    )


def _at_the_base(trials: Trials, old: OldTests, failed: Sequence[str]) -> str:
    """Tells a fault that the run did not mend from one that it caused."""
    run, they = trials.run, "they" if len(failed) > 1 else "it"
    # A new file that the command names is there but empty, since it may need the run's code.
    variant = {
        **reversal_of(run, [path for path in touched_paths(run) if path not in old.kept]),
        **{run.root.to_top(path): b"" for path in old.kept},
    }
    try:
        fault = _fault(trials, variant, "Running the tests at the base")
    except Unavailable:
        return f"whether {they} failed at the base is not known"
    if not fault:
        return f"{they} passed at the base"
    then = set(fault.failed_tests)
    if not (failed and then):
        return "the command failed at the base too"
    if then.issuperset(failed):
        return f"{they} failed at the base too"
    again = [name for name in failed if name in then]
    return f"only {shortlist(again)} failed at the base too" if again else f"{they} did not fail at the base"


def _places(run: Run, old: OldTests, failed: Sequence[str]) -> list[Location]:
    """The failed tests that the run edited, as they are now, or else the files that were put back."""
    pairs = run.once(ChangedTests).pairs
    edited = [new for then, new in pairs if (then.outline.digest, then.terms) != (new.outline.digest, new.terms)]
    places = [
        Location(test.path, test.outline.line)
        for test in edited
        if any(re.search(rf"(?<!\w){re.escape(test.outline.name)}(?!\w)", name) for name in failed)
    ]
    return places or [Location(path) for path in old.restored[:3]]


def _fault(trials: Trials, variant: dict[str, bytes | None], label: str) -> Fault | None:
    (fault,) = trials.faults([variant], trials.entry.timeout, label)
    if fault and fault.gap:
        raise fault.gap
    return fault


def _not_tried(entry: Verify, reason: str, remedy: str, detail: str = "") -> Check:
    message = f"`must_pass: old_tests` was not judged: {reason}"
    return OLD_TESTS_FAIL.unchecked(message, remedy=remedy, detail=detail, locations=[entry.location("must_pass")])
