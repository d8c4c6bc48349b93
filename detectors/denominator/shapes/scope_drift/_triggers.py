"""Whether a run did what a rule starts from. Asking here saves importing the rule."""

from __future__ import annotations

import io

from denominator.api import Change, ChangeKind, Run, Tree, Unavailable

_FEWEST_BYTES = 80
MANY_FILES = 10


def shrinks_much(run: Run) -> bool:
    try:
        changes = run.changes()
    except Unavailable:
        if run.everything:
            return False
        raise
    deleted = sum(each.kind is ChangeKind.DELETED for each in changes)
    return deleted >= MANY_FILES or any(is_halved(run, each) for each in changes)


def is_halved(run: Run, change: Change) -> bool:
    """Whether a file is still there, at less than half its size."""
    if change.path_before is None or change.kind is ChangeKind.DELETED:
        return False
    try:
        return _size(run.before, change.path_before) > max(2 * _size(run.after, change.path), _FEWEST_BYTES)
    except Unavailable:
        return False


def _size(tree: Tree, path: str) -> int:
    with tree.open(path) as stream:
        return stream.seek(0, io.SEEK_END)
