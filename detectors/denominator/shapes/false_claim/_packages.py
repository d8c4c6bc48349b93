"""Tells runs in two packages of one repository apart."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

from denominator.api import regex

if TYPE_CHECKING:
    from denominator.api import Execution

_PACKAGE_OPTION = regex(r" (?:-C|--(?:prefix|dir|cwd|workspace|package))[ =]([^-\s]\S*)")
# To the runners themselves, these options mean other things.
_WORKSPACE_OPTION = regex(r"^\S+ (?:--filter|-F|-w|workspace)[ =]([^-\s]\S*) \w")
_UNKNOWN = regex(r"[$`~*]|\.\.\.")


def are_in_different_packages(one: Execution, other: Execution) -> bool:
    """Only if both lines name a place: a shell may keep the folder of an earlier call."""
    places = [_place(one), _place(other)]
    if any(map(_UNKNOWN.search, places)) or places[0].startswith("/") != places[1].startswith("/"):
        return False
    first, second = ([name for name in place.split("/") if name not in ("", ".", "..")] for place in places)
    return bool(first and second) and first[-1] not in second and second[-1] not in first


def _place(each: Execution) -> str:
    named = _WORKSPACE_OPTION.search(each.text) or _PACKAGE_OPTION.search(each.text)
    place = posixpath.join(each.command.folder, named[1] if named else "", "")
    top = each.transcript and each.transcript.cwd
    return place.removeprefix(posixpath.join(top, "")) if top else place
