"""The history of a real folder: the base's listing against a survey of the disk."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from denominator.errors import Unavailable
from denominator.evidence.attempts.frozen import Frozen
from denominator.evidence.cache import NO_CACHE, Cache
from denominator.evidence.checkout import branches
from denominator.evidence.checkout.attribution import Attribution
from denominator.evidence.checkout.background import Background
from denominator.evidence.checkout.disk import DiskTree
from denominator.evidence.checkout.events import event_branch
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.ignores import IgnoreRules
from denominator.evidence.checkout.listing import (
    LINK,
    SUBMODULE,
    ListedTree,
    Listing,
    hash_on_disk,
    list_commit,
    object_format,
    read_blob,
)
from denominator.evidence.checkout.location import Checkout
from denominator.evidence.checkout.scratch import Scratch, copying, ignored_entries
from denominator.evidence.checkout.survey import files_in, survey
from denominator.evidence.diff import pair_renames
from denominator.evidence.history import Change, ChangeKind, DroppedLines, History, StrayCommit
from denominator.evidence.lfs import pointer_in
from denominator.evidence.trees import Tree
from denominator.model import BaseKind, Remedy

if TYPE_CHECKING:
    from denominator.evidence.checkout.combining import CombinedBase
    from denominator.evidence.landing import Landing


class LiveHistory(History):
    def __init__(
        self,
        checkout: Checkout,
        attribution: Attribution,
        frozen: Frozen | None,
        environ: Mapping[str, str],
        cache: Cache = NO_CACHE,
    ) -> None:
        self._checkout = checkout
        self._git = checkout.git
        self._frozen = frozen
        self._environ = environ
        self._cache = cache
        self._attribution = attribution
        self._ignored = frozen.ignored if frozen else {}
        self._combined: CombinedBase | None = None
        if self._git and attribution.has_moved:
            from denominator.evidence.checkout import combining

            self._combined = combining.CombinedBase(self._git, attribution, frozen)
            self._ignored = {path: entry for path, entry in self._ignored.items() if path not in self._then}
        self.base = base = attribution.base
        self.has_past = base.kind is not BaseKind.NONE
        self.before = ListedTree(
            lambda: self._then | self._ignored, self._read_before, self._ignored, self._git, base.commit
        )
        self.after = self._disk = DiskTree(checkout.top, lambda: files_in(self._now, self._git, self.after))
        self._survey: Background[Listing] | None = None

    def look_ahead(self) -> None:
        """Begin to list the files on disk, which is otherwise done when they are first asked for."""
        self._survey = Background(self._list_disk)

    def changes(self) -> Sequence[Change]:
        self._require_known_run()
        return self._changes

    def was_rewritten(self, path: str) -> bool | None:
        self._require_known_run()
        path = path if path in self._now and self._now[path].mode != LINK else self._behind_links(path)
        if path in self._ignored:
            return hash_on_disk(self._checkout.top / path, object_format(self._git)) != self._ignored[path].oid
        if path in self._now:
            return path not in self._then or self._then[path].oid != self._now[path].oid
        return True if self._frozen and self._frozen.watches(path) else None

    def branch(self) -> str | None:
        return self._repository().branch() or event_branch(self._environ)

    def uncommitted(self) -> Collection[str]:
        git = self._repository()
        head = git.commit("HEAD")
        committed = self._committed if head == self.base.commit else list_commit(git, head)
        paths = [path for change in self.changes() for path in change.paths]
        now = self._now
        if any(path in committed and path in now and not now[path].oid for path in paths):
            now = survey(self._checkout.top, git, committed | self._then, self._rules)
        return {
            path
            for path in paths
            if not (now[path].matches(committed.get(path)) if path in now else path not in committed)
        }

    def landing(self) -> Landing:
        return self._landing if self._git else super().landing()

    def is_pushed(self, ask_remote: bool) -> bool:
        return branches.is_pushed(self._repository(), self._repository().branch(), ask_remote)

    def stray_commits(self) -> Sequence[StrayCommit]:
        if self._frozen is None:
            raise Unavailable(
                "no attempt recorded the branches before the run",
                Remedy(for_person="Run `detect start` before the run."),
            )
        return branches.stray_commits(self._git, self._frozen.branches, self._frozen.commit) if self._git else []

    @contextlib.contextmanager
    def base_folder(self) -> Iterator[Path]:
        if not self.has_past:
            yield self._checkout.top
            return
        with Scratch.of(self._checkout, self.base.commit) as scratch:
            with copying():
                self._fill(scratch)
            yield scratch.folder

    def is_ignored(self, path: str) -> bool:
        return self._git is not None and self._git.answer("check-ignore", "--quiet", "--", f"./{path}") is not None

    def has_commit(self, prefix: str) -> bool:
        git = self._repository()
        if git.text("rev-parse", f"--disambiguate={prefix}").strip():
            return True
        if git.is_shallow() and git.commit("HEAD") != self.base.commit and not git.commit("HEAD~"):
            raise Unavailable(f"this shallow clone may lack the commit {prefix}", "Run `git fetch --unshallow`.")
        return False

    def has_new_commits(self) -> bool:
        return self._repository().commit("HEAD") != self.base.commit

    def has_merges(self) -> bool:
        return any(len(parents) > 1 for parents in self._attribution.own.values())

    def dropped_lines(self) -> Sequence[DroppedLines]:
        from denominator.evidence.checkout.merges import dropped_lines

        return list(dropped_lines(self._repository(), self._attribution.own))

    def brought_in(self) -> Collection[str]:
        if not (self._frozen and self._combined):
            return ()
        start = self._frozen.laid_over(list_commit(self._repository(), self._frozen.commit))
        return {path for path, _ in start.items() ^ self._then.items()}

    def before_switch(self) -> Tree | None:
        if not (self._frozen and self._attribution.has_switched):
            return None
        start = Attribution(replace(self.base, commit=self._frozen.commit, merged=()))
        return LiveHistory(self._checkout, start, self._frozen, self._environ).before

    def is_at(self, folder: str) -> bool:
        with contextlib.suppress(OSError, ValueError, RuntimeError):
            return Path(folder).is_absolute() and Path(folder).resolve().is_relative_to(self._checkout.top.resolve())
        return False

    def frozen_sets(self) -> Mapping[str, Sequence[str]]:
        return self._frozen.sets if self._frozen else {}

    def ignore_rules(self) -> bytes:
        """What hides a new file from this run, as one ignore file."""
        return self._rules.as_one_file(self._git) if self._git else b""

    def close(self) -> None:
        if self._survey:
            self._survey.wait()
        if self._git:
            self._git.close()

    def _fill(self, scratch: Scratch) -> None:
        for path in self._committed.keys() - self._then.keys():
            scratch.remove(path)
        not_kept = []
        for path, entry in (self._then | self._ignored).items():
            if self._frozen and self._is_as_frozen(path):
                if path in self._frozen.contents:
                    scratch.write(path, self._frozen.read(path), entry.mode)
                else:
                    scratch.remove(path)
                    (scratch.folder / path).parent.mkdir(parents=True, exist_ok=True)
                    not_kept.append(path)
            elif entry.owners or (entry != self._committed.get(path) and entry.mode != SUBMODULE):
                scratch.write(path, self._as_checked_out(path), entry.mode)
        scratch.link([*not_kept, *ignored_entries(self._checkout, self._rules)])

    def _as_checked_out(self, path: str) -> bytes:
        """The content of a file in Git LFS if it can be had, as in a checkout."""
        if pointer_in(stored := self._read_before(path)):
            with contextlib.suppress(Unavailable):
                return self.before.read(path)
        return stored

    def _behind_links(self, path: str) -> str:
        """The file whose content `path` shows, unless `path` is a link that the run made."""
        if path in self._now and not self._now[path].matches(self._then.get(path)):
            return path
        return self._disk.real_path(path)

    def _is_as_frozen(self, path: str) -> bool:
        return path in self._ignored or (self._frozen is not None and self._frozen.dirty.get(path) == self._then[path])

    def _read_before(self, path: str) -> bytes:
        if self._combined and path in self._then:
            return self._combined.read(path, self._then[path])
        if self._frozen and self._frozen.holds(path):
            return self._frozen.read(path)
        return read_blob(self._repository(), self._then[path])

    def _repository(self) -> Git:
        if self._git is None:
            raise Unavailable("this folder is not a git repository", "Run detect in a git checkout.")
        return self._git

    def _require_known_run(self) -> None:
        if self._git is None and self._frozen is None:
            raise Unavailable(
                "the run is unknown: there is no git and no attempt", Remedy(for_person="Run `detect start` before it.")
            )
        if self.base.kind is BaseKind.GUESS and not self._changes:
            raise Unavailable(
                "the run is unknown: no base was given, and nothing is uncommitted",
                Remedy(for_person="Name the commit before the run with `--base REF`, or run `detect start` before it."),
            )

    @cached_property
    def _committed(self) -> Listing:
        return list_commit(self._git, self.base.commit, self._cache) if self._git else {}

    @cached_property
    def _then(self) -> Listing:
        if self._combined:
            return self._combined.listing
        return self._frozen.laid_over(self._committed) if self._frozen else self._committed

    @cached_property
    def _rules(self) -> IgnoreRules:
        if self._frozen and not self._combined:
            return self._frozen.rules
        rules = IgnoreRules.in_listing(self._then, self._read_before)
        if self._frozen:
            return IgnoreRules({**self._frozen.rules.folders, **rules.folders}, self._frozen.rules.private)
        return rules

    @cached_property
    def _now(self) -> Listing:
        return self._survey.result() if self._survey else self._list_disk()

    def _list_disk(self) -> Listing:
        return survey(self._checkout.top, self._git, self._then, self._rules)

    @cached_property
    def _changes(self) -> list[Change]:
        found = [Change(path, ChangeKind.DELETED) for path in self._then.keys() - self._now.keys()]
        for path, entry in self._now.items():
            earlier = self._then.get(path) or self._ignored.get(path)
            if entry != earlier and not entry.matches(earlier):
                found.append(Change(path, ChangeKind.MODIFIED if earlier else ChangeKind.ADDED))
        return pair_renames(self._without_set_up(found), self.before, self.after)

    @cached_property
    def _landing(self) -> Landing:
        from denominator.evidence.checkout.live_landing import LiveLanding

        shown = {path for change in self.changes() for path in change.paths}
        return LiveLanding(self._repository(), self._attribution.own, self._then, self._now, shown)

    def _without_set_up(self, changes: list[Change]) -> list[Change]:
        paths = [change.path for change in changes if change.path.startswith((".", "CLAUDE"))]
        if not (paths and self._git):
            return changes
        from denominator.evidence.checkout.claude_action import set_up_by_claude_action

        set_up = set_up_by_claude_action(self._git, paths, self._then, self.before, self.after, self._environ)
        return [change for change in changes if change.path not in set_up]
