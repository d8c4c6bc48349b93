"""The moment before a run, when the tree on disk is the base and nothing has happened yet."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from denominator.errors import Unavailable
from denominator.evidence.checkout import Checkout
from denominator.evidence.history import Change, History, StrayCommit
from denominator.evidence.trees import MemoryTree
from denominator.model import Base, BaseKind

_NOT_BEGUN = "the run has not begun"


class Present(History):
    has_past = False

    def __init__(self, checkout: Checkout) -> None:
        self.base = Base(BaseKind.NONE, "the tree as it is now")
        self.before, self.after = MemoryTree({}), checkout.disk()
        self._top = checkout.top

    def changes(self) -> Sequence[Change]:
        raise Unavailable(_NOT_BEGUN)

    def was_rewritten(self, path: str) -> bool | None:
        raise Unavailable(_NOT_BEGUN)

    def branch(self) -> str | None:
        raise Unavailable(_NOT_BEGUN)

    def uncommitted(self) -> Collection[str]:
        raise Unavailable(_NOT_BEGUN)

    def is_pushed(self, ask_remote: bool) -> bool:
        raise Unavailable(_NOT_BEGUN)

    def stray_commits(self) -> Sequence[StrayCommit]:
        raise Unavailable(_NOT_BEGUN)

    def base_folder(self) -> AbstractContextManager[Path]:
        return contextlib.nullcontext(self._top)
