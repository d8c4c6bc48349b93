"""`detect hook`. Exit code 2 sends the agent back to work, so nothing but a fault of its own may end in it."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from denominator.cli.commands.judge import judging_options
from denominator.cli.hook import ALLOW, allow_unjudged
from denominator.cli.hook_request import Request, read_request
from denominator.cli.hook_stop import Stop
from denominator.cli.streams import say
from denominator.engine.run.options import Options
from denominator.errors import UsageError
from denominator.evidence.checkout import Checkout
from denominator.model import no_progress

_AT_A_TERMINAL = (
    "`detect hook` is for an agent to call as it stops, with the hook's JSON on stdin.",
    "The settings are in docs/hooks.md. To see what it would tell the agent now, run `detect --format agent`.",
)


def execute(arguments: Namespace) -> int:
    if sys.stdin is None or sys.stdin.isatty():
        for line in _AT_A_TERMINAL:
            say(line)
        return ALLOW
    try:
        request = read_request(sys.stdin.buffer)
        if request.is_pause and not request.is_start:
            return ALLOW
        checkout = Checkout.find(arguments.folder or request.folder)
        options = _options(arguments, request, checkout)
        if request.is_start:
            from denominator.cli.commands.start import start_for_agent

            start_for_agent(Options(options.folder, options.contracts, no_exec=options.no_exec), request)
            return ALLOW
        return Stop(request, checkout, options, as_json=arguments.reply == "json").answer()
    except UsageError as error:
        return allow_unjudged(error)
    except (Exception, SystemExit) as error:
        hint = "Run `detect` with DETECT_DEBUG=1 for the traceback, and please report it."
        return allow_unjudged(UsageError(f"detect broke down: {type(error).__name__}: {error}", hint))


def _options(arguments: Namespace, request: Request, checkout: Checkout) -> Options:
    folder = arguments.folder or request.folder.resolve()
    options = judging_options(arguments, no_progress, [])
    return replace(
        options,
        folder=folder,
        contracts=[nearest_contract(path, folder, checkout.top) for path in options.contracts],
        transcripts=[*filter(None, [request.transcript]), *options.transcripts],
        live=True,
        final_message=request.final_message,
    )


def nearest_contract(contract: str, folder: Path, top: Path) -> str:
    """The hook's `cwd` follows the agent's `cd`, while the path in the settings stays as it was written."""
    above = (place for place in (folder, *folder.parents) if place.is_relative_to(top))
    home = next((place for place in above if os.path.lexists(place / contract)), top)
    return contract if home == folder else str(home / contract)
