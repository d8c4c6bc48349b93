"""Judges one past commit after another, with proven rules and no contract."""

from __future__ import annotations

import contextlib
import gc
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from denominator import limits
from denominator.contract.choice import ChosenContract
from denominator.contract.settings import NO_SETTINGS
from denominator.engine.index import indexed_registry
from denominator.engine.proof.prover import needs_of, prove_as_needed
from denominator.engine.replay.log import LoggedCommit
from denominator.engine.run.judgement import judge_session
from denominator.engine.run.options import Options
from denominator.engine.run.session import Session
from denominator.engine.selection import Selection, plan_calls
from denominator.errors import Unavailable
from denominator.evidence.cache import Cache
from denominator.evidence.checkout import Checkout
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.past_commits import OneCommit, hides_parent
from denominator.evidence.history import ChangeKind
from denominator.evidence.probes import RecordedProbes
from denominator.evidence.trees import Root
from denominator.languages import language_of
from denominator.model import Check, Coverage, Report, Status, no_progress
from denominator.plugin.evidence import Evidence
from denominator.plugin.run import Run
from denominator.source.analysis import forget_modules
from denominator.source.roles import foreign_by_path
from denominator.source.scope import SourceScope


class ReplayOrder(NamedTuple):
    """What every commit is judged with. `settings` is a `detect.yaml`, and `within` the folder whose source counts."""

    top: Path
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    any_size: bool = False
    settings: bytes | None = None
    within: str = ""


class ReplayedCommit(NamedTuple):
    """A commit's outcome. One that is `skipped` says why in `not_judged`."""

    commit: LoggedCommit
    verdict: Status = Status.SKIPPED
    checks: tuple[Check, ...] = ()
    coverage: Coverage = Coverage()
    not_judged: str = ""


class CommitJudge:
    """Raises `UsageError` for unknown rules or bad settings. The files' facts go to `facts`, or else stay in memory."""

    def __init__(self, order: ReplayOrder, facts: Cache | None = None) -> None:
        self._order = order
        self._options = Options(order.top, select=order.select, ignore=order.ignore)
        self._registry = indexed_registry(self._options.cache)
        self._selection = Selection(order.select, order.ignore)
        self._selection.check_names(self._registry.vocabulary.codes)
        self._settings = NO_SETTINGS
        if order.settings is not None:
            from denominator.contract.settings_loader import choose_settings

            self._settings = choose_settings(order.settings, order.settings, self._registry.vocabulary)
        self._facts = facts or _OwnCache()
        self._proven: dict[str, bool] = {}

    def replay(self, commit: LoggedCommit) -> ReplayedCommit:
        with contextlib.closing(Git(self._order.top)) as git:
            if not commit.parents and hides_parent(git, commit.id):
                return ReplayedCommit(
                    commit, not_judged="its parent is not in this shallow clone: git fetch --unshallow"
                )
            history = OneCommit(git, next(iter(commit.parents), None), commit.id)
            if not self._order.any_size and (excess := self._excess(history)):
                return ReplayedCommit(commit, not_judged=f"it changes more than {excess}; --any-size judges it")
            report = self.report(history)
        return ReplayedCommit(commit, report.verdict, report.checks, report.coverage)

    def report(self, history: OneCommit, *, everything: bool = False, only: Sequence[str] = ()) -> Report:
        """With `everything`, old source is judged too: all of it, or `only` these files."""
        # The last commit's syntax trees are cycles, and `detect` has told the collector to wait.
        forget_modules()
        gc.collect()
        evidence = Evidence(history, RecordedProbes({}), everything=everything, cache=self._facts)
        evidence.settings, evidence.folder = self._settings, self._order.within
        run = Run(evidence, ChosenContract())
        if only:
            run.source = run.source.narrowed(only)
        # Unlike the facts, the proofs are shared with every other run.
        calls = plan_calls(self._registry.detectors.values(), [run])
        needs = needs_of(calls, self._selection.without(self._settings.off))
        prove_as_needed(self._registry, needs, self._options.cache, no_progress, self._proven)
        session = Session(Checkout(self._order.top, Path()), None, [], [run], self._proven)
        return judge_session(session, self._registry, self._selection, self._options)

    def _excess(self, history: OneCommit) -> str:
        """The limit that the commit is past, if any."""
        if len(history.touched) > limits.REPLAYED_FILES:
            return f"{limits.REPLAYED_FILES:,} files"
        scope, size = SourceScope(Root(), self._order.within, self._settings.exclude), 0
        for change in history.touched:
            if language_of(change.path) and not (foreign_by_path(change.path) or scope.why_not(change.path)):
                tree = history.before if change.kind is ChangeKind.DELETED else history.after
                with contextlib.suppress(Unavailable):
                    size += len(tree.read(change.path, limits.SOURCE_BYTES))
                if size > limits.REPLAYED_SOURCE_BYTES:
                    return f"{limits.REPLAYED_SOURCE_BYTES // limits.MIB} MiB of source files"
        return ""


class _OwnCache(Cache):
    """The user's cache keeps one version of a file, which the present needs and which workers would fight over."""

    def __init__(self) -> None:
        super().__init__()
        self._values: dict[str, bytes] = {}

    @property
    def remembers(self) -> bool:
        return True

    def load(self, key: str) -> bytes | None:
        return self._values.get(key)

    def store(self, key: str, value: bytes) -> None:
        self._values[key] = value
