"""Which copy of a contract judges the run: the base's, unless there is none or a person trusts the edit."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from dataclasses import field
from enum import Enum, auto

from denominator.contract.document import Document
from denominator.contract.loader import Vocabulary, load_contract, read_contract
from denominator.contract.model import Contract
from denominator.errors import BadInput, UsageError
from denominator.evidence.trees import Root
from denominator.values import immutable


class Standing(Enum):
    """How the contract file compares with its copy at the base."""

    SAME = auto()
    NEW = auto()
    EDITED = auto()
    DELETED = auto()


@immutable
class ContractFile:
    """`path` is from the top of the checkout. A `step.yaml` that nobody named may have come with the run itself."""

    shown: str
    path: str
    at_base: bytes | None
    now: bytes | None
    came_with_the_run: bool = False
    is_standing: bool = False
    """Only the settings name it."""


@immutable
class ChosenContract:
    """`edited_keys` are the top-level keys that differ from the base's copy, each with its present line."""

    contract: Contract = field(default_factory=Contract)
    root: Root = field(default_factory=Root)
    standing: Standing = Standing.SAME
    edited_keys: Mapping[str, int] = field(default_factory=dict)
    is_base_copy: bool = False
    came_with_the_run: bool = False
    is_from_task: bool = False
    """It sees only the project's files, and exempts none from another contract."""


def choose_contract(
    file: ContractFile, vocabulary: Vocabulary, environ: Mapping[str, str] | None, *, trust_edits: bool = False
) -> ChosenContract:
    if file.at_base is None:
        if file.now is None:
            raise UsageError(f"{file.shown}: no such contract, now or at the base", "Check the path.")
        contract, root = _load(file, read_contract(file.shown, file.now, vocabulary), vocabulary, environ)
        return ChosenContract(contract, root, Standing.NEW, came_with_the_run=file.came_with_the_run)
    if file.now == file.at_base:
        return ChosenContract(*_load(file, read_contract(file.shown, file.at_base, vocabulary), vocabulary, environ))
    edited_keys = _differences(file, vocabulary)
    standing = Standing.DELETED if file.now is None else Standing.EDITED if edited_keys else Standing.SAME
    if file.now is None or (edited_keys and not trust_edits):
        try:
            contract, root = _load(file, read_contract(file.shown, file.at_base, vocabulary), vocabulary, environ)
            return ChosenContract(contract, root, standing, edited_keys, is_base_copy=True)
        except BadInput:
            # The edit may be the repair. It is still reported.
            if file.now is None:
                raise
    contract, root = _load(file, read_contract(file.shown, file.now or b"", vocabulary), vocabulary, environ)
    return ChosenContract(contract, root, standing, edited_keys)


def _load(
    file: ContractFile, document: Document, vocabulary: Vocabulary, environ: Mapping[str, str] | None
) -> tuple[Contract, Root]:
    written = document.values.get("root")
    root = Root()
    if isinstance(written, str):
        folder = posixpath.normpath(posixpath.join(posixpath.dirname(file.path), written.replace("\\", "/")))
        root = Root("" if folder == "." else folder)
    return load_contract(document, root.from_top(file.path), vocabulary, environ), root


def _differences(file: ContractFile, vocabulary: Vocabulary) -> dict[str, int]:
    """Comments, quotes, line endings and the order of keys are no difference."""
    try:
        before, after = (read_contract(file.shown, data or b"", vocabulary) for data in (file.at_base, file.now))
    except BadInput:
        return {"": 1}
    keys = [key for key in {**after.values, **before.values} if before.values.get(key) != after.values.get(key)]
    if not keys and len(before.problems) != len(after.problems):
        return {"": 1}
    return {key: after.line((key,)) for key in keys}
