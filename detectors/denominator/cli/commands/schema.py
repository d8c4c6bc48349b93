"""`detect schema`."""

from __future__ import annotations

import json
from argparse import Namespace

from denominator.cli.streams import tolerating_closed_pipe
from denominator.engine.registry import load_registry


def execute(arguments: Namespace) -> int:
    with tolerating_closed_pipe():
        print(json.dumps(load_registry().vocabulary.schema(), indent=2))
    return 0
