"""`detect replay`."""

from __future__ import annotations

import sys
from argparse import Namespace

from denominator.cli.progress import terminal_progress
from denominator.cli.streams import stdout_reserved, tolerating_closed_pipe
from denominator.engine.replay.judge import ReplayOrder
from denominator.engine.replay.replaying import replay
from denominator.render.replay import replay_json, show_replay


def execute(arguments: Namespace) -> int:
    order = ReplayOrder(arguments.folder, arguments.select, arguments.ignore, arguments.any_size)
    with terminal_progress(sys.stderr) as progress, stdout_reserved():
        replayed = replay(order, arguments.range, arguments.count, progress)
    with tolerating_closed_pipe():
        if arguments.format == "json":
            sys.stdout.write(replay_json(replayed))
        else:
            show_replay(replayed, sys.stdout)
    return 0
