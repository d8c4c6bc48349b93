"""Variables and sets that stay open until the run."""

from __future__ import annotations

from collections.abc import Mapping

from denominator.contract.sets import Sets
from denominator.errors import Unavailable
from denominator.patterns import regex

VARIABLE = regex(r"(?<!\$)\$\{([A-Za-z_][A-Za-z0-9_]*)\}")


class OpenSet(Unavailable):
    """A set that only the run's own environment can fill."""


class OpenSets(Sets):
    waiting: Mapping[str, str]

    def members(self, name: str) -> tuple[str, ...]:
        if name in self.waiting:
            raise OpenSet(f"the set `{name}` is left open: {self.waiting[name]}")
        return super().members(name)
