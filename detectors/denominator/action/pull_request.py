"""The pull request that a job's event is about."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from denominator.action.github_api import GitHubApi
from denominator.errors import Unavailable
from denominator.evidence.formats import value_at


@dataclass(frozen=True)
class PullRequest:
    """`repository` is `owner/name`. `head` is empty where the event does not name the commit."""

    repository: str
    number: int
    description: str
    head: str


def pull_request_of(environ: Mapping[str, str]) -> PullRequest | None:
    """Raises `Unavailable` if the event cannot be read."""
    try:
        event = json.loads(Path(environ.get("GITHUB_EVENT_PATH", "")).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise Unavailable(f"the event cannot be read: {error}", "Check GITHUB_EVENT_PATH.") from None
    found = value_at(event, "issue" if value_at(event, "issue", "pull_request") is not None else "pull_request")
    if found is None:
        return None
    return _read(found, value_at(found, "number") or value_at(event, "number"), environ)


def pushed_to(api: GitHubApi, environ: Mapping[str, str]) -> PullRequest | None:
    """The open pull request whose newest commit a push made."""
    commit = environ.get("GITHUB_SHA")
    if environ.get("GITHUB_EVENT_NAME") == "push":
        for found in api.each(f"/repos/{environ.get('GITHUB_REPOSITORY')}/commits/{commit}/pulls"):
            if value_at(found, "state") == "open" and value_at(found, "head", "sha") == commit:
                return _read(found, value_at(found, "number"), environ)
    return None


def _read(found: Any, number: object, environ: Mapping[str, str]) -> PullRequest:
    if not isinstance(number, int):
        raise Unavailable("the event does not give the pull request's number", "Check GITHUB_EVENT_PATH.")
    description, head = (str(value_at(found, *keys) or "") for keys in (["body"], ["head", "sha"]))
    return PullRequest(environ.get("GITHUB_REPOSITORY", ""), number, description, head)
