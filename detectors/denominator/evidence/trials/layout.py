"""Decides, once for all workers, what a copy holds and what it only borrows."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from fnmatch import fnmatch
from pathlib import Path

from denominator import limits
from denominator.errors import UsageError
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.ignores import wholly_ignored
from denominator.evidence.tool_folders import DEPENDENCIES, is_cache_name
from denominator.patterns import regex

_ABSOLUTE = regex(r"""(?:\b[A-Za-z]:[\\/]|/)[^\s:;'"=,()<>|&]*""")
_EDITABLE_FILES = ("*.pth", "*.egg-link", "_*editable*.py", "_*_impl_*.py")
_BUILD_FOLDERS = frozenset(
    ("target", "build", "dist", "out", "obj", "_build", ".build", ".next", ".nuxt", ".svelte-kit", ".cache")
)
_NODE_CACHES = (".cache", ".vite*", ".tmp")
_WORKTREE_STATE = ("HEAD", "index", "sharedindex.*", "reftable")
_SHARED_STATE = ("HEAD", "packed-refs", "refs", "reftable", "shallow", "info")
_SCRIPT_BYTES = 64 * 1024

COMMON_FOLDER = "common"


class Addresses:
    """What some texts (a command, variables) call the tree, and the virtual environments of theirs that lead to it."""

    def __init__(self, top: Path, texts: Iterable[str]) -> None:
        self.top = top
        named = {Path(word) for text in texts for word in (*_ABSOLUTE.findall(text), *text.split(os.pathsep))}
        places = sorted({place for path in named if path.is_absolute() for place in (path, *path.parents)})
        self.spellings = {top, *(place for place in places if os.path.realpath(place) == str(top))}
        self.environments = [place for place in places if place != top and self._leads_to_tree(place)]

    def _leads_to_tree(self, place: Path) -> bool:
        if not is_environment(place):
            return False
        if place.resolve().is_relative_to(self.top):
            return True
        folders = (*place.glob("lib/*/site-packages"), place / "Lib/site-packages")
        files = (file for folder in folders for pattern in _EDITABLE_FILES for file in folder.glob(pattern))
        texts = [os.fsdecode(file.read_bytes()) for file in files if os.access(file, os.R_OK)]
        return any(str(spelling) in text for text in texts for spelling in self.spellings)


class Redirection:
    """Replaces whole paths only: `/srv/shop` is in neither `/srv/shop2` nor `/old/srv/shop`."""

    def __init__(self, moves: Mapping[Path, Path]) -> None:
        self._moves = {str(old): str(new) for old, new in moves.items()}
        choices = "|".join(map(re.escape, sorted(self._moves, key=len, reverse=True)))
        start = r"""(?:(?<![\w.~}/)*-])|(?<=file://)|(?<=\s-[A-Za-z])|(?<=^-[A-Za-z])|(?<=:-))"""
        self._pattern = re.compile(rf"{start}(?:{choices})(?![\w.+@~-])")

    def __call__(self, text: str) -> str:
        return self._pattern.sub(lambda found: self._moves[found[0]], text)


def is_environment(folder: Path) -> bool:
    return os.path.isfile(folder / "pyvenv.cfg")


class Way(Enum):
    FOLDER = auto()
    COPY = auto()
    REWRITE = auto()
    """A copy in whose text the original's addresses are the copy's."""
    LINK = auto()
    """A link like the original link, which stays in the copy if that stays in the tree."""
    BORROW = auto()
    """A link to the original."""
    SETTINGS = auto()
    """A repository's settings, with the copy as its work tree."""
    OBJECTS = auto()
    """The file that lets a repository read the original's objects."""
    COMMON = auto()
    """The file that leads from a linked worktree's state to the shared state."""
    STARTUP = auto()
    """The `.pth` file that makes an environment load the start-up module, whatever PYTHONPATH says."""


@dataclass(frozen=True)
class LayoutItem:
    way: Way
    source: Path


class Layout:
    """`items` are by their path from a copy's temporary folder, each after its folder."""

    def __init__(self, addresses: Addresses) -> None:
        top = addresses.top
        self.tree = f"tree/{top.name or 'top'}"
        self.items = {name: LayoutItem(Way.FOLDER, top) for name in ("tree", "tmp", "environments")}
        self.environments: dict[Path, str] = {}
        self.dependencies: list[Path] = []
        self.left_out: list[str] = []
        self._top = top
        self._ignored: set[Path] = set()
        self._extras: list[tuple[str, Path]] = []
        self._project(self.tree, top)
        self._add_extras()
        for number, environment in enumerate(addresses.environments):
            if environment not in self.environments:
                self._environment(f"environments/{number}", environment)

    def _project(self, path: str, folder: Path, *, is_ignored: bool = False) -> None:
        self.items[path] = LayoutItem(Way.FOLDER, folder)
        if os.path.exists(folder / ".git"):
            # A broken repository deep in the tree is no reason to give up.
            with contextlib.nullcontext() if folder == self._top else contextlib.suppress(UsageError):
                self._repository(f"{path}/.git", Git(folder))
        for entry in _entries(folder):
            place, source = f"{path}/{entry.name}", Path(entry.path)
            ignored = is_ignored or source in self._ignored
            unversioned = ignored or not self._has_git
            if entry.name in (".git", "__pycache__") or (unversioned and is_cache_name(entry.name)):
                continue
            if entry.is_dir() and self._tool_folder(place, source, unversioned=unversioned, ignored=ignored):
                continue
            if ignored and not is_ignored and not entry.is_symlink():
                self._extras.append((place, source))
            elif entry.is_dir(follow_symlinks=False):
                self._project(place, source, is_ignored=ignored)
            else:
                self._file(place, source)

    @property
    def _has_git(self) -> bool:
        return f"{self.tree}/.git" in self.items

    def _tool_folder(self, path: str, folder: Path, *, unversioned: bool, ignored: bool) -> bool:
        """Lays out a folder that is not simply copied, and says whether this is one."""
        if is_environment(folder):
            self._environment(path, folder)
        elif os.path.isdir(folder / "conda-meta"):
            self.dependencies.append(folder)
            self.items[path] = LayoutItem(Way.BORROW, folder)
        elif folder.name == "node_modules" and (unversioned or os.path.exists(folder / ".package-lock.json")):
            self.dependencies.append(folder)
            self._packages(path, folder)
        elif (ignored and folder.name in _BUILD_FOLDERS) or (unversioned and os.path.exists(folder / "CACHEDIR.TAG")):
            self.items[path] = LayoutItem(Way.FOLDER, folder)
            # Setuptools keeps the links of a strict editable install here.
            for links in folder.glob("__editable__.*"):
                self._whole(f"{path}/{links.name}", links)
        else:
            return False
        return True

    def _add_extras(self) -> None:
        """Ignored things are copied, smallest first, while the limits last. A link would let a command change them."""
        room, count = limits.COPIED_IGNORED_BYTES, limits.COPIED_IGNORED_FILES
        for size, files, path, source in sorted((*_weight(source), path, source) for path, source in self._extras):
            if size <= room and files <= count:
                room, count = room - size, count - files
                if source.is_dir():
                    self._project(path, source, is_ignored=True)
                else:
                    self._file(path, source)
            elif source.is_dir() and any(fnmatch(source.name, pattern) for pattern in DEPENDENCIES):
                self.dependencies.append(source)
                self._packages(path, source)
            else:
                self.left_out.append(source.relative_to(self._top).as_posix())

    def _packages(self, path: str, folder: Path) -> None:
        self.items[path] = LayoutItem(Way.FOLDER, folder)
        for entry in _entries(folder):
            place, source = f"{path}/{entry.name}", Path(entry.path)
            if any(fnmatch(entry.name, pattern) for pattern in _NODE_CACHES):
                continue
            if not entry.is_dir(follow_symlinks=False):
                self._file(place, source)
            elif entry.name.startswith("@") or entry.name == ".bin":
                self._packages(place, source)
            else:
                self.items[place] = LayoutItem(Way.BORROW, source)

    def _environment(self, path: str, folder: Path) -> None:
        """A virtual environment of the copy's own, whose packages are borrowed."""
        self.environments[folder] = path
        self.dependencies.append(folder)
        self._environment_part(path, folder)

    def _environment_part(self, path: str, folder: Path) -> None:
        self.items[path] = LayoutItem(Way.FOLDER, folder)
        holds_packages = folder.name == "site-packages"
        for entry in _entries(folder):
            place, source = f"{path}/{entry.name}", Path(entry.path)
            if entry.name == "__pycache__":
                continue
            if entry.is_symlink():
                self._file(place, source)
            elif entry.is_file():
                is_small = entry.stat().st_size <= _SCRIPT_BYTES
                self.items[place] = LayoutItem(Way.REWRITE if is_small else Way.BORROW, source)
            elif os.path.exists(source / "direct_url.json") or (not holds_packages and _leads_to_packages(entry.name)):
                self._environment_part(place, source)
            else:
                self.items[place] = LayoutItem(Way.BORROW, source)
        if holds_packages:
            self.items[f"{path}/zz-denominator-copy.pth"] = LayoutItem(Way.STARTUP, folder)

    def _repository(self, path: str, git: Git) -> None:
        """Refs, index and settings are the copy's own, so that a command may commit, tag or stash."""
        own, shared = Path(git.text("rev-parse", "--absolute-git-dir").removesuffix("\n")), git.common_folder
        listed = git.records("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        self._ignored.update(git.folder / name for name in wholly_ignored(listed))
        # A linked worktree's tables of refs cannot share a folder with the repository's.
        common = f"{path}/{COMMON_FOLDER}" if git.has_reftable and not own.samefile(shared) else path
        for name in (path, common, f"{common}/refs", f"{common}/objects", f"{common}/objects/info"):
            self.items[name] = LayoutItem(Way.FOLDER, own)
        if common != path:
            self.items[f"{path}/commondir"] = LayoutItem(Way.COMMON, shared)
        self.items[f"{common}/objects/info/alternates"] = LayoutItem(Way.OBJECTS, shared / "objects")
        self.items[f"{common}/config"] = LayoutItem(Way.SETTINGS, shared / "config")
        for place, folder, patterns in ((common, shared, _SHARED_STATE), (path, own, _WORKTREE_STATE)):
            for source in (found for pattern in patterns for found in folder.glob(pattern)):
                self._whole(f"{place}/{source.name}", source.resolve())

    def _whole(self, path: str, source: Path) -> None:
        if source.is_symlink() or not source.is_dir():
            self._file(path, source)
            return
        self.items[path] = LayoutItem(Way.FOLDER, source)
        for entry in _entries(source):
            self._whole(f"{path}/{entry.name}", Path(entry.path))

    def _file(self, path: str, source: Path) -> None:
        """Sockets, pipes and unreadable files are passed over."""
        if source.is_symlink():
            self.items[path] = LayoutItem(Way.LINK, source)
        elif source.is_file() and os.access(source, os.R_OK):
            self.items[path] = LayoutItem(Way.COPY, source)


def _leads_to_packages(name: str) -> bool:
    return name.lower() in ("bin", "scripts", "lib", "lib64", "site-packages") or name.startswith(("python", "pypy"))


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except (PermissionError, FileNotFoundError):
        return []


def _weight(source: Path) -> tuple[int, int]:
    """Bytes and files, counted no further than the limits."""
    size = files = 0
    for each in _sizes(source):
        size, files = size + each, files + 1
        if size > limits.COPIED_IGNORED_BYTES or files > limits.COPIED_IGNORED_FILES:
            break
    return size, files


def _sizes(source: Path) -> Iterator[int]:
    if source.is_symlink() or not source.is_dir():
        with contextlib.suppress(OSError):
            yield source.lstat().st_size
    elif source.name != "node_modules" and not is_environment(source):
        for entry in _entries(source):
            yield from _sizes(Path(entry.path))
