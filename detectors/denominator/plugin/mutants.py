"""The run's functions, each emptied in turn."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.plugin.run import Run
from denominator.source.mutation.mutants import Mutant, mutants_in
from denominator.source.roles import is_test_path

_OTHER_LANGUAGES = (".sh", ".bash", ".rb", ".php", ".c", ".cc", ".cpp", ".cs", ".scala", ".dart", ".ex", ".lua", ".pl")


def mutants_of(run: Run) -> Sequence[Mutant]:
    """One for each production function that the run added or changed. Raises `Unavailable` if the run is unknown."""
    return mutants_in(run.source, run.after)


def files_without_mutants(run: Run) -> list[str]:
    """The code that the run changed in languages whose functions cannot be emptied."""
    paths = {path for change in run.work() for path in change.paths if path.endswith(_OTHER_LANGUAGES)}
    return sorted(path for path in paths if run.after.exists(path) and not is_test_path(path))
