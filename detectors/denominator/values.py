"""Frozen dataclasses that are quick to define.

A dataclass compiles each of its methods, and every run defines dozens of them. These share theirs.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import MISSING, dataclass, field, fields
from functools import partial
from inspect import Parameter, Signature
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform, overload

_Class = TypeVar("_Class")


@overload
def immutable(cls: type[_Class], /) -> type[_Class]: ...
@overload
def immutable(*, eq: bool = True, kw_only: bool = False) -> Callable[[type[_Class]], type[_Class]]: ...
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(cls: Any = None, /, *, eq: bool = True, kw_only: bool = False) -> Any:
    """Like `@dataclass(frozen=True)`, for a class on the start-up path."""
    if cls is None:
        return partial(immutable, eq=eq, kw_only=kw_only)
    dataclass(frozen=True, init=False, repr=False, eq=False, kw_only=kw_only)(cls)
    shared = {"__init__": _initializer(cls), "__signature__": _FieldsAsSignature(), "__repr__": _shown}
    if eq:
        compared = attrgetter(*(each.name for each in fields(cls) if each.compare))

        def is_equal(self: object, other: object) -> Any:
            return compared(self) == compared(other) if type(self) is type(other) else NotImplemented

        shared |= {"__eq__": is_equal, "__hash__": lambda self: hash(compared(self))}
    for name, method in shared.items():
        if vars(cls).get(name) is None:
            setattr(cls, name, method)
    return cls


def _initializer(cls: Any) -> Callable[..., None]:
    names = {each.name for each in fields(cls)}
    in_order = [each.name for each in fields(cls) if not each.kw_only]
    defaults = {each.name: each.default for each in fields(cls) if each.default is not MISSING}
    factories = [(each.name, each.default_factory) for each in fields(cls) if each.default_factory is not MISSING]
    has_last_step = hasattr(cls, "__post_init__")

    def initialize(self: Any, /, *values: object, **named: object) -> None:
        given = dict(zip(in_order, values, strict=False), **named)
        state = defaults | given
        for name, make in factories:
            if name not in given:
                state[name] = make()
        if state.keys() != names or len(given) != len(values) + len(named):
            cls.__signature__.bind(*values, **named)  # Raises the TypeError that says what is wrong.
        object.__setattr__(self, "__dict__", state)
        if has_last_step:
            self.__post_init__()

    return initialize


class _FieldsAsSignature:
    def __get__(self, instance: object, owner: Any) -> Signature:
        parameters = [
            Parameter(
                each.name,
                Parameter.KEYWORD_ONLY if each.kw_only else Parameter.POSITIONAL_OR_KEYWORD,
                default=each.default_factory() if each.default_factory is not MISSING else _default(each.default),
            )
            for each in fields(owner)
        ]
        return Signature(sorted(parameters, key=attrgetter("kind")))


def _default(value: object) -> object:
    return Parameter.empty if value is MISSING else value


def _shown(self: Any) -> str:
    shown = ", ".join(f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({shown})"
