"""A contract as plain values, each with its line."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from denominator import limits
from denominator.errors import BadInput, Problem

Address = tuple[str | int, ...]


@dataclass
class Document:
    """What a contract file says, and the mistakes found in it so far."""

    path: str
    schema: Mapping[str, Any]
    """The schema of the keys that it uses."""
    values: dict[str, Any] = field(default_factory=dict)
    lines: dict[Address, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    faulty: set[Address] = field(default_factory=set)

    def line(self, address: Address) -> int:
        while address and address not in self.lines:
            address = address[:-1]
        return self.lines.get(address, 1)

    def complain(self, address: Address, message: str, hint: str = "") -> None:
        self.faulty.add(address)
        self.problems.append(Problem(self.path, self.line(address), message, hint))
        if len(self.problems) >= limits.CONTRACT_MISTAKES:
            last = Problem(self.path, None, f"only the first {limits.CONTRACT_MISTAKES} mistakes are listed")
            raise BadInput([*self.problems, last])


def declares_nothing(path: str) -> Problem:
    hint = "Add what the run must do, such as `steps:` with `produces:`, or `writes_to:`."
    return Problem(path, 1, "the contract declares nothing to check", hint)
