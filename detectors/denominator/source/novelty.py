"""Which definitions the run added or changed, as opposed to moved, renamed or reformatted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TypeVar

from denominator.source.analyses.fingerprints import Fingerprint

_Fingerprints = Callable[[Iterable[str]], Mapping[str, list[Fingerprint]]]
_Key = TypeVar("_Key")


class Novelty:
    """`origins` maps each changed file to its path at the base, if it had one. `deleted` files are gone."""

    def __init__(
        self, origins: Mapping[str, str | None], deleted: Iterable[str], before: _Fingerprints, after: _Fingerprints
    ) -> None:
        self._origins = origins
        self._deleted = list(deleted)
        self._before = before
        self._after = after

    def is_new(self, path: str, line: int, renaming_counts: bool) -> bool:
        if path not in self._origins:
            return False
        new, renamed = self._new_and_renamed
        return (path, line) in new or (renaming_counts and (path, line) in renamed)

    @cached_property
    def _new_and_renamed(self) -> tuple[set[tuple[str, int]], set[tuple[str, int]]]:
        """Each definition of the base accounts for one of the present, so that a copy is new and a move is not."""
        before = self._before([*filter(None, self._origins.values()), *self._deleted])
        spare = Counter((path, old.qualified, old.digest) for path, found in before.items() for old in found)
        strangers = [
            (path, each)
            for path, found in self._after(self._origins).items()
            for each in found
            if not _take(spare, (self._origins[path] or "", each.qualified, each.digest))
        ]
        by_name = Counter((_own_name(qualified), digest) for _, qualified, digest in spare.elements())
        strangers = [
            (path, each) for path, each in strangers if not _take(by_name, (_own_name(each.qualified), each.digest))
        ]
        by_body = Counter((digest,) for _, digest in by_name.elements())
        renamed = {(path, each.line) for path, each in strangers if _take(by_body, (each.digest,))}
        return {(path, each.line) for path, each in strangers} - renamed, renamed


def _take(spare: Counter[_Key], key: _Key) -> bool:
    if spare[key] <= 0:
        return False
    spare[key] -= 1
    return True


def _own_name(qualified: str) -> str:
    return qualified.rpartition(".")[2]
