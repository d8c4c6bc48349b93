"""How commits came into this repository, as its reflogs tell. They are read through git, so any ref storage will do."""

from __future__ import annotations

from typing import NamedTuple

from denominator.evidence.checkout.git import Git
from denominator.patterns import regex

_MAKES = regex(
    r"commit|(?:cherry-pick|revert|am): (?!fast-forward$)|(?:merge|pull)\b.*: Merge made by"
    r"|(?:rebase|pull)\b[^(]*\((?:pick|reword|edit|squash|fixup|continue|merge)\): "
)
_REWRITES = regex(r"commit \(amend\)|(?:rebase|pull)\b.*\(finish\): refs/")
# The remote `.` is this repository.
_FETCHES = regex(r"(?:fetch|pull)\b(?!.* \.[ :])")


class Move(NamedTuple):
    """One entry of a reflog: `ref` came to point at `commit`."""

    ref: str
    time: int
    commit: str
    parents: tuple[str, ...]
    action: str

    @property
    def makes(self) -> bool:
        return bool(_MAKES.match(self.action))

    @property
    def rewrites(self) -> bool:
        """Whether `commit` is a new version of what the ref held before."""
        return bool(_REWRITES.match(self.action))

    @property
    def fetches(self) -> bool:
        return bool(_FETCHES.match(self.action)) and not self.makes and not self.rewrites

    @property
    def pushes(self) -> bool:
        return self.action == "update by push"


def read_moves(git: Git, *selection: str) -> list[Move]:
    """The entries of the selected reflogs, each ref's oldest first."""
    options = ("--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%gD%x00%H %P%x00%gs")
    moves = []
    for line in reversed((git.answer("log", *options, *selection, "--") or "").split("\n")):
        if line:
            selector, ids, action = line.split("\0", 2)
            ref, _, time = selector.removesuffix("}").rpartition("@{")
            commit, *parents = ids.split()
            moves.append(Move(ref, int(time), commit, tuple(parents), action))
    return moves


def made_here(git: Git) -> set[str]:
    """The commits that were made in this worktree."""
    return {move.commit for move in read_moves(git, "HEAD") if move.makes}
