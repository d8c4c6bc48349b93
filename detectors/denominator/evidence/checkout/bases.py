"""Chooses the commit that a run is judged against."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from denominator.errors import UsageError
from denominator.evidence.attempts import Attempt
from denominator.evidence.checkout.git import Git
from denominator.model import Base, BaseKind
from denominator.patterns import regex

_DEFAULT_BRANCHES = (
    *("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master"),
    *("refs/remotes/origin/main", "refs/remotes/origin/master"),
)
_FULL_ID = regex(r"[0-9a-f]{40}|[0-9a-f]{64}")


class MissingHistory(UsageError):
    """The clone lacks the base. `fetch` holds the arguments of the `git fetch` that brings it."""

    def __init__(self, message: str, *fetch: str) -> None:
        super().__init__(message, shlex.join(["git", "fetch", *fetch]))
        self.fetch = fetch


def attempt_base(git: Git | None, attempt: Attempt) -> Base:
    if attempt.commit and not (git and git.commit(attempt.commit)):
        raise UsageError(
            f"the open attempt began at commit {attempt.commit[:12]}, which this repository no longer has",
            "Fetch that commit, or begin anew with `detect start --fresh`.",
        )
    age = max(0, int((datetime.now(UTC) - attempt.frozen.taken).total_seconds()))
    return Base(BaseKind.ATTEMPT, "frozen by `detect start`", attempt.commit, attempt.id, age)


def choose_base(git: Git | None, option: str | None, environ: Mapping[str, str]) -> Base:
    """The base when no attempt decides it."""
    if git is None:
        if option is not None:
            raise UsageError(f"--base {option} needs a git repository", "Without git, run `detect start` first.")
        return Base(BaseKind.NONE, "no git repository and no attempt")
    if option is not None:
        return _from_option(git, option)
    head = git.commit("HEAD")
    if head is None:
        return Base(BaseKind.NONE, "the branch has no commits yet")
    return (
        _from_event(git, head, environ)
        or _from_default_branch(git, head, git.branch())
        or Base(BaseKind.GUESS, "HEAD, as a guess", head)
    )


def _from_option(git: Git, option: str) -> Base:
    for name in (option, f"refs/remotes/origin/{option}") if option and not option.startswith("-") else ():
        commit = git.commit(name)
        if commit is None:
            continue
        ref = "" if name == "HEAD" else git.answer("rev-parse", "--symbolic-full-name", name) or ""
        if ref.startswith(("refs/heads/", "refs/remotes/")):
            fork = git.merge_base(commit, "HEAD")
            if fork is None and git.is_shallow():
                raise _too_shallow(git, option)
            if fork and fork != commit:
                return Base(BaseKind.OPTION, f"the merge base with --base {option}", fork)
        return Base(BaseKind.OPTION, f"--base {option}", commit)
    if git.is_shallow():
        raise MissingHistory(f"--base {option} is not in this shallow clone", *_fetch_of(git, option))
    if _FULL_ID.fullmatch(option) and git.remotes():
        raise MissingHistory(f"--base {option} names no commit of this clone", *_fetch_of(git, option))
    raise UsageError(f"--base {option} names no commit", "Give a branch, a tag or a commit that this clone has.")


def _from_default_branch(git: Git, head: str, branch: str | None) -> Base | None:
    lines = git.text("for-each-ref", "--format=%(refname) %(symref)", *_DEFAULT_BRANCHES).split("\n")
    targets = {ref: target or ref for ref, _, target in (line.partition(" ") for line in lines)}
    default = next((targets[ref] for ref in _DEFAULT_BRANCHES if ref in targets), None)
    if default is None or (branch and default in (f"refs/heads/{branch}", f"refs/remotes/origin/{branch}")):
        return None
    name = default.split("/", 2)[2]
    fork = git.merge_base(default, head)
    if fork is None and git.is_shallow():
        raise _too_shallow(git, name)
    if fork is None or (branch is None and fork == head):
        return None
    return Base(BaseKind.MERGE_BASE, f"the merge base with {name}", fork)


def _from_event(git: Git, head: str, environ: Mapping[str, str]) -> Base | None:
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
    if name == "push" and (fork := _from_default_branch(git, head, git.branch())):
        return Base(BaseKind.EVENT, f"{fork.why}, as the push made a new branch", fork.commit)
    return _event_base(git, commit, f"the commit of the {name} event") if commit else None


def _from_pull_request(git: Git, head: str, merge: str | None, target: str, tip: object) -> Base:
    if merge and merge != tip and (merge == head or git.merge_base(merge, head) == merge):
        # A shallow clone hides parents from everything but the raw commit.
        header = git.text("cat-file", "commit", merge).partition("\n\n")[0]
        parents = re.findall(r"^parent (\w+)$", header, re.MULTILINE)
        if len(parents) > 1:
            return _event_base(git, parents[0], "the pull request's base")
    fork = _fork(git, head, target, f"the pull request's base, {target[:12]}", target, _commit_id(tip) or head)
    return Base(BaseKind.EVENT, "the merge base with the pull request's base", fork)


def _from_new_history(git: Git, pushed: str, before: str | None, event: object) -> Base | None:
    """The base of a push that made a branch or rewrote one. After a rebase, `before` would add others' work."""
    default = _at(event, "repository", "default_branch")
    if not isinstance(default, str) or not default or (before and _at(event, "forced") is not True):
        return None
    if _at(event, "ref") != f"refs/heads/{default}":
        tracking = f"refs/remotes/{_remote(git)}/{default}"
        known = next((ref for ref in (tracking, f"refs/heads/{default}") if git.commit(ref)), tracking)
        fork = _fork(git, pushed, known, default, f"+refs/heads/{default}:{tracking}", pushed)
        deed = "was forced" if before else "made a new branch"
        return Base(BaseKind.EVENT, f"the merge base with {default}, as the push {deed}", fork)
    if before:
        fork = _fork(git, pushed, before, f"the commit before the push, {before[:12]}", before, pushed)
        return Base(BaseKind.EVENT, "the last commit that the forced push kept", fork)
    return None


