"""What Claude Code, Codex and Gemini CLI send to a hook when the agent wants to stop."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from denominator import limits
from denominator.errors import UsageError
from denominator.evidence.formats.text import decode

_EVENTS = ("Stop", "SubagentStop", "AfterAgent")
_HINT = "`detect hook` belongs under Stop or SubagentStop, or under AfterAgent in Gemini CLI."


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
