"""A changed Python file that does not parse cannot be called clean."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Location, Remedy, Run
from denominator.shapes.verified_nothing import detector

UNPARSED = detector.rule(
    "unparsed-source",
    summary="A Python file that the run changed could not be read.",
    why="No rule can look inside it, so their silence about it means nothing.",
    remedy=Remedy(
        "Mend the file.",
        for_person="If it is not meant to be valid Python, give it another suffix or waive this rule for it.",
    ),
)


@detector.on_run(UNPARSED)
def judge_parsing(run: Run) -> Iterator[Check]:
    for file in run.source.unread():
        # Other languages' grammars reject some valid code, so their files are only listed as not judged.
        if file.language == "python" and run.source.is_changed(file.path):
            yield UNPARSED.unchecked(
                f"{file.path} {'does not parse' if file.line else 'could not be read'}: {file.problem}",
                remedy=UNPARSED.remedy,
                locations=[Location(file.path, file.line)],
            )
