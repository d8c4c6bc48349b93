"""Finds the detectors and transcript readers. Built-in ones and anyone's enter by the same entry-point group."""

from __future__ import annotations

import contextlib
import inspect
import json
import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pluggy

from denominator.contract.keys import Key
from denominator.contract.loader import Vocabulary
from denominator.contract.schema import RESERVED
from denominator.model import Rule
from denominator.plugin.detector import Detector

if TYPE_CHECKING:
    from importlib import metadata

    from denominator.evidence.transcripts.reader import Reader

GROUP = "denominator"

hookspec = pluggy.HookspecMarker(GROUP)


class Hooks:
    """What a plugin may implement."""

    @hookspec
    def denominator_detector(self) -> Detector | None:
        """Return the plugin's detector."""

    @hookspec
    def denominator_reader(self) -> type[Reader] | None:
        """Return the plugin's reader of a transcript format."""


@dataclass
class Registry:
    """`broken` says, by entry-point name, why a plugin could not be used. `code_paths` are by detector."""

    detectors: dict[str, Detector] = field(default_factory=dict)
    broken: dict[str, str] = field(default_factory=dict)
    code_paths: dict[str, Path] = field(default_factory=dict)
    readers: list[type[Reader]] = field(default_factory=list)
    other_code: set[Path] = field(default_factory=set)
    """The files of judges and keys, which may lie outside the package that an entry point names."""
    entries: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The name and value of each detector's entry point."""
    reader_entries: list[tuple[str, str]] = field(default_factory=list)
    keys: Mapping[str, Key[Any]] | None = None
    """Stands in for the detectors' own keys while their modules are not imported."""

    @property
    def rules(self) -> dict[str, Rule]:
        return {rule.code: rule for detector in self.detectors.values() for rule in detector.rules}

    @property
    def vocabulary(self) -> Vocabulary:
        # A broken plugin's key is accepted as it is, so that the report can name the plugin and not blame the contract.
        unknowable = self.broken.keys() - RESERVED
        keys: list[Key[Any]] = [Key(name, {}, within=at) for name in sorted(unknowable) for at in ("contract", "step")]
        keys += [key for detector in self.detectors.values() for key in detector.keys]
        return Vocabulary(
            self.keys or {key.path: key for key in keys}, {*self.detectors, *self.broken, *self.rules}, self.broken
        )


def load_registry(entry_points: Iterable[metadata.EntryPoint] | None = None) -> Registry:
    """Imports every rule. The main job uses `indexed_registry`, which is quicker."""
    from importlib import metadata

    registry = Registry()
    found = metadata.entry_points(group=GROUP) if entry_points is None else entry_points
    for entry in sorted(found, key=_precedence):
        try:
            with contextlib.redirect_stdout(sys.stderr):
                _admit(registry, entry)
        except (Exception, SystemExit) as error:
            registry.broken[entry.name] = f"{type(error).__name__}: {error}"
    registry.detectors = dict(sorted(registry.detectors.items(), key=lambda pair: not pair[1].goes_first))
    if not registry.detectors and not registry.broken:
        registry.broken[GROUP] = "no detector is installed; install the package instead of running it from source"
    return registry


def _precedence(entry: metadata.EntryPoint) -> tuple[bool, str]:
    """Built-in detectors go first, so that no plugin can take one's name."""
    return not entry.module.startswith("denominator."), entry.name


def _admit(registry: Registry, entry: metadata.EntryPoint) -> None:
    # One manager for each plugin, so that one's failure is charged to it alone.
    manager = pluggy.PluginManager(GROUP)
    manager.add_hookspecs(Hooks)
    manager.register(entry.load(), entry.name)
    manager.check_pending()
    detectors, readers = manager.hook.denominator_detector(), manager.hook.denominator_reader()
    for reader in readers:
        _check_reader(reader)
    if detectors or not readers:
        _admit_detector(registry, entry, detectors)
    if readers:
        registry.readers += readers
        registry.reader_entries.append((entry.name, entry.value))


def _check_reader(reader: object) -> None:
    from denominator.evidence.transcripts.reader import Reader

    if not (isinstance(reader, type) and issubclass(reader, Reader)):
        raise TypeError("its `denominator_reader` hook returned no subclass of Reader")
    if inspect.isabstract(reader) or not isinstance(getattr(reader, "format", None), str):
        raise TypeError(f"the reader {reader.__name__} needs `format`, `recognises` and `feed`")


def _admit_detector(registry: Registry, entry: metadata.EntryPoint, detectors: list[object]) -> None:
    if len(detectors) != 1 or not isinstance(detector := detectors[0], Detector):
        raise TypeError("its `denominator_detector` hook is missing, lacks @hookimpl, or returned no Detector")
    if detector.name in registry.detectors:
        raise ValueError(f"another detector is already called {detector.name}")
    _check_parts(detector)
    _check_keys(registry, detector)
    registry.detectors[detector.name] = detector
    registry.entries[detector.name] = (entry.name, entry.value)
    modules = {getattr(judge.function, "__module__", "") for judge in detector.judges}
    modules.update(key.module for key in detector.keys)
    files = (getattr(sys.modules.get(name), "__file__", None) for name in modules)
    registry.other_code.update(Path(file) for file in files if file)
    top_module = sys.modules[entry.module.partition(".")[0]]
    code = Path(top_module.__file__ or sys.modules[entry.module].__file__ or "")
    registry.code_paths[detector.name] = code.parent if code.name == "__init__.py" else code


def _check_parts(detector: Detector) -> None:
    if not detector.judges:
        raise ValueError(f"the detector {detector.name} has no judge")
    applied = {rule.code for judge in detector.judges for rule in judge.rules}
    if idle := [rule.code for rule in detector.rules if rule.code not in applied]:
        raise ValueError(f"no judge applies {idle[0]}")
    if not isinstance(detector.fixtures, str | os.PathLike):
        raise TypeError("`fixtures` must be the path of a folder")


def _check_keys(registry: Registry, detector: Detector) -> None:
    owners = {key.name: (key, other) for other in registry.detectors.values() for key in other.keys}
    for key in detector.keys:
        taken, owner = owners.get(key.name, (None, detector))
        if key.name in RESERVED or (taken and _is_built_in(taken)):
            raise ValueError(f"`{key.name}` is a built-in key of the contract")
        if taken:
            raise ValueError(f"`{key.name}` is a key of the detector {owner.name}")
        # A test checks the built-in schemas, since importing the validator is slow.
        if not _is_built_in(key):
            from jsonschema import Draft202012Validator

            if '"$ref": ' in json.dumps(dict(key.schema)):
                raise ValueError("its schema becomes part of the contract's, so it cannot hold `$ref`")
            Draft202012Validator.check_schema(dict(key.schema))


def _is_built_in(key: Key[Any]) -> bool:
    return key.module.startswith("denominator.")
