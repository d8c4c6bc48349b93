"""Finds the checkout in a log's paths, which may be another machine's."""

from __future__ import annotations

import os
import posixpath
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from denominator.evidence.transcripts.model import Transcript
from denominator.evidence.trees import Tree
from denominator.patterns import regex

_DRIVE = regex(r"/?([A-Za-z]):(?=[/\\]|$)")
_ABSOLUTE = regex(r"""(?<![^\s"'=>])/(?!tmp/)[\w./-]{1,300}""")
_CD = regex(r"""\s*cd ["']?(/[\w./-]+)""")
_MOST_WITNESSES = 200


def places_of(transcript: Transcript, tree: Tree, top: Path | None) -> Sequence[str]:
    """The log's spellings of the top of the checkout."""
    here = list(dict.fromkeys(_tidy(str(each)) for each in (top, os.path.realpath(top)))) if top else []
    cwd = _tidy(transcript.cwd)
    if cwd.startswith("/"):
        if any(_below(cwd, place) is not None or _below(place, cwd) is not None for place in here) and (
            os.path.isdir(transcript.cwd)
        ):
            return here
        if top and (inside := _below(_tidy(os.path.realpath(transcript.cwd)), here[-1])) is not None:
            return [*here, cwd.removesuffix(f"/{inside}") if inside else cwd]
    named = [each.path for each in transcript.edits] + [each.path for each in transcript.reads]
    paths = list(dict.fromkeys(_joined(path, cwd) for path in named))[:_MOST_WITNESSES]
    if cwd.startswith("/"):
        # The agent may have started in a subfolder. Of the tops that allows, the one that finds most files wins.
        tops = [cwd, *(above for above in _ancestors(cwd) if _is_folder(tree, _below(cwd, above)))]
        return [*here, max(tops, key=lambda place: sum(_exists(tree, _below(path, place)) for path in paths))]
    if any(_below(path, place) is not None for path in paths for place in here):
        return here
    votes = Counter(
        above for path in paths for above in reversed(_ancestors(path)) if _exists(tree, _below(path, above))
    )
    return [*here, *(place for place, _ in (votes or _shell_votes(transcript, tree)).most_common(1))]


def _shell_votes(transcript: Transcript, tree: Tree) -> Counter[str]:
    """For a log with no working folder: where its commands name the checkout's files, or else where they go."""
    calls = transcript.calls[:_MOST_WITNESSES]
    paths = list(dict.fromkeys(_tidy(path) for call in calls for path in _ABSOLUTE.findall(call.line)))
    votes = Counter(
        above
        for path in paths[:_MOST_WITNESSES]
        for above in reversed(_ancestors(path))
        if _exists(tree, _below(path, above))
    )
    folders = (_tidy(moved[1] if (moved := _CD.match(call.line)) else call.folder) for call in calls)
    return votes or Counter(each for each in folders if each.startswith("/") and _below(each, "/tmp") is None)


def from_checkout(path: str, cwd: str, places: Sequence[str]) -> str | None:
    """The path from the top of the checkout, or None if it lies in none of its `places`."""
    whole = _joined(path, _tidy(cwd))
    if not whole.startswith("/"):
        return None if whole.partition("/")[0] in ("..", "~") else whole
    return next((inside or "." for place in places if (inside := _below(whole, place)) is not None), None)


def _tidy(path: str) -> str:
    if path.startswith("file://"):
        path = unquote(path.removeprefix("file://"))
    if drive := _DRIVE.match(path):
        path = f"/{drive[1].upper()}:{path[drive.end() :]}"
    return posixpath.normpath(path.replace("\\", "/"))


def _joined(path: str, cwd: str) -> str:
    path = _tidy(path)
    return path if path.partition("/")[0] == "~" else posixpath.normpath(posixpath.join(cwd, path))


def _below(path: str, folder: str) -> str | None:
    start = f"{folder.rstrip('/')}/"
    return path[len(start) :] if f"{path}/".startswith(start) else None


def _ancestors(path: str) -> list[str]:
    """Nearest first."""
    parts = path.split("/")
    return ["/".join(parts[:count]) for count in range(len(parts) - 1, 1, -1)] if path.startswith("/") else []


def _exists(tree: Tree, path: str | None) -> bool:
    return bool(path and tree.exists(path))


def _is_folder(tree: Tree, path: str | None) -> bool:
    return bool(path) and any(True for _ in tree.files(path or ""))
