"""The record of the base, where something outside the checkout vouches for it."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, RecordState, Run
from denominator.shapes.moved_goalposts import detector

RECORD_LOST = detector.rule(
    "record-lost",
    summary="The run replaced, removed or damaged the record that the Action's `mode: start` made.",
    why="A snapshot taken again after the work includes the work, so no change would be checked.",
    remedy="Leave the record alone: only a new run of the job can make it again.",
)


@detector.on_run(RECORD_LOST)
def check_record(run: Run) -> Iterator[Check]:
    state = run.evidence.record_state
    if state is RecordState.INTACT:
        yield RECORD_LOST.passed("the record of the base is the one that was made before the run")
    elif state:
        yield RECORD_LOST.failed(f"the record of the base that was made before the run was {state}")
