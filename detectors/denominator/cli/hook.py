"""A stop hook's replies."""

from __future__ import annotations

import contextlib
import json
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from denominator.cli.streams import tolerating_closed_pipe, tolerating_lost_errors
from denominator.errors import UsageError
from denominator.model import Check
from denominator.render import write_utf8
from denominator.render.safe import printable
from denominator.render.wording import describe_check, describe_place, shorten

if TYPE_CHECKING:
    from denominator.cli.hook_request import Request

ALLOW = 0
_REFUSE = 2
_MOST_LINES = 10
_LONGEST_LINE = 300


def refuse(brief: str, request: Request, *, as_json: bool) -> int:
    """Copilot and Cursor do not stop for exit code 2, and PowerShell turns it into 1."""
    if request.is_cursor:
        return _reply(followup_message=brief)
    if as_json or request.is_copilot:
        return _reply(decision="deny" if request.is_openhands else "block", reason=brief)
    with tolerating_lost_errors():
        write_utf8(brief, sys.stderr)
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
    return _reply(systemMessage=message)


def _reply(**fields: str) -> int:
    """Codex rejects a reply with any key that it does not know. The JSON is ASCII, which every code page keeps."""
    with contextlib.suppress(UsageError), tolerating_closed_pipe():
        print(json.dumps(fields))
    return ALLOW
