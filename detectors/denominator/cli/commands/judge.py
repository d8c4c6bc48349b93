"""`detect`: the main job."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path

from denominator.cli.progress import terminal_progress
from denominator.cli.streams import redirected_files, stdout_reserved, tolerating_closed_pipe
from denominator.engine.run.head_start import judge_with_head_start
from denominator.engine.run.options import Options
from denominator.engine.run.saving import save
from denominator.model import Progress
from denominator.render import render, show


def execute(arguments: Namespace) -> int:
    with terminal_progress(sys.stderr) as progress:
        options = judging_options(arguments, progress, [path for _, path in arguments.output])
        with stdout_reserved():
            report = judge_with_head_start(options)
    with tolerating_closed_pipe():
        show(report, arguments.format, sys.stdout)
    for name, path in arguments.output:
        save(arguments.folder / path, render(report, name))
    return report.exit_code


def judging_options(arguments: Namespace, progress: Progress, outputs: list[str]) -> Options:
    return Options(
        folder=arguments.folder,
        contracts=arguments.contract,
        base=arguments.base,
        everything=arguments.all,
        strict=arguments.strict,
        trust_edits=arguments.trust_edits,
        no_exec=arguments.no_exec,
        no_cache=arguments.no_cache,
        select=arguments.select,
        ignore=arguments.ignore,
        transcripts=arguments.transcript,
        jobs=arguments.jobs,
        tasks=arguments.task,
        claims=arguments.claims,
        steps=arguments.step,
        labels=arguments.label,
        # A hook has no folder without -C, so an agent's `cd` hides nothing.
        keeps_to_folder=arguments.folder is not None and (arguments.all or arguments.folder != Path.cwd()),
        outputs=outputs,
        open_outputs=redirected_files(),
        progress=progress,
        as_json=lambda report: render(report, "json"),
    )
