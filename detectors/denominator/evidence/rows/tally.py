"""What one table holds, gathered in a single pass."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from denominator.model import Location

if TYPE_CHECKING:
    from denominator.evidence.rows.reading import Rows

# `none`, `NA` and `unknown` are real answers too often.
_PLACEHOLDERS = frozenset(
    {"", "n/a", "#n/a", "<na>", "null", "undefined", "todo", "tbd", "fixme", "placeholder"}
    | {"-", "--", "?", "??", "???", "...", "…"}
)
_MOST_PLACES = 1000
_EXAMPLES = 5


@dataclass
class FaultyRows:
    """The name of each row with one kind of fault, and its place. Of very many, only a few examples are placed."""

    names: list[str] = field(default_factory=list)
    places: list[Location] = field(default_factory=list)

    def add(self, name: str, path: str, line: int | None, note: str) -> None:
        self.names.append(name)
        if len(self.names) <= _MOST_PLACES:
            self.places.append(Location(path, line, note=note))
        else:  # A report counts the places that it does not show, and a longer part would give a wrong number.
            del self.places[_EXAMPLES:]


@dataclass
class Variation:
    """`changes` has a byte for each row: 1 where its value differs from the one above."""

    changes: bytearray = field(default_factory=bytearray)
    last: str | None = None

    def add(self, cells: list[str]) -> None:
        self.changes.extend(map(operator.ne, cells, chain([self.last], cells)))
        self.last = cells[-1]

    @property
    def tail(self) -> int:
        """How many rows at the end have the same value."""
        return len(self.changes) - max(self.changes.rfind(1), 0)

    def has_earlier_stretch(self, length: int) -> bool:
        return bytes(length - 1) in self.changes[: -self.tail]


class RowTally:
    """`counted` are the rows that stand for something: the first of each key, and of a member if there is a set."""

    def __init__(
        self, members: tuple[str, ...] | None, key: str | None, filled: Sequence[str], varies: Sequence[str]
    ) -> None:
        self._members, self._key, self._filled = members, key, filled
        self.columns = list(dict.fromkeys([*filter(None, [key]), *filled, *varies]))
        self.rows = self.counted = 0
        self.unfilled, self.repeated, self.strays = FaultyRows(), FaultyRows(), FaultyRows()
        self.variations = {name: Variation() for name in varies}
        self._seen: set[str] = set()
        self._left: set[str] | None = None  # None while the rows follow the set's own order.

    @property
    def sound(self) -> int:
        return self.counted - len(self.unfilled.names)

    def absent(self) -> Sequence[str]:
        members = self._members or ()
        return members[self.counted :] if self._left is None else list(filter(self._left.__contains__, members))

    def add(self, path: str, rows: Rows) -> None:
        if not rows.size:
            return
        cells = dict(zip(self.columns, rows.columns, strict=True))
        keys = cells[self._key] if self._key else None
        for name, variation in self.variations.items():
            variation.add(cells[name])
        gaps = {name: found for name in self._filled if (found := _placeholders(cells[name]))}
        is_fresh = keys is None or self._take_all(keys)
        if is_fresh and not gaps:
            self.counted += rows.size
        else:
            for at in range(rows.size):
                name = (keys and keys[at]) or f"row {self.rows + at + 1}"
                line = rows.lines[at] if rows.lines else None
                if keys and not is_fresh and (fault := self._take(keys[at])):
                    fault.add(name, path, line, name)
                    continue
                self.counted += 1
                if column := next((each for each in gaps if cells[each][at] in gaps[each]), None):
                    self.unfilled.add(name, path, line, f"{name}: {column} is {cells[column][at] or 'blank'}")
                elif keys and not keys[at]:
                    self.unfilled.add(name, path, line, f"{name}: {self._key} is blank")
        self.rows += rows.size

    def _take_all(self, keys: list[str]) -> bool:
        """Ticks off a whole batch, if each of its keys is wanted and new."""
        if self._members is None:
            if is_fresh := all(keys) and self._seen.isdisjoint(keys) and len(set(keys)) == len(keys):
                self._seen.update(keys)
            return is_fresh
        if self._left is None:
            if self._members[self.counted : self.counted + len(keys)] == tuple(keys):
                return True
            self._left = set(self._members[self.counted :])
        # One look-up for each key, and doing it again undoes it.
        distinct, owed = set(keys), len(self._left)
        self._left ^= distinct
        if len(self._left) == owed - len(keys):
            return True
        self._left ^= distinct
        return False

    def _take(self, key: str) -> FaultyRows | None:
        """Ticks off one key, or gives the fault that keeps its row from counting."""
        if self._left is None:
            if key and key in self._seen:
                return self.repeated
            self._seen.add(key)
        elif key in self._left:
            self._left.remove(key)
        else:
            return self.repeated if key in self._known else self.strays
        return None

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self._members or ())


def _placeholders(cells: list[str]) -> set[str]:
    values = set(cells)
    if "NaN" not in values and _PLACEHOLDERS.isdisjoint(map(str.lower, values)):
        return set()
    return {value for value in values if value == "NaN" or value.lower() in _PLACEHOLDERS}
