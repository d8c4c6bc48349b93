"""`detect replay`."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path

from denominator.cli.progress import terminal_progress
from denominator.cli.streams import stdout_reserved, tolerating_closed_pipe
from denominator.engine.replay.replaying import replay
from denominator.engine.run.options import Options
from denominator.render.replay import replay_json, show_replay


def execute(arguments: Namespace) -> int:
    with terminal_progress(sys.stderr) as progress, stdout_reserved():
        options = Options(
            arguments.folder,
            select=arguments.select,
            ignore=arguments.ignore,
            keeps_to_folder=arguments.folder != Path.cwd(),
            progress=progress,
        )
        replayed = replay(options, arguments.range, arguments.count, any_size=arguments.any_size)
    with tolerating_closed_pipe():
        if arguments.format == "json":
            sys.stdout.write(replay_json(replayed))
        else:
            show_replay(replayed, sys.stdout)
    return 0
