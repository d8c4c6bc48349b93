"""Lists the project's files as they are on disk now, trusting the index only where it cannot be fooled."""

from __future__ import annotations

import contextlib
import os
import stat
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from denominator.evidence.checkout.background import Background
from denominator.evidence.checkout.disk import DiskTree, folders_down_to, is_linked_worktree
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.ignores import IgnoreRules, below
from denominator.evidence.checkout.listing import (
    FILE,
    LINK,
    PROGRAM,
    SUBMODULE,
    UNREADABLE,
    Entry,
    Listing,
    hash_on_disk,
    is_repository,
    new_entry,
    object_format,
)
from denominator.evidence.tool_folders import MARKERS
from denominator.evidence.trees import Tree

_CROWD = 50


def survey(top: Path, git: Git | None, known: Listing, rules: IgnoreRules, hash_new: bool = False) -> Listing:
    """Every file that is tracked, `known`, or not hidden by `rules`. Only `hash_new` hashes those that are neither."""
    if git is None:
        return examine(top, None, {*DiskTree(top).files(), *known}, known, {}, hash_new)
    with (
        Background(lambda: rules.untracked(git)) as listed,
        Background(lambda: git.records("diff-files", "-z", "--name-only", "--ignore-submodules")) as touched,
    ):
        index, doubted = _read_index(git)
    untracked = _outside_marked_folders(top, listed.result(), known.keys() | index.keys())
    inner = {path[:-1] for path in untracked if path.endswith("/") and not is_linked_worktree(top / path)}
    inner |= {path for path, entry in index.items() if entry.mode == SUBMODULE and is_repository(top / path)}
    new = {path for path in untracked if not path.endswith("/")}
    unhashed = {} if hash_new else _unhashed(top, new.difference(known, index))
    doubted |= {*touched.result(), *new.difference(unhashed), *(known.keys() - index)}
    present = {path: entry for path, entry in index.items() if path not in doubted and path not in inner}
    prefixes = tuple(f"{path}/" for path in inner)
    own = [path for path in doubted - inner if not path.startswith(prefixes)]
    present |= unhashed | examine(top, git, own, known, index, hash_new)
    for folder in inner:
        if folder in known and known[folder].mode == SUBMODULE:
            present[folder] = Entry(SUBMODULE, git.inner(folder).commit("HEAD") or UNREADABLE)
        else:
            files = survey(top / folder, git.inner(folder), below(known, folder), rules.inside(folder), hash_new)
            present |= {f"{folder}/{path}": entry for path, entry in files.items()}
    return present


def files_in(present: Listing, git: Git | None, disk: Tree) -> list[str]:
    """The paths of a survey that are files on disk, unlike a link to a folder or what a sparse checkout omits."""
    sure = () if git and git.is_on("core.sparsecheckout", False) else (FILE, PROGRAM)
    return [path for path, entry in present.items() if entry.mode in sure or disk.exists(path)]


def examine(
    top: Path, git: Git | None, paths: Iterable[str], known: Listing, index: Listing, hash_new: bool
) -> Listing:
    """The entries of those `paths` that exist, from their content."""
    is_real_folder = cache(lambda folder: os.path.realpath(top / folder) == str(top / folder))
    algorithm = object_format(git)
    prefix = os.path.join(top, "")
    found: Listing = {}
    to_filter = []
    for path in paths:
        earlier = index.get(path) or known.get(path)
        mode = _mode(prefix + path, git, earlier) if is_real_folder(path.rpartition("/")[0]) else None
        if mode is None:
            continue
        if mode == SUBMODULE and earlier:
            found[path] = earlier
            continue
        oid = hash_on_disk(top / path, algorithm) if earlier or hash_new else ""
        found[path] = Entry(mode, oid)
        if (
            oid
            and mode != LINK
            and oid not in (UNREADABLE, *(side[path].oid for side in (known, index) if path in side))
        ):
            to_filter.append(path)
    if git and to_filter:
        # Line endings and filters such as LFS make git's id differ from that of the bytes on disk.
        done = git.attempt("hash-object", "--stdin-paths", stdin=b"".join(map(_quoted, to_filter)))
        for path, oid in zip(to_filter, done.stdout.decode().split(), strict=False):
            found[path] = found[path]._replace(oid=oid)
    return found


def _unhashed(top: Path, paths: Collection[str]) -> Listing:
    """Those of a crowd of new files that are plain, from one look at each folder. No earlier mode asks for theirs."""
    found: Listing = {}
    crowds = Counter(path[: path.rfind("/") + 1] for path in paths)
    for folder in (folder for folder, count in crowds.items() if count >= _CROWD):
        with contextlib.suppress(OSError), os.scandir(top / folder) as entries:
            plain = [folder + entry.name for entry in entries if entry.is_file(follow_symlinks=False)]
            found |= dict.fromkeys(filter(paths.__contains__, plain), Entry(FILE, ""))
    return found


def _read_index(git: Git) -> tuple[Listing, set[str]]:
    """The index, and the paths in it that git was told not to look at or that are in conflict."""
    records = git.records("ls-files", "-z", "--stage", "-v")
    # "H 100644 ID 0\tPATH". All ids have one length, and slices take a third of the time of splitting.
    tab = records[0].index("\t") if records else 0
    index = {each[tab + 1 :]: new_entry((each[2:8], each[9 : tab - 2], ())) for each in records}
    doubted = set()
    for flag, path in [(each[0], each[tab + 1 :]) for each in records if each[0] != "H"]:
        is_sparse = flag in "Ss" and git.is_on("core.sparsecheckout", False)
        if not is_sparse or os.path.lexists(git.folder / path):
            doubted.add(path)
    return index, doubted


def _outside_marked_folders(top: Path, untracked: list[str], established: Collection[str]) -> list[str]:
    occupied = cache(lambda: _folders_of(established))
    marked = {
        folder
        for folder in _folders_of(untracked)
        if any(os.path.isfile(f"{top}/{folder}/{marker}") for marker in MARKERS) and folder not in occupied()
    }
    is_outside = cache(lambda folder: marked.isdisjoint(folders_down_to(folder)))
    return [path for path in untracked if is_outside(path.rpartition("/")[0])] if marked else untracked


def _folders_of(paths: Iterable[str]) -> set[str]:
    """Every folder above these paths, but for the top."""
    return {each for folder in {path.rpartition("/")[0] for path in paths} for each in folders_down_to(folder)}


def _mode(place: str, git: Git | None, earlier: Entry | None) -> str | None:
    try:
        mode = os.lstat(place).st_mode
    except OSError:
        return None
    was = earlier.mode if earlier else None
    if stat.S_ISDIR(mode):
        return SUBMODULE if was == SUBMODULE else None
    if stat.S_ISLNK(mode) or (was == LINK and git and not git.is_on("core.symlinks", True)):
        return LINK
    if git and not git.is_on("core.filemode", True):
        return PROGRAM if was == PROGRAM else FILE
    return PROGRAM if mode & stat.S_IXUSR else FILE


def _quoted(path: str) -> bytes:
    escaped = os.fsencode(path).replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n")
    return b'"%b"\n' % escaped
