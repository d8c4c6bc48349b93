"""Message catalogs and data files, read as texts under keys."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

CATEGORIES = ("zero", "one", "two", "few", "many", "other")


class Message(NamedTuple):
    """`forms` has one text under "", or one for each plural category or gettext index."""

    forms: Mapping[str, str]
    original: Mapping[str, str] | None = None
    """What it translates, in formats that hold both."""
    is_fuzzy: bool = False
    field: str = ""
    """The last part of a nested key."""

    @property
    def text(self) -> str:
        return "\n".join(self.forms.values())

    @property
    def is_plural(self) -> bool:
        return "" not in self.forms


@dataclass(frozen=True)
class Catalog:
    """Nested keys are joined with dots, so that formats can be compared."""

    messages: dict[str, Message]
    locale: str = ""
    """The one that the file declares."""
    plurals: int = 0
    """How many forms a gettext header promises."""
    rows: int | None = None
    """The length of a table or a top-level list."""


class UnreadableCatalog(Exception):
    """A catalog does not parse. The message is the line, where known, and the cause."""

    def __init__(self, line: int | None, cause: str) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
