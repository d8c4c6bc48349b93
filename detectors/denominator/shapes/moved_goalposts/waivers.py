"""Waivers that the run gave itself, and waivers that no longer do anything."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import LANGUAGES, Check, Remedy, Run, Turn, waivers_of
from denominator.shapes.moved_goalposts import detector

NEW_WAIVER = detector.rule(
    "new-waiver",
    summary="The run added a waiver.",
    why="A waiver is a person's decision. One that the run wrote for itself is not honoured.",
    remedy=Remedy(
        "Remove the waiver and fix what it hides.",
        for_person="Or, if a person approves it, run with --trust-edits until it is merged.",
    ),
    languages=LANGUAGES,
)
IDLE_WAIVER = detector.rule(
    "idle-waiver",
    summary="A waiver matches no finding, or gives no reason.",
    why="A waiver that is no longer needed could hide a new finding.",
    remedy=Remedy("Remove the waiver.", for_person="Or correct its code and place."),
)


@detector.on_run(NEW_WAIVER)
def find_new(run: Run) -> Iterator[Check]:
    for waiver in run.once(waivers_of):
        if waiver.is_new:
            message = f"the run added a waiver for {', '.join(waiver.codes)} in {waiver.location.path}"
            yield NEW_WAIVER.failed(message, locations=[waiver.location])


@detector.on_run(IDLE_WAIVER, turn=Turn.REVIEWS)
def find_idle(run: Run) -> Iterator[Check]:
    for waiver in run.once(waivers_of):
        if not waiver.reason and not waiver.is_new:
            remedy = Remedy(for_person="Write it as `detect: allow CODE -- reason`.")
            yield IDLE_WAIVER.warned(
                "a waiver without a reason is not honoured", remedy=remedy, locations=[waiver.location]
            )
    for waiver in run.idle_waivers:
        yield IDLE_WAIVER.warned(
            f"the waiver for {', '.join(waiver.codes)} matches nothing", locations=[waiver.location]
        )
