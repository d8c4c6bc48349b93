"""Whether a run touched what a family of rules reads. Asking here saves importing the family."""

from __future__ import annotations

from denominator.api import Run, is_configuration, is_source, is_test_path, language_for


def touches_configuration(run: Run) -> bool:
    return any(is_configuration(path) for change in run.changes() for path in change.paths)


def touches_tests(run: Run) -> bool:
    return any(may_hold_tests(path) for change in run.changes() for path in change.paths)


def may_hold_tests(path: str) -> bool:
    return is_source(path) and (is_test_path(path) or has_inline_tests(path) or "Test" in path)


def has_inline_tests(path: str) -> bool:
    return (language := language_for(path)) is not None and language.has_inline_tests
