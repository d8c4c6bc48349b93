"""When files were last written. A checkout or a copy resets that, so it only ever adds to other evidence."""

from __future__ import annotations

import contextlib

from denominator.plugin.run import Run


def modified_at(run: Run, path: str) -> float:
    """Seconds since 1970, or 0 for a tree that is not on disk. A removed file has the time of its nearest folder."""
    if run.evidence.top is None:
        return 0
    place = run.evidence.top / run.root.folder / path
    for each in (place, *place.parents):
        with contextlib.suppress(OSError):
            return each.lstat().st_mtime
    return 0
