"""Whether the lines that a run added can hold what a rule looks for. Asking here saves importing the rule."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from denominator.api import Run, Unavailable, is_source, vocabulary
from denominator.shapes.confident_stub._edits import LineEdit, edits

_COMPARISONS = ("==", " in ", "case", "->", "=>", "qual", "contains", "includes", "with", "prefix", ": ", "[", ".get(")
_ERROR_HANDLING = ("except", "catch", "try", "recover", "err", "or_", "orelse", "ordefault", "failure", "suppress", "?")
_OUTCOMES = (
    *vocabulary("succe ok true fail await toast message status exit main alone print echo marshal fetch mock demo"),
    "_ =",
    "_ :=",
)


def may_add_special_case(run: Run) -> bool:
    """Whether it adds a comparison, a case, a search, a lookup or an entry of a table."""
    return _holds_any(run, _COMPARISONS, lambda edit: edit.added)


def may_silence_an_error(run: Run) -> bool:
    """Whether it adds a handler, or removes a line that passed an error on."""
    return _holds_any(run, _ERROR_HANDLING, lambda edit: edit.added | edit.removed)


def may_hide_a_failure(run: Run) -> bool:
    """Whether it adds or removes a line that handles a failure, waits for a result or reports success."""
    return _holds_any(run, (*_ERROR_HANDLING, *_OUTCOMES), lambda edit: edit.added | edit.removed)


def changes_documents(run: Run) -> bool:
    try:
        return any(change.path_before and not is_source(change.path) for change in run.changes())
    except Unavailable:
        return not run.everything


def _holds_any(run: Run, cues: Sequence[str], lines: Callable[[LineEdit], Iterable[str]]) -> bool:
    try:
        text = "\n".join(line for edit in run.once(edits).values() for line in lines(edit)).lower()
    except Unavailable:
        # The judge meets the same trouble, and reports it.
        return True
    return any(cue in text for cue in cues)
