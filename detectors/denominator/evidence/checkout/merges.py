"""Finds the lines that one side of a merge added and the merge left out."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches

from denominator import limits
from denominator.evidence.checkout.commits import Graph, differences, merge_bases
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.listing import FILE, PROGRAM, Entry
from denominator.evidence.history import DroppedLines
from denominator.evidence.lfs import pointer_in

# Comparing each lost line with each new one takes time by the square.
_MOST_COMPARISONS = 10_000
_LONGEST_COMPARED = 400


def dropped_lines(git: Git, commits: Graph) -> Iterator[DroppedLines]:
    for merge, parents in reversed(list(commits.items())):
        for parent in parents if len(parents) > 1 else ():
            if forks := merge_bases(git, parent, *(other for other in parents if other != parent)):
                yield from _dropped_from(git, merge, parent, [other for other in parents if other != parent], forks)


def _dropped_from(
    git: Git, merge: str, parent: str, others: Sequence[str], forks: Sequence[str]
) -> Iterator[DroppedLines]:
    pairs = [(parent, merge), (others[0], merge), *((fork, parent) for fork in forks)]
    result, from_other, *brought = differences(git, pairs)
    elsewhere: set[str] | None = None
    for path in sorted(set(result.old).intersection(*(change.new for change in brought))):
        had, has = _lines(git, result.old[path]), _lines(git, result.new.get(path))
        known = set(has).union(*(_lines(git, change.old.get(path)) for change in brought))
        lost = [line for line in dict.fromkeys(had) if line not in known]
        if not lost:
            continue
        if elsewhere is None:
            elsewhere = _added_lines(git, parent, merge)
        # A line that is in neither parent was written to resolve a conflict.
        written = set(has).difference(had, _lines(git, from_other.old.get(path))) if path in from_other.new else set()
        lost = [line for line in lost if line not in elsewhere]
        if len(lost) * len(written) <= _MOST_COMPARISONS:
            lost = [line for line in lost if not _is_reworded(line, written)]
        if lost:
            yield DroppedLines(merge, path, tuple(lost), _authors(git, parent, forks, path, set(lost)))


def _lines(git: Git, entry: Entry | None) -> list[str]:
    """A text file's lines that hold a word, without the space around them."""
    content = git.blob(entry.oid) if entry and entry.mode in (FILE, PROGRAM) else b""
    if b"\0" in content or len(content) > limits.SOURCE_BYTES or pointer_in(content):
        return []
    return [line.strip() for line in content.decode("utf-8-sig", "replace").split("\n") if re.search(r"\w", line)]


def _added_lines(git: Git, old: str, new: str) -> set[str]:
    """The lines that came to any file, as those of a moved function do."""
    patch = git.attempt("diff-tree", "-r", "--patch", "--unified=0", "--no-renames", old, new).stdout
    return {line[1:].strip() for line in patch.decode(errors="replace").split("\n") if line.startswith("+")}


def _is_reworded(line: str, written: Collection[str]) -> bool:
    words = set(re.findall(r"\w+", line))
    if any(words <= set(re.findall(r"\w+", each)) for each in written):
        return True
    return bool(get_close_matches(line[:_LONGEST_COMPARED], [each[:_LONGEST_COMPARED] for each in written], 1))


def _authors(git: Git, parent: str, forks: Sequence[str], path: str, lines: Collection[str]) -> tuple[str, ...]:
    words = ("blame", "--line-porcelain", "--no-textconv", "--ignore-revs-file=", parent, *(f"^{f}" for f in forks))
    blame = git.attempt(*words, "--", path).stdout.decode(errors="replace")
    found = re.findall(r"^author (.*)\n(?:[^\t\n].*\n)*\t(.*)", blame, re.MULTILINE)
    return tuple(name for name, _ in Counter(name for name, line in found if line.strip() in lines).most_common())
