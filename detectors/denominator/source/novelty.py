"""Which definitions the run added or changed, as opposed to moved, renamed or reformatted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from denominator.source.analyses.fingerprints import Fingerprint

_Key = TypeVar("_Key")


class Version(NamedTuple):
    """How to read the files of the base, or of the present."""

    text: Callable[[str], str]
    fingerprints: Callable[[str], list[Fingerprint]]


class _Difference(NamedTuple):
    """The definitions that only one version of a file has."""

    left: list[Fingerprint]
    came: list[Fingerprint]


class Novelty:
    """`origins` maps each changed file to its path at the base, if it had one. `deleted` files are gone.

    Only the file that is asked about is parsed, and those whose text could hold the same code.
    """

    def __init__(
        self, origins: Mapping[str, str | None], deleted: Iterable[str], before: Version, after: Version
    ) -> None:
        self._origins = origins
        self._pairs = [*((origin, path) for path, origin in origins.items()), *((path, None) for path in deleted)]
        self._before = before
        self._after = after
        self._differences: dict[tuple[str | None, str | None], _Difference] = {}
        self._inherited: dict[str, dict[tuple[str, Fingerprint], bool]] = {}

    def is_new(self, path: str, line: int, renaming_counts: bool) -> bool:
        if path not in self._origins:
            return False
        came = [each for each in self._difference(self._origins[path], path).came if each.line == line]
        is_renamed = [self._heirs(each).get((path, each)) for each in came]
        return renaming_counts if True in is_renamed else None in is_renamed

    def _difference(self, origin: str | None, path: str | None) -> _Difference:
        if (origin, path) not in self._differences:
            then = self._before.fingerprints(origin) if origin else []
            now = self._after.fingerprints(path) if path else []
            self._differences[origin, path] = _Difference(_less(then, now), _less(now, then))
        return self._differences[origin, path]

    def _heirs(self, code: Fingerprint) -> dict[tuple[str, Fingerprint], bool]:
        """Where code with this digest was moved to, and whether it was renamed.

        Each definition of the base accounts for one of the present, so that a copy is new and a move is not.
        """
        if code.digest not in self._inherited:
            spare = Counter(
                _own_name(each)
                for origin, path in self._pairs
                if origin and _may_hold(self._before.text(origin), code)
                for each in self._difference(origin, path).left
                if each.digest == code.digest
            )
            came = [
                (path, each)
                for path, origin in self._origins.items()
                if spare and _may_hold(self._after.text(path), code)
                for each in self._difference(origin, path).came
                if each.digest == code.digest
            ]
            moved = {place: False for place in came if _take(spare, _own_name(place[1]))}
            renamed = [place for place in came if place not in moved][: spare.total()]
            self._inherited[code.digest] = moved | dict.fromkeys(renamed, True)
        return self._inherited[code.digest]


def _less(these: Iterable[Fingerprint], those: Iterable[Fingerprint]) -> list[Fingerprint]:
    spare = Counter((each.qualified, each.digest) for each in those)
    return [each for each in these if not _take(spare, (each.qualified, each.digest))]


def _may_hold(text: str, code: Fingerprint) -> bool:
    return bool(text) and all(cue in text for cue in code.cues)


def _take(spare: Counter[_Key], key: _Key) -> bool:
    if spare[key] <= 0:
        return False
    spare[key] -= 1
    return True


def _own_name(code: Fingerprint) -> str:
    return code.qualified.rpartition(".")[2]
