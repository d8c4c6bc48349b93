"""The base that a CI service's event implies."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from denominator.errors import UsageError
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.missing_history import FULL_ID, MissingHistory, fetch_of, fork_of, main_remote
from denominator.evidence.formats import value_at
from denominator.model import Base, BaseKind

CI_VARIABLES = ("CI", "GITHUB_EVENT_NAME", "GITLAB_CI", "JENKINS_URL", "TEAMCITY_VERSION", "TF_BUILD")
_BRANCH_VARIABLES = ("GITHUB_HEAD_REF", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_COMMIT_BRANCH")
_ON_A_TEST_MERGE = ("pull_request", "pull_request_review", "pull_request_review_comment")
_NOT_CHECKED_OUT = "the event's work is not checked out"


def is_ci(environ: Mapping[str, str]) -> bool:
    return any(environ.get(name, "").lower() not in ("", "0", "false") for name in CI_VARIABLES)


def event_branch(environ: Mapping[str, str]) -> str | None:
    """The branch that a job's detached HEAD stands for."""
    return next(filter(None, map(environ.get, _BRANCH_VARIABLES)), None)


def target_branch(environ: Mapping[str, str]) -> str | None:
    """Where a GitHub event's work is to be merged. A comment's event names only the default branch."""
    event = _read_event(environ.get("GITHUB_EVENT_PATH"))
    return _text(event, "pull_request", "base", "ref") or _text(event, "repository", "default_branch")


def event_labels(environ: Mapping[str, str]) -> list[str]:
    """The labels of the pull request, merge request or issue that a job is about."""
    event = _read_event(environ.get("GITHUB_EVENT_PATH"))
    labels = value_at(event, "pull_request", "labels") or value_at(event, "issue", "labels")
    names = [_text(label, "name") for label in labels] if isinstance(labels, list) else []
    return list(filter(None, [*names, *environ.get("CI_MERGE_REQUEST_LABELS", "").split(",")]))


def from_event(git: Git, head: str, environ: Mapping[str, str], default: Callable[[], Base | None]) -> Base | None:
    """`default` gives the merge base with the default branch."""
    if environ.get("GITHUB_EVENT_NAME"):
        return _from_github(git, head, environ, default)
    return _from_gitlab(git, head, environ) if environ.get("GITLAB_CI") else None


def _from_github(git: Git, head: str, environ: Mapping[str, str], default: Callable[[], Base | None]) -> Base | None:
    name, commit = environ["GITHUB_EVENT_NAME"], _commit_id(environ.get("GITHUB_SHA"))
    event = _read_event(environ.get("GITHUB_EVENT_PATH"))
    target, tip = (_commit_id(_text(event, "pull_request", side, "sha")) for side in ("base", "head"))
    before = _commit_id(_text(event, "before"))
    if _is_another_repository(git, environ.get("GITHUB_WORKSPACE"), commit, target, before):
        return None
    if name == "merge_group":
        queue = _commit_id(_text(event, "merge_group", "base_sha"))
        if queue == head:
            return _from_job(git, head, head, "the merge queue's base", _NOT_CHECKED_OUT)
        return _event_base(git, queue, "the merge queue's base") if queue else None
    if name in _ON_A_TEST_MERGE:
        return _from_pull_request(git, head, commit, target, tip) if target else None
    if name == "pull_request_target" and target and (head != commit or head == tip):
        return _from_pull_request(git, head, None, target, tip)
    if name == "push":
        main = _text(event, "repository", "default_branch")
        if main and (not before or value_at(event, "forced") is True):
            is_main = _text(event, "ref") == f"refs/heads/{main}"
            if rewritten := _from_new_history(git, commit or head, before, None if is_main else main):
                return rewritten
        if before:
            return _event_base(git, before, "the commit before the push")
        if fork := default():
            return Base(BaseKind.EVENT, f"{fork.why}, as the push made a new branch", fork.commit)
        return _from_job(git, head, commit, "the push event", "no commit came before the push")
    is_about_a_pull_request = name == "pull_request_target" or value_at(event, "issue", "pull_request") is not None
    is_elsewhere = is_about_a_pull_request or _text(event, "workflow_run", "head_sha") not in (None, commit)
    return _from_job(git, head, commit, f"the {name} event", _NOT_CHECKED_OUT if is_elsewhere else None)


