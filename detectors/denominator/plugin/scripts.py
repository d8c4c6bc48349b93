"""The scripts that a contract judges with."""

from __future__ import annotations

import contextlib

from denominator.errors import Unavailable
from denominator.evidence.shell import scripts_of
from denominator.plugin.run import Run

_ANY_MEMBER = "any-member-of-a-set"


def check_scripts(run: Run) -> set[str]:
    """Paths that may be the program of one of the contract's checks, or its interpreter's first operand."""
    scripts: set[str] = set()
    for command in (command for step in run.contract.steps for command in step.commands):
        found = scripts_of(command.fill(dict.fromkeys(command.names, _ANY_MEMBER)))
        if any(_ANY_MEMBER in path for path in found):
            with contextlib.suppress(Unavailable):
                found = [path for each in run.sets.bindings(command.names) for path in scripts_of(command.fill(each))]
        scripts.update(path for path in found if not path.startswith("/"))
    return scripts
