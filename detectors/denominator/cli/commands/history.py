"""`detect history`."""

from __future__ import annotations

import sys
from argparse import Namespace

from denominator.cli.streams import tolerating_closed_pipe
from denominator.evidence.attempts.past import read_past
from denominator.evidence.checkout import Checkout
from denominator.render.history import history_json, show_history


def execute(arguments: Namespace) -> int:
    past = read_past(Checkout.find(arguments.folder))
    with tolerating_closed_pipe():
        if arguments.format == "json":
            sys.stdout.write(history_json(past))
        else:
            show_history(past, sys.stdout)
    return 0
