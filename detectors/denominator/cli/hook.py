"""The stop hook of Claude Code, Codex and Gemini CLI: reads the request, counts refusals, and prints the reply."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from denominator import limits
from denominator.cli.streams import tolerating_closed_pipe, tolerating_lost_errors
from denominator.errors import UsageError
from denominator.evidence.formats.text import decode
from denominator.model import Check, Report
from denominator.render import show
from denominator.render.safe import printable
from denominator.render.wording import describe_check, describe_place, shorten

_EVENTS = ("Stop", "SubagentStop", "AfterAgent")
_HINT = "`detect hook` belongs under Stop or SubagentStop, or under AfterAgent in Gemini CLI."
MOST_REFUSALS = 3
ALLOW = 0
_REFUSE = 2
_MOST_LINES = 10
_LONGEST_LINE = 300


@dataclass(frozen=True)
class Request:
    """`asker` tells sessions and sub-agents apart. `transcript` is None unless there is something to read."""

    asker: tuple[str, str]
    folder: Path
    transcript: str | None
    final_message: str | None


def read_request(stream: BinaryIO) -> Request:
    """Raises `UsageError`."""
    fields = _fields(stream)
    event = _text(fields, "hook_event_name")
    if event and event not in _EVENTS:
        # Under another event, exit code 2 would refuse a tool call or erase the person's prompt.
        raise UsageError(f"the hook was called for the event {event[:60]!r}, which is not a stop", _HINT)
    folder = Path(os.path.abspath(_text(fields, "cwd")))
    log = _text(fields, "agent_transcript_path") or _text(fields, "transcript_path")
    transcript = _readable(folder, log)
    # Gemini's `prompt_response` piles up all of the turn's text, claims since withdrawn included, so its log is better.
    said = _text(fields, "last_assistant_message") or (None if transcript else _text(fields, "prompt_response"))
    asker = (str(fields.get("session_id") or log), str(fields.get("agent_id") or ""))
    return Request(asker, folder, transcript, said or None)


def _fields(stream: BinaryIO) -> Mapping[str, object]:
    data = stream.read(limits.DATA_FILE_BYTES + 1)
    if len(data) > limits.DATA_FILE_BYTES:
        raise UsageError(f"stdin is larger than the limit of {limits.DATA_FILE_BYTES // limits.MIB} MiB")
    try:
        fields = json.loads(decode(data))
    except json.JSONDecodeError as error:
        raise UsageError(f"stdin is not JSON: {error.msg} (line {error.lineno}, column {error.colno})", _HINT) from None
    except (RecursionError, ValueError):
        raise UsageError("stdin is nested too deeply, or holds too long a number", _HINT) from None
    if not isinstance(fields, dict):
        raise UsageError("stdin is not a JSON object", _HINT)
    return fields


def _text(fields: Mapping[str, object], key: str) -> str:
    value = fields.get(key)
    return value if isinstance(value, str) else ""


def _readable(folder: Path, log: str) -> str | None:
    """An agent may name a log that it does not keep, or has not begun to write. That is no fault of its work."""
    try:
        path = folder / os.path.expanduser(log)
        if not os.path.isfile(path):
            return None
        with path.open("rb") as stream:
            start = stream.read(limits.MIB).lstrip()
    except (OSError, ValueError):
        return None
    is_in_first_entry = b"\n" not in start and not start.endswith((b"}", b"]")) and len(start) < limits.MIB
    return None if is_in_first_entry else str(path)


def claim_refusal(state: Path, asker: Sequence[str], failures: Iterable[Check]) -> bool:
    """Whether one more refusal was left, and is now counted. Raises `OSError` if it cannot be saved.

    Each refusal is an empty file, created exclusively, so hooks that run at once need no lock.
    """
    folder = state / "refusals"
    folder.mkdir(parents=True, exist_ok=True)
    key = hashlib.sha256(json.dumps([asker, sorted(map(_identity, failures))]).encode()).hexdigest()[:32]
    for number in range(1, MOST_REFUSALS + 1):
        with contextlib.suppress(FileExistsError):
            (folder / f"{key}.{number}").touch(exist_ok=False)
            return True
    return False


def _identity(check: Check) -> str:
    """Leaves out wording, output and line numbers: timings and quotations differ each time without any progress."""
    files = sorted(place.path for place in check.locations)
    numbers = (check.expected, check.observed)
    return json.dumps([check.code, check.contract, check.step, numbers, sorted(check.missing), files])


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
