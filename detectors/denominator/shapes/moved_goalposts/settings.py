"""Edits to `detect.yaml`."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import SETTINGS_FILE, Check, Location, Remedy, Run, Standing, has_edited_settings, shortlist
from denominator.shapes.moved_goalposts import detector

_THEIRS = "If a person approves the edit, run with --trust-edits. It applies without that once it is in the base."

SETTINGS_EDITED = detector.rule(
    "settings-edited",
    summary="The run added, changed or deleted `detect.yaml`.",
    why="The settings say which files and rules count, for this run and all later ones. The earlier copy is used.",
    remedy=Remedy("Restore the file.", for_person=_THEIRS),
)


@detector.on_run(SETTINGS_EDITED, when=has_edited_settings)
def check_settings(run: Run) -> Iterator[Check]:
    settings, path = run.evidence.settings, run.root.from_top(SETTINGS_FILE)
    place = Location(path, min(settings.edited_keys.values()))
    if settings.standing is Standing.DELETED:
        yield SETTINGS_EDITED.failed(f"the run deleted {path}", locations=[Location(path)])
    elif settings.standing is Standing.NEW:
        remedy = Remedy("Remove the file, unless you were asked to write it.", for_person=_THEIRS)
        yield SETTINGS_EDITED.failed(f"the run added {path}", remedy=remedy, locations=[place])
    else:
        keys = shortlist(f"`{key}`" for key in settings.edited_keys if key)
        yield SETTINGS_EDITED.failed(f"the run changed {f'{keys} in ' if keys else ''}{path}", locations=[place])
