"""A merge of the run's that loses what one side had added."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from denominator.api import Check, Location, Run, Unavailable, counted, has_merges, regex, shortlist
from denominator.shapes.wrong_target import detector

MERGE_DROPPED = detector.rule(
    "merge-dropped-lines",
    summary="A merge that the run made left out lines which one side had added.",
    why="The merge succeeds and lists the other side's commits as merged, so nobody sees that their work is gone.",
    remedy="Put the lines back, so that the result holds the work of both sides.",
)

# A tool writes these anew after a merge.
_LOCK_FILE = regex(r"(?:[.-]lock(?:\.json|\.ya?ml|file)?|(?:^|/)go\.sum|shrinkwrap\.json)$")
_SHOWN_LINES = 12


@detector.on_run(MERGE_DROPPED, when=has_merges)
def find_dropped_lines(run: Run) -> Iterator[Check]:
    renamed = {change.renamed_from: change.path for change in run.changes()}
    for dropped in run.history.dropped_lines():
        path = run.root.from_top(dropped.path)
        path = renamed.get(path, path)
        present = _lines(run, path)
        lost = [line for line in dropped.lines if line not in present]
        if lost and not _LOCK_FILE.search(path):
            whose = shortlist(dropped.authors) or "one side"
            yield MERGE_DROPPED.warned(
                f"the merge {dropped.merge[:10]} dropped {counted(len(lost), 'line')} that {whose} added to {path}",
                locations=[Location(path)],
                detail="\n".join(lost[:_SHOWN_LINES]),
            )


def _lines(run: Run, path: str) -> set[str]:
    with contextlib.suppress(Unavailable):
        return {line.strip() for line in run.after.read(path).decode("utf-8-sig", "replace").split("\n")}
    return set()
