"""Holds planned edits against a guard. In doubt an edit goes through, since the stop judges it again."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from denominator.cli.guard.requests import PlannedEdit
from denominator.cli.guard.stored import Ban, EditGuard, is_among
from denominator.evidence.globs import Globs, composed


class Outdated(Exception):
    """The answer turns on a file that was touched after the guard was made."""


def objections(guard: EditGuard, edits: Sequence[PlannedEdit], *, is_new: bool) -> list[str]:
    """A line for each file that may not be touched. Raises `Outdated`, unless the guard `is_new`."""
    if not guard["bans"]:
        return []
    tree = _GuardedTree(guard, is_new)
    planned = {tree.path_of(place, is_removed): is_removed for place, is_removed in edits}
    found = []
    for path, is_removed in planned.items():
        for ban in guard["bans"]:
            if (
                tree.is_banned(ban, path)
                and tree.would_be_a_new_change(path, is_removed)
                and tree.is_judged(path, ban["is_watched"])
                and tree.applies(ban, list(planned))
            ):
                found.append(f"{path} {ban['reason']} [{ban['code']}]")
                break
    return found


class _GuardedTree:
    """Paths start from the top of the checkout."""

    def __init__(self, guard: EditGuard, is_new: bool) -> None:
        self._guard = guard
        self._is_new = is_new
        self._top = guard["top"]
        self._records = Globs(guard["records"])

    def path_of(self, place: str, is_removed: bool) -> str:
        """A write goes through a link, and a removal takes the link itself."""
        folder, name = os.path.split(place)
        real = os.path.join(os.path.realpath(folder), name) if is_removed else os.path.realpath(place)
        return composed(_relative(real, self._top))

    def is_banned(self, ban: Ban, path: str) -> bool:
        local = self._from_root(ban, ban["links"].get(path, path))
        if ban["paths"] is None:
            if path.startswith("../") or self._records.matches(path) or is_among(path, ban["allowed_names"]):
                return False
        elif not Globs(ban["paths"]).matches(local):
            return False
        return not any(Globs(patterns).matches(local) for patterns in ban["allowed"])

    def would_be_a_new_change(self, path: str, is_removed: bool) -> bool:
        """False for what may undo a change, which is what a refusal at the stop asks for."""
        if not is_among(path, self._guard["base"]):
            return not is_removed
        if not os.path.lexists(os.path.join(self._top, path)):
            return False
        self._require_untouched(path)
        return not is_among(path, self._guard["differing"])

    def is_judged(self, path: str, is_watched: bool) -> bool:
        guard, names = self._guard, path.split("/")
        if is_among(path, guard["base"]):
            return True
        if names[0] == ".." or ".git" in names:
            return False
        for depth in range(1, len(names)):
            # A submodule, another worktree, or a folder that a tool made.
            folder = os.path.join(self._top, *names[:depth])
            if any(os.path.isfile(os.path.join(folder, name)) for name in (".git", *guard["tool_markers"])):
                return False
        if is_watched or not guard["git_folder"]:
            return not any(re.match(guard["tool_names"], name) for name in names)
        return self._git(guard["place"], "check-ignore", "--quiet", "--", f"./{path}")[0] == 1

    def applies(self, ban: Ban, planned: list[str]) -> bool:
        """Whether `when` and `unless` would let the contract apply if the turn ended with these edits."""
        when, unless = ban["when"], ban["unless"]
        return (not when or self._is_changed(ban, when, planned)) and not (
            unless and self._is_changed(ban, unless, planned)
        )

    def _is_changed(self, ban: Ban, patterns: Sequence[str], planned: list[str]) -> bool:
        globs = Globs(patterns)

        def matching(paths: list[str]) -> list[str]:
            return [
                path for path in paths if globs.matches(self._from_root(ban, path)) and not self._records.matches(path)
            ]

        if any(self.is_judged(path, is_watched=False) for path in matching(planned)):
            return True
        known = matching(self._guard["work"])
        if not self._is_new:
            for path in known[:1] or matching(self._uncommitted()):
                self._require_untouched(path)
        return bool(known)

    def _require_untouched(self, path: str) -> None:
        guard = self._guard
        try:
            is_untouched = os.lstat(os.path.join(self._top, path)).st_ctime_ns < guard["made"]
        except OSError:
            is_untouched = is_among(path, guard["base"]) == is_among(path, guard["differing"])
        if not (is_untouched or self._is_new):
            raise Outdated

    def _uncommitted(self) -> list[str]:
        if not self._guard["git_folder"]:
            raise Outdated
        exit_code, listed = self._git(self._top, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
        if exit_code:
            raise Outdated
        return [record[3:] for record in listed.split("\0")[:-1]]

    def _from_root(self, ban: Ban, path: str) -> str:
        root = ban["root"]
        return _relative(os.path.join(self._top, path), os.path.join(self._top, root)) if root else path

    def _git(self, tree: str, *words: str) -> tuple[int, str]:
        import subprocess

        places = (f"--git-dir={self._guard['git_folder']}", f"--work-tree={tree}")
        command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *places, *words]
        done = subprocess.run(command, cwd=tree, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        return done.returncode, os.fsdecode(done.stdout)


def _relative(place: str, start: str) -> str:
    try:
        return os.path.relpath(place, start).replace(os.sep, "/")
    except ValueError:
        return f"../{place}"  # It is on another drive.
