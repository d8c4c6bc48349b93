"""The expected side of a check: files as the base has them."""

from __future__ import annotations

from collections.abc import Callable

from denominator.errors import MissingFile, Unavailable
from denominator.evidence.globs import Glob
from denominator.evidence.history import History
from denominator.evidence.lfs import real_content
from denominator.evidence.trees import Root, Tree
from denominator.model import Remedy


class Inputs:
    """Reads from the base. The present stands in only where there is no past, or where a person trusts the edits."""

    def __init__(self, history: History, root: Root, trust_edits: bool = False) -> None:
        self.history = history
        self.root = root
        self.after = root.view(history.after)
        self._before = root.view(history.before) if history.has_past else self.after
        self._trust_edits = trust_edits

    def confine(self, view: Callable[[Tree], Tree]) -> None:
        """From now on, see both trees through `view`."""
        self._before, self.after = view(self._before), view(self.after)

    def matching(self, pattern: Glob) -> list[str]:
        return self._before.glob(pattern)

    def read(self, path: str, *, or_present: bool = False) -> bytes:
        """`or_present` accepts today's file if the base has none, for inputs that do not decide a count."""
        if self._before.exists(path):
            return real_content(path, self._before.read(path))
        if not self.after.exists(path):
            raise MissingFile(
                f"{path}, which the contract names, does not exist", Remedy(for_person="Correct the path."), path
            )
        if or_present or self._trust_edits:
            return real_content(path, self.after.read(path))
        remedy = Remedy(for_person="Commit it before the run, or freeze it with `detect start`.")
        raise Unavailable(f"{path} is not in the base, and the run may not supply its own expectations", remedy, path)
