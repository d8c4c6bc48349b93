"""How much a file changed, and which files were only moved."""

from __future__ import annotations

import bisect
import hashlib
import itertools
import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.history import Change, ChangeKind
from denominator.evidence.trees import Tree

_SNIFFED_BYTES = 8000
_BLOCK_LINES = 16384
_FEW_MATCHES = 4
_SIMILAR = 0.5
_COMPARED_PAIRS = 40_000
_FEWEST_CANDIDATES = 20

_Bag = set[tuple[bytes, int]]


def changed_lines(before: bytes, after: bytes) -> int:
    """The fewest lines added plus removed. Line endings do not count, and a binary file has no lines."""
    old, new = _lines(before), _lines(after)
    if old is None or new is None:
        return 0
    return len(old) + len(new) - 2 * _common_length(old, new)


def pair_renames(changes: Iterable[Change], before: Tree, after: Tree) -> list[Change]:
    """The changes by path, with each deletion joined to the addition that has its content, or most of its lines."""
    changes = list(changes)
    deleted = sorted(change.path for change in changes if change.kind is ChangeKind.DELETED)
    added = sorted(change.path for change in changes if change.kind is ChangeKind.ADDED)
    origins = _identical(deleted, added, before, after) if deleted and added else {}
    moved = set(origins.values())
    deleted, added = [path for path in deleted if path not in moved], [path for path in added if path not in origins]
    origins |= _similar(deleted, added, before, after)
    paired = {*origins, *origins.values()}
    renames = [Change(new, ChangeKind.RENAMED, old) for new, old in origins.items()]
    return sorted(renames + [change for change in changes if change.path not in paired], key=lambda one: one.path)


def _lines(content: bytes) -> list[bytes] | None:
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        try:
            content = content.decode("utf-16").encode()
        except UnicodeError:
            return None
    return None if b"\0" in content[:_SNIFFED_BYTES] else content.removeprefix(b"\xef\xbb\xbf").splitlines()


def _common_length(old: list[bytes], new: list[bytes]) -> int:
    shared = set(old) & set(new)
    old, new = [line for line in old if line in shared], [line for line in new if line in shared]
    head = _same_start(old, new)
    old, new = old[head:][::-1], new[head:][::-1]
    tail = _same_start(old, new)
    old, new = old[tail:], new[tail:]
    counts = Counter(old)
    is_sparse = len(old) > _BLOCK_LINES and sum(map(counts.__getitem__, new)) <= _FEW_MATCHES * len(new)
    return head + tail + (_longest_rising_run if is_sparse else _longest_subsequence)(old, new)


def _same_start(old: list[bytes], new: list[bytes]) -> int:
    differing = (at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differing, min(len(old), len(new)))


def _longest_rising_run(old: list[bytes], new: list[bytes]) -> int:
    """Hunt and Szymanski's length, which takes near-linear time where few lines repeat."""
    places = defaultdict(list)
    for at, line in enumerate(old):
        places[line].append(at)
    ends: list[int] = []
    for line in new:
        for at in reversed(places.get(line, ())):
            length = bisect.bisect_left(ends, at)
            ends[length : length + 1] = [at]
    return len(ends)


def _longest_subsequence(old: list[bytes], new: list[bytes]) -> int:
    """Hyyrö's bit-parallel length, one block of `old` at a time so that the masks stay small."""
    length, carries = 0, bytearray(len(new))
    for start in range(0, len(old), _BLOCK_LINES):
        block = old[start : start + _BLOCK_LINES]
        masks: dict[bytes, int] = defaultdict(int)
        for at, line in enumerate(block):
            masks[line] |= 1 << at
        row = full = (1 << len(block)) - 1
        for at, line in enumerate(new):
            if line in masks or carries[at]:
                matched = row & masks.get(line, 0)
                total = row + matched + carries[at]
                carries[at] = total >> len(block)
                row = (total | (row ^ matched)) & full
        length += len(block) - row.bit_count()
    return length


def _contents(tree: Tree, paths: Iterable[str], limit: int) -> Iterator[tuple[str, bytes]]:
    for path in paths:
        try:
            content = tree.read(path, limit)
        except Unavailable:
            continue
        if content.strip():
            yield path, content


def _identical(deleted: Sequence[str], added: Sequence[str], before: Tree, after: Tree) -> dict[str, str]:
    twins: dict[bytes, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, (tree, paths) in enumerate([(before, deleted), (after, added)]):
        for path, content in _contents(tree, paths, limits.DATA_FILE_BYTES):
            twins[hashlib.sha256(content).digest()][side].append(path)
    origins: dict[str, str] = {}
    for old, new in twins.values():
        namesakes = dict(_namesakes(old, new))
        taken = set(namesakes.values())
        rest = [path for path in new if path not in namesakes], [path for path in old if path not in taken]
        origins |= namesakes | dict(zip(*rest, strict=False))
    return origins


def _namesakes(deleted: Sequence[str], added: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each new path with an old one of the same file name, in order."""
    waiting = defaultdict(list)
    for path in reversed(deleted):
        waiting[posixpath.basename(path)].append(path)
    for path in added:
        if candidates := waiting.get(posixpath.basename(path)):
            yield path, candidates.pop()


def _similar(deleted: Sequence[str], added: Sequence[str], before: Tree, after: Tree) -> dict[str, str]:
    # Only the side with fewer files is held in memory.
    if len(deleted) <= len(added):
        pairs = _alike(after, added, before, deleted)
    else:
        pairs = ((likeness, new, old) for likeness, old, new in _alike(before, deleted, after, added))
    ranked = [(-likeness, posixpath.basename(new) != posixpath.basename(old), new, old) for likeness, new, old in pairs]
    origins: dict[str, str] = {}
    taken = set()
    for *_, new, old in sorted(ranked):
        if new not in origins and old not in taken:
            origins[new] = old
            taken.add(old)
    return origins


def _alike(
    tree: Tree, paths: Sequence[str], other_tree: Tree, others: Sequence[str]
) -> Iterator[tuple[float, str, str]]:
    """Each likeness between a path and another. Among very many, only its namesake and those with its rarest lines."""
    bags = dict(_bags(other_tree, others))
    if not bags:
        return
    holders = defaultdict(list)
    for other, bag in bags.items():
        for line in bag:
            holders[line].append(other)
    namesakes = dict(_namesakes(list(bags), paths))
    most = max(_COMPARED_PAIRS // len(paths), _FEWEST_CANDIDATES)
    for path, bag in _bags(tree, paths):
        candidates = {namesakes[path]} if path in namesakes else set()
        shared = sorted((len(holders[line]), line) for line in bag if line in holders)
        # A file that has half of its lines has one of these.
        telling = shared[: max(len(shared) - math.ceil(_SIMILAR * len(bag)) + 1, 0)]
        for other in itertools.chain.from_iterable(holders[line] for _, line in telling):
            if len(candidates) > most:
                break
            candidates.add(other)
        for other in candidates:
            if (likeness := len(bag & bags[other]) / max(len(bag), len(bags[other]))) >= _SIMILAR:
                yield likeness, path, other


def _bags(tree: Tree, paths: Iterable[str]) -> Iterator[tuple[str, _Bag]]:
    """Each text file's lines that are not blank, with repeats numbered so that sets can count them."""
    for path, content in _contents(tree, paths, limits.SOURCE_BYTES):
        if counts := Counter(line for line in _lines(content) or () if line.strip()):
            yield path, {(line, repeat) for line, count in counts.items() for repeat in range(count)}
