"""`job`: a GitHub step or job really succeeded."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator, Mapping

from denominator.api import Check, Fields, JobResult, Key, Remedy, Run, Schema, Step, jobs_of, shortlist
from denominator.shapes.silent_skip import detector
from denominator.shapes.silent_skip._triggers import has_jobs

JOB_NOT_SUCCESSFUL = detector.rule(
    "job-not-successful",
    summary="A GitHub step or job failed, was skipped or cancelled, or never ran.",
    why="`continue-on-error` and a false `if:` both leave the workflow green.",
    remedy="Read that step's log, and make it run and succeed.",
)

_FATES = {"failure": "failed", "skipped": "was skipped", "cancelled": "was cancelled"}


detector.declare(
    Key(
        "job",
        Schema.texts("The id of a GitHub step or job that must have succeeded, by --jobs."),
        within="step",
        load=Fields.texts,
    )
)


@detector.on_step("job", JOB_NOT_SUCCESSFUL)
def judge_jobs(run: Run, step: Step) -> Iterator[Check]:
    jobs = run.once(jobs_of)
    for name in step.jobs:
        # GitHub looks ids up without regard to case.
        job = jobs.get(name) or next((jobs[known] for known in jobs if known.lower() == name.lower()), None)
        if job is None:
            yield JOB_NOT_SUCCESSFUL.failed(
                f"no step or job `{name}` ran", remedy=Remedy(for_person=_how_to_find(name, jobs))
            )
        elif job.result == "success":
            yield JOB_NOT_SUCCESSFUL.passed(f"`{name}` succeeded")
        elif job.result in _FATES:
            tolerated = ", and `continue-on-error` hid it" if job.is_tolerated else ""
            yield JOB_NOT_SUCCESSFUL.failed(f"`{name}` {_FATES[job.result]}{tolerated}")
        else:
            yield JOB_NOT_SUCCESSFUL.unchecked(
                f"--jobs has no known `outcome` or `result` for `{name}`",
                remedy=Remedy(
                    for_person="Pass the whole context, after that step has ended. "
                    "A `conclusion` alone can hide a failure."
                ),
            )


@detector.on_run(JOB_NOT_SUCCESSFUL, when=has_jobs)
def refuse_malformed_jobs(run: Run) -> Iterable[Check]:
    """A bad `--jobs` is bad usage even where no step asks for it."""
    run.once(jobs_of)
    return ()


def _how_to_find(name: str, jobs: Mapping[str, JobResult]) -> str:
    if nearest := difflib.get_close_matches(name, jobs, n=1):
        return f"Did you mean `{nearest[0]}`?"
    known = f"--jobs has {shortlist(jobs, 6)}" if jobs else "--jobs is empty"
    return f"{known}. A step is listed only if it has an `id` and comes earlier; a job, only if it is in `needs`."
