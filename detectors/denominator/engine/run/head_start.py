"""Lets git list the files while the engine is still being imported, which saves a fifth of a short run."""

from __future__ import annotations

import contextlib

from denominator.engine.run.options import Options
from denominator.evidence.checkout import Checkout, open_history
from denominator.model import Report


def judge_with_head_start(options: Options) -> Report:
    """`judge_run`, for a process that has not imported it yet."""
    checkout = Checkout.find(options.folder)
    with contextlib.closing(open_history(checkout, options.base, options.environ, options.cache)) as history:
        history.look_ahead()
        from denominator.engine.run.judgement import judge_run

        return judge_run(options, (checkout, history))
