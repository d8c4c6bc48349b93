"""Where a checkout is, and where its state is kept."""

from __future__ import annotations

import hashlib
import os
import shlex
import shutil
from dataclasses import field
from pathlib import Path

from denominator.errors import UsageError
from denominator.evidence.checkout.disk import DiskTree
from denominator.evidence.checkout.git import Git, complaint
from denominator.evidence.checkout.ignores import IgnoreRules
from denominator.evidence.checkout.listing import list_commit
from denominator.evidence.checkout.survey import files_in, survey
from denominator.evidence.trees import Tree
from denominator.values import immutable

OPEN_ATTEMPT = "current.json"


@immutable
class Checkout:
    """A git worktree, or a plain folder. `state` is never seen by `git status`, and may not exist yet."""

    top: Path
    state: Path
    git: Git | None = field(default=None, compare=False)

    @classmethod
    def find(cls, folder: Path) -> Checkout:
        if not os.path.isdir(folder):
            raise UsageError(f"{folder} is not a folder")
        folder = folder.resolve()
        marked = next((place for place in (folder, *folder.parents) if os.path.lexists(place / ".git")), None)
        if marked is None and not shutil.which("git"):
            return cls._plain(folder)
        done = Git(folder).attempt("rev-parse", "--is-inside-work-tree", "--show-cdup", "--absolute-git-dir")
        if done.returncode == 0:
            if not done.stdout.startswith(b"true"):
                raise UsageError(f"{folder} is a git folder without a work tree", "Run detect in a checkout.")
            _, way_up, git_folder = os.fsdecode(done.stdout).removesuffix("\n").split("\n", 2)
            top = (folder / way_up).resolve()
            return cls(top, _state_of(top, Path(git_folder, "denominator")), Git(top))
        reason = complaint(done.stderr)
        if reason.startswith("not a git repository (or any") and marked != folder:
            return cls._plain(folder)
        trust = f"git config --global --add safe.directory {shlex.quote(str(marked or folder))}"
        hint = f"If you trust it: {trust}" if b"safe.directory" in done.stderr else "Make `git status` work there."
        raise UsageError(f"git refuses {folder}: {reason}", hint)

    @classmethod
    def _plain(cls, folder: Path) -> Checkout:
        """A folder without git. As with git, an attempt that is open further up makes that folder the top."""
        places = (folder, *folder.parents)
        top = next((place for place in places if os.path.exists(_state_outside(place) / OPEN_ATTEMPT)), folder)
        return cls(top, _state_outside(top))

    def disk(self) -> Tree:
        """The live tree, whose project files follow today's ignore rules."""
        return DiskTree(self.top, self._project_files)

    def _project_files(self) -> list[str]:
        committed = list_commit(self.git, self.git.commit("HEAD")) if self.git else {}
        present = survey(self.top, self.git, committed, IgnoreRules.on_disk(self.git))
        return files_in(present, self.git, DiskTree(self.top))


def advice_on_saving(folder: Path) -> str:
    """What to do when a record cannot be saved in this folder, which lies in a checkout's `state`."""
    state = next((place for place in folder.parents if place.name == "denominator"), folder)
    if _is_writable(folder):
        return "Check that folder's permissions and free space."
    if folder.is_relative_to(_state_home()):
        return "Set XDG_STATE_HOME to a writable folder outside the checkout, for every call of detect."
    return f"Run this outside the sandbox, or make {state} writable: for Codex, name it with --add-dir."


def _state_of(top: Path, inside: Path) -> Path:
    outside = _state_outside(top)
    # An attempt that began before `git init` stays open after it.
    if os.path.exists(outside / OPEN_ATTEMPT):
        return outside
    # Codex's sandbox makes `.git` read-only.
    return inside if os.path.exists(inside / OPEN_ATTEMPT) or _is_writable(inside) else outside


def _is_writable(folder: Path) -> bool:
    return os.access(next(place for place in (folder, *folder.parents) if os.path.exists(place)), os.W_OK)


def _state_outside(folder: Path) -> Path:
    return _state_home() / hashlib.sha256(os.fsencode(folder)).hexdigest()[:24]


def _state_home() -> Path:
    home = os.environ.get("XDG_STATE_HOME", "")
    if not os.path.isabs(home):
        home = os.path.expanduser("~/.local/state")
    return Path(home, "denominator")
