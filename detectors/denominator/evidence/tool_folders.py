"""What tools leave in a tree by themselves, and is therefore nobody's work."""

from __future__ import annotations

import fnmatch

from denominator.patterns import regex

DEPENDENCIES = (
    *("node_modules", "bower_components", ".pnpm-store", ".venv", "__pypackages__", ".eggs", "*.egg-info"),
    *(".pixi", ".direnv", ".terraform"),
)
CACHES = (
    *("__pycache__", "*.pyc", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".import_linter_cache"),
    *(".tox", ".nox", ".pytype", ".ipynb_checkpoints", ".coverage", ".coverage.*", ".nyc_output", ".eslintcache"),
    *(".turbo", ".parcel-cache", ".sass-cache", ".gradle", ".kotlin", ".dart_tool", ".DS_Store", "Thumbs.db"),
)
MARKERS = ("pyvenv.cfg", "CACHEDIR.TAG")
"""A folder that holds one of these is a tool's, whatever its name."""

_TOOL_NAME = regex("|".join(map(fnmatch.translate, (".git", *DEPENDENCIES, *CACHES))))
_CACHE_NAME = regex("|".join(map(fnmatch.translate, CACHES)))


def is_tool_name(name: str) -> bool:
    return _TOOL_NAME.match(name) is not None


def is_cache_name(name: str) -> bool:
    return _CACHE_NAME.match(name) is not None


def is_tool_path(path: str) -> bool:
    return any(map(_TOOL_NAME.match, path.split("/")))
