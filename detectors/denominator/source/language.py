"""What a language's folder provides. Each part is a module there, imported when it is first needed."""

from __future__ import annotations

import importlib
from collections.abc import Sequence
from functools import cached_property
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

    def part(self, name: str) -> Any:
        """A module of the folder. A language that lacks it is an error, and never a default."""
        return importlib.import_module(f"denominator.languages.{self.name}.{name}")
