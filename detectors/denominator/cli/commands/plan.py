"""`detect plan`."""

from __future__ import annotations

import sys
from argparse import Namespace

from denominator.authoring.planning import exit_code, make_plans
from denominator.cli.progress import terminal_progress
from denominator.cli.streams import stdout_reserved, tolerating_closed_pipe
from denominator.engine.run.options import Options
from denominator.render.plan import plans_as_json, show_plans


def execute(arguments: Namespace) -> int:
    with terminal_progress(sys.stderr) as progress, stdout_reserved():
        plans = make_plans(
            Options(arguments.folder, arguments.contract, arguments.base, no_exec=arguments.no_exec, progress=progress)
        )
    with tolerating_closed_pipe():
        if arguments.format == "json":
            sys.stdout.write(plans_as_json(plans))
        else:
            show_plans(plans, sys.stdout)
    return exit_code(plans)
