"""The files on disk, read so that no name can block the reader or lead it out of the tree."""

from __future__ import annotations

import errno
import itertools
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from denominator import limits
from denominator.errors import MissingFile, Unavailable
from denominator.evidence.globs import composed
from denominator.evidence.tool_folders import MARKERS, is_tool_name, is_tool_path
from denominator.evidence.trees import Tree

_READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_NO_FOLLOW = getattr(os, "O_NOFOLLOW", 0)
_SMALL_BYTES = limits.MIB
# Longer than the coarsest tick of a file system's clock, within which a second write would leave no trace.
_SETTLED_NANOSECONDS = 3 * 10**9


class DiskTree(Tree):
    def __init__(self, top: Path, project_files: Callable[[], Iterable[str]] | None = None) -> None:
        self._prefix = os.path.join(top, "")
        self._list_project = project_files or self.files
        self._names: dict[str, tuple[int, set[str]]] = {}
        self._real_folders: dict[str, tuple[tuple[int, int], str]] = {}
        self._last_safe_folder: str | None = None
        self._plain_folders = {"": True}

    def files(self, under: str = "") -> Iterator[str]:
        if not os.path.isdir(self._prefix + under) or not self._is_inside(os.path.realpath(self._prefix + under)):
            return
        keep_tools = is_tool_path(under)
        pending = [under]
        while pending:
            folder = pending.pop()
            entries = self._entries(folder)
            names = {entry.name for entry in entries}
            if folder != under and not keep_tools and self._is_foreign(folder, names):
                continue
            for entry in entries:
                if entry.name == ".git" or (not keep_tools and is_tool_name(entry.name)):
                    continue
                path = f"{folder}/{entry.name}" if folder else entry.name
                if entry.is_dir(follow_symlinks=False):
                    pending.append(path)
                elif not (entry.is_symlink() and os.path.isdir(entry.path)):
                    yield path

    def project_files(self) -> Iterable[str]:
        return self._list_project()

    def exists(self, path: str) -> bool:
        try:
            mode = os.lstat(self._prefix + path).st_mode
        except (OSError, ValueError):
            return False
        is_folder = os.path.isdir(self._prefix + path) if stat.S_ISLNK(mode) else stat.S_ISDIR(mode)
        return not is_folder and self._is_spelled_so(path)

    def lacks(self, path: str) -> bool:
        return not os.path.lexists(self._prefix + path)

    def open(self, path: str) -> BinaryIO:
        try:
            real, mode = self._resolve(path)
            if not self._is_inside(real):
                raise Unavailable(f"{path} leads out of the checkout", path=path)
            if stat.S_ISDIR(mode):
                raise MissingFile(f"{path} is a folder, not a file", path=path)
            if not stat.S_ISREG(mode):
                raise Unavailable(f"{path} is not a regular file", path=path)
            if not self._is_spelled_so(path):
                raise FileNotFoundError
            return os.fdopen(os.open(real, _READ_FLAGS), "rb")
        except (FileNotFoundError, NotADirectoryError, ValueError):
            raise MissingFile(f"{path} does not exist", path=path) from None
        except OSError as error:
            reason = "its links form a loop" if error.errno == errno.ELOOP else error.strerror
            raise Unavailable(f"{path} cannot be read: {reason}", path=path) from None

    def read(self, path: str, limit: int = limits.DATA_FILE_BYTES) -> bytes:
        data = self.read_small(path)
        return super().read(path, limit) if data is None or len(data) > limit else data

    def read_small(self, path: str) -> bytes | None:
        folder = path.rpartition("/")[0]
        if not _NO_FOLLOW or self._ignores_case:
            return None
        try:
            if folder != self._last_safe_folder:
                if not self._is_inside(os.path.dirname(self._resolve(path)[0])) or os.path.islink(self._prefix + path):
                    return None
                self._last_safe_folder = folder
            descriptor = os.open(self._prefix + path, _READ_FLAGS | _NO_FOLLOW)
            try:
                status = os.fstat(descriptor)
                if not stat.S_ISREG(status.st_mode) or status.st_size > _SMALL_BYTES:
                    return None
                data = os.read(descriptor, status.st_size + 1)
            finally:
                os.close(descriptor)
        except (OSError, ValueError):
            return None
        return data if len(data) == status.st_size else None

    def stamp(self, path: str) -> str | None:
        # It rests on the time of the last change, which no program can set back, and which Windows does not give.
        if os.name != "posix" or not self._is_plain_folder(path.rpartition("/")[0]):
            return None
        try:
            found = os.lstat(self._prefix + path)
            if not stat.S_ISREG(found.st_mode) or not self._is_spelled_so(path):
                return None
        except (OSError, ValueError):
            return None
        if time.time_ns() - found.st_ctime_ns < _SETTLED_NANOSECONDS:
            return None
        return f"{found.st_dev} {found.st_ino} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"

    def real_path(self, path: str) -> str:
        """Where links take `path`, or `path` itself if that is nowhere in the tree."""
        try:
            real, _ = self._resolve(path)
        except (OSError, ValueError):
            return path
        return real[len(self._prefix) :].replace(os.sep, "/") if self._is_inside(real) else path

    def _resolve(self, path: str) -> tuple[str, int]:
        place = self._prefix + path
        mode = os.lstat(place).st_mode
        if stat.S_ISLNK(mode):
            return os.path.realpath(place), os.stat(place).st_mode
        folder, name = os.path.split(place)
        found = os.stat(folder)
        identity = (found.st_dev, found.st_ino)
        known = self._real_folders.get(folder)
        if known is None or known[0] != identity:
            known = self._real_folders[folder] = identity, os.path.realpath(folder)
        return os.path.join(known[1], name), mode

    def _is_plain_folder(self, folder: str) -> bool:
        """Whether it was reached without a link or a `..` when first asked about."""
        if folder not in self._plain_folders:
            is_plain = True
            for each in folders_down_to(folder):
                if each not in self._plain_folders:
                    is_turn = each.rpartition("/")[2] == ".." or os.path.islink(self._prefix + each)
                    self._plain_folders[each] = is_plain and not is_turn
                is_plain = self._plain_folders[each]
        return self._plain_folders[folder]

    def _is_inside(self, real: str) -> bool:
        return (real + os.sep).startswith(self._prefix)

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(self._prefix + folder) as entries:
                return list(entries)
        except (OSError, ValueError):
            return []

    def _is_foreign(self, folder: str, names: set[str]) -> bool:
        return not names.isdisjoint(MARKERS) or (".git" in names and is_linked_worktree(Path(self._prefix, folder)))

    @cached_property
    def _ignores_case(self) -> bool:
        names = {entry.name for entry in self._entries("")}
        probe = next((name.swapcase() for name in names if name.swapcase() not in names), None)
        return probe is not None and os.path.lexists(self._prefix + probe)

    def _is_spelled_so(self, path: str) -> bool:
        while path and self._ignores_case:
            path, _, name = path.rpartition("/")
            changed = os.stat(self._prefix + path).st_mtime_ns
            if path not in self._names or self._names[path][0] != changed:
                self._names[path] = changed, {".", "..", *(composed(entry.name) for entry in self._entries(path))}
            if composed(name) not in self._names[path][1]:
                return False
        return True


def folders_down_to(folder: str) -> Iterator[str]:
    """`a`, `a/b` and `a/b/c` for the last of them."""
    return itertools.accumulate(folder.split("/") if folder else (), "{}/{}".format)


def is_linked_worktree(folder: Path) -> bool:
    pointer = folder / ".git"
    try:
        target = os.fsdecode(pointer.read_bytes()) if pointer.is_file() else ""
    except OSError:
        return False
    return target.startswith("gitdir:") and os.path.isfile(folder / target[len("gitdir:") :].strip() / "commondir")
