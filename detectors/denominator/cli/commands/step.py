"""`detect step`. Standard output belongs to the command alone."""

from __future__ import annotations

import sys
from argparse import Namespace

from denominator.cli.commands.next import step_options
from denominator.cli.streams import tolerating_lost_errors
from denominator.engine.run.stepping import Halt, run_step
from denominator.errors import UsageError
from denominator.model import shortlist
from denominator.render import show
from denominator.render.safe import printable


def execute(arguments: Namespace) -> int:
    if not arguments.words:
        raise UsageError("there is no command to run", "Write it after two dashes: detect step ID -- COMMAND")
    result = run_step(step_options(arguments), arguments.id, arguments.words)
    if isinstance(result, Halt):
        verb = "is" if len(result.steps) == 1 else "are"
        _tell(f"{arguments.id} was not run, since {shortlist(result.steps, len(result.steps))} {verb} not done")
        with tolerating_lost_errors():
            show(result.report, "agent", sys.stderr)
        return 1
    if result.trouble:
        _tell(result.trouble)
    elif result.interruption and not result.status:
        _tell(f"{arguments.id} was interrupted, so it is not recorded as a success")
    return result.status


def _tell(sentence: str) -> None:
    with tolerating_lost_errors():
        print(f"detect: {printable(sentence)}", file=sys.stderr)
