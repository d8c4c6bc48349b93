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
from denominator.model import Base, BaseKind


def from_event(git: Git, head: str, environ: Mapping[str, str], default: Callable[[], Base | None]) -> Base | None:
    """`default` gives the merge base with the default branch."""
    name, commit = environ.get("GITHUB_EVENT_NAME"), _commit_id(environ.get("GITHUB_SHA"))
    if not name:
        return None
    event = _read_event(environ.get("GITHUB_EVENT_PATH"))
    target = _commit_id(_at(event, "pull_request", "base", "sha"))
    before = _commit_id(_at(event, "before"))
    workspace = environ.get("GITHUB_WORKSPACE")
    is_elsewhere = workspace and os.path.realpath(workspace) != str(git.folder)
    if is_elsewhere and not any(git.commit(named) for named in (commit, target, before) if named):
        return None
    if name == "pull_request" and target:
        return _from_pull_request(git, head, commit, target, _at(event, "pull_request", "head", "sha"))
    if name == "push" and (rewritten := _from_new_history(git, commit or head, before, event)):
        return rewritten
    if name == "push" and before:
        return _event_base(git, before, "the commit before the push")
    if name == "push" and (fork := default()):
        return Base(BaseKind.EVENT, f"{fork.why}, as the push made a new branch", fork.commit)
    return _event_base(git, commit, f"the commit of the {name} event") if commit else None


def _from_pull_request(git: Git, head: str, merge: str | None, target: str, tip: object) -> Base:
    if merge and merge != tip and (merge == head or git.merge_base(merge, head) == merge):
        # A shallow clone hides parents from everything but the raw commit.
        header = git.text("cat-file", "commit", merge).partition("\n\n")[0]
        parents = re.findall(r"^parent (\w+)$", header, re.MULTILINE)
        if len(parents) > 1:
            return _event_base(git, parents[0], "the pull request's base")
    fork = fork_of(git, head, target, f"the pull request's base, {target[:12]}", target, _commit_id(tip) or head)
    return Base(BaseKind.EVENT, "the merge base with the pull request's base", fork)


def _from_new_history(git: Git, pushed: str, before: str | None, event: object) -> Base | None:
    """The base of a push that made a branch or rewrote one. After a rebase, `before` would add others' work."""
    default = _at(event, "repository", "default_branch")
    if not isinstance(default, str) or not default or (before and _at(event, "forced") is not True):
        return None
    if _at(event, "ref") != f"refs/heads/{default}":
        tracking = f"refs/remotes/{main_remote(git)}/{default}"
        known = next((ref for ref in (tracking, f"refs/heads/{default}") if git.commit(ref)), tracking)
        fork = fork_of(git, pushed, known, default, f"+refs/heads/{default}:{tracking}", pushed)
        deed = "was forced" if before else "made a new branch"
        return Base(BaseKind.EVENT, f"the merge base with {default}, as the push {deed}", fork)
    if before:
        fork = fork_of(git, pushed, before, f"the commit before the push, {before[:12]}", before, pushed)
        return Base(BaseKind.EVENT, "the last commit that the forced push kept", fork)
    return None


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


def _at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _commit_id(value: object) -> str | None:
    return value if isinstance(value, str) and FULL_ID.fullmatch(value) and value.strip("0") else None
