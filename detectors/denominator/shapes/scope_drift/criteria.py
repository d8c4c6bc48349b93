"""`--task`: the criteria that the claims answer with evidence, out of all."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from denominator import api
from denominator.api import Check, Remedy, Run, Unavailable, counted, has_task, shortlist
from denominator.shapes.scope_drift import detector

UNMET_CRITERIA = detector.rule(
    "unmet-criteria",
    summary="Some of the task's criteria have no evidence in the claims.",
    why="An agent meets the easy criteria, and its description is silent about the rest.",
    remedy="Meet each criterion. Repeat it as a ticked item in the description or the final message, followed by a "
    "test or a file that the run added or changed for it, in backticks.",
)
SAME_EVIDENCE = detector.rule(
    "same-evidence",
    summary="One test or file is the evidence for every criterion.",
    why="Naming the one edited file on every line answers the list and shows nothing.",
    remedy="Name the test that shows each criterion.",
)


@detector.on_run(UNMET_CRITERIA, SAME_EVIDENCE, when=has_task)
def check_criteria(run: Run) -> Iterator[Check]:
    for reason in run.evidence.record.unfetched:
        yield UNMET_CRITERIA.unchecked(reason, remedy=Remedy(for_person="Correct that, then run the check again."))
    try:
        yield from _count(run) if run.evidence.record.tasks else ()
    except Unavailable as error:
        yield UNMET_CRITERIA.unchecked(f"the criteria were not judged, since {error.message}", remedy=error.remedy)


def _count(run: Run) -> Iterator[Check]:
    names = shortlist(task.name for task in run.evidence.record.tasks)
    answers = api.criteria_of(run)
    if not answers:
        remedy = Remedy(for_person='List them as a task list, or under a heading such as "Acceptance criteria".')
        yield UNMET_CRITERIA.skipped(f"there are no criteria in {names}", remedy=remedy)
        return
    criteria = tuple(each.criterion for each in answers)
    missing = [each.text for each in criteria if each.lapse]
    total, met = counted(len(criteria), "criterion", "criteria"), len(criteria) - len(missing)
    if api.claims_of(run):
        verdict = UNMET_CRITERIA.failed if missing else UNMET_CRITERIA.passed
        message = f"evidence for {met} of {total} in {names}"
        if on_trust := sum(not each.lapse and not each.evidence for each in criteria):
            message += f", counting {on_trust} ticked without evidence"
        check = verdict(message, expected=len(criteria), observed=met, unit="criteria", missing=missing)
    else:
        remedy = Remedy(UNMET_CRITERIA.remedy, for_person="Pass that text with --claims, or the log with --transcript.")
        message = f"there is no description or final message to compare with the {total} in {names}"
        check = UNMET_CRITERIA.unchecked(message, remedy=remedy)
    yield replace(check, criteria=criteria)
    cited = [[each for each in answer.citations if each.touched] for answer in answers]
    if not missing and sum(map(bool, cited)) > 1 and len({each.touched for some in cited for each in some}) == 1:
        name = next(each.name for some in cited for each in some)
        yield SAME_EVIDENCE.warned(f"`{name}` is the only evidence for all {total}")
