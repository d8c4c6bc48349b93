"""What a language's folder provides. Each part is a module there, imported when it is first needed."""

from __future__ import annotations

import importlib
import os
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Protocol, cast

if TYPE_CHECKING:
    from denominator.source.module import Comment, Module


class FrontEnd(Protocol):
    """`parse.py`."""

    def parse(self, path: str, text: str) -> Module:
        """Lower a file. Raises `Unparsable`."""

    def comments(self, text: str) -> list[Comment]:
        """The comments in order, even of a file that does not parse."""

    def import_targets(self, path: str, module: str) -> Sequence[str]:
        """The files that importing `module` from `path` may mean. A leading `/` stands for any source root."""


class Language:
    """`name` is the folder's, `title` is what people call it, and `parsers` are the distributions that read it."""

    def __init__(self, name: str, title: str, suffixes: tuple[str, ...], *, parsers: tuple[str, ...]) -> None:
        self.name = name
        self.title = title
        self.suffixes = suffixes
        self.parsers = parsers

    @cached_property
    def front_end(self) -> FrontEnd:
        return cast(FrontEnd, self.part("parse"))

    @property
    def is_installed(self) -> bool:
        """Whether its parsers can be imported. Asking loads none of them."""
        return all(map(installation, self.parsers))

    def part(self, name: str) -> Any:
        """A module of the folder. A language that lacks it is an error, and never a default."""
        return importlib.import_module(f"denominator.languages.{self.name}.{name}")


@cache
def installation(distribution: str) -> str:
    """Where a library would be imported from, with the size and time of its files. Empty if it is not installed.

    It changes with each new version, and with another copy that comes first on the import path.
    """
    spec = find_spec(distribution.replace("-", "_"))
    if spec is None or spec.origin is None:
        return ""
    folders = spec.submodule_search_locations or ()
    files = {spec.origin, *(entry.path for folder in folders for entry in os.scandir(folder) if entry.is_file())}
    stats = [os.stat(file) for file in sorted(files)]
    return f"{spec.origin} {sum(each.st_size for each in stats)} {sum(each.st_mtime_ns for each in stats)}"
