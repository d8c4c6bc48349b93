"""The files that the source rules ignore."""

from __future__ import annotations

from denominator.evidence.globs import Globs
from denominator.evidence.trees import Root
from denominator.values import immutable


@immutable
class SourceScope:
    """`folder` and `exclude` start at the top of the checkout, and the paths that are asked about at `root`."""

    root: Root
    folder: str
    exclude: Globs

    def is_outside(self, path: str) -> bool:
        return bool(self.folder) and not self.root.to_top(path).startswith(f"{self.folder}/")

    def why_not(self, path: str) -> str:
        """Why the file is not judged, or an empty string."""
        if self.is_outside(path):
            return f"outside {self.folder}"
        return "excluded by detect.yaml" if self.exclude and self.exclude.matches(self.root.to_top(path)) else ""
