"""The agent edited the checkout that is being judged, and no other."""

from __future__ import annotations

import contextlib
import os
import posixpath
import re
from collections.abc import Iterator

from denominator.api import (
    Check,
    Location,
    Run,
    Status,
    Transcript,
    Unavailable,
    checkout_of,
    counted,
    has_transcript,
    is_same_folder,
    lies_in,
    local_path,
    regex,
    shortlist,
    top_names,
    transcripts_of,
)
from denominator.shapes.wrong_target import detector

OTHER_CHECKOUT = detector.rule(
    "other-checkout",
    summary="The agent edited project files outside its own checkout.",
    why="The edits succeed and the agent reports them, but they are not in the tree that will be merged.",
    remedy="Make the edits in this checkout, and undo them in the other place.",
)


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
        if _AGENTS_OWN.search(path) or lies_in(run.evidence.top, path):
            continue
        is_copy = _looks_like_ours(run, path, worked_here)
        if temporary := _TEMPORARY.match(path):
            # Among temporary files only a checkout counts: one beside the agent's own, or one that is still there.
            folder, _, below = path[temporary.end() :].partition("/")
            is_beside = "/" in below and cwd.startswith(f"{temporary[0]}{folder}/")
            if is_copy and (is_beside or checkout_of(path)):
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
    other, top = checkout_of(path), run.evidence.top
    return bool(other and top and _are_one_project(other, str(top)))


def _worked_in_a_twin(run: Run, transcript: Transcript) -> bool:
    """Whether the agent's whole session was in another checkout, and none of it arrived here."""
    top = run.evidence.top
    if top is None or not transcript.edits or _changed(run) != []:
        return False
    if not os.path.isabs(transcript.cwd):
        # Without the agent's folder, paths that are not ours pass for another machine's only if their edits arrived.
        return all(os.path.isabs(edit.path) and not lies_in(run.evidence.top, edit.path) for edit in transcript.edits)
    other = checkout_of(os.path.join(transcript.cwd, "."))
    return bool(other and not is_same_folder(other, top) and _are_one_project(other, str(top)))


def _are_one_project(one: str, other: str) -> bool:
    """Whether two checkouts hold mostly the same names, and a telling one among them."""
    ours, theirs = top_names(one), top_names(other)
    shared = ours & theirs
    return 3 * len(shared) >= 2 * max(len(ours), len(theirs)) and not all(map(_IN_ANY_PROJECT.fullmatch, shared))
