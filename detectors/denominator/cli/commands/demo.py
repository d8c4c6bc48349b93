"""`detect demo`."""

from __future__ import annotations

from argparse import Namespace

from denominator.cli.demo import run_demo
from denominator.cli.main import main


def execute(arguments: Namespace) -> int:
    return run_demo(main)
