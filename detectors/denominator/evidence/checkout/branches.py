"""Where commits went: to a remote, or to another branch."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping

from denominator.errors import Unavailable
from denominator.evidence.checkout.commits import read_graph
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.reflogs import made_here
from denominator.evidence.history import StrayCommit

_REMOTE_SECONDS = 20


def is_pushed(git: Git, branch: str | None, ask_remote: bool) -> bool:
    head, remotes = git.commit("HEAD"), git.remotes()
    if head is None:
        return False
    holders = git.text("for-each-ref", "--format=%(refname)", "--contains", head, "refs/remotes").split("\n")[:-1]
    if any(branch is None or ref in (f"refs/remotes/{remote}/{branch}" for remote in remotes) for ref in holders):
        return True
    if branch and _own_upstream(git, branch) in holders:
        return True
    doubt = None
    for remote in remotes if ask_remote else ():
        try:
            if _remote_has(git, remote, branch, head):
                return True
        except Unavailable as error:
            doubt = error
    if doubt:
        raise doubt
    return False


def stray_commits(git: Git, branches_before: Mapping[str, str], head_before: str | None) -> list[StrayCommit]:
    moved = {name: tip for name, tip in git.branches().items() if branches_before.get(name) != tip}
    if not moved:
        return []
    tips, earlier = made_here(git) & set(moved.values()), [*filter(None, [head_before]), *branches_before.values()]
    new, unmerged = read_graph(git, tips, earlier), read_graph(git, tips, [*earlier, "HEAD"])
    # A scratch branch that was merged is harmless. A branch that was there before must not move at all.
    return [
        StrayCommit(name, tip)
        for name, tip in sorted(moved.items())
        if tip in tips and tip in (new if name in branches_before else unmerged) and name != git.branch()
    ]


def _own_upstream(git: Git, branch: str) -> str | None:
    """The branch's upstream, unless that is a default branch, which a new branch tracks only by accident."""
    upstream = git.text("for-each-ref", "--format=%(upstream)", f"refs/heads/{branch}").strip()
    defaults = git.text("for-each-ref", "--format=%(symref)", "refs/remotes/*/HEAD").split()
    return None if upstream in defaults or upstream.endswith(("/main", "/master")) else upstream


def _remote_has(git: Git, remote: str, branch: str | None, head: str) -> bool:
    wanted = [f"refs/heads/{branch}"] if branch else []
    listed = (line.split("\t") for line in _ask(git, remote, wanted).split("\n") if "\t" in line)
    tips = {tip for tip, ref in listed if not branch or ref in wanted}
    if head in tips or any(git.merge_base(head, tip) == head for tip in tips):
        return True
    if branch and any(git.commit(tip) is None for tip in tips):
        raise Unavailable(f"{remote} has commits on {branch} that this clone lacks", "Run `git fetch`, then try again.")
    return False


def _ask(git: Git, remote: str, refs: list[str]) -> str:
    no_prompts = {"GIT_ASKPASS": "", "SSH_ASKPASS": "", "SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never"}
    words = ("ls-remote", "--heads", "--", remote, *refs)
    try:
        done = git.attempt_remote(*words, seconds=_REMOTE_SECONDS, errors=subprocess.DEVNULL, **no_prompts)
    except subprocess.TimeoutExpired:
        raise Unavailable(f"the remote {remote} did not answer in {_REMOTE_SECONDS} s", "Try again.") from None
    if done.returncode:
        raise Unavailable(f"the remote {remote} could not be asked", f"See what `git ls-remote {remote}` says.")
    return os.fsdecode(done.stdout)
