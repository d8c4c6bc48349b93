"""How much a file changed, and which files were only moved."""

from __future__ import annotations

import codecs
import hashlib
import io
import itertools
import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.formats.text import is_binary, wide_encoding
from denominator.evidence.history import Change, ChangeKind
from denominator.evidence.lfs import OnlyAPointer, pointer_in
from denominator.evidence.trees import Tree
from denominator.model import Remedy

_CHUNK_BYTES = 1024
_REMEDY = Remedy(for_person="Name the file under the budget's `except`.")
_FIRST_SLACK = 256
# Work is counted in pairs of lines, never timed, so that every machine gives the same answer.
_MOST_PAIRS = 200 * 10**9
_SIMILAR = 0.5
_COMPARED_PAIRS = 40_000
_FEWEST_CANDIDATES = 20

_Bag = set[tuple[bytes, int]]


def changed_lines(before: bytes, after: bytes) -> int:
    """The fewest lines added plus removed. Line endings do not count, and a binary file has no lines.

    Raises `Unavailable` for the rare pair of very long files that would take minutes or gigabytes.
    """
    old, new = _text(before), _text(after)
    if old is None or new is None:
        return 0
    old, new = _without_same_ends(old, new)
    (fewer, shorter), (more, longer) = sorted((text.count(b"\n"), text) for text in (old, new))
    common = _common_length(*_shared_lines(shorter, longer)) if fewer else 0
    if common is None:
        message = f"the changes in a file cannot be counted: {more:,} lines were widely rearranged"
        raise Unavailable(message, _REMEDY)
    return fewer + more - 2 * common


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


def _text(content: bytes) -> bytes | None:
    """The lines in a narrow encoding, each with an LF at its end. None for a binary file."""
    if is_binary(content):
        return None
    if encoding := wide_encoding(content):
        content = content.decode(encoding, "replace").encode()
    text = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text if text.endswith(b"\n") or not text else text + b"\n"


def _without_same_ends(old: bytes, new: bytes) -> tuple[bytes, bytes]:
    """Less most of the whole lines that both start or end with, which then need no memory each."""
    start = old.rfind(b"\n", 0, _same_chunks(old, new)) + 1
    old, new = old[start:], new[start:]
    end = old.find(b"\n", len(old) - _same_chunks(old[::-1], new[::-1])) + 1
    return (old[:end], new[: len(new) - len(old) + end]) if end else (old, new)


def _same_chunks(old: bytes, new: bytes) -> int:
    """How many bytes both start with, rounded down to a chunk."""
    at, last = 0, min(len(old), len(new)) - _CHUNK_BYTES
    while at <= last and old[at : at + _CHUNK_BYTES] == new[at : at + _CHUNK_BYTES]:
        at += _CHUNK_BYTES
    return at


def _shared_lines(shorter: bytes, longer: bytes) -> tuple[list[int], list[int]]:
    """Each text's lines that the other has too, as numbers. Equal lines have the same one."""
    known: dict[bytes, int] = {}
    first = _limited(known.setdefault(line, len(known) + 1) for line in io.BytesIO(shorter))
    second = _limited(filter(None, map(known.get, io.BytesIO(longer))))
    return list(filter(set(second).__contains__, first)), second


def _common_length(old: list[int], new: list[int]) -> int | None:
    """The length of the longest common subsequence, or None where finding it would take minutes."""
    if old == new:
        return len(old)
    from rapidfuzz.distance import LCSseq

    (shorter, longer), slack = sorted((len(old), len(new))), _FIRST_SLACK
    # With a cutoff, only lines within `slack` of each other are compared.
    while shorter * min(longer - shorter + 2 * slack, longer) <= _MOST_PAIRS:
        length = LCSseq.similarity(old, new, score_cutoff=max(shorter - slack, 0))
        if length or slack >= shorter:
            return length
        slack *= 4
    return None


def _limited(lines: Iterable[int]) -> list[int]:
    kept = list(itertools.islice(lines, limits.CHANGED_LINES + 1))
    if len(kept) > limits.CHANGED_LINES:
        message = (
            f"the changes in a file cannot be counted: they span more than the limit of {limits.CHANGED_LINES:,} lines"
        )
        raise Unavailable(message, _REMEDY)
    return kept


def _contents(tree: Tree, paths: Iterable[str], limit: int) -> Iterator[tuple[str, bytes]]:
    for path in paths:
        try:
            content = tree.read(path, limit)
        except Unavailable:
            continue
        if content.strip():
            yield path, content


def _digests(tree: Tree, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """A Git LFS pointer has the digest of its content, so a move shows whichever of the two is at hand."""
    for path in paths:
        try:
            content = tree.read(path)
        except OnlyAPointer as error:
            yield path, error.pointer.digest
        except Unavailable:
            continue
        else:
            if pointer := pointer_in(content):
                yield path, pointer.digest
            elif content.strip():
                yield path, hashlib.sha256(content).hexdigest()


def _identical(deleted: Sequence[str], added: Sequence[str], before: Tree, after: Tree) -> dict[str, str]:
    twins: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, (tree, paths) in enumerate([(before, deleted), (after, added)]):
        for path, digest in _digests(tree, paths):
            twins[digest][side].append(path)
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
        if counts := Counter(line for line in (_text(content) or b"").splitlines() if line.strip()):
            yield path, {(line, repeat) for line, count in counts.items() for repeat in range(count)}
