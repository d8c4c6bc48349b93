"""A remembered list of what the detectors declare, so that a run imports only the rules that it has work for."""

from __future__ import annotations

import contextlib
import functools
import marshal
import os
import pkgutil
import sys
from collections.abc import Callable, Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from denominator.contract.keys import Key
from denominator.engine.registry import GROUP, Registry, load_registry
from denominator.evidence.cache import PACKAGE, Cache, fingerprint, package_version
from denominator.model import Remedy, Rule
from denominator.plugin.detector import Detector, Judge, JudgeScope, Turn
from denominator.plugin.flaws import expect_finders, finder_modules
from denominator.source.analysis import eager_keys, expect_analyses

_Entry = tuple[str, str]
"""An entry point's name and value."""
_Plain = dict[str, Any]
"""Part of the index, as `marshal` stores it."""


def indexed_registry(cache: Cache) -> Registry:
    """What `load_registry` gives, but each judge and key is imported when it is first used."""
    key = f"index {sys.version} {sys.path}"
    with contextlib.suppress(OSError):
        if stored := cache.load(key):
            version, index = marshal.loads(stored)
            if version == _version(index, cache):
                return _restored(index)
    registry = load_registry()
    # A plugin may be mended by something that no version covers, so a broken one is tried again in each run.
    if cache.remembers and not registry.broken:
        with contextlib.suppress(OSError, ValueError):
            index = _index_of(registry)
            cache.store(key, marshal.dumps((_version(index, cache), index)))
    return registry


def _version(index: _Plain, cache: Cache) -> list[object]:
    """Changes when anything is installed or removed, and when this package or a plugin is edited or shadowed."""
    origins = [spec and spec.origin for spec in map(find_spec, index["packages"])]
    return [package_version(cache), fingerprint(map(Path, index["code"]), cache), origins, sorted(_installed())]


def _installed() -> Iterator[str]:
    """The distributions on the import path, each with the size and times of its list of entry points."""
    for place in sys.path:
        try:
            names = [name for name in os.listdir(place or ".") if name.lower().endswith(("-info", ".egg"))]
        except OSError:
            yield _stamp(place)
        else:
            yield from (_stamp(os.path.join(place, name, "entry_points.txt")) for name in names)


def _stamp(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError:
        return path
    return f"{path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _index_of(registry: Registry) -> _Plain:
    packages = {_module_of(entry).partition(".")[0] for entry in registry.entries.values()}
    code = {*registry.code_paths.values(), *registry.other_code}
    return {
        "packages": sorted(packages),
        "code": sorted(str(place) for place in code if not place.is_relative_to(PACKAGE)),
        "readers": registry.reader_entries,
        "analyses": [key for key in eager_keys() if key.partition(":")[0].partition(".")[0] in packages],
        "finders": [module for module in finder_modules() if module.partition(".")[0] in packages],
        "detectors": [_plain_detector(each, registry) for each in registry.detectors.values()],
    }


def _plain_detector(detector: Detector, registry: Registry) -> _Plain:
    entry = registry.entries[detector.name]
    return {
        "arguments": (detector.name, detector.summary, os.fspath(detector.fixtures)),
        "entry": entry,
        "code": str(registry.code_paths[detector.name]),
        "rules": [
            (each.code, each.summary, each.why, _parts(each.remedy), each.languages, each.may_be_requested)
            for each in detector.rules
        ],
        "keys": {key.path: _address(key, key.module, entry) for key in detector.keys},
        "judges": [_plain_judge(judge, entry) for judge in detector.judges],
    }


def _parts(remedy: str) -> tuple[str, str]:
    return (remedy.for_agent, remedy.for_person) if isinstance(remedy, Remedy) else (remedy, "")


def _plain_judge(judge: Judge, entry: _Entry) -> _Plain:
    functions = {"function": judge.function, "when": judge.when, "only_if": judge.only_if}
    return {
        "functions": {
            name: _address(each, getattr(each, "__module__", ""), entry) for name, each in functions.items() if each
        },
        "rules": [rule.code for rule in judge.rules],
        "scope": judge.scope.name,
        "turn": judge.turn.name,
        "plain": {
            name: getattr(judge, name) for name in ("key", "guards_edits", "reads_tests", "reads", "reads_changed")
        },
    }


def _address(value: object, module: str, entry: _Entry) -> str | None:
    """The `module:name` that imports it. None if it has none, or if it may depend on the plugin's hook having run."""
    if module not in sys.modules or not module.startswith((f"{_module_of(entry)}.", "denominator.")):
        return None
    return next((f"{module}:{name}" for name, each in vars(sys.modules[module]).items() if each is value), None)


def _module_of(entry: _Entry) -> str:
    return entry[1].partition(":")[0].strip()


def _restored(index: _Plain) -> Registry:
    expect_analyses(index["analyses"])
    expect_finders(index["finders"])
    registry = Registry(other_code=set(map(Path, index["code"])), keys=_Keys(index["detectors"]))
    registry.readers = [reader for entry in index["readers"] for reader in _loaded(entry).readers]
    for plain in index["detectors"]:
        name, summary, fixtures = plain["arguments"]
        detector = registry.detectors[name] = Detector(name, summary, Path(fixtures))
        registry.code_paths[name] = Path(plain["code"])
        rules = {
            code: Rule(code, summary, why, Remedy(for_agent, for_person=for_person), *traits)
            for code, summary, why, (for_agent, for_person), *traits in plain["rules"]
        }
        detector.rules += rules.values()
        detector.judges += (_judge(plain, at, rules) for at in range(len(plain["judges"])))
    return registry


def _judge(detector: _Plain, at: int, rules: Mapping[str, Rule]) -> Judge:
    plain = detector["judges"][at]

    def deferred(name: str, address: str | None) -> Callable[..., Any]:
        @functools.cache
        def function() -> Any:
            return _imported(address) if address else getattr(_real(detector).judges[at], name)

        return lambda *arguments: function()(*arguments)

    functions = {name: deferred(name, address) for name, address in plain["functions"].items()}
    return Judge(
        rules=tuple(rules[code] for code in plain["rules"]),
        scope=JudgeScope[plain["scope"]],
        turn=Turn[plain["turn"]],
        **(plain["plain"] | functions),
    )


class _Keys(Mapping[str, Key[Any]]):
    """The contract's keys by path. Looking one up imports it."""

    def __init__(self, detectors: list[_Plain]) -> None:
        self._owners = {path: detector for detector in detectors for path in detector["keys"]}

    def __getitem__(self, path: str) -> Key[Any]:
        owner = self._owners[path]
        address = owner["keys"][path]
        key: Key[Any] = _imported(address) if address else {each.path: each for each in _real(owner).keys}[path]
        return key

    def __iter__(self) -> Iterator[str]:
        return iter(self._owners)

    def __len__(self) -> int:
        return len(self._owners)


def _imported(address: str) -> Any:
    # A stray print must not end up inside a JSON report.
    with contextlib.redirect_stdout(sys.stderr):
        return pkgutil.resolve_name(address)


def _real(detector: _Plain) -> Detector:
    return _loaded(detector["entry"]).detectors[detector["arguments"][0]]


@functools.cache
def _loaded(entry: _Entry) -> Registry:
    """One whole plugin, through its hooks."""
    from importlib.metadata import EntryPoint

    registry = load_registry([EntryPoint(*entry, GROUP)])
    if registry.broken:
        raise ImportError(f"the plugin {entry[0]} could not be loaded: {' '.join(registry.broken.values())}")
    return registry
