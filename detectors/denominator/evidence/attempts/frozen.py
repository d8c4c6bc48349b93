"""The state before a run: what differs from a commit, with the contents that git does not hold."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from time import time
from typing import Any

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.attempts.records import FRESH_HINT
from denominator.evidence.checkout.disk import DiskTree
from denominator.evidence.checkout.ignores import IgnoreRules
from denominator.evidence.checkout.listing import (
    SUBMODULE,
    UNREADABLE,
    Entry,
    Listing,
    hash_on_disk,
    list_commit,
    object_format,
)
from denominator.evidence.checkout.location import Checkout
from denominator.evidence.checkout.survey import examine, survey
from denominator.evidence.globs import Globs
from denominator.evidence.tool_folders import is_tool_path
from denominator.model import Remedy
from denominator.values import immutable

_PACK = "contents.pack"


@immutable
class Frozen:
    """`contents` gives each kept file's offset, size and digest in the pack, which lies in `folder`."""

    folder: Path
    taken: datetime
    commit: str | None
    branches: Mapping[str, str]
    dirty: Listing
    deleted: Sequence[str]
    ignored: Listing
    contents: Mapping[str, tuple[int, int, str]]
    rules: IgnoreRules
    watched: Globs
    sets: Mapping[str, Sequence[str]]
    remote_tips: Sequence[str] | None = None
    """None in the record of a release that did not note them."""
    worktrees: Sequence[str] = ()

    @classmethod
    def take(
        cls,
        checkout: Checkout,
        folder: Path,
        watched: Globs,
        sets: Mapping[str, Sequence[str]],
        as_of: float | None = None,
    ) -> Frozen:
        """A file that was written since the time `as_of` is the run's already, and is taken as it was committed."""
        top, git = checkout.top, checkout.git
        commit = git.commit("HEAD") if git else None
        committed = list_commit(git, commit) if git else {}
        rules = IgnoreRules.on_disk(git)
        now = survey(top, git, committed, rules, hash_new=True)
        dirty = {path: entry for path, entry in now.items() if not entry.matches(committed.get(path))}
        if as_of is not None:
            dirty = {path: each for path, each in dirty.items() if not as_of < os.lstat(top / path).st_mtime <= time()}
        disk = DiskTree(top)
        selected = disk.select(watched)
        hidden = {*selected, *map(disk.real_path, selected)} - now.keys()
        ignored = examine(top, None, hidden, {}, {}, hash_new=False)
        algorithm = object_format(git)
        ignored = {path: Entry(entry.mode, hash_on_disk(top / path, algorithm)) for path, entry in ignored.items()}
        named = {str(glob) for glob in watched.wanted if glob.is_literal}
        return cls(
            folder=folder,
            taken=datetime.now(UTC),
            commit=commit,
            branches=git.branches() if git else {},
            dirty=dirty,
            deleted=sorted(committed.keys() - now.keys()),
            ignored=ignored,
            contents=_pack(top, folder / _PACK, dirty, ignored, named),
            rules=rules,
            watched=watched,
            sets={key: list(members) for key, members in sets.items()},
            remote_tips=sorted(git.remote_tips()) if git else [],
            worktrees=git.worktrees() if git else [],
        )

    @classmethod
    def from_record(cls, folder: Path, record: Mapping[str, Any]) -> Frozen:
        return cls(
            folder=folder,
            taken=datetime.fromisoformat(record["taken"]),
            commit=record["commit"],
            branches=record["branches"],
            dirty={path: Entry(*facts) for path, facts in record["dirty"].items()},
            deleted=record["deleted"],
            ignored={path: Entry(*facts) for path, facts in record["ignored"].items()},
            contents=record["contents"],
            rules=IgnoreRules(record["ignore_files"], record["private_ignores"]),
            watched=Globs(record["watched"]),
            sets=record["sets"],
            remote_tips=record.get("remote_tips"),
            worktrees=record.get("worktrees", ()),
        )

    def to_record(self) -> dict[str, Any]:
        return {
            "taken": self.taken.isoformat(),
            "commit": self.commit,
            "branches": self.branches,
            "dirty": {path: (entry.mode, entry.oid) for path, entry in self.dirty.items()},
            "deleted": self.deleted,
            "ignored": {path: (entry.mode, entry.oid) for path, entry in self.ignored.items()},
            "contents": self.contents,
            "ignore_files": self.rules.folders,
            "private_ignores": self.rules.private,
            "watched": self.watched.patterns,
            "sets": self.sets,
            "remote_tips": self.remote_tips,
            "worktrees": self.worktrees,
        }

    def laid_over(self, committed: Listing) -> Listing:
        gone = set(self.deleted)
        return {path: entry for path, entry in committed.items() if path not in gone} | self.dirty

    def holds(self, path: str) -> bool:
        return path in self.dirty or path in self.ignored

    def watches(self, path: str) -> bool:
        """Whether an ignored file of this name would have been frozen, had it been there."""
        if not self.watched.matches(path):
            return False
        return not is_tool_path(path) or any(
            (glob.is_literal or is_tool_path(glob.folder)) and glob.matches(path) for glob in self.watched.wanted
        )

    def read(self, path: str) -> bytes:
        if path not in self.contents:
            raise Unavailable(
                f"the attempt kept only a digest of {path}", Remedy(for_person="Commit it before the run."), path
            )
        offset, size, digest = self.contents[path]
        try:
            with open(self.folder / _PACK, "rb") as pack:
                pack.seek(offset)
                content = pack.read(size)
        except OSError:
            content = None
        if content is None or hashlib.sha256(content).hexdigest() != digest:
            raise Unavailable(
                f"the copy of {path} in {self.folder / _PACK} is damaged", Remedy(for_person=FRESH_HINT), path
            )
        return content


def _pack(top: Path, place: Path, dirty: Listing, ignored: Listing, named: set[str]) -> dict[str, tuple[int, int, str]]:
    """Keeps what fits: first the files that are watched by name, then the project's, and small before large."""
    queue = []
    for path, entry in (dirty | ignored).items():
        if entry.mode != SUBMODULE and entry.oid != UNREADABLE:
            size = os.lstat(top / path).st_size
            if size <= (limits.DATA_FILE_BYTES if path in dirty or path in named else limits.FROZEN_OUTPUT_BYTES):
                queue.append((path not in named, path not in dirty, size, path))
    contents = {}
    with open(place, "xb") as pack:
        for *_, size, path in sorted(queue):
            if pack.tell() + size <= limits.FROZEN_TOTAL_BYTES:
                source = top / path
                content = os.fsencode(os.readlink(source)) if source.is_symlink() else source.read_bytes()
                contents[path] = (pack.tell(), len(content), hashlib.sha256(content).hexdigest())
                pack.write(content)
        pack.flush()
        os.fsync(pack.fileno())
    return contents
