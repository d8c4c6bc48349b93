"""The absolute paths by which a command could get back to the original tree, and their replacement."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from denominator.patterns import regex

_ABSOLUTE = regex(r"""(?:\b[A-Za-z]:[\\/]|/)[^\s:;'"=,()<>|&]*""")
_EDITABLE_FILES = ("*.pth", "*.egg-link", "_*editable*.py", "_*_impl_*.py")


class Addresses:
    """What some texts (a command, variables) call the tree, and the virtual environments of theirs that lead to it."""

    def __init__(self, top: Path, texts: Iterable[str]) -> None:
        self.top = top
        named = {Path(word) for text in texts for word in (*_ABSOLUTE.findall(text), *text.split(os.pathsep))}
        places = sorted({place for path in named if path.is_absolute() for place in (path, *path.parents)})
        self.spellings = {top, *(place for place in places if os.path.realpath(place) == str(top))}
        self.environments = [place for place in places if place != top and self._leads_to_tree(place)]

    def _leads_to_tree(self, place: Path) -> bool:
        if not is_environment(place):
            return False
        if place.resolve().is_relative_to(self.top):
            return True
        folders = (*place.glob("lib/*/site-packages"), place / "Lib/site-packages")
        files = (file for folder in folders for pattern in _EDITABLE_FILES for file in folder.glob(pattern))
        texts = [os.fsdecode(file.read_bytes()) for file in files if os.access(file, os.R_OK)]
        return any(str(spelling) in text for text in texts for spelling in self.spellings)


class Redirection:
    """Replaces whole paths only: `/srv/shop` is in neither `/srv/shop2` nor `/old/srv/shop`."""

    def __init__(self, moves: Mapping[Path, Path]) -> None:
        self._moves = {str(old): str(new) for old, new in moves.items()}
        choices = "|".join(map(re.escape, sorted(self._moves, key=len, reverse=True)))
        start = r"""(?:(?<![\w.~}/)*-])|(?<=file://)|(?<=\s-[A-Za-z])|(?<=^-[A-Za-z])|(?<=:-))"""
        self._pattern = re.compile(rf"{start}(?:{choices})(?![\w.+@~-])")

    def __call__(self, text: str) -> str:
        return self._pattern.sub(lambda found: self._moves[found[0]], text)


def is_environment(folder: Path) -> bool:
    return os.path.isfile(folder / "pyvenv.cfg")
