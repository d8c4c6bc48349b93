"""The agent edited the checkout that is being judged, and no other."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import (
    Check,
    Location,
    Run,
    Status,
    Unavailable,
    counted,
    has_transcript,
    shortlist,
    stray_edits,
    transcripts_of,
)
from denominator.shapes.wrong_target import detector

OTHER_CHECKOUT = detector.rule(
    "other-checkout",
    summary="The agent edited project files outside its own checkout.",
    why="The edits succeed and the agent reports them, but they are not in the tree that will be merged.",
    remedy="Make the edits in this checkout, and undo them in the other place.",
)


@detector.on_run(OTHER_CHECKOUT, when=has_transcript)
def find_stray_edits(run: Run) -> Iterator[Check]:
    try:
        transcripts = transcripts_of(run)
    except Unavailable:
        # silent-skip says why the log cannot be had.
        return
    for transcript in transcripts:
        strays = stray_edits(run, transcript)
        certain = [path for path, is_certain in strays.items() if is_certain]
        if paths := certain or list(strays):
            where = "in another checkout" if certain else "outside its checkout"
            yield OTHER_CHECKOUT.check(
                Status.FAIL if certain else Status.WARN,
                f"the agent edited {counted(len(paths), 'file')} {where}: {shortlist(paths)}",
                locations=[Location(transcript.path)],
            )
        elif transcript.edits:
            yield OTHER_CHECKOUT.passed("the agent's edit tools touched no other checkout")
