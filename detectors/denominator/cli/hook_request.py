"""What an agent sends its hooks, in each agent's spelling."""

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
from denominator.patterns import regex

_STOPS = ("stop", "subagentstop", "afteragent", "agentstop")
_HINT = "`detect hook` belongs under the agent's stop event. `detect install` puts it there."
_ENDED = ("completed", "failed", "killed", "stopped", "cancelled")
_NEVER_ENDS = regex(
    r"(?<![\w./-])(?<!--group )(?<!--extra )(?<!-k )"
    r"(?:dev|serve|runserver|start|watch|--watch\w*|http\.server|uvicorn|tail -[fF])(?![\w./-])"
)
_WAITS_FOR_CI = regex(r"\bgh (?:run watch|pr checks)\b")
_SLASH_BEFORE_DRIVE = regex(r"^/(?=[A-Za-z]:)")


@dataclass(frozen=True)
class Request:
    """`asker` tells sessions and sub-agents apart. `transcript` is None unless there is something to read."""

    asker: tuple[str, str]
    folder: Path
    transcript: str | None
    final_message: str | None
    is_start: bool
    source: str
    is_cursor: bool
    is_copilot: bool
    is_openhands: bool
    is_pause: bool
    """The agent is planning or was interrupted, so it does not say that it is done."""
    awaited: tuple[str, ...]
    """The background tasks that it may be waiting for."""
    has_sub_agents: bool


def read_request(stream: BinaryIO) -> Request:
    """Raises `UsageError`."""
    fields = _fields(stream)
    event = _text(fields, "hook_event_name", "event_type")
    # Copilot names no event.
    is_start = event.lower() == "sessionstart" or (not event and "source" in fields)
    if event and not is_start and event.lower() not in _STOPS:
        # Under another event, exit code 2 would refuse a tool call or erase the person's prompt.
        raise UsageError(f"the hook was called for the event {event[:60]!r}, which is not a stop", _HINT)
    folder = Path(os.path.abspath(_text(fields, "cwd", "working_dir") or _workspace(fields)))
    log = _text(fields, "agent_transcript_path", "transcript_path", "transcriptPath")
    transcript = _readable(folder, log)
    # Gemini's `prompt_response` piles up all of the turn's text, claims since withdrawn included, so its log is better.
    said = _text(fields, "last_assistant_message") or (None if transcript else _text(fields, "prompt_response"))
    session = str(fields.get("conversation_id") or fields.get("session_id") or fields.get("sessionId") or log)
    agent = str(fields.get("agent_id") or _text(fields, "agentName", "agent_name"))
    # A sub-agent waits for none of its session's tasks, and is among them itself.
    running = [] if agent else [task for task in _tasks(fields) if task.get("status") not in _ENDED]
    return Request(
        (session, agent),
        folder,
        transcript,
        said or None,
        is_start=is_start,
        source=_text(fields, "source"),
        is_cursor="cursor_version" in fields or "conversation_id" in fields,
        is_copilot=any(key in fields for key in ("sessionId", "stopReason", "stop_reason")),
        is_openhands="event_type" in fields,
        is_pause=fields.get("permission_mode") == "plan" or fields.get("status") in ("aborted", "error"),
        awaited=tuple(str(task.get("id")) for task in running if _will_end(_text(task, "command"))),
        has_sub_agents=any(task.get("type") in ("subagent", "workflow") for task in running),
    )


def _will_end(command: str) -> bool:
    return bool(_WAITS_FOR_CI.search(command)) or not _NEVER_ENDS.search(command)


def _workspace(fields: Mapping[str, object]) -> str:
    roots = fields.get("workspace_roots")
    return _SLASH_BEFORE_DRIVE.sub("", str(roots[0])) if isinstance(roots, list) and roots else ""


def _tasks(fields: Mapping[str, object]) -> list[Mapping[str, object]]:
    tasks = fields.get("background_tasks")
    return [task for task in tasks if isinstance(task, dict)] if isinstance(tasks, list) else []


def _text(fields: Mapping[str, object], *keys: str) -> str:
    return next((value for key in keys if isinstance(value := fields.get(key), str) and value), "")


def _fields(stream: BinaryIO) -> Mapping[str, object]:
    data = stream.read(limits.DATA_FILE_BYTES + 1)
    if len(data) > limits.DATA_FILE_BYTES:
        raise UsageError(f"stdin is larger than the limit of {limits.DATA_FILE_BYTES // limits.MIB} MiB")
    try:
        fields = json.loads(decode(data))
    except json.JSONDecodeError as error:
        raise UsageError(f"stdin is not JSON: {error.msg} (line {error.lineno}, column {error.colno})", _HINT) from None
    except (RecursionError, ValueError):
        raise UsageError("stdin is nested too deeply, or holds a number that is too long", _HINT) from None
    if not isinstance(fields, dict):
        raise UsageError("stdin is not a JSON object", _HINT)
    return fields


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
