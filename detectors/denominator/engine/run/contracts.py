"""Finds the contract files, now and at the base."""

from __future__ import annotations

import contextlib
import json
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from denominator import limits
from denominator.contract.choice import ChosenContract, ContractFile, choose_contract
from denominator.contract.loader import Vocabulary
from denominator.engine.run.options import Options
from denominator.errors import BadInput, Problem, Unavailable, UsageError
from denominator.evidence.checkout import Checkout
from denominator.evidence.history import Change, History

DEFAULT_NAME = "step.yaml"
DEFAULT_NAMES = (DEFAULT_NAME, "step.yml")


def contract_files(
    options: Options, checkout: Checkout, history: History, attempted: Sequence[str]
) -> list[ContractFile]:
    """The contracts that were named, else those that the attempt began with, else a `step.yaml` here or at the top."""
    named = {path_from_top(checkout, options.folder / name): name for name in options.contracts}
    if named or attempted:
        return [_read(checkout, history, path, shown) for path, shown in (named or {p: p for p in attempted}).items()]
    for paths in ([path_from_top(checkout, options.folder / name) for name in DEFAULT_NAMES], DEFAULT_NAMES):
        if file := _default_file(checkout, history, paths):
            return [file]
    return []


def _default_file(checkout: Checkout, history: History, paths: Sequence[str]) -> ContractFile | None:
    """Both spellings are one contract, so that a run cannot escape the base's copy by taking the other."""
    then, now = (list(filter(tree.exists, paths)) for tree in (history.before, history.after))
    if len(now) > 1:
        raise UsageError(f"both {now[0]} and {now[1]} exist", "Remove one, or name one with --contract.")
    files = [_read(checkout, history, path, path, was_named=False) for path in dict.fromkeys(then[:1] + now)]
    return replace(files[-1], at_base=files[0].at_base) if files else None


def choose_all(
    files: Sequence[ContractFile], vocabulary: Vocabulary, environ: Mapping[str, str] | None, *, trust_edits: bool
) -> list[ChosenContract]:
    chosen = []
    problems: list[Problem] = []
    for file in files:
        with gathering(problems):
            chosen.append(choose_contract(file, vocabulary, environ, trust_edits=trust_edits))
    if problems:
        raise BadInput(problems)
    return chosen


@contextlib.contextmanager
def gathering(problems: list[Problem]) -> Iterator[None]:
    """Keep going after one contract's mistakes, so that all are reported at once."""
    try:
        yield
    except BadInput as error:
        problems += error.problems


def other_checkout(checkout: Checkout, chosen: Sequence[ChosenContract]) -> Checkout | None:
    """The checkout to judge instead, if the contracts' roots lead out of this one."""
    for each in chosen:
        if not (checkout.top / each.root.folder).is_dir():
            line, written = each.contract.location("root").line, each.contract.value("root")
            hint = "`root` is relative to the contract file."
            raise BadInput([Problem(each.contract.shown, line, f"the root `{written}` is not a folder", hint)])
    roots = [(checkout.top / each.root.folder).resolve() for each in chosen if each.root.folder]
    outside = [root for root in roots if not root.is_relative_to(checkout.top)]
    return Checkout.find(outside[0]) if outside else None


def path_from_top(checkout: Checkout, path: Path) -> str:
    # The last name stays as it is: a contract that is a link has its own history.
    absolute = path.parent.resolve() / path.name
    try:
        return Path(os.path.relpath(absolute, checkout.top)).as_posix()
    except ValueError:
        return absolute.as_posix()


def is_outside(path: str) -> bool:
    return path.startswith("../") or os.path.isabs(path)


def frozen_name(path: str) -> str:
    """The name under which an attempt keeps a contract that lies outside the checkout."""
    return json.dumps(["contract", path])


def _read(checkout: Checkout, history: History, path: str, shown: str, *, was_named: bool = True) -> ContractFile:
    try:
        if is_outside(path):
            frozen = history.frozen_sets().get(frozen_name(path))
            at_base = "".join(frozen).encode() if frozen else None
        else:
            former = path if history.before.exists(path) else (change := _change(history, path)) and change.path_before
            at_base = history.before.read(former) if former else None
    except Unavailable:
        # A link that leaves the checkout has no content at the base.
        at_base = None
    now = None
    try:
        with contextlib.suppress(FileNotFoundError):
            if was_named or at_base is None or (checkout.top / path).is_file():
                with open(checkout.top / path, "rb", opener=_without_waiting) as stream:
                    now = stream.read(limits.CONTRACT_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{shown} cannot be read: {error.strerror}") from error
    # The run chooses its branch, and must not choose its contract with it.
    if not is_outside(path) and (start := history.before_switch()) and start.exists(path):
        with contextlib.suppress(Unavailable):
            began_with = start.read(path)
            at_base, now = began_with, began_with if now == at_base else now
    return ContractFile(shown, path, at_base, now, came_with_the_run=not was_named and bool(_change(history, path)))


def _without_waiting(path: str, flags: int) -> int:
    """A pipe that nobody writes to reads as empty. One with a writer, as in `--contract <(…)`, is read to its end."""
    if sys.platform == "win32":
        return os.open(path, flags)
    descriptor = os.open(path, flags | os.O_NONBLOCK)
    os.set_blocking(descriptor, True)
    return descriptor


def _change(history: History, path: str) -> Change | None:
    try:
        return next((change for change in history.changes() if change.path == path and history.has_past), None)
    except Unavailable:
        return None