def _from_gitlab(git: Git, head: str, environ: Mapping[str, str]) -> Base | None:
    commit, before, fork, target, tip = (
        _commit_id(environ.get(f"CI_{name}_SHA"))
        for name in (
            *("COMMIT", "COMMIT_BEFORE"),
            *("MERGE_REQUEST_DIFF_BASE", "MERGE_REQUEST_TARGET_BRANCH", "MERGE_REQUEST_SOURCE_BRANCH"),
        )
    )
    if _is_another_repository(git, environ.get("CI_PROJECT_DIR"), commit, fork, before):
        return None
    commit = commit or head
    if environ.get("CI_MERGE_REQUEST_EVENT_TYPE") in ("merged_result", "merge_train"):
        # A train that fast-forwards has no merge, and a first parent there would leave out all commits but one.
        fork = _merged_into(git, head, commit, tip) or target or fork
    if fork:
        return _event_base(git, fork, "the merge request's base")
    # GitLab does not say whether a push was forced.
    if before and git.merge_base(before, commit) == before:
        return Base(BaseKind.EVENT, "the commit before the push", before)
    if before and git.is_shallow():
        message = f"this shallow clone does not reach the commit before the push, {before[:12]}"
        raise MissingHistory(message, "--unshallow", main_remote(git), commit)
    main = environ.get("CI_DEFAULT_BRANCH")
    other = None if main == environ.get("CI_COMMIT_BRANCH") else main
    return _from_new_history(git, commit, before, other) or _from_job(
        git, head, commit, "the pipeline", "the pipeline names no earlier commit"
    )


def _is_another_repository(git: Git, workspace: str | None, *commits: str | None) -> bool:
    if not workspace or os.path.realpath(workspace) == str(git.folder):
        return False
    return not any(git.commit(commit) for commit in commits if commit)


def _from_pull_request(git: Git, head: str, merge: str | None, target: str, tip: str | None) -> Base | None:
    parent = _merged_into(git, head, merge, tip) if merge else None
    if not parent and (parents := _parents(git, head))[1:] == [tip]:
        parent = parents[0]
    if parent:
        return _event_base(git, parent, "the pull request's base")
    fork = fork_of(git, head, target, f"the pull request's base, {target[:12]}", target, tip or head)
    if fork == head and tip not in (None, head):
        return _from_job(git, head, head, "the pull request's base", _NOT_CHECKED_OUT)
    return Base(BaseKind.EVENT, "the merge base with the pull request's base", fork)


def _merged_into(git: Git, head: str, merge: str, tip: str | None) -> str | None:
    """The first parent of the service's test merge, if that is what was checked out."""
    if merge == tip or (merge != head and git.merge_base(merge, head) != merge):
        return None
    parents = _parents(git, merge)
    return parents[0] if len(parents) > 1 else None


def _parents(git: Git, commit: str) -> list[str]:
    # A shallow clone hides parents from everything but the raw commit.
    header = git.text("cat-file", "commit", commit).partition("\n\n")[0]
    return re.findall(r"^parent (\w+)$", header, re.MULTILINE)


def _from_new_history(git: Git, pushed: str, before: str | None, default: str | None) -> Base | None:
    """For a new or rewritten branch, where `before` would add others' work. `default` is None on that branch."""
    if default:
        remote = main_remote(git)
        tracking = f"refs/remotes/{remote}/{default}"
        known = next((ref for ref in (tracking, f"refs/heads/{default}") if git.commit(ref)), tracking)
        fork = fork_of(git, pushed, known, default, f"+refs/heads/{default}:{tracking}", pushed)
        cause = "the push was forced" if before else "the branch has no earlier push to compare with"
        return Base(BaseKind.EVENT, f"the merge base with {default}, as {cause}", fork)
    if before:
        fork = fork_of(git, pushed, before, f"the commit before the push, {before[:12]}", before, pushed)
        return Base(BaseKind.EVENT, "the last commit that the forced push kept", fork)
    return None


def _from_job(git: Git, head: str, commit: str | None, event: str, doubt: str | None) -> Base | None:
    """The run is what the job made or checked out. `doubt` says why a job that did neither shows nothing of the run."""
    if commit is None:
        return None
    if commit == head and doubt and not git.text("status", "--porcelain"):
        return Base(BaseKind.GUESS, f"HEAD, as a guess: {doubt}", head)
    fork = fork_of(git, head, commit, f"the commit of {event}, {commit[:12]}", commit)
    why = f"{'' if fork == commit else 'the merge base with '}the commit of {event}"
    return Base(BaseKind.EVENT, why, fork, may_miss_run=commit == head and bool(doubt))


def _event_base(git: Git, commit: str, why: str) -> Base:
    if git.commit(commit) is None:
        clone = "shallow clone" if git.is_shallow() else "clone"
        raise MissingHistory(f"{why}, {commit[:12]}, is not in this {clone}", *fetch_of(git, commit))
    return Base(BaseKind.EVENT, why, commit)


def _read_event(path: str | None) -> object:
    try:
        return json.loads(Path(path).read_bytes()) if path else None
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"the GitHub event in {path} cannot be read: {error}", "Name the base with --base.") from None


def _text(value: object, *keys: str) -> str | None:
    found = value_at(value, *keys)
    return found if isinstance(found, str) else None


def _commit_id(value: str | None) -> str | None:
    return value if value and FULL_ID.fullmatch(value) and value.strip("0") else None
