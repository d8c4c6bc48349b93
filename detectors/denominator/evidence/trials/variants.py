"""Contents that carry a mode, and the variant that takes changes away."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from denominator.errors import Unavailable
from denominator.evidence.checkout.scratch import copying
from denominator.evidence.history import History
from denominator.evidence.probes import Variant
from denominator.model import Remedy


class Link(bytes):
    """The target of a symbolic link."""


class Program(bytes):
    """The content of an executable file."""


class Document(bytes):
    """The content of a file that is not executable. Plain bytes keep the mode of the file that they replace."""


def reversal(history: History, top: Path, paths: Iterable[str]) -> Variant:
    if not history.has_past:
        raise Unavailable(
            "there is no earlier state to go back to", Remedy(for_person="Run `detect start` before the run.")
        )
    # A checkout, unlike a blob, has been through git's filters and line-end rules.
    with history.base_folder() as base, copying():
        return {path: _content(history, top, base, path) for path in paths}


def _content(history: History, top: Path, base: Path, path: str) -> bytes | None:
    place = base / path
    if place.is_symlink() and Path(os.readlink(place)) == top / path:
        # The base's folder only borrows this one from the present.
        return history.before.read(path) if history.before.exists(path) else None
    if os.path.realpath(place.parent) != str(place.parent):
        return None
    if place.is_symlink():
        return Link(os.fsencode(os.readlink(place)))
    if not place.is_file():
        return None
    return (Program if place.stat().st_mode & stat.S_IXUSR else Document)(place.read_bytes())
