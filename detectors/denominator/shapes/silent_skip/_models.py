"""Whether a run touched an ORM's models. Asking here saves importing the rule."""

from __future__ import annotations

from denominator.api import Run, Unavailable, decode, is_production_path, is_source, regex

_CUES = ("olumn(", " = models.", "\nmodel ", "Table(", "@Entity", "{ get; ")
# An indented line that may declare a column
_MEMBER = regex(r"[ \t]+(?!return\b|def\b|if\b)\w")


def may_hold_models(path: str) -> bool:
    return (is_source(path) or path.endswith(".prisma")) and is_production_path(path)


def model_files(run: Run) -> list[str]:
    found = []
    for change in run.changes():
        text = f"\n{run.source.text(change.path)}" if change.path_before and may_hold_models(change.path) else ""
        if any(cue in text for cue in _CUES):
            added = set(text.splitlines()) - set(text_before(run, change.path_before or "").splitlines())
            found += [change.path] if any(map(_MEMBER.match, added)) else []
    return found


def text_before(run: Run, path: str) -> str:
    try:
        return decode(run.before.read(path))
    except Unavailable:
        return ""


def touches_models(run: Run) -> bool:
    return bool(model_files(run))
