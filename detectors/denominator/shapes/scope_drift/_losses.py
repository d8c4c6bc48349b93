"""The lines that a run removed, and that stand nowhere in the tree any more."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from denominator.api import ChangeKind, Run, Tree, Unavailable, decode, is_binary

_HEAD_BYTES = 8192


def lines_of(tree: Tree, path: str) -> list[str]:
    """A text file's lines that are not blank, less their indentation. Raises `Unavailable` if it is too large."""
    try:
        with tree.open(path) as stream:
            if is_binary(stream.read(_HEAD_BYTES)):
                return []
    except Unavailable:
        return []
    # A list's last item gains a comma when another is added.
    return [line.removesuffix(",") for line in map(str.strip, decode(tree.read(path)).split("\n")) if line]


def lost_lines(run: Run, removed: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Those of each file's `removed` lines that no file holds now. Changed files are read first."""
    missing = {line for lines in removed.values() for line in lines}
    changed = [each.path for each in run.changes() if each.kind is not ChangeKind.DELETED]
    for path in dict.fromkeys([*changed, *(run.after.project_files() if missing else ())]):
        if not missing:
            break
        try:
            missing.difference_update(lines_of(run.after, path))
        except Unavailable:
            continue
    return {path: [line for line in lines if line in missing] for path, lines in removed.items()}
