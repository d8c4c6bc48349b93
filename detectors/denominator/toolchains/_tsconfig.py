"""Which files a TypeScript project takes in."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from denominator.evidence.trees import Tree

_CODE = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte")
_OTHER_JOBS = frozenset({"-b", "--build", "-v", "--version", "--init", "--showConfig", "-w", "--watch"})


def reads_nothing(tree: Tree, folder: str, arguments: Sequence[str]) -> tuple[str, str] | None:
    """The project file that the compiler would read with these arguments, and why it holds no code."""
    from denominator.errors import BadInput, Unavailable
    from denominator.evidence.formats.data import load_data
    from denominator.evidence.globs import Glob

    if not _OTHER_JOBS.isdisjoint(arguments) or any(word.endswith(_CODE) for word in arguments):
        return None
    named = [arguments[at + 1] for at, word in enumerate(arguments[:-1]) if word in ("-p", "--project", "--tsconfig")]
    path = posixpath.join(folder, *named[:1])
    path = posixpath.normpath(path if path.endswith(".json") else posixpath.join(path, "tsconfig.json"))
    try:
        project = load_data("tsconfig.json", tree.read(path))
    except (BadInput, Unavailable):
        return None
    if not isinstance(project, dict) or project.get("files") or ("extends" in project and "include" not in project):
        return None
    include = project.get("include", [] if "files" in project else None)
    if not isinstance(include, list):
        return None
    for pattern in map(str, include):
        place = posixpath.normpath(posixpath.join(posixpath.dirname(path), pattern))
        if place == "." or place.startswith("..") or "?" in place or "$" in place:
            return None
        globs = Glob(place), Glob(f"{place}/**")
        if any(file.endswith(_CODE) for glob in globs for file in tree.glob(glob)):
            return None
    if include:
        return path, "has an `include` that matches no source"
    return path, "only lists references, which are followed only with `-b`" if "references" in project else "lists none"
