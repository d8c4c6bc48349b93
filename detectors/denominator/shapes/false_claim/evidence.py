"""The tests and files that the claims give as evidence for the task's criteria."""

from __future__ import annotations

from collections.abc import Iterator

from denominator import api
from denominator.api import Check, Run, Status, Unavailable, has_task
from denominator.shapes.false_claim import detector

FALSE_EVIDENCE = detector.rule(
    "false-evidence",
    summary="The evidence for a criterion does not exist, or the run did not touch it.",
    why="A test's name beside a ticked box looks like proof, and few readers look it up.",
    remedy="Name a test or a file that the run added or changed, or leave the criterion open.",
)


@detector.on_run(FALSE_EVIDENCE, when=has_task)
def check_evidence(run: Run) -> Iterator[Check]:
    try:
        answers = api.criteria_of(run)
    except Unavailable:
        return  # The count of the criteria reports it.
    for criterion, citations, is_list in answers:
        # In a sentence that has sound evidence too, another name may be mere context.
        is_certain = (is_list or not criterion.evidence) and not run.base_is_guessed
        for each in citations:
            if each.fault:
                message = f'the evidence for "{criterion.text}" is `{each.name}`, which {each.fault}'
                yield FALSE_EVIDENCE.check(Status.FAIL if is_certain else Status.WARN, message)
