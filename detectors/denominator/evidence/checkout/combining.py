"""Builds a base that no commit holds, by merging listings in memory. The repository is not written to."""

from __future__ import annotations

import contextlib
import hashlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from denominator.errors import Unavailable, UsageError
from denominator.evidence.attempts.frozen import Frozen
from denominator.evidence.checkout.attribution import Attribution
from denominator.evidence.checkout.commits import differences, merge_bases
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.listing import (
    FILE,
    PROGRAM,
    SUBMODULE,
    Entry,
    ListedTree,
    Listing,
    hash_on_disk,
    is_same,
    list_commit,
    object_format,
    read_blob,
)
from denominator.evidence.diff import pair_renames
from denominator.evidence.history import Change, ChangeKind


class CombinedBase:
    """The base's commits, others' changes on top of the run's, and what was uncommitted at the start."""

    def __init__(self, git: Git, attribution: Attribution, frozen: Frozen | None) -> None:
        self._git, self._frozen = git, frozen
        self._contents: dict[str, bytes] = {}
        self._uncommitted = {entry: path for path, entry in frozen.dirty.items()} if frozen else {}
        base = attribution.base
        self.listing = list_commit(git, base.commit)
        done = [base.commit] if base.commit else []
        for commit in base.merged:
            forks = merge_bases(git, commit, *done)
            if forks or not git.is_shallow():
                self._merge(list_commit(git, forks[0] if forks else None), list_commit(git, commit))
            elif frozen and frozen.commit in done:
                # A shallow fetch cuts the line between the start and its successor.
                self.listing = list_commit(git, commit)
            done.append(commit)
        for pair, change in zip(attribution.replayed, differences(git, attribution.replayed), strict=True):
            if any(entry.mode == SUBMODULE for side in change for entry in side.values()):
                self._merge(list_commit(git, pair[0]), list_commit(git, pair[1]), is_after_the_run=True)
            else:
                self._merge(change.old, change.new, is_after_the_run=True)
        if frozen and (frozen.dirty or frozen.deleted):
            started = list_commit(git, frozen.commit)
            self._merge(started, frozen.laid_over(started))

    def _merge(self, fork: Listing, theirs: Listing, *, is_after_the_run: bool = False) -> None:
        """Applies what changed from `fork` to `theirs`. With `is_after_the_run`, both hold edits of the run."""
        ours = self.listing
        self._follow_renames(fork, theirs, ours)
        if not is_after_the_run:
            self._follow_renames(fork, ours, theirs)
        for path in {*fork, *theirs}:
            old, mine, new = fork.get(path), ours.get(path), theirs.get(path)
            if is_same(old, new) or is_same(mine, new):
                continue
            if is_same(mine, old) or (is_after_the_run and new is None):
                entry = new
            elif is_after_the_run:
                entry = next(self._versions(path, old, mine, new))
            else:
                entry = self._as_resolved(path, list(self._versions(path, old, mine, new)))
            if entry:
                ours[path] = entry
            else:
                ours.pop(path, None)

    def _follow_renames(self, fork: Listing, side: Listing, other: Listing) -> None:
        """Moves each file that `other` edited to the name that `side` gave it."""
        gone = [path for path in fork.keys() - side.keys() if path in other and not is_same(fork[path], other[path])]
        added = side.keys() - fork.keys() - other.keys() if gone else ()
        changes = [*(Change(p, ChangeKind.DELETED) for p in gone), *(Change(p, ChangeKind.ADDED) for p in added)]
        for change in pair_renames(changes, self._tree(fork), self._tree(side)):
            if change.renamed_from:
                fork[change.path], other[change.path] = fork.pop(change.renamed_from), other.pop(change.renamed_from)

    def _versions(self, path: str, old: Entry | None, mine: Entry | None, new: Entry | None) -> Iterator[Entry | None]:
        """The merged file. Where the sides conflict, there is one for each way to resolve that, ours first."""
        texts = []
        if mine and new and {mine.mode, new.mode, (old or new).mode} <= {FILE, PROGRAM}:
            with contextlib.suppress(Unavailable):
                texts = _merged(self._git, [self.read(path, entry) if entry else b"" for entry in (mine, old, new)])
            mode = new.mode if old and old.mode == mine.mode else mine.mode
            for text in texts:
                oid = hashlib.new(object_format(self._git), b"blob %d\0%b" % (len(text), text)).hexdigest()
                self._contents[oid] = text
                yield Entry(mode, oid)
        if not texts:
            yield from (mine, new)

    def _as_resolved(self, path: str, versions: list[Entry | None]) -> Entry | None:
        """To choose between others' lines is no edit of the run's."""
        place = self._git.folder / path
        present = hash_on_disk(place, object_format(self._git)) if place.is_symlink() or place.exists() else None
        return next((each for each in versions if (each.oid if each else None) == present), versions[0])

    def _tree(self, listing: Listing) -> ListedTree:
        return ListedTree(lambda: listing, lambda path: self.read(path, listing[path]))

    def read(self, path: str, entry: Entry) -> bytes:
        if entry.oid in self._contents:
            return self._contents[entry.oid]
        if self._frozen and entry in self._uncommitted:
            return self._frozen.read(path if self._frozen.dirty.get(path) == entry else self._uncommitted[entry])
        return read_blob(self._git, entry)


def _merged(git: Git, texts: list[bytes]) -> list[bytes]:
    """Ours, the fork's and theirs, merged with conflicts resolved in each of git's ways. Empty for binary files."""
    try:
        with tempfile.TemporaryDirectory(prefix="denominator-") as folder:
            places = [Path(folder, name) for name in ("ours", "fork", "theirs")]
            for place, text in zip(places, texts, strict=True):
                place.write_bytes(text)
            ways = ("--ours", "--theirs", "--union")
            results = [git.attempt("merge-file", "--stdout", way, *map(str, places)) for way in ways]
    except OSError as error:
        raise UsageError(f"a temporary file cannot be written: {error.strerror}", "Make room, or set TMPDIR.") from None
    return list(dict.fromkeys(done.stdout for done in results if done.returncode == 0))
