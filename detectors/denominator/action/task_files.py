"""Turns `task: issue` and `claims: pull-request` into files, outside the tree."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from denominator.action.github_api import GitHubApi
from denominator.action.linked_issues import linked_issues
from denominator.action.pull_request import pull_request_of
from denominator.engine.run.options import Options
from denominator.errors import Unavailable
from denominator.model import Check, Status
from denominator.render.safe import encodable

_MAY_NOT_READ = "Check that the issue exists, and give the job `issues: read` and `pull-requests: read`."


def with_description(options: Options, folder: Path) -> Options:
    if options.claims != "pull-request":
        return options
    try:
        pull = pull_request_of(options.environ)
    except Unavailable as error:
        return _unfetched(replace(options, claims=None), "the description", error)
    if options.tasks and options.environ.get("GITHUB_EVENT_NAME") == "merge_group":
        # The pull request answered its task before it was queued. `with_issues` reports the skip.
        return replace(options, tasks=["issue"], claims=None)
    return replace(options, claims=_written(folder / "description.md", pull.description) if pull else None)


def with_issues(options: Options, api: GitHubApi, folder: Path) -> tuple[Options, list[Check]]:
    """Also gives a check that says so if there is no issue to read."""
    if "issue" not in options.tasks:
        return options, []
    options = replace(options, tasks=[path for path in options.tasks if path != "issue"])
    server = options.environ.get("GITHUB_SERVER_URL", "https://github.com")
    try:
        pull = pull_request_of(options.environ)
        issues = linked_issues(api, pull, server) if pull else []
    except Unavailable as error:
        return _unfetched(options, "the linked issues", error), []
    if issues:
        paths = [_written(folder / issue.file_name, issue.body) for issue in issues]
        return replace(options, tasks=[*options.tasks, *paths]), []
    cause = "the pull request closes no issue" if pull else "the event has no pull request"
    remedy = "Write `Closes #NUMBER` in the description." if pull else ""
    return options, [Check("detect/no-issue", Status.SKIPPED, f"{cause}, so there are no criteria to check", remedy)]


def _written(path: Path, text: str) -> str:
    path.write_bytes(encodable(text).encode())
    return str(path)


def _unfetched(options: Options, subject: str, error: Unavailable) -> Options:
    why = f"{subject} could not be fetched: {error.message}. {error.remedy or _MAY_NOT_READ}"
    return replace(options, unfetched=[*options.unfetched, why])
