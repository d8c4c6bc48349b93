"""Whether the lines that a run added can hold what a rule looks for. Asking here saves importing the rule."""

from __future__ import annotations

from denominator.api import Run, Unavailable, is_source
from denominator.shapes.confident_stub._edits import edits


def may_add_special_case(run: Run) -> bool:
    """A comparison, a case, a search, a lookup or an entry of a table."""
    return _adds_any(
        run, "==", " in ", "case", "->", "=>", "qual", "ontains", "includes", "with", "prefix", ": ", "[", ".get("
    )


def may_add_catch(run: Run) -> bool:
    return _adds_any(
        run, "except", "catch", "try", "recover", "err", "or_", "orelse", "ordefault", "failure", "suppress"
    )


def changes_documents(run: Run) -> bool:
    try:
        return any(change.path_before and not is_source(change.path) for change in run.changes())
    except Unavailable:
        return not run.everything


def _adds_any(run: Run, *cues: str) -> bool:
    try:
        added = "\n".join(line for edit in run.once(edits).values() for line in edit.added).lower()
    except Unavailable:
        # The judge meets the same trouble, and reports it.
        return True
    return any(cue in added for cue in cues)
