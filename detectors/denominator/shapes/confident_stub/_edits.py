"""What the text of a run's edits says of wiring. Asking here saves importing the rules, and parsing."""

from __future__ import annotations

from typing import NamedTuple

from denominator.api import Run, Tree, Unavailable, decode, is_production_path, is_test_path, language_for, regex

FEWEST_LINES = 6
"""Less code than this is too slight to report, unless a test makes it look finished."""

# A flag, a setting, a schema or a request
_INPUT = regex(
    r"(?i)option|argument|flag|config|setting|schema|param|arg|opts|req|tool|command|properties|route|@\w+\.\w+\(|private"
)
# export function halve(
_ONLY_DEFINES = regex(r"\s*(?:def|return)\b[^\n.\[]*$")


class Edit(NamedTuple):
    """The lines that only one side of a production file has, less blank ones and indentation."""

    added: frozenset[str]
    removed: frozenset[str]


def edits(run: Run) -> dict[str, Edit]:
    found = {}
    for change in run.changes():
        if language_for(change.path) and is_production_path(change.path):
            old, new = _lines(run.before, change.path_before), _lines(run.after, change.path)
            found[change.path] = Edit(new - old, old - new)
    return found


def may_leave_code_unused(run: Run) -> bool:
    changed = run.once(edits)
    if any(edit.removed or len(edit.added) >= FEWEST_LINES - 2 for edit in changed.values()):
        return True
    languages = filter(None, map(language_for, changed))
    return any(is_test_path(each.path) for each in run.changes()) or any(each.has_inline_tests for each in languages)


def may_declare_input(run: Run) -> bool:
    return any(
        not all(map(_ONLY_DEFINES.match, edit.added)) and _INPUT.search(run.source.text(path))
        for path, edit in run.once(edits).items()
    )


def _lines(tree: Tree, path: str | None) -> frozenset[str]:
    try:
        return frozenset(map(str.strip, decode(tree.read(path)).split("\n"))) - {""} if path else frozenset()
    except Unavailable:
        return frozenset()
