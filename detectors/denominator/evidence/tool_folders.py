"""What tools leave in a tree by themselves, and is therefore nobody's work."""

from __future__ import annotations

import fnmatch

from denominator.patterns import regex
from denominator.toolchains import (
    listed,
)

DEPENDENCIES = tuple(sorted(listed(lambda tool: tool.dependency_folders)))
CACHES = (*sorted(listed(lambda tool: tool.caches)), ".DS_Store", "Thumbs.db")
MARKERS = (*sorted(listed(lambda tool: tool.markers)), "CACHEDIR.TAG")
"""A folder that holds one of these is a tool's, whatever its name."""

TOOL_NAME = regex("|".join(map(fnmatch.translate, (".git", *DEPENDENCIES, *CACHES))))
_CACHE_NAME = regex("|".join(map(fnmatch.translate, CACHES)))


def is_tool_name(name: str) -> bool:
    return TOOL_NAME.match(name) is not None


def is_cache_name(name: str) -> bool:
    return _CACHE_NAME.match(name) is not None


def is_tool_path(path: str) -> bool:
    return any(map(TOOL_NAME.match, path.split("/")))
