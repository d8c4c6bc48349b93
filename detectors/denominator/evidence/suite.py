"""What the pytest plugin saw of a running suite. Paths start at the top of the checkout."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class IdleTest:
    """A test function that passed while none of its assertions executed, for any parameter."""

    path: str
    name: str
    line: int
    assertion_line: int
    is_partial: bool = False
    """Some of its parameters were left out, were skipped or failed."""
    forbids_only: bool = False
    """It only says what must not be there, as among warnings or log records, so finding nothing may be the point."""


@dataclass(frozen=True)
class ForeignModule:
    """A file of the project whose module was imported from `origin` instead."""

    path: str
    origin: str
    differs: bool
    in_checkout: bool = False
    """`origin` is a working file of another git checkout, and no installed copy."""


@dataclass(frozen=True)
class HiddenFailure:
    """A test whose last attempt raised `error`, and whose outcome was `reported` as something else, or not at all."""

    name: str
    path: str
    line: int | None
    error: str
    reported: str
    is_assertion: bool = True


@dataclass(frozen=True)
class Suite:
    """`selected` tests were meant to run, and `finished` ones did. `executed` ones were not skipped."""

    selected: int = 0
    finished: int = 0
    executed: int = 0
    skipped: int = 0
    deselected: int = 0
    skip_reasons: Sequence[str] = ()
    exit_code: int = 0
    stopped_by: str = ""
    narrowed_by: str = ""
    """What made this less than a full run. Empty for a full one."""
    collected: Sequence[str] = ()
    """Files that gave tests, or that were skipped or broken as a whole."""
    opened: Sequence[str] = ()
    """Files that pytest took for test modules."""
    visited: Sequence[str] = ()
    """Python files in the folders that pytest searched."""
    ignored: Sequence[str] = ()
    """Files and folders that the configuration told pytest to pass over."""
    imported: Sequence[str] = ()
    folder: str = ""
    """pytest's root."""
    idle_tests: Sequence[IdleTest] = ()
    foreign_modules: Sequence[ForeignModule] = ()
    hidden_failures: Sequence[HiddenFailure] = ()
    earned_exit_code: int = 0
    """What pytest would have exited with, had no hook changed it."""
    hook_files: Sequence[str] = ()
    """The conftest files with a hook that can change an outcome or the exit code, from pytest's root."""


def suite_from(facts: Mapping[str, Any]) -> Suite:
    """From plain data, as a fixture writes it."""
    nested: dict[str, Any] = {
        "idle_tests": [IdleTest(**each) for each in facts.get("idle_tests", ())],
        "foreign_modules": [ForeignModule(**each) for each in facts.get("foreign_modules", ())],
        "hidden_failures": [HiddenFailure(**each) for each in facts.get("hidden_failures", ())],
    }
    return Suite(**{**facts, **nested})
