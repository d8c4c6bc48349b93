"""`detect start`."""

from __future__ import annotations

import sys
import time
from argparse import Namespace
from pathlib import Path

from denominator.cli.hook_request import Request, read_request
from denominator.cli.progress import terminal_progress
from denominator.cli.streams import say
from denominator.engine.run.options import Options
from denominator.errors import UsageError


def execute(arguments: Namespace) -> int:
    if arguments.session:
        if sys.stdin is None or sys.stdin.isatty():
            raise UsageError("--session reads an agent's start event from stdin", "By hand, leave it out.")
        request = read_request(sys.stdin.buffer)
        # The stop is judged in the event's folder. A path on the command line starts where the command does.
        names_a_path = arguments.contract or arguments.folder != Path.cwd()
        folder = arguments.folder if names_a_path else request.folder.resolve()
        start_for_agent(Options(folder, arguments.contract, no_exec=arguments.no_exec), request)
        return 0
    from denominator.cli.guard.building import prepare_guard
    from denominator.engine.run.starting import clear_attempt, start_attempt

    if arguments.clear:
        ended = clear_attempt(Options(arguments.folder, arguments.contract))
        say(f"Ended attempt {ended.id}." if ended else "No attempt is open.")
        return 0
    with terminal_progress(sys.stderr) as progress:
        options = Options(arguments.folder, arguments.contract, no_exec=arguments.no_exec, progress=progress)
        start = start_attempt(options, fresh=arguments.fresh)
    prepare_guard(options.folder)
    if start.attempt.parent:
        say(f"{start.headline} `detect start --fresh` begins anew.")
        return 0
    say(start.headline)
    for line in start.details:
        say(f"  {line}")
    return 0


def start_for_agent(options: Options, request: Request) -> None:
    """Prints nothing, since an agent would read it as part of its prompt."""
    # Cursor does not wait for this, so the time is taken before the engine is imported.
    began = time.time() if request.is_cursor else None
    from denominator.cli.guard.building import prepare_guard
    from denominator.engine.run.session_bases import start_session

    try:
        start_session(options, request.asker[0], request.source, began)
    except OSError as error:
        raise UsageError(f"the session's base cannot be saved: {error}") from None
    prepare_guard(options.folder, request.asker[0])
