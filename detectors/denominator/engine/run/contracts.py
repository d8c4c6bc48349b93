"""Finds the contract files, now and at the base."""

from __future__ import annotations

import contextlib
import json
import os
import posixpath
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from denominator import limits
from denominator.contract.choice import ChosenContract, ContractFile, Standing, choose_contract
from denominator.contract.loader import Vocabulary
from denominator.contract.settings import NO_SETTINGS, SETTINGS_FILE, GateSettings
from denominator.engine.run.options import Options
from denominator.errors import BadInput, Problem, Unavailable, UsageError
from denominator.evidence.checkout import Checkout
from denominator.evidence.globs import Globs
from denominator.evidence.history import Change, History

DEFAULT_NAME = "step.yaml"
DEFAULT_NAMES = (DEFAULT_NAME, "step.yml")


def read_settings(options: Options, checkout: Checkout, history: History, vocabulary: Vocabulary) -> GateSettings:
    """Raises `UsageError`. With no earlier state, the file is used as it is."""
    pasts = (history.before, history.before_switch())
    was_there = any(tree and tree.exists(SETTINGS_FILE) for tree in pasts)
    if not (was_there or history.after.exists(SETTINGS_FILE)):
        return NO_SETTINGS
    # A contract could have this name before there were settings.
    if any(path_from_top(checkout, options.folder / name) == SETTINGS_FILE for name in options.contracts):
        return NO_SETTINGS
    from denominator.contract.settings_loader import choose_settings

    file = _read(checkout, history, SETTINGS_FILE, SETTINGS_FILE, was_named=False)
    # A file that was renamed to this was no settings at the base.
    at_base = file.at_base if was_there else None if history.has_past else file.now
    return choose_settings(at_base, file.now, vocabulary, trust_edits=options.trust_edits)


def contract_files(
    options: Options,
    checkout: Checkout,
    history: History,
    attempted: Sequence[str],
    settings: GateSettings = NO_SETTINGS,
) -> list[ContractFile]:
    """The run's own contracts, and then those that the settings add."""
    files = _own_files(options, checkout, history, attempted)
    known, folder = {file.path for file in files}, kept_folder(options, checkout)
    for path, line in settings.contracts.items():
        if "*" not in path and path[0] != "!" and not (history.before.exists(path) or history.after.exists(path)):
            hint = "Paths start at the top of the checkout."
            raise BadInput.at(SETTINGS_FILE, line, f"there is no contract {path}, now or at the base", hint)
    for path in _matching(history, list(settings.contracts)):
        home = posixpath.dirname(path)
        if path not in known and (is_within(home, folder) or is_within(folder, home)):
            file = replace(_read(checkout, history, path, path, was_named=False), is_standing=True)
            # A package may be removed, with a person's consent.
            files += [file] if file.now is not None or not options.trust_edits else []
    return files


def kept_folder(options: Options, checkout: Checkout) -> str:
    """The folder that the judgement keeps to, from the top. Empty for the whole checkout."""
    folder = path_from_top(checkout, options.folder / "_")[:-1] if options.keeps_to_folder else ""
    return "" if is_outside(folder) else folder.rstrip("/")


def is_within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def _matching(history: History, patterns: Sequence[str]) -> list[str]:
    """At the base too, so that a run cannot escape a contract by deleting it. Globs pass over what git ignores."""
    globs = Globs(patterns)
    found = [path for path in patterns if "*" not in path and globs.matches(path)]
    if wanted := [pattern for pattern in patterns if "*" in pattern and not pattern.startswith("!")]:
        is_wanted = Globs(wanted).matches
        paths = {path for tree in (history.before, history.after) for path in tree.project_files() if is_wanted(path)}
        found += sorted(filter(globs.matches, paths - {SETTINGS_FILE}))
    return list(dict.fromkeys(found))


def _named_files(options: Options, checkout: Checkout, history: History) -> list[ContractFile]:
    files: dict[str, ContractFile] = {}
    for name in options.contracts:
        path = path_from_top(checkout, options.folder / name)
        if "*" not in name or os.path.lexists(options.folder / name):
            files[path] = _read(checkout, history, path, name)
        elif matches := _matching(history, [path]):
            files |= {each: _read(checkout, history, each, each, was_named=False) for each in matches}
        else:
            raise UsageError(f"{name}: no contract matches, now or at the base", "Check the pattern.")
    return list(files.values())


def _own_files(options: Options, checkout: Checkout, history: History, attempted: Sequence[str]) -> list[ContractFile]:
    """The contracts that were named, else those that the attempt began with, else a `step.yaml` here or at the top."""
    if options.contracts:
        return _named_files(options, checkout, history)
    if attempted:
        return [_read(checkout, history, path, path) for path in attempted]
    for paths in ([path_from_top(checkout, options.folder / name) for name in DEFAULT_NAMES], DEFAULT_NAMES):
        if file := _default_file(checkout, history, paths):
            return [file]
    return []


def _default_file(checkout: Checkout, history: History, paths: Sequence[str]) -> ContractFile | None:
    """Both spellings are one contract, so that a run cannot escape the base's copy by taking the other."""
    then, now = (list(filter(tree.exists, paths)) for tree in (history.before, history.after))
    if len(now) > 1:
        newer, hint = min(reversed(now), key=then.__contains__), "Remove one, or name one with --contract."
        raise BadInput.at(newer, None, f"both {now[0]} and {now[1]} exist", hint)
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
        if each.standing is not Standing.DELETED and not (checkout.top / each.root.folder).is_dir():
            line, written = each.contract.location("root").line, each.contract.value("root")
            hint = "`root` is relative to the contract file."
            raise BadInput.at(each.contract.shown, line, f"the root `{written}` is not a folder", hint)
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
                with open(checkout.top / path, "rb", opener=without_waiting) as stream:
                    now = stream.read(limits.CONTRACT_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{shown} cannot be read: {error.strerror}") from error
    # The run chooses its branch, and must not choose its contract with it.
    if not is_outside(path) and (start := history.before_switch()) and start.exists(path):
        with contextlib.suppress(Unavailable):
            began_with = start.read(path)
            at_base, now = began_with, began_with if now == at_base else now
    return ContractFile(shown, path, at_base, now, came_with_the_run=not was_named and bool(_change(history, path)))


def without_waiting(path: str, flags: int) -> int:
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
