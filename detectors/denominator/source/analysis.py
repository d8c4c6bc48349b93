"""An analysis reads one module and gives plain facts. This runs several over one parse of a file."""

from __future__ import annotations

import functools
import gc
import marshal
import os
import pkgutil
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from denominator.evidence.cache import fingerprint
from denominator.languages import front_end
from denominator.source.hazards import is_noise, is_risky
from denominator.source.module import Module, Unparsable
from denominator.source.text import decode

NO_PARSER = "no parser reads this language"
_BUILT_IN = "denominator."
_KEPT_BYTES = 4_000_000
_BYTES_FOR_A_MODULE = 1_000
_TOO_DEEP = "it is nested too deeply to analyse"

Fact = TypeVar("Fact", bound=tuple[Any, ...])


_eager: dict[str, Analysis[Any]] = {}
_expected: list[str] = []


class _KeptModules:
    """The modules that were last asked for, since rules come back to a file with one question after another."""

    def __init__(self) -> None:
        self.modules: dict[tuple[str, bytes], Module] = {}
        self._size = 0

    def parse(self, path: str, data: bytes) -> Module:
        module = self.modules.pop((path, data), None)
        if module is None:
            module = _parse(path, data)
            self._size += len(data) + _BYTES_FOR_A_MODULE
        self.modules[path, data] = module
        while self._size > _KEPT_BYTES:
            del self.modules[oldest := next(iter(self.modules))]
            self._size -= len(oldest[1]) + _BYTES_FOR_A_MODULE
        return module

    def clear(self) -> None:
        self.modules.clear()
        self._size = 0


_kept = _KeptModules()


@dataclass(frozen=True, eq=False)
class Analysis(Generic[Fact]):
    """`find` is a pure function of the module. `fact` is a NamedTuple of strings, numbers and plain tuples of them.

    The facts are cached if `find` can be imported by its name. A lambda or a closure runs again in every run.
    All `eager` analyses declared so far share a file's parse. One that is costly and seldom needed waits to be asked.
    """

    fact: type[Fact]
    find: Callable[[Module], Iterable[Fact]]
    eager: bool = True

    def __post_init__(self) -> None:
        if self.eager:
            _eager[self.name] = self

    @property
    def name(self) -> str:
        return f"{getattr(self.find, '__module__', '')}:{getattr(self.find, '__qualname__', '')}"

    @functools.cached_property
    def key(self) -> str | None:
        """What its facts are cached under, or None. A plugin's key ends in `@` and a hash of the plugin's code."""
        module, _, qualified = self.name.partition(":")
        found: object = sys.modules.get(module)
        for part in qualified.split("."):
            found = getattr(found, part, None)
        if found is not self.find or module == "__main__":
            return None
        if is_built_in(self.name):
            return self.name
        home = _home(module)
        return f"{self.name}@{_plugin_version(home)}" if home else None

    def pack(self, module: Module) -> bytes:
        return _pack(self.find(module))

    def unpack(self, packed: bytes) -> list[Fact]:
        # A NamedTuple's own constructor is written in Python, and takes three times as long.
        return list(map(tuple.__new__, repeat(self.fact), marshal.loads(packed)))


class Reading(NamedTuple):
    """One file's packed facts by analysis, or the `problem` that kept it from being read and its `line`."""

    facts: dict[str, bytes]
    problem: str = ""
    line: int | None = None
    done: frozenset[str] = frozenset()
    """The analyses that have run. Most find nothing, and those are not in `facts`."""


def eager_keys() -> list[str]:
    """The keys of the eager analyses that have been declared or are expected."""
    return list(dict.fromkeys([*_expected, *(each.key for each in _eager.values() if each.key)]))


def expect_analyses(keys: Iterable[str]) -> None:
    """Let these eager analyses share a file's parse, though their modules are not imported yet."""
    _expected[:] = keys


def is_built_in(key: str) -> bool:
    return key.startswith(_BUILT_IN)


def name_in(key: str) -> str:
    """The analysis's name, without the version of its plugin."""
    return key.partition("@")[0]


def parse(path: str, data: bytes) -> Module:
    """Raises `Unparsable`, also for a file that a worker, which tries risky ones first, did not survive."""
    if not is_kept(path, data) and is_risky(path, data):
        from denominator.source.workers import hazard

        if problem := hazard(path, data):
            raise Unparsable(problem)
    return _kept.parse(path, data)


def forget_modules() -> None:
    """Another run has no use for those of the last."""
    _kept.clear()


def is_kept(path: str, data: bytes) -> bool:
    """Whether this process still has the file's module."""
    return (path, data) in _kept.modules


def analyse(path: str, data: bytes, keys: Sequence[str], *, keeps: bool = True) -> Reading:
    """Run the analyses with these keys. A plugin's or a lazy one that fails is left out, and the others stand."""
    # The collector's passes over a growing tree would cost a third of the parse.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        module = _kept.parse(path, data) if keeps else _parse(path, data)
        finders = {key: _finder(key) for key in keys if is_built_in(key)}
        # A problem is reported only if the eager analyses meet it, so another's crash is left to its rule.
        facts = {key: _pack(find(module)) for key, find in finders.items() if key in _eager}
        for key in keys:
            if key not in facts:
                try:
                    facts[key] = _pack(_finder(key)(module))
                except (Exception, SystemExit) as error:
                    if key in finders and isinstance(error, Unparsable | RecursionError | MemoryError):
                        raise
        if not keeps:
            module.close()
        return Reading({key: packed for key, packed in facts.items() if packed}, done=shared(frozenset(facts)))
    except Unparsable as error:
        return Reading({}, error.message, error.line)
    except RecursionError:
        return Reading({}, _TOO_DEEP)
    except MemoryError:
        return Reading({}, "it is too large to analyse in the available memory")
    except Exception as error:
        if os.environ.get("DETECT_DEBUG"):
            raise
        return Reading({}, f"the parser crashed: {type(error).__name__}: {error}")
    finally:
        if was_collecting:
            gc.enable()


@functools.cache
def shared(keys: frozenset[str]) -> frozenset[str]:
    """One object for equal sets, which marshal then writes once for all the files that have it."""
    return keys


def _pack(facts: Iterable[Fact]) -> bytes:
    rows = [tuple(fact) for fact in facts]
    return marshal.dumps(rows) if rows else b""


@functools.cache
def _finder(key: str) -> Any:
    return pkgutil.resolve_name(name_in(key))


def _home(module: str) -> Path | None:
    """The folder of the outermost package that holds a module, or the module's own file."""
    parts = module.split(".")
    for count in range(1, len(parts) + 1):
        if file := getattr(sys.modules.get(".".join(parts[:count])), "__file__", None):
            path = Path(file)
            return (path.parent if path.stem == "__init__" else path) if path.is_file() else None
    return None


@functools.cache
def _plugin_version(home: Path) -> str:
    return fingerprint([home])[:16]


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
