"""Whether a run has the record that a rule reads. Asking here saves importing the rule."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from denominator.api import Change, ChangeKind, Run, Unavailable, has_transcript, is_test_path, language_for


def changes_source(run: Run) -> bool:
    return any(language_for(path) for change in _known_changes(run) for path in change.paths)


def changes_test_code(run: Run) -> bool:
    return any(language_for(change.path) and is_test_path(change.path) for change in _known_changes(run))


def changes_listed_files(run: Run) -> bool:
    """Whether it touched a file of a language in which one file must name another for that to be built."""
    changed = [change.path for change in _known_changes(run)]
    return any(path.endswith(".pbxproj") or ((each := language_for(path)) and each.testing.listing) for path in changed)


def adds_conflict_marks(run: Run) -> bool:
    for change in _known_changes(run):
        with contextlib.suppress(Unavailable):
            data = b"" if change.kind is ChangeKind.DELETED else run.after.read(change.path).replace(b"\0", b"")
            if b"<" * 7 in data or b">" * 7 in data:
                return True
    return False


def _known_changes(run: Run) -> Sequence[Change]:
    """With `--all`, a run that is unknown changed nothing."""
    try:
        return run.changes()
    except Unavailable:
        if run.everything:
            return ()
        raise


def lacks_transcript(run: Run) -> bool:
    return bool(run.contract.path) and not has_transcript(run)


def has_jobs(run: Run) -> bool:
    return bool((run.evidence.record.jobs or "").strip())
