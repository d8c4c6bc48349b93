"""Judges one folder as a checkout of its own, whatever lies above it, with its state in a temporary folder."""

from __future__ import annotations

import contextlib
import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

from denominator import limits
from denominator.contract.choice import ContractFile
from denominator.engine.registry import Registry, load_registry
from denominator.engine.run.contracts import choose_all, is_outside, other_checkout, path_from_top, read_settings
from denominator.engine.run.judgement import judge_session
from denominator.engine.run.options import Options
from denominator.engine.run.session import Session, make_runs
from denominator.engine.run.starting import begin_attempt
from denominator.engine.selection import Selection
from denominator.errors import UsageError
from denominator.evidence.checkout import Checkout, open_history
from denominator.evidence.checkout.git import Git
from denominator.evidence.history import History
from denominator.evidence.present import Present
from denominator.model import Report

ContractSource = str | os.PathLike[str] | Mapping[str, object]
"""A contract's path, its YAML, or the mapping that the YAML would hold."""

_UNNAMED = "<contract>"


@dataclass(frozen=True)
class Folder:
    """Its methods raise `UsageError`."""

    checkout: Checkout
    file: ContractFile
    options: Options
    registry: Registry

    def freeze(self) -> None:
        with contextlib.closing(Present(self.checkout)) as history:
            begin_attempt(self._session(self.file, history, None))

    def judge(self) -> Report:
        options, file = self.options, self.file
        selection = Selection(options.select, options.ignore)
        selection.check_names(self.registry.vocabulary.codes)
        if file.path != _UNNAMED:
            place = self.checkout.top / file.path
            file = replace(file, now=_read(place) if place.exists() else None)
        # The event of a CI job describes the project under test, and not this folder.
        with contextlib.closing(open_history(self.checkout, options.base, {})) as history:
            return judge_session(self._session(file, history, options.environ), self.registry, selection, options)

    def _session(self, file: ContractFile, history: History, variables: Mapping[str, str] | None) -> Session:
        options, top = self.options, self.checkout.top
        chosen = choose_all([file], self.registry.vocabulary, variables, trust_edits=False)
        if other_checkout(self.checkout, chosen):
            raise UsageError(f"the root of {file.shown} lies outside {top}", "Pass that root as the folder.")
        settings = read_settings(options, self.checkout, history, self.registry.vocabulary)
        runs = make_runs(options, self.registry, self.checkout, history, chosen, None, settings)
        return Session(self.checkout, None, [file], runs)


@contextlib.contextmanager
def open_folder(contract: ContractSource, options: Options) -> Iterator[Folder]:
    if not options.folder.is_dir():
        raise UsageError(f"{options.folder} is not a folder")
    top = options.folder.resolve()
    with tempfile.TemporaryDirectory(prefix="detect-") as state:
        checkout = Checkout(top, Path(state), Git(top) if os.path.lexists(top / ".git") else None)
        yield Folder(checkout, _contract_file(contract, checkout), options, load_registry())


def _contract_file(contract: ContractSource, checkout: Checkout) -> ContractFile:
    shown = path = _UNNAMED
    if isinstance(contract, Mapping):
        data = _as_yaml(contract).encode()
    elif isinstance(contract, str) and ("\n" in contract or ": " in contract or contract.lstrip().startswith("{")):
        data = contract.encode()
    else:
        shown = os.fspath(contract)
        place = checkout.top / shown if (checkout.top / shown).exists() else Path(shown).absolute()
        data = _read(place)
        if not is_outside(inside := path_from_top(checkout, place)):
            path = inside
    return ContractFile(shown, path, data, data)


def _as_yaml(contract: Mapping[str, object]) -> str:
    def plain(value: object) -> object:
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, os.PathLike):
            return Path(value).as_posix()
        raise TypeError(f"a contract cannot hold a {type(value).__name__}")

    try:
        return yaml.safe_dump(json.loads(json.dumps(contract, default=plain)), sort_keys=False, allow_unicode=True)
    except (TypeError, ValueError) as error:
        raise UsageError(f"{_UNNAMED}: {error}") from None


def _read(place: Path) -> bytes:
    try:
        with place.open("rb") as stream:
            return stream.read(limits.CONTRACT_BYTES + 1)
    except OSError as error:
        raise UsageError(f"the contract {place} cannot be read: {error.strerror}") from None
