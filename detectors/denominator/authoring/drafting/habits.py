"""What a project's recent commits did, which a standing gate must allow."""

from __future__ import annotations

from typing import NamedTuple

from denominator.evidence.checkout.git import Git

_RECENT = 100
_NEW_COMMIT = "\x01"


class RecentCommit(NamedTuple):
    """`paths` are those that differ from its first parent."""

    subject: str
    paths: list[str]


def recent_commits(git: Git) -> list[RecentCommit]:
    """The first commit, and the oldest of a shallow clone, are left out: they seem to add everything."""
    if not git.commit("HEAD"):
        return []
    walk = ("--first-parent", "-m", "--min-parents=1", f"-n{_RECENT}", "--no-show-signature")
    commits: list[RecentCommit] = []
    for record in git.records("log", "-z", *walk, "--no-renames", "--name-only", "--format=%x01%s", "HEAD", "--"):
        if record.startswith(_NEW_COMMIT):
            commits.append(RecentCommit(record[1:], []))
        elif record:
            commits[-1].paths.append(record.removeprefix("\n"))
    return commits
