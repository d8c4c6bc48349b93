"""The front ends. Each is a module of this package, imported when a file of its language is first met."""

from __future__ import annotations

import importlib
from collections.abc import Sequence
from typing import Protocol, cast

from denominator.evidence.source.module import Comment, Module

_FRONT_ENDS = {
    ".py": "python",
    ".pyw": "python",
    ".java": "java",
    ".kt": "kotlin",
    ".kts": "kotlin",
    ".go": "go",
    ".rs": "rust",
    ".swift": "swift",
    **dict.fromkeys((".ts", ".tsx", ".mts", ".cts"), "typescript"),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "javascript"),
}

# Source that has no front end is listed as not judged. Other files are not source at all.
_SOURCE = (*_FRONT_ENDS, ".c", ".cc", ".cpp", ".cs", ".dart", ".ex", ".lua", ".php", ".rb", ".scala", ".svelte", ".vue")


class FrontEnd(Protocol):
    """The functions that a language's module has."""

    def parse(self, path: str, text: str) -> Module:
        """Lower a file. Raises `Unparsable`."""

    def comments(self, text: str) -> list[Comment]:
        """The comments in order, even of a file that does not parse."""

    def import_targets(self, path: str, module: str) -> Sequence[str]:
        """The files that importing `module` from `path` may mean. A leading `/` stands for any source root."""


def language_of(path: str) -> str | None:
    return _FRONT_ENDS.get(_suffix(path))


def is_source(path: str) -> bool:
    return path.endswith(_SOURCE)


def front_end(path: str) -> FrontEnd | None:
    language = language_of(path)
    return cast(FrontEnd, importlib.import_module(f"{__name__}.{language}")) if language else None


def _suffix(path: str) -> str:
    return path[path.rfind(".") :]
