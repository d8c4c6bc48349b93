"""The entry point: picks a command, and turns every way of ending into an exit code."""

from __future__ import annotations

import atexit
import contextlib
import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from denominator.file_names import restart_if_names_are_ascii

BAD_USAGE = 2
COULD_NOT_CHECK = 3
_INTERRUPTED = 130
_ALLOCATIONS_BETWEEN_COLLECTIONS = 500_000


def start() -> NoReturn:
    """`main`, as the whole of a process."""
    exit_code = COULD_NOT_CHECK

    def leave() -> None:
        # Freeing every module one object at a time would be a tenth of a short run.
        with contextlib.suppress(OSError, ValueError, AttributeError):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(exit_code)

    # Registered first, it runs after all other exit handlers.
    atexit.register(leave)
    exit_code = main()
    raise SystemExit(exit_code)


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        restart_if_names_are_ascii()
        # A run builds many small values that live until the end, and the collector would walk them again and again.
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)

    words = sys.argv[1:] if arguments is None else arguments
    try:
        # Before an edit there is no time to import what the other commands need.
        if "hook" in words and (words[0] == "hook" or _is_meant_as_hook(words)):
            from denominator.cli.guard import answer_before_edit

            if (exit_code := answer_before_edit(words)) is not None:
                return exit_code
    except KeyboardInterrupt:
        return _INTERRUPTED
    return _run(words)


def _is_meant_as_hook(words: Sequence[str]) -> bool:
    from denominator.cli.arguments import is_meant_as_hook

    return is_meant_as_hook(words)


def _run(words: Sequence[str]) -> int:
    import importlib

    from denominator.cli.arguments import parse
    from denominator.cli.streams import tolerating_lost_errors
    from denominator.errors import UsageError
    from denominator.evidence.interruption import interruptible
    from denominator.render.page import show_error

    try:
        options = parse(words)
        with interruptible():
            exit_code: int = importlib.import_module(f"denominator.cli.commands.{options.command}").execute(options)
        return exit_code
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else BAD_USAGE
    except UsageError as error:
        if _is_meant_as_hook(words):
            from denominator.cli.hook import allow_unjudged

            return allow_unjudged(error)
        with tolerating_lost_errors():
            show_error(error, sys.stderr)
        return BAD_USAGE
    except KeyboardInterrupt:
        with tolerating_lost_errors():
            print("detect: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except Exception as error:
        if os.environ.get("DETECT_DEBUG"):
            raise
        # Python's own exit code for a crash is 1, which would read as a verdict.
        hint = "Nothing was judged. Set DETECT_DEBUG=1 for the traceback, and please report it."
        with tolerating_lost_errors():
            show_error(UsageError(f"detect broke down: {type(error).__name__}: {error}", hint), sys.stderr)
        return COULD_NOT_CHECK
