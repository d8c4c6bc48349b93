"""An analysis reads one module and gives plain facts. This runs several over one parse of a file."""

from __future__ import annotations

import functools
import gc
import importlib
import marshal
import os
import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from denominator.languages import front_end
from denominator.source.hazards import is_noise, is_risky
from denominator.source.module import Module, Unparsable
from denominator.source.text import decode

NO_PARSER = "no parser reads this language"
_TOO_DEEP = "it is nested too deeply to analyse"

Fact = TypeVar("Fact", bound=tuple[Any, ...])


@dataclass(frozen=True, eq=False)
class Analysis(Generic[Fact]):
    """`find` is a pure function of the module. `fact` is a NamedTuple of strings, numbers and plain tuples of them.

    Every `eager` analysis runs when a file is first parsed. One that is costly and seldom needed parses the file again.
    """

    fact: type[Fact]
    find: Callable[[Module], Iterable[Fact]]
    eager: bool = True

    @functools.cached_property
    def name(self) -> str:
        return f"{self.find.__module__}.{self.find.__qualname__}"

    def pack(self, module: Module) -> bytes:
        rows = [tuple(fact) for fact in self.find(module)]
        return marshal.dumps(rows) if rows else b""

    def unpack(self, packed: bytes) -> list[Fact]:
        # A NamedTuple's own constructor is written in Python, and takes three times as long.
        return [tuple.__new__(self.fact, row) for row in marshal.loads(packed)]


class Reading(NamedTuple):
    """One file's packed facts by analysis, or the `problem` that kept it from being read and its `line`."""

    facts: dict[str, bytes]
    problem: str = ""
    line: int | None = None


@functools.cache
def built_in() -> Mapping[str, Analysis[Any]]:
    """Every analysis that a module of `analyses` declares, by name."""
    package = importlib.import_module("denominator.source.analyses")
    modules = [
        importlib.import_module(f"{package.__name__}.{each.name}") for each in pkgutil.iter_modules(package.__path__)
    ]
    return {value.name: value for module in modules for value in vars(module).values() if isinstance(value, Analysis)}


def parse(path: str, data: bytes) -> Module:
    """Raises `Unparsable`, also for a file that a worker, which tries risky ones first, did not survive."""
    if is_risky(path, data):
        from denominator.source.workers import hazard

        if problem := hazard(path, data):
            raise Unparsable(problem)
    return _parse(path, data)


def analyse(path: str, data: bytes, analyses: Sequence[str]) -> Reading:
    """Run the built-in analyses of these names."""
    # Trees hold no cycles, and the collector's passes over them would cost a third of the parse.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        module = _parse(path, data)
        return Reading({name: built_in()[name].pack(module) for name in analyses})
    except Unparsable as error:
        return Reading({}, error.message, error.line)
    except RecursionError:
        return Reading({}, _TOO_DEEP)
    except MemoryError:
        return Reading({}, "it is too large to analyse in the memory at hand")
    except Exception as error:
        if os.environ.get("DETECT_DEBUG"):
            raise
        return Reading({}, f"the parser crashed: {type(error).__name__}: {error}")
    finally:
        if was_collecting:
            gc.enable()


def _parse(path: str, data: bytes) -> Module:
    language = front_end(path)
    if language is None:
        raise Unparsable(NO_PARSER)
    if is_noise(data):
        raise Unparsable("it is a binary file")
    try:
        return language.parse(path, decode(data))
    except RecursionError:
        raise Unparsable(_TOO_DEEP) from None
