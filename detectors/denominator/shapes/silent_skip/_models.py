"""Whether a run touched an ORM's models. Asking here saves importing the rule."""

from __future__ import annotations

from denominator.api import Run, is_production_path, is_source

_CUES = ("olumn(", " = models.", "\nmodel ", "Table(", "@Entity", "{ get; ")


def may_hold_models(path: str) -> bool:
    return (is_source(path) or path.endswith(".prisma")) and is_production_path(path)


def model_files(run: Run) -> list[str]:
    paths = (change.path for change in run.changes() if change.path_before and may_hold_models(change.path))
    return [path for path in paths if any(map(f"\n{run.source.text(path)}".__contains__, _CUES))]


def touches_models(run: Run) -> bool:
    return bool(model_files(run))
