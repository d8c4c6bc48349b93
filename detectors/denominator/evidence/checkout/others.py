"""Looks at the disk outside the checkout, for other checkouts."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path


def checkout_of(path: str) -> str | None:
    """The top of the git checkout that holds a file."""
    while (folder := os.path.dirname(path)) != path:
        if os.path.exists(os.path.join(folder, ".git")):
            return folder
        path = folder
    return None


def lies_in(top: Path | None, path: str) -> bool:
    """Whether a path leads into the folder, by any link."""
    return top is not None and os.path.realpath(path).startswith(os.path.join(os.path.realpath(top), ""))


def is_same_folder(one: str, other: Path) -> bool:
    return os.path.samefile(one, other)


def top_names(folder: str | Path) -> set[str]:
    """The names at the top of a checkout, or none if it cannot be listed."""
    with contextlib.suppress(OSError):
        return set(os.listdir(folder)) - {".git"}
    return set()
