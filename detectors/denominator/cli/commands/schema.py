"""`detect schema`."""

from __future__ import annotations

import json
from argparse import Namespace

from denominator.cli.streams import tolerating_closed_pipe
from denominator.contract.settings_loader import settings_schema
from denominator.engine.registry import load_registry


def execute(arguments: Namespace) -> int:
    vocabulary = load_registry().vocabulary
    schema = settings_schema(vocabulary.codes) if arguments.file == "settings" else vocabulary.schema()
    with tolerating_closed_pipe():
        print(json.dumps(schema, indent=2))
    return 0
