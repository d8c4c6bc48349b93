"""`detect start`."""

from __future__ import annotations

import sys
from argparse import Namespace

from denominator.cli.progress import terminal_progress
from denominator.cli.streams import say
from denominator.model import counted
from denominator.run.options import Options
from denominator.run.starting import clear_attempt, start_attempt


def execute(arguments: Namespace) -> int:
    if arguments.clear:
        ended = clear_attempt(Options(arguments.folder, arguments.contract))
        say(f"Ended attempt {ended.id}." if ended else "No attempt is open.")
        return 0
    with terminal_progress(sys.stderr) as progress:
        options = Options(arguments.folder, arguments.contract, no_exec=arguments.no_exec, progress=progress)
        start = start_attempt(options, fresh=arguments.fresh)
    attempt = start.attempt
    if attempt.parent:
        say(f"Attempt {attempt.id} resumes {attempt.parent}, on the same base. `detect start --fresh` begins anew.")
        return 0
    base = f"commit {attempt.commit[:10]} and what is on disk" if attempt.commit else "what is on disk"
    say(f"Attempt {attempt.id} is open. The base is {base}.")
    for path in attempt.contracts:
        say(f"  contract {path}")
    for name, size in start.sets.items():
        say(f"  set {name}: {counted(size, 'member') if isinstance(size, int) else size}")
    return 0
