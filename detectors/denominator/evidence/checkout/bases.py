"""Chooses the commit that a run is judged against."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import UTC, datetime

from denominator.errors import UsageError
from denominator.evidence.attempts import Attempt
from denominator.evidence.checkout.events import from_event
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.missing_history import FULL_ID, MissingHistory, fetch_of, too_shallow
from denominator.model import Base, BaseKind

_DEFAULT_BRANCHES = (
    *("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master"),
    *("refs/remotes/origin/main", "refs/remotes/origin/master"),
)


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
        from_event(git, head, environ, lambda: _from_default_branch(git, head, git.branch()))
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
                raise too_shallow(git, option)
            if fork and fork != commit:
                return Base(BaseKind.OPTION, f"the merge base with --base {option}", fork)
        return Base(BaseKind.OPTION, f"--base {option}", commit)
    if git.is_shallow():
        raise MissingHistory(f"--base {option} is not in this shallow clone", *fetch_of(git, option))
    if FULL_ID.fullmatch(option) and git.remotes():
        raise MissingHistory(f"--base {option} names no commit of this clone", *fetch_of(git, option))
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
        raise too_shallow(git, name)
    if fork is None or (branch is None and fork == head):
        return None
    return Base(BaseKind.MERGE_BASE, f"the merge base with {name}", fork)
