"""Changed files that could not be parsed, and so cannot be called clean."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Location, Remedy, Run, language_for
from denominator.shapes.verified_nothing import detector

UNPARSED = detector.rule(
    "unparsed-source",
    summary="A file that the run changed could not be read.",
    why="No rule can look inside it, so it could hold any problem.",
    remedy=Remedy(
        "Fix the file.",
        for_person="If it is not meant to be valid source, give it another suffix or waive this rule for it.",
    ),
)


@detector.on_run(UNPARSED)
def judge_parsing(run: Run) -> Iterator[Check]:
    for file in run.source.unread():
        language, place = language_for(file.path), Location(file.path, file.line)
        if language is None or not run.source.is_changed(file.path):
            continue
        if not language.is_installed:
            remedy = Remedy("Say that the file was not checked.", for_person="Install the parser, and run again.")
            yield UNPARSED.unchecked(f"{file.path} was not checked: {file.problem}", remedy=remedy, locations=[place])
        # Unofficial grammars reject some valid code, so their files are only listed as not judged.
        elif language.has_official_parser:
            message = f"{file.path} {'does not parse' if file.line else 'could not be read'}: {file.problem}"
            yield UNPARSED.unchecked(message, remedy=UNPARSED.remedy, locations=[place])
