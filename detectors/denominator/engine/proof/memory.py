"""A run made of files in memory, which the real engine judges with no git and no process."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from denominator.contract.choice import ChosenContract, ContractFile, choose_contract
from denominator.contract.settings import SETTINGS_FILE
from denominator.engine.calling import Answer
from denominator.engine.judging import judge
from denominator.engine.registry import Registry
from denominator.engine.selection import Selection, plan_calls
from denominator.errors import Unavailable
from denominator.evidence.diff import pair_renames
from denominator.evidence.history import Change, ChangeKind, DroppedLines, History, RecordState, StrayCommit
from denominator.evidence.probes import RecordedProbes
from denominator.evidence.record import MarkdownFile, Record, StepRecord
from denominator.evidence.suite import suite_from
from denominator.evidence.trees import MemoryTree
from denominator.model import Base, BaseKind
from denominator.plugin.evidence import Evidence
from denominator.plugin.run import Run

CONTRACT = "step.yaml"

Files = Mapping[str, bytes]


def memory_run(before: Files, after: Files, facts: Mapping[str, Any], registry: Registry, *, everything: bool) -> Run:
    """`facts` is what files cannot show, as under `red:` in a `case.yaml`. The contract is `step.yaml`."""
    environ = facts.get("env", {})
    evidence = Evidence(
        _MemoryHistory(before, after, facts),
        RecordedProbes(facts.get("answers", {})),
        environ=environ,
        record_state=RecordState(facts["record"]) if "record" in facts else None,
        record=_record(facts),
        everything=everything,
    )
    if SETTINGS_FILE in before or SETTINGS_FILE in after:
        from denominator.contract.settings_loader import choose_settings

        evidence.settings = choose_settings(before.get(SETTINGS_FILE), after.get(SETTINGS_FILE), registry.vocabulary)
    if CONTRACT not in before and CONTRACT not in after:
        return Run(evidence, ChosenContract())
    file = ContractFile(CONTRACT, CONTRACT, before.get(CONTRACT), after.get(CONTRACT), CONTRACT not in before)
    return Run(evidence, choose_contract(file, registry.vocabulary, environ))


def judge_unproven(run: Run, registry: Registry, selection: Selection) -> list[Answer]:
    """Applies the selected rules without proving them first."""
    return judge([run], plan_calls(registry.detectors.values(), [run]), selection, {})


class _MemoryHistory(History):
    def __init__(self, before: Files, after: Files, facts: Mapping[str, Any]) -> None:
        self._before, self._after, self._facts = before, after, facts
        self.base = Base(BaseKind.OPTION, "the fixture's base")
        self.before, self.after = MemoryTree(self._before), MemoryTree(self._after)

    def changes(self) -> Sequence[Change]:
        paths = [path for path in sorted({*self._before, *self._after}) if self.was_rewritten(path)]
        return pair_renames([Change(path, self._kind(path)) for path in paths], self.before, self.after)

    def was_rewritten(self, path: str) -> bool | None:
        return self._before.get(path) != self._after.get(path)

    def branch(self) -> str | None:
        return str(self._facts.get("branch", "main"))

    def uncommitted(self) -> Collection[str]:
        return tuple(self._facts.get("uncommitted", ()))

    def is_pushed(self, ask_remote: bool) -> bool:
        return bool(self._facts.get("pushed", True))

    def stray_commits(self) -> Sequence[StrayCommit]:
        return [StrayCommit(branch, str(commit)) for branch, commit in self._facts.get("stray", {}).items()]

    def has_merges(self) -> bool:
        return "dropped" in self._facts

    def dropped_lines(self) -> Sequence[DroppedLines]:
        dropped = self._facts.get("dropped", {})
        return [DroppedLines("4c1f0a9e27", path, tuple(lines), ("another agent",)) for path, lines in dropped.items()]

    def has_commit(self, prefix: str) -> bool:
        return any(str(commit).startswith(prefix) for commit in self._facts.get("commits", ()))

    def has_new_commits(self) -> bool:
        return bool(self._facts.get("commits"))

    def base_folder(self) -> AbstractContextManager[Path]:
        raise Unavailable("a fixture has no folder to run a command in")

    def _kind(self, path: str) -> ChangeKind:
        if path not in self._before:
            return ChangeKind.ADDED
        return ChangeKind.MODIFIED if path in self._after else ChangeKind.DELETED


def _record(facts: Mapping[str, Any]) -> Record:
    """A side's `steps` are in the order in which they ran, one after the other."""
    steps = [
        StepRecord(
            each["step"],
            tuple(each.get("run", "true").split()),
            2 * n,
            2 * n + 1,
            each.get("exit", 0),
            each.get("tree", {}),
            each.get("text", ""),
        )
        for n, each in enumerate(facts.get("steps", ()))
    ]
    suite = suite_from(facts["suite"]) if "suite" in facts else None
    return Record(
        jobs=json.dumps(facts["jobs"]) if "jobs" in facts else None,
        steps=lambda: steps,
        suite=suite,
        tasks=[MarkdownFile("task.md", facts["task"])] if "task" in facts else [],
        claims=MarkdownFile("claims.md", facts["claims"]) if "claims" in facts else None,
    )
