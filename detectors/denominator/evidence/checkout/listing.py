"""A listing names every file of one moment with its mode and the id of its content."""

from __future__ import annotations

import bisect
import hashlib
import io
import os
import stat
import zlib
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, partial, reduce
from pathlib import Path
from typing import BinaryIO, NamedTuple

from denominator.errors import MissingFile, Unavailable
from denominator.evidence.cache import NO_CACHE, Cache
from denominator.evidence.checkout.git import Git
from denominator.evidence.lfs import pointer_in
from denominator.evidence.tool_folders import is_tool_path
from denominator.evidence.trees import Tree

FILE, PROGRAM, LINK, SUBMODULE = "100644", "100755", "120000", "160000"
UNREADABLE = "unreadable"

_LINK_HOPS = 40
_CACHED_LISTINGS = 16
_CHUNK_BYTES = 1 << 20


class Entry(NamedTuple):
    """`oid` is empty for a file that was not hashed. `owners` are the nested submodules that store it."""

    mode: str
    oid: str
    owners: tuple[str, ...] = ()

    def matches(self, other: Entry | None) -> bool:
        return other is not None and self.oid == other.oid and self.mode == other.mode


Listing = dict[str, Entry]

new_entry: Callable[[tuple[str, str, tuple[str, ...]]], Entry] = partial(tuple.__new__, Entry)
"""For whole trees. A NamedTuple's own constructor is written in Python, and takes twice as long."""


def is_same(one: Entry | None, other: Entry | None) -> bool:
    """Two files that are both absent are the same too."""
    return one.matches(other) if one else other is None


def list_commit(git: Git, commit: str | None, cache: Cache = NO_CACHE) -> Listing:
    """A commit's files, with those of each submodule that is at hand. Any other submodule stays one entry."""
    records = _tree_records(git, commit, cache) if commit else []
    # "100644 blob ID\tPATH". All ids have one length, and slices take a third of the time of splitting.
    tab = len("100644 blob ") + len(records[0].split(None, 3)[2]) if records else 0
    listing = {each[tab + 1 :]: new_entry((each[:6], each[12:tab], ())) for each in records if each[:6] != SUBMODULE}
    for record in [each for each in records if each[:6] == SUBMODULE] if len(listing) < len(records) else ():
        facts, _, path = record.partition("\t")
        oid = facts.rpartition(" ")[2]
        if is_repository(git.folder / path) and git.inner(path).commit(oid):
            for name, entry in list_commit(git.inner(path), oid).items():
                listing[f"{path}/{name}"] = entry._replace(owners=(path, *entry.owners))
        else:
            listing[path] = Entry(SUBMODULE, oid)
    return listing


def _tree_records(git: Git, commit: str, cache: Cache) -> list[str]:
    """`commit` is a full id, so the answer never changes. Checkouts share a few places in the cache."""
    git.listed.append(commit)
    key = f"listing/{zlib.crc32(os.fsencode(git.folder)) % _CACHED_LISTINGS}"
    known, _, text = os.fsdecode(cache.load(key) or b"").partition("\0")
    if known != commit:
        text = git.text("ls-tree", "-r", "-z", commit)
        cache.store(key, os.fsencode(f"{commit}\0{text}"))
    return text.split("\0")[:-1]


def is_repository(folder: Path) -> bool:
    return os.path.exists(folder / ".git") and not os.path.islink(folder)


def read_blob(git: Git, entry: Entry) -> bytes:
    return store_of(git, entry).blob(entry.oid)


def store_of(git: Git, entry: Entry) -> Git:
    """The repository or submodule that has the entry's content."""
    return reduce(Git.inner, entry.owners, git)


def object_format(git: Git | None) -> str:
    return (git and git.setting("extensions.objectformat")) or "sha1"


def hash_on_disk(place: Path, algorithm: str) -> str:
    """The id that git would give these very bytes, before any filter."""
    try:
        found = os.lstat(place)
        if stat.S_ISLNK(found.st_mode):
            target = os.fsencode(os.readlink(place))
            return hashlib.new(algorithm, b"blob %d\0%b" % (len(target), target)).hexdigest()
        if not stat.S_ISREG(found.st_mode):
            return UNREADABLE
        digest = hashlib.new(algorithm, b"blob %d\0" % found.st_size)
        with open(place, "rb", buffering=0) as stream:
            while chunk := stream.read(min(_CHUNK_BYTES, found.st_size + 1)):
                digest.update(chunk)
        return digest.hexdigest()
    except OSError:
        return UNREADABLE


