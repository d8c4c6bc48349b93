"""Finds the templates behind a list of paths, and the inputs that their members came from."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from denominator.authoring.drafting.locales import SOURCE_LOCALES
from denominator.authoring.drafting.writing import is_literal
from denominator.evidence.globs import Globs

Axis = tuple[str, ...]
Pattern = tuple[str | Axis, ...]
"""Fixed text and axes. It stands for every combination of one member from each axis."""

_SEPARATORS = "/._-@"
_MOST_EXCEPTIONS = 5


@dataclass(frozen=True)
class Mirror:
    """Earlier files named `start`, a member, `end`. `others` are the members that they have beyond an axis."""

    start: str
    end: str
    others: tuple[str, ...]

    def is_close(self, axis: Axis) -> bool:
        """Whether the axis is these files, but for a few exceptions."""
        if len(self.others) > min(_MOST_EXCEPTIONS, len(axis) // 4) or not all(map(is_literal, self.others)):
            return False
        # `except` is matched against whole paths too, and a plain name in it also stands for a folder.
        exceptions = Globs(self.others)
        return not any(exceptions.matches(each) or exceptions.matches(self.start + each + self.end) for each in axis)


class InputFiles:
    """The files from before the job."""

    def __init__(self, files: Collection[str]) -> None:
        self.files = frozenset(files)
        self._mirrors: dict[Axis, list[Mirror]] = {}

    def mirrors(self, axis: Axis) -> list[Mirror]:
        """Every family of files with one for each member: the source language first, then the closest."""
        if axis not in self._mirrors:
            found = [self._mirror(start, end, axis) for start, end in self._places(axis)]
            self._mirrors[axis] = sorted(
                found, key=lambda m: (not in_source_language(m), len(m.others), m.start, m.end)
            )
        return self._mirrors[axis]

    def _places(self, axis: Axis) -> Iterator[tuple[str, str]]:
        member = max(axis, key=len)
        whole = re.compile(rf"(?<![^{re.escape(_SEPARATORS)}]){re.escape(member)}(?![^{re.escape(_SEPARATORS)}])")
        for path in self.files:
            for found in whole.finditer(path) if member in path else ():
                start, end = path[: found.start()], path[found.end() :]
                if is_literal(f"{start}x{end}") and all(start + each + end in self.files for each in axis):
                    yield start, end

    def _mirror(self, start: str, end: str, axis: Axis) -> Mirror:
        matching = (path for path in self.files if path.startswith(start) and path.endswith(end))
        members = {path[len(start) : len(path) - len(end)] for path in matching}
        return Mirror(start, end, tuple(sorted(members - {"", *axis})))


def in_source_language(mirror: Mirror) -> bool:
    return not set(SOURCE_LOCALES).isdisjoint(re.split("[/.]", f"{mirror.start}/{mirror.end}"))


def patterns_of(paths: Collection[str], inputs: InputFiles) -> list[Pattern]:
    """Patterns that together stand for exactly these paths."""
    kinds = defaultdict(list)
    for path in sorted(paths):
        kinds[posixpath.splitext(path)[1]].append(path)
    return [pattern for kind in kinds.values() for pattern in _families(kind, inputs)]


def axes_of(pattern: Pattern) -> list[Axis]:
    return [part for part in pattern if isinstance(part, tuple)]


def cells_of(pattern: Pattern) -> Iterator[tuple[str, Mapping[Axis, str]]]:
    """Each path, with the member that it takes from each axis."""
    for chosen in product(*((part,) if isinstance(part, str) else part for part in pattern)):
        yield (
            "".join(chosen),
            {part: text for part, text in zip(pattern, chosen, strict=True) if isinstance(part, tuple)},
        )


def _families(paths: list[str], inputs: InputFiles) -> list[Pattern]:
    # The suffix stays fixed, or `a.ts` and `a.test.ts` would mirror any other file and its test.
    suffix = posixpath.splitext(paths[0])[1]
    whole = (*_factor([path.removesuffix(suffix) for path in paths]), suffix)
    if not is_literal("".join(part if isinstance(part, str) else "x" for part in whole)):
        return [(tuple(paths),)]
    if len(paths) == 1 or _is_telling(whole, inputs):
        return [whole]
    folder = "".join(posixpath.commonprefix(paths).rpartition("/")[:2])
    below = defaultdict(list)
    for path in paths:
        head, slash, rest = path[len(folder) :].partition("/")
        below[head if slash else ""].append(rest)
    alike = defaultdict(set)
    for head, rests in below.items():
        alike[tuple(rests)].add(head)
    if len(alike) == 1:
        return [whole]
    groups = [
        [path for path in paths if "".join(path[len(folder) :].rpartition("/")[:2]).partition("/")[0] in heads]
        for heads in alike.values()
    ]
    parts = [pattern for group in groups for pattern in _families(group, inputs)]
    # One list reads better than many, unless the parts explain most of the files.
    explained = sum(len(list(cells_of(part))) for part in parts if _is_telling(part, inputs))
    return parts if not folder or 2 * explained > len(paths) else [whole]


def _is_telling(pattern: Pattern, inputs: InputFiles) -> bool:
    axes = axes_of(pattern)
    if len(axes) != 1:
        return bool(axes)
    return all(map(str.isdigit, axes[0])) or any(mirror.is_close(axes[0]) for mirror in inputs.mirrors(axes[0]))


def _factor(texts: Sequence[str]) -> Pattern:
    if len(texts) == 1:
        return (texts[0],)
    start = _shared_start(texts)
    end = _shared_start([text[len(start) :][::-1] for text in texts])[::-1]
    middles = [text[len(start) : len(text) - len(end)] for text in texts]
    for separator, split in product(_SEPARATORS, (str.partition, str.rpartition)):
        pieces = [split(middle, separator) for middle in middles]
        heads, tails = sorted({piece[0] for piece in pieces}), sorted({piece[2] for piece in pieces})
        if all(heads) and all(tails) and min(len(heads), len(tails)) > 1 and len(heads) * len(tails) == len(texts):
            return (start, *_factor(heads), separator, *_factor(tails), end)
    return start, tuple(sorted(middles)), end


def _shared_start(texts: Sequence[str]) -> str:
    """The longest common start that ends a word and leaves something of every text."""
    shared = posixpath.commonprefix([text[:-1] for text in texts]).rstrip("0123456789")
    if all(text[len(shared) :].partition(".")[0].isdigit() for text in texts) and shared[-1:].isalpha():
        return shared
    return shared[: max(map(shared.rfind, _SEPARATORS)) + 1]
