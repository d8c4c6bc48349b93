"""A throwaway copy of a checkout, in which commands can run."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from denominator.errors import Unavailable, UsageError
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.ignores import IgnoreRules, wholly_ignored
from denominator.evidence.checkout.listing import LINK, PROGRAM
from denominator.evidence.checkout.location import Checkout
from denominator.evidence.tool_folders import is_cache_name, is_tool_name
from denominator.evidence.trials.temp_dirs import temporary_dir

_UNBORN = "refs/heads/denominator-scratch"


class Scratch:
    """Starts as a commit. No write follows a link, so none can reach the user's tree."""

    def __init__(self, checkout: Checkout, folder: Path) -> None:
        self.folder = folder
        self._checkout = checkout

    @classmethod
    @contextlib.contextmanager
    def of(cls, checkout: Checkout, commit: str | None) -> Iterator[Scratch]:
        with contextlib.ExitStack() as stack:
            with copying():
                temp_dir = stack.enter_context(temporary_dir(checkout.top))
                scratch = cls(checkout, temp_dir / (checkout.top.name or "top"))
                scratch.folder.mkdir()
                if checkout.git:
                    scratch._check_out(checkout.git, commit)
            yield scratch

    def write(self, path: str, content: bytes, mode: str) -> None:
        self.remove(path)
        place = self.folder
        for part in path.split("/")[:-1]:
            place /= part
            if place.is_symlink() or place.is_file():
                place.unlink()
            place.mkdir(exist_ok=True)
        place = self.folder / path
        if mode == LINK:
            place.symlink_to(os.fsdecode(content))
        else:
            place.write_bytes(content)
            place.chmod(0o755 if mode == PROGRAM else 0o644)

    def remove(self, path: str) -> None:
        place = self.folder / path
        if not self._is_own_folder(place.parent):
            return
        if self._is_own_folder(place):
            shutil.rmtree(place)
        else:
            place.unlink(missing_ok=True)

    def link(self, paths: Iterable[str]) -> None:
        """Let the copy use these entries of the real tree, where it has their folder and nothing of that name."""
        for path in sorted(paths):
            place, real = self.folder / path, self._checkout.top / path
            if self._is_own_folder(place.parent) and not os.path.lexists(place):
                place.symlink_to(real, target_is_directory=real.is_dir())

    def _is_own_folder(self, place: Path) -> bool:
        return os.path.isdir(place) and os.path.realpath(place) == str(place)

    def _check_out(self, real: Git, commit: str | None) -> None:
        own = self.folder / ".git"
        own.mkdir()
        (own / "commondir").write_bytes(os.fsencode(real.common_folder) + b"\n")
        git = Git(self.folder)
        settings = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.sparseCheckout=false")
        if real.has_reftable:
            # HEAD is kept in a table, and its file only marks the folder as git's.
            (own / "reftable").mkdir()
            (own / "HEAD").write_bytes(b"ref: refs/heads/.invalid\n")
            point = ("update-ref", "--no-deref", "HEAD", commit) if commit else ("symbolic-ref", "HEAD", _UNBORN)
            git.text(*settings, *point)
        else:
            (own / "HEAD").write_bytes(f"{commit or f'ref: {_UNBORN}'}\n".encode())
        if commit:
            if real.partial_clone:
                real.partial_clone.provide_all(commit)
            git.text(*settings, "read-tree", "--no-recurse-submodules", commit)
            git.text(*settings, "checkout-index", "--all", "--index")


def ignored_entries(checkout: Checkout, rules: IgnoreRules) -> set[str]:
    """The ignored files and folders that a command may need. Caches are left out: they describe the real tree."""
    top = checkout.top
    found = {name for name in os.listdir(top) if is_tool_name(name) or os.path.isfile(top / name / "pyvenv.cfg")}
    if checkout.git:
        found |= wholly_ignored(rules.untracked(checkout.git, "--ignored", "--directory"))
    return {path for path in found if path != ".git" and not is_cache_name(path.rpartition("/")[2])}


@contextlib.contextmanager
def copying() -> Iterator[None]:
    """Turns a failure to build a copy into missing evidence."""
    try:
        yield
    except (OSError, UsageError) as error:
        raise Unavailable(f"a scratch copy cannot be made: {error}", "Check the temporary folder's space.") from None
