"""`detect explain`."""

from __future__ import annotations

import sys
from argparse import Namespace

from denominator.cli.streams import tolerating_closed_pipe
from denominator.engine.registry import load_registry
from denominator.engine.selection import Selection
from denominator.render.manual import examples_of, show_index, show_manual


def execute(arguments: Namespace) -> int:
    registry = load_registry()
    # A rule's own name is enough where only one detector has it.
    namesakes = [code for code in registry.rules if code.partition("/")[2] == arguments.code]
    code = namesakes[0] if len(namesakes) == 1 else arguments.code
    selection = Selection([code] if code else ())
    selection.check_names(registry.vocabulary.codes)
    with tolerating_closed_pipe():
        if rule := registry.rules.get(code):
            show_manual(rule, examples_of(rule, registry), sys.stdout)
        else:
            show_index((rule for rule in registry.rules.values() if selection.includes(rule.code)), sys.stdout)
    return 0
