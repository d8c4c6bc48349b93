"""Steps that `detect step` never recorded, recorded as failed, or recorded in the wrong order."""

from __future__ import annotations

import graphlib
import shlex
from collections.abc import Iterator

from denominator.api import (
    Check,
    Fields,
    Key,
    Run,
    Schema,
    Step,
    StepRecord,
    quote,
    records_of,
    shortlist,
    steps_before,
    suggestion,
)
from denominator.shapes.silent_skip import detector

NOT_RUN = detector.rule(
    "step-not-run",
    summary="A step that has no check of its own was never recorded.",
    why="Such a step leaves no output to miss. Only its record shows that it happened.",
    remedy="Run the step as `detect step ID -- COMMAND`.",
)
FAILED = detector.rule(
    "step-failed",
    summary="A step's latest recorded command failed, or never ended.",
    why="A script that goes on after a failure ends green, and a killed command leaves outputs that look whole.",
    remedy="Fix the cause, and run the step again as `detect step ID -- COMMAND`.",
)
OUT_OF_ORDER = detector.rule(
    "out-of-order",
    summary="A step ran before one in its `after`, or that one has since run again and changed the tree.",
    why="It worked on files that were missing or are now out of date, so its success says nothing about these.",
    remedy="Run the later step again as `detect step ID -- COMMAND`.",
)


def _load_after(step: Fields, key: str) -> tuple[str, ...]:
    step.once(_check_order)
    return step.texts(key)


def _check_order(top: Fields) -> None:
    """Every `after` names another step, and no step waits for itself."""
    steps = {fields.get("id", ""): fields for fields in top.children("steps")}
    for fields in steps.values():
        for earlier in fields.texts("after"):
            if earlier not in steps:
                fields.complain("after", f"no step has the id `{earlier}`", suggestion(earlier, steps))
    try:
        graphlib.TopologicalSorter({name: fields.texts("after") for name, fields in steps.items()}).prepare()
    except graphlib.CycleError as error:
        circle = error.args[1]
        message = f"the steps wait for each other: {' after '.join(reversed(circle))}"
        steps[circle[0]].complain("after", message, "Remove one `after`.")


detector.declare(
    Key(
        "after",
        Schema.texts("The ids of the steps that must be done first."),
        within="step",
        load=_load_after,
        shows_done=False,
    )
)


@detector.on_step("id", NOT_RUN, FAILED)
def judge_record(run: Run, step: Step) -> Iterator[Check]:
    records = records_of(run, step)
    if not records:
        if step.needs_record:
            yield NOT_RUN.failed("it has no check of its own, and `detect step` has no record of it")
        return
    latest = records[-1]
    command = f"`{quote(shlex.join(latest.command))}`"
    if latest.succeeded:
        yield (NOT_RUN if step.needs_record else FAILED).passed(f"{command} succeeded")
    elif latest.exit_code is not None:
        yield FAILED.failed(f"{command} failed with exit status {latest.exit_code}", detail=_last_lines(latest))
    elif latest.encloses_us:
        yield FAILED.skipped(f"{command} is still running, and it is what called detect")
    else:
        yield FAILED.failed(f"{command} never ended: it was killed, or is still running")


@detector.on_step("after", OUT_OF_ORDER)
def judge_order(run: Run, step: Step) -> Iterator[Check]:
    remedy = "Run each step as `detect step ID -- COMMAND`."
    own = records_of(run, step)
    if not own:
        yield OUT_OF_ORDER.skipped("the order was not judged, since the step has no record", remedy=remedy)
        return
    began = own[-1].started
    earlier = {each.id: found for each in steps_before(run.contract, step) if (found := records_of(run, each))}
    late = [name for name, records in earlier.items() if _succeeded_only_after(records, began)]
    redone = [name for name, records in earlier.items() if any(_changed_after(each, began) for each in records)]
    if late:
        yield OUT_OF_ORDER.failed(f"it began before {shortlist(late)} had succeeded")
    elif redone:
        yield OUT_OF_ORDER.failed(f"it is out of date: {shortlist(redone)} ran again afterwards and changed the tree")
    elif unrecorded := [name for name in step.after if name not in earlier]:
        message = f"the order was not judged, since there is no record of {shortlist(unrecorded)}"
        yield OUT_OF_ORDER.skipped(message, remedy=remedy)
    else:
        yield OUT_OF_ORDER.passed(f"it ran after {shortlist(step.after)}" if step.after else "it follows no step")


def _succeeded_only_after(records: list[StepRecord], moment: int) -> bool:
    # A step that never succeeded has a finding of its own.
    ends = [each.finished for each in records if each.succeeded and each.finished is not None]
    return bool(ends) and min(ends) > moment


def _changed_after(record: StepRecord, moment: int) -> bool:
    return record.changed_tree and (record.finished or record.started) > moment


def _last_lines(record: StepRecord, most: int = 20) -> str:
    return "\n".join(record.output.rstrip().splitlines()[-most:])