def _fork(git: Git, tip: str, other: str, shown: str, *wanted: str) -> str:
    """The merge base of `tip` and `other`. `wanted` is what to fetch if their history is not all here."""
    if fork := git.merge_base(other, tip):
        return fork
    if not git.is_shallow() and git.commit(other) and git.commit(tip):
        raise UsageError(f"{tip[:12]} shares no history with {shown}", "Name the base with --base.")
    depth = ["--unshallow"] if git.is_shallow() else []
    raise MissingHistory(f"this clone lacks the history that joins HEAD to {shown}", *depth, _remote(git), *wanted)


def _event_base(git: Git, commit: str, why: str) -> Base:
    if git.commit(commit) is None:
        clone = "shallow clone" if git.is_shallow() else "clone"
        raise MissingHistory(f"{why}, {commit[:12]}, is not in this {clone}", *_fetch_of(git, commit))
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
    return value if isinstance(value, str) and _FULL_ID.fullmatch(value) and value.strip("0") else None


def _too_shallow(git: Git, branch: str) -> UsageError:
    return MissingHistory(f"this shallow clone has no merge base of HEAD and {branch}", *_fetch_of(git, branch))


def _fetch_of(git: Git, wanted: str) -> list[str]:
    remote = _remote(git)
    if _FULL_ID.fullmatch(wanted):
        return ["--depth=1", remote, wanted] if git.is_shallow() else [remote, wanted]
    return ["--unshallow", "--tags", remote, f"+refs/heads/*:refs/remotes/{remote}/*"]


def _remote(git: Git) -> str:
    remotes = git.remotes()
    return "origin" if "origin" in remotes or not remotes else remotes[0]
