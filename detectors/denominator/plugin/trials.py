"""A `verify` command in altered copies of the tree, and the kinds of file that those copies treat apart."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from denominator import toolchains
from denominator.contract.model import Step
from denominator.contract.templates import Binding
from denominator.errors import Unavailable
from denominator.evidence.probes import CommandResult, Variant
from denominator.patterns import regex
from denominator.plugin.verifying import Fault, Verify, command_faults, result_fault
from denominator.source.roles import is_test_path

if TYPE_CHECKING:
    from denominator.plugin.run import Run

_TEST_SUPPORT = regex(
    r"(?:^|/)(?:_*(?:fixtures?|snapshots?|golden|goldens|cassettes|mocks)_*|features(?=/.*\.feature$|/steps/))/"
    r"|\.(?:snap|golden|ambr|bats|feature|t)$|[._](?:test|spec|e2e|cy)(?:-d)?\.\w+$|(?:^|/)tests?[-_.][^/]*$"
    rf"|(?:^|/){toolchains.either(lambda tool: tool.support_files)}$"
)
_MANIFEST = regex(rf"(?:^|/)(?:[^/]+\.lockb?|{toolchains.either(lambda tool: tool.dependency_files)})$")
# src/click/testing.py
_SHIPPED_HELPERS = regex(r"/testing\.\w+$")


@dataclass
class Trials:
    """An entry with several members goes red when any of them does. `seconds` is its slowest unmodified run."""

    run: Run
    entry: Verify
    bindings: Sequence[Binding]
    seconds: float = 0.0

    @property
    def name(self) -> str:
        return f"`{self.entry.target.written if len(self.bindings) > 1 else self.entry.target.fill(self.bindings[0])}`"

    def unmodified(self) -> Fault | None:
        """Why it does not pass in an unmodified copy, with the remedy in `gap`. Raises if it cannot run there."""
        for binding in self.bindings:
            (answer,) = self._ask(binding, self.entry.timeout, [{}], "Running the check in a copy")
            if isinstance(answer, Unavailable):
                raise answer
            if fault := self._fault(binding, answer):
                reason = f"in an unmodified copy of the tree, {fault.reason}"
                remedy = "Make the command independent of where the tree lies, and of what its last run left behind."
                return Fault(reason, fault.output, Unavailable(reason, remedy))
            self.seconds = max(self.seconds, answer.seconds)
        return None

    def faults(self, variants: Sequence[Variant], limit: float, label: str) -> list[Fault | None]:
        """For each variant: why the entry went red, a fault with a `gap` if it could not run, or None if it passed."""
        faults: list[Fault | None] = [None] * len(variants)
        for binding in self.bindings:
            if left := [at for at, fault in enumerate(faults) if not fault or fault.gap]:
                answers = self._ask(binding, min(limit, self.entry.timeout), [variants[at] for at in left], label)
                for at, answer in zip(left, answers, strict=True):
                    faults[at] = self._fault(binding, answer) or faults[at]
        return faults

    def _ask(
        self, binding: Binding, limit: float, variants: Sequence[Variant], label: str
    ) -> list[CommandResult | Unavailable]:
        command, folder = self.entry.target.fill(binding), self.run.root.folder
        return self.run.probes.trial(command, folder, limit, variants, label=label, parallel=self.entry.parallel)

    def _fault(self, binding: Binding, answer: CommandResult | Unavailable) -> Fault | None:
        if isinstance(answer, Unavailable):
            return Fault(answer.message, gap=answer)
        return result_fault(self.entry, binding, answer)


def trials_of(run: Run, step: Step, entry: Verify) -> Trials | None:
    """None if the command fails in the tree itself, which `verify` reports. Raises if it could not run there."""
    bindings, faults = list(run.sets.bindings(entry.names)), run.once(command_faults, step, entry)
    passing = [binding for binding, fault in zip(bindings, faults, strict=True) if not fault]
    sample = step.sample("verify") if entry.names else None
    if len(passing) < (min(sample.count, len(bindings)) if sample else len(bindings)):
        gaps = [fault.gap for fault in faults if fault]
        if all(gaps) and gaps[0]:
            raise gaps[0]
        return None
    return Trials(run, entry, passing) if passing else None


def touched_paths(run: Run) -> list[str]:
    """Every path of the run's work, with the former names of renamed files."""
    bookkeeping = run.evidence.bookkeeping
    return [path for change in run.work() for path in change.paths if run.root.to_top(path) not in bookkeeping]


def reversal_of(run: Run, paths: Sequence[str]) -> Variant:
    """The variant that puts these paths back as the base has them."""
    return run.probes.reversal(map(run.root.to_top, paths)) if paths else {}


def supports_tests(path: str) -> bool:
    """Whether it is a test, or data, a snapshot or set-up for tests."""
    return is_test_path(path) or bool(_TEST_SUPPORT.search(path))


def is_shipped_helper(path: str) -> bool:
    """Whether it is a library's own `testing` module, which only has the name of test code."""
    return bool(_SHIPPED_HELPERS.search(path)) and not is_test_path(f"{posixpath.dirname(path)}/")


def is_manifest(path: str) -> bool:
    """Whether it declares or locks dependencies."""
    return bool(_MANIFEST.search(path))
