"""`detect start`."""

from __future__ import annotations

import sys
from argparse import Namespace

from denominator.cli.progress import terminal_progress
from denominator.cli.streams import say
from denominator.engine.run.options import Options
from denominator.engine.run.starting import clear_attempt, start_attempt


def execute(arguments: Namespace) -> int:
    if arguments.clear:
        ended = clear_attempt(Options(arguments.folder, arguments.contract))
        say(f"Ended attempt {ended.id}." if ended else "No attempt is open.")
        return 0
    with terminal_progress(sys.stderr) as progress:
        options = Options(arguments.folder, arguments.contract, no_exec=arguments.no_exec, progress=progress)
        start = start_attempt(options, fresh=arguments.fresh)
    if start.attempt.parent:
        say(f"{start.headline} `detect start --fresh` begins anew.")
        return 0
    say(start.headline)
    for line in start.details:
        say(f"  {line}")
    return 0
