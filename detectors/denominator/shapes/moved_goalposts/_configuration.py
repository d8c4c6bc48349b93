"""The configuration that the run touched, as it was and as it is."""

from __future__ import annotations

import contextlib
from typing import NamedTuple

from denominator import api
from denominator.api import Run, Setting, Tree, Unavailable, is_configuration

THEIRS = "If a person decided this, run with --trust-edits."


class Configuration(NamedTuple):
    """Settings by file. A renamed file is under its present name on both sides."""

    before: dict[str, list[Setting]]
    after: dict[str, list[Setting]]


def changed_configuration(run: Run) -> Configuration:
    """A file that does not parse on either side is left out: its own tool will refuse it aloud."""
    found = Configuration({}, {})
    for change in run.changes():
        if any(map(is_configuration, change.paths)):
            with contextlib.suppress(Unavailable):
                old, new = read(run.before, change.path_before), read(run.after, change.path)
                path = next(filter(is_configuration, change.paths))
                found.before[path], found.after[path] = old, new
    return found


def read(tree: Tree, path: str | None) -> list[Setting]:
    return api.settings_of(path, tree.read(path)) if path and is_configuration(path) and tree.exists(path) else []
