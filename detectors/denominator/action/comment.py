"""Keeps one comment on the pull request up to date."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping

from denominator.action.github_api import ApiError, GitHubApi
from denominator.action.inputs import comment_identity
from denominator.action.pull_request import PullRequest, pull_request_of, pushed_to
from denominator.action.runner import log, warn
from denominator.errors import Unavailable
from denominator.evidence.formats import value_at
from denominator.render.gfm import code

# GitHub takes 65,536 characters. Bytes are never fewer, and the rest is for the closing lines.
ROOM = 62_000
_MAY_NOT_WRITE = "The job needs `pull-requests: write`, which GitHub withholds from forks and Dependabot."


def keep_comment(api: GitHubApi, environ: Mapping[str, str], markdown: str) -> None:
    """A comment that cannot be written is a warning, and leaves the verdict as it is."""
    try:
        if pull := pull_request_of(environ) or pushed_to(api, environ):
            identity = hashlib.sha256(json.dumps(comment_identity(environ)).encode()).hexdigest()[:16]
            marker = f"<!-- denominator:{identity} -->"
            log(_write(api, pull, f"{markdown}\n{_signature(pull, environ)}\n\n{marker}", marker))
        else:
            log("There is no pull request to comment on.")
    except Unavailable as error:
        remedy = error.remedy or _MAY_NOT_WRITE
        warn("The comment was not written", f"{error.message}. {remedy} The job summary has the report.")


def _signature(pull: PullRequest, environ: Mapping[str, str]) -> str:
    """It names no run, so that the same result makes the same text."""
    commit = f" at {code(pull.head[:7])}" if pull.head else ""
    return f"<sub>Denominator, from the job {code(environ.get('GITHUB_JOB', 'detect'), 100)}{commit}</sub>"


def _write(api: GitHubApi, pull: PullRequest, body: str, marker: str) -> str:
    issues = f"/repos/{pull.repository}/issues"
    marked = [each for each in api.each(f"{issues}/{pull.number}/comments") if _text(each).endswith(marker)]
    # Anyone can paste the marker. `GET /user` refuses an app's token.
    author = value_at(api.query("query { viewer { login } }"), "viewer", "login") if marked else None
    if marked and not author:
        raise ApiError("GitHub did not say who owns the token")
    own = [each for each in marked if value_at(each, "user", "login") == author]
    # Two runs at once may each have made one.
    for twin in own[1:]:
        _change(api, "DELETE", f"{issues}/comments/{value_at(twin, 'id')}")
    if own and _text(own[0]) == body:
        return "The comment is up to date."
    if own and _change(api, "PATCH", f"{issues}/comments/{value_at(own[0], 'id')}", {"body": body}):
        return "The comment was updated."
    api.call("POST", f"{issues}/{pull.number}/comments", {"body": body})
    return "The comment was made."


def _change(api: GitHubApi, method: str, path: str, payload: object = None) -> bool:
    """Whether the comment was still there."""
    try:
        api.call(method, path, payload)
    except ApiError as error:
        if error.status != 404:
            raise
        return False
    return True


def _text(comment: object) -> str:
    return str(value_at(comment, "body") or "").replace("\r\n", "\n").rstrip()
