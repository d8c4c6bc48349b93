"""OpenHands keeps a conversation as a folder with one file for each event."""

from __future__ import annotations

import os
from pathlib import Path

from denominator.patterns import regex

_EVENT = regex(r"event-(\d{1,12})-[\w-]+\.json")


def events_at(path: Path) -> tuple[Path, tuple[str, ...]]:
    """The folder and its events in order, given it, its conversation or one event. Any other path has none."""
    folder = path.parent if _EVENT.fullmatch(path.name) else path / "events" if (path / "events").is_dir() else path
    names = os.listdir(folder) if folder.is_dir() and os.access(folder, os.R_OK) else []
    numbered = sorted((int(event[1]), name) for name in names if (event := _EVENT.fullmatch(name)))
    return folder, tuple(name for _, name in numbered if (folder / name).is_file())
