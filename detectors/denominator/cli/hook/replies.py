"""The answers that all three agents understand. Each prints, and returns the exit code."""

from __future__ import annotations

import contextlib
import json
import sys
from collections.abc import Sequence

from denominator.cli.streams import tolerating_closed_pipe, tolerating_lost_errors
from denominator.errors import UsageError
from denominator.model import Check, Report
from denominator.render import show
from denominator.render.safe import printable
from denominator.render.wording import describe_check, describe_place, shorten

ALLOW = 0
_REFUSE = 2
_MOST_LINES = 10
_LONGEST_LINE = 300


def refuse(report: Report) -> int:
    with tolerating_lost_errors():
        show(report, "agent", sys.stderr)
    return _REFUSE


def allow_despite(headline: str, checks: Sequence[Check]) -> int:
    return _tell_the_person(headline, [_line(check) for check in checks], "Run `detect` for the whole report.")


def allow_unjudged(error: UsageError) -> int:
    return _tell_the_person("the agent's work was not checked.", error.message.splitlines(), error.hint)


def _line(check: Check) -> str:
    step = f", step {check.step}" if check.step else ""
    place = f" ({describe_place(check.locations[0])})" if check.locations else ""
    return f"{check.code}{step}: {describe_check(check)}{place}"


def _tell_the_person(headline: str, items: Sequence[str], advice: str) -> int:
    lines = [f"detect: {headline}", *(f"- {item}" for item in items[:_MOST_LINES])]
    if len(items) > _MOST_LINES:
        lines.append(f"- and {len(items) - _MOST_LINES} more")
    message = "\n".join(printable(shorten(line, _LONGEST_LINE)) for line in (*lines, *advice.splitlines()))
    with contextlib.suppress(UsageError), tolerating_closed_pipe():
        # Codex rejects a reply with any key that it does not know.
        print(json.dumps({"systemMessage": message}))
    return ALLOW
