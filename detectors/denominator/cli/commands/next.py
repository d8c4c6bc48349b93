"""`detect next`."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from dataclasses import replace

from denominator.cli.progress import terminal_progress
from denominator.cli.streams import redirected_files, say, stdout_reserved, tolerating_closed_pipe
from denominator.engine.run.options import Options
from denominator.engine.run.stepping import next_step
from denominator.render import show


def execute(arguments: Namespace) -> int:
    options = step_options(arguments)
    with terminal_progress(sys.stderr) as progress, stdout_reserved():
        found = next_step(replace(options, base=arguments.base, progress=progress))
    if found is None:
        return 0
    name, report = found
    if arguments.format == "text":
        say(name)
        return 0
    say(f"The next step is {json.dumps(name, ensure_ascii=False)}.")
    with tolerating_closed_pipe():
        show(report, "agent", sys.stdout)
    return 0


def step_options(arguments: Namespace) -> Options:
    return Options(
        folder=arguments.folder,
        contracts=arguments.contract,
        transcripts=arguments.transcript,
        jobs=arguments.jobs,
        trust_edits=arguments.trust_edits,
        labels=arguments.label,
        no_exec=arguments.no_exec,
        open_outputs=redirected_files(),
    )
