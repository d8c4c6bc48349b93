"""A tree less everything that git would not track."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import BinaryIO

from denominator.errors import MissingFile, Unavailable
from denominator.evidence.trees import Tree


class ProjectTree(Tree):
    """Ignored files and `.git` do not exist here, and no link leads to them."""

    def __init__(self, whole: Tree) -> None:
        self._whole = whole

    def files(self, under: str = "") -> Iterable[str]:
        return [path for path in self._paths if not under or path.startswith(f"{under}/")]

    def exists(self, path: str) -> bool:
        return path in self._paths and self._whole.exists(path)

    def open(self, path: str) -> BinaryIO:
        if path not in self._paths:
            raise MissingFile(f"{path} is not among the files that git tracks or would track", path=path)
        if self._whole.real_path(path) not in self._paths:
            raise Unavailable(f"{path} leads to a file that git would not track", path=path)
        return self._whole.open(path)

    @cached_property
    def _paths(self) -> dict[str, None]:
        return dict.fromkeys(path for path in self._whole.project_files() if ".git" not in path.split("/"))
