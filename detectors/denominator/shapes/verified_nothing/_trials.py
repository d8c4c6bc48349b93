"""One entry of `verify`, run on variants of the tree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from denominator.api import Binding, CommandResult, Run, Unavailable, Variant, Verify
from denominator.shapes.verified_nothing._faults import Fault, result_fault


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
        """Why it does not pass in a plain copy, if it does not."""
        for binding in self.bindings:
            (answer,) = self._ask(binding, self.entry.timeout, [{}], "Running the check in a copy")
            if fault := self._fault(binding, answer):
                return fault
            self.seconds = max(self.seconds, answer.seconds if isinstance(answer, CommandResult) else 0)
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
