"""A fixture is a folder: `case.yaml`, perhaps `step.yaml` and `base/`, and `red/` and `green/` laid over the base."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from denominator.engine.proof.memory import CONTRACT
from denominator.errors import BadInput, Problem

SIDES = ("red", "green")

_CASE_KEYS = {"code", "story", "status", "path", "line", "step", "expected", "observed", "also", "with", "all", *SIDES}
_SIDE_KEYS = {
    "deletes",
    "commits",
    "branch",
    "uncommitted",
    "pushed",
    "stray",
    "answers",
    "env",
    "jobs",
    "steps",
    "record",
    "suite",
}
_LISTS = {"commits", "also", "with", "deletes", "uncommitted", "steps"}
_MAPPINGS = {"jobs", "suite", "stray", "answers", "env", *SIDES}


@dataclass(frozen=True)
class Fixture:
    folder: Path

    @cached_property
    def case(self) -> Mapping[str, Any]:
        """Raises `BadInput`."""
        from denominator.evidence.formats.data import load_data

        path = self.folder / "case.yaml"
        case = load_data(str(path), path.read_bytes()) if path.is_file() else None
        if not isinstance(case, dict) or not isinstance(case.get("code"), str):
            raise BadInput([Problem(str(path), None, "a fixture needs a case.yaml with its rule's `code`")])
        if fault := next(_faults(case, _CASE_KEYS), None):
            raise BadInput([Problem(str(path), None, fault)])
        return case

    def facts(self, side: str) -> Mapping[str, Any]:
        """What `case.yaml` says of a side that files cannot show: git's state, and answers from outside."""
        return self.case.get(side) or {}

    def files(self, part: str) -> dict[str, bytes]:
        """The files of `base`, `red` or `green` alone."""
        top, found = self.folder / part, {}
        for folder, subfolders, names in os.walk(top):
            # Installers compile the Python files of a shipped fixture.
            subfolders[:] = [name for name in subfolders if name != "__pycache__"]
            for path in (Path(folder, name) for name in names):
                found[path.relative_to(top).as_posix()] = path.read_bytes()
        return found

    @cached_property
    def base(self) -> dict[str, bytes]:
        contract = self.folder / CONTRACT
        return {**self.files("base"), **({CONTRACT: contract.read_bytes()} if contract.is_file() else {})}

    def played(self, side: str) -> dict[str, bytes]:
        """The whole tree after that side's run."""
        deleted = self.facts(side).get("deletes", ())
        return {path: data for path, data in {**self.base, **self.files(side)}.items() if path not in deleted}


def fixtures_in(folder: Path) -> list[Fixture]:
    with contextlib.suppress(OSError):
        return [Fixture(path) for path in sorted(folder.iterdir()) if path.is_dir() and path.name != "__pycache__"]
    return []


def _faults(section: Mapping[str, Any], known: Collection[str]) -> Iterator[str]:
    for key, value in section.items():
        if key not in known:
            yield f"unknown key `{key}`"
        elif key in _LISTS and not isinstance(value, list):
            yield f"`{key}` must be a list"
        elif key in _MAPPINGS and not isinstance(value or {}, dict):
            yield f"`{key}` must be a mapping"
        elif key in SIDES:
            yield from _faults(value or {}, _SIDE_KEYS)
