"""The recorded values that a test's snapshot assertions compare with."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence

from denominator.api import Definition, ProjectFiles, regex

# exports[`cart adds 1`] = `3`;
_EXPORTED = regex(r"(?ms)^exports\[`((?:[^`\\]|\\.)*) \d+`\] = `((?:[^`\\]|\\.)*)`;")
# "# name: TestCart.test_adds.1", then the value, then "# ---"
_NAMED = regex(r"(?ms)^# name: (\S+?)(?:\.\d+)?\n(.*?)^# ---")
# What differs between versions of a runner.
_FORMAT = regex(r"\b(?:Object|Array) (?=[{\[])|\\")


def without_layout(text: str) -> str:
    return " ".join(_FORMAT.sub("", text).split())


def owners(path: str, sources: Sequence[str]) -> list[str]:
    """The file of tests that a file of snapshots is named for."""
    folder, found, name = f"/{path}".rpartition("/__snapshots__/")
    stem = f"{folder}/{posixpath.splitext(name)[0]}"[1:]
    return [each for each in sources if stem in (each, posixpath.splitext(each)[0])] if found else []


def recorded(files: ProjectFiles, path: str, test: Definition) -> Iterator[str]:
    """Each snapshot of a test in the file `path`, in order."""
    folder, name = posixpath.split(path)
    title = " ".join(each.name for each in reversed(list(test.outwards())))
    for key, value in _EXPORTED.findall(files.text(posixpath.join(folder, "__snapshots__", f"{name}.snap"))):
        if key.replace(" > ", " ").replace("\\", "") == title:
            yield without_layout(value)
    stem = posixpath.splitext(name)[0]
    for key, value in _NAMED.findall(files.text(posixpath.join(folder, "__snapshots__", f"{stem}.ambr"))):
        if key == test.qualified:
            yield without_layout(value)