class ListedTree(Tree):
    """A listing as a tree, made when it is first needed. `ignored` names the files in it that are not the project's.

    `git` and `commit` say where its history is.
    """

    def __init__(
        self,
        listing: Callable[[], Listing],
        read: Callable[[str], bytes],
        ignored: Collection[str] = (),
        git: Git | None = None,
        commit: str | None = None,
    ) -> None:
        self._git = git
        self._commit = commit
        self._list = listing
        self._read = read
        self._ignored = ignored

    def files(self, under: str = "") -> Iterable[str]:
        real = self._follow(under) if under else ""
        prefix, shown = (f"{real}/" if real else ""), (f"{under}/" if under else "")
        found = [shown + path[len(prefix) :] for path in self._below(real)]
        return [path for path in found if self.exists(path) and (is_tool_path(under) or not is_tool_path(path))]

    def project_files(self) -> Iterable[str]:
        return [path for path in self._listing if path not in self._ignored and self.exists(path)]

    def exists(self, path: str) -> bool:
        entry = self._listing.get(path)
        if entry and entry.mode != LINK:
            return entry.mode != SUBMODULE
        try:
            real = self._follow(path)
        except Unavailable:
            return entry is not None
        if real in self._listing:
            return self._listing[real].mode != SUBMODULE
        return entry is not None and bool(real) and not self._below(real)

    def open(self, path: str) -> BinaryIO:
        real = self._follow(path)
        if real not in self._listing or self._listing[real].mode == SUBMODULE:
            raise MissingFile(f"{path} does not exist at the base", path=path)
        content = self._read(real)
        if pointer := pointer_in(content):
            from denominator.evidence.checkout.large_files import content_of

            content = content_of(pointer, self._git, real, self._listing[real])
        return io.BytesIO(content)

    def real_path(self, path: str) -> str:
        return self._follow(path)

    def when_last_edited(self, paths: Sequence[str]) -> tuple[Tree, list[str]] | None:
        if not (self._git and self._commit):
            return None
        git = self._git
        commit = git.answer("--literal-pathspecs", "rev-list", "-1", self._commit, "--", *paths)
        if not commit:
            return None
        then, now = list_commit(git, commit), self._listing
        others = (path for path in {*then, *now} if then.get(path) != now.get(path) and path not in self._ignored)
        changed = sorted(others)
        # An attempt may have begun with edits that no commit holds.
        if not set(paths).isdisjoint(changed):
            return None
        return ListedTree(lambda: then, lambda path: read_blob(git, then[path]), git=git), changed

    def _below(self, folder: str) -> Collection[str]:
        if not folder:
            return self._listing
        # `0` is the character after `/`.
        start, stop = (bisect.bisect_left(self._ordered, folder + end) for end in "/0")
        return self._ordered[start:stop]

    @cached_property
    def _listing(self) -> Listing:
        return self._list()

    @cached_property
    def _ordered(self) -> list[str]:
        return sorted(self._listing)

    def _follow(self, path: str) -> str:
        pending, hops = path.split("/")[::-1], 0
        reached: list[str] = []
        while pending:
            part = pending.pop()
            if part == "..":
                if not reached:
                    raise Unavailable(f"{path} leads out of the checkout", path=path)
                reached.pop()
            elif part not in ("", "."):
                here = "/".join([*reached, part])
                if here not in self._listing or self._listing[here].mode != LINK:
                    reached.append(part)
                    continue
                target, hops = os.fsdecode(self._read(here)), hops + 1
                if os.path.isabs(target):
                    raise Unavailable(f"{path} leads out of the checkout", path=path)
                if hops > _LINK_HOPS:
                    raise Unavailable(f"{path} cannot be read: its links form a loop", path=path)
                pending += target.split("/")[::-1]
        return "/".join(reached)
