"""The run's functions, each emptied in turn."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.evidence.gutting.mutants import Mutant, mutants_in
from denominator.sdk.run import Run


def mutants_of(run: Run) -> Sequence[Mutant]:
    """One for each production function that the run added or changed. Raises `Unavailable` if the run is unknown."""
    return mutants_in(run.source, run.after)
