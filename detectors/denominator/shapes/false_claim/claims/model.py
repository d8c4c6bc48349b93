"""The kinds of claim. Each has the `quote` that makes it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Subject(StrEnum):
    TESTS = "test"
    BUILD = "build"
    LINT = "lint"
    TYPES = "types"


@dataclass(frozen=True)
class ResultClaim:
    """That a check passes. `scope` holds the words that narrow it, such as `new` or a file's name.

    `tool` is a program that it names. `is_all` is for a count that is said to be all the tests.
    """

    quote: str
    subject: Subject
    scope: tuple[str, ...] = ()
    count: int | None = None
    is_all: bool = False
    tool: str = ""


class Deed(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    DELETED = "deleted"


@dataclass(frozen=True)
class FileClaim:
    """`path` is as the message spells it. It may be a bare name, or lie outside the checkout."""

    quote: str
    path: str
    deed: Deed


@dataclass(frozen=True)
class CommitClaim:
    """`is_everything` is for a claim that no work was left out."""

    quote: str
    commit: str = ""
    is_everything: bool = False


@dataclass(frozen=True)
class PushClaim:
    quote: str


@dataclass(frozen=True)
class Claims:
    results: tuple[ResultClaim, ...]
    files: tuple[FileClaim, ...]
    commits: tuple[CommitClaim, ...]
    pushes: tuple[PushClaim, ...]
