"""Edits that the agent made outside its checkout, and whether they were meant for this project."""

from __future__ import annotations

import contextlib
import os
import posixpath
import re

from denominator.errors import Unavailable
from denominator.evidence.transcripts.model import Transcript
from denominator.patterns import regex
from denominator.plugin.run import Run
from denominator.plugin.transcripts import local_path

_AGENTS_OWN = regex(r"/\.(claude|codex|gemini)(/(?!worktrees/)|\.json$)")
_TEMPORARY = regex(
    r"(/private)?(/tmp|/var/tmp|/var/folders/[^/]+/[^/]+/T)/|/dev/|.*/(_temp|AppData/Local/Temp)/", re.IGNORECASE
)
_HOME = r"(/home/[^/]+|/Users/[^/]+|/root|~|\w:/Users/[^/]+)"
_NO_PROJECT = regex(rf"{_HOME}/(\.(?!(claude|codex)/worktrees/)|[^/]+$)|/(etc|usr/(?!src/)|var/log)")
_IN_ANY_PROJECT = regex(
    r"\..*|(readme|license|changelog|notes|todo|claude|agents|makefile|dockerfile|package|pyproject|cargo|go|setup|"
    r"requirements|tsconfig|config|settings|main|index|__init__|conftest)(\.\w+)?",
    re.IGNORECASE,
)


def stray_edits(run: Run, transcript: Transcript) -> dict[str, bool]:
    """Each edited file outside the checkout, but for scratch and the agent's own; True if it is surely misplaced."""
    paths = dict.fromkeys(edit.path for edit in transcript.edits)
    outside = [path for path in paths if local_path(run, transcript, path) is None]
    if not outside:
        return dict.fromkeys(paths if _worked_in_a_twin(run, transcript) else (), True)
    worked_here = len(outside) < len(paths) or bool(_changed(run))
    cwd = transcript.cwd.replace("\\", "/")
    strays = {}
    for written in outside:
        path = posixpath.normpath(posixpath.join("" if written[1:2] == ":" else cwd, written.replace("\\", "/")))
        if _AGENTS_OWN.search(path) or _is_here(run, path):
            continue
        is_copy = _looks_like_ours(run, path, worked_here)
        if temporary := _TEMPORARY.match(path):
            # Among temporary files only a checkout counts: one beside the agent's own, or one that is still there.
            folder, _, below = path[temporary.end() :].partition("/")
            is_beside = "/" in below and cwd.startswith(f"{temporary[0]}{folder}/")
            if is_copy and (is_beside or _checkout_of(path)):
                strays[path] = is_beside or not worked_here
        else:
            strays[path] = not _NO_PROJECT.match(path) and (is_copy or (bool(cwd) and not worked_here))
    return strays


def _changed(run: Run) -> list[str] | None:
    """None if the run is unknown."""
    with contextlib.suppress(Unavailable):
        return [change.path for change in run.work()]
    return None


def _looks_like_ours(run: Run, path: str, worked_here: bool) -> bool:
    """Whether the path ends in one of this project's files. A name that any project has is weak evidence."""
    parts = path.split("/")
    endings = ["/".join(parts[at:]) for at in range(1, len(parts))]
    if worked_here and _IN_ANY_PROJECT.fullmatch(parts[-1]):
        endings = endings[:-1]
    if any(run.history.before.exists(ending) or run.history.after.exists(ending) for ending in endings):
        return True
    other, top = _checkout_of(path), run.evidence.top
    return bool(other and top and _are_one_project(other, str(top)))


def _is_here(run: Run, path: str) -> bool:
    top = run.evidence.top
    return top is not None and os.path.realpath(path).startswith(os.path.join(os.path.realpath(top), ""))


def _worked_in_a_twin(run: Run, transcript: Transcript) -> bool:
    """Whether the agent's whole session was in another checkout, and none of it arrived here."""
    top = run.evidence.top
    if top is None or not transcript.edits or _changed(run) != []:
        return False
    if not os.path.isabs(transcript.cwd):
        # Without the agent's folder, paths that are not ours pass for another machine's only if their edits arrived.
        return all(os.path.isabs(edit.path) and not _is_here(run, edit.path) for edit in transcript.edits)
    other = _checkout_of(os.path.join(transcript.cwd, "."))
    return bool(other and not os.path.samefile(other, top) and _are_one_project(other, str(top)))


def _checkout_of(path: str) -> str | None:
    while (folder := os.path.dirname(path)) != path:
        if os.path.exists(os.path.join(folder, ".git")):
            return folder
        path = folder
    return None


def _are_one_project(one: str, other: str) -> bool:
    """Whether two checkouts hold mostly the same names, and a telling one among them."""
    try:
        ours, theirs = ({*os.listdir(folder)} - {".git"} for folder in (one, other))
    except OSError:
        return False
    shared = ours & theirs
    return 3 * len(shared) >= 2 * max(len(ours), len(theirs)) and not all(map(_IN_ANY_PROJECT.fullmatch, shared))
