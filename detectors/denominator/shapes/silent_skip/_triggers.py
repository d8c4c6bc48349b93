"""Whether a run has the record that a rule reads. Asking here saves importing the rule."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Sequence

from denominator.api import (
    Change,
    ChangeKind,
    Run,
    Unavailable,
    changed_files_of_tests,
    decode,
    is_test_path,
    language_for,
    only_adds_functions,
    regex,
)

# A keyword, or a line of a list: `halve,`, `halve as half`, `log "shop/log"`
_IN_AN_IMPORT = regex(
    r"import|require|\b(?:use|mod|from|extern|package)\b|^[\w:*{} ]+[,{]|^(?:\S+ )?[\"'`]"
    r"|^(?:type )?[\w:*]+(?: as \w+)?[\s)};]*(?:#|//|$)"
)


def may_break_imports(run: Run) -> bool:
    """Whether a source file came, went or moved, lost a line, or gained one that may belong to an import."""
    for change in _known_changes(run):
        if any(map(language_for, change.paths)):
            if change.kind is not ChangeKind.MODIFIED:
                return True
            try:
                old, new = (Counter(decode(tree.read(change.path)).split("\n")) for tree in (run.before, run.after))
            except Unavailable:
                return True
            if old - new or any(_IN_AN_IMPORT.search(line.strip()) for line in new - old):
                return True
    return False


def changes_tests(run: Run) -> bool:
    return bool(changed_files_of_tests(run.source))


def changes_test_code(run: Run) -> bool:
    """Whether it did more to test code than add functions."""
    changes = (each for each in _known_changes(run) if language_for(each.path) and is_test_path(each.path))
    return not all(only_adds_functions(run, each) for each in changes)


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


def has_jobs(run: Run) -> bool:
    return bool((run.evidence.record.jobs or "").strip())
