"""Contracts that lie beside the run's work, and that nothing names."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from denominator.contract.settings import SETTINGS_FILE
from denominator.engine.run.contracts import DEFAULT_NAMES
from denominator.engine.run.session import Session
from denominator.errors import Unavailable
from denominator.evidence.globs import Glob
from denominator.model import Check, Remedy, Status
from denominator.source.roles import foreign_by_path, is_test_path


def unnamed_contracts(session: Session) -> Iterator[Check]:
    """A skipped check for each `step.yaml` in a folder where the run changed something."""
    evidence = session.evidence
    try:
        changed = [path for change in evidence.history.changes() for path in change.paths]
    except Unavailable:
        return
    folders: set[str] = set()
    for path in changed:
        while (path := posixpath.dirname(path)) and path not in folders:
            folders.add(path)
    named = {file.path for file in session.files}
    remedy = Remedy(for_person=f"List it under `contracts` in {SETTINGS_FILE}, or name it with --contract.")
    for path in (f"{folder}/{name}" for folder in sorted(folders) for name in DEFAULT_NAMES):
        if path in named or not evidence.history.after.exists(path) or foreign_by_path(path) or is_test_path(path):
            continue
        is_left_out = evidence.settings.exclude.matches(path) or any(
            Glob(pattern.removeprefix("!")).matches(path) for pattern in evidence.settings.contracts
        )
        if not is_left_out and (not evidence.folder or path.startswith(f"{evidence.folder}/")):
            message = f"the run changed {posixpath.dirname(path)}, but nothing names {path}, so it was not judged"
            yield Check("contract/not-named", Status.SKIPPED, message, remedy)


def settings_notes(session: Session) -> Iterator[str]:
    """Settings that were surely meant to do something, and do not."""
    evidence = session.evidence
    misspelled = SETTINGS_FILE.replace(".yaml", ".yml")
    if evidence.history.after.exists(misspelled) and all(file.path != misspelled for file in session.files):
        yield f"{misspelled} is not read: the settings are in {SETTINGS_FILE}."
    for pattern, line in evidence.settings.contracts.items() if not evidence.folder else ():
        if not pattern.startswith("!") and not any(Glob(pattern).matches(file.path) for file in session.files):
            yield f"{SETTINGS_FILE}:{line}: no contract matches {pattern}."
