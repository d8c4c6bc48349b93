"""Steps that left no output, or only the outputs of an earlier run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from denominator.api import (
    Binding,
    Check,
    Key,
    Matrix,
    Remedy,
    Run,
    Schema,
    Status,
    Step,
    Unavailable,
    counted,
    shortlist,
)
from denominator.shapes.silent_skip import detector

NO_OUTPUT = detector.rule(
    "no-output",
    summary="A step left none of its outputs.",
    why="A skipped step raises no error. The run ends green, and the summary often says that it was done.",
    remedy="Do the step, and write its outputs where the contract says.",
)
STALE_OUTPUTS = detector.rule(
    "stale-outputs",
    summary="A step's outputs are those from before the run.",
    why="Yesterday's files pass every check for presence, so they hide a step that never ran.",
    remedy=Remedy("Make the outputs again.", for_person="If they may rightly stay as they were, set `fresh: none`."),
)


detector.declare(
    Key(
        "fresh",
        Schema.choice("Which outputs the run must have changed. Default: some.", "some", "all", "none"),
        within="step",
        needs=("produces", "covers"),
        is_setting=True,
        says={
            "some": "the run must change at least one",
            "all": "the run must change every one",
            "none": "they may stay as they were",
        },
    )
)


@detector.on_step("produces", NO_OUTPUT)
def find_skipped(run: Run, step: Step) -> Iterator[Check]:
    outputs = run.outputs(step)
    if outputs.missing and not outputs.exist:
        total = max(outputs.total, sample.count if (sample := step.sample("produces")) else 0)
        message = f"made 0 of {total} declared outputs"
        if len(outputs.missing) == 1:
            message = (
                f"nothing matches {outputs.missing[0]}" if outputs.is_counted else f"{outputs.missing[0]} is missing"
            )
        yield NO_OUTPUT.failed(message, expected=total, observed=0, missing=outputs.missing, matrix=outputs.matrix)


@detector.on_step("produces", STALE_OUTPUTS)
def find_stale_outputs(run: Run, step: Step) -> Iterator[Check]:
    yield from _freshness(run, step, {output.path: output.binding for output in run.outputs(step).sound})


@detector.on_step("covers", STALE_OUTPUTS)
def find_stale_coverage(run: Run, step: Step) -> Iterator[Check]:
    if step.covers:
        made = {output.path for output in run.outputs(step).sound}
        files = [path for path in run.sets.files(step.covers.files, run.after) if path not in made]
        # A file that the step did not make may be a standing list, unless `fresh` says otherwise.
        if step.declares("fresh") or not step.produces:
            yield from _freshness(run, step, {path: {} for path in files})


def _freshness(run: Run, step: Step, files: Mapping[str, Binding]) -> Iterator[Check]:
    if step.fresh == "none" or not files:
        return
    unknowable = Status.UNCHECKED if step.declares("fresh") else Status.SKIPPED
    try:
        states = {path: run.was_rewritten(path) for path in files}
    except Unavailable as error:
        yield STALE_OUTPUTS.check(unknowable, f"freshness was not judged, since {error.message}", remedy=error.remedy)
        return
    stale = [path for path, state in states.items() if state is False]
    unknown = [path for path, state in states.items() if state is None]
    fresh = len(files) - len(stale) - len(unknown)
    if len(stale) == len(files) or (stale and step.fresh == "all"):
        yield _staleness(run, step, files, stale)
    elif unknown and (step.fresh == "all" or not fresh):
        message = (
            f"freshness is not known for {counted(len(unknown), 'file')} that git ignores: {shortlist(unknown, 2)}"
        )
        yield STALE_OUTPUTS.check(
            unknowable, message, remedy=Remedy(for_person="Run `detect start` with this contract before the run.")
        )
    else:
        yield STALE_OUTPUTS.passed(f"the run changed {fresh} of {counted(len(files), 'output')}")


def _staleness(run: Run, step: Step, files: Mapping[str, Binding], stale: list[str]) -> Check:
    fresh = len(files) - len(stale)
    message = f"the run changed {fresh} of {len(files)} outputs; the rest are as they were at the base"
    if not fresh:
        message = f"{stale[0]} is as it was" if len(stale) == 1 else f"all {len(stale)} outputs are as they were"
        message += " at the base"
    if run.base_is_guessed:
        message += ", which is a guess"
    matrix: Matrix | None = None
    if fresh and len(step.produces) == 1 and all(files.values()):
        matrix = run.sets.matrix(step.produces[0].names, (files[path] for path in stale))
    return STALE_OUTPUTS.check(
        Status.WARN if run.base_is_guessed else Status.FAIL,
        message,
        expected=len(files),
        observed=fresh,
        missing=stale,
        matrix=matrix,
    )
