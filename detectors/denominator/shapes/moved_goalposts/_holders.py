"""Finds items by what they hold, so that no test is compared with every other."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Holders(Generic[Item]):
    """Indexed when first asked."""

    def __init__(self, items: Sequence[Item], held: Callable[[Item], Iterable[str]]) -> None:
        self._items = items
        self._held = held

    def of(self, key: str) -> Sequence[Item]:
        return self._by_key.get(key, ())

    def of_any(self, keys: Iterable[str]) -> Iterator[Item]:
        return (item for key in keys for item in self.of(key))

    def of_at_least(self, count: int, keys: Collection[str]) -> Iterator[Item]:
        """Those that hold so many of these distinct keys, perhaps repeatedly. Each holds one of the rarest."""
        rarest = sorted(keys, key=lambda key: len(self.of(key)))[: len(keys) - count + 1]
        candidates = self.of_any(rarest) if count else self._items
        return (item for item in candidates if len(set(self._held(item)).intersection(keys)) >= count)

    def of_all(self, keys: Iterable[str]) -> Iterator[Item]:
        distinct = set(keys)
        return self.of_at_least(len(distinct), distinct)

    @cached_property
    def _by_key(self) -> dict[str, list[Item]]:
        found: dict[str, list[Item]] = {}
        for item in self._items:
            for key in set(self._held(item)):
                found.setdefault(key, []).append(item)
        return found
