"""Whether a run has the record that a rule reads. Asking here saves importing the rule."""

from __future__ import annotations

from denominator.api import Run, has_transcript


def lacks_transcript(run: Run) -> bool:
    return bool(run.contract.path) and not has_transcript(run)


def has_jobs(run: Run) -> bool:
    return bool((run.evidence.record.jobs or "").strip())
