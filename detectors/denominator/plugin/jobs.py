"""The results of the CI steps and jobs that `--jobs` gives."""

from __future__ import annotations

from pathlib import Path

from denominator.errors import Unavailable
from denominator.evidence.jobs import JobResult, read_jobs
from denominator.model import Remedy
from denominator.plugin.run import Run


def jobs_of(run: Run) -> dict[str, JobResult]:
    """Raises `Unavailable` without `--jobs`, and `UsageError` if it is malformed."""
    given = run.evidence.record.jobs
    if not given or given.isspace():
        remedy = Remedy(
            for_person="Pass `${{ toJSON(steps) }}` or `${{ toJSON(needs) }}` as --jobs, or as the Action's `jobs`."
        )
        raise Unavailable("the results of the workflow's steps and jobs were not given", remedy)
    return read_jobs(given, run.evidence.top or Path())
