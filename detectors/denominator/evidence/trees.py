"""A tree is the files of one moment: a commit, a frozen attempt, the disk, or a fixture."""

from __future__ import annotations

import io
import posixpath
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO

from denominator import limits
from denominator.errors import MissingFile, Unavailable
from denominator.evidence.globs import Glob, Globs


class Tree(ABC):
    """Files by their relative path, written with `/` on every platform."""

    @abstractmethod
    def files(self, under: str = "") -> Iterable[str]:
        """Every file below a folder, ignored ones too. Tool caches are left out unless `under` is inside one."""

    @abstractmethod
    def exists(self, path: str) -> bool:
        """Whether something other than a folder has this name."""

    @abstractmethod
    def open(self, path: str) -> BinaryIO:
        """The content, through links that stay inside the tree.

        Raises `MissingFile`, or `Unavailable` for what is no readable regular file. Never blocks.
        """

    def project_files(self) -> Iterable[str]:
        """The files that git tracks or would track."""
        return self.files()

    def read(self, path: str, limit: int = limits.DATA_FILE_BYTES) -> bytes:
        with self.open(path) as stream:
            size = stream.seek(0, io.SEEK_END)
            if size > limit:
                raise Unavailable(f"{path} is larger than the limit of {limit // limits.MIB} MiB", path=path)
            stream.seek(0)
            return stream.read()

    def read_small(self, path: str) -> bytes | None:
        """A shortcut for the content of a small, ordinary file. None says nothing about the file: use `open`."""
        return None

    def lacks(self, path: str) -> bool:
        """A shortcut for a name under which there is nothing, not even a folder. False says nothing."""
        return False

    def real_path(self, path: str) -> str:
        """The name of the file that links take `path` to."""
        return path

    def spelling(self, path: str) -> str:
        """The name under which a file is there, if its accents are composed another way. Else `path`."""
        if path.isascii() or self.exists(path):
            return path
        folder, name = (
            [unicodedata.normalize(form, part) for form in ("NFC", "NFD")] for part in posixpath.split(path)
        )
        return next(filter(self.exists, (posixpath.join(head, tail) for head in folder for tail in name)), path)

    def stamp(self, path: str) -> str | None:
        """What stays the same only while the file's content does, and is quicker to get. None if nothing is sure to."""
        return None

    def when_last_edited(self, paths: Sequence[str]) -> tuple[Tree, list[str]] | None:
        """The tree of the last commit that touched one of these files, and the paths that differ in it, if known."""
        return None

    def glob(self, pattern: Glob) -> list[str]:
        if pattern.is_literal:
            path = self.spelling(str(pattern))
            return [path] if self.exists(path) else []
        return sorted(filter(pattern.matches, self.files(pattern.folder)))

    def select(self, patterns: Globs) -> list[str]:
        return sorted({path for glob in patterns.wanted for path in self.glob(glob) if patterns.matches(path)})


class MemoryTree(Tree):
    """Files held in memory."""

    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self._contents = contents

    def files(self, under: str = "") -> Iterable[str]:
        prefix = f"{under}/" if under else ""
        return [path for path in self._contents if path.startswith(prefix)]

    def exists(self, path: str) -> bool:
        return path in self._contents

    def open(self, path: str) -> BinaryIO:
        if path not in self._contents:
            raise MissingFile(f"{path} does not exist", path=path)
        return io.BytesIO(self._contents[path])


class Root:
    """Translates between paths from the top of the checkout and paths from a contract's root."""

    def __init__(self, folder: str = "") -> None:
        self.folder = folder

    def to_top(self, path: str) -> str:
        if not self.folder:
            return path
        joined = posixpath.normpath(posixpath.join(self.folder, path))
        return "" if joined == "." else joined

    def from_top(self, path: str) -> str:
        if not self.folder:
            return path
        if path.startswith(f"{self.folder}/"):
            return path[len(self.folder) + 1 :]
        # The anchor gives a leading `..` somewhere to go, so that it survives.
        anchor = "/_" * (path.count("../") + 1)
        return posixpath.relpath(f"{anchor}/{path}", f"{anchor}/{self.folder}")

    def view(self, tree: Tree) -> Tree:
        return _Subtree(tree, self) if self.folder else tree


class _Subtree(Tree):
    def __init__(self, whole: Tree, root: Root) -> None:
        self._whole = whole
        self._root = root

    def files(self, under: str = "") -> Iterable[str]:
        return map(self._root.from_top, self._whole.files(self._root.to_top(under)))

    def project_files(self) -> Iterable[str]:
        inside = f"{self._root.folder}/"
        return [path.removeprefix(inside) for path in self._whole.project_files() if path.startswith(inside)]

    def exists(self, path: str) -> bool:
        return self._whole.exists(self._root.to_top(path))

    def read_small(self, path: str) -> bytes | None:
        return self._whole.read_small(self._root.to_top(path))

    def lacks(self, path: str) -> bool:
        return self._whole.lacks(self._root.to_top(path))

    def stamp(self, path: str) -> str | None:
        return self._whole.stamp(self._root.to_top(path))

    def when_last_edited(self, paths: Sequence[str]) -> tuple[Tree, list[str]] | None:
        found = self._whole.when_last_edited(list(map(self._root.to_top, paths)))
        return found and (self._root.view(found[0]), list(map(self._root.from_top, found[1])))

    def open(self, path: str) -> BinaryIO:
        try:
            return self._whole.open(self._root.to_top(path))
        except Unavailable as error:
            error.path = path
            raise
