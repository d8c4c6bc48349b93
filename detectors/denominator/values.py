"""Frozen dataclasses that are quick to define.

Before Python 3.13 a dataclass compiles each of its methods, and a run defines dozens of them. These share three.
"""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

_Class = TypeVar("_Class")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(cls: type[_Class]) -> type[_Class]:
    """Like `@dataclass(frozen=True)`, for a class on the start-up path."""
    made: Any = dataclass(frozen=True, repr=False, eq=False)(cls)
    compared = attrgetter(*(each.name for each in fields(made) if each.compare))

    def is_equal(self: object, other: object) -> Any:
        return compared(self) == compared(other) if type(self) is type(other) else NotImplemented

    shared = {"__eq__": is_equal, "__hash__": lambda self: hash(compared(self)), "__repr__": _shown}
    for name, method in shared.items():
        if vars(cls).get(name) is None:
            setattr(cls, name, method)
    return cls


def _shown(self: Any) -> str:
    shown = ", ".join(f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({shown})"
