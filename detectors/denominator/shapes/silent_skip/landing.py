"""A run that had to change something."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Run, counted, real_work
from denominator.shapes.silent_skip import detector

NOTHING_CHANGED = detector.rule(
    "nothing-changed",
    summary="The run changed nothing, though `lands` is set.",
    why="An agent whose tools were denied, or that only described its plan, still exits zero.",
    remedy="Do the work. If the agent could not, its log says why: look for denied tools and early errors. "
    "Files that git ignores do not count as work.",
)


@detector.on_contract("lands", NOTHING_CHANGED)
def find_empty_run(run: Run) -> Iterator[Check]:
    if work := real_work(run):
        yield NOTHING_CHANGED.passed(f"changed {counted(len(work), 'file')}")
    else:
        only = " apart from the contract and its own records" if run.changes() else ""
        yield NOTHING_CHANGED.failed(f"the run changed nothing{only}")
