"""Whether a run touched what a family of rules reads. Asking here saves importing the family."""

from __future__ import annotations

from denominator.api import Run, changed_files_of_tests, is_configuration, shell_files


def changes_tests(run: Run) -> bool:
    return bool(changed_files_of_tests(run.source))


def has_shell_text(run: Run) -> bool:
    return run.everything or bool(shell_files(run.after, {change.path for change in run.changes()}))


def may_change_a_command(run: Run) -> bool:
    paths = {change.path for change in run.changes()}
    return any(map(is_configuration, paths)) or bool(shell_files(run.after, paths))
